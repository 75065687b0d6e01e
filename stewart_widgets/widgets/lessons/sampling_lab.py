"""One design, many samples: the data's ellipse beside the estimates' ellipse."""

import numpy as np
import pandas as pd

from stewart_widgets.datasets.synthetic import EquallyCorrelated
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.numbers import fixed, percent
from stewart_widgets.formatting.tables import Table, cells
from stewart_widgets.numerics.arrays import Floats
from stewart_widgets.numerics.pair import Pair
from stewart_widgets.views.plots import style
from stewart_widgets.views.plots.confidence import ellipse_outline
from stewart_widgets.widgets.correlation_lab import BOTH, RHO
from stewart_widgets.widgets.engine.base import Between, Contents, SliderWidget
from stewart_widgets.widgets.engine.blocks import LiveTable, Reading
from stewart_widgets.widgets.engine.controls import Slider
from stewart_widgets.widgets.engine.panel import Panel
from stewart_widgets.widgets.lessons import planes
from stewart_widgets.widgets.ridge_blocks import LAMBDA, lambda_trait

SAMPLES = 1000
DOTS = 150
MOST_RHO = 0.99
COMBINATIONS = {"b1": (1, 0), "b2": (0, 1), "b1 + b2": (1, 1), "b1 − b2": (1, -1)}


@documented
class SamplingLab(SliderWidget):
    """Repeat a study 1,000 times, with the same two predictors and fresh noise.

    The data are synthetic: 50 rows, with y = x1 + 0.4·x2 + normal noise of sd 1. The estimates
    spread furthest in the direction where the data spread least.

    Parameters
    ----------
    rho : float, default 0.95
        The correlation of the two predictors, from 0 to 0.99.
    $lesson_lam
    $lesson_seed

    Attributes
    ----------
    rho : float
    lam : float
    data : DataFrame
    truth : Series
    estimates : DataFrame

    Methods
    -------
    $widget_methods

    Raises
    ------
    $bad_setting

    See Also
    --------
    PlaneLab : One sample at a time, in three dimensions.
    plots.ellipses : The same spread, for your own data.

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> lab = sw.SamplingLab(rho=0.95)
    >>> bool(abs(lab.estimates.corr().loc["x1", "x2"] + 0.95) < 0.01)  # about −ρ
    True
    """

    rho = Between("ρ (rho)", 0, MOST_RHO)
    lam = lambda_trait()

    def __init__(self, rho: float = 0.95, lam: float = 0.0, *, seed: int = 1) -> None:
        source = self._source = EquallyCorrelated(planes.ROWS, 2, seed)
        self._noise = planes.fresh_noise(source, SAMPLES)
        super().__init__(rho=rho, lam=lam)

    @property
    def truth(self) -> pd.Series:
        """The true slopes."""
        return self._source.truth

    @property
    def data(self) -> pd.DataFrame:
        """The first sample's rows at the present ρ."""
        return self._source.frame(self.rho).assign(y=self._samples(self.rho)[1][0])

    @property
    def estimates(self) -> pd.DataFrame:
        """The two slopes at the present ρ and λ, a row for each sample."""
        return pd.DataFrame(self._estimates(self.rho, self.lam), columns=self.truth.index)

    def contents(self) -> Contents:
        source = self._source
        blocks = [
            planes.data_cloud(source, "The two predictors and their ellipse", "The data"),
            self._cloud(),
            Reading(BOTH, self._reading),
            LiveTable(BOTH, self._table),
        ]
        controls = [
            Slider("rho", RHO, planes.rho_stops(MOST_RHO)),
            Slider("lam", LAMBDA, planes.LAMBDA_STOPS),
        ]
        note = (
            f"Synthetic data (seed {source.seed}): {source.n} rows; the first {DOTS} of "
            f"{SAMPLES:,} estimates are drawn. An ellipse holds 95% of a normal distribution, and "
            "the dashed one is for least squares."
        )
        return Contents("Sampling lab", controls, blocks, [note])

    def _samples(self, rho: float) -> tuple[Floats, Floats]:
        x = self._source.rows(rho)[:, :2]
        return x, x @ self._source.slopes + self._noise

    def _estimates(self, rho: float, lam: float) -> Floats:
        x, responses = self._samples(rho)
        return Pair(rho).slopes(responses @ x / len(x), lam)

    def _outline(self, rho: float, lam: float) -> Floats:
        pair, source = Pair(rho), self._source
        centre = pair.expected_slopes(source.slopes, lam)
        return ellipse_outline(centre, pair.slope_covariance(lam) / source.n, planes.RADIUS, 61).T

    def _cloud(self) -> Panel:
        panel = planes.plane(
            "The two slopes estimated from many samples, with their ellipse and the truth",
            ("The estimates", "b1, the slope of x1", "b2, the slope of x2"),
            self._source.slopes,
            2.6,
        )
        ax, colour = panel.ax, style.PALETTE[1]
        (dots,) = ax.plot([], [], "o", markersize=2.5, color=colour, alpha=0.7)
        (unbiased,) = ax.plot([], [], color=style.MUTED, linewidth=0.8, linestyle="dashed")
        (outline,) = ax.plot([], [], color=colour, linewidth=1.2)
        planes.mark_truth(panel, self._source.slopes)

        def update(rho: float, lam: float) -> None:
            dots.set_data(*self._estimates(rho, lam)[:DOTS].T)
            outline.set_data(*self._outline(rho, lam))

        panel.animate(["rho"], [unbiased], lambda rho: unbiased.set_data(*self._outline(rho, 0.0)))
        panel.animate(BOTH, [dots, outline], update)
        return panel

    def _reading(self, rho: float, lam: float) -> str:
        wrong = np.count_nonzero((self._estimates(rho, lam) < 0).any(axis=1))
        return f"Both true slopes are positive. In {wrong} of {SAMPLES:,} samples one is negative."

    def _table(self, rho: float, lam: float) -> Table:
        weights = np.array(list(COMBINATIONS.values())).T
        values = self._estimates(rho, lam) @ weights
        columns = {
            "true": cells(self._source.slopes @ weights, fixed),
            "mean": cells(values.mean(axis=0), fixed),
            "sd": cells(values.std(axis=0, ddof=1), fixed),
            "wrong sign": cells((values < 0).mean(axis=0), percent),
        }
        return Table.of(f"Over {SAMPLES:,} samples", "estimate", list(COMBINATIONS), columns)
