"""What an export holds, whichever format it is written in."""

import numbers
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from stewart_widgets.analysis.comparison import Comparison
from stewart_widgets.analysis.diagnostics import Diagnostics
from stewart_widgets.analysis.least_squares import OLSFit
from stewart_widgets.analysis.ridge_path import RidgePath
from stewart_widgets.errors import StewartError, whole_number
from stewart_widgets.formatting.display import Displayed
from stewart_widgets.formatting.numbers import NOT_DEFINED, short, significant
from stewart_widgets.formatting.tables import Cell, Summary, Table
from stewart_widgets.inputs.design import Design
from stewart_widgets.views.exports.estimates import Findings, estimates_table
from stewart_widgets.views.exports.options import Options
from stewart_widgets.views.naming import Labels, Naming, design_of

Exportable: TypeAlias = Displayed | pd.DataFrame | pd.Series


def _is_number(value: Any) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, bool)


def _label(key: Any) -> str:
    if isinstance(key, tuple):
        return ", ".join(map(_label, key))
    return short(key, 6) if isinstance(key, float) else str(key)


def _cell(value: Any) -> Cell:
    if isinstance(value, np.generic):
        value = value.item()
    if _is_number(value):
        return Cell(str(value) if isinstance(value, int) else significant(value), value=value)
    if pd.isna(value) is True:
        return Cell(NOT_DEFINED, value=np.nan)
    return Cell(_label(value))


def frame_summary(frame: pd.DataFrame) -> Summary:
    """One untitled table, with the notes that the frame carries."""
    if frame.shape[1] == 0:
        raise StewartError("This table has no columns, so there is nothing to export.")
    notes: list[str] = []
    for key in ("notes", "note"):
        found = frame.attrs.get(key, [])
        notes += map(str, found if isinstance(found, list | tuple) else [found])
    table = Table(
        "",
        ", ".join(str(name) for name in frame.index.names if name is not None),
        [_label(key) for key in frame.index.tolist()],
        [_label(key) for key in frame.columns.tolist()],
        [[_cell(value) for value in column.tolist()] for _, column in frame.items()],
        notes,
    )
    return Summary("", tables=[table])


def _own_summary(result: Exportable) -> Summary:
    if isinstance(result, pd.Series):
        frame = result.to_frame("value" if result.name is None else result.name)
        frame.attrs = result.attrs
        return frame_summary(frame)
    if isinstance(result, pd.DataFrame):
        return frame_summary(result)
    if isinstance(result, Displayed):
        return result.summary(full=True)
    raise StewartError(
        f"A {type(result).__name__} cannot be exported. Pass a result, such as that of "
        "sw.ols or sw.diagnose, or a DataFrame."
    )


def _one_table(summary: Summary, number: int) -> Summary:
    if not summary.tables:
        raise StewartError("This result has no tables. Leave out table=.")
    chosen = summary.tables[whole_number("table", number, 1, len(summary.tables)) - 1]
    notes = [*summary.record, *chosen.notes, *summary.notes]
    return Summary("", tables=[replace(chosen, notes=notes)])


def _renamed(summary: Summary, name: Naming) -> Summary:
    """In the tables only: sentences and calls to run keep the data's own names."""
    return replace(summary, tables=[*map(name.table, summary.tables)])


def _definitions(design: Design, labels: Labels) -> list[str]:
    """A label hides how a term combines its variables, on which its slope depends."""
    sums = [x for x in labels if x in design.terms and x.startswith("I(")]
    sums = [term for term in sums if len(design.structure[term].variables) > 1]
    return [f"{labels[term]} is {Naming(None, design)(term)}." for term in sums]


def _findings_summary(findings: Findings, name: Naming, options: Options, full: bool) -> Summary:
    estimates = estimates_table(findings, name, options)
    defined = _definitions(findings.design, options.labels or {})
    estimates = replace(estimates, notes=[*estimates.notes, *defined])
    if not full:
        return Summary("", tables=[estimates], record=findings.design.notes)
    diagnosis = _renamed(findings.diagnosis.summary(full=True), name)
    if findings.fit is None:
        return diagnosis
    parts = [*diagnosis.tables]
    parts.insert(0 if options.full else len(parts), estimates)
    return replace(diagnosis, tables=parts)


def summary_of(result: Exportable, options: Options) -> Summary:
    """What the `options` ask for of `result`."""
    design = design_of(result)
    # A program may read a spreadsheet, so its names change only on request.
    unchanged = options.is_spreadsheet and options.labels is None
    name = Naming(options.labels, None if unchanged else design)
    has_fit = design is not None and not design.trouble
    if isinstance(result, Diagnostics | OLSFit | Comparison) and has_fit and options.table is None:
        by_default = options.is_spreadsheet and isinstance(result, Diagnostics)
        full = by_default if options.full is None else options.full
        summary = _findings_summary(Findings.of(result), name, options, full)
    elif options.shapes_estimates:
        raise StewartError(
            "interval= and decimals= are for the table of estimates, which sw.ols, sw.compare and "
            "sw.diagnose export without table=."
        )
    else:
        summary = _own_summary(result)
        summary = summary if options.table is None else _one_table(summary, options.table)
        if design is None:
            name.require_used(x for table in summary.tables for x in (*table.labels, *table.header))
        summary = _renamed(summary, name)
    if options.caption is not None:
        summary = _captioned(summary, options.caption)
    return summary


def _captioned(summary: Summary, caption: str) -> Summary:
    if not (tables := list(summary.tables)):
        return replace(summary, title=caption)
    tables[0] = replace(tables[0], title=caption)
    return replace(summary, tables=tables)


def numeric_labels(result: Exportable) -> list[float] | None:
    """The unrounded numbers behind the row labels, where those are numbers such as λ."""
    if isinstance(result, RidgePath):
        return result.lams.tolist()
    if isinstance(result, pd.DataFrame | pd.Series) and result.index.dtype.kind in "iuf":
        return result.index.to_numpy().tolist()
    return None


def is_prose(column: Sequence[Cell]) -> bool:
    """Whether a column holds words, which are set flush left."""
    return all(cell.value is None or cell.text == NOT_DEFINED for cell in column) and any(
        cell.text[:1].isalpha() for cell in column
    )
