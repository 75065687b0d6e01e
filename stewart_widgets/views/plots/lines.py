"""Directly labelled lines, cursors and limits: the pieces that a slider can move."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.transforms import ScaledTranslation

from stewart_widgets.numerics.arrays import Floats
from stewart_widgets.views.plots import style
from stewart_widgets.views.plots.labels import Label
from stewart_widgets.views.plots.names import shortened
from stewart_widgets.views.plots.style import FONT_SIZE, INK, MUTED

LEADER_POINTS = 9.0
WIDEST_GUTTER, ROOMY_GUTTER = 0.36, 0.52
NARROW_POINTS = 240  # a widget's axes, whose ticks a roomy gutter would crowd
CURSOR_TOP = 0.92  # clear of the numbers that mark the rules


class LabelledLines:
    """A line for each column of `values`, named in a gutter at the end where they part.

    Set the axes' scales and limits first: making room for the gutter widens the x range.
    """

    def __init__(
        self,
        ax: Axes,
        x: Floats,
        values: Floats,
        names: Sequence[str],
        styles: Sequence[dict[str, Any]] | None = None,
        *,
        on_right: bool = False,
        roomy: bool = False,
    ) -> None:
        self.ax, self.x, self.names = ax, x, names
        self.styles = styles or [style.line_style(position) for position in range(len(names))]
        self._end = int(x.argmax() if on_right else x.argmin())
        self._size = FONT_SIZE if len(names) <= 8 else FONT_SIZE - 1.5
        width, letter = style.width_in_points(ax), 0.56 * self._size
        share = ROOMY_GUTTER if roomy and width > NARROW_POINTS else WIDEST_GUTTER
        room = int((share * width - LEADER_POINTS) / letter)
        shown = shortened(names, max(room, 8))
        widest = max(style.text_width(label, self._size) for label in shown)
        gutter = (widest + LEADER_POINTS + 4) / width
        _widen(ax, min(gutter, 0.6), on_right)
        self._lead = LEADER_POINTS / width * (1 if on_right else -1)
        self.lines, self._leaders, self._labels = [], [], []
        for name, label, look in zip(names, shown, self.styles, strict=True):
            self.lines += ax.plot([], [], linewidth=1.7, label=name.replace("$", r"\$"), **look)
            colour = look["color"]
            self._leaders += ax.plot([], [], color=colour, linewidth=0.6, transform=ax.transAxes)
            side = "left" if on_right else "right"
            self._labels.append(
                style.write(
                    ax,
                    0,
                    0,
                    label,
                    color=colour,
                    fontsize=self._size,
                    ha=side,
                    va="center",
                    transform=ax.transAxes,
                )
            )
        self.set(values)

    @property
    def artists(self) -> list[Artist]:
        return [*self.lines, *self._leaders, *self._labels]

    def artists_of(self, column: int) -> list[Artist]:
        return [self.lines[column], self._leaders[column], self._labels[column]]

    def set(self, values: Floats) -> None:
        """Redraw the lines from new `values`, and move their labels after them."""
        ax, ends = self.ax, values[self._end]
        points = np.column_stack([np.full(len(ends), self.x[self._end]), ends])
        at = np.nan_to_num((ax.transData - ax.transAxes).transform(points), nan=1.0)
        gap = 1.2 * self._size * ax.figure.dpi / 72 / ax.bbox.height
        heights = style.spread(np.clip(at[:, 1], 0, 1).round(6), gap, gap / 2, 1 - gap / 2)
        for column, (x, y) in enumerate(at):
            self.lines[column].set_data(self.x, values[:, column])
            self._leaders[column].set_data([x + 0.8 * self._lead, x], [heights[column], y])
            self._labels[column].set_position((x + self._lead, heights[column]))


def _widen(ax: Axes, share: float, on_right: bool) -> None:
    """Extend the x range so that `share` of the axes is empty."""
    scale, (low, high) = ax.xaxis.get_transform(), ax.get_xlim()
    start, stop = scale.transform(np.array([low, high]))
    extra = (stop - start) * share / (1 - share)
    ticks = [tick for tick in ax.get_xticks() if low <= tick <= high]
    limits = [start, stop + extra] if on_right else [start - extra, stop]
    ax.set_xlim(*scale.inverted().transform(np.array(limits)))
    style.set_ticks(ax.xaxis, ticks)
    ax.spines["bottom"].set_bounds(low, high)


class Cursor:
    """A vertical line, with a dot where it crosses each of the lines in `styles`."""

    def __init__(self, ax: Axes, styles: Sequence[dict[str, Any]]) -> None:
        along = ax.get_xaxis_transform()
        [self.line] = ax.plot(
            [np.nan] * 2, [0, CURSOR_TOP], color=INK, linewidth=1, transform=along
        )
        self.dots = [ax.plot([], [], "o", color=look["color"], markersize=6)[0] for look in styles]

    @property
    def artists(self) -> list[Artist]:
        return [self.line, *self.dots]

    def set(self, x: float, heights: Sequence[float] | Floats) -> None:
        self.line.set_xdata([x, x])
        for dot, height in zip(self.dots, heights, strict=True):
            dot.set_data([x], [height])


def level(ax: Axes, height: float, label: str = "", *, below: bool = False, **look: Any) -> Line2D:
    """A fixed horizontal reference across the data, named at its right-hand end."""
    look = {"color": MUTED, "linewidth": 0.8, "linestyle": (0, (3, 2)), **look}
    span = ax.spines["bottom"].get_bounds() or ax.get_xlim()
    (line,) = ax.plot(span, [height, height], zorder=1, scalex=False, scaley=False, **look)
    if label:
        clear = ax.transData + ScaledTranslation(
            0, (-2 if below else 0.5) / 72, ax.figure.dpi_scale_trans
        )
        options: dict[str, Any] = {
            "color": look["color"],
            "fontsize": FONT_SIZE - 1,
            "transform": clear,
        }
        place: dict[str, Any] = {
            "x": span[1],
            "y": height,
            "ha": "right",
            "va": "top" if below else "bottom",
        }
        Label(ax, label, line, side=(-1, -1 if below else 1), **place, **options)
    return line
