"""The calls that read a user's file, whole or in blocks."""

import math
import os
from collections.abc import Collection, Iterable, Iterator
from typing import IO, Any

import pandas as pd

from stewart_widgets.errors import StewartError, whole_number
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.inputs.files import stored, workbook
from stewart_widgets.inputs.files.delimited import text_grid
from stewart_widgets.inputs.files.notes import Notes
from stewart_widgets.inputs.files.opening import Source
from stewart_widgets.inputs.files.options import Options
from stewart_widgets.inputs.files.table import Table
from stewart_widgets.inputs.provenance import Provenance, packed_row_numbers

_PARQUET = (".parquet", ".pq")
_ARCHIVES = (".zip", ".tar", ".tgz", ".gz", ".bz2", ".xz", ".7z")
_NOT_READ = (".json", ".jsonl", ".xml", ".html", ".pdf", ".docx", ".rds", ".rdata", ".pkl")
_NOT_IN_BLOCKS = (*workbook.ENDINGS, *stored.STATISTICAL_READERS, *_ARCHIVES, *_NOT_READ)
LARGE_BYTES = 100_000_000
# Parquet is compressed, so a small file can hold a large table.
LARGE_CELLS = 20_000_000
# A model that needs all rows has its file read whole, up to so many times those sizes.
TIMES_LARGE_READ_WHOLE = 10
CELLS_IN_A_BLOCK = 2_000_000


@documented
def read(
    path: str | os.PathLike[str] | IO[bytes],
    *,
    sheet: str | int | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header: int | Iterable[int] | None = None,
    text: bool | str | Iterable[str] = False,
    missing: str | float | Iterable[str | float] = (),
    labels: bool = True,
    keep_rows: bool | int | Iterable[int] = False,
    **unknown: Any,
) -> pd.DataFrame:
    """Read the table in a text, Excel, Stata, SPSS, SAS or Parquet file.

    The options are needed only for a file that could be read in two ways. Such a file is
    refused, and the error names the option that settles it. What was left out or reinterpreted is
    recorded in the frame's `attrs`, and an analysis shows it beside the verdict.

    Parameters
    ----------
    path : str, path or binary file
        The ending of its name gives the format; an unfamiliar ending means text. It may
        be compressed with gzip, as in ``data.csv.gz``.
    sheet : str or int, optional
        A workbook's sheet, by name or by position from 1.
    encoding : str, optional
        Needed for text that is neither Unicode nor Western Windows, such as ``"cp1251"``.
    separator : str, optional
        The character between values. ``" "`` means any run of spaces and tabs.
    decimal : {".", ","}, optional
        The decimal mark. The other one may then separate thousands.
    header : int, list of int or False, optional
        The row with the column names, counted from 1 as in a spreadsheet. The names in several
        rows are joined. With False there are none, and the columns are x1, x2, and so on.
    text : bool, str or list of str, default False
        Columns to keep as text where the file has them, named in any case, or True for all.
        Ids such as ``007`` and ``NA`` then stay as they are. With True, no row is left out as a
        total or a note.
    missing : str, number or list, optional
        Further marks for a missing value in any column, such as ``["-", -99]``.
    labels : bool, default True
        False gives the codes of a Stata or SPSS column, not its value labels.
    keep_rows : bool, int or list of int, default False
        Rows to keep although they look like a total, a note or a further heading; True for all.
    **unknown
        Any other keyword is refused, with the names that it might have meant.

    Returns
    -------
    DataFrame
        The table, without any titles, totals and notes around it.

    Raises
    ------
    StewartError
        If the file is absent, is damaged, holds no table, or could be read in two ways.

    See Also
    --------
    Design.from_file : Reduces a file that is too large for memory.
    load : The bundled data.

    Examples
    --------
    >>> import io
    >>> import stewart_widgets as sw
    >>> upload = io.BytesIO("Survey\\n\\nid;größe\\n007;1,82\\n008;1,65\\n".encode("cp1252"))
    >>> upload.name = "survey.csv"
    >>> sw.read(upload, text="id")
        id  größe
    0  007   1.82
    1  008   1.65
    """
    options = Options.of(
        sheet=sheet,
        encoding=encoding,
        separator=separator,
        decimal=decimal,
        header=header,
        text=text,
        missing=missing,
        labels=labels,
        keep_rows=keep_rows,
        **unknown,
    )
    return _whole(Source(path), options)


def _whole(source: Source, options: Options) -> pd.DataFrame:
    notes, ending = Notes(), source.ending
    with source.naming_errors():
        if ending in _ARCHIVES:
            raise StewartError("It is compressed. Unpack it first.")
        if ending in _NOT_READ:
            raise StewartError(
                f"{ending} files are not read. Save the table as CSV, Excel or Parquet."
            )
        if ending in stored.STATISTICAL_READERS:
            frame = stored.read_statistical(source, options, notes)
        elif ending in _PARQUET:
            [frame] = stored.parquet_blocks(source, None, options, notes)
        else:
            is_workbook = ending in workbook.ENDINGS and not workbook.is_text(source)
            grid = (
                workbook.sheet_grid(source, options)
                if is_workbook
                else text_grid(source, options, None)
            )
            [frame] = Table(grid, options, is_whole=True).blocks(notes)
    return _recorded(frame, 0, source, notes)


def _recorded(block: pd.DataFrame, start: int, source: Source, notes: Notes) -> pd.DataFrame:
    """`block`, labelled from `start` on. Its row numbers move from its index to its record."""
    numbers, said = packed_row_numbers(block.index, start), notes.by_column()
    block.index = pd.RangeIndex(start, start + len(block))
    by_column = {name: each for name, each in said.items() if name is not None}
    record = Provenance(
        source.name, start + len(block), numbers, said[None], by_column, notes.codes
    )
    return record.attach(block)


class FileBlocks:
    """A text or Parquet file, in blocks that add up to the table that `read` gives."""

    def __init__(self, source: Source, options: Options, rows: int | None, *, fits: bool) -> None:
        self._source, self._options, self._rows = source, options, rows
        self.fits_in_memory = fits
        self._table: Table | None = None

    def whole(self) -> pd.DataFrame:
        return _whole(self._source, self._options)

    def blocks(self, text: Collection[str] = ()) -> Iterator[pd.DataFrame]:
        """A fresh pass, with the columns in `text` as text. The last block has all the notes."""
        notes, start = Notes(), 0
        with self._source.naming_errors():
            blocks = self._numbered(notes, text)
            block = next(blocks, None)
            while block is not None:
                following = next(blocks, None)  # first, since notes may follow the last block
                yield _recorded(block, start, self._source, notes)
                start += len(block)
                block = following

    def _numbered(self, notes: Notes, text: Collection[str]) -> Iterator[pd.DataFrame]:
        source, options = self._source, self._options
        if source.ending in _PARQUET:
            size = self._block_rows(_parquet_shape(source)[1])
            return stored.parquet_blocks(source, size, options.with_text(text), notes)
        if self._table is None:
            grid = text_grid(source, options, self._block_rows)
            self._table = Table(grid, options, is_whole=False)
        return self._table.blocks(notes, text)

    def _block_rows(self, width: int) -> int:
        return self._rows or max(CELLS_IN_A_BLOCK // max(width, 1), 2 * width)


def _parquet_shape(source: Source) -> tuple[int, int]:
    with stored.parquet_file(source) as file:
        return file.metadata.num_rows, file.metadata.num_columns


def in_blocks(
    path: str | os.PathLike[str], chunk_rows: int | None, **read_options: Any
) -> FileBlocks | None:
    """None for a file that is best read whole."""
    options, source = Options.of(**read_options), Source(path)
    rows = None if chunk_rows is None else whole_number("chunk_rows", chunk_rows, 1)
    if source.ending in _NOT_IN_BLOCKS:
        if rows is None:
            return None
        raise StewartError(
            f"{source.name} cannot be read in pieces. Leave out chunk_rows=, or save it as CSV or "
            "Parquet."
        )
    times_large = source.size / LARGE_BYTES
    if source.ending in _PARQUET:
        with source.naming_errors():
            times_large = max(times_large, math.prod(_parquet_shape(source)) / LARGE_CELLS)
    if rows is None and times_large <= 1:
        return None
    fits = rows is None and times_large <= TIMES_LARGE_READ_WHOLE
    return FileBlocks(source, options, rows, fits=fits)
