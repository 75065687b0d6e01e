"""The tables under a verdict."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from stewart_widgets.analysis.summaries import tables
from stewart_widgets.formatting.numbers import percent, short
from stewart_widgets.formatting.tables import BLANK, Summary, Table, cells
from stewart_widgets.numerics.arrays import Positions

if TYPE_CHECKING:
    from stewart_widgets.analysis.diagnostics import Diagnostics


def diagnosis_summary(diagnosis: "Diagnostics", full: bool) -> Summary:
    design, everything = diagnosis.design, len(diagnosis.design.predictors)
    rows, columns = (
        tables.worst_predictors(design, everything if full else most, diagnosis.inflation)
        for most in (tables.MOST_ROWS, tables.MOST_COLUMNS)
    )
    proportions = tables.proportions_table(
        design, diagnosis.scaling, columns, most=None if full else tables.MOST_COLUMNS + 1
    )
    parts = [
        index_table(diagnosis, rows),
        *([_gvif_table(diagnosis, full)] if len(design.terms) < everything else []),
        replace(proportions, notes=[*proportions.notes, *tables.shown_note(design, columns)]),
    ]
    about = (
        f"Model: {design.describe()}. Scaling: {tables.scaling_name(design, diagnosis.scaling)}."
    )
    return replace(diagnosis.verdict.summary(), tables=parts, notes=[about])


def index_table(diagnosis: "Diagnostics", shown: Positions) -> Table:
    has_ones = diagnosis.has_ones
    rows, gap = tables.with_intercept(shown, has_ones), [BLANK] * has_ones
    inflation = diagnosis.inflation
    vifs = tables.vif_cells(inflation.vif[shown], inflation, shown)
    stewart = diagnosis.stewart.to_numpy()[rows]
    columns = {
        f"{tables.centred(diagnosis.scaling)}k²": tables.stewart_cells(
            stewart, diagnosis.thresholds
        )
        if has_ones
        else vifs,
        "VIF": gap + vifs,
        "tolerance": gap + cells(1 / inflation.vif[shown], lambda value: short(value, 3)),
    }
    design = diagnosis.design
    if design.absorbed:
        columns["within share"] = cells(diagnosis.within_share[design.slope_labels[shown]], percent)
    if not design.centred_only:
        columns["essential share"] = gap + cells(diagnosis.essential_share.iloc[shown], percent)
        columns["CV"] = gap + cells(diagnosis.cv.iloc[shown], lambda value: short(value, 3))
    notes = [
        tables.stewart_key(diagnosis.thresholds, inflation.limit),
        *tables.unmarked_note(inflation, shown),
        *tables.shown_note(diagnosis.design, shown),
    ]
    labels = diagnosis.design.names_in(diagnosis.scaling)[rows].tolist()
    return Table.of("Stewart index (k²) and VIF", "variable", labels, columns, notes)


def _gvif_table(diagnosis: "Diagnostics", full: bool) -> Table:
    wide = diagnosis.gvif[diagnosis.gvif["df"] > 1]
    shown = (
        wide
        if full or len(wide) <= tables.MOST_ROWS
        else wide.nlargest(tables.MOST_ROWS, "adjusted")
    )
    judged = [diagnosis.inflation.by_term[term] for term in shown.index]
    columns = {
        "GVIF": cells(shown["gvif"]),
        "df": cells(shown["df"], short),
        "GVIF^(1/(2·df))": cells(shown["adjusted"]),
        "as a VIF": cells(judged, flag=lambda value: tables.vif_flag(value, diagnosis.vif_limit)),
    }
    notes = ["The last column, GVIF^(1/df), is what the verdict judges."]
    if not np.allclose(judged, shown["adjusted"] ** 2):
        notes.append("Under an interaction it is taken in a coding that favours no baseline.")
    if len(shown) < len(wide):
        notes.append(f"Showing the worst {len(shown)} of {len(wide):,} such terms.")
    return Table.of("Terms with several columns", "term", shown.index.tolist(), columns, notes)
