"""The tables and sentences of a ridge or principal-component fit."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from stewart_widgets.analysis.summaries import tables
from stewart_widgets.formatting.numbers import fixed, listed, percent, short
from stewart_widgets.formatting.tables import BLANK, Summary, Table, cells
from stewart_widgets.inputs.design import Design
from stewart_widgets.numerics.arrays import Positions, first_largest

if TYPE_CHECKING:
    from stewart_widgets.analysis.components import PCRFit
    from stewart_widgets.analysis.fit import Fit
    from stewart_widgets.analysis.ridge_fit import RidgeFit


BIASED_NOTE = (
    "A standard error measures spread, not distance from the truth, so a biased estimate has no "
    "p-value."
)


def fit_name(design: Design) -> str:
    return "deviance R²" if design.family else "within R²" if design.absorbed else "R²"


def unpenalised_note(columns: list[str]) -> list[str]:
    return [f"Not penalised: {listed(columns)}."] if columns else []


def caution(fit: "RidgeFit") -> str:
    if not (moved := fit.moved):
        return ""
    one, owners = (
        len(moved) == 1,
        {
            name: term
            for term, own in fit.design.terms.items()
            for name in fit.design.slope_labels[own]
        },
    )
    terms = list(dict.fromkeys(owners[name] for name in moved))[:3]
    return (
        f"Collinearity does not harm {listed(moved, 3)}, yet ridge has moved "
        f"{'its slope' if one else 'their slopes'} by more than a standard error. To spare "
        f"{'it' if one else 'those that matter'}, pass unpenalized={[*fit.unpenalized, *terms]}."
    )


def coefficient_table(fit: "Fit", shown: Positions) -> Table:
    rows, errors = tables.with_intercept(shown, fit.intercept), fit.standard_errors
    standardized = fit.standardized_values[shown]
    columns = {
        "coefficient": cells(fit.coefficients[rows]),
        "std. error": cells(errors.se[rows]),
        "per sd of x" if fit.design.family else "standardised": [BLANK] * fit.intercept
        + cells(standardized),
    }
    labels = fit.design.names[rows].tolist()
    return Table.of("Coefficients", "variable", labels, columns, [errors.sentence])


def _shown(fit: "Fit", full: bool) -> Positions:
    return tables.worst_predictors(
        fit.design, len(fit.design.predictors) if full else tables.MOST_ROWS
    )


def index_table(fit: "RidgeFit", shown: Positions) -> Table:
    has_ones = fit.has_ones
    rows, gap = tables.with_intercept(shown, has_ones), [BLANK] * has_ones
    marquardt = fit.shrinkage.marquardt_vif(np.array([fit.lam]))[0, shown]
    original = fit.design.model.vif[shown]
    inflation, stewart = fit.inflation, fit.stewart_values[rows]
    columns = {
        f"{tables.centred(fit.scaling)}k²(λ)": tables.stewart_cells(stewart, fit.thresholds)
        if has_ones
        else tables.vif_cells(stewart, inflation, shown),
        "ridge VIF": gap + tables.vif_cells(marquardt, inflation, shown),
    }
    if not fit.design.trouble:
        method = "ML" if fit.design.family else "OLS"
        columns[f"{method} VIF"] = gap + tables.vif_cells(original, inflation, shown)
    labels = fit.design.names_in(fit.scaling)[rows].tolist()
    notes = [
        f"{tables.stewart_key(fit.thresholds, fit.vif_limit)} The ridge VIF is Marquardt's.",
        *tables.unmarked_note(inflation, shown),
    ]
    return Table.of("Stewart index and VIF", "variable", labels, columns, notes)


def reading(fit: "RidgeFit", printed: Callable[[str], str] = str) -> str:
    """One sentence on what this λ has bought and what it has cost."""
    largest = float(fit.stewart_values.max())
    worst = first_largest(fit.stewart_values)
    limit = fit.thresholds.moderate if fit.thresholds else fit.vif_limit
    standing = f"{'above' if largest > limit else 'within'} the limit of {short(limit, 3)}"
    if largest > limit and not (fit.thresholds or fit.inflation.harmed_columns[worst]):
        standing = f"but judged whole its term is within the limit of {short(limit, 3)}"
    index = (
        f"the largest {tables.centred(fit.scaling)}k² is {short(largest, 3)} "
        f"({printed(fit.design.names_in(fit.scaling)[worst])}), "
        f"{standing}"
    )
    method, explained = fit.design.method, f"{fit_name(fit.design)} is {fixed(fit.r_squared)}"
    if fit.lam == 0:
        return f"At λ = 0 ({method}) {index}; {explained}."
    sentence = f"At λ = {short(fit.lam)} {index}; {explained}"
    if not (fit.design.family or fit.at_zero):
        sentence += f" ({fixed(1 - fit.design.model.unexplained)} by {method})"
    if fit.at_zero:
        sentence += f" ({fixed(fit.at_zero.r_squared)} by {method})"
        q, ordinary = fit.design.model.q, fit.at_zero.coefficients
        flipped = np.flatnonzero(np.sign(ordinary[-q:]) * np.sign(fit.coefficients[-q:]) < 0)
        if names := [printed(fit.design.predictors[j]) for j in flipped]:
            sentence += f"; {listed(names, 2)} {'has' if len(names) == 1 else 'have'} changed sign"
    return f"{sentence}."


def ridge_summary(fit: "RidgeFit", full: bool) -> Summary:
    shown = _shown(fit, full)
    facts = (
        f"Effective degrees of freedom {short(fit.df, 3)}; "
        f"{tables.centred(fit.scaling)}CN(λ) {short(fit.condition_number)}."
    )
    notes = [
        *tables.shown_note(fit.design, shown),
        f"Scaling: {tables.scaling_name(fit.design, fit.scaling)}.",
        *unpenalised_note(fit.unpenalized),
        *([BIASED_NOTE] if fit.lam else []),
    ]
    return Summary(
        f"Ridge fit: {fit.design.describe()}",
        [f"{reading(fit)} {facts}", *filter(None, [fit.caution])],
        tables=[coefficient_table(fit, shown), index_table(fit, shown)],
        notes=notes,
        record=fit.design.notes,
    )


def components_summary(fit: "PCRFit", full: bool) -> Summary:
    shown, q = _shown(fit, full), len(fit.design.predictors)
    facts = (
        f"Keeping {fit.components} of {q:,} components, with {percent(fit.variance_share)} "
        f"of the predictors' variance, gives R² {fixed(fit.r_squared)}."
    )
    notes = [
        *tables.shown_note(fit.design, shown),
        f"Scaling: {tables.scaling_name(fit.design, fit.scaling)}.",
        *([BIASED_NOTE] if fit.components < q else []),
    ]
    title = f"Principal-component regression: {fit.design.describe()}"
    return Summary(
        title, [facts], tables=[coefficient_table(fit, shown)], notes=notes, record=fit.design.notes
    )
