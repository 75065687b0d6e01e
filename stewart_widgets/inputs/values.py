"""One column's values as numbers, as the levels of a factor, or as dates."""

import contextlib
import datetime
import numbers
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from stewart_widgets.errors import StewartError
from stewart_widgets.inputs.notation import MISSING, TRUTHS
from stewart_widgets.numerics.arrays import Flags, Floats, Positions

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DATE = re.compile(
    rf"(?:(?P<first>\d{{1,4}})([-/.])(?P<second>\d{{1,2}})\2\d{{1,4}}"
    rf"|\d{{1,2}}[- ]?{_MONTH}[- ]?\d{{2,4}}|{_MONTH} \d{{1,2}},? \d{{4}})(?:[ T]\d.*)?",
    re.IGNORECASE,
)
TIMES = (datetime.date, datetime.time, datetime.timedelta)


def is_numeric(column: pd.Series) -> bool:
    return column.dtype.kind in "biuf"


def is_timed(column: pd.Series) -> bool:
    return column.dtype.kind in "mM" or isinstance(column.dtype, pd.PeriodDtype)


def to_floats(column: pd.Series) -> Floats:
    if isinstance(column.dtype, np.dtype):
        return np.asarray(column.to_numpy(), dtype=np.float64)
    return column.to_numpy(dtype=np.float64, na_value=np.nan)


def tidy_level(value: Any) -> Any:
    """Text without padding, and 2 for 2.0, so that a gap in a column renames no level."""
    if isinstance(value, str):
        return value.strip().encode(errors="backslashreplace").decode()
    return int(value) if isinstance(value, float) and value.is_integer() else value


def level_key(level: Any) -> str:
    """What a level is matched by, whether a block holds it as text, a number or a flag."""
    return str(int(level) if isinstance(level, bool) else level)


def in_order(levels: Iterable[Any]) -> list[Any]:
    levels = list(levels)
    with contextlib.suppress(TypeError):
        return sorted(levels)
    return sorted(levels, key=str)


@dataclass(frozen=True)
class Factor:
    """Each row's position among the `levels`, or -1 where it has no value."""

    codes: Positions
    levels: Sequence[Any]
    contrasts: Any = None

    @classmethod
    def of(cls, values: Any) -> "Factor":
        """A Categorical keeps the order of its levels; any other's are sorted."""
        column = pd.Series(values, copy=False)
        if isinstance(column.dtype, pd.CategoricalDtype):
            levels = [*map(tidy_level, column.cat.categories.tolist())]
            return cls(np.asarray(column.cat.codes, dtype=np.intp), levels).with_levels(levels)
        return Distinct.of(str(column.name), column).factor

    def with_levels(self, levels: Iterable[Any]) -> "Factor":
        """In this order. A blank, or a value that is not among them, is missing."""
        wanted = {level_key(level): level for level in levels if level_key(level)}
        place = {key: position for position, key in enumerate(wanted)}
        moved = np.array([*(place.get(level_key(level), -1) for level in self.levels), -1])
        return Factor(moved[self.codes], list(wanted.values()), self.contrasts)

    def to_series(self) -> pd.Series:
        return pd.Series(pd.Categorical.from_codes(self.codes, pd.Index(self.levels)))


@dataclass(frozen=True)
class Distinct:
    """A column as `codes` for its distinct `values`, so that each is looked at once."""

    codes: Positions
    values: list[Any]

    @classmethod
    def of(cls, name: str, column: pd.Series) -> "Distinct":
        try:
            codes, found = pd.factorize(column)
        except (TypeError, NotImplementedError) as error:
            raise StewartError(
                f"Column {name!r} holds lists or other nested values. Drop it."
            ) from error
        return cls(codes, [*map(tidy_level, found.tolist())])

    @cached_property
    def numbers(self) -> Floats:
        """NaN for a value that is not a plain number."""
        return np.array([*map(_number, self.values)], dtype=np.float64)

    @cached_property
    def marks(self) -> Flags:
        """Which values stand for a gap, in a column of numbers."""
        return np.array([str(value).lower() in MISSING for value in self.values], dtype=bool)

    @cached_property
    def factor(self) -> Factor:
        return Factor(self.codes, self.values).with_levels(in_order(self.values))

    def by_row(self, each: Any) -> Floats:
        return np.append(each, np.nan)[self.codes]


def _number(value: Any) -> float:
    if isinstance(value, str):
        if "_" in value:  # Python reads 1_000 as a number; a code such as 2020_01 is not one
            return np.nan
        value = TRUTHS.get(value.lower(), value)
    elif not isinstance(value, numbers.Number | np.bool_):
        return np.nan
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return np.nan


def to_dates(name: str, column: pd.Series, day_first: bool | None) -> pd.Series:
    """Moments or durations. `day_first` is None where no value shows what 01/02/2024 means."""
    if isinstance(column.dtype, pd.PeriodDtype):
        return column.dt.start_time
    if is_timed(column):
        return column
    distinct = Distinct.of(name, column)
    values = [None if gap else v for v, gap in zip(distinct.values, distinct.marks, strict=True)]
    moments = [_moment(name, value, day_first) for value in values]
    if len(kinds := {type(each) for each in moments if each is not pd.NaT}) > 1:
        raise StewartError(f"Column {name!r} holds both dates and durations. Make it one kind.")
    # In nanoseconds, which pandas 2 would choose, there is no year before 1677 or after 2262.
    dtype = "timedelta64[us]" if pd.Timedelta in kinds else "datetime64[us]"
    return pd.Series([*moments, pd.NaT], dtype=dtype).take(distinct.codes)


def _moment(name: str, value: Any, day_first: bool | None) -> Any:
    if value is None or isinstance(value, datetime.timedelta):
        return pd.Timedelta(value) if value is not None else pd.NaT
    form = DATE.fullmatch(str(value))
    year_last = bool(form and form["first"] and len(form["first"]) < 4)
    if form and re.search(r"\d{4}", form[0]) and not (year_last and day_first is None):
        with contextlib.suppress(ValueError):
            moment = pd.Timestamp(value) if not year_last else _year_last(form[0], day_first)
            return moment.tz_convert(None) if moment.tz else moment
    raise StewartError(
        f"Column {name!r} holds dates, but {str(value)!r} is not one, or could be read in two "
        "ways. Write them as 2024-01-31, or convert them with pd.to_datetime(..., format=)."
    )


def _year_last(text: str, day_first: bool | None) -> pd.Timestamp:
    first, second, year, time = re.split(r"\D", f"{text} ", maxsplit=3)
    month, day = (second, first) if day_first else (first, second)
    return pd.Timestamp(f"{year}-{month:0>2}-{day:0>2} {time}".strip())


def to_days(dates: pd.Series) -> Floats:
    """Days since 1970-01-01, or a duration's days."""
    if dates.dtype.kind == "M":
        dates = dates - pd.Timestamp(0, unit="s", tz=dates.dt.tz and "UTC")
    return to_floats(dates.dt.total_seconds()) / 86_400
