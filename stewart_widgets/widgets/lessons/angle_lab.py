"""Two columns as arrows: the Stewart index is 1/sin²θ, and λ opens the angle."""

import numpy as np

from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.numbers import fixed, short
from stewart_widgets.numerics.arrays import Floats
from stewart_widgets.numerics.geometry import index_at_angle, stacked_angle
from stewart_widgets.numerics.pair import direction
from stewart_widgets.views.plots import style
from stewart_widgets.views.plots.labels import Label
from stewart_widgets.widgets.correlation_lab import BOTH, RHO, RHO_STOPS, rho_trait
from stewart_widgets.widgets.engine.base import Contents, SliderWidget
from stewart_widgets.widgets.engine.blocks import Reading
from stewart_widgets.widgets.engine.controls import Slider
from stewart_widgets.widgets.engine.panel import Panel
from stewart_widgets.widgets.lessons import planes
from stewart_widgets.widgets.lessons.space import apart, bare_panel
from stewart_widgets.widgets.ridge_blocks import LAMBDA, lambda_trait

LAMBDA_STOPS = (*planes.LAMBDA_STOPS, 2, 5, 10)
COLUMN, OTHER, RESIDUAL = style.PALETTE[0], style.PALETTE[2], style.PALETTE[1]


@documented
class AngleLab(SliderWidget):
    """Close the angle θ between two columns, and let ridge open it again: k² = 1/sin²θ.

    Two centred columns of length 1 have cos θ = ρ. Ridge adds λ to each squared length and
    nothing to their inner product, so that cos θ = ρ/(1 + λ).

    Parameters
    ----------
    rho : float, default 0.9
        The correlation of the two columns, from 0 to 0.999.
    $lesson_lam

    Attributes
    ----------
    rho : float
    lam : float
    angle : float
    stewart : float

    Methods
    -------
    $widget_methods

    Raises
    ------
    $bad_setting

    See Also
    --------
    PropositionLab : What ridge does to k², on your own data.

    References
    ----------
    $stewart1987

    $rodriguez2021

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> lab = sw.AngleLab(rho=0.9, lam=0.8)
    >>> round(lab.angle, 6), round(lab.stewart, 4)
    (60.0, 1.3333)
    """

    rho = rho_trait()
    lam = lambda_trait()

    def __init__(self, rho: float = 0.9, lam: float = 0.0) -> None:
        super().__init__(rho=rho, lam=lam)

    @property
    def angle(self) -> float:
        """θ in degrees, at the present ρ and λ."""
        return stacked_angle(self.rho, self.lam)

    @property
    def stewart(self) -> float:
        """k²(λ) of either column."""
        return float(index_at_angle(self.angle))

    def contents(self) -> Contents:
        controls = [Slider("rho", RHO, RHO_STOPS), Slider("lam", LAMBDA, LAMBDA_STOPS)]
        note = "Each column is drawn at length 1. The dashed arrow and faint dot are for λ = 0."
        blocks = [_arrows(), _curve(), Reading(BOTH, _reading)]
        return Contents("Angle lab", controls, blocks, [note])


def _arrow(degrees: float) -> Floats:
    tip = direction(degrees)
    barbs = tip - 0.06 * direction([degrees - 22, degrees + 22])
    return apart([np.array([(0, 0), tip]), np.array([barbs[0], tip, barbs[1]])]).T


def _arrows() -> Panel:
    panel = bare_panel(
        "Two columns as arrows, and the residual of one on the other",
        "The angle between two columns",
        (0.62, 0.48),
        0.65,
    )
    ax = panel.ax
    ax.plot(*direction(np.linspace(0, 90, 31)).T, color=style.MUTED, linewidth=0.5, alpha=0.5)
    (other,) = ax.plot(*_arrow(0), color=OTHER, linewidth=2)
    (before,) = ax.plot([], [], color=COLUMN, linewidth=0.9, linestyle="dashed")
    (residual,) = ax.plot([], [], color=RESIDUAL, linewidth=2)
    (arc,) = ax.plot([], [], color=style.INK, linewidth=0.8)
    (column,) = ax.plot([], [], color=COLUMN, linewidth=2)
    name = Label(ax, "x1", side=(1, 1), color=COLUMN)
    panel.name("x1", column, before, name)
    panel.name("x2", other, Label(ax, "x2", (1, 0), side=(1, -1), color=OTHER))
    angle = Label(ax, "", arc, along=0.5, side=(1, 0))
    length = Label(ax, "", residual, along=0.5, side=(1, 0), color=RESIDUAL)

    def update(rho: float, lam: float) -> None:
        theta = stacked_angle(rho, lam)
        x, y = name.subject = direction(theta)
        column.set_data(*_arrow(theta))
        residual.set_data([x, x], [0, y])
        arc.set_data(*(0.2 * direction(np.linspace(0, theta, 12))).T)
        angle.set_text(f"θ = {short(theta, 3)}°")
        length.set_text(f"sin θ = {fixed(y, 2)}")

    panel.animate(["rho"], [before], lambda rho: before.set_data(*_arrow(stacked_angle(rho, 0))))
    panel.animate(BOTH, [column, residual, arc, name, angle, length], update)
    panel.drag("rho", lambda rho: [direction(stacked_angle(rho, 0))])
    return panel


def _curve() -> Panel:
    panel = Panel("The Stewart index against the angle")
    ax, angles = panel.ax, np.geomspace(2, 90, 60)
    ax.set(xlim=(0, 93), xticks=[0, 15, 30, 45, 60, 75, 90])
    style.log_y(ax, 1, float(index_at_angle(angles[0])))
    ax.plot(angles, index_at_angle(angles), color=style.INK, linewidth=1.2)
    style.name_axes(ax, "k² = 1/sin²θ", "angle θ in degrees", "k²")
    (before,) = ax.plot([], [], "o", color=COLUMN, markersize=6, alpha=0.35)
    (now,) = ax.plot([], [], "o", color=COLUMN, markersize=7)
    value = Label(ax, "", now, side=(1, 1), color=COLUMN)

    def update(rho: float, lam: float) -> None:
        for dot, theta in ((before, stacked_angle(rho, 0)), (now, stacked_angle(rho, lam))):
            dot.set_data([theta], [index_at_angle(theta)])
        value.set_text(f"k² = {short(float(index_at_angle(theta)), 3)}")

    panel.animate(BOTH, [before, now, value], update)
    panel.drag("lam")
    return panel


def _reading(rho: float, lam: float) -> str:
    start, theta = stacked_angle(rho, 0), stacked_angle(rho, lam)
    opened = f", which λ = {short(lam)} opens to {short(theta, 3)}°" * bool(lam and rho)
    return (
        f"The columns are {short(start, 3)}° apart{opened}. The part of x1 that x2 cannot supply "
        f"has length sin θ, so k² is {short(float(index_at_angle(theta)), 3)}."
    )
