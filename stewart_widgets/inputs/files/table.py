"""From the cells under a header to the table, a block at a time. A whole file is one block."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse
from typing import Any

import numpy as np
import pandas as pd

from stewart_widgets.errors import StewartError
from stewart_widgets.inputs.files import cells, totals
from stewart_widgets.inputs.files.header import Header, column_labels
from stewart_widgets.inputs.files.notes import Notes, listed
from stewart_widgets.inputs.files.options import Options
from stewart_widgets.inputs.notation import ALWAYS_MISSING, plain

# What pandas and R call a column that was saved without a name.
_UNNAMED = re.compile(r"|Unnamed: \d+|\.\.\.1|rownames|row\.names")
ROWS_THAT_SHOW_A_RUN = 50
_USUAL_CODES = {-9, -99, -999, -9999, 999, 9999, 99999}


@dataclass(frozen=True)
class Grid:
    """The cells of a text file or a sheet.

    `blocks` makes a pass over the rows between header and footer that are not blank, indexed by
    their numbers in a spreadsheet. A column is already numeric, or holds its cells as written.
    """

    header: Header
    blocks: Callable[[Options, Notes], Iterable[pd.DataFrame]]
    decimal: str | None  # None where the first rows read under both marks
    doubtful: str  # the marks that are ambiguous in 1,234 or 1.234 when nothing settles them


class Table:
    """What one block cannot settle is looked up, once, in a pass of its own over the file."""

    def __init__(self, grid: Grid, options: Options, *, is_whole: bool) -> None:
        self.grid, self.options, self.is_whole = grid, options, is_whole
        self._held: list[pd.DataFrame] = []
        self._summaries: tuple[pd.Series, pd.Series] | None = None

    def blocks(self, notes: Notes, text: Collection[str] = ()) -> Iterator[pd.DataFrame]:
        """Blocks indexed by row number. The columns in `text` are not read as numbers."""
        spare = None
        for sentence in self.grid.header.notes:
            notes.say(sentence)
        for block in self._cells(self.options.with_text(text), notes):
            self._held = [block] if self.is_whole else []
            table = self._read(block, text)
            if len(summaries := self._summary_rows(table, notes)):
                block = block.drop(index=summaries)
                table = with_integers(self._read(block, text))
            if len(table):
                changed = block if self.options.missing else block[unread_columns(block)]
                note_missing(changed, table, notes)
                _note_usual_codes(table, notes)
                spare = self._spare_columns(table, notes) if spare is None else spare
                yield table.drop(columns=spare) if spare else table
        if spare is None:
            raise StewartError("It has no rows of data below the column names. Check header=.")

    def _whole_file(self) -> Iterable[pd.DataFrame]:
        return self._held or self._cells(self.options, Notes())

    def _cells(self, options: Options, notes: Notes) -> Iterator[pd.DataFrame]:
        for block in self.grid.blocks(options, notes):
            found = _repeats_of(self.grid.header.names, block)
            if repeats := [*filterfalse(options.keeps_row, found)]:
                notes.count("Left out ROWS, where the column names stand again.", repeats)
                block = with_integers(block.drop(index=repeats))
            yield block

    def _read(self, block: pd.DataFrame, text: Collection[str] = ()) -> pd.DataFrame:
        table, marks = block.copy(deep=False), missing_marks(self.options)
        for name in block.columns if marks or text or self.options.text else unread_columns(block):
            column = block[name]
            if self.options.keeps_text(name):
                column = cells.as_text(column, ["", *marks])
            elif name in text or (column.dtype.kind == "O" and self._is_worded(column)):
                column = cells.as_text(column, [*ALWAYS_MISSING, *marks])
            elif column.dtype.kind == "O" and (marks or not cells.are_tidy_words(column)):
                column = cells.stripped(column, [*ALWAYS_MISSING, *marks])
                column = cells.as_values(column, lambda: self._decimal, self.grid.doubtful)
            table[name] = cells.without_marks(column, marks)
        return table

    def _is_worded(self, column: pd.Series) -> bool:
        """Whether a block with only marks such as None belongs to a column of words."""
        if len(cells.unmarked(column.head(100))) or len(cells.unmarked(column)):
            return False
        return column.count() > 0 and column.name not in self._numeric_columns

    @cached_property
    def _numeric_columns(self) -> set[object]:
        return {name for block in self._whole_file() for name, _ in _number_columns(block)}

    @cached_property
    def _decimal(self) -> str | None:
        for block in () if self.grid.decimal else self._whole_file():
            unread = filterfalse(self.options.keeps_text, unread_columns(block))
            if mark := cells.decimal_mark(_number_columns(block[list(unread)])):
                return mark
        return self.grid.decimal

    def _summary_rows(self, table: pd.DataFrame, notes: Notes) -> pd.Index:
        if self._summaries is None:
            keeps_all = self.options.text is True or self.options.keep_rows is True
            if keeps_all or not totals.may_have_summaries(table):
                return table.index[:0]
            tables = [table] if self.is_whole else map(self._read, self._whole_file())
            self._summaries = totals.find_summaries(tables)
        found, alike = (each[each.index.isin(table.index)] for each in self._summaries)
        found = found.loc[[row for row in found.index if not self.options.keeps_row(row)]]
        notes.count(
            "Left out ROWS, as a total or summary of other rows. If that is wrong, name the row in "
            "keep_rows=.",
            [f"{row} ({label!r})" if label else row for row, label in found.items()],
        )
        notes.count(
            "Kept ROWS as data: the numbers are not the sum or mean of the other rows.",
            [f"{row} ({label!r})" for row, label in alike.items()],
        )
        return found.index

    def _spare_columns(self, table: pd.DataFrame, notes: Notes) -> list[str]:
        """Empty unnamed columns and saved row numbers. `table` is the first block."""
        names = self.grid.header.names
        places = {label: at for at, label in enumerate(column_labels(names), 1)}
        unnamed = [label for label, at in places.items() if _UNNAMED.fullmatch(names[at - 1])]
        empty = [label for label in unnamed if table[label].isna().all()]
        for block in self._whole_file() if empty and not self.is_whole else ():
            empty = [label for label in empty if cells.stripped(block[label]).isna().all()]
        if empty:
            notes.say(f"Left out empty {listed([places[label] for label in empty], 'column')}.")
        first, *others = [label for label in places if label not in empty] or [""]
        if others and first in unnamed and _counts_rows(table[first].head(ROWS_THAT_SHOW_A_RUN)):
            notes.say(f"Left out column {places[first]}, which only numbers the rows.")
            return [*empty, first]
        return empty


def _repeats_of(names: list[str], block: pd.DataFrame) -> pd.Index:
    """The rows that hold the header again, as in files that were joined end to end."""
    named = {label: name for label, name in zip(column_labels(names), names, strict=True) if name}
    worded = [label for label in unread_columns(block) if label in named]
    if len(named) < 2 or not worded:
        return block.index[:0]
    # Each file may have begun with a byte-order mark.
    rows = block[block[worded[-1]].isin([named[worded[-1]], f"\ufeff{named[worded[-1]]}"])]
    for label, name in named.items() if len(rows) else ():
        written = rows[label].astype(str).str.strip('\ufeff" ')
        rows = rows[written.isin([name, f"{name}.0"])]
    return rows.index


def _number_columns(block: pd.DataFrame) -> Iterator[tuple[object, pd.Series]]:
    for name, column in block.items():
        values = cells.unmarked(cells.stripped(column)) if column.dtype.kind == "O" else column
        if cells.mostly_numbers(values.dropna()):
            yield name, values


def unread_columns(block: pd.DataFrame) -> list[Any]:
    return [name for name, dtype in block.dtypes.items() if dtype.kind == "O"]


def with_integers(table: pd.DataFrame) -> pd.DataFrame:
    """Whole numbers as integers again, where a row now gone made floats of them."""
    for name, column in table.select_dtypes(float).items() if len(table) else ():
        if (
            column.iloc[0].is_integer()
            and (column.abs().lt(2**53) & column.round().eq(column)).all()
        ):
            table[name] = column.astype("int64")
    return table


def _counts_rows(column: pd.Series) -> bool:
    return column.dtype.kind == "i" and column.iloc[0] in (0, 1) and (np.diff(column) == 1).all()


def missing_marks(options: Options) -> list[object]:
    """The user's marks, each as text and, where it is one, as a number."""
    words = [str(mark).strip() for mark in options.missing]
    numbers = (plain(word, ".") or plain(word, ",") for word in words)
    return [*words, *map(float, filter(None, numbers))]


def note_missing(before: pd.DataFrame, after: pd.DataFrame, notes: Notes) -> None:
    """Record the cells that became missing, unless they were blank or said NA."""
    for name, column in before.items():
        if after[name].hasnans and len(lost := column[after[name].isna()].dropna()):
            lost = cells.stripped(lost, ALWAYS_MISSING).dropna()
            for mark, rows in lost.groupby(lost.astype(str)):
                sentence = f"In {name}, read {str(mark).removesuffix('.0')!r} as missing in ROWS."
                notes.count(sentence, rows.index, str(name))


def _note_usual_codes(table: pd.DataFrame, notes: Notes) -> None:
    """-99 among values of at least 0, or 999 far above the rest, is seldom a measurement."""
    for name, column in table.items():
        if not isinstance(column.dtype, np.dtype) or column.dtype.kind not in "if":
            continue
        values = column.to_numpy()
        for code in _USUAL_CODES & {np.fmin.reduce(values), np.fmax.reduce(values)}:
            rest = values[values != code]
            if not (rest < 0 if code < 0 else rest > code / 3).any():
                sentence = (
                    f"In {name}, {code:g} counts as a number, in ROWS. If it marks a gap, pass "
                    f"missing=[{code:g}]."
                )
                notes.count(sentence, table.index[values == code], str(name))


def blank_rows(block: pd.DataFrame) -> pd.Index:
    """The rows with nothing in them. Numeric columns rule rows out fastest, so they go first."""
    rows = block.index
    for name, _ in sorted(block.dtypes.items(), key=lambda item: item[1].kind == "O"):
        column = block[name] if len(rows) == len(block) else block[name].loc[rows]
        rows = rows[(cells.stripped(column) if column.dtype.kind == "O" else column).isna()]
        if rows.empty:
            break
    return rows


def without_blank_rows(block: pd.DataFrame, notes: Notes) -> pd.DataFrame:
    blank = blank_rows(block)
    notes.count("Left out blank ROWS.", blank)
    return with_integers(block.drop(index=blank)) if len(blank) else block
