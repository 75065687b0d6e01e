"""Sliders for correlation and λ: what ridge and principal components gain and give up."""

from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon

from stewart_widgets.datasets.synthetic import EquallyCorrelated
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.numbers import fixed, short
from stewart_widgets.formatting.tables import Table, cells
from stewart_widgets.inputs.design import Design
from stewart_widgets.numerics.arrays import Floats
from stewart_widgets.numerics.risk import Risk
from stewart_widgets.numerics.search import round_grid
from stewart_widgets.views.plots import style, traces
from stewart_widgets.views.plots.bars import Interval
from stewart_widgets.views.plots.labels import Label
from stewart_widgets.views.plots.lines import level
from stewart_widgets.widgets.correlation_lab import BOTH, RHO, RHO_STOPS, rho_trait
from stewart_widgets.widgets.engine.base import Contents, OneOf, SliderWidget
from stewart_widgets.widgets.engine.blocks import Block, LiveTable, Reading
from stewart_widgets.widgets.engine.controls import Slider, Switch
from stewart_widgets.widgets.engine.panel import Panel
from stewart_widgets.widgets.ridge_blocks import LAMBDA, lambda_trait

LAMBDA_STOPS = np.r_[0.0, round_grid(1e-4, 10, most=30)]
METHODS = ["least squares", "ridge", "first PC"]
PARTS = ["bias²", "variance", "MSE"]
NORMAL_95 = 1.959964
BIAS, VARIANCE = style.PALETTE[1], style.PALETTE[0]
FRAME = 1.8  # times the MSE of least squares


@documented
class BiasVarianceLab(SliderWidget):
    """Trade variance for bias, with ridge and with the first principal component.

    The three predictors are synthetic and the true slopes known, so the errors are exact
    expectations over the noise: MSE = bias² + variance, summed over the slopes.

    Parameters
    ----------
    rho : float, default 0.95
        The correlation of every pair of predictors, from 0 to 0.999.
    lam : float, default 0.1
        The ridge constant, on the correlation scale.
    signs : {"alike", "opposed"}, default "alike"
        The true slopes: 1, 0.7 and 0.4, near the first component, or 1, 0 and −1, at right
        angles to it.
    n : int, default 50
        The number of rows.
    seed : int, default 9
        The seed of the draws.

    Attributes
    ----------
    rho : float
    lam : float
    signs : str
    predictors : DataFrame
    truth : Series
    errors : DataFrame
    curve : DataFrame

    Methods
    -------
    $widget_methods

    Raises
    ------
    $bad_setting

    See Also
    --------
    SamplingLab : The same trade, as a cloud of estimates.
    compare : The three methods on your own data.

    References
    ----------
    $hoerl1970

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> lab = sw.BiasVarianceLab(rho=0, lam=1)  # halves each slope
    >>> lab.errors.loc["ridge"].round(4).to_dict()
    {'bias²': 0.4125, 'variance': 0.015, 'MSE': 0.4275}
    """

    rho = rho_trait()
    lam = lambda_trait()
    signs = OneOf("alike", "opposed")

    def __init__(
        self,
        rho: float = 0.95,
        lam: float = 0.1,
        signs: str = "alike",
        *,
        n: int = 50,
        seed: int = 9,
    ) -> None:
        source = self._source = EquallyCorrelated(n, 3, seed)
        self._truths = {"alike": source.slopes, "opposed": np.array([1.0, 0.0, -1.0])}
        self._spectrum = lru_cache(maxsize=32)(
            lambda rho: Design(source.rows(rho)[:, :-1]).model.slopes
        )
        self._methods = lru_cache(maxsize=2048)(self._three_methods)
        super().__init__(rho=rho, lam=lam, signs=signs)

    @property
    def predictors(self) -> pd.DataFrame:
        """The synthetic predictors at the present ρ."""
        return self._source.frame(self.rho).drop(columns="y")

    @property
    def truth(self) -> pd.Series:
        """The true slopes."""
        return pd.Series(self._truths[self.signs].copy(), self._source.truth.index, name="truth")

    @property
    def errors(self) -> pd.DataFrame:
        """Bias², variance and mean squared error of each method, at the present settings."""
        return pd.DataFrame(self._methods(self.signs, self.rho, self.lam).totals, METHODS, PARTS)

    @property
    def curve(self) -> pd.DataFrame:
        """The same for ridge at each of the slider's values of λ."""
        totals = [self._methods(self.signs, self.rho, lam).totals[1] for lam in LAMBDA_STOPS]
        return pd.DataFrame(totals, pd.Index(LAMBDA_STOPS, name="lam"), PARTS)

    def contents(self) -> Contents:
        blocks: list[Block] = []
        for signs in self._truths:
            blocks += [
                self._trade(signs),
                self._ranges(signs),
                Reading(BOTH, partial(self._reading, signs), {"signs": signs}),
                LiveTable(BOTH, partial(self._table, signs), {"signs": signs}),
            ]
        options = {
            signs: f"{signs} ({', '.join(map(style.tick_text, truth))})"
            for signs, truth in self._truths.items()
        }
        controls: list[Slider | Switch] = [
            Slider("rho", RHO, RHO_STOPS),
            Slider("lam", LAMBDA, LAMBDA_STOPS.tolist()),
            Switch("signs", "True slopes", options),
        ]
        note = (
            f"Synthetic design: {self._source.n:,} rows of 3 equally correlated predictors with "
            "sd 1. The errors are exact averages over normal noise of sd 1. An arrow marks a value "
            "beyond the frame."
        )
        return Contents("Bias and variance lab", controls, blocks, [note])

    def _three_methods(self, signs: str, rho: float, lam: float) -> Risk:
        spectrum = self._spectrum(rho)
        kept = np.vstack([np.ones(3), spectrum.retention(np.array([lam])), [1, 0, 0]])
        # At ρ = 0 every direction is a component. This one is the limit from above.
        if np.isclose(spectrum.singular[0], spectrum.singular[1], rtol=1e-6, atol=0):
            spectrum = replace(spectrum, vectors=self._spectrum(0.5).vectors)
        return Risk.of(spectrum, self._truths[signs], kept)

    def _shares(self, signs: str, rho: float, lam: float) -> Floats:
        """Each method's three parts, as multiples of the MSE of least squares."""
        totals = self._methods(signs, rho, lam).totals
        return np.asarray(totals / totals[0, -1])

    def _trade(self, signs: str) -> Panel:
        panel = Panel(
            "Ridge's squared bias stacked on its variance, which makes its mean squared error, "
            "against λ, with the errors of least squares and of the first principal component",
            {"signs": signs},
        )
        ax, lams = panel.ax, LAMBDA_STOPS
        style.lambda_axis(ax, lams, most_ticks=5)
        ax.set_ylim(0, FRAME)
        style.set_ticks(ax.yaxis, [0, 0.5, 1, 1.5])
        style.name_axes(ax, "", traces.LAMBDA_LABEL, "times the MSE of least squares")
        key = [("variance", VARIANCE), (" + ", style.INK), ("bias²", BIAS), (" = MSE", style.INK)]
        x = 0.0
        for words, colour in key:
            look = {"fontsize": style.FONT_SIZE + 1, "color": colour, "transform": ax.transAxes}
            style.write(ax, x, 1.035, words, **look)
            x += (style.text_width(words, style.FONT_SIZE + 1) + 0.5) / ax.bbox.width
        areas = [
            Polygon([(0, 0)], color=colour, alpha=0.3, linewidth=0) for colour in (VARIANCE, BIAS)
        ]
        for area in areas:
            ax.add_artist(area)
        (total,) = ax.plot([], [], color=style.INK, linewidth=1.5)
        (component,) = ax.plot([], [], color=style.PALETTE[2], linestyle=style.DASHES[2])
        (cursor,) = ax.plot([], [], color=style.INK, linewidth=0.6)
        bars = [
            ax.plot([], [], color=colour, linewidth=6, solid_capstyle="butt")[0]
            for colour in (VARIANCE, BIAS)
        ]
        small: dict[str, Any] = {"fontsize": style.FONT_SIZE - 1}
        ordinary = level(ax, 1)
        name = Label(ax, METHODS[0], ordinary, along=0, side=(1, 1), color=style.MUTED, **small)
        panel.name(METHODS[0], ordinary, name)
        value = style.write(ax, x, 1.035, "", fontweight="bold", **{**look, "color": style.INK})
        in_frame = Line2D([], [], transform=ax.transData)  # not drawn: it only holds the name
        first = Label(ax, "", in_frame, along=0, side=(1, 1), color=style.PALETTE[2], **small)
        panel.name(METHODS[1], total)
        panel.name(METHODS[2], component, first)
        for part, area, bar in zip(("variance", "bias²"), areas, bars, strict=True):
            panel.name(part, area, bar)

        def stack(rho: float) -> None:
            shares = np.array([self._shares(signs, rho, lam) for lam in lams])
            variance, error, other = shares[:, 1, 1], shares[:, 1, 2], shares[0, 2, 2]
            for area, low, high in zip(areas, (0 * lams, variance), (variance, error), strict=True):
                area.set_xy(np.column_stack([np.r_[lams, lams[::-1]], np.r_[low, high[::-1]]]))
            total.set_data(lams, error)
            component.set_data(lams[[0, -1]], [other, other])
            in_frame.set_data(lams[[0, -1]], [min(other, FRAME)] * 2)
            first.set_text(METHODS[2] + f" ↑ {short(other, 2)}" * bool(other > FRAME))

        def mark(rho: float, lam: float) -> None:
            _, variance, error = self._shares(signs, rho, lam)[1]
            cursor.set_data([lam, lam], [0, FRAME])
            for bar, ends in zip(bars, ([0, variance], [variance, error]), strict=True):
                bar.set_data([lam, lam], ends)
            value.set_text(f" = {short(error, 2)}× OLS" + " ↑" * bool(error > FRAME))

        panel.animate(["rho"], [*areas, total, component, first], stack)
        panel.animate(BOTH, [cursor, *bars, value], mark)
        panel.drag("lam", lambda lam: [(lam, None)])
        return panel

    def _ranges(self, signs: str) -> Panel:
        panel = Panel(
            "For each method, the mean estimate of the first slope and the range that holds 95% "
            "of its estimates, beside the true value",
            {"signs": signs},
        )
        ax, truth = panel.ax, self._truths[signs][0]
        ax.set(xlim=(-0.5, 2.7), ylim=(-0.6, 2.6))
        style.set_ticks(ax.yaxis, [0, 1, 2])
        ax.set_xticks(range(len(METHODS)), METHODS)
        level(ax, 0, linestyle="solid", linewidth=0.6)
        level(ax, truth, "truth", color=style.INK)
        style.name_axes(ax, "Where 95% of estimates fall", y="slope of x1")
        colours = style.MUTED, style.PALETTE[3], style.PALETTE[2]
        intervals = [Interval(ax, at, colour) for at, colour in enumerate(colours)]
        for method, interval in zip(METHODS, intervals, strict=True):
            panel.name(method, *interval.marks)

        def place(rho: float, lam: float) -> None:
            risk = self._methods(signs, rho, lam)
            for at, interval in enumerate(intervals):
                interval.set(risk.means[at, 0], NORMAL_95 * risk.variances[at, 0] ** 0.5)

        panel.animate(BOTH, [each for one in intervals for each in one.artists], place)
        panel.drag("lam")
        return panel

    def _reading(self, signs: str, rho: float, lam: float) -> str:
        ordinary, ridge, component = self._methods(signs, rho, lam).totals[:, -1]
        return (
            f"At λ = {short(lam)} the mean squared error of ridge is {short(ridge / ordinary, 3)} "
            f"times that of least squares; the first PC's is {short(component / ordinary, 3)} "
            "times."
        )

    def _table(self, signs: str, rho: float, lam: float) -> Table:
        totals = self._methods(signs, rho, lam).totals
        columns = {part: cells(each, fixed) for part, each in zip(PARTS, totals.T, strict=True)}
        return Table.of("Error, summed over the three slopes", "method", METHODS, columns)
