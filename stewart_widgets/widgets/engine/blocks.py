"""The pieces of a widget that follow its sliders: tables and lines of text."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Literal, NamedTuple, TypeVar

from stewart_widgets.formatting.markup import escaped, table_html
from stewart_widgets.formatting.tables import MARKS, Table
from stewart_widgets.widgets.engine.controls import When

Settings = Mapping[str, float]
Stops = Mapping[str, Sequence[float]]
Region = Literal["figures", "reading", "tables"]
Values = tuple[float, ...]  # of some sliders, in their order
Frame = TypeVar("Frame")
Batch = Callable[[Sequence[Values]], list[Frame]]

FRAMES_KEPT = 2048
# A table wider than this has a row to itself.
HALF_ROW_LETTERS = 46
_HYPHEN = re.compile(r"(?:(?<![^\s(])|(?<=\de))-(?=[\d∞])")


def true_minus(text: str) -> str:
    """A minus sign for the hyphen before a number or an exponent.

    >>> true_minus("x-1 has -2e-05")
    'x-1 has −2e−05'
    """
    return _HYPHEN.sub("−", text)


class Target(NamedTuple):
    """The `attribute` (or "text") of the `nth` match of `selector` within a block."""

    selector: str
    nth: int
    attribute: str


@dataclass(frozen=True)
class FrameSource:
    """`frames` takes many settings of `sliders`, and gives for each a string for every target."""

    sliders: Sequence[str]
    targets: Sequence[Target]
    frames: Batch[list[str]]

    @classmethod
    def of(
        cls, sliders: Sequence[str], targets: Sequence[Target], frame: Callable[..., list[str]]
    ) -> "FrameSource":
        """From a function of one setting's values."""
        return cls(sliders, targets, lambda many: [frame(*values) for values in many])

    def at(self, settings: Settings) -> list[str]:
        return self.frames([tuple(settings[name] for name in self.sliders)])[0]


def remembering(compute: Batch[Frame]) -> Batch[Frame]:
    """`compute`, asked only for the settings that are not among the first that it was asked for."""
    kept: dict[Values, Frame] = {}

    def remembered(many: Sequence[Values]) -> list[Frame]:
        new = [values for values in many if values not in kept]
        found = dict(zip(new, compute(new), strict=True)) if new else {}
        kept.update(islice(found.items(), FRAMES_KEPT - len(kept)))
        return [found[values] if values in found else kept[values] for values in many]

    return remembered


class Block(ABC):
    """Markup that is made once, and the frames that rewrite parts of it."""

    region: Region
    when: When

    @abstractmethod
    def prepare(self, settings: Settings, stops: Stops) -> tuple[str, list[FrameSource]]:
        """The markup and the sources of its frames."""

    @abstractmethod
    def still(self, settings: Settings) -> str:
        """Markup for these settings where no script can run, in tags that nbconvert lets by."""


class Computed(Block):
    def __init__(self, sliders: Sequence[str], when: When | None) -> None:
        self.sliders, self.when = sliders, when or {}

    def _values(self, settings: Settings) -> list[float]:
        return [settings[name] for name in self.sliders]


class LiveTable(Computed):
    """A table whose cells follow `sliders`; its shape, labels and notes must not change."""

    region = "tables"

    def __init__(
        self, sliders: Sequence[str], table: Callable[..., Table], when: When | None = None
    ) -> None:
        super().__init__(sliders, when)
        self._table = table

    def prepare(self, settings: Settings, stops: Stops) -> tuple[str, list[FrameSource]]:
        table = self._table(*self._values(settings))
        count = len(table.labels) * len(table.columns)
        targets = [Target("td", nth, part) for part in ("text", "class") for nth in range(count)]
        columns = [[cell.text for cell in column] for column in table.columns]
        letters = sum(
            max(map(len, [*heading.split(), *texts])) + 2
            for heading, texts in zip(
                [table.corner, *table.header], [table.labels, *columns], strict=True
            )
        )
        markup = f'<div class="{"broad" * (letters > HALF_ROW_LETTERS)}">{table_html(table)}</div>'
        return markup, [FrameSource.of(self.sliders, targets, self._frame)]

    def still(self, settings: Settings) -> str:
        table = self._table(*self._values(settings))
        rows = [[f"<b>{escaped(name)}</b>" for name in (table.corner, *table.header)]]
        for label, row in table.rows():
            texts = (f"{MARKS[cell.flag]} {true_minus(cell.text)}".lstrip() for cell in row)
            rows.append([escaped(text) for text in (label, *texts)])
        body = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows)
        title = f"<div><b>{escaped(table.title)}</b></div>"
        return f"{title}<table>{body}</table>{''.join(map(still_text, table.notes))}"

    def _frame(self, *values: float) -> list[str]:
        cells = [*chain.from_iterable(zip(*self._table(*values).columns, strict=True))]
        texts = [true_minus(text) if "-" in text else text for text, _, _ in cells]
        return texts + [cell.flag and f"sw-{cell.flag}" for cell in cells]


class Reading(Computed):
    """A sentence that follows `sliders`."""

    region = "reading"

    def __init__(
        self, sliders: Sequence[str], sentence: Callable[..., str], when: When | None = None
    ) -> None:
        super().__init__(sliders, when)
        self._sentence = sentence

    def prepare(self, settings: Settings, stops: Stops) -> tuple[str, list[FrameSource]]:
        source = FrameSource.of(self.sliders, [Target("p", 0, "text")], self._frame)
        return '<p aria-live="polite"></p>', [source]

    def still(self, settings: Settings) -> str:
        return still_text(*self._frame(*self._values(settings)))

    def _frame(self, *values: float) -> list[str]:
        return [true_minus(self._sentence(*values))]


def still_text(text: str) -> str:
    return f"<div>{escaped(text)}</div>"
