"""The live widgets on a page. A class of 300 needs 600, so each is drawn as seldom as it can be."""

import math
from functools import cache, lru_cache
from html import escape

import numpy as np
import pandas as pd

from stewart_widgets.analysis.ridge_path import ridge
from stewart_widgets.classroom.problem import Problem
from stewart_widgets.formatting.tables import Table, cells
from stewart_widgets.numerics.search import round_grid
from stewart_widgets.views.plots import style, traces
from stewart_widgets.views.plots.lines import LabelledLines, level
from stewart_widgets.widgets.correlation_lab import CorrelationLab
from stewart_widgets.widgets.engine.base import Contents, SliderWidget
from stewart_widgets.widgets.engine.blocks import FrameSource, LiveTable, Settings, Stops
from stewart_widgets.widgets.engine.controls import Slider
from stewart_widgets.widgets.engine.panel import Panel
from stewart_widgets.widgets.intercept_lab import InterceptLab
from stewart_widgets.widgets.ridge_blocks import LAMBDA, follow_lines, lambda_trait

STOPS = np.r_[0.0, round_grid(1e-4, 1, most=30)]
ROW = {lam: row for row, lam in enumerate(STOPS.tolist())}
NOTE = (
    "The slider stops at round values. Work out the answers from your data, in your own software."
)


class SharedTrace(Panel):
    """Axes that are drawn once for everyone whose slopes fit them. Only the lines are their own."""

    def __init__(self, names: tuple[str, ...], low: int, high: int) -> None:
        super().__init__("Standardised slopes against λ")
        self.slopes = np.zeros((len(STOPS), len(names)))
        self._prepared: tuple[str, list[FrameSource]] | None = None
        traces.linear_y(self.ax, np.array([low, high]))
        style.lambda_axis(self.ax, STOPS)
        lines = LabelledLines(self.ax, STOPS, self.slopes, names)
        level(self.ax, 0, linestyle="solid", linewidth=0.6)
        style.name_axes(self.ax, "Ridge trace", traces.LAMBDA_LABEL, "standardised slope")
        self.animate([], lines.artists, lambda: lines.set(self.slopes))
        follow_lines(self, lines, ["lam"], lambda lam: self.slopes[ROW[lam]])

    def prepare(self, settings: Settings, stops: Stops) -> tuple[str, list[FrameSource]]:
        if self._prepared is None:  # drawn bare, so that no page holds a trace of another's data
            own, self.slopes = self.slopes, np.zeros_like(self.slopes)
            self._prepared, self.slopes = super().prepare(settings, stops), own
        return self._prepared


_shared_trace = lru_cache(maxsize=256)(SharedTrace)


class TraceLab(SliderWidget):
    """`RidgeExplorer` cut down for a page with no kernel. Its rules would give answers away."""

    lam = lambda_trait()

    def __init__(self, data: pd.DataFrame) -> None:
        self._path = ridge(data, response=data.columns[-1], lams=STOPS)
        super().__init__(lam=0.0)

    def contents(self) -> Contents:
        path = self._path
        names = tuple(path.standardized.columns)
        frames = {
            "slope": path.standardized,
            "k²(λ)": path.stewart,
            "Marquardt VIF": path.vif_marquardt,
        }
        values = {heading: frame.to_numpy() for heading, frame in frames.items()}
        slopes = values["slope"]
        trace = _shared_trace(names, math.floor(slopes.min()), math.ceil(slopes.max()))
        trace.slopes = slopes

        def table(lam: float) -> Table:
            columns = {heading: cells(each[ROW[lam]]) for heading, each in values.items()}
            return Table.of("On the correlation scale", "variable", names, columns)

        controls = [Slider("lam", LAMBDA, STOPS.tolist())]
        return Contents("Ridge on your data", controls, [trace, LiveTable(["lam"], table)], [NOTE])


def _html(widget: SliderWidget) -> str:
    try:
        return widget.html(picture=False)
    finally:
        widget.close()


@cache
def _for_everyone(lab: str) -> str:
    """At settings that are nobody's own, since a student's would print their answer."""
    if lab == "correlation":
        return _html(CorrelationLab(rho=0, predictors=2))
    return _html(InterceptLab(mean=2, rho=0.3))


def lab_html(problem: Problem) -> str:
    task = f"<p>{escape(problem.slide)}</p>" * bool(problem.slide)
    if problem.lab == "ridge trace" and problem.data is not None:
        return task + _html(TraceLab(problem.data))
    return task + _for_everyone(problem.lab) if problem.lab else ""
