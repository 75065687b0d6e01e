import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from click.testing import CliRunner

import stewart_widgets as sw
from stewart_widgets.cli.main import stewart
from stewart_widgets.inputs.roles import is_arithmetic
from tests.views.frames import NAMES
from tests.workbench import untidy
from tests.workbench.driving import Bench, run_script

RUNS = "open('ran','w')"
HOSTILE = [
    f"a` + {RUNS} + `b",
    f"I({RUNS})",
    f"{{{RUNS}}}",
    f"'); {RUNS} #",
    "$(touch ran); `touch ran`",
    "<img src=x onerror=alert(1)>",
    'it\'s "so"',
    "back\\slash",
    "C",
    "class",
    "as.factor(x)",
    "आयु",
]


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def tables(page):
    return re.findall(r"<table>.*?</table>", page)


def run(command):
    """Split into words by a real shell."""
    echo = f'"{sys.executable}" -Sc "import json, sys; print(json.dumps(sys.argv[2:]))"'
    words = json.loads(subprocess.check_output(f"{echo} {command}", shell=True))
    result = CliRunner().invoke(stewart, words)
    assert result.exit_code == 0, result.output
    return result.stdout


def assert_the_command_gives_the_model(bench):
    command = bench.command.replace("report", "diagnose --json", 1).removesuffix(" --lam gcv")
    record = json.loads(run(command))
    assert record["vif"] == pytest.approx(bench.diagnosis.vif.to_dict())
    assert record["verdict"]["headline"] == bench.diagnosis.verdict.headline


def test_no_name_or_value_runs_and_the_script_gives_the_same_numbers():
    rng, names, response = np.random.default_rng(0), [*NAMES, *HOSTILE], f"y ~ {RUNS}"
    values = rng.normal(5, 1, (90, len(names) + 1)).round(3)
    values[:, -2] = (values[:, -3] + rng.normal(0, 0.05, 90)).round(3)
    frame = pd.DataFrame(values, columns=[*names, response])
    frame["g`"], frame["w t"] = [f"')`+{RUNS}+`", "<b>", '"'] * 30, range(1, 91)
    frame.to_csv("it's.csv", sep=";", decimal=",", index=False)
    bench = Bench()
    bench.upload("it's.csv", Path("it's.csv").read_bytes())
    bench.do("read", "decimal", ",")
    bench.choose(response=response, weights="w t")
    assert bench.error == ""
    x = sm.add_constant(np.c_[values[:, :-1], np.eye(3)[[1, 2, 0] * 30][:, 1:]])
    expected = sm.WLS(values[:, -1], x, frame["w t"]).fit().params
    np.testing.assert_allclose(sw.ols(bench.design).coef[1:-2], expected[1:-2])
    if bench.command or sys.platform != "win32":  # where some names have no safe quoting
        assert_the_command_gives_the_model(bench)

    terms = [*bench.design.terms]
    bench.do("step", "remedies")
    bench.press(next(each.label for each in bench.diagnosis.verdict.remedies if each.formula))
    for action, some in (("centre", terms[-13:-7]), ("index", terms[-7:-3]), ("drop", terms[:1])):
        bench.do(action, some)
        assert bench.error == ""
    bench._controller.set_ridge(lam=0.0123456789, scaling="unit_length")
    for step in ("data", "model", "remedies", "takeaway"):
        bench.do("step", step)
        assert "<img" not in bench.markup
    again, _ = run_script(bench.do("download", "script")[1])
    ridge = sw.ridge(bench.design, scaling="unit_length").at(0.0123456789)
    pd.testing.assert_series_equal(again["with_ridge"].ridge.coef, ridge.coef)
    pd.testing.assert_frame_equal(again["diagnosis"].to_frame(), bench.diagnosis.to_frame())
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    "formula",
    [
        "y ~ `a` + open(1)",
        "y ~ a.real",
        "y ~ `a`(1)",
        "y ~ C(a, 'x')",
        "y ~ `a",
        "y ~ b",
        "y ~ {a}",
    ],
)
def test_advice_that_is_more_than_arithmetic_is_not_run(formula):
    assert not is_arithmetic(formula, ["y", "a", "open"])


def test_the_command_repeats_names_options_and_remedies():
    Path("my houses.xlsx").write_bytes(untidy.workbook())
    bench = Bench("my houses.xlsx")
    bench.do("read", "sheet", "2024")
    bench.do("add", "missing", "-99")
    bench.choose(
        response="Price ($)",
        predictors=["area", "rooms", "plot"],
        fixed_effects=["district"],
        focus="plot",
        vif_limit=5,
    )
    assert "--formula" not in bench.command
    assert_the_command_gives_the_model(bench)
    bench.choose(predictors=[], factors=["age"], focus=[])
    assert_the_command_gives_the_model(bench)
    bench.choose(predictors=["area", "rooms", "plot"], factors=[], focus="plot")
    bench.do("index", ["area", "rooms"])
    bench._controller.set_ridge(lam=0.3, scaling="correlation")
    run(bench.command)
    ours = tables(bench.do("download", "report")[1].decode())
    assert len(ours) > 5
    assert tables(Path("report.html").read_text(encoding="utf-8")) == ours
