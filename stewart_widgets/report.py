"""One self-contained page: verdict, tables, figures and a λ slider that needs no Python."""

from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import replace
from importlib.metadata import version
from typing import Any

import matplotlib.style
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure

from stewart_widgets.analysis.comparison import compare
from stewart_widgets.analysis.diagnostics import Diagnostics, diagnose
from stewart_widgets.analysis.least_squares import OLSFit
from stewart_widgets.analysis.ridge_path import RidgePath
from stewart_widgets.analysis.rules import RULES
from stewart_widgets.analysis.summaries import tables
from stewart_widgets.analysis.summaries.fits import fit_name, unpenalised_note
from stewart_widgets.analysis.thresholds import ThresholdChoice
from stewart_widgets.errors import StewartError
from stewart_widgets.formatting.calls import reworded, without_calls
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.markup import escaped, table_html, table_style
from stewart_widgets.formatting.numbers import fixed, short
from stewart_widgets.formatting.page import page_html
from stewart_widgets.formatting.tables import Cell, Table, cells
from stewart_widgets.inputs.design import Design, as_design
from stewart_widgets.numerics.bounds import VIF_LIMIT
from stewart_widgets.numerics.spectrum import Scaling
from stewart_widgets.views import plots
from stewart_widgets.views.plots.split import MOST_BARS
from stewart_widgets.views.plots.style import NOTE_CHARACTERS
from stewart_widgets.widgets.engine.svg import figure_svg
from stewart_widgets.widgets.ridge_explorer import RidgeExplorer

# Narrow enough to be read on a phone; two fill a wider page.
FIGURE_INCHES = 5.2
NOTE_LETTERS_AN_INCH = 350
_CALLS = {
    "ridge": "ridge regression, below",
    "select": "selection by VIF",
    "ols": "the table of estimates",
    "contrast": "the estimate of {}",
}
_KEYWORDS = {"in focus=": "as the focus", 'pass family="binomial"': "choose the binomial family"}
STYLE = """
h2 { margin: 2rem 0 0.5rem; font-size: 1.2rem; break-after: avoid; }
.verdict { margin: 1rem 0; padding: 0.4rem 1rem; border-left: 5px solid #009e73;
           background: color-mix(in srgb, currentColor 5%, transparent); }
.verdict.moderate { border-color: #e69f00; }
.verdict:is(.severe, .exact) { border-color: #d55e00; }
.verdict .sw-title { font-size: 1.15rem; }
.figures { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 21rem), 1fr));
           gap: 1rem 2rem; }
@media (min-width: 46rem) { .figures { grid-template-columns: 1fr 1fr; } }
figure { margin: 0; }
figure svg { width: 100%; overflow: visible; fill: currentColor; }
main > .stewart-result { max-width: none; }
#rules td:last-child { min-width: 14rem; }
#rules :is(td, th):last-child { text-align: left; white-space: normal; }
footer { margin-top: 2rem; font-size: 0.85em; }
@media screen and (max-width: 540px) { main .sw-table { font-size: 0.85em; } }
@media print {
  h2 + p { break-after: avoid; }
  body { font-size: 10pt; print-color-adjust: exact; }
  figure, .verdict, .sw-table { break-inside: avoid; }
  .figures { grid-template-columns: 1fr 1fr; }
}
"""


def _section(*parts: str) -> str:
    return f'<div class="stewart-result">{"".join(parts)}</div>'


def _paragraphs(texts: Iterable[str], kind: str = "") -> str:
    return "".join(f'<p class="{kind}">{escaped(text)}</p>' for text in texts)


def _plainly(sentence: str) -> str:
    """The page goes to readers who have no Python."""
    for keyword, words in _KEYWORDS.items():
        sentence = sentence.replace(keyword, words)
    return without_calls(sentence, **_CALLS)


def _figure(plot: Callable[..., Any], result: Any, inches_high: float, description: str) -> str:
    """A plot that this model cannot have gives its reason instead."""
    with matplotlib.style.context("default"):
        letters = min(sum(map(len, result.design.notes)), NOTE_CHARACTERS)
        size = FIGURE_INCHES, inches_high + 0.15 * bool(letters) + letters / NOTE_LETTERS_AN_INCH
        figure = Figure(size, dpi=72, facecolor="none", layout="constrained")
        FigureCanvasSVG(figure)
        try:
            plot(result, ax=figure.add_subplot(facecolor="none"))
        except StewartError as reason:
            return _paragraphs([str(reason)], "sw-note")
        return f"<figure>{figure_svg(figure, [], description, description)}</figure>"


def _verdict(diagnosis: Diagnostics) -> str:
    summary = reworded(diagnosis.summary(), _plainly)
    return _section(
        _paragraphs(summary.notes),
        f'<div class="verdict {diagnosis.verdict.slope_severity}">',
        f'<p class="sw-title"><b>{escaped(summary.title)}</b></p>',
        _paragraphs(summary.record, "sw-record"),
        _paragraphs(summary.paragraphs),
        _paragraphs(summary.equations, "sw-equation"),
        "</div>",
    )


def _no_fit(design: Design) -> str:
    """Separation or non-convergence, which the notes name, leaves nothing to diagnose."""
    return _section(
        _paragraphs([f"Model: {design.describe()}."]),
        '<div class="verdict severe"><p class="sw-title"><b>This model has no fit.</b></p>',
        _paragraphs(design.notes),
        "</div>",
    )


def _evidence(diagnosis: Diagnostics) -> str:
    count = len(diagnosis.design.predictors)
    bars = 2.0 + 0.24 * min(count, MOST_BARS)
    grid = 2.6 + 0.24 * min(count, tables.MOST_COLUMNS)
    return _section(
        "<h2>The evidence</h2>",
        "<p>A VIF measures collinearity among the predictors, which is called essential. The "
        "Stewart index k² also counts collinearity with the intercept, which centring removes. "
        "Each large condition index is one near dependency, among the variables that have a large "
        "share of their variance in its row.</p>",
        '<div class="figures">',
        _figure(plots.stewart_split, diagnosis, bars, "Each Stewart index and its VIF, as bars"),
        _figure(plots.variance_proportions, diagnosis, grid, "Variance proportions, shaded"),
        "</div>",
        *map(table_html, diagnosis.summary().tables),
    )


def _inference(diagnosis: Diagnostics) -> str:
    design = diagnosis.design
    if design.response is None or design.trouble:
        return ""
    summary = OLSFit.of(design, diagnosis.vif_limit).summary()
    return _section(
        "<h2>The estimates</h2>", _paragraphs(summary.paragraphs), *map(table_html, summary.tables)
    )


def _rules_table(path: RidgePath) -> Table:
    rules = path.rules()
    columns = {
        "λ": cells(rules["lam"], short),
        "df": cells(rules["df"], fixed),
        fit_name(path.design): cells(rules["r_squared"], fixed),
        f"max {tables.centred(path.scaling)}k²(λ)": cells(rules["max_stewart"]),
        "definition": [Cell(note) for note in rules["note"]],
    }
    notes = [
        "s² is the residual variance, e an eigenvalue and a its component's least-squares "
        f"coefficient. Scaling: {tables.scaling_name(path.design, path.scaling)}."
    ]
    titles = [RULES[name].title for name in rules.index]
    return Table.of("λ by each rule", "rule", titles, columns, notes)


def _estimates(path: RidgePath, lam: float | str | None) -> str:
    design, free = path.design, path.unpenalized
    table = compare(design, scaling=path.scaling, unpenalized=free, lam=lam).summary().tables[0]
    return table_html(replace(table, title=f"{design.method.capitalize()} and ridge side by side"))


def _ridge(design: Design, advised: bool, **options: Any) -> str:
    lacking = "Name a response to add the λ slider." * (design.response is None)
    if refusal := design.reported.no_ridge or lacking:
        return _section("<h2>Ridge regression</h2>", _paragraphs([refusal]))
    with closing(RidgeExplorer(design, **options)) as slider:
        path, explorer = slider.path, slider.html()
    return "".join(
        [
            _section(
                "<h2>Ridge regression</h2><p>",
                "" if advised else "The verdict does not call for ridge; it is here to compare. ",
                "Ridge accepts some bias for less variance. Move λ to see the trade.</p>",
                _paragraphs(unpenalised_note(path.unpenalized)),
            ),
            explorer,
            _section(
                "<h2>Choosing λ</h2>",
                f'<div id="rules">{table_html(_rules_table(path))}</div><div class="figures">',
                _figure(plots.cross_validation, path, 3.7, "Cross-validation error against λ"),
                _figure(plots.ellipses, path, 3.7, "Coefficient ellipses at several λ"),
                "</div>",
                _estimates(path, options["lam"]),
            ),
        ]
    )


@documented
def report_html(
    data: Any,
    formula: str | None = None,
    *,
    response: Any = None,
    weights: Any = None,
    intercept: bool = True,
    family: Any = None,
    offset: Any = None,
    cov: str | None = None,
    cluster: Any = None,
    unpenalized: str | Iterable[str] | None = None,
    lam: float | str | None = None,
    scaling: Scaling | None = None,
    thresholds: ThresholdChoice = "simulated",
    vif_limit: float = VIF_LIMIT,
    focus: str | Iterable[str] | None = None,
    title: str = "Collinearity report",
) -> str:
    """Make the one-page report that ``stewart report`` writes.

    It has the verdict, its evidence and, with a response, the estimates and a λ slider that needs
    no Python. The page loads nothing, and holds no row of the data.

    Parameters
    ----------
    $model
    $cov
    $cluster
    $unpenalized
    lam : float or str, optional
        The λ at which the slider starts and ridge is set beside least squares, or a rule's name.
        By default the slider starts at 0, and the table follows `RidgePath.default_rule`.
    scaling : {"unit_length", "correlation", "raw"}, optional
        Of both the diagnosis and ridge. By default each takes its own.
    $thresholds
    $vif_limit
    $focus
    title : str, default "Collinearity report"
        The page's heading.

    Returns
    -------
    str
        A whole HTML page. Save it as UTF-8.

    Raises
    ------
    $refusal

    See Also
    --------
    diagnose : The same verdict, as an object.
    export : Tables for a paper.

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> "Severe collinearity" in sw.report_html(sw.load("bodyfat"), response="bodyfat")
    True
    """
    design = as_design(
        data,
        formula,
        response,
        weights,
        intercept,
        cov,
        family=family,
        offset=offset,
        cluster=cluster,
    )
    limits: dict[str, Any] = {"thresholds": thresholds, "vif_limit": vif_limit}
    if design.trouble:
        findings, advised = _no_fit(design), True
    else:
        diagnosis = diagnose(design, scaling=scaling or "unit_length", focus=focus, **limits)
        findings = _verdict(diagnosis) + _evidence(diagnosis) + _inference(diagnosis)
        advised = "ridge" in diagnosis.verdict.actions
    own_scaling = scaling if scaling in design.ridge_scalings else None
    body = [
        f"<h1>{escaped(title)}</h1>",
        findings,
        _ridge(design, advised, lam=lam, scaling=own_scaling, unpenalized=unpenalized, **limits),
        f"<footer>Made with stewart-widgets {version('stewart-widgets')}.</footer>",
    ]
    return page_html(title, "".join(body), table_style() + STYLE)
