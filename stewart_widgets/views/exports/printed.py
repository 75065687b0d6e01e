"""What LaTeX and Word share: how a summary is set on paper."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from stewart_widgets.formatting.numbers import typeset
from stewart_widgets.formatting.tables import MARKS, Cell, Summary, Table
from stewart_widgets.views.exports.contents import is_prose

PANEL_COLUMNS = 6
# In ems: the most that a heading widens a column of numbers, and the least room for words.
HEADING, LEAST_WORDS = 5.0, 6.5


def self_contained(summary: Summary) -> Summary:
    """A table is moved away from its text, so each carries the notes on the data."""
    if not summary.tables:
        return summary
    has_text = bool(summary.paragraphs or summary.equations)
    heading = [f"{summary.title}."] * (bool(summary.title) and not has_text)
    shared = [*summary.record, *heading, *summary.notes]
    tables = [replace(table, notes=[*table.notes, *shared]) for table in summary.tables]
    return replace(summary, tables=tables, notes=()) if has_text else Summary("", tables=tables)


def panels(table: Table) -> Iterator[Table]:
    """A wide table as several of equal width, to stand one under another."""
    total = len(table.header)
    count = -(-total // PANEL_COLUMNS)
    for k in range(count):
        part = slice(k * total // count, (k + 1) * total // count)
        yield replace(table, header=table.header[part], columns=table.columns[part])


def number_and_stars(cell: Cell) -> tuple[str, str]:
    """The stars hang to the right of a column, so that its digits stay aligned."""
    if cell.value is None:
        return cell.text, ""
    number = cell.text.rstrip("*")
    return typeset(number), cell.text[len(number) :]


def ems(text: str) -> float:
    """About how wide `text` is in a serif face."""
    return sum(0.3 if each in " .,:[]()ilt" else 0.8 if each.isupper() else 0.56 for each in text)


def hanging(cell: Cell) -> float:
    """The ems that a cell's stars and mark take."""
    return 0.5 * len(number_and_stars(cell)[1]) + 0.7 * len(MARKS[cell.flag])


def from_point(cell: Cell) -> float:
    """The ems that a cell takes from its decimal point, or from where that would be."""
    number = "" if cell.value is None else number_and_stars(cell)[0]
    return ems(re.sub(r"^[^.×%]*", "", number)) + hanging(cell)


def widths(table: Table, line: float, after: Callable[[Cell], float] = hanging) -> list[float]:
    """The ems of each column, names first. Numbers get what they need, and words share the rest.

    `after` measures the part of a number that stands to the right of where they line up.
    """
    found, words = [max(map(ems, [table.corner, *table.labels]))], [0]
    for name, column in zip(table.header, table.columns, strict=True):
        texts = (ems(number_and_stars(cell)[0]) + hanging(cell) - after(cell) for cell in column)
        heading = min(ems(name), HEADING) if len(table.header) > 4 else ems(name)
        words += [len(found)] * is_prose(column)
        body = max(texts, default=0) + max(map(after, column), default=0)
        found.append(max(body, heading + max(map(hanging, column), default=0)))
    spare = line - sum(found) + sum(found[j] for j in words)
    for left, j in zip(range(len(words), 0, -1), sorted(words, key=found.__getitem__), strict=True):
        found[j] = min(found[j], max(spare / left, LEAST_WORDS))
        spare -= found[j]
    return found


def is_crowded(table: Table, line: float, after: Callable[[Cell], float] = hanging) -> bool:
    """Whether the table would gain by smaller type."""
    return sum(widths(table, math.inf, after)) > line
