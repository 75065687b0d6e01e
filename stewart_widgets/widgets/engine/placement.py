"""Where a label can stand with no line, dot or other text in its way. All lengths are points."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Polygon
from matplotlib.text import Text

from stewart_widgets.numerics.arrays import Flags, Floats
from stewart_widgets.views.plots.labels import Label
from stewart_widgets.views.plots.style import text_width
from stewart_widgets.widgets.engine.svg import Pose, drawn_poses

CLEARANCE = 1.5
GAPS = (3.0, 6.0, 12.0, 20.0, 30.0, 44.0, 62.0)
LEADER_FROM = 10.0
PLACES_ALONG = 17
HALF_HEIGHT = 0.55  # of a line of text, as a share of its size
AT_FIRST, AT_A_TIME = 6, 48  # places tried together; one of the first few is usually clear

# Ink is a row for each straight stroke: its middle, half its run, and half its pen's width and
# height. A dot or a line of text is a stroke of no length.
NO_INK = np.empty((0, 6))


def _strokes(starts: Floats, ends: Floats, pen: Any) -> Floats:
    rows = np.empty((len(starts), 6))
    rows[:, :2], rows[:, 2:4], rows[:, 4:] = (starts + ends) / 2, (ends - starts) / 2, pen
    return rows


def _half_size(artist: Text, text: str) -> Floats:
    size = float(artist.get_fontsize())
    return np.array([text_width(text, size) / 2, HALF_HEIGHT * size])


def _ink_of(artist: Artist, pose: Pose) -> Floats:
    points, text = pose
    if isinstance(artist, Line2D):
        if artist.get_marker() != "None":
            return _strokes(points, points, artist.get_markersize() / 2)
        return _strokes(points[:-1], points[1:], artist.get_linewidth() / 2)
    if isinstance(artist, Patch) and artist.get_linewidth():
        points = points if isinstance(artist, Polygon) else np.asarray(artist.get_verts())
        return _strokes(points[:-1], points[1:], artist.get_linewidth() / 2)
    if isinstance(artist, Text) and text and not isinstance(artist, Label):
        across = {"left": 1, "right": -1}.get(artist.get_horizontalalignment(), 0)
        up = {"top": -1, "center": 0, "baseline": 0.5}.get(artist.get_verticalalignment(), 1)
        half = _half_size(artist, text)
        middle = points + half * (across, up)
        return _strokes(middle, middle, half)
    return NO_INK


def ink(artists: Sequence[Artist], poses: Sequence[Pose]) -> Floats:
    """All that is drawn in these poses, but for labels, which have yet to be placed."""
    return np.concatenate([NO_INK, *map(_ink_of, artists, poses)])


@cache
def _sides(first: tuple[int, int]) -> Floats:
    around = np.array([(x, y) for x in (-1, 0, 1) for y in (1, 0, -1) if x or y], dtype=float)
    return around[np.argsort(np.abs(around - first) @ (1, 1.1), kind="stable")]


def _anchors(label: Label, low: Floats, high: Floats) -> Floats:
    """Points of the label's subject that are in view, the best first."""

    def in_view(points: Floats) -> Floats:
        return points[((low - 0.5 <= points) & (points <= high + 0.5)).all(axis=1)]

    if not isinstance(label.subject, Line2D):
        return in_view(label.axes.transData.transform([label.subject]))  # type: ignore[union-attr]
    points = drawn_poses([label.subject])[0].points
    points = points[np.isfinite(points).all(axis=1)]
    if len(points) < 2:
        return in_view(points)
    run = np.r_[0, np.hypot(*np.diff(points, axis=0).T).cumsum()]
    steps = np.linspace(0, run[-1], 200)
    seen = in_view(np.column_stack([np.interp(steps, run, each) for each in points.T]))
    shares = np.linspace(0, 1, PLACES_ALONG)
    shares = shares[np.argsort(np.abs(shares - label.along), kind="stable")]
    return seen[(shares * (len(seen) - 1)).round().astype(int)] if len(seen) else seen


@dataclass(frozen=True)
class Place:
    """Where a label's middle goes, the ends of its leader if it has one, and the ink of both."""

    text: str
    middle: Floats
    leader: Floats
    ink: Floats


NOWHERE = Place("", np.zeros(2), np.empty((0, 2)), NO_INK)


class Choices:
    """The places open to a label as it and its subject now are, the best first."""

    def __init__(self, label: Label) -> None:
        self._text, self._leader = label.get_text(), label.leader
        self._half = _half_size(label, self._text)
        self._low, self._high = label.axes.bbox.get_points()  # type: ignore[union-attr]
        anchors = _anchors(label, self._low, self._high) if self._text else np.empty((0, 2))
        sides = _sides(label.side)
        self._anchors = np.repeat(anchors, len(sides), axis=0)
        self._sides = np.tile(sides, (len(anchors), 1))
        # A label that stays still is placed again for every frame, so what it has tried is kept.
        self._by_gap: dict[float, list[tuple[Floats, Floats]]] = {}
        self._places: dict[tuple[float, int, int], Place] = {}

    def best(self, taken: Floats) -> Place:
        """The first that is clear, or else the least crossed."""
        found, fewest = NOWHERE, np.inf
        for gap in GAPS if len(self._anchors) else ():
            for batch, (middles, leaders) in enumerate(self._batches(gap)):
                crossed = _touching(middles, self._half + CLEARANCE, taken).sum(axis=1)
                if len(leaders):
                    texts = taken[taken[:, 4] > taken[:, 5]]  # other pens are round
                    crossed += _touching(texts[:, :2], texts[:, 4:], leaders).sum(axis=0)
                if crossed[at := int(crossed.argmin())] < fewest:
                    if (key := (gap, batch, at)) not in self._places:
                        self._places[key] = self._place(middles[at], leaders[at : at + 1])
                    found, fewest = self._places[key], crossed[at]
                if fewest == 0:
                    return found
        return found

    def _batches(self, gap: float) -> list[tuple[Floats, Floats]]:
        """The middles at this distance that are inside the axes, with any leaders to them."""
        if gap not in self._by_gap:
            middles = self._anchors + self._sides * (self._half + gap)
            fits = (self._low + 1 <= middles - self._half) & (middles + self._half <= self._high)
            inside, leaders = fits.all(axis=1), NO_INK
            middles, anchors, sides = middles[inside], self._anchors[inside], self._sides[inside]
            if self._leader and gap >= LEADER_FROM:
                leaders = _strokes(anchors + sides * 2, anchors + sides * (gap - CLEARANCE), 0.5)
            ends = pairwise([0, *range(AT_FIRST, len(middles), AT_A_TIME), len(middles)])
            self._by_gap[gap] = [(middles[a:b], leaders[a:b]) for a, b in ends if a < b]
        return self._by_gap[gap]

    def _place(self, middle: Floats, leader: Floats) -> Place:
        ends = np.concatenate([leader[:, :2] - leader[:, 2:4], leader[:, :2] + leader[:, 2:4]])
        text = _strokes(middle[None], middle[None], self._half)
        return Place(self._text, middle, ends, np.concatenate([text, leader]))


def _touching(middles: Floats, half: Floats, taken: Floats) -> Flags:
    """For a box at each of `middles`, the strokes that no axis separates from it."""
    x, y, run, rise, across, up = taken.T
    dx, dy = middles[:, :1] - x, middles[:, 1:] - y
    across, up = across + half[..., :1], up + half[..., 1:]
    return (
        (np.abs(dx) <= across + np.abs(run))
        & (np.abs(dy) <= up + np.abs(rise))
        & (np.abs(dx * rise - dy * run) <= across * np.abs(rise) + up * np.abs(run))
    )
