"""Everything the browser needs, computed for every prepared slider value and packed small."""

import base64
import gzip
import itertools
import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from stewart_widgets import limits
from stewart_widgets.formatting.markup import escaped, table_style
from stewart_widgets.widgets.engine.blocks import Block, FrameSource, Settings, remembering
from stewart_widgets.widgets.engine.controls import Slider, Switch, shown_when, value_label

BYTES_PER_STRING = 8
_TOOLS = (
    '<button type="button" data-link title="Copy a link to these settings" hidden>Link</button>'
    '<button type="button" data-fill aria-label="Full screen" title="Full screen">'
    "</button>"
    '<button type="button" data-reset>Reset</button>'
)


def asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def notes_html(notes: Sequence[str]) -> str:
    return "".join(f'<p class="sw-note">{escaped(note)}</p>' for note in notes)


class State:
    """`sources` lists each source with the position of its block, in the order of the frames."""

    def __init__(
        self,
        title: str,
        controls: Sequence[Slider | Switch],
        blocks: Sequence[Block],
        notes: Sequence[str],
        initial: Mapping[str, Any],
    ) -> None:
        self.title, self.controls, self.blocks, self.notes = title, controls, blocks, notes
        self.sliders = {each.name: each for each in controls if isinstance(each, Slider)}
        if unset := {name for block in blocks for name in block.when} - set(initial):
            # Only the controls' settings are saved, so without a kernel these would never show.
            raise ValueError(f"Blocks depend on {sorted(unset)}, which no control sets.")
        self._initial = initial
        self._markup: list[str] = []
        self.sources: list[tuple[int, FrameSource]] = []
        stops = {name: slider.stops for name, slider in self.sliders.items()}
        for position, block in enumerate(blocks):
            markup, sources = block.prepare(initial, stops)
            self._markup.append(markup)
            # Kept, so that packing again with one more value computes only what is new.
            self.sources += [
                (position, replace(source, frames=remembering(source.frames))) for source in sources
            ]

    def values(self, current: Settings) -> dict[str, list[float]]:
        """The values prepared for each slider, among them the first and the `current`."""
        return {
            name: slider.prepared([self._initial[name], current[name]])
            for name, slider in self.sliders.items()
        }

    def packed(self, values: Mapping[str, list[float]]) -> str:
        """Gzipped JSON in base64: a fifth of the size, and safe inside any HTML."""
        strings = sum(
            len(source.targets) * math.prod(len(values[name]) for name in source.sliders)
            for _, source in self.sources
        )
        limits.WIDGET_STATE.check(strings * BYTES_PER_STRING, "This widget")
        state = {
            "html": self._html(),
            "initial": self._initial,
            "sliders": {
                name: {
                    "values": values[name],
                    "labels": [value_label(value) for value in values[name]],
                    "stops": [float(stop) for stop in slider.stops],
                }
                for name, slider in self.sliders.items()
            },
            "sources": [
                {
                    "block": position,
                    "sliders": list(source.sliders),
                    "targets": source.targets,
                    "columns": _columns(source, values),
                }
                for position, source in self.sources
            ],
        }
        text = json.dumps(state, ensure_ascii=False, separators=(",", ":")).encode()
        return base64.b64encode(gzip.compress(text, 6, mtime=0)).decode()

    def _html(self) -> str:
        def region(name: str) -> str:
            inside = "".join(
                f'<div data-block="{position}"{shown_when(block.when)}>{markup}</div>'
                for position, (block, markup) in enumerate(
                    zip(self.blocks, self._markup, strict=True)
                )
                if block.region == name
            )
            return f'<div class="{name}">{inside}</div>' if inside else ""

        sliders = self.sliders.values()
        switches = [each for each in self.controls if isinstance(each, Switch)]
        options = "".join(
            [*(each.jumps_html() for each in sliders), *(each.html() for each in switches)]
        )
        return (
            f"<style>{table_style()}{asset('widget.css')}</style>"
            f'<div class="stewart-result"><div class="heading"><b>{escaped(self.title)}</b>'
            f'{_TOOLS}</div><div class="controls">{"".join(each.html() for each in sliders)}</div>'
            f'<p class="status" role="status"></p>{region("figures")}{region("reading")}'
            f"{_fold('Options', options)}{_fold('Tables', region('tables'))}"
            f"{notes_html(self.notes)}</div>"
        )


def _fold(title: str, inside: str) -> str:
    return f"<details open><summary>{title}</summary>{inside}</details>" if inside else ""


def _columns(source: FrameSource, values: Mapping[str, list[float]]) -> list[Sequence[str]]:
    """For each target, its string at every combination of values; just one if it never changes."""
    frames = source.frames([*itertools.product(*(values[name] for name in source.sliders))])
    return [column if len(set(column)) > 1 else column[:1] for column in zip(*frames, strict=True)]
