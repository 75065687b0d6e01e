"""Sliders for correlation strength and λ, on data whose truth is known."""

from functools import lru_cache
from typing import Literal

import numpy as np
import pandas as pd

from stewart_widgets.analysis.ridge_fit import RidgeFit
from stewart_widgets.analysis.ridge_path import RidgePath, ridge
from stewart_widgets.datasets.synthetic import EquallyCorrelated
from stewart_widgets.errors import unknown_name
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.tables import Table, cells
from stewart_widgets.numerics.arrays import Floats
from stewart_widgets.numerics.geometry import chain_correlations, with_correlations
from stewart_widgets.numerics.search import round_grid
from stewart_widgets.views.plots import style, traces
from stewart_widgets.views.plots.lines import level
from stewart_widgets.widgets.engine.base import Between, Contents, SliderWidget
from stewart_widgets.widgets.engine.blocks import LiveTable
from stewart_widgets.widgets.engine.controls import Slider
from stewart_widgets.widgets.engine.panel import Panel
from stewart_widgets.widgets.ridge_blocks import (
    LAMBDA,
    diagnostic_blocks,
    follow_lines,
    lambda_trait,
)

RHO = "Correlation ρ"
RHO_STOPS = (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99, 0.995, 0.999)
LAMBDA_STOPS = np.r_[0.0, 1e-5, 2e-5, 5e-5, round_grid(1e-4, 10, most=30)]
BOTH = ("rho", "lam")


def rho_trait() -> Between:
    return Between("ρ (rho)", RHO_STOPS[0], RHO_STOPS[-1])


class Chained(EquallyCorrelated):
    """The same draws, where each predictor is less like the one before: ρ, then ρ², and so on."""

    def rows(self, rho: float, mean: float = 0.0) -> Floats:
        plain = super().rows(0.0)
        noise = plain[:, -1] - plain[:, :-1] @ self.slopes
        x = with_correlations(plain[:, :-1], chain_correlations(rho, self.predictors)) + mean
        return np.column_stack([x, x @ self.slopes + noise])

    @property
    def note(self) -> str:
        return (
            f"Synthetic data (seed {self.seed}): {self.n:,} rows of {self.predictors} predictors "
            "with sd 1, and the same noise at every setting. Each is less like the one before: "
            "their correlations are ρ, then ρ², and so on."
        )


PATTERNS = {"equal": EquallyCorrelated, "chain": Chained}


@documented
class CorrelationLab(SliderWidget):
    """Raise the predictors' correlation until least squares fails, then let ridge steady it.

    The data are synthetic, with known true slopes and the same noise at every ρ.

    Parameters
    ----------
    rho : float, default 0.95
        The correlation of x1 and x2, from 0 to 0.999.
    $lesson_lam
    pattern : {"equal", "chain"}, default "equal"
        Every pair has correlation ρ, so that all the VIFs are the same; or neighbours have ρ, ρ²,
        ρ³ and so on, so that each predictor has a curve of its own.
    n : int, default 50
        The number of rows.
    predictors : int, default 3
        The number of predictors, from 2 to 12.
    seed : int, default 9
        The seed of the draws.

    Attributes
    ----------
    rho : float
    lam : float
    data : DataFrame
    truth : Series
    path : RidgePath
    fit : RidgeFit

    Methods
    -------
    $widget_methods

    Raises
    ------
    $bad_setting

    See Also
    --------
    RidgeExplorer : The λ slider on your own data.

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> lab = sw.CorrelationLab(rho=0.9, predictors=2)
    >>> lab.fit.stewart.round(3).tolist()  # 1/(1 − ρ²)
    [5.263, 5.263]
    """

    rho = rho_trait()
    lam = lambda_trait()

    def __init__(
        self,
        rho: float = 0.95,
        lam: float = 0.0,
        *,
        pattern: Literal["equal", "chain"] = "equal",
        n: int = 50,
        predictors: int = 3,
        seed: int = 9,
    ) -> None:
        if pattern not in PATTERNS:
            raise unknown_name("pattern", pattern, PATTERNS)
        source = self._source = PATTERNS[pattern](n, predictors, seed)
        path_at = self._path_at = lru_cache(maxsize=32)(
            lambda rho: ridge(source.frame(rho), response="y", lams=LAMBDA_STOPS)
        )
        self._fit_at = lru_cache(maxsize=1024)(lambda rho, lam: path_at(rho).at(lam))
        super().__init__(rho=rho, lam=lam)

    @property
    def data(self) -> pd.DataFrame:
        """The synthetic rows at the present ρ."""
        return self._source.frame(self.rho)

    @property
    def truth(self) -> pd.Series:
        """The true slopes."""
        return self._source.truth

    @property
    def path(self) -> RidgePath:
        """The ridge path at the present ρ."""
        return self._path_at(self.rho)

    @property
    def fit(self) -> RidgeFit:
        """The fit at the present ρ and λ."""
        return self.path.at(self.lam)

    def contents(self) -> Contents:
        everyone = np.arange(self._source.predictors)
        blocks = [
            self._trace(),
            self._index(),
            LiveTable(BOTH, self._coefficients),
            *diagnostic_blocks(BOTH, self._fit_at, everyone),
        ]
        controls = [Slider("rho", RHO, RHO_STOPS), Slider("lam", LAMBDA, LAMBDA_STOPS.tolist())]
        note = self._source.note
        if not isinstance(self._source, Chained):
            ties = " Add up the proportions of tied indices: how those rows divide is arbitrary."
            note += f" Their k² lines coincide.{ties * (len(everyone) > 2)}"
        return Contents("Correlation lab", controls, blocks, [note])

    def _slopes(self, rho: float) -> pd.DataFrame:
        return self._path_at(rho).coef.iloc[:, 1:]

    def _trace(self) -> Panel:
        panel = Panel("Each slope against λ, with its true value as a dotted line")
        ax, every = panel.ax, np.concatenate([self._slopes(rho) for rho in RHO_STOPS])
        # Nearly linear around the truth and logarithmic beyond, so one axis serves every ρ.
        ax.set_yscale("asinh", linear_width=0.7)
        low, high = 1.15 * min(every.min(), -0.3), 1.15 * max(every.max(), 1.2)
        ax.set_ylim(low, high)
        steps = [sign * size for sign in (-1, 1) for size in (0.5, 1, 2, 5, 10, 20, 50, 100)]
        style.set_ticks(ax.yaxis, [tick for tick in sorted([0, *steps]) if low <= tick <= high])
        lines = traces.draw_coefficients(
            ax, self.path, self._slopes(self.rho), "slope (axis compressed beyond ±1)"
        )
        for (name, value), look in zip(self.truth.items(), lines.styles, strict=True):
            dotted = level(ax, value, color=look["color"], linestyle=(0, (1, 1.6)), linewidth=1.1)
            panel.name(str(name), dotted)
        ax.set_title("dotted: true slopes", loc="right", fontsize=style.FONT_SIZE - 1, y=1.0)
        panel.animate(["rho"], lines.artists, lambda rho: lines.set(self._slopes(rho).to_numpy()))
        follow_lines(panel, lines, BOTH, lambda *both: self._fit_at(*both).coefficients[1:])
        return panel

    def _index(self) -> Panel:
        panel = Panel("The centred Stewart index k²(λ) against λ")
        top = float(self._path_at(RHO_STOPS[-1]).stewart.to_numpy().max())
        lines = traces.draw_stewart(panel.ax, self.path, np.arange(len(self.truth)), top)
        panel.animate(
            ["rho"], lines.artists, lambda rho: lines.set(self._path_at(rho).stewart.to_numpy())
        )
        follow_lines(panel, lines, BOTH, lambda *both: self._fit_at(*both).stewart_values)
        return panel

    def _coefficients(self, rho: float, lam: float) -> Table:
        fit = self._fit_at(rho, lam)
        columns = {
            "true": cells(self._source.slopes),
            "OLS": cells(self._fit_at(rho, 0.0).coefficients[1:]),
            "ridge": cells(fit.coefficients[1:]),
            "std. error": cells(fit.shrinkage.standard_errors(fit.kept)[0, 1:]),
        }
        return Table.of("Coefficients", "variable", fit.design.predictors, columns)
