"""The table parts and marks that diagnoses, ridge fits and widgets share."""

from collections.abc import Callable, Sequence

import numpy as np

from stewart_widgets.analysis.inflation import Inflation
from stewart_widgets.analysis.thresholds import Thresholds, vif_thresholds
from stewart_widgets.formatting.numbers import fixed, short, significant
from stewart_widgets.formatting.tables import MARKS, Cell, Flag, Table, cells, graded
from stewart_widgets.inputs.design import Design
from stewart_widgets.numerics.arrays import Floats, Positions
from stewart_widgets.numerics.bounds import MODERATE_CN, SEVERE_CN, VIF_LIMIT
from stewart_widgets.numerics.spectrum import Scaling, Spectrum

MOST_ROWS = 40
MOST_COLUMNS = 12
MOST_OF_A_TERM = 3

SCALING_NAMES: dict[Scaling, str] = {
    "correlation": "centred (correlation scaling)",
    "unit_length": "not centred, unit length",
    "raw": "not centred, raw units",
}


def vif_flag(value: float, limit: float = VIF_LIMIT) -> Flag:
    return vif_thresholds(limit).flag(value)


def vif_cells(
    values: Floats,
    inflation: Inflation,
    shown: Positions,
    style: Callable[[float], str] = significant,
) -> list[Cell]:
    """VIFs of the columns `shown`, each marked no higher than the verdict grades its term."""
    limits = vif_thresholds(inflation.limit)
    return [
        Cell(style(value), limits.flag(min(value, judged)), value)
        for value, judged in zip(values.tolist(), inflation.by_column[shown].tolist(), strict=True)
    ]


def unmarked_note(inflation: Inflation, shown: Positions) -> list[str]:
    """Why `vif_cells` left a high VIF unmarked, if it did."""
    if not ((inflation.vif > inflation.limit) & ~inflation.harmed_columns)[shown].any():
        return []
    return ["A VIF that is high only through its term's coding, such as a baseline, has no mark."]


def index_flag(value: float) -> Flag:
    return graded(value, MODERATE_CN, SEVERE_CN)


def centred(scaling: Scaling) -> str:
    """The prefix that keeps a centred k² or CN from being taken for the one with the intercept."""
    return "centred " * (scaling == "correlation")


def scaling_name(design: Design, scaling: Scaling) -> str:
    with_ones = design.has_ones(scaling)
    return SCALING_NAMES[scaling] + ", intercept included" * with_ones


def marks_key(subject: str, moderate: float, severe: float) -> str:
    levels = f"{MARKS['moderate']} above {short(moderate)}, {MARKS['severe']} above {short(severe)}"
    return f"{subject}: {levels}"


def vif_key(limit: float = VIF_LIMIT, subject: str = "VIF") -> str:
    limits = vif_thresholds(limit)
    return marks_key(subject, limits.moderate, limits.severe)


def stewart_key(thresholds: Thresholds | None, limit: float = VIF_LIMIT) -> str:
    """What the marks on k² and VIF mean, with the source of the threshold."""
    if thresholds is None:
        return f"{vif_key(limit, 'k² and VIF')} ({vif_thresholds(limit).source})."
    own = marks_key("k²", thresholds.moderate, thresholds.severe)
    return f"{own} ({thresholds.source}). {vif_key(limit)}."


def worst_predictors(design: Design, most: int, inflation: Inflation | None = None) -> Positions:
    """The positions, in model order, of at `most` so many predictors with the largest VIFs.

    A factor's columns rank by its GVIF, since a dummy's own VIF depends on the baseline.
    """
    if len(design.predictors) <= most:
        return np.arange(len(design.predictors))
    inflation = inflation or Inflation.judged(design)
    own = design.model.vif.copy()
    if design.singular:  # a trace of λ keeps the infinite ones in order too
        spectrum = design.model.slopes
        own = spectrum.stewart(1e-6 * spectrum.eigenvalues[[spectrum.rank - 1]])[0]
    own[[*inflation.singled.values()]] = np.inf
    order = np.lexsort((-own.astype(np.float32), -inflation.by_column.astype(np.float32)))
    return first_predictors(design, order, most)


def first_predictors(design: Design, order: Positions, most: int) -> Positions:
    """Those that come first in `order`. If not all fit, a large term has only a few."""
    for columns in design.terms.values():
        if len(columns) > 2 * MOST_OF_A_TERM and len(design.slope_labels) > most:
            order = np.delete(order, np.flatnonzero(np.isin(order, columns))[MOST_OF_A_TERM:])
    return np.sort(order[:most])


def with_intercept(predictors: Positions, present: bool) -> Positions:
    """The same positions, in an array that starts with the intercept."""
    return np.concatenate([[0], predictors + 1]) if present else predictors


def shown_note(design: Design, shown: Positions) -> list[str]:
    total = len(design.predictors)
    if len(shown) == total:
        return []
    factors = f" A factor ranks by its GVIF, and a large one shows {MOST_OF_A_TERM} columns."
    count = f"Showing the {len(shown)} predictors with the largest VIFs, of {total:,}."
    return [count + factors * (len(design.terms) < total)]


def proportions_table(
    design: Design,
    scaling: Scaling,
    shown: Positions,
    lam: float = 0.0,
    *,
    most: int | None = MOST_COLUMNS + 1,
    spectrum: Spectrum | None = None,
) -> Table:
    """Condition indices and variance proportions, for the `most` weakest components.

    A ridge fit's `spectrum` is not the design's if it has a family or unpenalised columns.
    """
    spectrum = spectrum or design.spectrum(scaling)
    columns = with_intercept(shown, design.has_ones(scaling))
    total = len(spectrum.singular)
    rows = np.arange(total)[-(most or total) :]
    condition = spectrum.condition_indices(np.array([lam]))[0, rows]
    shares = spectrum.variance_proportions(lam, columns)[rows]
    # In raw units an index has no conventional limit.
    flags: list[Flag] = ["" if scaling == "raw" else index_flag(value) for value in condition]
    notes = (
        []
        if scaling == "raw"
        else [
            f"{marks_key('Index', MODERATE_CN, SEVERE_CN)}; "
            "proportions above 0.5 in such a row carry its mark."
        ]
    )
    if len(rows) < total:
        notes.append(f"Showing the {len(rows)} largest of {total:,} indices.")
    return Table(
        f"{centred(scaling)}condition indices and variance proportions".capitalize(),
        "component",
        [str(row + 1) for row in rows],
        ["index", *design.names_in(scaling)[columns]],
        [
            [
                Cell(significant(value), flag, value)
                for value, flag in zip(condition.tolist(), flags, strict=True)
            ],
            *(_proportion_cells(column, flags) for column in shares.T),
        ],
        notes,
    )


def _proportion_cells(shares: Floats, flags: Sequence[Flag]) -> list[Cell]:
    return [
        Cell(fixed(share), flag if share > 0.5 else "faint" if share < 0.1 else "", share)
        for share, flag in zip(shares.tolist(), flags, strict=True)
    ]


def stewart_cells(
    values: Floats, thresholds: Thresholds | None, limit: float = VIF_LIMIT
) -> list[Cell]:
    """With no thresholds of its own, k² is a VIF and is marked like one."""
    return cells(values, flag=(thresholds or vif_thresholds(limit)).flag)
