"""What fixed effects do to a predictor: each group slides to the common centre."""

from functools import lru_cache

import numpy as np
import pandas as pd

from stewart_widgets.analysis.diagnostics import diagnose
from stewart_widgets.analysis.least_squares import ols
from stewart_widgets.datasets.bundled import load
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.numbers import fixed
from stewart_widgets.formatting.tables import Table, cells
from stewart_widgets.numerics.arrays import Floats
from stewart_widgets.views.plots import style
from stewart_widgets.views.plots.labels import Label
from stewart_widgets.views.plots.lines import LabelledLines
from stewart_widgets.widgets.engine.base import Between, Contents, SliderWidget
from stewart_widgets.widgets.engine.blocks import LiveTable, Reading
from stewart_widgets.widgets.engine.controls import Jump, Slider
from stewart_widgets.widgets.engine.panel import Panel
from stewart_widgets.widgets.ridge_blocks import follow_lines

STOPS = (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1)
REMOVED, NAMES = ["removed"], ["value", "capital"]
MARKED = {"General Motors": style.PALETTE[3], "US Steel": style.PALETTE[2]}
NOTE = (
    "Grunfeld's panel: a dot is one firm in one year. The slider removes that share of the gap "
    "between each firm's mean and the mean of all firms, from every variable."
)


@documented
class WithinLab(SliderWidget):
    """Remove the differences between firms step by step, as fixed effects do at once.

    The model is ``invest ~ value + capital``, on Grunfeld's panel.

    Parameters
    ----------
    removed : float, default 0
        The share of each firm's distance from the overall mean that is removed. At 0 the slopes
        are those of ordinary least squares, and at 1 those with fixed effects.

    Attributes
    ----------
    removed : float
    values : DataFrame

    Methods
    -------
    $widget_methods

    Raises
    ------
    $bad_setting

    See Also
    --------
    diagnose : Absorbs the fixed effects after a bar in its formula.

    References
    ----------
    $kleiber2010

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> sw.WithinLab(removed=1).values["variance left"].round(3).tolist()
    [0.064, 0.572]
    """

    removed = Between("removed", 0, 1)

    def __init__(self, removed: float = 0.0) -> None:
        panel = load("grunfeld")
        self._firms, self._data = panel["firm"], panel[["invest", *NAMES]]
        self._gaps = self._data.groupby(self._firms).transform("mean") - self._data.mean()
        self._at = lru_cache(maxsize=2 * len(STOPS))(self._values)
        super().__init__(removed=removed)

    @property
    def values(self) -> pd.DataFrame:
        """For each predictor, the share of its ``variance left``, its ``VIF`` and its ``slope``."""
        return self._values(self.removed)

    def _moved(self, removed: float) -> pd.DataFrame:
        return self._data - removed * self._gaps

    def _values(self, removed: float) -> pd.DataFrame:
        moved = self._moved(removed)
        fit = ols(moved, response="invest")
        left = moved.var() / self._data.var()
        columns = {"variance left": left, "VIF": diagnose(fit.design).vif, "slope": fit.coef}
        return pd.DataFrame({heading: each[NAMES] for heading, each in columns.items()})

    def contents(self) -> Contents:
        jumps = [Jump("no fixed effects", 0), Jump("fixed effects", 1)]
        slider = Slider("removed", "Share removed", STOPS, jumps, "Go to")
        blocks = [
            self._scatter(),
            self._curves(),
            Reading(REMOVED, self._reading),
            LiveTable(REMOVED, self._table),
        ]
        return Contents("What fixed effects leave", [slider], blocks, [NOTE])

    def _scatter(self) -> Panel:
        panel = Panel("Investment against market value, with two firms marked")
        ax = panel.ax
        ax.set(xlim=(-800, 6500), ylim=(-330, 1600))
        (rest,) = ax.plot([], [], "o", markersize=2.5, color=style.MUTED)
        groups = {rest: ~self._firms.isin(MARKED)}
        for place, (firm, colour) in enumerate(MARKED.items()):
            (dots,) = ax.plot([], [], "o", markersize=3.5, color=colour)
            groups[dots] = self._firms == firm
            Label(ax, firm, (-650, 1500 - 140 * place), side=(1, 0), leader=False, color=colour)
        style.name_axes(ax, "Eleven firms, twenty years", "value", "invest")

        def update(removed: float) -> None:
            moved = self._moved(removed)
            for dots, rows in groups.items():
                dots.set_data(moved["value"][rows].to_numpy(), moved["invest"][rows].to_numpy())

        panel.animate(REMOVED, list(groups), update)
        return panel

    def _curves(self) -> Panel:
        def left(removed: float) -> Floats:
            return self._at(removed)["variance left"].to_numpy()

        panel = Panel("The share of each predictor's variance that is left")
        ax, curves = panel.ax, np.array([left(stop) for stop in STOPS])
        ax.set(xlim=(-0.03, 1), ylim=(0, 1.05))
        style.set_ticks(ax.xaxis, [0, 0.5, 1])
        lines = LabelledLines(ax, np.array(STOPS), curves, NAMES, on_right=True)
        style.name_axes(ax, "The variance that is left", "share removed", "share of variance")
        follow_lines(panel, lines, REMOVED, left)
        return panel

    def _reading(self, removed: float) -> str:
        value, capital = self._at(removed)["variance left"]
        return f"Value keeps {value:.0%} of its variance, and capital keeps {capital:.0%}."

    def _table(self, removed: float) -> Table:
        columns = {str(name): cells(each, fixed) for name, each in self._at(removed).items()}
        return Table.of("Least squares for invest", "variable", NAMES, columns)
