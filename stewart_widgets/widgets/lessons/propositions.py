"""A λ slider for each of the five propositions about the ridge Stewart index."""

from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
import traitlets
from matplotlib.axes import Axes

from stewart_widgets import limits
from stewart_widgets.analysis.dependencies import no_least_squares
from stewart_widgets.analysis.summaries import tables
from stewart_widgets.errors import StewartError, unknown_name, whole_number
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.tables import Table, cells
from stewart_widgets.inputs.design import as_design
from stewart_widgets.numerics.arrays import Floats
from stewart_widgets.numerics.search import round_grid
from stewart_widgets.numerics.spectrum import Scaling
from stewart_widgets.views.plots import style, traces
from stewart_widgets.views.plots.lines import LabelledLines, level
from stewart_widgets.widgets.engine.base import Contents, OneOf, SliderWidget
from stewart_widgets.widgets.engine.blocks import Block, LiveTable, Reading
from stewart_widgets.widgets.engine.controls import Slider, Switch
from stewart_widgets.widgets.engine.panel import Panel
from stewart_widgets.widgets.lessons.proposition_scenes import SCENES, Column, Plot
from stewart_widgets.widgets.ridge_blocks import LAMBDA, follow_lines, lambda_trait
from stewart_widgets.widgets.ridge_explorer import SCALING_LABELS

MOST_STOPS = 60
ABOUT_VIF = (3, 5)
FAINTEST = 1e-3  # how far below a floor of 1 the axis goes


@documented
class PropositionLab(SliderWidget):
    """Watch one proposition of Rodríguez Sánchez et al. (2021) hold for a column as λ slides.

    No response is needed.

    Parameters
    ----------
    number : {1, 2, 3, 4, 5}
        The proposition.

        1. k²(λ) leaves k² with no jump.
        2. It falls, unless the column is orthogonal to the rest.
        3. It stays at or above 1, unlike Marquardt's VIF.
        4. The terms a(λ) and b(λ).
        5. Its gap from the VIF of the stacked matrix.
    $linear_model
    column : str, optional
        By default the predictor with the largest VIF. 1, 2 and 4 also take "Intercept".
    lam : float, optional
        The first λ; by default a round value near the smallest eigenvalue.
    scaling : {"unit_length", "correlation", "raw"}, default "unit_length"
        Of X before λ is added. "correlation" centres X and sets the intercept aside.

    Attributes
    ----------
    lam : float
    scaling : str
    values : Series

    Methods
    -------
    $widget_methods

    Raises
    ------
    StewartError
        If the model has an exact dependency or over 200 predictors, or an argument is unsuitable.

    See Also
    --------
    plots.stewart_trace : The trace of k²(λ) for every column.

    References
    ----------
    $rodriguez2021

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> lab = sw.PropositionLab(3, sw.load("bodyfat"), response="bodyfat", lam=0.1)
    >>> lab.scaling = "correlation"
    >>> lab.values[["k²(λ)", "Marquardt"]].round(3).tolist()
    [5.871, 0.252]
    """

    lam = lambda_trait()
    scaling = OneOf(*SCALING_LABELS)

    def __init__(
        self,
        number: int,
        data: Any,
        formula: str | None = None,
        *,
        response: Any = None,
        weights: Any = None,
        intercept: bool = True,
        column: str | None = None,
        lam: float | None = None,
        scaling: Scaling = "unit_length",
    ) -> None:
        self._number = whole_number("number", number, 1, len(SCENES))
        self._scene = SCENES[self._number]
        design = self._design = as_design(data, formula, response, weights, intercept)
        limits.LESSON_COLUMNS.check(len(design.predictors), "This picture")
        if design.singular:
            raise no_least_squares(design, "The propositions start there, so drop a variable.")
        if self._number == 5 and not design.intercept:
            raise StewartError("Proposition 5 is about centring. Give the model an intercept.")
        scaling = design.check_scaling(scaling)
        self._name = self._checked_name(column, scaling)

        names = design.coefficient_labels.tolist()
        scalings: list[Scaling] = ["raw" if scaling == "raw" else "unit_length"]
        if design.intercept and self._name in design.predictors:
            scalings.append("correlation")
        self._columns = {
            str(each): Column(design.shrinkage(each), names.index(self._name) - len(names))
            for each in scalings
        }
        smallest = float(design.spectrum(scaling).eigenvalues[-1])
        self._stops = self._stops_for(smallest)
        if lam is None:
            lam = float(self._stops[np.abs(self._stops - smallest).argmin()])
        super().__init__(lam=lam, scaling=scaling)

    @property
    def values(self) -> pd.Series:
        """Every quantity in the picture, at the present λ and scaling."""
        return pd.Series(self._at(self.scaling, self.lam), name=self._name)

    @traitlets.validate("scaling")
    def _is_offered(self, proposal: Any) -> str:
        if proposal.value not in self._columns:
            raise unknown_name("scaling for this column named", proposal.value, self._columns)
        return str(proposal.value)

    def contents(self) -> Contents:
        blocks = [block for scaling in self._columns for block in self._blocks(scaling)]
        controls: list[Slider | Switch] = [
            Slider("lam", LAMBDA, self._stops.tolist()),
            Switch("scaling", "Scaling", {name: SCALING_LABELS[name] for name in self._columns}),
        ]
        title = f"Proposition {self._number} for {self._name}: {self._scene.title}"
        return Contents(title, controls, blocks, self._design.notes)

    def _checked_name(self, column: str | None, scaling: Scaling) -> str:
        design = self._design
        if column is None:
            return design.predictors[tables.worst_predictors(design, 1)[0]]
        if column not in design.coefficient_labels.tolist():
            raise unknown_name("column", column, design.coefficient_labels)
        if column not in design.predictors and self._number in ABOUT_VIF:
            raise StewartError("The intercept has no VIF to compare. Choose a predictor.")
        if column not in design.predictors and scaling == "correlation":
            raise StewartError('Centring removes the intercept. Use scaling="unit_length".')
        return column

    def _stops_for(self, smallest: float) -> Floats:
        """Near zero for the first proposition; otherwise until every index has nearly settled."""
        if self._number == 1:
            return np.r_[0.0, round_grid(smallest / 100, smallest * 2, MOST_STOPS)]
        every = np.concatenate([c.shrinkage.spectrum.eigenvalues for c in self._columns.values()])
        return np.r_[0.0, round_grid(every.min() / 10, every.max() * 10, MOST_STOPS)]

    def _at(self, scaling: str, lam: float) -> dict[str, float]:
        found = self._scene.quantities(self._columns[scaling], np.array([lam]))
        return {name: float(values[0]) for name, values in found.items()}

    def _blocks(self, scaling: str) -> list[Block]:
        at = lru_cache(maxsize=256)(lambda lam: self._at(scaling, lam))
        when, panels = {"scaling": scaling}, []
        scaled = tables.scaling_name(self._design, self._columns[scaling].shrinkage.scaling)
        for plot in self._scene.plots:

            def heights(lam: float, plot: Plot = plot) -> Floats:
                return np.array([at(lam)[name] for name in plot.lines])

            panel = Panel(f"{plot.title}, against λ; {scaled}", when)
            lines = _draw(panel.ax, plot, self._stops, np.array([*map(heights, self._stops)]))
            follow_lines(panel, lines, ["lam"], heights, plot.lines)
            panels.append(panel)

        def table(lam: float) -> Table:
            columns = {name: cells([at(0.0)[name], value]) for name, value in at(lam).items()}
            return Table.of(f"Scaling: {scaled}", "", ["at 0", "at λ"], columns)

        prefix = tables.centred(self._columns[scaling].shrinkage.scaling).capitalize()
        reading = Reading(["lam"], lambda lam: prefix + self._scene.reading(at(lam)), when)
        return [*panels, reading, LiveTable(["lam"], table, when)]


def _draw(ax: Axes, plot: Plot, lams: Floats, values: Floats) -> LabelledLines:
    if plot.axes == "zoom":
        ax.set(xlim=(0, lams[-1]), xticks=[0, lams[-1] / 2, lams[-1]])
    else:
        style.lambda_axis(ax, lams, most_ticks=5)
    if plot.axes == "log" and (values > 0).any():
        values = np.where(values > 0, values, np.nan)
        low = max(float(np.nanmin(values)), FAINTEST * plot.floor)
        style.log_y(ax, low, max(float(np.nanmax(values)), 3.0 * plot.floor))
    else:
        traces.linear_y(ax, values)
    looks = [
        {"color": style.PALETTE[place], "linestyle": style.DASHES[min(place, 1)]}
        for place in range(len(plot.lines))
    ]
    names = [name.removesuffix(" if orthogonal") for name in plot.lines]
    lines = LabelledLines(ax, lams, values, names, looks, on_right=plot.on_right)
    if plot.floor or plot.axes == "linear":
        level(ax, float(plot.floor), linestyle="solid", linewidth=0.6)
    style.name_axes(ax, plot.title, traces.LAMBDA_LABEL)
    return lines
