"""One plot in a widget."""

import copy
import io
import json
import textwrap
from collections.abc import Callable, Sequence
from html import escape
from typing import Any, Literal

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.image import imsave
from matplotlib.text import Text
from numpy.typing import NDArray

from stewart_widgets.views.plots import style
from stewart_widgets.widgets.engine.animation import Animation, Stage
from stewart_widgets.widgets.engine.blocks import Block, FrameSource, Settings, Stops
from stewart_widgets.widgets.engine.controls import When
from stewart_widgets.widgets.engine.svg import any_script, figure_svg

# In points: width, height, then the left, bottom, right and top margins. Two panels fill a
# book's column and one a phone, both at about their natural size.
SIZES = {
    "full": (288, 216, 46, 30, 8, 20),
    "third": (168, 186, 40, 28, 2, 18),
    "small": (144, 108, 40, 28, 13, 17),
    "wide": (340, 250, 42, 30, 10, 20),
}
STILL_DPI = 120


class Panel(Block):
    """Draw on `ax` as for any figure, then say with `animate` what the sliders move.

    A line, a set of dots (marker "o"), a polygon or a one-line text can move. Axes stay fixed.
    A `Label` is moved out of their way. A sideways drag moves the first slider that is
    animated, unless `drag` says otherwise.
    """

    region = "figures"

    def __init__(
        self,
        description: str,
        when: When | None = None,
        *,
        size: Literal["full", "third", "small", "wide"] = "full",
    ) -> None:
        self.description, self.when, self.size = description, when or {}, size
        width, height, left, bottom, right, top = SIZES[size]
        self.figure = Figure((width / 72, height / 72), dpi=72, facecolor="none")
        box = left / width, bottom / height, 1 - (left + right) / width, 1 - (bottom + top) / height
        self.ax = style.axes_for(self.figure.add_axes(box, facecolor="none"))
        self._animations: list[Animation] = []
        self._attributes: dict[Artist, str] = {}
        self._drag: tuple[str, Callable[[float], Any] | None] | None = None
        self._redraw: Callable[[], Any] | None = None

    def variant(self, description: str, redraw: Callable[[], Any]) -> "Panel":
        """One of several plots that take turns on these axes, since axes are slow to make.

        `redraw` changes what is on them to this plot. Artists may not be added or removed.
        """
        own = copy.copy(self)
        own.description, own._redraw, own._box = description, redraw, self.ax.get_position()
        own._animations, own._attributes = [*self._animations], {**self._attributes}
        return own

    def animate(
        self, sliders: Sequence[str], artists: Sequence[Artist], update: Callable[..., Any]
    ) -> None:
        """`update` takes the values of `sliders` and sets the data of `artists`.

        It runs for every combination of those sliders' stops, so name as few as it needs.
        """
        self._animations.append(Animation(sliders, artists, update))

    def link(self, artist: Artist, slider: str, value: float) -> None:
        """A click on `artist` sets the slider. The value needs a `Jump`, for the keyboard."""
        self._attributes[artist] = f'data-jump="{escape(slider)}" data-value="{float(value)!r}"'

    def name(self, variable: str, *artists: Artist) -> None:
        """These artists stand out together, with the tables' rows and columns of that name."""
        for artist in artists:
            focus = ' tabindex="0"' * isinstance(artist, Text)
            self._attributes[artist] = f'data-variable="{escape(variable)}"{focus}'

    def drag(self, slider: str, handles: Callable[[float], Any] | None = None) -> None:
        """Dragging moves `slider`: to the stop with the nearest handle, or else sideways.

        `handles` gives a stop's points, (x, y) in the data's coordinates. With None for x or y, a
        handle is a line across the plot.
        """
        self._drag = slider, handles

    def prepare(self, settings: Settings, stops: Stops) -> tuple[str, list[FrameSource]]:
        FigureCanvasSVG(self.figure)
        self._arrange()
        self._make_room_for_ticks()
        self._box = self.ax.get_position()
        stage = self._stage = Stage(self.ax, self._animations, settings, self._arrange)
        salt = f"{self.description}{self.when}"
        svg = figure_svg(self.figure, stage.moving, self.description, salt, self._attributes)
        return f'<div class="{self.size}"{self._dragging(stops)}>{svg}</div>', stage.sources

    def _arrange(self) -> None:
        if self._redraw:
            self._redraw()
            self.ax.set_position(self._box)

    def _make_room_for_ticks(self) -> None:
        ax, (low, high) = self.ax, sorted(self.ax.get_ylim())
        ticks = [tick for tick in ax.get_yticks() if low <= tick <= high]
        texts = ax.yaxis.get_major_formatter().format_ticks(ticks) if ax.axison else []
        widest = max((style.text_width(text, style.FONT_SIZE - 0.5) for text in texts), default=0)
        needed = (widest + 5 + 12 * bool(ax.get_ylabel())) / self.figure.bbox.width
        box = ax.get_position()
        if texts and needed > box.x0:
            ax.set_position((needed, box.y0, box.x1 - needed, box.height))

    def _dragging(self, stops: Stops) -> str:
        animated = [name for each in self._animations for name in each.sliders]
        if not animated:
            return ""
        slider, handles = self._drag or (animated[0], None)
        held = [(stop, *at) for stop in stops[slider] for at in (handles(stop) if handles else ())]
        return f' data-drag="{escape(slider)}" data-handles="{json.dumps(self._on_page(held))}"'

    def _on_page(self, handles: Sequence[tuple[Any, ...]]) -> list[list[float | None]]:
        """Each (stop, x, y), as shares of the picture's width and height from its top left."""
        right, top = self.ax.get_xlim()[1], self.ax.get_ylim()[1]
        points = [(right if x is None else x, top if y is None else y) for _, x, y in handles]
        shares = (self.ax.transData - self.figure.transFigure).transform(
            np.reshape(points, (-1, 2))
        )
        return [
            [
                float(stop),
                None if x is None else round(across, 4),
                None if y is None else round(1 - up, 4),
            ]
            for (stop, x, y), (across, up) in zip(handles, shares.tolist(), strict=True)
        ]

    def still(self, settings: Settings) -> str:
        """Nothing: the panels share one picture, from `still_picture`."""
        return ""

    def pixels(self, settings: Settings) -> NDArray[np.uint8]:
        self._stage.show(settings)
        return _rendered(self.figure)


def _rendered(figure: Figure) -> NDArray[np.uint8]:
    figure.set(dpi=STILL_DPI, facecolor="white")
    try:
        canvas = FigureCanvasAgg(figure)
        with any_script():
            canvas.draw()
        return np.array(canvas.buffer_rgba())[..., :3]
    finally:
        figure.set(dpi=72, facecolor="none")


def still_picture(panels: Sequence[Panel], settings: Settings, caption: str) -> bytes:
    """A PNG of the panels as a book lays them out, over a caption."""
    lines = textwrap.wrap(caption, 125)
    strip = Figure((2 * SIZES["full"][0] / 72, (len(lines) * 11 + 10) / 72))
    plain: dict[str, Any] = {"color": style.INK, "parse_math": False, "usetex": False}
    strip.text(0.01, 0.5, "\n".join(lines), va="center", fontsize=style.FONT_SIZE - 1, **plain)
    footer = _rendered(strip)
    width, rows, row = footer.shape[1], [], list[NDArray[np.uint8]]()
    for picture in [*(panel.pixels(settings) for panel in panels), footer]:
        if row and (picture.shape != row[0].shape or (len(row) + 1) * picture.shape[1] > width):
            joined = np.hstack(row)
            rows.append(
                np.pad(joined, [(0, 0), (0, width - joined.shape[1]), (0, 0)], constant_values=255)
            )
            row = []
        row.append(picture)
    buffer = io.BytesIO()
    imsave(buffer, np.vstack([*rows, footer]), format="png", dpi=STILL_DPI)
    return buffer.getvalue()
