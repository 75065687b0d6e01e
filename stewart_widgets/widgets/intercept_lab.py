"""Sliders for the predictors' mean and correlation: what VIF misses and k² sees."""

from functools import lru_cache

import numpy as np
import pandas as pd

from stewart_widgets.analysis.diagnostics import Diagnostics, diagnose
from stewart_widgets.analysis.ridge_path import ridge
from stewart_widgets.analysis.summaries import tables
from stewart_widgets.analysis.summaries.diagnosis import index_table
from stewart_widgets.datasets.synthetic import EquallyCorrelated
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.numbers import short
from stewart_widgets.formatting.tables import Table
from stewart_widgets.inputs.design import Design
from stewart_widgets.numerics.arrays import Floats
from stewart_widgets.views.plots import style
from stewart_widgets.views.plots.labels import Label
from stewart_widgets.views.plots.lines import LabelledLines, level
from stewart_widgets.widgets.correlation_lab import RHO, RHO_STOPS, rho_trait
from stewart_widgets.widgets.engine.base import Between, Contents, SliderWidget
from stewart_widgets.widgets.engine.blocks import LiveTable, Reading
from stewart_widgets.widgets.engine.controls import Slider
from stewart_widgets.widgets.engine.panel import Panel
from stewart_widgets.widgets.ridge_blocks import follow_lines

MEAN_STOPS = (0, 0.5, 1, 1.5, 2, 3, 4, 5, 6, 8, 10, 12, 14, 16, 18, 20)
BOTH = ("rho", "mean")
PREDICTORS = np.arange(2)
MOST_DOTS = 100
ALONG = np.arange(-4.0, MEAN_STOPS[-1] + 5)


@documented
class InterceptLab(SliderWidget):
    """Move two predictors away from zero: VIF stays flat while k² and CN climb.

    The data are synthetic, and each predictor has sd 1, so k² = VIF·(1 + mean²). The
    intercept's standard error grows with the mean, and the slopes' do not change.

    Parameters
    ----------
    mean : float, default 16
        The mean of both predictors, from 0 to 20.
    rho : float, default 0.3
        The correlation of the two predictors, from 0 to 0.999.
    n : int, default 50
        The number of rows.
    $lesson_seed

    Attributes
    ----------
    mean : float
    rho : float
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
    plots.stewart_split : The two parts of k², on your own data.

    References
    ----------
    $stewart1987

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> lab = sw.InterceptLab(mean=10, rho=0)
    >>> round(float(lab.diagnostics.stewart["x1"]), 6)
    101.0
    """

    mean = Between("mean", MEAN_STOPS[0], MEAN_STOPS[-1])
    rho = rho_trait()

    def __init__(self, mean: float = 16.0, rho: float = 0.3, *, n: int = 50, seed: int = 1) -> None:
        source = self._source = EquallyCorrelated(n, len(PREDICTORS), seed)
        design = lru_cache(maxsize=512)(lambda *both: Design(source.frame(*both), response="y"))
        self._diagnose = lru_cache(maxsize=512)(lambda *both: diagnose(design(*both)))
        self._fit = lru_cache(maxsize=512)(lambda *both: ridge(design(*both), lams=[0]).at(0))
        super().__init__(mean=mean, rho=rho)

    @property
    def data(self) -> pd.DataFrame:
        """The synthetic rows at the present settings."""
        return self._source.frame(self.rho, self.mean)

    @property
    def diagnostics(self) -> Diagnostics:
        """The diagnosis at the present settings."""
        return diagnose(self.data, response="y")

    def contents(self) -> Contents:
        blocks = [
            self._extrapolation(),
            self._indices(),
            Reading(BOTH, self._reading),
            LiveTable(BOTH, lambda *both: index_table(self._diagnose(*both), PREDICTORS)),
            LiveTable(BOTH, self._proportions),
        ]
        controls = [Slider("mean", "Mean of x1 and x2", MEAN_STOPS), Slider("rho", RHO, RHO_STOPS)]
        return Contents("Intercept lab", controls, blocks, [self._source.note])

    def _band(self, rho: float, mean: float) -> Floats:
        """Along x1 = x2 at each of `ALONG`: the fit, then two standard errors below and above."""
        fit = self._fit(rho, mean)
        points = np.column_stack([np.ones_like(ALONG), ALONG, ALONG])
        errors = np.sqrt(np.sum(points @ fit.covariance.to_numpy() * points, axis=1))
        return np.asarray(points @ fit.coefficients + np.outer([0, -2, 2], errors))

    def _extrapolation(self) -> Panel:
        panel = Panel("The data, and the fitted line with its error band carried back to zero")
        ax, colour = panel.ax, style.PALETTE[3]
        ax.set(xlim=(ALONG[0], ALONG[-1]), ylim=(-16, 36))
        for rule in (ax.axhline, ax.axvline):
            rule(0, color=style.MUTED, linewidth=0.6)
        style.name_axes(ax, "The fit, carried back to zero", "average of x1 and x2", "y")
        (dots,) = ax.plot([], [], "o", markersize=2.5, color=style.INK, alpha=0.6)
        lines = [
            ax.plot([], [], color=style.MUTED, linewidth=0.9, linestyle=dashes)[0]
            for dashes in ("solid", "dashed", "dashed")
        ]
        (bar,) = ax.plot([], [], color=colour, linewidth=4, solid_capstyle="butt", zorder=4)
        Label(ax, "intercept ± 2 std. errors", bar, along=0, side=(1, -1), color=colour)

        def update(rho: float, mean: float) -> None:
            rows, band = self._source.rows(rho, mean)[:MOST_DOTS], self._band(rho, mean)
            dots.set_data(rows[:, PREDICTORS].mean(axis=1), rows[:, -1])
            for line, heights in zip(lines, band, strict=True):
                line.set_data(ALONG, heights)
            bar.set_data([0, 0], band[1:, ALONG == 0].ravel())

        panel.animate(BOTH, [dots, *lines, bar], update)
        panel.name("Intercept", bar)
        panel.drag("mean", lambda mean: [(mean, None)])
        return panel

    def _heights(self, rho: float, mean: float) -> Floats:
        found = self._diagnose(rho, mean)
        return np.array(
            [found.stewart.to_numpy()[1], found.condition_number, found.vif.to_numpy()[0]]
        )

    def _indices(self) -> Panel:
        def curves(rho: float) -> Floats:
            return np.array([self._heights(rho, mean) for mean in MEAN_STOPS])

        panel = Panel("The Stewart index, the condition number and VIF against the mean")
        ax, limits = panel.ax, self.diagnostics.thresholds
        assert limits is not None
        ax.set_xlim(MEAN_STOPS[0], MEAN_STOPS[-1])
        ax.locator_params(axis="x", nbins=4)
        style.log_y(ax, 1, float(curves(RHO_STOPS[-1]).max()))
        lines = LabelledLines(
            ax, np.array(MEAN_STOPS), curves(self.rho), ["k² of x1", "CN", "VIF"], on_right=True
        )
        level(ax, limits.severe, f"severe k² {short(limits.severe, 3)}", color=style.PALETTE[0])
        style.name_axes(ax, "Three measures against the mean", "mean of x1 and x2")
        panel.animate(["rho"], lines.artists, lambda rho: lines.set(curves(rho)))
        follow_lines(panel, lines, BOTH, self._heights, ["x1", "CN", "VIF"])
        return panel

    def _reading(self, rho: float, mean: float) -> str:
        stewart, condition, vif = (short(value, 3) for value in self._heights(rho, mean))
        intercept, slope = (short(value, 3) for value in self._fit(rho, mean).se.iloc[:2])
        return (
            f"Whatever the mean, VIF is {vif} and a slope's standard error is {slope}. At a mean "
            f"of {short(mean)}, k² is {stewart}, the condition number (CN) is {condition} and the "
            f"intercept's standard error is {intercept}."
        )

    def _proportions(self, rho: float, mean: float) -> Table:
        return tables.proportions_table(self._diagnose(rho, mean).design, "unit_length", PREDICTORS)
