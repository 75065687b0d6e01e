"""A tiny change in two correlations, and what it does to two slopes."""

import numpy as np
import pandas as pd

from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.numbers import fixed, short
from stewart_widgets.formatting.tables import Table, cells
from stewart_widgets.numerics.arrays import Floats
from stewart_widgets.numerics.pair import Pair
from stewart_widgets.views.plots import style
from stewart_widgets.views.plots.labels import Label
from stewart_widgets.views.plots.lines import LabelledLines, level
from stewart_widgets.widgets.correlation_lab import BOTH, RHO
from stewart_widgets.widgets.engine.base import Between, Contents, SliderWidget
from stewart_widgets.widgets.engine.blocks import LiveTable, Reading
from stewart_widgets.widgets.engine.controls import Slider
from stewart_widgets.widgets.engine.panel import Panel
from stewart_widgets.widgets.lessons.planes import (
    LAMBDA_STOPS,
    mark_truth,
    plane,
    rho_stops,
    stretch_near_one,
)
from stewart_widgets.widgets.ridge_blocks import LAMBDA, follow_lines, lambda_trait

TRUTH = np.array([0.25, 0.15])
NUDGE = np.array([0.01, -0.01])
NAMES = ["x1", "x2"]
MOST_RHO = 0.995


def _correlations(rho: float) -> Floats:
    return Pair(rho).matrix @ TRUTH + NUDGE


def _after(rho: float, lam: float) -> Floats:
    return Pair(rho).slopes(_correlations(rho), lam)


def _columns(rho: float, lam: float) -> dict[str, Floats]:
    return {
        "true": TRUTH,
        "before": Pair(rho).expected_slopes(TRUTH, lam),
        "after": _after(rho, lam),
    }


@documented
class NudgeLab(SliderWidget):
    """Move two correlations with y by +0.01 and −0.01, and watch the slopes.

    The true standardised slopes are 0.25 and 0.15, as in the example of DeMaris (2004). The
    estimate is (R + λI)⁻¹r, so the nudge moves each slope by 0.01/(1 − ρ + λ).

    Parameters
    ----------
    rho : float, default 0.995
        The correlation of the two predictors, from 0 to 0.995.
    $lesson_lam

    Attributes
    ----------
    rho : float
    lam : float
    slopes : DataFrame

    Methods
    -------
    $widget_methods

    Raises
    ------
    $bad_setting

    See Also
    --------
    TableLab : Changes a correlation in a published table.

    References
    ----------
    $demaris2004

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> sw.NudgeLab(rho=0.995).slopes["after"].round(2).tolist()
    [2.25, -1.85]
    """

    rho = Between("ρ (rho)", 0, MOST_RHO)
    lam = lambda_trait()

    def __init__(self, rho: float = MOST_RHO, lam: float = 0.0) -> None:
        super().__init__(rho=rho, lam=lam)

    @property
    def slopes(self) -> pd.DataFrame:
        """The ``true`` slopes, and the estimates ``before`` and ``after`` the nudge."""
        return pd.DataFrame(_columns(self.rho, self.lam), NAMES)

    def contents(self) -> Contents:
        controls = [Slider("rho", RHO, rho_stops(MOST_RHO)), Slider("lam", LAMBDA, LAMBDA_STOPS)]
        blocks = [_equations(), _curves(), Reading(BOTH, _reading), LiveTable(BOTH, _table)]
        return Contents("Nudge lab", controls, blocks, ["A worked example, with no real data."])


def _equations() -> Panel:
    panel = plane(
        "The two normal equations as lines, which cross at the estimate",
        ("Two equations, one crossing", "slope of x1", "slope of x2"),
        (0.9, -0.65),
        1.55,
    )
    ax, looks = panel.ax, [style.line_style(0), {**style.line_style(1), "linestyle": "dashed"}]
    # A thin line on a broad one, so that both show where they all but coincide.
    lines = [
        *ax.plot([], [], linewidth=4, alpha=0.4, **looks[0]),
        *ax.plot([], [], linewidth=1.3, **looks[1]),
    ]
    for name, line, look, side in zip(NAMES, lines, looks, [(1, 1), (-1, -1)], strict=True):
        words = Label(ax, f"equation of {name}", line, along=0.1, side=side, color=look["color"])
        panel.name(name, line, words)
    mark_truth(panel, TRUTH)
    (dot,) = ax.plot([], [], "o", color=style.INK, markersize=6)
    Label(ax, "estimate", dot, side=(-1, -1))

    def update(rho: float, lam: float) -> None:
        estimate = _after(rho, lam)
        for line, (a, b) in zip(lines, Pair(rho).matrix + lam * np.eye(2), strict=True):
            along = np.array([b, -a]) / np.hypot(a, b)
            line.set_data(*(estimate + np.outer([-6, 6], along)).T)
        dot.set_data(*estimate[:, None])

    panel.animate(BOTH, [*lines, dot], update)
    return panel


def _curves() -> Panel:
    panel = Panel("Each slope after the nudge against ρ, with its true value as a dotted line")
    ax, rhos = panel.ax, 1 - np.geomspace(1, 1 - MOST_RHO, 40)

    def heights(lam: float) -> Floats:
        return np.array([_after(rho, lam) for rho in rhos])

    ax.set(xlim=(0, MOST_RHO), ylim=(-2.1, 2.5))
    stretch_near_one(ax, [0, 0.5, 0.8, 0.95, 0.98, MOST_RHO])
    lines = LabelledLines(ax, rhos, heights(0.0), NAMES, on_right=True)
    for value, look in zip(TRUTH, lines.styles, strict=True):
        level(ax, value, color=look["color"], linestyle="dotted")
    level(ax, 0, linestyle="solid", linewidth=0.6)
    style.name_axes(
        ax, "The slopes after the nudge", "ρ (stretched near 1)", "slope (truth dotted)"
    )
    panel.animate(["lam"], lines.artists, lambda lam: lines.set(heights(lam)))
    follow_lines(panel, lines, ("lam", "rho"), lambda lam, rho: _after(rho, lam))
    return panel


def _reading(rho: float, lam: float) -> str:
    moved = short(Pair(rho).slopes(NUDGE, lam)[0], 3)
    sign = "the wrong" if _after(rho, lam)[1] < 0 else "the right"
    angle = short(90 - 2 * np.degrees(np.arctan(rho / (1 + lam))), 2)
    return (
        f"The lines cross at {angle}°. A nudge of {short(NUDGE[0])} moves each slope by {moved}, "
        f"and x2 has {sign} sign."
    )


def _table(rho: float, lam: float) -> Table:
    true, before, after = _columns(rho, lam).values()
    columns = {"true slope": true, "before nudge": before, "after nudge": after}
    shown = {name: cells(values, lambda value: fixed(value, 4)) for name, values in columns.items()}
    return Table.of("Standardised slopes", "variable", NAMES, shown)
