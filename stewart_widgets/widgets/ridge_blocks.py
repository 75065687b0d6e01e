"""The traces and tables that every widget with a λ slider shares."""

import math
from collections.abc import Callable, Sequence

from stewart_widgets.analysis.ridge_fit import RidgeFit
from stewart_widgets.analysis.summaries import fits, tables
from stewart_widgets.formatting.tables import Table
from stewart_widgets.numerics.arrays import Floats, Positions
from stewart_widgets.views.naming import AS_WRITTEN, Naming
from stewart_widgets.views.plots.lines import Cursor, LabelledLines
from stewart_widgets.widgets.engine.base import Between
from stewart_widgets.widgets.engine.blocks import Block, LiveTable, Reading
from stewart_widgets.widgets.engine.controls import When
from stewart_widgets.widgets.engine.panel import Panel

LAMBDA = "Ridge constant λ"


def lambda_trait() -> Between:
    return Between("λ (lam)", 0, 1e300)


def follow(
    panel: Panel,
    styles: Sequence[dict[str, object]],
    sliders: Sequence[str],
    heights: Callable[..., Floats],
) -> Cursor:
    """A cursor to drag, at the last of `sliders`, with a dot on each line at `heights`."""
    cursor = Cursor(panel.ax, styles)
    low, high = panel.ax.spines["bottom"].get_bounds() or panel.ax.get_xlim()

    def move(*values: float) -> None:
        # Beyond the axis are the lines' names, which it must not cross.
        cursor.set(values[-1] if low <= values[-1] <= high else math.nan, heights(*values))

    panel.animate(sliders, cursor.artists, move)
    panel.drag(sliders[-1], lambda stop: [(stop, None)])
    return cursor


def follow_lines(
    panel: Panel,
    lines: LabelledLines,
    sliders: Sequence[str],
    heights: Callable[..., Floats],
    variables: Sequence[str] = (),
) -> None:
    """`follow`, where each line stands for a variable: by default the one of its own name."""
    cursor = follow(panel, lines.styles, sliders, heights)
    for column, (name, dot) in enumerate(zip(variables or lines.names, cursor.dots, strict=True)):
        panel.name(name, dot, *lines.artists_of(column))


def diagnostic_blocks(
    sliders: Sequence[str],
    fit_at: Callable[..., RidgeFit],
    shown: Positions,
    when: When | None = None,
    name: Naming = AS_WRITTEN,
) -> list[Block]:
    """The reading, k² and VIF, then condition indices with variance proportions."""

    def proportions(*values: float) -> Table:
        fit = fit_at(*values)
        spectrum = fit.shrinkage.spectrum
        return name.table(
            tables.proportions_table(fit.design, fit.scaling, shown, fit.lam, spectrum=spectrum)
        )

    def indices(*values: float) -> Table:
        return name.table(fits.index_table(fit_at(*values), shown))

    return [
        Reading(sliders, lambda *values: fits.reading(fit_at(*values), name), when),
        LiveTable(sliders, indices, when),
        LiveTable(sliders, proportions, when),
    ]
