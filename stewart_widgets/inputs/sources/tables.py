"""Whatever table a user passes, as one block of raw rows with their labels."""

import numbers
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from stewart_widgets import limits
from stewart_widgets.errors import StewartError, respelled, unknown_name
from stewart_widgets.inputs import files
from stewart_widgets.inputs.provenance import Provenance
from stewart_widgets.inputs.values import Distinct, Factor, is_numeric, to_floats

SMALL_CELLS = 100_000


def array_names(width: int) -> list[str]:
    return [f"x{position + 1}" for position in range(width)]


@dataclass(frozen=True)
class RowLabels:
    index: pd.Index
    provenance: Provenance

    def name(self, position: int) -> str:
        """Such as 'row 7'. A row from a file is counted as a spreadsheet counts it."""
        label, origin = self.index[position], self.provenance
        renumbered = self.index.equals(pd.RangeIndex(len(self.index))) and (
            len(self.index) != origin.rows
        )
        if origin.row_numbers and isinstance(label, numbers.Integral) and not renumbered:
            return f"row {origin.row_number(int(label))} of {origin.file} (index {label})"
        return f"row {label}"


@dataclass(frozen=True)
class RawRows:
    """A table's columns under distinct text `names`, and any `extra` ones passed beside it."""

    table: pd.DataFrame | NDArray[Any]
    names: list[str]
    labels: RowLabels
    are_named: bool = False
    note: str | None = None
    extra: Mapping[str, pd.Series] = field(default_factory=dict)
    _columns: dict[str, pd.Series] = field(default_factory=dict, init=False)
    _distinct: dict[str, Distinct] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, data: Any) -> "RawRows":
        table = _as_table(data)
        if len(table) == 0:
            raise StewartError("The data has no rows.")
        if isinstance(table, np.ndarray):
            labels = RowLabels(pd.RangeIndex(len(table)), Provenance())
            return cls(table, array_names(table.shape[1]), labels)
        # Under copy-on-write, holding a shallow copy also shields the rows from later edits.
        frame, note = table.copy(deep=False), table.attrs.get("note")
        frame.attrs = {}  # pandas would copy them for every column that is read
        labels, names = RowLabels(frame.index, Provenance.of(table)), frame.columns.tolist()
        return cls(
            frame, _checked_names(names), labels, True, note if isinstance(note, str) else None
        )

    def __len__(self) -> int:
        return len(self.table)

    @cached_property
    def frame(self) -> pd.DataFrame:
        frame = pd.DataFrame(self.table, copy=False).copy(deep=False)
        frame.columns = pd.Index(self.names)  # before pandas 3, set_axis copies the rows
        return frame

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {name: position for position, name in enumerate(self.names)}

    @cached_property
    def _matrix(self) -> NDArray[Any] | None:
        """The table as one array of numbers, where that is quicker than taking its columns."""
        if isinstance(self.table, np.ndarray):
            return (
                self.table
                if type(self.table) is np.ndarray and self.table.dtype.kind in "biuf"
                else None
            )
        is_small = self.table.size < SMALL_CELLS
        return (
            self.table.to_numpy()
            if is_small and {*self.table.dtypes} == {np.dtype(float)}
            else None
        )

    def numbers(self, name: str) -> NDArray[Any] | None:
        """A column that is stored as numbers, without a copy where its dtype allows; else None."""
        if self._matrix is not None and name not in self.extra:
            return self._matrix[:, self._positions[self.find(name)]]
        if not is_numeric(column := self[name]):
            return None
        return column.to_numpy() if isinstance(column.dtype, np.dtype) else to_floats(column)

    def __getitem__(self, name: str) -> pd.Series:
        if name in self.extra:
            return self.extra[name]
        if name not in self._columns:
            self._columns[name] = self.frame[self.find(name)]
        return self._columns[name]

    def find(self, name: str) -> str:
        """The column that `name` means, in any letter case."""
        if (name := respelled(name, self._positions)) not in self._positions:
            raise unknown_name("column", name, self.names)
        return name

    def distinct(self, name: str) -> Distinct:
        if name not in self._distinct:
            self._distinct[name] = Distinct.of(name, self[name])
        return self._distinct[name]

    def factor(self, name: str) -> Factor:
        is_declared = isinstance(self[name].dtype, pd.CategoricalDtype)
        return Factor.of(self[name]) if is_declared else self.distinct(name).factor

    def groups(self, name: str) -> Factor:
        """As `factor`, but quicker for many numbered groups, whose order does not matter."""
        if (numbers := self.numbers(name)) is None:
            return self.factor(name)
        codes, levels = pd.factorize(numbers)
        return Factor(codes, levels.tolist())

    def renamed(self, names: list[str]) -> "RawRows":
        return replace(self, names=names)

    def copy(self) -> "RawRows":
        return replace(self, table=self.table.copy())


def _checked_names(columns: list[Any]) -> list[str]:
    names = [str(name) for name in columns]
    try:
        "".join(names).encode()
    except UnicodeError:
        broken = next(name for name in names if name.encode(errors="replace").decode() != name)
        raise StewartError(
            f"The column name {broken!r} has a broken character, as when a file is read in the "
            "wrong encoding. Rename it, or read the file again with encoding=."
        ) from None
    if len(set(names)) < len(names):
        repeated = pd.Index(names)[pd.Index(names).duplicated()][0]
        raise StewartError(f"Duplicate column name {repeated!r}. Rename or drop one of them.")
    return names


def _as_table(data: Any) -> pd.DataFrame | NDArray[Any]:
    if isinstance(data, pd.DataFrame):
        return data
    if isinstance(data, str | os.PathLike):
        return files.read(data)
    if isinstance(data, pd.Series):
        return data.to_frame(name="x1" if data.name is None else data.name)
    if is_polars(data) and hasattr(data, "lazy"):
        # Column by column, because polars' own conversion needs pyarrow.
        columns = {each.name: from_polars(each) for each in data.lazy().collect()}
        return pd.DataFrame(columns, copy=False)
    try:
        are_records = isinstance(data, list) and data and isinstance(data[0], Mapping)
        if (
            are_records
            or isinstance(data, Mapping)
            or getattr(getattr(data, "dtype", None), "names", None)
        ):
            return pd.DataFrame(data)
        array = data if np.ma.isMaskedArray(data) else np.asarray(data)
    except ValueError as error:
        raise StewartError(f"The data is not a table: {error}") from error
    if array.ndim != 2:
        more = ". Pass its .design" if hasattr(data, "design") else f" with {array.ndim} dimensions"
        raise StewartError(
            "The data must be a DataFrame, a 2-D array, a file path or a fitted model, "
            f"not {type(data).__name__}{more}."
        )
    limits.COLUMNS.check(array.shape[1] - 1, "This array")
    return array


def is_polars(data: Any) -> bool:
    return type(data).__module__.startswith("polars")


def from_polars(column: Any) -> Any:
    kind = column.dtype.base_type().__name__
    if kind == "Enum":
        return pd.Categorical(column.to_numpy(), categories=column.dtype.categories.to_list())
    if kind in ("Int128", "UInt128", "Decimal"):  # numpy has no such types
        return column.cast(float).to_numpy()
    if column.dtype.is_nested():
        return pd.Series(column.to_list(), dtype=object)
    return pd.Categorical(column.to_numpy()) if kind == "Categorical" else column.to_numpy()
