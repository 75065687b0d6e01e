import re
from pathlib import Path

import docx
import numpy as np
import openpyxl
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.outliers_influence import variance_inflation_factor

import stewart_widgets as sw
from stewart_widgets.analysis.rules import RULES
from stewart_widgets.formatting.references import REFERENCES
from stewart_widgets.views.naming import Naming
from tests.views.frames import awkward
from tests.views.test_exports import HOSTILE, Page, compiled, sheets

WAGES = "lwage ~ educ + exper + I(exper**2) + black + C(region)"
LABELS = {"educ": "Years of schooling", "exper": "Experience", "unused": "Not in this model"}


@pytest.fixture(scope="module")
def card():
    return sw.load("card")


def rows(result, **options):
    return {row[0]: row[1:] for row in Page(sw.to_html(result, **options)).rows}


def word_rows(path):
    return [[c.text for c in row.cells] for t in docx.Document(path).tables for row in t.rows]


def test_the_table_agrees_with_statsmodels(card):
    other = smf.ols(WAGES, card).fit(cov_type="HC1", use_t=True)
    x, j = other.model.exog, other.model.exog_names.index("educ")
    stewart = (x[:, j] @ x[:, j]) * np.linalg.inv(x.T @ x)[j, j]
    fit = sw.ols(card, WAGES, cov="HC1")
    table = rows(fit, labels=LABELS)
    assert table["variable"] == ["estimate", "SE", "VIF", "k²"]
    assert table["Years of schooling"] == [
        f"{other.params['educ']:.4f}***",
        f"{other.bse['educ']:.4f}",
        f"{variance_inflation_factor(x, j):.2f}",
        f"{stewart:.2f}",
    ]
    assert [table["R²"][0], table["Observations"][0]] == [f"{other.rsquared:.3f}", "3,010"]
    low, high = other.conf_int(0.1).loc["black"]
    assert rows(fit, interval=0.9, stars=False, decimals=2)["black"][:2] == [
        f"{other.params['black']:.2f}",
        f"[{low:.2f}, {high:.2f}]".replace("-", "−"),
    ]
    assert "heteroskedasticity-robust (HC1)" in sw.to_markdown(fit)


@pytest.mark.parametrize("make", [sw.ols, sw.compare, sw.diagnose])
def test_a_wage_equation_is_one_float(card, make):
    text = sw.to_latex(make(card, WAGES), caption="Wages & schooling", label="tab:w")
    assert text.count(r"\begin{table}") == 1
    assert r"\caption{Wages \& schooling}\label{tab:w}" in text
    assert "Standard errors: classical" in text
    assert f"Reference level: {card['region'].min()} (region)" in text
    assert "I(exper" not in text
    assert ("& ridge" in text) == (make is sw.compare)


def test_the_full_diagnostics_come_on_request(card):
    fit = sw.ols(card, WAGES)
    assert "variance proportions" not in sw.to_markdown(fit)
    full = sw.to_markdown(fit, full=True, labels=LABELS)
    assert all(piece in full for piece in ["variance proportions", "What to do", "| estimate |"])
    assert not any("educ" in line for line in full.splitlines() if line.startswith("|"))


@pytest.mark.parametrize("make", [sw.ols, sw.compare, sw.diagnose])
def test_the_users_limit_marks_the_table(card, make):
    assert "△ above 1.5" in sw.to_markdown(make(card, WAGES, vif_limit=1.5))


def test_with_no_response_there_are_only_indices():
    diagnosis = sw.diagnose(sw.load("bodyfat").drop(columns="bodyfat"), scaling="correlation")
    assert rows(diagnosis)["thigh"] == ["564.34", "564.34"]
    with pytest.raises(sw.StewartError, match="needs a response"):
        sw.to_html(diagnosis, interval=0.95)


@pytest.mark.parametrize("unit", [1e-9, 1e-4, 1e5, 1e12])
def test_no_estimate_is_rounded_to_nothing(unit):
    fat = sw.load("bodyfat").assign(thigh=lambda d: d.thigh / unit)
    estimate, se = rows(sw.ols(fat, response="bodyfat"))["thigh"][:2]
    read = [float(text.replace(",", "")) / unit for text in (estimate, se)]
    assert read == pytest.approx([-2.857, 2.582], rel=0.03)


@pytest.mark.parametrize(
    ("term", "printed"),
    [
        ("I(x**2)", ["Age²"]),
        ("I((x - 1)**10)", ["(Age - 1)¹⁰"]),
        ("np.log(`a b`)", ["log(a b)"]),
        ("I(x + xx):center(x - xx)", ["(Age + xx) × (Age - xx) (centred)"]),
        ("center(x)", ["Age (centred)"]),
        ("x + x:C(g)", ["Age", "Age × Group: (1, 2]"]),
        ("C(x > 1.5, contr.treatment(True))", ["Age > 1.5: False"]),
        ("C(g, contr.sum)", ["C(Group, contr.sum): S.(0, 1]"]),
        ("`x:y` + I(x * xx)", ["x:y", "Age × xx"]),
        ("log(x) + np.log(x)", ["log(x)", "np.log(x)"]),
    ],
)
def test_names_lose_their_python_and_take_their_labels(term, printed):
    values = np.random.default_rng(0).uniform(1, 2, (20, 4))
    data = pd.DataFrame(values, columns=["x", "xx", "a b", "x:y"])
    design = sw.Design(data.assign(g=["(0, 1]", "(1, 2]"] * 10), f"~ {term}")
    name = Naming({"x": "Age", "g": "Group", "a b": "a b"}, design)
    assert [name(column) for column in design.predictors] == printed


def test_labels_reach_frames_and_selections(card):
    assert {"Experience²", "black"} <= rows(sw.diagnose(card, WAGES).vif, labels=LABELS).keys()
    chosen = sw.select(sw.load("bodyfat"), response="bodyfat")
    step = rows(chosen, labels={"triceps": "Skinfold", "midarm": "Arm"})["1"]
    assert [step[0], step[-1]] == ["Skinfold", "thigh and Arm"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"labels": {"edu": "Schooling"}}, "Did you mean 'educ'"),
        ({"labels": "tab:wages"}, "is label="),
        ({"labels": {"educ": "Years", "exper": "Years"}}, "two of the columns"),
        ({"label": {"educ": "Schooling"}}, "are labels="),
        ({"label": "a}b"}, "key for LaTeX"),
        ({"interval": 95}, "such as 0.95"),
        ({"interval": 0.9, "table": 1}, "table of estimates"),
    ],
)
def test_bad_options_are_named(card, options, message):
    with pytest.raises(sw.StewartError, match=message):
        sw.to_latex(sw.ols(card, WAGES), **options)


def test_the_widest_table_fits_the_page_and_can_be_cited(card, tmp_path):
    long = {**LABELS, "black": "Respondent describes himself as Black or African American"}
    estimates = sw.compare(card, WAGES, components=5)
    text, log = compiled(tmp_path, estimates, labels=long, interval=0.95)
    assert "Overfull" not in log
    assert "Table 1" in text
    assert r"\newlabel{tab:t0}{{1}" in (tmp_path / "paper.aux").read_text()


def test_word_holds_the_published_table(tmp_path):
    estimates = sw.compare(sw.load("bodyfat"), response="bodyfat", lam=0.02, components=2)
    path = sw.export(estimates, tmp_path / "t.docx", labels={"thigh": "Thigh"}, caption="Body fat")
    # DeMaris (2004), Table 6.7.
    thigh = next(row for row in word_rows(path) if row[0] == "Thigh")
    assert [thigh[k] for k in (1, 3, 5, 6)] == ["−2.857", "564.34▲", "0.368", "0.492"]
    caption, notes = docx.Document(path).paragraphs
    assert caption.text.endswith("Body fat")
    assert "λ = 0.02" in notes.text


def test_word_lines_numbers_up_on_their_decimal_points(tmp_path):
    frame = pd.DataFrame({"value": [123456.0, 1.5, -0.0023, 1e-7]})
    table = docx.Document(sw.export(frame, tmp_path / "t.docx")).tables[0]
    whole, *rest = (cell.paragraphs[0] for cell in table.columns[1].cells[1:])
    assert [each.text for each in (whole, *rest)] == ["123,456", "1.500", "−0.002300", "1.000×10⁻⁷"]
    stops = {(s.alignment.name, s.position.pt) for p in rest for s in p.paragraph_format.tab_stops}
    ((kind, point),) = stops
    assert kind == "DECIMAL"
    inside = table.columns[1].width.pt - 2 * 5.4  # Word's own margins in a cell
    assert inside - whole.paragraph_format.right_indent.pt == pytest.approx(point, abs=0.1)
    # Times at 10 points: a digit is 5 wide, and a point or a comma 2.5.
    assert 6 * 5 + 2.5 < point < inside - (6 * 5 + 2.5)


def test_word_keeps_every_name_and_cell(tmp_path):
    vif = sw.diagnose(awkward(HOSTILE), response="y").vif
    assert [row[0] for row in word_rows(sw.export(vif, tmp_path / "a.docx"))[1:]] == HOSTILE
    wide = pd.DataFrame(np.arange(1000, 1140).reshape(2, 70), index=["a\x00", "b"])
    found = {text for row in word_rows(sw.export(wide, tmp_path / "b.docx")) for text in row}
    assert set(map(str, range(1000, 1140))) <= found
    with pytest.raises(sw.StewartError, match="export it as Excel"):
        sw.export(pd.DataFrame(np.zeros((30_000, 1))), tmp_path / "c.docx")


def test_excel_formats_numbers_and_keeps_their_digits(card, tmp_path):
    book = openpyxl.load_workbook(sw.export(sw.diagnose(card, WAGES), tmp_path / "t.xlsx"))
    indices, estimates = (
        {name.value: cell for name, cell in zip(sheet[1], sheet[3], strict=True)}
        for sheet in (book.worksheets[0], book.worksheets[-2])
    )
    assert indices["essential share"].number_format == "0.0%"
    assert estimates["estimate"].number_format == '0.0000"***"'
    assert estimates["p"].number_format == '[<0.001]"< 0.001";0.000'
    expected = smf.ols(WAGES, card).fit().params["educ"]
    assert estimates["estimate"].value == pytest.approx(expected, rel=1e-10)


def test_a_spreadsheet_keeps_the_models_names_unless_asked(card, tmp_path):
    for labels, name in [(None, "I(exper ** 2)"), (LABELS, "Experience²")]:
        path = sw.export(sw.ols(card, WAGES), tmp_path / "t.xlsx", True, labels=labels)
        assert name in [row[0] for row in next(iter(sheets(path).values()))]


def test_the_methods_paragraph_gives_this_models_figures():
    fat = sw.load("bodyfat")
    said = sw.methods(sw.compare(fat, response="bodyfat", lam=0.02), labels={"thigh": "Thigh"})
    assert "exceeded 10 for triceps (709), Thigh (564) and midarm (105)" in said.text
    assert "λ = 0.02" in said.text
    assert "We chose" not in said.text
    fat.loc[0, "thigh"] = np.nan
    chosen = sw.methods(sw.select(fat, response="bodyfat", limit=5, keep="triceps")).text
    assert all(x in chosen for x in ["We dropped 1 row", "exceeded 5", "This removed thigh."])
    with pytest.raises(sw.StewartError, match="no methods paragraph"):
        sw.methods(fat)


@pytest.mark.parametrize("rule", RULES)
def test_every_citation_has_its_reference_and_no_other(rule):
    said = sw.methods(sw.compare(sw.load("bodyfat"), response="bodyfat", lam=rule))
    cited = set(re.findall(r"[(] ?([A-Z]\w+)[^();]*? (\d{4})", said.text))
    assert cited == {re.match(r"(\w+).*?\((\d{4})", each).groups() for each in said.references}
    assert said.bibtex.count("@") == len(cited)


def test_the_references_agree_with_the_books():
    text = (Path(__file__).parents[2] / "book/references.bib").read_text(encoding="utf-8")
    entries = dict(re.findall(r"@\w+\{(\w+),(.*?)\n\}", text, re.DOTALL))
    shared = REFERENCES.keys() & entries.keys()
    assert len(shared) >= 10
    for key in shared:
        own, entry = REFERENCES[key], re.sub("[{}]", "", entries[key]).replace("--", "–")
        assert all(str(x) in entry for x in (own.title, own.year, own.pages, own.volume or ""))
