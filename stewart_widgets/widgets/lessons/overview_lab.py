"""The whole subject in one picture: the data, what happens to the slopes, and two measures."""

from functools import lru_cache

import numpy as np
import pandas as pd
from matplotlib.patches import Polygon

from stewart_widgets.analysis.diagnostics import Diagnostics, diagnose
from stewart_widgets.analysis.ridge_fit import RidgeFit
from stewart_widgets.analysis.ridge_path import ridge
from stewart_widgets.datasets.synthetic import EquallyCorrelated
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.numbers import fixed, short
from stewart_widgets.numerics.pair import Pair
from stewart_widgets.views.plots import style
from stewart_widgets.views.plots.bars import Interval, NumberedBars
from stewart_widgets.views.plots.confidence import ellipse_outline
from stewart_widgets.views.plots.labels import Label
from stewart_widgets.views.plots.lines import level
from stewart_widgets.widgets.correlation_lab import RHO
from stewart_widgets.widgets.engine.base import Between, Contents, SliderWidget
from stewart_widgets.widgets.engine.blocks import Reading
from stewart_widgets.widgets.engine.controls import Slider
from stewart_widgets.widgets.engine.panel import Panel
from stewart_widgets.widgets.lessons import planes

MOST_RHO = 0.99
MEAN_STOPS = np.arange(11) / 2
BOTH = ("rho", "mean")


@documented
class OverviewLab(SliderWidget):
    """Two predictors, their slopes against the truth, and VIF beside the Stewart index k².

    The data are synthetic: 50 rows, with y = x1 + 0.4·x2 + the same noise at every setting. The
    correlation widens the intervals and raises both measures. The mean raises k² alone.

    Parameters
    ----------
    rho : float, default 0.95
        The correlation of the two predictors, from 0 to 0.99.
    mean : float, default 2
        The mean of both, from 0 to 5; each has sd 1.
    seed : int, default 13
        The seed of the draws.

    Attributes
    ----------
    rho : float
    mean : float
    data : DataFrame
    truth : Series
    fit : RidgeFit
    diagnostics : Diagnostics

    Methods
    -------
    $widget_methods

    Raises
    ------
    $bad_setting

    See Also
    --------
    CorrelationLab : More on the correlation.
    InterceptLab : More on the mean.

    References
    ----------
    $stewart1987

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> found = sw.OverviewLab(rho=0.6, mean=3).diagnostics
    >>> round(float(found.vif["x1"]), 4), round(float(found.stewart["x1"]), 3)
    (1.5625, 15.625)
    """

    rho = Between("ρ (rho)", 0, MOST_RHO)
    mean = Between("mean", 0, MEAN_STOPS[-1])

    def __init__(self, rho: float = 0.95, mean: float = 2.0, *, seed: int = 13) -> None:
        source = self._source = EquallyCorrelated(planes.ROWS, 2, seed)
        self._diagnose = lru_cache(maxsize=256)(
            lambda *both: diagnose(source.frame(*both), response="y")
        )
        # The mean changes no slope and no slope's standard error.
        self._slopes = lru_cache(maxsize=32)(lambda rho: ridge(self._diagnose(rho, 0).design).at(0))
        super().__init__(rho=rho, mean=mean)

    @property
    def data(self) -> pd.DataFrame:
        """The synthetic rows at the present settings."""
        return self._source.frame(self.rho, self.mean)

    @property
    def truth(self) -> pd.Series:
        """The true slopes."""
        return self._source.truth

    @property
    def fit(self) -> RidgeFit:
        """The least-squares fit at the present settings."""
        return ridge(self.data, response="y").at(0)

    @property
    def diagnostics(self) -> Diagnostics:
        """The diagnosis at the present settings."""
        return diagnose(self.data, response="y")

    def contents(self) -> Contents:
        controls = [
            Slider("rho", RHO, planes.rho_stops(MOST_RHO)),
            Slider("mean", "Mean of both", MEAN_STOPS.tolist()),
        ]
        blocks = [self._cloud(), self._intervals(), self._bars(), Reading(BOTH, self._reading)]
        note = f"Synthetic data (seed {self._source.seed}), with the same noise at every setting."
        return Contents("Two predictors that move together", controls, blocks, [note])

    def _cloud(self) -> Panel:
        panel = Panel("The two predictors, one against the other", size="third")
        ax = panel.ax
        ax.set(xlim=(-2.9, 7.9), ylim=(-3.5, 8.5), xticks=[0, 3, 6], yticks=[0, 3, 6])
        for rule in (ax.axhline, ax.axvline):
            rule(0, color=style.MUTED, linewidth=0.6)
        style.name_axes(ax, "The data", "x1", "x2")
        (dots,) = ax.plot([], [], "o", markersize=3.2, color=style.INK, alpha=0.55)
        shade = Polygon([(0, 0)], color=style.PALETTE[5], alpha=0.2, linewidth=0)
        ax.add_artist(shade)

        def update(rho: float, mean: float) -> None:
            dots.set_data(*self._source.rows(rho, mean).T[:2])
            shade.set_xy(ellipse_outline((mean, mean), Pair(rho).matrix, planes.RADIUS, 41))

        panel.animate(BOTH, [shade, dots], update)
        panel.drag("mean", lambda mean: [(mean, mean)])
        return panel

    def _intervals(self) -> Panel:
        panel = Panel("Each slope, two standard errors either way, and its truth", size="third")
        ax, names = panel.ax, self._source.names
        ax.set(xlim=(-0.55, 1.75), ylim=(-3.2, 4.6), yticks=[-2, 0, 2, 4])
        ax.set_xticks([0, 1], names)
        level(ax, 0, linestyle="solid", linewidth=0.6)
        style.name_axes(ax, "The slopes", "± 2 standard errors")
        intervals = [Interval(ax, x, style.PALETTE[x]) for x in range(2)]
        for x, (name, interval) in enumerate(zip(names, intervals, strict=True)):
            truth = self._source.slopes[x]
            (mark,) = ax.plot([x - 0.2, x + 0.2], [truth] * 2, color=style.INK, linewidth=1.4)
            Label(ax, "truth", mark, side=(1, 0), fontsize=style.FONT_SIZE - 1)
            panel.name(name, mark, *interval.marks)

        def update(rho: float) -> None:
            fit = self._slopes(rho)
            for name, interval in zip(names, intervals, strict=True):
                interval.set(fit.coef[name], 2 * fit.se[name])

        panel.animate(["rho"], [each for one in intervals for each in one.artists], update)
        return panel

    def _measures(self, rho: float, mean: float) -> list[float]:
        found = self._diagnose(rho, mean)
        return [found.vif["x1"], found.stewart["x1"]]

    def _bars(self) -> Panel:
        panel = Panel("The VIF and the Stewart index k² of either predictor", size="third")
        ax = panel.ax
        ax.set(yscale="log", ylim=(0.7, 7000))
        style.set_ticks(ax.yaxis, [1, 10, 100, 1000])
        bars = NumberedBars(ax, ["VIF", "k²"], style.PALETTE[2:4])
        style.name_axes(ax, "The warnings", "1 means no trouble")
        panel.animate(BOTH, bars.artists, lambda *both: bars.set(self._measures(*both)))
        return panel

    def _reading(self, rho: float, mean: float) -> str:
        (vif, stewart), slope = self._measures(rho, mean), self._slopes(rho).coef["x2"]
        sign = ", with the wrong sign" * bool(slope < 0)
        return (
            f"The slope of x2 is truly {short(self._source.slopes[1])} and comes out as "
            f"{fixed(slope, 2)}{sign}. VIF is {short(vif, 3)}; k², which also sees the mean, is "
            f"{short(stewart, 3)}."
        )
