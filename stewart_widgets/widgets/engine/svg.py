"""Matplotlib's drawing as SVG: the whole figure once, then strings for the artists that move."""

import io
import math
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from html import escape
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.text import Text
from matplotlib.textpath import TextToPath
from matplotlib.transforms import Transform

from stewart_widgets.numerics.arrays import Floats
from stewart_widgets.views.plots.style import INK, MUTED, PALETTE
from stewart_widgets.widgets.engine.blocks import Target

# Mixed with the text colour, each hue darkens on a light page and brightens on a dark one.
THEMED = {
    INK: "currentColor",
    "#000000": "currentColor",
    MUTED: "color-mix(in srgb, currentColor 72%, transparent)",
    **{hue: f"color-mix(in oklab, {hue} 76%, currentColor)" for hue in PALETTE},
}
FAR_OUTSIDE = 9999.0


@contextmanager
def any_script() -> Iterator[None]:
    """The browser sets the text, so letters that matplotlib's font lacks are no fault."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


class _Renderer(RendererSVG):
    """Remembers the sizes of texts from one figure to the next."""

    get_text_width_height_descent = staticmethod(
        lru_cache(4096)(TextToPath().get_text_width_height_descent)
    )


def _is_dots(artist: Artist) -> bool:
    return isinstance(artist, Line2D) and artist.get_marker() == "o"


@contextmanager
def _as_template(artist: Any) -> Iterator[None]:
    """Make an artist emit the one element that frames will rewrite, even if it is now empty."""
    changes: dict[str, Any] = {}
    if isinstance(artist, Text):
        changes = {"text": artist.get_text() or "x"}
    elif isinstance(artist, Line2D) and artist.axes:
        corners = (
            artist.get_transform().inverted().transform(artist.axes.bbox.padded(-2).get_points())
        )
        changes = {"xdata": corners[:, 0], "ydata": corners[:, 1]}
        if _is_dots(artist):
            # Any number of dots is one path of zero-length strokes with round ends.
            changes |= {
                "marker": "",
                "linestyle": "solid",
                "linewidth": artist.get_markersize(),
                "solid_capstyle": "round",
            }
    elif isinstance(artist, Polygon) and artist.axes:
        changes = {"xy": artist.axes.viewLim.corners()}
    before = {name: getattr(artist, f"get_{name}")() for name in changes}
    artist.update(changes)
    yield
    artist.update(before)


def figure_svg(
    figure: Figure,
    moving: Sequence[Artist],
    description: str,
    salt: str,
    attributes: Mapping[Artist, str] | None = None,
) -> str:
    """Inline SVG that scales with its box, follows the page's colours and has its own ids.

    The figure must be at 72 dpi. `attributes` is markup to add to some artists' groups.
    """
    openings = {}
    for number, (artist, markup) in enumerate((attributes or {}).items()):
        artist.set_gid(artist.get_gid() or f"sw-still{number}")
        opening = f'<g data-part="{str(artist.get_gid()).removeprefix("sw-")}"'
        openings[opening] = f"{opening if artist in moving else '<g'} {markup}"
    buffer, (width, height) = io.StringIO(), figure.bbox.size
    with ExitStack() as stack:
        stack.enter_context(matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": salt}))
        stack.enter_context(any_script())
        for artist in moving:
            stack.enter_context(_as_template(artist))
        renderer = _Renderer(width, height, buffer, metadata={"Date": None})
        figure.draw(renderer)
        renderer.finalize()
    drawn = buffer.getvalue()
    body = drawn[drawn.index("</defs>") + len("</defs>") :]
    body = re.sub(r"<[^>]+>", _themed_tag, re.sub(r">\s+<", "><", body))
    body = re.sub(r'<g data-part="\w+"', lambda found: openings.get(found[0], found[0]), body)
    box = f"0 0 {width:g} {height:g}"
    role = "group" if attributes else "img"  # a picture's parts cannot take the focus
    return f'<svg viewBox="{box}" role="{role}" aria-label="{escape(description)}">{body}'


def _themed_tag(match: re.Match[str]) -> str:
    tag = re.sub(r"(?<=: )#[0-9a-f]{6}", lambda colour: THEMED.get(colour[0], colour[0]), match[0])
    tag = re.sub(r'^<g id="(?!sw-)[^"]*"', "<g", tag)
    return tag.replace('<g id="sw-', '<g data-part="')


class Pose(NamedTuple):
    """An artist's vertices or a text's anchor, and its words."""

    points: Floats
    text: str = ""


def pose_of(artist: Any) -> Pose:
    """As it is now, in its own coordinates."""
    if isinstance(artist, Line2D):
        return Pose(np.array([artist.get_xdata(), artist.get_ydata()], dtype=float).T)
    if isinstance(artist, Text):
        return Pose(np.array([artist.get_position()], dtype=float), artist.get_text())
    return Pose(np.array(artist.get_path().vertices))


def on_page(artists: Sequence[Artist], frames: Sequence[Sequence[Pose]]) -> list[list[Pose]]:
    """Each frame's poses of the `artists`, in points from the figure's bottom left."""
    # A transform costs as much for one point as for hundreds, so all that share one go together.
    sharing: dict[int, tuple[Transform, list[int]]] = {}
    for at, artist in enumerate(artists):
        transform = artist.get_transform()
        sharing.setdefault(id(transform), (transform, []))[1].append(at)
    found = [list(poses) for poses in frames]
    for transform, group in sharing.values():
        own, stop = np.concatenate([poses[at].points for poses in frames for at in group]), 0
        placed = transform.transform(own).clip(-FAR_OUTSIDE, FAR_OUTSIDE)
        for poses in found:
            for at in group:
                points, text = poses[at]
                poses[at] = Pose(placed[stop : (stop := stop + len(points))], text)
    return found


def drawn_poses(artists: Sequence[Artist]) -> list[Pose]:
    """As they are now, on the page."""
    return on_page(artists, [[*map(pose_of, artists)]])[0]


class Tracker:
    """Turns a line, polygon or text into strings. The figure must be at 72 dpi."""

    def __init__(self, artist: Artist, name: str) -> None:
        self.artist: Any = artist
        self._height, self._is_dots = float(self.artist.figure.bbox.height), _is_dots(artist)
        artist.set_gid(f"sw-{name}")
        group = f'[data-part="{name}"]'
        if isinstance(artist, Text):
            self._origin = self._anchor(drawn_poses([artist])[0].points)
            self.targets = [Target(group, 0, "transform"), Target(f"{group} text", 0, "text")]
        else:
            self.targets = [Target(f"{group} path", 0, "d")]

    def strings(self, pose: Pose) -> list[str]:
        """`pose` is on the page."""
        if isinstance(self.artist, Text):
            x, y = self._anchor(pose.points)
            left, top = self._origin
            return [f"translate({x - left:.1f} {y - top:.1f})", pose.text]
        return [_polyline(pose.points, self._height, dots=self._is_dots)]

    def _anchor(self, points: Floats) -> list[float]:
        [(x, y)] = points.tolist()
        return [0.0 if math.isnan(each) else each for each in (x, self._height - y)]


def _polyline(points: Floats, height: float, *, dots: bool) -> str:
    pieces, pen = [], "M"
    for x, y in points.tolist():
        if x != x or y != y:
            pen = "M"
        elif dots:
            pieces.append(f"M{x:.1f} {height - y:.1f}h0")
        else:
            pieces.append(f"{pen}{x:.1f} {height - y:.1f}")
            pen = "L"
    return "".join(pieces)
