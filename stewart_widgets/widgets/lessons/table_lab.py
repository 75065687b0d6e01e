"""One entry of a published table of correlations, and the regression that follows from it."""

from functools import lru_cache

import numpy as np
import pandas as pd

from stewart_widgets.analysis.diagnostics import diagnose
from stewart_widgets.analysis.least_squares import ols
from stewart_widgets.datasets import kerckhoff
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.numbers import fixed
from stewart_widgets.formatting.tables import Table, cells
from stewart_widgets.inputs.design import Design
from stewart_widgets.numerics.arrays import Floats
from stewart_widgets.views.plots import style
from stewart_widgets.views.plots.lines import LabelledLines, level
from stewart_widgets.widgets.engine.base import Between, Contents, SliderWidget
from stewart_widgets.widgets.engine.blocks import LiveTable, Reading
from stewart_widgets.widgets.engine.controls import Jump, Slider
from stewart_widgets.widgets.engine.panel import Panel
from stewart_widgets.widgets.lessons.planes import stretch_near_one
from stewart_widgets.widgets.ridge_blocks import follow_lines

PRINTED = 0.611
STOPS = (0, 0.2, 0.4, 0.5, PRINTED, 0.7, 0.8, 0.85, 0.9, 0.93, 0.95, 0.97, 0.98, 0.985, 0.99)
RHO, FATHER = ["rho"], ["father_educ", "father_job"]
ROWS = [*FATHER, "their sum", "grades"]
NOTE = (
    f"Kerckhoff's table for {kerckhoff.BOYS} boys. The slider changes the correlation of "
    f"father_educ with father_job, and nothing else. Only {PRINTED} is the published value."
)


def _values(rho: float) -> pd.DataFrame:
    table = kerckhoff.correlations().drop(index="aspiration", columns="aspiration")
    table.loc[FATHER, FATHER] = [[1, rho], [rho, 1]]
    fit = ols(Design.from_correlation(table, n=kerckhoff.BOYS, response="expectation"))
    values = pd.DataFrame({"slope": fit.coef, "se": fit.se, "VIF": diagnose(fit.design).vif})
    total = fit.contrast(dict.fromkeys(FATHER, 1))
    values.loc["their sum"] = [total.estimate, total.se, np.nan]
    return values.loc[ROWS]


@documented
class TableLab(SliderWidget):
    """Change one correlation in Kerckhoff's (1974) table, and fit its regression again.

    A boy's expected education is regressed on his intelligence, siblings and grades, and on his
    father's education and occupation. The slopes are standardised.

    Parameters
    ----------
    rho : float, default 0.611
        The correlation of the father's education and occupation, from 0 to 0.99. It starts at the
        published value.

    Attributes
    ----------
    rho : float
    values : DataFrame

    Methods
    -------
    $widget_methods

    Raises
    ------
    $bad_setting

    See Also
    --------
    Design.from_correlation : Analyses any published table.

    References
    ----------
    $kerckhoff1974

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> sw.TableLab().values["slope"].round(3).tolist()
    [0.173, 0.152, 0.325, 0.405]
    """

    rho = Between("ρ (rho)", STOPS[0], STOPS[-1])

    def __init__(self, rho: float = PRINTED) -> None:
        self._at = lru_cache(maxsize=2 * len(STOPS))(_values)
        super().__init__(rho=rho)

    @property
    def values(self) -> pd.DataFrame:
        """The ``slope``, ``se`` and ``VIF`` of the father's two variables, their sum and grades."""
        return _values(self.rho)

    def contents(self) -> Contents:
        slider = Slider("rho", "Correlation ρ", STOPS, [Jump("as published", PRINTED)], "Go to")
        blocks = [
            self._curves("slope", "The slopes", "standardised slope", (-0.35, 0.7)),
            self._curves("se", "Their standard errors", "standard error", (0, 0.23)),
            Reading(RHO, self._reading),
            LiveTable(RHO, self._table),
        ]
        return Contents("One entry of a published table", [slider], blocks, [NOTE])

    def _curves(self, column: str, title: str, unit: str, reach: tuple[float, float]) -> Panel:
        def heights(rho: float) -> Floats:
            return self._at(rho)[column].to_numpy()[:3]

        panel = Panel(f"The {unit} of the father's two variables and of their sum, against ρ")
        ax, curves = panel.ax, np.array([heights(stop) for stop in STOPS])
        ax.set(xlim=(0, STOPS[-1]), ylim=reach)
        stretch_near_one(ax, [0, 0.6, 0.9, STOPS[-1]])
        lines = LabelledLines(ax, np.array(STOPS), curves, ROWS[:3], on_right=True)
        level(ax, 0, linestyle="solid", linewidth=0.6)
        style.name_axes(ax, title, "ρ (stretched near 1)", unit)
        follow_lines(panel, lines, RHO, heights)
        return panel

    def _reading(self, rho: float) -> str:
        values = self._at(rho)
        t = values["slope"] / values["se"]
        return f"t is {t['father_job']:.1f} for father_job, and {t['their sum']:.1f} for the sum."

    def _table(self, rho: float) -> Table:
        headings = ["slope", "std. error", "VIF"]
        columns = [cells(each, fixed) for _, each in self._at(rho).items()]
        notes = ["Intelligence and siblings are in the model too."]
        return Table(
            "Standardised slopes for expectation", "variable", ROWS, headings, columns, notes
        )
