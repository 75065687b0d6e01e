"""Text files. The C parser of pandas reads plain numbers, and leaves the rest as written."""

import codecs
import os
import re
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice, takewhile
from pathlib import Path
from typing import IO, Any, cast

import pandas as pd
from pandas.api.types import infer_dtype

from stewart_widgets.errors import StewartError
from stewart_widgets.formatting.progress import progress_bar
from stewart_widgets.inputs.files.footer import longest_footer, note_footer, table_length
from stewart_widgets.inputs.files.header import Row, column_labels
from stewart_widgets.inputs.files.layout import (
    Layout,
    decoded,
    find_layout,
    refuse_stray_quote,
    split_rows,
    stray_quote,
    too_many_values,
)
from stewart_widgets.inputs.files.notes import Notes
from stewart_widgets.inputs.files.opening import Source
from stewart_widgets.inputs.files.options import WHITESPACE, Options
from stewart_widgets.inputs.files.records import (
    RUN_CHARACTERS,
    Records,
    RecordsOnDisk,
    Runs,
    all_runs,
)
from stewart_widgets.inputs.files.table import Grid, blank_rows, unread_columns, without_blank_rows
from stewart_widgets.inputs.notation import ALWAYS_MISSING
from stewart_widgets.limits import LINE_LENGTH

# Unless told otherwise, older pandas rounds loosely, and parses in pieces without noticing a row
# with too many values at the start of one.
_IS_OLD_PANDAS = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
_EXACT: dict[str, Any] = (
    {"float_precision": "round_trip", "low_memory": False} if _IS_OLD_PANDAS else {}
)
_NO_MARK = "\x01"


def text_grid(source: Source, options: Options, block_rows: Callable[[int], int] | None) -> Grid:
    """`block_rows` gives the length of a block from the table's width. None makes one block."""
    with source.opened() as file:
        layout = find_layout(file, options)
    size = block_rows(len(layout.header.names)) if block_rows else None
    blocks = partial(_blocks, source, layout, size)
    return Grid(layout.header, blocks, layout.decimal, layout.doubtful)


def _blocks(
    source: Source, layout: Layout, size: int | None, options: Options, notes: Notes
) -> Iterator[pd.DataFrame]:
    first, room = layout.header.height + 1, longest_footer(layout.header)
    with (
        source.opened() as file,
        decoded(file, layout.encoding) as text,
        progress_bar(f"Reading {source.name}", source.size, "B", wanted=bool(size)) as bar,
    ):
        for _ in range(layout.lines_before_data):
            text.readline()
        if size is None and (path := _plain_path(source, layout, options)):
            block = _cells(RecordsOnDisk(path, text, layout), first, layout, options)
            yield from filter(len, [without_blank_rows(block, notes)])
            return
        for runs, is_last in _whole_records(text, size, room):
            if is_last:
                block = _last_cells(runs, first, layout, options, notes)
            else:
                block = _cells(Records(runs, layout), first, layout, options)
            first += len(block)
            if len(block := without_blank_rows(block, notes)):
                yield block
            bar.update(file.tell() - bar.n)


def _whole_records(text: IO[str], size: int | None, room: int) -> Iterator[tuple[Runs, bool]]:
    """Blocks that do not end inside quotes, and whether each is the last, with `room` lines."""
    if size is None:
        yield all_runs(text), True
        return

    def next_lines(count: int) -> Runs:
        runs = ("".join(islice(text, min(500, count - at))) for at in range(0, count, 500))
        return list(takewhile(bool, runs))

    ahead = next_lines(room)
    while True:
        runs = ahead + next_lines(size - room)
        quotes, extra = sum(run.count('"') for run in runs if '"' in run), 0
        while quotes % 2 and extra < LINE_LENGTH.most and (line := text.readline()):
            runs.append(line)
            quotes, extra = quotes + line.count('"'), extra + len(line)
        ahead = next_lines(room)
        if sum(run.count("\n") for run in ahead) < room:
            yield runs + ahead, True
            return
        yield runs, False


def _plain_path(source: Source, layout: Layout, options: Options) -> Path | None:
    """That of a large file which pandas can read as it lies: UTF-8, with no footer."""
    is_utf8 = codecs.lookup(layout.encoding).name in ("utf-8", "utf-8-sig")
    is_aligned = layout.lines_before_data == layout.header.height
    if not (source.path and source.size > 8 * RUN_CHARACTERS and is_utf8 and is_aligned):
        return None
    with source.opened() as file:
        file.seek(-RUN_CHARACTERS, os.SEEK_END)
        ending = file.read().decode(errors="replace").replace("\r\n", "\n").removesuffix("\n")
    if ending.count("\n") <= 2 * longest_footer(layout.header):
        return None
    _, _, rows, _ = _last_rows(ending, layout)
    return source.path if table_length(rows, layout.header, options) == len(rows) else None


def _last_rows(ending: str, layout: Layout) -> tuple[list[str], int, list[Row], list[int]]:
    """Lines; the first that a footer could take; the rows from there, and their last lines."""
    room = longest_footer(layout.header)
    lines = [line + "\n" for line in ending.rsplit("\n", 2 * room)]
    starts = range(max(len(lines) - room, 0), -1, -1)
    start = next((at for at in starts if "".join(lines[at:]).count('"') % 2 == 0), starts[0])
    return lines, start, *split_rows(lines[start:], layout.separator)


def _last_cells(
    runs: Runs, first: int, layout: Layout, options: Options, notes: Notes
) -> pd.DataFrame:
    """The footer is cut off before parsing, since it keeps to no columns."""
    ending = ""
    while runs and ending.count("\n") < 2 * longest_footer(layout.header):
        ending = (runs.pop() + ending).rstrip(f"\n {layout.separator}")
    lines, start, rows, last_lines = _last_rows(ending, layout)

    def cells_of(length: int) -> pd.DataFrame:
        end = start + [0, *last_lines][length]
        return _cells(Records([*runs, "".join(lines[:end])], layout), first, layout, options)

    length = table_length(rows, layout.header, options)
    block = cells_of(length)
    kept = note_footer(rows[length:], first + len(block), options, notes)
    return cells_of(length + kept) if kept else block


def _cells(records: Records, first: int, layout: Layout, options: Options) -> pd.DataFrame:
    """The `records`, numbered from `first`. Only a blank one is all missing."""
    names, labels = layout.header.names, column_labels(layout.header.names)
    as_written = set(filter(options.keeps_text, labels))
    block = _parsed(records, first, layout, as_written)
    kinds = {name: infer_dtype(block[name]) for name in unread_columns(block)}
    misread = {name for name, kind in kinds.items() if kind.startswith("mixed")}  # text began late
    blank = blank_rows(block)
    if len(blank):  # which made floats of long ids
        floats = block.select_dtypes(float)
        misread |= set(floats.columns[floats.max() >= 2**53])
    may_be_short = layout.separator == WHITESPACE and block[labels[-1]].hasnans
    if misread or may_be_short or (len(blank) and len(blank) != records.empty_lines()):
        named = next(label for label, name in zip(labels, names, strict=True) if name)
        again = _parsed(records, first, layout, {*as_written, *misread, named, labels[-1]})
        # A row of NA is a case with missing values, and must be counted.
        for name in misread | {n for n in (named, labels[-1]) if again[n][blank].notna().any()}:
            block[name], kinds[name] = again[name], "string"
        if may_be_short:
            _refuse_short_rows(again.index[again[labels[-1]].isna()].difference(blank_rows(again)))
    if records.may_have_quotes():
        for column in (block[name].dropna() for name in kinds if kinds[name] == "string"):
            for line, cell in column[column.str.contains("\n", regex=False)].items():
                refuse_stray_quote([cell], cast(int, line), layout.separator, len(names))
    return block


def _parsed(records: Records, first: int, layout: Layout, as_written: set[str]) -> pd.DataFrame:
    labels, marks = column_labels(layout.header.names), list(ALWAYS_MISSING)
    if records.starts_long():
        raise too_many_values(first)
    arguments: dict[str, Any] = {
        "sep": r"\s+" if layout.separator == WHITESPACE else layout.separator,
        "header": None,
        "names": labels,
        "dtype": dict.fromkeys(as_written, object) or None,
        "skipinitialspace": layout.padded,
        "skip_blank_lines": False,
        "keep_default_na": False,
        "na_values": {name: [""] if name in as_written else marks for name in labels}
        if as_written
        else marks,
        # While the mark is unknown, fractions stay text. There is no thousands=, with which
        # pandas would read 1,5 as 15.
        "decimal": layout.decimal or (_NO_MARK if layout.doubtful else "."),
    }
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            block = records.parsed(**arguments | _EXACT)
    except pd.errors.ParserError as error:
        if long_row := re.search(r"fields in line (\d+)", str(error)):
            raise too_many_values(first + int(long_row[1]) - 1) from error
        if unclosed := re.search(r"string starting at row (\d+)", str(error)):
            raise stray_quote(first + int(unclosed[1])) from error
        raise StewartError(f"Its rows cannot be told apart. {error}") from error
    block.index = pd.RangeIndex(first, first + len(block))
    return block


def _refuse_short_rows(rows: pd.Index) -> None:
    """Between spaces an empty cell leaves no trace, so the values after it would shift left."""
    if len(rows):
        raise StewartError(
            f"Line {rows[0]} has fewer values than there are column names, and spaces do not show "
            "which is missing. Write NA in the gap, put quotes round a name that has a space in "
            "it, or pass separator=."
        )
