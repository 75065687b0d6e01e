"""Finding the column names among the first rows of a text file or a sheet."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from stewart_widgets.errors import StewartError
from stewart_widgets.inputs.files.cells import is_mark
from stewart_widgets.inputs.files.notes import listed
from stewart_widgets.inputs.files.options import Options
from stewart_widgets.inputs.notation import DASHES, is_number

SAMPLE_ROWS = 200
Row = list[str]


@dataclass(frozen=True)
class Header:
    names: Row  # "" where a column has none
    height: int  # how many rows come before the data
    numeric: frozenset[int]  # the positions of the columns that hold numbers
    notes: list[str]


@dataclass(frozen=True)
class _Body:
    """What the later rows, which are surely data, say about the columns."""

    filled: frozenset[int]
    numeric: frozenset[int]
    length: int

    @classmethod
    def of(cls, rows: list[Row]) -> "_Body":
        rows = later_rows([row for row in rows if any(row)])
        length = max(map(len, rows))
        filled, numeric = set(), set()
        for position in range(length):
            cells = [row[position] for row in rows if position < len(row) and row[position]]
            present = [cell for cell in cells if not is_mark(cell)]
            if 2 * len(cells) >= len(rows):
                filled.add(position)
                if 2 * sum(map(is_number, present)) >= len(present) > 0:
                    numeric.add(position)
        return cls(frozenset(filled), frozenset(numeric), length)

    def gaps(self, row: Row) -> int:
        """How many columns `row` leaves empty. The first may be row numbers, which go unnamed."""
        return sum(not any(row[at : at + 1]) for at in sorted(self.filled)[1:])

    def spans(self, row: Row) -> bool:
        """Whether `row` reaches across the table, as a title does not."""
        return 2 * (len(row) - row.count("")) > len(self.filled) or self.gaps(row) == 0

    def numbers(self, row: Row) -> int:
        return sum(is_number(row[at]) for at in self.numeric if at < len(row))

    def words(self, row: Row) -> int:
        cells = [row[at] for at in self.numeric if at < len(row)]
        words = sum(not is_mark(cell) and not is_number(cell) for cell in cells)
        return words and words + sum(cell in DASHES for cell in cells)  # a dash for "no unit"

    def is_all_names(self, row: Row) -> bool:
        return not self.numbers(row) and 2 * self.words(row) >= len(self.numeric)

    def is_preamble(self, rows: list[Row]) -> bool:
        """Whether `rows` hold no data. A label and one number ("Year, 2024") is not data."""
        return all(self.numbers(row) < min(2, len(self.filled)) for row in rows)


def later_rows(rows: list[Row]) -> list[Row]:
    """The second half of `rows`, short of any words under a table of numbers."""
    numbered = [at for at, row in enumerate(rows, 1) if any(map(is_number, row))]
    if len(numbered) > 2 and len(rows) - numbered[-1] <= len(rows[numbered[-1] - 1]) + 5:
        rows = rows[: numbered[-1]]
    return rows[len(rows) // 2 :]


def _row_of_names(rows: list[Row], body: _Body) -> int:
    """The number, from 1, of the row that names the columns."""
    used = [(number, row) for number, row in enumerate(rows, 1) if any(row)]
    (best, names), *later = [(number, row) for number, row in used if body.spans(row)] or used
    # With one column of numbers among text, a row with a stray word looks just like a header.
    telling = len(body.numeric) > 1 or body.numeric == body.filled

    def misfit(row: Row) -> int:
        return body.gaps(row) + (len(row) > body.length and telling)

    for number, row in later:
        above = rows[best - 1 : number - 1]
        fits_better = misfit(row) < misfit(names) and (telling or not any(names[body.length - 1 :]))
        set_apart = telling and not any(above[-1])
        if not body.is_all_names(row):
            if body.is_all_names(names) and not misfit(names) and not body.gaps(row):
                break
        elif (fits_better or set_apart) and body.is_preamble(above):
            best, names = number, row
        elif len(body.numeric) > 1 and number == best + 1:
            raise StewartError(
                f"Rows {best} and {number} both look like column names. Pass header={number} "
                f"if row {best} is a title, or header=[{best}, {number}] to join the two."
            )
    named_by_year = _is_years(names) and not any(_is_years(row) for n, row in later if n > best)
    if body.numbers(names) > body.words(names) == 0 and not named_by_year:
        raise StewartError(
            f"Row {best} holds numbers where column names should be. Pass header=False if there "
            f"are no names, or the number of the row that has them, such as header={best}."
        )
    return best


def _is_years(row: Row) -> bool:
    numbers = list(filter(is_number, row))
    are_years = all(re.fullmatch("(19|20)[0-9]{2}", cell) for cell in numbers)
    return are_years and len(numbers) > 1 and numbers == sorted(set(numbers))


def _subheadings(rows: list[Row]) -> set[int]:
    """Rows that number the columns, and a survey export's questions and ids."""
    found: set[int] = set()
    for number, row in enumerate(rows[1:], 2):
        cells = [cell for cell in row if cell]
        if cells and all(cell.startswith('{"ImportId"') for cell in cells):
            found |= {number - 1, number} - {1}
        elif _numbers_columns(cells) or _numbers_columns(cells[1:]):
            found.add(number)
    return found


def _numbers_columns(cells: Row) -> bool:
    if len(cells) < 2 or cells[0][1:2] != "1":
        return False
    # Excel opens (1), (2), (3) as -1, -2, -3.
    starts = ("({})", "[{}]", "-{}") if len(cells) > 2 else ("({})", "[{}]")
    return all(
        cell.partition("=")[0].strip() in [start.format(at) for start in starts]
        for at, cell in enumerate(cells, 1)
    )


def find_header(rows: list[Row], options: Options) -> Header:
    """`rows` are the first of a file, and hold unpadded cells."""
    if not any(map(any, rows)):
        raise StewartError("It is empty. Check that it was saved with its data.")
    marks = set(map(str, options.missing))
    masked = [["NA" if cell in marks else cell for cell in row] for row in rows] if marks else rows
    body, subheadings = _Body.of(masked), _subheadings(rows)
    if options.header == ():
        names = [f"x{position + 1}" for position in range(max(map(len, rows)))]
        return Header(names, 0, body.numeric, [])
    without = [[] if number in subheadings else row for number, row in enumerate(masked, 1)]
    named = options.header or (_row_of_names(without, body),)
    if max(named) > len(rows) or not any(any(rows[number - 1]) for number in named):
        raise StewartError(f"Row {max(named)} has no column names. Check header=.")
    parts = [rows[number - 1] for number in named]
    names = [
        " ".join(" ".join(row[position] for row in parts if position < len(row)).split())
        for position in range(max(map(len, parts)))
    ]
    height = max(named)
    while height + 1 in subheadings and not options.keeps_row(height + 1):
        height += 1
    notes = []
    if titles := [at for at in range(1, max(named)) if at not in named and any(rows[at - 1])]:
        notes.append(f"Left out {listed(titles)}, above the column names.")
    if below := range(max(named) + 1, height + 1):
        notes.append(f"Left out {listed(below)}, a further heading under the column names.")
    return Header(names, height, body.numeric, notes)


def column_labels(names: Sequence[str]) -> list[str]:
    """`names`, with a label made up for each blank one. A repeated name is refused."""
    labels = [name or f"column_{position}" for position, name in enumerate(names, 1)]
    for label, count in Counter(labels).items():
        if count > 1:
            raise StewartError(
                f"{count} columns are named {label!r}. Rename all but one, or pass header= if "
                "the names are in another row."
            )
    return labels
