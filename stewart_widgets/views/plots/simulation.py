"""Pictures of the threshold simulation."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from stewart_widgets.analysis.simulation.calibration import AUTHOR_CUTOFFS, POOLED, SEPARATING
from stewart_widgets.analysis.simulation.result import Simulation
from stewart_widgets.analysis.thresholds import AUTHOR
from stewart_widgets.errors import StewartError, number_between
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.numbers import counted, percent, short
from stewart_widgets.numerics.arrays import Floats
from stewart_widgets.numerics.bounds import (
    MODERATE_CN,
    SEVERE_CN,
    largest_stewart,
    smallest_stewart,
)
from stewart_widgets.views.plots import style
from stewart_widgets.views.plots.labels import Label
from stewart_widgets.views.plots.lines import LabelledLines, level
from stewart_widgets.views.plots.style import INK, MUTED, PALETTE

CN_REACH = 5.0  # the cloud runs from target / CN_REACH to target * CN_REACH
GROUP_NAMES = {
    "p": "columns p, intercept included",
    "n": "rows n",
    "pattern": "correlation pattern",
}


def _check(sim: Simulation) -> None:
    if not isinstance(sim, Simulation):
        raise StewartError(
            f"This plot needs the result of sw.simulate, not a {type(sim).__name__}."
        )


class DesignCloud:
    """max k² against CN near a target, on axes that hold still as p and the cut-off change.

    `set_draws` moves `dots`, `lower_bound` and `lower_label`; `set_cutoff` moves `cutoff_line`
    and `cutoff_label`.
    """

    def __init__(self, ax: Axes, target: float) -> None:
        self.target = target
        self._cn = np.geomspace(max(target / CN_REACH, 1), target * CN_REACH, 25)
        left, right = self._cn[[0, -1]]
        upper = largest_stewart(self._cn)
        ax.set_xscale("log")
        ax.set_xlim(left, right)
        style.set_ticks(ax.xaxis, style.log_ticks(left, right, most=10))
        style.log_y(ax, max(upper[0] / 10, 1), upper[-1])
        style.name_axes(ax, "Largest Stewart index against CN", "condition number (CN)", "max k²")
        self._floor = ax.get_ylim()[0]

        dot: dict[str, Any] = {
            "linestyle": "",
            "marker": "o",
            "markersize": 2.4,
            "markeredgewidth": 0,
        }
        self.dots = [ax.plot([], [], color=colour, alpha=0.6, **dot)[0] for colour in PALETTE[:2]]
        ax.axvline(target, color=MUTED, linewidth=0.8)
        (upper_bound,) = ax.plot(self._cn, upper, color=INK, linewidth=0.8)
        (self.lower_bound,) = ax.plot([], [], color=INK, linewidth=0.8, linestyle=(0, (1, 1.5)))
        (self.cutoff_line,) = ax.plot([], [], color=PALETTE[2], linewidth=1.6)
        place: dict[str, Any] = {"x": left * 1.03, "va": "bottom", "color": PALETTE[2]}
        self.cutoff_label = Label(ax, "", self.cutoff_line, along=0, side=(1, 1), **place)
        place = {"x": self._cn[-5], "y": upper[-5], "ha": "right", "va": "bottom"}
        Label(ax, "Kantorovich bound", upper_bound, along=0.8, side=(-1, 1), **place)
        place = {"x": right, "y": upper[0], "ha": "right", "va": "top"}
        self.lower_label = Label(
            ax, "trace bound", self.lower_bound, along=0.7, side=(1, -1), **place
        )

    def set_draws(self, draws: pd.DataFrame) -> None:
        cn, stewart = draws[["condition_number", "max_stewart"]].to_numpy().T
        in_view = (self._cn[0] <= cn) & (cn <= self._cn[-1])
        for dots, side in zip(self.dots, (cn <= self.target, cn > self.target), strict=True):
            dots.set_data(cn[side & in_view], stewart[side & in_view])
        lower = smallest_stewart(self._cn, int(draws["p"].max()))
        self.lower_bound.set_data(self._cn, lower)
        self.lower_label.set_y(max(lower[-5] / 1.35, self._floor * 1.6))

    def set_cutoff(self, cutoff: float) -> None:
        self.cutoff_line.set_data(self._cn[[0, -1]], [cutoff, cutoff])
        self.cutoff_label.set(y=cutoff * 1.05, text=f"cut-off {short(cutoff)}")


def name_quadrants(ax: Axes, target: float) -> None:
    """Name the four outcomes, on each side of the target at the top and bottom of the axes."""
    low, high = ax.get_ylim()
    places = ((target / 1.05, "right", -1), (target * 1.05, "left", 1))
    for height, names in ((0.95, ("false alarms", "hits")), (0.04, ("correct passes", "misses"))):
        y = low * (high / low) ** height
        for name, (x, align, side), colour in zip(names, places, PALETTE, strict=False):
            look = {"x": x, "y": y, "ha": align, "color": colour}
            Label(ax, name, (target, y), side=(side, 0), leader=False, **look)


@documented
def stewart_against_cn(
    sim: Simulation,
    p: int | None = None,
    ax: Axes | None = None,
    *,
    cutoff: float | None = None,
    target: float = SEVERE_CN,
    title: str | bool = True,
    notes: bool = True,
) -> Axes:
    """Plot a sample of the simulated designs, max k² against CN, between the proven bounds.

    With a cut-off, the four corners are its hits, misses, false alarms and correct passes.

    Parameters
    ----------
    sim : Simulation
        From `simulate`.
    p : int, optional
        The model size to show; by default all, with the trace bound of the largest.
    $ax
    cutoff : float, optional
        A cut-off on max k² to draw, with its error rates.
    target : float, default 30
        The condition number at the middle of the picture.
    $title_and_notes

    Returns
    -------
    $axes

    Raises
    ------
    StewartError
        If `sim` is not from `simulate`, or `p` was not simulated.

    See Also
    --------
    stewart_widgets.ThresholdExplorer : The same picture, with a slider for the cut-off.

    References
    ----------
    $rodriguez2021

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> ax = sw.plots.stewart_against_cn(sw.simulate(5_000, p=4), cutoff=175)
    """
    _check(sim)
    target, draws = number_between("target", target, 1, 1e15), sim.sample(p)
    outcomes = None if cutoff is None else sim.outcomes(cutoff, p, target)
    ax = style.axes_for(ax)
    cloud = DesignCloud(ax, target)
    cloud.set_draws(draws)
    low, high = draws["p"].min(), draws["p"].max()
    size = f"p = {low}" if low == high else f"p from {low} to {high}"
    said = [f"A sample of synthetic designs with {size}; unit-length columns, intercept included."]
    if cutoff is not None and outcomes is not None:
        cloud.set_cutoff(cutoff)
        name_quadrants(ax, target)
        said.append(
            f"The cut-off you gave, {short(cutoff)}, flags {percent(outcomes.false_alarm_rate)} of "
            f"the designs below CN {target:g} and misses {percent(outcomes.miss_rate)} above it."
        )
    style.finish(ax, title, said * notes)
    return ax


def _group_axis(ax: Axes, groups: Sequence[object], by: str) -> Floats:
    """Model sizes go at their values; other groups are evenly spaced."""
    x = np.array(groups, dtype=float) if by == "p" else np.arange(len(groups), dtype=float)
    ax.set_xlim(x[0] - 0.4, x[-1] + 0.4)
    style.set_ticks(ax.xaxis, x[:: 1 + len(x) // 16])
    return x


@documented
def simulated_cutoffs(
    sim: Simulation,
    by: Literal["p", "n", "pattern"] = "p",
    ax: Axes | None = None,
    *,
    title: str | bool = True,
    notes: bool = True,
) -> Axes:
    """Plot the separating cut-offs for CN 20 and 30, with their 95% Monte Carlo intervals.

    Dashed lines show the values that ``thresholds="author"`` uses.

    Parameters
    ----------
    sim : Simulation
        From `simulate`.
    by : {"p", "n", "pattern"}, default "p"
        Along the x axis: the number of columns, the number of rows, or the correlations' pattern.
    $ax
    $title_and_notes

    Returns
    -------
    $axes

    Raises
    ------
    StewartError
        If `sim` is not from `simulate`, or has too few draws to place every cut-off.

    See Also
    --------
    stewart_widgets.Simulation.thresholds : The numbers, and the other rules.

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> ax = sw.plots.simulated_cutoffs(sw.simulate(20_000, p=range(2, 7)))
    """
    _check(sim)
    rules, targets = sim.thresholds(by=by), (MODERATE_CN, SEVERE_CN)
    rules = rules[(rules["rule"] == SEPARATING) & (rules[by] != POOLED)]
    if rules["cutoff"].isna().any():
        raise StewartError(f"Too few draws to place a cut-off for every {by}. Raise replications.")
    groups = rules[by].unique().tolist()
    cutoff, low, high = (
        rules[name].to_numpy().reshape(len(targets), -1).T for name in ("cutoff", "low", "high")
    )
    ax = style.axes_for(ax)
    x = _group_axis(ax, groups, by)
    style.log_y(
        ax, np.nanmin([*low.flat, *cutoff.flat, AUTHOR.moderate]), largest_stewart(SEVERE_CN)
    )
    joined = "solid" if by != "pattern" else "none"
    looks = [
        {"color": colour, "linestyle": joined, "marker": "o", "markersize": 4}
        for colour in PALETTE[:2]
    ]
    LabelledLines(ax, x, cutoff, [f"CN {target:g}" for target in targets], looks)
    for column, (target, colour) in enumerate(zip(targets, PALETTE, strict=False)):
        ax.vlines(x, low[:, column], high[:, column], color=colour, linewidth=1)
        level(ax, AUTHOR_CUTOFFS[target], "author", color=colour)
    if by != "p":
        ax.set_xticks(x, [f"{group:,}" if isinstance(group, int) else group for group in groups])
    style.name_axes(ax, f"Simulated cut-offs by {by}", GROUP_NAMES[by], "cut-off on max k²")
    style.finish(
        ax,
        title,
        [
            f"From {counted(len(sim.draws), 'synthetic design')}, with 95% intervals.",
            f"Dashed: {AUTHOR.moderate} and {AUTHOR.severe}, {AUTHOR.source}.",
        ]
        * notes,
    )
    return ax
