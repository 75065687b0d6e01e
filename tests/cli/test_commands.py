import importlib.util
import json
import os
import shlex
import subprocess
import sys

import pandas as pd
import pytest
from click.testing import CliRunner

import stewart_widgets as sw
from stewart_widgets.cli.main import stewart
from tests.views.frames import awkward, exact

COMMAND = [sys.executable, "-m", "stewart_widgets"]


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sw.load("bodyfat").to_csv("fat.csv", index=False)
    exact().to_csv("exact.csv", index=False)
    (tmp_path / "b.csv").write_text("x,z,w\n1,2,1\n2,1,1\n3,4,1\n4,3,1\n5,5,10\n")
    (tmp_path / "bare.csv").write_text("1,2\n2,1\n3,4\n4,3\n5,5\n")
    (tmp_path / "marks.csv").write_text("x;z\n1,000;2,000\n2,000;1,000\n3,000;4,000\n4,000;3,000\n")


def run(line):
    return CliRunner().invoke(stewart, shlex.split(line), catch_exceptions=False)


def record(line):
    result = run(f"diagnose {line} --json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout, parse_constant=lambda name: pytest.fail(f"{name} is not JSON"))


def test_diagnose_prints_the_verdict_and_the_published_numbers():
    result = run("diagnose fat.csv --response bodyfat")
    assert result.exit_code == 0
    assert all(piece in result.stdout for piece in ["Severe collinearity", "708.8", "677.4"])


def test_json_is_strict_with_infinite_indices():
    found = record("exact.csv --response y")
    assert found["vif"]["s"] == found["condition_number"] == "Infinity"
    assert found["vif"]["u"] < 10
    assert found["dependencies"][0]["equation"] == "s = x + z"
    assert found["verdict"]["severity"] == "exact"


def test_model_options():
    assert record("b.csv --weights w")["vif"]["x"] == pytest.approx(5.975724)
    assert record("b.csv --formula 'w ~ x + z'")["vif"]["z"] == pytest.approx(25 / 9)
    fat = "fat.csv --response bodyfat"
    assert record(f"{fat} --scaling correlation")["condition_number"] == pytest.approx(
        53.3, abs=0.05
    )
    assert record(f"{fat} --no-intercept")["condition_number"] == pytest.approx(23.6, abs=0.05)
    assert record(f"{fat} --thresholds 60,130")["thresholds"]["severe"] == 130
    assert record("exact.csv --response y --focus u")["verdict"]["actions"] == ["nothing"]


def test_reading_options():
    assert record("bare.csv --no-header")["vif"] == pytest.approx({"x1": 25 / 9, "x2": 25 / 9})
    assert record("marks.csv --decimal ,")["vif"]["x"] == pytest.approx(1 / (1 - 0.6**2))
    frame = pd.read_csv("b.csv").rename(columns={"x": "рост"})
    frame.to_csv("r.txt", sep="\t", encoding="cp1251", index=False)
    assert "рост" in record(r"r.txt --encoding cp1251 --separator '\t' --header 1")["vif"]
    with pd.ExcelWriter("two.xlsx", engine="xlsxwriter") as book:
        frame.to_excel(book, sheet_name="2019", index=False)
        exact().to_excel(book, sheet_name="2020", index=False)
    assert "--sheet '2019'" in run("diagnose two.xlsx").stderr
    assert record("two.xlsx --sheet 2020")["n"] == 7


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("diagnose missing.csv", "Cannot open missing.csv"),
        ("diagnose .", "Cannot open"),
        ("diagnose fat.csv --response bodyfta", "Did you mean 'bodyfat'"),
        ("diagnose fat.csv --formula 'bodyfat ~ ('", "formula"),
        ("diagnose fat.csv --formula 'bodyfat ~ thigh' --response thigh", "as --response."),
        ("diagnose fat.csv --no-intercept --scaling correlation", '--scaling "unit_length"'),
        ("diagnose fat.csv --thresholds high", "such as 60,130"),
        ("diagnose fat.csv --header 1 --no-header", "not both"),
        ("diagnose fat.csv --predictor thihg", "Did you mean 'thigh'"),
        ("diagnose fat.csv --factor thigh", "cannot be a factor"),
        ("diagnose fat.csv --response thigh --predictor THIGH", "two roles"),
        ("diagnose fat.csv --predictor thigh --formula '~ thigh'", "not both"),
        ("diagnose fat.csv --vif-limit 0", "--vif-limit must"),
        ("report fat.csv --response bodyfat --lam gvc", "gcv"),
        ("diagnose bare.csv", "Pass --no-header"),
        ("diagnose marks.csv", '--decimal ","'),
        ("report fat.csv -o fat.csv --overwrite", "must end in .html"),
        ("report fat.csv -o nowhere/r.html", "Cannot write"),
    ],
)
def test_an_error_is_one_message_in_the_terms_of_the_command_line(line, said):
    result = run(line)
    assert result.exit_code != 0
    assert result.stdout == ""
    assert result.stderr.count("Error:") == 1
    assert said in result.stderr


def test_report_never_overwrites_unasked(tmp_path):
    page = tmp_path / "report.html"
    page.write_text("mine")
    refused = run("report fat.csv")
    assert refused.exit_code == 1
    assert "replace it with --overwrite." in refused.stderr
    assert page.read_text() == "mine"
    assert run("report fat.csv --overwrite").exit_code == 0
    assert "Name a response" in page.read_text(encoding="utf-8")


@pytest.mark.parametrize("rows", [7, 3])
def test_report_on_a_model_with_no_least_squares_fit(tmp_path, rows):
    exact().head(rows).to_csv("short.csv", index=False)
    assert run("report short.csv --response y").exit_code == 0
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert 'class="verdict exact"' in page
    assert 'class="stewart-widget"' in page


def test_app_says_what_to_install(monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    result = run("app")
    assert result.exit_code == 1
    assert "pip install voila" in result.stderr


@pytest.mark.parametrize("encoding", ["cp850", "cp1252"])
def test_a_console_without_unicode(encoding):
    exact().rename(columns={"u": "年"}).to_csv("wide.csv", index=False)
    done = subprocess.run(
        [*COMMAND, "diagnose", "wide.csv", "--response", "y"],
        env=os.environ | {"PYTHONIOENCODING": encoding},
        capture_output=True,
        check=True,
    )
    assert "inf !" in done.stdout.decode(encoding)
    assert r"\u5e74" in done.stdout.decode(encoding)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no broken-pipe error for this")
def test_a_closed_pipe_is_silent():
    awkward([f"v{j}" for j in range(100)], rows=150).to_csv("many.csv", index=False)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "diagnose", "many.csv", "--json"], **pipes) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_help_loads_no_numerical_library():
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in loaded
    assert not loaded & {"numpy", "pandas", "matplotlib", "ipywidgets"}
    assert all(name in done.stdout for name in ["diagnose", "report", "app", "class"])


def test_a_family_and_fixed_effects_on_the_command_line(tmp_path):
    penguins, firms = tmp_path / "penguins.csv", tmp_path / "firms.csv"
    sw.load("penguins").dropna().to_csv(penguins, index=False)
    sw.load("grunfeld").to_csv(firms, index=False)
    logit = ["--family", "binomial", "--formula"]
    logit += ["chinstrap ~ bill_length_mm + flipper_length_mm + body_mass_g"]
    panel = ["--formula", "invest ~ value + capital | firm", "--vif-limit", "5"]
    found = [
        json.loads(CliRunner().invoke(stewart, ["diagnose", str(file), *model, "--json"]).output)
        for file, model in ((penguins, logit), (firms, panel))
    ]
    # From statsmodels' covariance of the logit, and from fixest.
    assert [round(vif, 1) for vif in found[0]["vif"].values()] == [72.8, 8.0, 50.0]
    assert found[1]["within_share"]["value"] == pytest.approx(0.06360736318895)
    assert (found[1]["absorbed"], found[1]["vif_limit"]) == (["firm"], 5)
    for file, model, free in ((penguins, logit, "body_mass_g"), (firms, panel, "value")):
        page = tmp_path / f"{free}.html"
        arguments = ["report", str(file), *model, "--unpenalized", free, "-o", str(page)]
        assert CliRunner().invoke(stewart, arguments).exit_code == 0
        assert f"Not penalised: {free}" in page.read_text("utf-8")


def test_a_report_under_separation_names_it_and_has_ridge():
    fat = sw.load("bodyfat").assign(high=lambda frame: frame.thigh > 52)
    page = sw.report_html(fat, "high ~ thigh + midarm", family="binomial")
    assert "Separation: thigh predicts high" in page and "Ridge explorer" in page
