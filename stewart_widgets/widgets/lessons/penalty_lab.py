"""Ridge is where a contour of the residual sum of squares touches a circle round zero."""

import numpy as np
import pandas as pd
from matplotlib.patches import Polygon

from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.numbers import fixed, short
from stewart_widgets.numerics.arrays import Floats
from stewart_widgets.numerics.pair import Pair, direction
from stewart_widgets.numerics.search import round_grid
from stewart_widgets.views.plots import style, traces
from stewart_widgets.views.plots.confidence import ellipse_outline
from stewart_widgets.views.plots.labels import Label
from stewart_widgets.views.plots.lines import LabelledLines, level
from stewart_widgets.widgets.correlation_lab import BOTH, RHO
from stewart_widgets.widgets.engine.base import Between, Contents, SliderWidget
from stewart_widgets.widgets.engine.blocks import Reading
from stewart_widgets.widgets.engine.controls import Slider
from stewart_widgets.widgets.engine.panel import Panel
from stewart_widgets.widgets.lessons import planes
from stewart_widgets.widgets.ridge_blocks import LAMBDA, follow_lines, lambda_trait

LEAST_SQUARES = np.array([2.0, -0.6])
NAMES = ["x1", "x2"]
RHO_STOPS = (0, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99)
LAMBDA_STOPS = np.r_[0.0, round_grid(1e-3, 10, most=24)]
CONTOURS = (0.25, 0.5, 0.75, 1.0)  # the root of the rise in the mean squared residual
FIT, PENALTY = style.PALETTE[3], style.PALETTE[2]


def _slopes(rho: float, lam: float) -> Floats:
    return Pair(rho).expected_slopes(LEAST_SQUARES, lam)


def _rise(rho: float, lam: float) -> float:
    """In the mean squared residual: (b − b̂)'R(b − b̂)."""
    return float(Pair(rho).variance(_slopes(rho, lam) - LEAST_SQUARES))


def _path(rho: float) -> Floats:
    return np.array([_slopes(rho, lam) for lam in LAMBDA_STOPS])


def _contour(rho: float, radius: float) -> Floats:
    return ellipse_outline(LEAST_SQUARES, Pair(rho).slope_covariance(0), radius, 73)


@documented
class PenaltyLab(SliderWidget):
    """Shrink a circle round zero, and find the best fit that it still holds.

    Two predictors with sd 1 have least-squares slopes 2 and −0.6. Slopes that fit equally well
    lie on an ellipse round that point, and ridge is where one of those touches the circle.

    Parameters
    ----------
    lam : float, default 0.2
        The ridge constant, on the correlation scale.
    rho : float, default 0.9
        The correlation of the two predictors, from 0 to 0.99.

    Attributes
    ----------
    lam : float
    rho : float
    slopes : Series

    Methods
    -------
    $widget_methods

    Raises
    ------
    $bad_setting

    See Also
    --------
    BiasVarianceLab : What the shrinking gains and costs.

    References
    ----------
    $hoerl1970

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> sw.PenaltyLab(lam=1, rho=0).slopes.round(6).tolist()  # halves each slope
    [1.0, -0.3]
    """

    lam = lambda_trait()
    rho = Between("ρ (rho)", 0, RHO_STOPS[-1])

    def __init__(self, lam: float = 0.2, rho: float = 0.9) -> None:
        super().__init__(lam=lam, rho=rho)

    @property
    def slopes(self) -> pd.Series:
        """The ridge slopes at the present λ and ρ."""
        return pd.Series(_slopes(self.rho, self.lam), NAMES, name="ridge")

    def contents(self) -> Contents:
        controls = [Slider("lam", LAMBDA, LAMBDA_STOPS.tolist()), Slider("rho", RHO, RHO_STOPS)]
        note = "A worked example, with no real data. The dotted curve is the path of ridge."
        blocks = [_touching(), _trace(), Reading(BOTH, _reading)]
        return Contents("Penalty lab", controls, blocks, [note])


def _touching() -> Panel:
    panel = planes.plane(
        "Contours of the residual sum of squares, and the circle of the penalty",
        ("Where fit meets penalty", "slope of x1", "slope of x2"),
        (0.95, -0.25),
        1.7,
    )
    ax, round_ = panel.ax, direction(np.linspace(0, 360, 61))
    disc = Polygon(round_, color=PENALTY, alpha=0.12, linewidth=0)
    bands = [Polygon(round_, color=FIT, alpha=0.08, linewidth=0) for _ in CONTOURS]
    for patch in (*bands, disc):
        ax.add_artist(patch)
    (path,) = ax.plot([], [], color=style.INK, linewidth=0.9, linestyle=style.DASHES[2])
    (circle,) = ax.plot([], [], color=PENALTY, linewidth=1.5)
    (contour,) = ax.plot([], [], color=FIT, linewidth=1.5)
    (centre,) = ax.plot(*LEAST_SQUARES[:, None], "o", color=FIT, markersize=5)
    (dot,) = ax.plot([], [], "o", color=style.INK, markersize=6)
    Label(ax, "ridge", dot, side=(1, 1))
    Label(ax, "OLS", centre, side=(1, 1), color=FIT)
    Label(ax, "equal size", circle, along=0.6, side=(-1, -1), color=PENALTY)
    named = Label(ax, "", contour, along=0.3, side=(-1, -1), color=FIT)

    def shape(rho: float) -> None:
        for band, radius in zip(bands, CONTOURS, strict=True):
            band.set_xy(_contour(rho, radius))
        path.set_data(*np.vstack([_path(rho), (0, 0)]).T)

    def shrink(rho: float, lam: float) -> None:
        slopes = _slopes(rho, lam)
        disc.set_xy(np.hypot(*slopes) * round_)
        circle.set_data(*disc.get_xy().T)
        contour.set_data(*_contour(rho, _rise(rho, lam) ** 0.5).T)
        dot.set_data(*slopes[:, None])
        named.set_text("equal fit" * (lam > 0))

    panel.animate(["rho"], [*bands, path], shape)
    panel.animate(BOTH, [disc, circle, contour, dot, named], shrink)
    panel.drag("lam")
    return panel


def _trace() -> Panel:
    panel = Panel("The two slopes against λ")
    ax = panel.ax
    style.lambda_axis(ax, LAMBDA_STOPS)
    traces.linear_y(ax, LEAST_SQUARES)
    lines = LabelledLines(ax, LAMBDA_STOPS, _path(0), NAMES)
    level(ax, 0, linestyle="solid", linewidth=0.6)
    style.name_axes(ax, "The same path, as a ridge trace", traces.LAMBDA_LABEL, "slope")
    panel.animate(["rho"], lines.artists, lambda rho: lines.set(_path(rho)))
    follow_lines(panel, lines, BOTH, _slopes)
    return panel


def _reading(rho: float, lam: float) -> str:
    first, second = slopes = _slopes(rho, lam)
    return (
        f"At λ = {short(lam)} the slopes are {fixed(first, 2)} and {fixed(second, 2)}. Their "
        f"length is {np.hypot(*slopes) / np.hypot(*LEAST_SQUARES):.0%} of that of least squares, "
        f"and the mean squared residual has risen by {fixed(_rise(rho, lam))}."
    )
