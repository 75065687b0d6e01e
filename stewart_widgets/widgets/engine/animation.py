"""The moving parts of a plot: artists that follow sliders, and labels that keep out of the way."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from stewart_widgets.numerics.arrays import Floats
from stewart_widgets.views.plots.labels import Label
from stewart_widgets.widgets.engine.blocks import Batch, FrameSource, Settings, Values, remembering
from stewart_widgets.widgets.engine.placement import NO_INK, Choices, ink
from stewart_widgets.widgets.engine.svg import Pose, Tracker, drawn_poses, on_page, pose_of


class Animation(NamedTuple):
    """`update` takes the values of `sliders` and sets the data of `artists`."""

    sliders: Sequence[str]
    artists: Sequence[Artist]
    update: Callable[..., Any]


class _Drawn(NamedTuple):
    strings: list[str]
    ink: Floats
    choices: dict[Label, Choices]


class Stage:
    """Runs one plot's animations, and then places its labels among all that they drew.

    `arrange` is called before any use, to put the axes as they are for this plot.
    """

    def __init__(
        self,
        ax: Axes,
        animations: Sequence[Animation],
        settings: Settings,
        arrange: Callable[[], None],
    ) -> None:
        self._ax, self._animations, self._arrange = ax, animations, arrange
        self._labels = [each for each in ax.get_children() if isinstance(each, Label)]
        self._sliders = list(dict.fromkeys(name for each in animations for name in each.sliders))
        animated = {artist for each in animations for artist in each.artists}
        still = [each for each in (*ax.lines, *ax.patches, *ax.texts) if each not in animated]
        self._still_ink = ink(still, drawn_poses(still)) if self._labels else NO_INK
        self._still_choices = {
            label: Choices(label) for label in self._labels if not _moves(label, animated)
        }
        self._update(settings)
        self.sources: list[FrameSource] = []
        self.moving: list[Artist] = []
        self._drawn = [self._follow(each) for each in animations]
        if self._labels:
            self._follow_labels(settings)

    def show(self, settings: Settings) -> None:
        """Set every artist as it is at these settings."""
        self._arrange()
        if self._labels:
            self._place_labels(settings)
        placed = [(label.get_position(), label.get_text()) for label in self._labels]
        self._update(settings)
        for label, (position, text) in zip(self._labels, placed, strict=True):
            label.set(position=position, text=text)

    def _update(self, settings: Settings) -> None:
        for each in self._animations:
            each.update(*(settings[name] for name in each.sliders))

    def _track(self, artists: Sequence[Artist]) -> list[Tracker]:
        first = len(self.moving)
        self.moving += artists
        return [Tracker(artist, str(number)) for number, artist in enumerate(artists, first)]

    def _add_source(
        self, sliders: Sequence[str], trackers: Sequence[Tracker], frames: Batch[list[str]]
    ) -> None:
        targets = [target for tracker in trackers for target in tracker.targets]
        self.sources.append(FrameSource(sliders, targets, frames))

    def _follow(self, animation: Animation) -> Batch[_Drawn]:
        artists = [each for each in animation.artists if each not in self._labels]
        trackers = self._track(artists)
        # Placing blanks a label whose subject is out of view, so its own words are put back.
        words = {
            label: label.get_text() for label in self._labels if _moves(label, animation.artists)
        }

        def draw(many: Sequence[Values]) -> list[_Drawn]:
            self._arrange()
            frames, choices = [], []
            for values in many:
                for label, text in words.items():
                    label.set_text(text)
                animation.update(*values)
                frames.append([*map(pose_of, artists)])
                choices.append({label: Choices(label) for label in words})
            return [
                _Drawn(
                    _strings(trackers, poses), ink(artists, poses) if self._labels else NO_INK, own
                )
                for poses, own in zip(on_page(artists, frames), choices, strict=True)
            ]

        drawn = remembering(draw) if self._labels else draw
        self._add_source(
            animation.sliders, trackers, lambda many: [each.strings for each in drawn(many)]
        )
        return drawn

    def _follow_labels(self, settings: Settings) -> None:
        on_figure: dict[str, Any] = {"transform": self._ax.figure.transFigure}
        self._leaders = [
            self._ax.plot([], [], color=label.get_color(), linewidth=0.6, **on_figure)[0]
            for label in self._labels
        ]
        for label in self._labels:
            label.set(ha="center", va="center", **on_figure)
        self.show(settings)
        artists = [*self._labels, *self._leaders]
        trackers = self._track(artists)

        def posed(values: Values) -> list[Pose]:
            self._place_labels(dict(zip(self._sliders, values, strict=True)))
            return [*map(pose_of, artists)]

        def frames(many: Sequence[Values]) -> list[list[str]]:
            return [_strings(trackers, poses) for poses in on_page(artists, [*map(posed, many)])]

        self._add_source(self._sliders, trackers, frames)

    def _place_labels(self, settings: Settings) -> None:
        taken, choices = [self._still_ink], dict(self._still_choices)
        for animation, drawn in zip(self._animations, self._drawn, strict=True):
            [now] = drawn([tuple(settings[name] for name in animation.sliders)])
            taken.append(now.ink)
            choices |= now.choices
        size = self._ax.figure.bbox.size
        for label, leader in zip(self._labels, self._leaders, strict=True):
            place = choices[label].best(np.concatenate(taken))
            taken.append(place.ink)
            label.set_text(place.text)
            label.set_position(tuple(place.middle / size))
            leader.set_data(*(place.leader / size).T)


def _moves(label: Label, artists: Any) -> bool:
    return any(artist is label or artist is label.subject for artist in artists)


def _strings(trackers: Sequence[Tracker], poses: Sequence[Pose]) -> list[str]:
    return [text for each, pose in zip(trackers, poses, strict=True) for text in each.strings(pose)]
