"""The steps of a selection, and what they cost."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from stewart_widgets.analysis.summaries.fits import fit_name
from stewart_widgets.analysis.summaries.tables import MOST_ROWS
from stewart_widgets.errors import StewartError
from stewart_widgets.formatting.numbers import counted, fixed, listed, short
from stewart_widgets.formatting.tables import Cell, Summary, Table, cells
from stewart_widgets.numerics.elimination import TIE

if TYPE_CHECKING:
    from stewart_widgets.analysis.selection.result import Selection

MOST_STAND_INS = 3


def selection_summary(selection: "Selection", full: bool) -> Summary:
    original, dropped, kept = selection.original, selection.dropped, selection.kept
    limit, most = short(selection.limit), len(original.predictors) if full else MOST_ROWS
    paragraphs = list(_still_above(selection))
    if not dropped:
        why = "can be dropped" if paragraphs else f"has a VIF above {limit}"
        title, parts = f"No term {why}, so the model stays whole.", []
    else:
        title = f"A VIF limit of {limit} drops {listed(dropped)}."
        paragraphs[:0] = [f"Kept {counted(len(kept), 'term')}: {listed(kept, most)}."]
        paragraphs += _costs(selection)
        parts = [_steps_table(selection, most)]
        parts += [_slopes_table(selection, most)] if not _why_no_fit(selection) else []
    notes = [f"Model: {original.describe()}."]
    return Summary(title, paragraphs, tables=parts, notes=notes, record=original.notes)


def _why_no_fit(selection: "Selection") -> str:
    """Empty if the slopes can be compared."""
    if not selection.original.response:
        return "Name a response to see how far the slopes moved."
    try:
        _ = selection.fits
    except StewartError as refusal:
        return f"The slopes cannot be compared. {refusal}"
    return ""


def _still_above(selection: "Selection") -> Iterator[str]:
    vif = selection.vif
    above = vif[(vif > selection.limit * (1 + TIE)) | np.isinf(vif)]
    said = []
    for term, value in zip(above.index, above, strict=True):
        holders = [] if term in selection.keep else selection.holders(term)
        why = f"needed by {listed(holders, 2)}" if holders else "in keep="
        said.append(f"{term} (VIF {short(value, 3)}, {why})")
    if said:
        rule = " A term stays while a product or power of it does." * bool(
            set(above.index) - {*selection.keep}
        )
        yield f"Still above {short(selection.limit)}: {listed(said)}.{rule}"


def _costs(selection: "Selection") -> Iterator[str]:
    exact = np.isinf(selection.steps["vif"]).all() and (selection.recovered > 1 - TIE).all()
    if not (fit := _why_no_fit(selection)):
        before, after = (each.r_squared for each in selection.fits)
        change = f"The {fit_name(selection.design)} goes from {fixed(before)} to {fixed(after)}."
        fit = change if np.isfinite(after) else ""
        slopes = selection.slopes
        if flipped := slopes.index[slopes["before"] * slopes["after"] < 0].tolist():
            fit += f" The sign changes for {listed(flipped)}."
    loss = "The kept terms hold all that the dropped ones did" if exact else "Dropping is not free"
    yield (
        f"{loss}: a slope now also carries the effect of whatever its variable stands in for. "
        f"Name any confounder in keep=. {fit.strip()}"
    ).strip()
    if selection.original.n <= len(selection.original.predictors):
        yield (
            "With so few rows any columns depend on each other exactly, so the first steps only "
            "follow the columns' order. Ridge regression needs no such choice."
        )
    elif products := selection.dropped_products:
        yield (
            f"A product or power ({listed(products)}) often has a high VIF only because its parts "
            "are not centred. Centre them before you give it up."
        )


def _stand_ins(slopes: pd.DataFrame, recovered: float, owners: dict[str, str]) -> str:
    """The terms whose part is not lost in what the regression leaves, the largest first."""
    sizes = slopes.abs().max().groupby(owners.get, sort=False).max().round(9)
    least = min(max((1 - recovered) ** 0.5 / 2, 1e-6), sizes.max())
    named = sizes[sizes >= least].sort_values(ascending=False, kind="stable")
    return listed(named.index.tolist(), MOST_STAND_INS)


def _steps_table(selection: "Selection", most: int) -> Table:
    steps, slopes, recovered = selection.steps[:most], selection.stand_ins, selection.recovered
    names = selection.original.slope_labels
    columns_of = {term: names[own] for term, own in selection.original.terms.items()}
    owners = {name: term for term, own in columns_of.items() for name in own}
    rows = [columns_of[term] for term in steps["dropped"]]
    columns = {
        "dropped": [Cell(term) for term in steps["dropped"]],
        "VIF then": cells(steps["vif"]),
        "R² on the kept": cells((recovered[own].mean() for own in rows), fixed),
        "chief stand-ins": [
            Cell(_stand_ins(slopes.loc[own], recovered[own].mean(), owners)) for own in rows
        ],
    }
    notes = ["The stand-ins have the largest standardised slopes in that regression."]
    if (steps["df"] > 1).any():
        notes.append("A term of several columns shows GVIF^(1/df), and its columns' mean R².")
    if len(selection.dropped) > most:
        notes.append(f"Showing the first {most} of {len(selection.dropped):,} steps.")
    return Table.of("Steps", "step", list(map(str, steps.index)), columns, notes)


def _slopes_table(selection: "Selection", most: int) -> Table:
    slopes = selection.slopes
    slopes["moved"] = slopes["change"] / slopes["se_after"].where(slopes["se_after"] > 0)
    shown = slopes[slopes["moved"].abs().fillna(0).rank(ascending=False, method="first") <= most]
    columns = {
        "before": cells(shown["before"]),
        "SE before": cells(shown["se_before"]),
        "after": cells(shown["after"]),
        "SE after": cells(shown["se_after"]),
        "moved, in SEs": cells(shown["moved"], lambda value: fixed(value, 1)),
    }
    before, after = selection.fits
    earlier = f" Before, they are {before.cov}." * (before.cov != after.cov)
    notes = [
        f"Both fits use the same rows. {after.errors.sentence}{earlier} The move is measured "
        "in the new standard error, which makes no allowance for it."
    ]
    if shown[["before", "after"]].isna().any(axis=None):
        notes.append("A slope in an exact dependency has no value.")
    if len(shown) < len(slopes):
        notes.append(f"Showing the {most} slopes that moved most, of {len(slopes):,}.")
    return Table.of("How the kept slopes moved", "variable", shown.index.tolist(), columns, notes)
