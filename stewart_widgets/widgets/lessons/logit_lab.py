"""The weights of a logistic model, which leave only the cases near its boundary."""

from functools import lru_cache

import lazy_loader
import numpy as np

from stewart_widgets.analysis.diagnostics import diagnose
from stewart_widgets.analysis.least_squares import ols
from stewart_widgets.datasets.bundled import load
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.numbers import short
from stewart_widgets.numerics.arrays import Flags, Floats
from stewart_widgets.numerics.bounds import VIF_LIMIT
from stewart_widgets.views.plots import style
from stewart_widgets.views.plots.labels import Label
from stewart_widgets.views.plots.lines import LabelledLines, level
from stewart_widgets.widgets.engine.base import Between, Contents, SliderWidget
from stewart_widgets.widgets.engine.blocks import Reading
from stewart_widgets.widgets.engine.controls import Jump, Slider
from stewart_widgets.widgets.engine.panel import Panel
from stewart_widgets.widgets.ridge_blocks import follow_lines

scipy = lazy_loader.load("scipy")

STOPS = (0, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1)
STEEPNESS, NAMES = ["steepness"], ["bill_length_mm", "body_mass_g"]
HEAVY = 0.025  # a tenth of the largest weight
NOTE = (
    "The Palmer penguins. The slider multiplies the fitted log odds of being a Chinstrap, and each "
    f"bird then has the weight p(1 − p). The large dots have a weight above {HEAVY}."
)


@documented
class LogitLab(SliderWidget):
    """Make a logistic curve steeper, and watch the weight gather near its boundary.

    The model is ``chinstrap ~ bill_length_mm + body_mass_g``, on the Palmer penguins.

    Parameters
    ----------
    steepness : float, default 0
        Multiplies the fitted log odds. At 0 all weights are equal, and the VIF is the ordinary
        one. At 1, the most, it is the logistic model's.

    Attributes
    ----------
    steepness : float
    vif : float

    Methods
    -------
    $widget_methods

    Raises
    ------
    $bad_setting

    See Also
    --------
    diagnose : Gives the weighted VIFs, with ``family="binomial"``.

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> [round(sw.LogitLab(steepness).vif, 1) for steepness in (0, 1)]
    [1.5, 43.7]
    """

    steepness = Between("steepness", 0, 1)

    def __init__(self, steepness: float = 0.0) -> None:
        birds = load("penguins")[[*NAMES, "chinstrap"]].dropna()
        self._birds = birds[NAMES]
        self._coef = ols(birds, response="chinstrap", family="binomial").coef.to_numpy()
        self._log_odds = self._coef[0] + self._birds.to_numpy() @ self._coef[1:]
        self._at = lru_cache(maxsize=2 * len(STOPS))(self._vif)
        super().__init__(steepness=steepness)

    @property
    def vif(self) -> float:
        """Of either predictor, under the present weights."""
        return self._at(self.steepness)

    def _weights(self, steepness: float) -> Floats:
        log_odds = steepness * self._log_odds
        return np.asarray(scipy.special.expit(log_odds) * scipy.special.expit(-log_odds))

    def _heavy(self, steepness: float) -> Flags:
        return self._weights(steepness) > HEAVY

    def _vif(self, steepness: float) -> float:
        return float(diagnose(self._birds, weights=self._weights(steepness)).vif.iloc[0])

    def contents(self) -> Contents:
        jumps = [Jump("equal weights", 0), Jump("the fitted model", 1)]
        slider = Slider("steepness", "Steepness", STOPS, jumps, "Go to")
        blocks = [self._scatter(), self._curve(), Reading(STEEPNESS, self._reading)]
        return Contents("Which cases count in a logistic model", [slider], blocks, [NOTE])

    def _scatter(self) -> Panel:
        panel = Panel("Body mass against bill length, with large dots for the birds that count")
        ax, points = panel.ax, self._birds.to_numpy() / [1, 1000]
        ax.set(xlim=(31, 61), ylim=(2.4, 6.6))
        ax.plot(*points.T, "o", markersize=1.6, color=style.MUTED)
        (dots,) = ax.plot([], [], "o", markersize=4, color=style.PALETTE[0], alpha=0.7)
        (intercept, bill, mass), ends = self._coef, np.array([36.5, 60])
        (boundary,) = ax.plot(
            ends, -(intercept + bill * ends) / mass / 1000, color=style.PALETTE[1], linewidth=1.2
        )
        Label(ax, "Chinstraps", (57, 2.9), side=(0, -1), leader=False, color=style.PALETTE[1])
        Label(ax, "p = 0.5", boundary, along=0.85, side=(1, -1), color=style.PALETTE[1])
        style.name_axes(ax, "The birds that count", "bill length (mm)", "body mass (kg)")
        panel.animate(STEEPNESS, [dots], lambda at: dots.set_data(*points[self._heavy(at)].T))
        return panel

    def _curve(self) -> Panel:
        panel = Panel("The weighted VIF against the steepness")
        ax, curve = panel.ax, np.array([[self._at(stop)] for stop in STOPS])
        ax.set(xlim=(-0.03, 1), ylim=(0, 48))
        style.set_ticks(ax.xaxis, [0, 0.5, 1])
        lines = LabelledLines(ax, np.array(STOPS), curve, ["VIF"], on_right=True)
        level(ax, VIF_LIMIT)
        style.name_axes(ax, "The VIF among them", "steepness", "weighted VIF")
        follow_lines(panel, lines, STEEPNESS, lambda at: np.array([self._at(at)]))
        return panel

    def _reading(self, steepness: float) -> str:
        vif = self._at(steepness)
        return (
            f"{self._heavy(steepness).sum()} of {len(self._birds)} birds have a large dot. The "
            f"weighted correlation is {short(np.sqrt(1 - 1 / vif), 3)}, and the VIF is "
            f"{short(vif, 3)}."
        )
