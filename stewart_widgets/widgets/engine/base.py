"""The base of every slider widget."""

import base64
import gc
import json
import os
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

import anywidget
import matplotlib
import traitlets

from stewart_widgets.errors import StewartError, number_between, unknown_name
from stewart_widgets.formatting.docstrings import ListsDocumented, documented
from stewart_widgets.formatting.page import page_html
from stewart_widgets.saving import refuse_existing, write_file
from stewart_widgets.widgets.engine.blocks import Block, still_text
from stewart_widgets.widgets.engine.controls import Slider, Switch, value_label
from stewart_widgets.widgets.engine.notebook import Copied, SavedCopy, for_a_page, watch_boxes
from stewart_widgets.widgets.engine.panel import Panel, still_picture
from stewart_widgets.widgets.engine.state import State, asset

# An echo of one step would undo the next, which the browser paints before it sends it.
SET_BY_THE_BROWSER = {"sync": True, "echo_update": False}


class Between(traitlets.Float):
    """A slider's trait: a number in a range, shared with the browser."""

    def __init__(self, label: str, least: float, most: float) -> None:
        super().__init__(least, help="A trait, which follows its slider and moves it.")
        self.tag(**SET_BY_THE_BROWSER)
        self._rule = label, least, most

    def validate(self, obj: Any, value: Any) -> float:
        label, least, most = self._rule
        number = number_between(label, value, least, most)
        obj.check(self.name, number)
        return number


class OneOf(traitlets.Unicode):
    """A switch's trait, shared with the browser."""

    def __init__(self, *options: str) -> None:
        super().__init__(options[0], help="A trait, which follows its switch and moves it.")
        self.tag(**SET_BY_THE_BROWSER)
        self._options = options

    def validate(self, obj: Any, value: Any) -> str:
        if value not in self._options:
            raise unknown_name(str(self.name), value, self._options)
        obj.check(self.name, value)
        return str(value)


@dataclass(frozen=True)
class Contents:
    """What a widget shows. Blocks appear by region: figures, then readings, then tables."""

    title: str
    controls: Sequence[Slider | Switch]
    blocks: Sequence[Block]
    notes: Sequence[str] = ()


def _house_style() -> AbstractContextManager[None]:
    """Matplotlib's defaults, whatever style the user has chosen for their own figures."""
    defaults = {
        key: value for key, value in matplotlib.rcParamsDefault.items() if key.startswith(_DRAWING)
    }
    return matplotlib.rc_context(defaults)


@contextmanager
def _no_collection() -> Iterator[None]:
    """Figures and frames are many small objects that stay, so a search for garbage is wasted."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


_DRAWING = (
    "axes.",
    "figure.",
    "font.",
    "grid.",
    "lines.",
    "patch.",
    "path.",
    "svg.",
    "text.",
    "xtick.",
    "ytick.",
)
# A kernel may handle the browser's messages on another thread, and figures have state.
_ONE_AT_A_TIME = threading.RLock()
_SHARED = "".join(map(asset, ["typed.js", "gestures.js", "highlight.js", "widget.js"]))
_KERNELLESS = _SHARED + asset("links.js") + asset("kernelless.js")


class SliderWidget(ListsDocumented, Copied, anywidget.AnyWidget):
    """A widget whose sliders work with a kernel, and on prepared values without one.

    A subclass declares a `Between` or `OneOf` trait for each control, implements `contents`,
    and passes the traits' first values to ``__init__``.
    """

    _esm = _SHARED + asset("kernel.js")
    _copy_id = traitlets.Unicode().tag(sync=True)
    _packed = traitlets.Unicode().tag(sync=True)
    _exact = traitlets.Dict().tag(sync=True)
    _error = traitlets.Unicode().tag(**SET_BY_THE_BROWSER)

    def __init__(self, **initial: Any) -> None:
        self.saved_copy = SavedCopy(self)
        try:
            super().__init__(_copy_id=self.saved_copy.id, **initial)
            with _house_style(), _no_collection():
                shown = self.contents()
                settings = {each.name: getattr(self, each.name) for each in shown.controls}
                self._state = State(
                    shown.title, shown.controls, shown.blocks, shown.notes, settings
                )
                self._prepared = self._state.values(settings)
                self._packed = self._state.packed(self._prepared)
        except BaseException:
            self.close()
            raise
        self.observe(self._compute_exactly, list(settings))
        self.observe(self.saved_copy.refresh_after_cell, list(settings))
        self.on_msg(self._settle)
        watch_boxes()

    def contents(self) -> Contents:
        raise NotImplementedError

    def check(self, name: str, value: Any) -> None:
        """Raise StewartError for a value that this widget's data cannot have.

        It runs before the trait changes; traitlets would not undo a change after a StewartError.
        """

    @documented
    def html(self, *, picture: bool = True) -> str:
        """Make a self-contained HTML fragment, at the present settings, that works offline.

        Parameters
        ----------
        picture : bool, default True
            Where scripts cannot run the fragment shows the tables, and if true a still picture.

        Returns
        -------
        str
            HTML to put inside a page of your own.

        See Also
        --------
        save_html : Writes a whole page.

        Examples
        --------
        >>> import stewart_widgets as sw
        >>> sw.AngleLab().html(picture=False)[:27]
        '<div class="stewart-widget"'
        """
        return self._html(self._picture() if picture else "", "page")

    @documented
    def save_html(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> Path:
        """Write one self-contained page whose sliders work offline.

        Parameters
        ----------
        path : str or path
            The file to write.
        $overwrite

        Returns
        -------
        pathlib.Path
            The file that was written.

        Raises
        ------
        StewartError
            If the file is already there and `overwrite` is false, or it cannot be written.

        Examples
        --------
        >>> import tempfile
        >>> import stewart_widgets as sw
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     sw.AngleLab().save_html(f"{folder}/angle.html").name
        'angle.html'
        """
        refuse_existing(path, overwrite=overwrite)
        return write_file(path, page_html(self._state.title, self.html()), overwrite=overwrite)

    def set_state(self, sync_data: Mapping[str, Any]) -> None:
        """A value that the browser sends and Python refuses is explained there, and undone."""
        try:
            super().set_state(sync_data)
        except StewartError as refusal:
            self.send_state(list(self._settings))
            self._error = ""  # so that the same refusal twice is still a change
            self._error = str(refusal)

    def close(self) -> None:
        if self.comm is not None:
            self.saved_copy.clear()
            self.layout.close()
        super().close()

    def __repr__(self) -> str:
        names = self._settings if hasattr(self, "_state") else {}
        return f"{type(self).__name__}({', '.join(f'{k}={v!r}' for k, v in names.items())})"

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        data, metadata = self._live_view()
        picture = self._picture()
        html = self._html(picture, "page" if for_a_page() else "output")
        return {**data, "text/html": html, "image/png": picture}, metadata

    def _live_view(self) -> tuple[dict[str, Any], dict[str, Any]]:
        return anywidget.AnyWidget._repr_mimebundle_(self) or ({}, {})

    def _settle(self, _: object, message: Mapping[str, Any], buffers: object) -> None:
        """The browser has come to rest: take its last settings, save them, and answer."""
        if "settled" in message:
            if any(getattr(self, name) != value for name, value in message["settings"].items()):
                self.set_state(message["settings"])
            self.send({"heard": message["settled"]})
            self.saved_copy.refresh(picture=message["picture"])
            if message["picture"]:
                self.send({"kept": True})

    @property
    def _settings(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in self._state.controls}

    def _visible(self, block: Block) -> bool:
        return all(getattr(self, name) == value for name, value in block.when.items())

    def _compute_exactly(self, _: object) -> None:
        """Send the strings for values that were not prepared."""
        self._error = ""
        settings, state = self._settings, self._state
        loose = {name for name, values in self._prepared.items() if settings[name] not in values}
        if not loose:
            return
        try:
            with _ONE_AT_A_TIME:
                frames = [
                    source.at(settings)
                    if loose & {*source.sliders} and self._visible(state.blocks[at])
                    else None
                    for at, source in state.sources
                ]
        except Exception as fault:
            self._error = str(fault) if isinstance(fault, StewartError) else repr(fault)
        else:
            labels = {name: value_label(settings[name]) for name in loose}
            self._exact = {"settings": settings, "labels": labels, "frames": frames}

    def _caption(self) -> str:
        said = [
            f"{each.label} = {value_label(value)}"
            if isinstance(each, Slider)
            else f"{each.label}: {each.options[value]}"
            for each, value in zip(self._state.controls, self._settings.values(), strict=True)
            if isinstance(each, Slider) or len(each.options) > 1
        ]
        return f"{self._state.title} ({'; '.join(said)})."

    def _picture(self) -> str:
        panels = [
            each for each in self._state.blocks if isinstance(each, Panel) and self._visible(each)
        ]
        caption = " ".join([self._caption(), *self._state.notes])
        with _ONE_AT_A_TIME:
            return base64.b64encode(still_picture(panels, self._settings, caption)).decode()

    def _tables(self) -> str:
        blocks = [block for block in self._state.blocks if self._visible(block)]
        blocks.sort(key=lambda block: block.region == "tables")
        return "".join([*(block.still(self._settings) for block in blocks), still_text(_STILL)])

    def _packed_now(self) -> str:
        """With the present settings among the prepared values."""
        values = self._state.values(self._settings)
        with _ONE_AT_A_TIME:
            return self._packed if values == self._prepared else self._state.packed(values)

    def _script(self) -> str:
        arguments = json.dumps([self._copy_id, self._settings, self._packed_now()])
        return f"{{{_KERNELLESS}\nmountCopy(...{arguments});}}"

    def _html(self, picture: str, place: str) -> str:
        """The script replaces the still content; where scripts are stripped, that stays."""
        image = (
            f'<img src="data:image/png;base64,{picture}" alt="{escape(self._caption())}" '
            'style="max-width:100%">'
        )
        return (
            f'<div class="stewart-widget" data-place="{place}" '
            f'data-stewart-packed="{self._packed_now()}" '
            f'data-settings="{escape(json.dumps(self._settings))}">'
            f"{image if picture else ''}{self._tables()}</div>"
            f'<script type="module">{_KERNELLESS}\nmountFragments();</script>'
        )


_STILL = "This is a still picture. Run the cell, or allow scripts, to use the sliders."
