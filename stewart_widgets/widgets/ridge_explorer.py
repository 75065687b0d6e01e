"""A λ slider on the user's own data."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from stewart_widgets import limits
from stewart_widgets.analysis.ridge_fit import RidgeFit
from stewart_widgets.analysis.ridge_path import RidgePath, ridge
from stewart_widgets.analysis.rules import RULES
from stewart_widgets.analysis.summaries import fits, tables
from stewart_widgets.analysis.thresholds import ThresholdChoice
from stewart_widgets.errors import unknown_name
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.numbers import short
from stewart_widgets.numerics.arrays import Floats, Positions
from stewart_widgets.numerics.bounds import VIF_LIMIT
from stewart_widgets.numerics.search import round_grid
from stewart_widgets.numerics.spectrum import Scaling
from stewart_widgets.views.naming import AS_WRITTEN, Labels, Naming
from stewart_widgets.views.plots import traces
from stewart_widgets.views.plots.names import shortened
from stewart_widgets.views.plots.style import INK
from stewart_widgets.widgets.engine.base import Contents, OneOf, SliderWidget
from stewart_widgets.widgets.engine.blocks import Block, LiveTable
from stewart_widgets.widgets.engine.controls import Jump, Slider, Switch
from stewart_widgets.widgets.engine.panel import Panel
from stewart_widgets.widgets.ridge_blocks import (
    LAMBDA,
    diagnostic_blocks,
    follow,
    follow_lines,
    lambda_trait,
)

SCALING_LABELS = {
    "correlation": "centred, intercept not penalised",
    "unit_length": "with the intercept, unit length",
    "raw": "with the intercept, raw units",
}
UNIT_LABELS = {"standardized": "standardised", "data": "in the data's units"}
MOST_STOPS = 70


@documented
class RidgeExplorer(SliderWidget):
    """Slide λ over a model's ridge trace, k²(λ) trace and diagnostic tables.

    A switch moves between the centred scaling and one with the intercept.

    Parameters
    ----------
    $model
    $unpenalized
    lam : float or str, optional
        The first λ, or the name of a rule. By default 0, or 0.01 where 0 has no fit.
    lams : array, optional
        The slider's stops. By default round values over the range in which the traces move.
    $ridge_scaling
    $thresholds
    $vif_limit
    units : {"standardized", "data"}, default "standardized"
        One standardised trace, or a panel for each coefficient, intercept included.
    $labels
        Even an empty dict prints x² for ``I(x**2)``.

    Attributes
    ----------
    lam : float
    scaling : str
    units : str
    path : RidgePath
    fit : RidgeFit

    Methods
    -------
    $widget_methods

    Raises
    ------
    $refusal

    See Also
    --------
    ridge : The same numbers, with no widget.
    Workbench : The whole analysis, from a file and with no code.

    References
    ----------
    $hoerl1970

    $rodriguez2021

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> w = sw.RidgeExplorer(sw.load("bodyfat"), response="bodyfat")
    >>> w.lam = 0.02
    >>> round(float(w.fit.coef["triceps"]), 3)
    0.555
    """

    lam = lambda_trait()
    scaling = OneOf(*SCALING_LABELS)
    units = OneOf(*UNIT_LABELS)

    def __init__(
        self,
        data: Any,
        formula: str | None = None,
        *,
        response: Any = None,
        weights: Any = None,
        intercept: bool = True,
        family: Any = None,
        offset: Any = None,
        unpenalized: str | Iterable[str] | None = None,
        lam: float | str | None = None,
        lams: ArrayLike | None = None,
        scaling: Scaling | None = None,
        thresholds: ThresholdChoice = "simulated",
        vif_limit: float = VIF_LIMIT,
        units: str = "standardized",
        labels: Labels | None = None,
    ) -> None:
        first = ridge(
            data,
            formula,
            response=response,
            weights=weights,
            intercept=intercept,
            family=family,
            offset=offset,
            unpenalized=unpenalized,
            lams=lams,
            scaling=scaling,
        )
        design, free = first.design, first.unpenalized
        uncentred: Scaling = "raw" if first.scaling == "raw" else "unit_length"
        scalings = [each for each in design.ridge_scalings if each in ("correlation", uncentred)]
        stops = (
            _shared_stops([ridge(design, scaling=each, unpenalized=free) for each in scalings])
            if lams is None
            else np.unique(first.lams)
        )
        limits.SLIDER_STOPS.check(len(stops), "This slider")
        self._paths = {
            str(each): ridge(
                design,
                lams=stops,
                scaling=each,
                unpenalized=free,
                thresholds=thresholds,
                vif_limit=vif_limit,
            )
            for each in scalings
        }
        if isinstance(lam, str):
            lam = min(self._paths[first.scaling].choose(lam), 1e300)
        elif lam is None:
            lam = 0.0 if first.has_zero else 0.01
        self._labels = labels
        super().__init__(lam=lam, scaling=first.scaling, units=units)

    @property
    def path(self) -> RidgePath:
        """The ridge path in the present scaling."""
        return self._paths[self.scaling]

    @property
    def fit(self) -> RidgeFit:
        """The fit at the present λ and scaling."""
        return self.path.at(self.lam)

    def check(self, name: str, value: Any) -> None:
        if name == "lam":
            next(iter(self._paths.values())).at(value)
        if name == "scaling" and value not in self._paths:
            raise unknown_name("scaling in this explorer named", value, self._paths)

    def contents(self) -> Contents:
        design, shown = self.path.design, traces.shown_predictors(self.path)
        blocks: list[Block] = []
        jumps: list[Jump] = []
        for name, path in self._paths.items():
            rules, notes = traces.placed_rules(path), path.rules()["note"]
            jumps += [
                Jump(
                    f"{number} {RULES[rule].title}",
                    lam,
                    f"λ = {short(lam)}: {notes[rule]}",
                    {"scaling": name},
                )
                for number, (rule, lam) in enumerate(rules.items(), 1)
            ]
            blocks += _blocks(path, shown, list(rules.values()), self._labels)
        controls: list[Slider | Switch] = [
            Slider("lam", LAMBDA, self.path.lams.tolist(), jumps, "λ by rule"),
            Switch("scaling", "Scaling", {name: SCALING_LABELS[name] for name in self._paths}),
            Switch("units", "Trace", UNIT_LABELS),
        ]
        about = [
            *fits.unpenalised_note(self.path.unpenalized),
            *tables.shown_note(design, shown),
            *design.notes,
        ]
        return Contents(f"Ridge explorer: {design.describe()}", controls, blocks, about)


def _shared_stops(paths: list[RidgePath]) -> Floats:
    """One grid that covers the movement in every scaling."""
    every = np.concatenate([path.lams for path in paths])
    grid = round_grid(every[every > 0].min(), every.max(), MOST_STOPS)
    return np.r_[0.0, grid] if every.min() == 0 else grid


def _blocks(
    path: RidgePath, shown: Positions, rules: list[float], labels: Labels | None
) -> list[Block]:
    printed = AS_WRITTEN if labels is None else Naming(labels, path.design)
    fit_at = lru_cache(maxsize=256)(path.at)
    when, scaled = {"scaling": path.scaling}, tables.scaling_name(path.design, path.scaling)

    trace = Panel(
        f"Standardised coefficients against λ; {scaled}", {**when, "units": "standardized"}
    )
    values = path.standardized.iloc[:, shown]
    traces.linear_y(trace.ax, values.to_numpy(), headroom=0.18)
    lines = traces.draw_coefficients(
        trace.ax, path, values, traces.standardised_label(path), labels=labels
    )
    follow_lines(trace, lines, ["lam"], lambda lam: fit_at(lam).standardized_values[shown])
    for mark, lam in zip(traces.draw_rule_marks(trace.ax, rules), rules, strict=True):
        trace.link(mark, "lam", lam)

    index = Panel(f"The Stewart index k²(λ) against λ; {scaled}", when)
    rows = tables.with_intercept(shown, path.has_ones)
    lines = traces.draw_stewart(index.ax, path, shown, labels=labels)
    follow_lines(index, lines, ["lam"], lambda lam: fit_at(lam).stewart_values[rows])

    coefficients = LiveTable(
        ["lam"], lambda lam: printed.table(fits.coefficient_table(fit_at(lam), shown)), when
    )
    diagnostics = diagnostic_blocks(["lam"], fit_at, shown, when, printed)
    return [
        trace,
        *_singles(path, shown, fit_at, printed),
        index,
        coefficients,
        *diagnostics,
    ]


def _singles(
    path: RidgePath,
    shown: Positions,
    fit_at: Callable[[float], RidgeFit],
    printed: Naming,
) -> Iterator[Panel]:
    """A small plot of each coefficient in its own units."""
    shared = Panel("", {"scaling": path.scaling, "units": "data"}, size="small")
    trace = traces.CoefficientLine(shared.ax, path)
    for axis in (shared.ax.xaxis, shared.ax.yaxis):  # which spares each plot a search for the place
        axis.set_label_coords(0.5, -0.245)
    [dot] = follow(
        shared, [{"color": INK}], ["lam"], lambda lam: fit_at(lam).coefficients[[trace.column]]
    ).dots

    def redraw(column: int, title: str, look: dict[str, Any]) -> None:
        trace.show(column, title, look)
        dot.set_color(look["color"])

    scaled = tables.scaling_name(path.design, path.scaling)
    columns = tables.with_intercept(shown, path.intercept)
    names = [*map(printed, path.design.names[columns])]
    titles = shortened(names, traces.LONGEST_TITLE)
    looks = traces.line_styles(len(shown), path.intercept)
    for column, name, title, look in zip(columns, names, titles, looks, strict=True):
        single = shared.variant(
            f"The coefficient of {name} against λ; {scaled}", partial(redraw, column, title, look)
        )
        single.name(name, trace.line, dot)
        yield single
