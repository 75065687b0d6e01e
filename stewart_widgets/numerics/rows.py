"""The rows of [X, y], read a block at a time from arrays that are never copied whole."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Protocol

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from stewart_widgets.numerics.arrays import Flags, Floats, Positions
from stewart_widgets.numerics.threads import FEWEST_ITEMS

BLOCK_ROWS = 4096
SAMPLE_ROWS = 512
SHORT_ROW, WIDE_ROW = 100, 150
STRETCH_CELLS, THREADED_CELLS = 800_000, 1_400_000
PRIVATE_CELLS = 1_100_000

Block = tuple[Floats, Floats | None]


@dataclass(frozen=True)
class Lookup:
    """Columns that are made a block at a time: row i is `numbers`[i] · `table`[`codes`[i]].

    A factor's indicators are looked up like this, and so never take memory of their own.
    """

    table: Floats
    codes: Positions | None
    numbers: Floats | None

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.numbers if self.codes is None else self.codes), self.table.shape[2]  # type: ignore[arg-type]

    @cached_property
    def _by_column(self) -> Floats:
        return np.ascontiguousarray(self.table.transpose(1, 2, 0))

    def __getitem__(self, rows: slice | Positions) -> Floats:
        if self.codes is None:
            return self.numbers[rows] @ self.table[0]  # type: ignore[index]
        found = self._by_column.take(self.codes[rows], axis=2)
        if self.numbers is not None:
            found *= self.numbers[rows].T[:, None]
        return (found[0] if len(found) == 1 else found.sum(axis=0)).T


class Made(Protocol):
    """Columns that are computed when they are asked for."""

    @property
    def shape(self) -> tuple[int, int]: ...

    def __getitem__(self, rows: slice | Positions) -> Floats: ...


Panel = NDArray[Any] | Made


def _continues(first: Any, addresses: list[int], column: NDArray[Any]) -> bool:
    if not addresses or column.base is not first.base or column.dtype != first.dtype:
        return False
    step = column.ctypes.data - addresses[-1]
    evenly = len(addresses) == 1 or step == addresses[1] - addresses[0]
    return evenly and column.strides[0] == first.strides[0]


def side_by_side(panels: Sequence[Panel]) -> list[Panel]:
    """Neighbouring columns of one array, as a frame hands them out, are one view of it again."""
    runs: list[tuple[Any, list[int]]] = []
    for panel in panels:
        if not isinstance(panel, np.ndarray) or panel.shape[1] > 1 or panel.base is None:
            runs.append((panel, []))
        elif runs and _continues(*runs[-1], panel):
            runs[-1][1].append(panel.ctypes.data)
        else:
            runs.append((panel, [panel.ctypes.data]))
    return [
        as_strided(
            first, (len(first), len(seen)), (first.strides[0], seen[1] - seen[0]), False, False
        )
        if len(seen) > 1
        else first
        for first, seen in runs
    ]


def nan_by_column(panel: Panel) -> Flags:
    """A row of flags for each column, found a block at a time so as to stay in the cache."""
    flags = np.empty(panel.shape[::-1], dtype=bool)
    for start in range(0, panel.shape[0], 8 * BLOCK_ROWS):
        span = slice(start, start + 8 * BLOCK_ROWS)
        flags[:, span] = np.isnan(panel[span]).T
    return flags


@dataclass(frozen=True)
class Rows:
    """Numeric 2-D `panels` side by side, and which of their rows to `keep`.

    Each row may also have an `offset`, and a group in each of some fixed `effects`.
    """

    panels: Sequence[Panel]
    weights: Floats | None = None
    keep: Flags | None = None
    offset: Floats | None = None
    effects: Sequence[Positions] = ()
    are_borrowed: bool = True

    def gathered(self) -> "Rows":
        """In few panels. Small data is copied, which is cheap, so later edits cannot reach it."""
        rows = replace(self, panels=side_by_side(self.panels)) if self.height > BLOCK_ROWS else self
        if rows.height > BLOCK_ROWS and rows.height * rows.width > PRIVATE_CELLS:
            return rows
        return replace(rows, panels=[rows.take(slice(None))], are_borrowed=False)

    @property
    def kept(self) -> Flags | slice:
        return slice(None) if self.keep is None else self.keep

    def total(self, values: Floats) -> float:
        """The weighted sum of a value for each row."""
        own = values[self.kept]
        return float(own.sum() if self.weights is None else own @ self.weights[self.kept])

    def times(self, vector: Floats) -> Floats:
        """Every row times `vector`, whether it is kept or not."""
        result, left = np.zeros(self.height), 0
        for panel in self.panels:
            if (part := vector[left : (left := left + panel.shape[1])]).any():
                for start in range(0, self.height, 8 * BLOCK_ROWS):
                    span = slice(start, start + 8 * BLOCK_ROWS)
                    result[span] += panel[span] @ part
        return result

    def last_column(self) -> Floats:
        return np.ascontiguousarray(self.panels[-1][:][:, -1], dtype=np.float64)

    def with_last_column(self, column: Floats) -> "Rows":
        *others, last = self.panels
        rest = [last[:][:, :-1]] if last.shape[1] > 1 else []
        return replace(self, panels=[*others, *rest, column[:, None]])

    def _chosen(self, chosen: slice | Positions) -> "Rows":
        weights, offset = (
            None if each is None else each[chosen] for each in (self.weights, self.offset)
        )
        return Rows([panel[chosen] for panel in self.panels], weights, None, offset)

    def every(self, step: int) -> "Rows":
        """A copy of one kept row in every `step`."""
        return self._chosen(np.arange(self.height)[self.kept][::step])

    def in_parts(self) -> Iterator["Rows"]:
        """The kept rows, as many at a time as stay in the processor's cache."""
        size = max(STRETCH_CELLS // self.width, BLOCK_ROWS)
        for start in range(0, self.height, size):
            span = slice(start, start + size)
            yield self._chosen(
                span if self.keep is None else start + np.flatnonzero(self.keep[span])
            )

    def take(self, chosen: slice | Positions) -> Floats:
        """A copy of some rows, kept or not."""
        with np.errstate(all="ignore"):
            return np.concatenate(
                [panel[chosen] for panel in self.panels], axis=1, dtype=np.float64
            )

    @property
    def height(self) -> int:
        return self.panels[0].shape[0]

    @property
    def width(self) -> int:
        return sum(panel.shape[1] for panel in self.panels)

    @property
    def block_height(self) -> int:
        return max(BLOCK_ROWS, 8 * self.width)

    @property
    def count(self) -> int:
        return self.height if self.keep is None else int(np.count_nonzero(self.keep))

    @property
    def are_plain(self) -> bool:
        """Whether BLAS can multiply the panels as they stand, in a few calls."""
        return (
            self.weights is None
            and self.keep is None
            and len(self.panels) <= 2
            and all(
                isinstance(panel, np.ndarray) and panel.dtype == np.float64 and panel.flags.forc
                for panel in self.panels
            )
        )

    def sample(self, size: int) -> Floats:
        """A copy of about `size` rows spread through the data, or of all rows if they are few."""
        step = max(self.count // size, 1)
        return self.take(
            slice(None, None, step) if self.keep is None else np.flatnonzero(self.keep)[::step]
        )

    def examples(self) -> Floats:
        """A sample in which no column is constant, unless it is so in every row."""
        found = [self.sample(SAMPLE_ROWS)]
        first = found[0][0]
        unseen = np.asarray((found[0] == first).all(axis=0) & (len(found[0]) < self.count))
        for block, _ in self.blocks(np.zeros(self.width)) if unseen.any() else ():
            differs = block[:, unseen] != first[unseen]
            found.append(block[np.unique(differs.argmax(axis=0)[differs.any(axis=0)])])
            unseen[unseen] = ~differs.any(axis=0)
            if not unseen.any():
                break
        return np.vstack(found)

    def blocks(self, shift: Floats) -> Iterator[Block]:
        for span, block in self._shifted(shift):
            weights = None if self.weights is None else self.weights[span]
            if self.keep is None:
                yield block[:, 1:], weights
            elif (kept := self.keep[span]).any():
                yield block[kept, 1:], None if weights is None else weights[kept]

    @property
    def are_narrow(self) -> bool:
        """Whether they are many and short, so that our threads do better than BLAS's own."""
        return self.width < WIDE_ROW and self.height > BLOCK_ROWS

    def stretches(self) -> list[range]:
        """The rows in runs of whole blocks, each for one thread."""
        cells, size = self.height * self.width, self.height
        if self.are_narrow and cells > THREADED_CELLS:
            count = FEWEST_ITEMS * math.ceil(cells / STRETCH_CELLS / FEWEST_ITEMS)
            size = math.ceil(self.height / count / BLOCK_ROWS) * BLOCK_ROWS
        return [range(self.height)[start : start + size] for start in range(0, self.height, size)]

    def weighted_with_ones(self, shift: Floats, stretch: range | None = None) -> Iterator[Floats]:
        """Blocks of √w·[1, rows − shift]. A row not kept is zero, which changes no product."""
        is_shifted = shift.any()
        for span, block in (
            self._shifted(shift, stretch) if is_shifted else self._copies(stretch, weighted=True)
        ):
            if is_shifted and self.weights is not None:
                block *= np.sqrt(self.weights[span, None])
            if self.keep is not None:
                block[np.flatnonzero(~self.keep[span])] = 0.0
            yield block

    def largest(self) -> tuple[int, int]:
        """The row and column of the value that is largest in size, or else undefined."""
        best, place = -1.0, (0, 0)
        for span, block in self._copies():
            sizes = np.nan_to_num(np.abs(block[:, 1:]), nan=1.7e308, posinf=np.inf)
            if self.keep is not None:
                sizes[~self.keep[span]] = 0.0
            row, column = np.unravel_index(sizes.argmax(), sizes.shape)
            if sizes[row, column] > best:
                best, place = sizes[row, column], (span.start + int(row), int(column))
        return place

    def _shifted(
        self, shift: Floats, stretch: range | None = None
    ) -> Iterator[tuple[slice, Floats]]:
        if not shift.any():
            yield from self._copies(stretch)
            return
        shifts = None
        for span, block in self._copies(stretch):
            if shifts is None:
                # On short rows a whole block of shifts is much faster than broadcasting one row.
                shifts = np.concatenate([[0.0], shift])[None]
                shifts = np.full_like(block, shifts) if self.width < SHORT_ROW else shifts
            block -= shifts[: len(block)]
            yield span, block

    def _copies(
        self, stretch: range | None = None, *, weighted: bool = False
    ) -> Iterator[tuple[slice, Floats]]:
        """[1, rows], times √w if `weighted`, each block in one buffer laid out like them."""
        stretch = stretch or range(self.height)
        size = min(self.block_height, len(stretch))
        widest = max(self.panels, key=lambda panel: panel.shape[1])
        strides = np.abs(getattr(widest, "strides", (0, 0)))
        by_row = widest.shape[1] > 1 and strides[1] < strides[0]
        buffer = np.empty((size, 1 + self.width), order="C" if by_row else "F")
        for start in stretch[::size]:
            span = slice(start, min(start + size, stretch.stop))
            block, left = buffer[: span.stop - start], 1
            roots = (
                np.sqrt(self.weights[span, None]) if weighted and self.weights is not None else None
            )
            block[:, :1] = 1.0 if roots is None else roots
            for panel in self.panels:
                own = block[:, left : (left := left + panel.shape[1])]
                if roots is None:
                    own[:] = panel[span]
                else:
                    np.multiply(panel[span], roots, out=own)
            yield span, block
