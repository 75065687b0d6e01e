"""A table of formatted cells, from which every display and export is made."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Literal, NamedTuple

from stewart_widgets.formatting.numbers import significant

Flag = Literal["", "faint", "moderate", "severe"]

MARKS: dict[Flag, str] = {"": "", "faint": "", "moderate": "△", "severe": "▲"}


def graded(value: float, moderate: float, severe: float) -> Flag:
    return "severe" if value > severe else "moderate" if value > moderate else ""


class Cell(NamedTuple):
    """What a reader sees, how much it matters, and the unrounded number behind it."""

    text: str
    flag: Flag = ""
    value: float | None = None


BLANK = Cell("")


def cells(
    values: Iterable[float],
    style: Callable[[float], str] = significant,
    flag: Callable[[float], Flag] = lambda _: "",
) -> list[Cell]:
    """A column of numbers."""
    return [Cell(style(value), flag(value), value) for value in map(float, values)]


@dataclass(frozen=True)
class Table:
    """Columns of cells under `header`, with a label for each row. All of it is plain text.

    The last `foot` rows are about the whole model, and a paper sets them under a rule.
    """

    title: str
    corner: str
    labels: Sequence[str]
    header: Sequence[str]
    columns: Sequence[Sequence[Cell]]
    notes: Sequence[str] = ()
    foot: int = 0

    @classmethod
    def of(
        cls,
        title: str,
        corner: str,
        labels: Sequence[str],
        columns: dict[str, list[Cell]],
        notes: Sequence[str] = (),
    ) -> "Table":
        return cls(title, corner, labels, list(columns), list(columns.values()), notes)

    def rows(self) -> Iterable[tuple[str, tuple[Cell, ...]]]:
        return zip(self.labels, zip(*self.columns, strict=True), strict=True)


@dataclass(frozen=True, repr=False)
class Summary:
    """All that a result shows: paragraphs, equations, tables, then notes.

    The `record` of what was left out of the data or reinterpreted comes straight after the title.
    """

    title: str
    paragraphs: Sequence[str] = ()
    equations: Sequence[str] = ()
    tables: Sequence[Table] = ()
    notes: Sequence[str] = ()
    record: Sequence[str] = ()

    # Those used to statsmodels call a result's summary(), so it displays as the result does.
    # Both modules import this one, so they are imported on use.
    def __repr__(self) -> str:
        return str(import_module("stewart_widgets.formatting.text").summary_text(self))

    def _repr_html_(self) -> str:
        return str(import_module("stewart_widgets.formatting.markup").summary_html(self))
