"""The fitted plane rocks on a ridge of points, from one sample to the next."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.patches import Polygon

from stewart_widgets.datasets.synthetic import EquallyCorrelated
from stewart_widgets.errors import StewartError
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.numbers import fixed
from stewart_widgets.numerics.arrays import Floats
from stewart_widgets.numerics.geometry import seen_from
from stewart_widgets.numerics.pair import VECTORS, Pair
from stewart_widgets.views.plots import style
from stewart_widgets.views.plots.labels import Label
from stewart_widgets.widgets.correlation_lab import RHO
from stewart_widgets.widgets.engine.base import Between, Contents, SliderWidget
from stewart_widgets.widgets.engine.blocks import Reading
from stewart_widgets.widgets.engine.controls import Slider
from stewart_widgets.widgets.engine.panel import Panel
from stewart_widgets.widgets.lessons import planes
from stewart_widgets.widgets.lessons.space import apart, bare_panel

SAMPLES, ROWS = 20, 30
RHO_STOPS = (0, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99)
BOTH = ("rho", "sample")
# The eye looks nearly along the ridge, from its low end, where the rocking shows best.
TURN, ELEVATION, Y_SCALE = 250.0, 15.0, 0.27
FLOOR, HALF_SIDE = -8.5, 3.0
# The piece of the plane that is drawn: along the ridge, and across it.
CORNERS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]]) * (3.4, 2.0) @ VECTORS
RULINGS = np.linspace(CORNERS[[0, 3]], CORNERS[[1, 2]], 7)[1:-1]
FIT = style.PALETTE[1]


@documented
class PlaneLab(SliderWidget):
    """Draw sample after sample, and watch the least-squares plane rock on the ridge of points.

    The data are synthetic: 30 rows, with y = x1 + 0.4·x2 + normal noise of sd 1. Every sample
    has the same predictors and fresh noise.

    Parameters
    ----------
    sample : int, default 1
        Which of the 20 samples to show.
    rho : float, default 0.95
        The correlation of the two predictors, from 0 to 0.99.
    $lesson_seed

    Attributes
    ----------
    sample : float
    rho : float
    data : DataFrame
    estimates : DataFrame

    Methods
    -------
    $widget_methods

    Raises
    ------
    $bad_setting

    See Also
    --------
    SamplingLab : The estimates of many samples at once.

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> b = sw.PlaneLab(rho=0.99).estimates
    >>> bool((b.x1 - b.x2).std() > 5 * (b.x1 + b.x2).std())
    True
    """

    sample = Between("sample", 1, SAMPLES)
    rho = Between("ρ (rho)", 0, RHO_STOPS[-1])

    def __init__(self, sample: int = 1, rho: float = 0.95, *, seed: int = 1) -> None:
        self._source = EquallyCorrelated(ROWS, 2, seed)
        self._noise = planes.fresh_noise(self._source, SAMPLES)
        super().__init__(sample=sample, rho=rho)

    def check(self, name: str, value: Any) -> None:
        if name == "sample" and value != int(value):
            raise StewartError(f"sample must be a whole number, not {value:g}.")

    @property
    def data(self) -> pd.DataFrame:
        """The rows of the present sample."""
        return self._source.frame(self.rho).assign(y=self._points(self.rho, self.sample)[:, 2])

    @property
    def estimates(self) -> pd.DataFrame:
        """The intercept and slopes at the present ρ, a row for each sample."""
        samples = pd.RangeIndex(1, SAMPLES + 1, name="sample")
        return pd.DataFrame(self._fits(self.rho), samples, ["Intercept", *self._source.names])

    def contents(self) -> Contents:
        controls = [
            Slider("sample", "Sample", range(1, SAMPLES + 1)),
            Slider("rho", RHO, RHO_STOPS),
        ]
        note = (
            f"Synthetic data (seed {self._source.seed}): {ROWS} rows. The grey dots are their "
            f"shadows on the floor, and the faint lines the far edges of all {SAMPLES} planes."
        )
        blocks = [self._plane(), self._slopes(), Reading(BOTH, self._reading)]
        return Contents("Plane lab", controls, blocks, [note])

    def _points(self, rho: float, sample: float) -> Floats:
        x = self._source.rows(rho)[:, :2]
        return np.column_stack([x, x @ self._source.slopes + self._noise[int(sample) - 1]])

    def _fits(self, rho: float) -> Floats:
        """The predictors are centred, so the intercept is the mean response."""
        x = self._source.rows(rho)[:, :2]
        y = x @ self._source.slopes + self._noise
        return np.column_stack([y.mean(axis=1), Pair(rho).slopes(y @ x / ROWS, 0.0)])

    def _plane(self) -> Panel:
        panel = bare_panel(
            "The points in three dimensions, with the plane fitted to them",
            "The fitted plane",
            (0, -0.15),
            3.35,
        )
        ax = panel.ax
        floor = [(x * HALF_SIDE, y * HALF_SIDE, FLOOR) for x, y in np.sign(CORNERS @ VECTORS)]
        left, near, right = _seen(np.array([floor[3], floor[0], floor[1]]))
        top = _seen(np.array([(*floor[3][:2], -0.7 * FLOOR)]))[0]
        ax.plot(*_seen(np.array(floor)).T, color=style.MUTED, linewidth=0.6)
        ax.plot(*np.transpose([left, top]), color=style.MUTED, linewidth=0.6)
        Label(ax, "x1", (near + right) / 2, side=(1, -1))
        Label(ax, "x2", (near + left) / 2, side=(-1, -1))
        Label(ax, "y", top, side=(-1, 0))
        (shadows,) = ax.plot([], [], "o", markersize=2.5, color=style.MUTED, alpha=0.5)
        (others,) = ax.plot([], [], color=style.MUTED, linewidth=0.6, alpha=0.3)
        sheet = Polygon(CORNERS, color=FIT, alpha=0.2, linewidth=0)
        ax.add_artist(sheet)
        (edge,) = ax.plot([], [], color=FIT, linewidth=1.4)
        (rulings,) = ax.plot([], [], color=FIT, linewidth=0.5, alpha=0.6)
        (residuals,) = ax.plot([], [], color=style.PALETTE[0], linewidth=0.5)
        (dots,) = ax.plot([], [], "o", markersize=4, color=style.PALETTE[0])

        def arrange(rho: float) -> None:
            x = self._source.rows(rho)[:, :2]
            shadows.set_data(*_seen(_on_plane(x, np.array([FLOOR, 0, 0]))).T)
            edges = (_on_plane(CORNERS[1:3], fit) for fit in self._fits(rho))
            others.set_data(*_seen(apart(edges)).T)

        def fit(rho: float, sample: float) -> None:
            points, found = self._points(rho, sample), self._fits(rho)[int(sample) - 1]
            sheet.set_xy(_seen(_on_plane(CORNERS, found)))
            edge.set_data(*sheet.get_xy().T)
            rulings.set_data(*_seen(apart(_on_plane(each, found) for each in RULINGS)).T)
            dots.set_data(*_seen(points).T)
            drops = np.stack([points, _on_plane(points[:, :2], found)], axis=1)
            residuals.set_data(*_seen(apart(drops)).T)

        panel.animate(["rho"], [shadows, others], arrange)
        panel.animate(BOTH, [sheet, edge, rulings, residuals, dots], fit)
        panel.drag("sample")
        return panel

    def _slopes(self) -> Panel:
        panel = planes.plane(
            "The two slopes of each sample's plane, and the truth",
            ("Its two slopes", "b1, the slope of x1", "b2, the slope of x2"),
            self._source.slopes,
            3.0,
        )
        ax = panel.ax
        (every,) = ax.plot([], [], "o", markersize=4, color=FIT, alpha=0.35)
        (this,) = ax.plot([], [], "o", markersize=8, color=FIT)
        planes.mark_truth(panel, self._source.slopes)
        Label(ax, "this sample", this, side=(-1, -1), color=FIT)
        panel.animate(["rho"], [every], lambda rho: every.set_data(*self._fits(rho).T[1:]))
        panel.animate(
            BOTH, [this], lambda rho, k: this.set_data(*self._fits(rho)[int(k) - 1, 1:, None])
        )
        panel.drag("sample")
        return panel

    def _reading(self, rho: float, sample: float) -> str:
        _, b1, b2 = self._fits(rho).T
        at, (along, across) = int(sample) - 1, (np.std(b, ddof=1) for b in (b1 + b2, b1 - b2))
        return (
            f"Sample {sample:g} has slopes {fixed(b1[at], 2)} and {fixed(b2[at], 2)}. Over all "
            f"{SAMPLES}, the tilt along the ridge, b1 + b2, has sd {fixed(along, 2)}; the tilt "
            f"across it, b1 − b2, has sd {fixed(across, 2)}."
        )


def _on_plane(x: Floats, fit: Floats) -> Floats:
    return np.column_stack([x, fit[0] + x @ fit[1:]])


def _seen(points: Floats) -> Floats:
    return seen_from(points * (1, 1, Y_SCALE), TURN, ELEVATION)
