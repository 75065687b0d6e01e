"""A block's expressions as numbers and factors, the rows that have them all, and their products."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Any

import numpy as np
import pandas as pd

from stewart_widgets.errors import StewartError
from stewart_widgets.inputs import values
from stewart_widgets.inputs.coding import Basis, Combination
from stewart_widgets.inputs.formulas.expressions import Expression
from stewart_widgets.inputs.formulas.parsing import Term
from stewart_widgets.inputs.record import Record
from stewart_widgets.inputs.sources.tables import RowLabels
from stewart_widgets.inputs.values import Factor
from stewart_widgets.numerics.arrays import Flags, Floats, Positions
from stewart_widgets.numerics.rows import BLOCK_ROWS, Lookup, Panel, nan_by_column, side_by_side


@dataclass(frozen=True)
class Spline:
    """Several numeric columns from one expression."""

    names: Sequence[Any]
    matrix: Floats


Value = Floats | Factor | Spline


@dataclass(frozen=True)
class Groups:
    """Each kept row's group, numbered from 0, by the combination of some factors' `levels`."""

    codes: Positions
    levels: Sequence[tuple[Sequence[Any], Positions]]  # for each factor, with each group's

    @classmethod
    def of(cls, factors: Sequence[Factor], keep: Flags | None) -> "Groups":
        codes, kept = (
            np.zeros(len(factors[0].codes), np.intp),
            slice(None) if keep is None else keep,
        )
        levels: list[tuple[Sequence[Any], Positions]] = []
        for factor in factors:
            if levels:
                codes[kept], seen = pd.factorize((codes * len(factor.levels) + factor.codes)[kept])
            else:
                occurs = np.bincount(factor.codes[kept]) > 0
                codes[kept], seen = (
                    (occurs.cumsum() - 1)[factor.codes[kept]],
                    np.flatnonzero(occurs),
                )
            before, own = np.divmod(seen, len(factor.levels))
            levels = [*((each, places[before]) for each, places in levels), (factor.levels, own)]
        return cls(codes, levels)

    @cached_property
    def combinations(self) -> list[Combination]:
        keys = (
            [values.level_key(values.tidy_level(each[at])) for at in places.tolist()]
            for each, places in self.levels
        )
        return list(zip(*keys, strict=True))

    @cached_property
    def keys(self) -> pd.Index:
        return pd.Index([":".join(each) for each in self.combinations], dtype=object)


@dataclass(frozen=True)
class TermValues:
    """Each row's position among the `combinations` of levels, and its numeric factors' product."""

    combinations: Sequence[Combination]
    codes: Positions | None
    numbers: Floats | None

    @classmethod
    def of(cls, term: Term, found: Mapping[str, Value], keep: Flags | None) -> "TermValues":
        parts = [found[each.text] for each in term.factors]
        factors = [part for part in parts if isinstance(part, Factor)]
        groups = Groups.of(factors, keep) if factors else None
        combinations, codes = (groups.combinations, groups.codes) if groups else ([()], None)
        columns = [
            part.matrix if isinstance(part, Spline) else part[:, None]
            for part in parts
            if not isinstance(part, Factor)
        ]
        if term.scale != 1:
            columns.append(np.full((len(columns[0] if codes is None else codes), 1), term.scale))
        return cls(combinations, codes, reduce(_each_with_each, columns) if columns else None)

    def panel(self, table: Floats | None) -> Panel:
        """The term's columns, given `Coding.of` its combinations."""
        if table is None and self.numbers is not None:
            return self.numbers
        return Lookup(np.ones((1, 1, 1)) if table is None else table, self.codes, self.numbers)


@dataclass(frozen=True)
class Evaluated:
    """The terms of [X, y] and what rows carry `beside` them, of which those to `keep` count."""

    terms: Sequence[TermValues]
    beside: Mapping[str, Any]
    bases: Mapping[str, Basis]
    keep: Flags | None
    labels: RowLabels
    record: Record
    effects: Sequence[Groups] = ()


def checked_weights(given: Floats, labels: RowLabels) -> Floats:
    weights = np.array(given, dtype=np.float64)
    for fault, bad in (("a negative", weights < 0), ("an infinite", np.isinf(weights))):
        if bad.any():
            row = labels.name(at := int(bad.argmax()))
            raise StewartError(
                f"R{row[1:]} has {fault} weight ({weights[at]}). "
                "Weights must be finite and at least zero."
            )
    if (largest := np.fmax.reduce(weights, initial=0.0)) and not 1e-200 < largest < 1e200:
        raise StewartError(
            f"The weights, up to {largest:g}, are too large or too small to work with. "
            "Divide them by their largest value."
        )
    return weights


def checked_offset(given: Any, keep: Flags, labels: RowLabels) -> Floats:
    if not isinstance(given, np.ndarray):
        raise StewartError("The offset must be one column of numbers.")
    if (bad := np.isinf(given) & keep).any():
        raise StewartError(
            f"The offset is infinite in {labels.name(int(bad.argmax()))}, as the logarithm of an "
            "exposure of 0 is. Drop such rows."
        )
    return np.array(given, dtype=np.float64)


def as_series(value: Any, seen: Flags, bitwise: pd.Series | None) -> pd.Series:
    """Numbers are floats, so that powers cannot overflow and flags add up; except for & and |."""
    if isinstance(value, np.ndarray):
        numbers = (value if seen.all() else value[seen]).astype(np.float64)
        if bitwise is None or not (numbers % 1 == 0).all():
            return pd.Series(numbers, copy=False)
        is_flag = pd.api.types.infer_dtype(bitwise) == "boolean"
        return pd.Series(numbers.astype(bool if is_flag else np.int64))
    column = value.to_series() if isinstance(value, Factor) else value
    return column[seen].reset_index(drop=True)


def as_value(text: str, value: Any, seen: Flags) -> Value:
    """What an expression gave for the rows `seen`, with a gap in every other row."""

    def spread(numbers: Any, gap: float) -> Any:
        if np.shape(numbers)[:1] != (np.count_nonzero(seen),):
            raise StewartError(f"The term {text!r} must give one value for each row.")
        if seen.all():
            return numbers
        full = np.full((len(seen), *numbers.shape[1:]), gap)
        full[seen] = numbers
        return full

    if isinstance(value, dict | pd.DataFrame):
        names, columns = zip(*value.items(), strict=True)
        return Spline(names, spread(np.column_stack(columns).astype(np.float64), np.nan))
    if not isinstance(value, Factor):
        if np.ndim(value) == 2:
            matrix = np.asarray(value, dtype=np.float64)
            return Spline(range(1, matrix.shape[1] + 1), spread(matrix, np.nan))
        column = pd.Series(value, copy=False).infer_objects()
        if column.dtype.kind == "c":
            raise StewartError(f"The term {text!r} gives complex numbers.")
        if values.is_timed(column):
            return spread(values.to_days(values.to_dates(text, column, None)), np.nan)
        if values.is_numeric(column):
            return spread(values.to_floats(column), np.nan)
        value = Factor.of(column)
    return replace(value, codes=spread(value.codes, -1))


def absent(value: Any) -> Flags:
    if isinstance(value, Spline):
        return np.asarray(np.isnan(value.matrix).any(axis=1))
    return value.codes < 0 if isinstance(value, Factor) else np.asarray(pd.isna(value))


def gaps_in(
    expressions: Sequence[Expression], inputs: Sequence[Mapping[str, Any]]
) -> dict[str, Flags]:
    """The missing values that rule a row out before anything is computed from it."""
    named = [
        (each.columns[alias] if alias else each.text, value)
        for each, own in zip(expressions, inputs, strict=True)
        for alias, value in (() if each.sees_every_row else own.items())
    ]
    # One at a time, each column of an array that is laid out by rows would read the whole array.
    floats = side_by_side([value[:, None] for _, value in named if _is_long_floats(value)])
    together = (flags for panel in floats for flags in nan_by_column(panel))
    gaps: dict[str, Flags] = {}
    for name, value in named:
        own_gaps = next(together) if _is_long_floats(value) else absent(value)
        gaps[name] = gaps[name] | own_gaps if name in gaps else own_gaps
    return gaps


def _is_long_floats(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.kind == "f" and len(value) > BLOCK_ROWS


def levels_in(
    expressions: Sequence[Expression], inputs: Sequence[Mapping[str, Any]], rows: Flags
) -> dict[str, frozenset[str]]:
    """The levels in these `rows` of each column that is a factor as it stands, or in C()."""
    found = {}
    for each, own in zip(expressions, inputs, strict=True):
        is_declared = each.code.startswith(("C(_stored", "factor(_stored"))
        factor = next(iter(own.values())) if is_declared else own.get("")
        if isinstance(factor, Factor):
            codes = np.unique(factor.codes[rows]).tolist()
            found[each.text] = frozenset(
                values.level_key(factor.levels[at]) for at in codes if at >= 0
            )
    return found


def complete_rows(
    gaps: Mapping[str, Flags], weights: Floats | None, rows: int
) -> tuple[Flags, Record]:
    counts = {name: int(np.count_nonzero(flags)) for name, flags in gaps.items()}
    keep = np.ones(rows, dtype=bool)
    for name in filter(counts.get, gaps):
        keep &= ~gaps[name]
    complete = int(np.count_nonzero(keep))
    if weights is not None:
        keep &= weights > 0
    return keep, Record(rows - complete, counts, complete - int(np.count_nonzero(keep)))


def basis_of(value: Factor | Spline, keep: Flags) -> Basis:
    if isinstance(value, Spline):
        return Basis(list(value.names))
    used = np.flatnonzero(np.bincount(value.codes[keep])).tolist()
    keys = frozenset(values.level_key(value.levels[at]) for at in used)
    return Basis(list(value.levels), keys, value.contrasts)


def _each_with_each(left: Floats, right: Floats) -> Floats:
    with np.errstate(all="ignore"):
        products = np.multiply(left[:, :, None], right[:, None, :], dtype=np.float64)
    return products.reshape(len(left), -1)
