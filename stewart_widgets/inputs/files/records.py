"""A text file's records, in the form from which pandas parses them soonest."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import IO, Any, cast

import pandas as pd

from stewart_widgets.inputs.files.layout import Layout, split_rows
from stewart_widgets.limits import LINE_LENGTH
from stewart_widgets.numerics.threads import mapped, thread_count

RUN_CHARACTERS, PART_CHARACTERS = 2**18, 1_000_000
Runs = list[str]  # text, in runs of whole lines


def next_run(text: IO[str]) -> str:
    return text.read(RUN_CHARACTERS) + text.readline()


def all_runs(text: IO[str]) -> Runs:
    return list(iter(lambda: next_run(text), ""))


class _Stream:
    """`runs` as a file, with no copy of them made."""

    def __init__(self, runs: Runs) -> None:
        self._runs = filter(None, runs)

    def __iter__(self) -> Iterator[str]:  # without which pandas does not take it for a file
        return self._runs

    def read(self, size: int | None = None) -> str:
        return next(self._runs, "")


class Records:
    def __init__(self, runs: Runs, layout: Layout) -> None:
        self._runs, self._layout = runs, layout

    def starts_long(self) -> bool:
        """pandas takes the surplus of a long first row for an index, and shifts every column."""
        opening = next(filter(None, self._runs), "")[: LINE_LENGTH.most].split("\n", 20)[:20]
        rows, _ = split_rows(opening, self._layout.separator)
        return len(rows[0]) > len(self._layout.header.names)

    def may_have_quotes(self) -> bool:
        return any('"' in run for run in self._runs)

    def empty_lines(self) -> int:
        return _empty_lines(self._runs)

    def parsed(self, **arguments: Any) -> pd.DataFrame:
        """A part on each core, unless the parts might not add up to what the whole would give."""
        runs, most = self._runs, sum(map(len, self._runs)) // PART_CHARACTERS
        if most > 1 and (count := min(most, thread_count(), len(runs))) > 1:
            ends = pairwise(len(runs) * number // count for number in range(count + 1))
            own = [Records(runs[start:stop], self._layout) for start, stop in ends]
            with suppress(pd.errors.ParserError):  # which a part that ends inside quotes is
                parts = list(mapped(lambda part: part._at_once(arguments), own, 2))
                kinds = {
                    tuple(each.dtypes.astype(str).replace("int64", "float64")) for each in parts
                }
                if len(kinds) == 1 and not any(part.starts_long() for part in own):
                    return pd.concat(parts, ignore_index=True)
        return self._at_once(arguments)

    def _at_once(self, arguments: dict[str, Any]) -> pd.DataFrame:
        return cast(pd.DataFrame, pd.read_csv(cast(IO[str], _Stream(self._runs)), **arguments))


class RecordsOnDisk(Records):
    """All that follow a UTF-8 file's header. pandas maps a file that it opens, and needs no copy.

    `text` is that file, at its first record.
    """

    def __init__(self, path: Path, text: IO[str], layout: Layout) -> None:
        super().__init__([next_run(text)], layout)
        self._path, self._text = path, text

    def may_have_quotes(self) -> bool:
        return True

    def empty_lines(self) -> int:
        return _empty_lines(self.runs)

    @cached_property
    def runs(self) -> Runs:
        return self._runs + all_runs(self._text)

    def parsed(self, **arguments: Any) -> pd.DataFrame:
        skipped = self._layout.lines_before_data
        # An error's line is counted from the first record, and a cell's line ends are as in Unix.
        with suppress(pd.errors.ParserError):
            block = pd.read_csv(self._path, skiprows=skipped, compression=None, **arguments)
            words = (block[name] for name, own in block.dtypes.items() if own.kind == "O")
            if not any(each.astype("str").str.contains("\r", regex=False).any() for each in words):
                return cast(pd.DataFrame, block)
        return Records(self.runs, self._layout).parsed(**arguments)


def _empty_lines(runs: Runs) -> int:
    return sum(len(re.findall("\n(?=\n)", "\n" + run)) for run in runs)
