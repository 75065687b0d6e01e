"""Three predictors flatten to a pancake, which shows only when it is turned edge on."""

from functools import lru_cache

import numpy as np
import pandas as pd
from matplotlib.patches import Polygon

from stewart_widgets.analysis.diagnostics import Diagnostics, diagnose
from stewart_widgets.datasets.synthetic import EquallyCorrelated
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.numbers import fixed, short
from stewart_widgets.numerics.arrays import Floats
from stewart_widgets.numerics.geometry import seen_from, with_correlations
from stewart_widgets.numerics.pair import direction
from stewart_widgets.views.plots import style
from stewart_widgets.views.plots.bars import NumberedBars
from stewart_widgets.views.plots.labels import Label
from stewart_widgets.widgets.engine.base import Between, Contents, SliderWidget
from stewart_widgets.widgets.engine.blocks import Reading
from stewart_widgets.widgets.engine.controls import Jump, Slider
from stewart_widgets.widgets.engine.panel import Panel
from stewart_widgets.widgets.lessons.space import bare_panel

ROWS = 70
TURNS = tuple(range(0, 361, 10))
FLATNESS = (0, 0.3, 0.6, 0.8, 0.9, 0.95, 0.99, 0.999)
BOTH = ("r_squared", "turn")
# The pancake's long and short axes. From this height the eye is in its plane at a turn of EDGE_ON.
IN_PLANE = np.array([[0.5, 0.5, 0.5**0.5], [0.5**0.5, -(0.5**0.5), 0]])
EDGE_ON, FACE_ON = 110, 220
ELEVATION = float(np.degrees(np.arctan(np.cos(np.radians(EDGE_ON - 45)))))
REACH = 3.3


@documented
class PancakeLab(SliderWidget):
    """Flatten a cloud of three predictors, and turn it until the dependency shows.

    The data are synthetic. x1 and x2 are uncorrelated and x3 is nearly their sum, so no
    correlation passes 0.71 however flat the cloud is.

    Parameters
    ----------
    turn : float, default 150
        The direction of the eye round the x3 axis, from 0 to 360 degrees.
    r_squared : float, default 0.99
        The R² of x3 on x1 and x2, from 0 to 0.999.
    $lesson_seed

    Attributes
    ----------
    turn : float
    r_squared : float
    data : DataFrame
    diagnostics : Diagnostics

    Methods
    -------
    $widget_methods

    Raises
    ------
    $bad_setting

    See Also
    --------
    EigenLab : The same, with two predictors.

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> sw.PancakeLab(r_squared=0.99).diagnostics.vif.round(1).tolist()
    [50.5, 50.5, 100.0]
    """

    turn = Between("turn", TURNS[0], TURNS[-1])
    r_squared = Between("r_squared", FLATNESS[0], FLATNESS[-1])

    def __init__(self, turn: float = 150, r_squared: float = 0.99, *, seed: int = 1) -> None:
        self._source = EquallyCorrelated(ROWS, 3, seed)
        self._diagnose = lru_cache(maxsize=32)(
            lambda r_squared: diagnose(self._frame(r_squared), scaling="correlation")
        )
        super().__init__(turn=turn, r_squared=r_squared)

    @property
    def data(self) -> pd.DataFrame:
        """The three synthetic predictors at the present R²."""
        return self._frame(self.r_squared)

    @property
    def diagnostics(self) -> Diagnostics:
        """Their diagnosis, on the correlation scale."""
        return diagnose(self.data, scaling="correlation")

    def contents(self) -> Contents:
        views = [Jump("edge on", EDGE_ON), Jump("face on", FACE_ON)]
        controls = [
            Slider("turn", "Turn in degrees", TURNS, views, "View"),
            Slider("r_squared", "R² of x3 on the rest", FLATNESS),
        ]
        blocks = [self._cloud(), self._spreads(), Reading(["r_squared"], self._reading)]
        return Contents("Pancake lab", controls, blocks, [self._note])

    @property
    def _note(self) -> str:
        return f"Synthetic data (seed {self._source.seed}): {ROWS} rows, each predictor with sd 1."

    def _points(self, r_squared: float) -> Floats:
        r = (r_squared / 2) ** 0.5
        matrix = np.array([[1, 0, r], [0, 1, r], [r, r, 1]])
        return with_correlations(self._source.rows(0)[:, :3], matrix)

    def _frame(self, r_squared: float) -> pd.DataFrame:
        frame = pd.DataFrame(self._points(r_squared), columns=self._source.names)
        frame.attrs["note"] = self._note
        return frame

    def _cloud(self) -> Panel:
        panel = bare_panel(
            "The three predictors as a cloud in space, with the plane that lies nearest to it",
            "The cloud: drag to turn it",
            (0, 0),
            3.7,
        )
        ax, names = panel.ax, self._source.names
        rim = direction(np.linspace(0, 360, 37)) * (REACH, 0.75 * REACH) @ IN_PLANE
        disc = Polygon(rim[:, :2], color=style.PALETTE[0], alpha=0.13, linewidth=0)
        ax.add_artist(disc)
        axes = [ax.plot([], [], color=style.MUTED, linewidth=0.8)[0] for _ in names]
        labels = [Label(ax, name, side=(1, 1)) for name in names]
        (dots,) = ax.plot([], [], "o", markersize=3.8, color=style.PALETTE[0], alpha=0.85)
        for name, axis, label in zip(names, axes, labels, strict=True):
            panel.name(name, axis, label)

        def look(turn: float) -> None:
            disc.set_xy(seen_from(rim, turn, ELEVATION))
            tips = seen_from(REACH * np.eye(3), turn, ELEVATION)
            for axis, label, tip in zip(axes, labels, tips, strict=True):
                axis.set_data(*np.outer(tip, [-1, 1]))
                label.subject = tip

        def scatter(r_squared: float, turn: float) -> None:
            dots.set_data(*seen_from(self._points(r_squared), turn, ELEVATION).T)

        panel.animate(["turn"], [disc, *axes, *labels], look)
        panel.animate(BOTH, [dots], scatter)
        return panel

    def _spreads(self) -> Panel:
        panel = Panel("The three eigenvalues: the cloud's variance along each of its own axes")
        ax = panel.ax
        ax.set(ylim=(0, 2.3), yticks=[0, 1, 2])
        colours = [style.MUTED, style.MUTED, style.PALETTE[1]]
        bars = NumberedBars(ax, ["length", "width", "thickness"], colours)
        style.name_axes(ax, "Its three eigenvalues", y="variance along that axis")
        panel.animate(
            ["r_squared"],
            bars.artists,
            lambda r2: bars.set(self._diagnose(r2).eigenvalues.tolist()),
        )
        return panel

    def _reading(self, r_squared: float) -> str:
        found, (x1, _, x3) = self._diagnose(r_squared), self._points(r_squared).T
        return (
            f"The largest correlation is {fixed(x1 @ x3 / ROWS, 2)}. The VIF of x3 is "
            f"{short(found.vif['x3'], 3)}, and the cloud's length is "
            f"{short(found.condition_number, 3)} times its thickness."
        )
