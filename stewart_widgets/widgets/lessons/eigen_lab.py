"""A line turns through a cloud of points: the spread is greatest and least on eigenvectors."""

import numpy as np
import pandas as pd

from stewart_widgets.datasets.synthetic import EquallyCorrelated
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.numbers import fixed, short
from stewart_widgets.numerics.arrays import Floats
from stewart_widgets.numerics.pair import Pair, direction
from stewart_widgets.views.plots import style
from stewart_widgets.views.plots.labels import Label
from stewart_widgets.widgets.correlation_lab import RHO, RHO_STOPS, rho_trait
from stewart_widgets.widgets.engine.base import Between, Contents, SliderWidget
from stewart_widgets.widgets.engine.blocks import Reading
from stewart_widgets.widgets.engine.controls import Slider
from stewart_widgets.widgets.engine.panel import Panel
from stewart_widgets.widgets.lessons import planes
from stewart_widgets.widgets.lessons.space import apart
from stewart_widgets.widgets.ridge_blocks import follow

ANGLES = np.arange(-90.0, 91.0, 15.0)
WIDEST, THINNEST = 45.0, -45.0
BOTH = ("rho", "angle")
SHADOW = style.PALETTE[1]


@documented
class EigenLab(SliderWidget):
    """Combine two predictors with weights that turn, and find the combination that barely varies.

    At angle θ the combination is cos θ·x1 + sin θ·x2. Its greatest and least variances are the
    eigenvalues of the correlation matrix, 1 + ρ and 1 − ρ. The data are synthetic.

    Parameters
    ----------
    angle : float, default -45
        The angle θ in degrees, from −90 to 90.
    rho : float, default 0.9
        The correlation of the two predictors, from 0 to 0.999.
    $lesson_seed

    Attributes
    ----------
    angle : float
    rho : float
    data : DataFrame
    variance : float

    Methods
    -------
    $widget_methods

    Raises
    ------
    $bad_setting

    See Also
    --------
    PancakeLab : The same, with three predictors.
    pcr : Regression without the combinations that barely vary.

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> round(sw.EigenLab(angle=-45, rho=0.9).variance, 6)
    0.1
    """

    angle = Between("angle", ANGLES[0], ANGLES[-1])
    rho = rho_trait()

    def __init__(self, angle: float = THINNEST, rho: float = 0.9, *, seed: int = 1) -> None:
        self._source = EquallyCorrelated(planes.ROWS, 2, seed)
        super().__init__(angle=angle, rho=rho)

    @property
    def data(self) -> pd.DataFrame:
        """The two synthetic predictors at the present ρ."""
        return self._source.frame(self.rho).drop(columns="y")

    @property
    def variance(self) -> float:
        """Of the combination at the present angle, with divisor n."""
        return float(_variance(self.rho, self.angle))

    def contents(self) -> Contents:
        controls = [
            Slider("angle", "Angle in degrees", ANGLES.tolist()),
            Slider("rho", RHO, RHO_STOPS),
        ]
        note = f"Synthetic data (seed {self._source.seed}): {planes.ROWS} rows, each sd 1."
        blocks = [self._shadow(), _curve(), Reading(BOTH, _reading)]
        return Contents("Eigenvalue lab", controls, blocks, [note])

    def _shadow(self) -> Panel:
        panel = planes.data_cloud(
            self._source,
            "The two predictors, and their shadow on a line through the centre",
            "The data and their shadow on a line",
        )
        (line,) = panel.ax.plot([], [], color=SHADOW, linewidth=0.8)
        (rays,) = panel.ax.plot([], [], color=style.MUTED, linewidth=0.5, alpha=0.5, zorder=1)
        (dots,) = panel.ax.plot([], [], "o", markersize=4, color=SHADOW)

        def cast(rho: float, angle: float) -> None:
            weights, points = direction(angle), self._source.rows(rho)[:, :2]
            shadows = np.outer(points @ weights, weights)
            dots.set_data(*shadows.T)
            rays.set_data(*apart(np.stack([points, shadows], axis=1)).T)

        panel.animate(
            ["angle"], [line], lambda angle: line.set_data(*np.outer(direction(angle), [-6, 6]))
        )
        panel.animate(BOTH, [rays, dots], cast)
        panel.drag("angle", lambda angle: np.outer([-2, 2], direction(angle)))
        return panel


def _variance(rho: float, angles: Floats | float) -> Floats:
    return Pair(rho).variance(direction(angles))


def _curve() -> Panel:
    panel = Panel("The variance of the shadow against the angle, with the two eigenvalues marked")
    ax, angles = panel.ax, np.linspace(ANGLES[0], ANGLES[-1], 73)
    ax.set(xlim=(-92, 92), ylim=(-0.4, 2.45), xticks=ANGLES[::3], yticks=[0, 1, 2])
    ax.axhline(0, color=style.MUTED, linewidth=0.6)
    style.name_axes(ax, "The variance of the shadow", "angle in degrees", "variance")
    (curve,) = ax.plot([], [], color=SHADOW, linewidth=1.7)
    top, bottom = Label(ax, "", side=(1, 1)), Label(ax, "", side=(1, -1))
    (ends,) = ax.plot([], [], "o", color=style.INK, markersize=3, zorder=3)

    def update(rho: float) -> None:
        curve.set_data(angles, _variance(rho, angles))
        greatest, least = Pair(rho).eigenvalues
        ends.set_data([WIDEST, THINNEST], [greatest, least])
        top.subject, bottom.subject = (WIDEST, greatest), (THINNEST, least)
        top.set_text(f"e₁ = {short(greatest)}")
        bottom.set_text(f"e₂ = {short(least)}")

    panel.animate(["rho"], [curve, ends, top, bottom], update)
    follow(panel, [{"color": SHADOW}], BOTH, lambda *both: np.atleast_1d(_variance(*both)))
    return panel


def _reading(rho: float, angle: float) -> str:
    first, second = direction(angle)
    combination = f"{fixed(first, 2)}·x1 {'−' if second < 0 else '+'} {fixed(abs(second), 2)}·x2"
    extremes = {
        WIDEST: "No combination varies more: its weights are the first eigenvector.",
        THINNEST: "No combination varies less: its weights are the last eigenvector.",
    }
    remark = extremes.get(angle, "") if rho else "With no correlation, every angle gives the same."
    return f"{combination} has variance {short(float(_variance(rho, angle)), 3)}. {remark}".strip()
