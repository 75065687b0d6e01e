"""The look that every figure shares. It is set on each axes, never on matplotlib itself."""

import importlib
import itertools
import math
import textwrap
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import findfont, get_font
from matplotlib.text import Annotation, Text
from matplotlib.ticker import FixedLocator, Formatter, NullLocator

from stewart_widgets.formatting.numbers import short, superscript
from stewart_widgets.formatting.text import printable
from stewart_widgets.numerics.arrays import Floats

# Okabe and Ito's colour-blind-safe hues, the lighter ones darkened to serve as text.
PALETTE = ("#0072b2", "#d55e00", "#009e73", "#b5568d", "#b07a00", "#3d9bd1")
INK = "#222222"
MUTED = "#6b6b6b"
DASHES = ("solid", (0, (4, 1.5)), (0, (1, 1.2)))
NOTE_CHARACTERS = 750
BOLD_WIDTH, TITLE_OVERHANG = 1.13, 11
FONT_SIZE = 9.0
TITLE_SIZE = FONT_SIZE + 1
FIGURE_SIZE = (6.4, 3.8)

_PLAIN: dict[str, Any] = {"parse_math": False, "usetex": False}


def new_axes(size: tuple[float, float] = FIGURE_SIZE, rows: int = 1, columns: int = 1) -> Any:
    """Axes on a pyplot figure, the only kind that a notebook displays by itself."""
    # Imported on use: widgets draw without pyplot, which would start a backend.
    pyplot = importlib.import_module("matplotlib.pyplot")
    return pyplot.subplots(rows, columns, figsize=size, layout="constrained")[1]


def axes_for(ax: Axes | None, size: tuple[float, float] = FIGURE_SIZE) -> Axes:
    """`ax`, or new axes, in the house style."""
    ax = ax or new_axes(size)
    for side in ("top", "right"):
        ax.spines[side].set_visible(False)
    for side in ("left", "bottom"):
        ax.spines[side].set_color(MUTED)
    ax.tick_params(color=MUTED, labelsize=FONT_SIZE - 0.5, length=3, pad=2)
    return ax


def line_style(position: int | None) -> dict[str, Any]:
    """The colour and dashes of the predictor at `position`; None is the intercept."""
    if position is None:
        return {"color": MUTED, "linestyle": (0, (5, 1.5, 1, 1.5))}
    dashes = DASHES[position // len(PALETTE) % len(DASHES)]
    return {"color": PALETTE[position % len(PALETTE)], "linestyle": dashes}


@cache
def _letter_width(letter: str) -> float:
    font = get_font(findfont("DejaVu Sans"))
    if unicodedata.east_asian_width(letter) in "WF" or not font.get_char_index(ord(letter)):
        return 1.0
    font.set_size(100, 72)
    return font.load_char(ord(letter)).linearHoriAdvance / 65536 / 100


def text_width(text: str, size: float = FONT_SIZE) -> float:
    """In points, in matplotlib's font, which is wider than those that browsers use."""
    return size * sum(map(_letter_width, text))


def write(ax: Axes, x: float, y: float, text: str, **options: Any) -> Text:
    """Text that stays text: "$" starts no mathematics."""
    return ax.text(x, y, text, **{"fontsize": FONT_SIZE, **options}, parse_math=False, usetex=False)


def retitle(
    ax: Axes, title: str | bool, pad: float | None = None, size: float = TITLE_SIZE
) -> None:
    """Set a title; False removes the one that is there, and True leaves it."""
    if title is not True:
        look: dict[str, Any] = {"fontsize": size, "fontweight": "bold", **_PLAIN}
        ax.set_title(title or "", loc="left", y=1.0, pad=pad, **look)


def fitted_title(ax: Axes, title: str) -> None:
    """For small axes: in smaller type, if it would reach far past their right edge."""
    widest = BOLD_WIDTH * max(text_width(line, 1) for line in title.split("\n"))
    fitting = (width_in_points(ax) + TITLE_OVERHANG) / max(widest, 1)
    retitle(ax, title, size=min(TITLE_SIZE, fitting))


def name_axes(ax: Axes, title: str, x: str = "", y: str = "") -> None:
    retitle(ax, title)
    ax.set_xlabel(x, fontsize=FONT_SIZE, labelpad=2, **_PLAIN)
    ax.set_ylabel(y, fontsize=FONT_SIZE, labelpad=2, **_PLAIN)


def width_in_points(ax: Axes) -> float:
    return ax.bbox.width * 72 / ax.figure.dpi


def _within_reason(notes: Sequence[str]) -> list[str]:
    """Long notes would leave the plot no room. The last stays: it says if data is synthetic."""
    if sum(map(len, notes)) <= NOTE_CHARACTERS:
        return [*notes]
    *others, last = (
        textwrap.shorten(each, NOTE_CHARACTERS // 3, placeholder=" …") for each in notes
    )
    ends = itertools.accumulate(map(len, others))
    shown = others[: sum(end + len(last) <= NOTE_CHARACTERS for end in ends)]
    return [*shown, last, "The notes stand in full with the tables."]


def footnote(ax: Axes, notes: Sequence[str]) -> Annotation | None:
    """Notes under the axes: rows dropped, synthetic data, the source of a threshold."""
    if not notes:
        return None
    size = FONT_SIZE - 1.5
    text = textwrap.fill(
        printable(" ".join(_within_reason(notes))), max(int(width_in_points(ax) / size / 0.54), 30)
    )
    return ax.annotate(
        text,
        (0, 0),
        (0, -32),
        xycoords="axes fraction",
        textcoords="offset points",
        va="top",
        fontsize=size,
        color=MUTED,
        parse_math=False,
        usetex=False,
    )


def finish(ax: Axes, title: str | bool, notes: Sequence[str]) -> Annotation | None:
    """The last step of a public plot: its user's `title`, and the `notes` that are wanted."""
    retitle(ax, title)
    return footnote(ax, notes)


def tick_text(value: float, *, as_power: bool = False) -> str:
    """0.01, 1,000 or 10⁻⁵: without mathtext, which is slow to set."""
    if value == 0 or not as_power:
        return short(value, 6).replace("-", "−")
    mantissa, _, exponent = f"{value:.3e}".partition("e")
    power = "10" + superscript(str(int(exponent)))
    factor = short(float(mantissa)).replace("-", "−")
    return {"1": "", "−1": "−"}.get(factor, f"{factor}×") + power


class TickLabels(Formatter):
    """One style for a whole axis: decimals, or powers of ten if any tick needs them."""

    def __call__(self, x: float, pos: int | None = None) -> str:
        return tick_text(x)

    def format_ticks(self, values: list[float]) -> list[str]:
        low, high = sorted(self.axis.get_view_interval())  # type: ignore[union-attr]
        values = [float(f"{value:.10g}") for value in values]
        sizes = [abs(value) for value in values if value and low <= value <= high]
        as_power = any(not 1e-4 <= size < 1e5 for size in sizes)
        as_power |= max(sizes, default=0) >= 1e8 * min(sizes, default=1)  # or they would touch
        return [tick_text(value, as_power=as_power) for value in values]


def set_ticks(axis: Any, ticks: Sequence[float] | Floats) -> None:
    axis.set_major_locator(FixedLocator(list(ticks)))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(TickLabels())


def log_ticks(low: float, high: float, most: int = 7) -> list[float]:
    """Powers of ten from `low` to `high`; between them too if the range is short."""
    first, last = math.floor(math.log10(low)), math.ceil(math.log10(high))
    for steps in ((1, 1.5, 2, 3, 5, 7), (1, 2, 5), (1, 3), (1,)):
        every = (float(f"{step}e{power}") for power in range(first, last + 1) for step in steps)
        ticks = [tick for tick in every if low <= tick <= high]
        if len(ticks) <= most:
            return ticks
    stride = math.ceil(len(ticks) / most)
    return [tick for tick in ticks if round(math.log10(tick)) % stride == 0]


def log_y(ax: Axes, low: float, high: float) -> None:
    """A logarithmic y axis with a little room beyond `low` and `high`."""
    room = max(high / low, 1.5) ** 0.05
    ax.set_yscale("log")
    ax.set_ylim(low / room, high * room)
    set_ticks(ax.yaxis, log_ticks(low / room, high * room))


def lambda_axis(ax: Axes, lams: Floats, most_ticks: int = 6) -> None:
    """A logarithmic x axis with a short linear stretch, so that λ = 0 shows."""
    positive = lams[lams > 0]
    low, high = (positive.min(), positive.max()) if len(positive) else (0.1, 1.0)
    high = max(high, 2 * low)
    ax.set_xscale("symlog", linthresh=low, linscale=max(0.05 * math.log10(high / low), 0.2))
    ax.set_xlim(min(lams.min(), low), high)
    # The first stretch is left bare, to keep its label clear of the 0.
    clear = low * (high / low) ** (0.5 / most_ticks) if lams.min() == 0 else low
    set_ticks(ax.xaxis, [0.0] * bool(lams.min() == 0) + log_ticks(clear, high, most_ticks - 1))


def spread(wanted: Floats, gap: float, low: float = 0.0, high: float = 1.0) -> Floats:
    """The positions nearest to `wanted` that are `gap` apart and within `low` to `high`."""
    order = np.argsort(wanted, kind="stable")
    gap = min(gap, (high - low) / max(len(wanted) - 1, 1))
    steps = gap * np.arange(len(wanted))
    # Less its steps, the answer is a rising sequence: pool neighbours that are out of order.
    pools: list[list[float]] = []
    for value in (wanted[order] - steps).tolist():
        pools.append([value])
        while len(pools) > 1 and sum(pools[-2]) / len(pools[-2]) > sum(pools[-1]) / len(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    pooled = np.array([sum(pool) / len(pool) for pool in pools for _ in pool])
    placed = np.empty(len(wanted))
    placed[order] = np.clip(pooled, low, high - gap * (len(wanted) - 1)) + steps
    return placed
