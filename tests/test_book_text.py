"""The chapters keep to one form, the API page is complete, and code that is only shown runs."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from matplotlib import pyplot
from numpy.testing import assert_allclose

import stewart_widgets as sw
from stewart_widgets import classroom
from stewart_widgets.cli.main import stewart
from stewart_widgets.inputs.nsfh import couples

BOOK = Path(__file__).parents[1] / "book"
PAGES = sorted(path.stem for path in BOOK.glob("*.md") if path.stem != "teaching")
CHAPTERS = [page for page in PAGES if page not in ("index", "background")]


def text(page):
    return (BOOK / f"{page}.md").read_text(encoding="utf-8")


def listings(page, fence):
    """The code in each fence, without a cell's options."""
    found = re.findall(rf"^```(?:{fence})\n(.*?)^```$", text(page), re.MULTILINE | re.DOTALL)
    return [re.sub(r"\A(---\n.*?\n---\n|:tags:[^\n]*\n)", "", each, flags=re.S) for each in found]


@pytest.mark.parametrize("page", PAGES)
def test_a_page_uses_only_public_names_and_ols_for_least_squares(page):
    code = "\n".join(listings(page, r"python|\{code-cell\} ipython3"))
    assert re.findall(r"(?:from|import) stewart_widgets\.(?!sklearn)\S+", code) == []
    assert set(re.findall(r"\bsw\.(\w+)", text(page))) <= set(sw.__all__)
    assert re.findall(r"sw\.ridge\(.*\)\.at\(0\)", code) == []


@pytest.mark.parametrize("page", CHAPTERS)
def test_a_chapter_ends_with_a_summary_cited_reading_and_exercises(page):
    headings = re.findall(r"^## (.*)", text(page), re.MULTILINE)
    assert headings[-3:] == ["What to remember", "Further reading", "Exercises"]
    assert "{cite:" in text(page).partition("## Further reading")[2]


@pytest.mark.parametrize("page", PAGES)
def test_no_panel_is_named_by_its_side(page):
    """A phone puts a widget's panels one above the other."""
    side = r"\b(?:left|right)(?:-hand)?\s+panel|\bon\s+the\s+(?:left|right)\b"
    assert re.findall(side, text(page), re.IGNORECASE) == []


def test_the_api_page_has_every_public_name():
    entry = r"^\.\. auto(?:function|class|exception):: (?:stewart_widgets::)?([\w.]+)"
    public = {*sw.__all__, *(f"plots.{name}" for name in sw.plots.__all__)} - {"plots"}
    expected = [*public, *classroom.__all__, "stewart_widgets.sklearn.VIFSelector"]
    assert sorted(re.findall(entry, text("reference/api"), re.MULTILINE)) == sorted(expected)


def test_the_how_to_runs_from_top_to_bottom(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sw.load("card").to_csv("survey.csv", index=False)
    names = {"display": repr}
    for page in ("own-data", "selection", "tables"):
        for code in listings(f"reference/{page}", r"python|\{code-cell\} ipython3"):
            exec(code, names)
    pyplot.close("all")
    written = {path.name for path in tmp_path.iterdir()} - {"survey.csv"}
    assert written == {"wages.tex", "wages.docx", "cement.html"}


def test_each_formula_in_the_how_to_is_accepted():
    formulas = re.findall(r"^\| `+ ?(\S+ ~ .*?) ?`+ \|", text("reference/own-data"), re.MULTILINE)
    fat = sw.load("bodyfat").set_axis(["a", "b", "a b", "y"], axis=1).assign(g=[1, 2, 3, 4] * 5)
    widths = [len(sw.ridge(fat, formula).at(0).coef) for formula in formulas]
    assert widths == [3, 4, 4, 3, 3, 2, 5, 7, 2, 1]


def test_the_recipe_for_a_real_extract_runs_on_couples_with_gaps(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    couples(filled=False).to_csv("nsfh_extract.csv", index=False)
    (recipe,) = listings("nsfh", "python")
    names = {"sw": sw}
    exec(recipe, names)
    complete = sw.diagnose(names["real"], response="disagreement")
    assert [each.kind for each in complete.dependencies] == ["exact", "exact"]
    ols = names["table"].estimates.to_frame().xs("ols", level=1)
    assert_allclose(ols["computed"].abs(), ols["printed"], atol=5e-4)


def test_the_teachers_commands_run_in_order(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (roster,) = listings("teaching", "text")
    Path("roster.csv").write_text(roster, encoding="utf-8")
    for listing in listings("teaching", "sh"):
        _, *arguments = shlex.split(listing.replace("\\\n", ""))
        if "grade" in arguments:
            shutil.copytree("homework/teacher/solutions", "returned", dirs_exist_ok=True)
        result = CliRunner().invoke(stewart, arguments)
        assert result.exit_code == 0, result.output
    promised = re.findall(r"^\| `(\S+\.\w+)` \|", text("teaching"), re.MULTILINE)
    assert len(promised) == 6
    assert [name for name in promised if not Path(name).is_file()] == []


def test_the_maintainers_exercise_checks_its_own_working():
    (listing,) = listings("../docs/exercises", "python")
    names = {}
    exec(listing, names)
    problem = names["rows_worth"].practice()
    exec(problem.working, names)
    assert problem.check(rows=names["rows"])
