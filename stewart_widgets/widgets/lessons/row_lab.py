"""One wrongly typed row, moved back to its place: the VIFs rise and a slope changes sign."""

from functools import lru_cache

import numpy as np
import pandas as pd

from stewart_widgets.analysis.diagnostics import diagnose
from stewart_widgets.analysis.least_squares import OLSFit, ols
from stewart_widgets.analysis.summaries import tables
from stewart_widgets.datasets.bundled import load
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.numbers import fixed, short
from stewart_widgets.formatting.tables import Table, cells
from stewart_widgets.numerics.arrays import Floats
from stewart_widgets.views.plots import style
from stewart_widgets.views.plots.labels import Label
from stewart_widgets.views.plots.lines import LabelledLines, level
from stewart_widgets.widgets.engine.base import Between, Contents, SliderWidget
from stewart_widgets.widgets.engine.blocks import LiveTable, Reading
from stewart_widgets.widgets.engine.controls import Jump, Slider
from stewart_widgets.widgets.engine.panel import Panel
from stewart_widgets.widgets.ridge_blocks import follow_lines

ROW, TYPED, TRUE = 11, 57, 166
STOPS = (TYPED, 70, 80, 90, 100, 110, 120, 130, 135, 140, 145, 150, 155, 160, TRUE)
HEIGHT, HEIGHTS = ["height"], ["height", "repht"]
NOTE = (
    f"Davis's data. Row {ROW} has its height and weight exchanged, so as her height rises from "
    f"{TYPED} to {TRUE}, her weight falls from {TRUE} to {TYPED}. No other row changes."
)


@documented
class RowLab(SliderWidget):
    """Correct one row of Davis's data step by step, and watch the slopes and the VIFs.

    The model is ``weight ~ height + repht + male``, where `repht` is the reported height.

    Parameters
    ----------
    height : float, default 57
        Of row 11, from 57 (as typed) to 166 (corrected). Her weight moves the other way.

    Attributes
    ----------
    height : float
    fit : OLSFit

    Methods
    -------
    $widget_methods

    Raises
    ------
    $bad_setting

    See Also
    --------
    plots.influence : Finds such a row in your own data.

    References
    ----------
    $davis1990

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> [round(float(sw.RowLab(height).fit.coef["height"]), 2) for height in (57, 166)]
    [-0.89, 0.99]
    """

    height = Between("height", TYPED, TRUE)

    def __init__(self, height: float = TYPED) -> None:
        people = load("davis").dropna(subset="repht")
        self._people = people[["weight", *HEIGHTS]].assign(male=people["sex"] == "M").astype(float)
        self._at = lru_cache(maxsize=2 * len(STOPS))(self._fit)
        super().__init__(height=height)

    @property
    def fit(self) -> OLSFit:
        """Least squares with the row where it now is."""
        return self._at(self.height)

    def _fit(self, height: float) -> OLSFit:
        people: pd.DataFrame = self._people.copy()
        people.loc[ROW, ["height", "weight"]] = height, TYPED + TRUE - height
        return ols(people, response="weight")

    def contents(self) -> Contents:
        jumps = [Jump("as typed", TYPED), Jump("corrected", TRUE)]
        slider = Slider("height", f"Height of row {ROW} (cm)", STOPS, jumps, "Go to")
        blocks = [
            self._scatter(),
            self._slopes(),
            Reading(HEIGHT, self._reading),
            LiveTable(HEIGHT, self._table),
        ]
        return Contents("One row decides", [slider], blocks, [NOTE])

    def _scatter(self) -> Panel:
        panel = Panel(f"Measured against reported height, with row {ROW} marked")
        ax, others = panel.ax, self._people.drop(ROW)
        reported = self._people["repht"][ROW]
        ax.set(xlim=(143, 205), ylim=(45, 205))
        ax.plot(others["repht"], others["height"], "o", markersize=2.5, color=style.MUTED)
        (dot,) = ax.plot([], [], "o", markersize=7, color=style.PALETTE[3])
        Label(ax, f"row {ROW}", dot, side=(1, -1), color=style.PALETTE[3])
        style.name_axes(ax, f"{len(self._people)} people", "reported height", "measured height")
        panel.animate(HEIGHT, [dot], lambda height: dot.set_data([reported], [height]))
        panel.drag("height", lambda height: [(None, height)])
        return panel

    def _slopes(self) -> Panel:
        def slopes(height: float) -> Floats:
            return self._at(height).coef[HEIGHTS].to_numpy()

        panel = Panel(f"The slopes of the two heights against the height of row {ROW}")
        ax, curves = panel.ax, np.array([slopes(height) for height in STOPS])
        ax.set(xlim=(TYPED - 4, TRUE), ylim=(-1.3, 2))
        style.set_ticks(ax.xaxis, [TYPED, 100, 130, TRUE])
        lines = LabelledLines(ax, np.array(STOPS, float), curves, HEIGHTS, on_right=True)
        level(ax, 0, linestyle="solid", linewidth=0.6)
        style.name_axes(ax, "The two slopes", f"height of row {ROW}", "kg for each cm")
        follow_lines(panel, lines, HEIGHT, slopes)
        return panel

    def _reading(self, height: float) -> str:
        fit = self._at(height)
        vif = diagnose(fit.design).vif["height"]
        return f"Height has a VIF of {short(vif, 3)} and a slope of {fixed(fit.coef['height'], 2)}."

    def _table(self, height: float) -> Table:
        fit = self._at(height)
        names = fit.design.predictors
        columns = {
            "slope": cells(fit.coef[names], fixed),
            "std. error": cells(fit.se[names], fixed),
            "VIF": cells(diagnose(fit.design).vif[names], flag=tables.vif_flag),
        }
        return Table.of("Least squares for weight", "variable", names, columns)
