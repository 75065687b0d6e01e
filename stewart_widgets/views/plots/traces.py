"""Traces along the ridge path. Widgets call the ``draw_`` functions and move what they return."""

import math
import textwrap
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.text import Text

from stewart_widgets.analysis.ridge_path import RidgePath
from stewart_widgets.analysis.rules import RULES
from stewart_widgets.analysis.summaries import fits, tables
from stewart_widgets.analysis.thresholds import vif_thresholds
from stewart_widgets.errors import StewartError, unknown_name
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.numbers import short, typeset
from stewart_widgets.numerics.arrays import Floats, Positions
from stewart_widgets.views.naming import Labels
from stewart_widgets.views.plots import style
from stewart_widgets.views.plots.lines import CURSOR_TOP, Cursor, LabelledLines, level
from stewart_widgets.views.plots.names import drawn, labelled

LAMBDA_LABEL = "ridge constant λ"
LONGEST_TITLE = 15


def shown_predictors(path: RidgePath) -> Positions:
    if not isinstance(path, RidgePath):
        raise StewartError(f"This plot needs the result of sw.ridge, not a {type(path).__name__}.")
    return tables.worst_predictors(path.design, tables.MOST_COLUMNS, path.inflation)


def line_styles(count: int, with_intercept: bool) -> list[dict[str, Any]]:
    return [style.line_style(None)] * with_intercept + [style.line_style(j) for j in range(count)]


def linear_y(ax: Axes, values: Floats, headroom: float = 0.0, most_ticks: int = 6) -> None:
    """A y range that holds `values` and zero."""
    low, high = min(float(values.min()), 0.0), max(float(values.max()), 0.0)
    span = (high - low) or 1.0
    ax.set_ylim(low - 0.06 * span, high + (0.06 + headroom) * span)
    ax.locator_params(axis="y", nbins=most_ticks)
    ax.yaxis.set_major_formatter(style.TickLabels())


def _lines(
    ax: Axes, path: RidgePath, values: pd.DataFrame, labels: Labels | None, **options: Any
) -> LabelledLines:
    x, names = values.index.to_numpy(), labelled(path.design, values.columns, labels)
    return LabelledLines(ax, x, values.to_numpy(), names, roomy=labels is not None, **options)


def standardised_label(path: RidgePath) -> str:
    return "coefficient per sd of x" if path.design.family else "standardised coefficient"


def draw_coefficients(
    ax: Axes,
    path: RidgePath,
    values: pd.DataFrame,
    y_label: str,
    against: str = "lam",
    labels: Labels | None = None,
) -> LabelledLines:
    """The ridge trace of `values`, on a y axis that the caller has set."""
    by_df = against == "df"
    if by_df:
        ax.set_xlim(0, path.shrinkage.spectrum.rank)
    else:
        style.lambda_axis(ax, path.lams)
    order = np.argsort(path.lams)
    x = (path.df.to_numpy() if by_df else path.lams)[order]
    lines = _lines(ax, path, values.iloc[order].set_axis(x), labels, on_right=by_df)
    level(ax, 0, linestyle="solid", linewidth=0.6)
    style.name_axes(
        ax, "Ridge trace", "effective degrees of freedom" if by_df else LAMBDA_LABEL, y_label
    )
    return lines


def coefficient_titles(
    path: RidgePath, columns: Positions, labels: Labels | None = None
) -> list[str]:
    names = drawn(path.design, path.design.coefficient_labels[columns], labels, LONGEST_TITLE)
    return [textwrap.fill(name, LONGEST_TITLE + 3) for name in names]


class CoefficientLine:
    """One coefficient in its own units. The same axes can show another later."""

    def __init__(self, ax: Axes, path: RidgePath) -> None:
        self._ax, self._values, self.column = ax, path.coef.sort_index().to_numpy(), 0
        style.lambda_axis(ax, path.lams, most_ticks=4)
        (self.line,) = ax.plot(np.sort(path.lams), self._values[:, 0], linewidth=1.7)
        level(ax, 0, linestyle="solid", linewidth=0.6)
        style.name_axes(ax, "", "λ")

    def show(self, column: int, title: str, look: dict[str, Any]) -> None:
        self.column = column
        self.line.set(ydata=self._values[:, column], color=look["color"])
        linear_y(self._ax, self._values[:, column], most_ticks=3)
        style.fitted_title(self._ax, title)


def draw_stewart(
    ax: Axes, path: RidgePath, shown: Positions, top: float = 0.0, labels: Labels | None = None
) -> LabelledLines:
    """k²(λ) with its threshold lines, on an axis that reaches at least `top`."""
    limits, prefix = path.thresholds, tables.centred(path.scaling)
    values = path.stewart.iloc[:, tables.with_intercept(shown, limits is not None)].sort_index()
    highest = max(
        float(values.to_numpy().max()), top, 2 * (limits.severe if limits else path.vif_limit)
    )
    style.lambda_axis(ax, path.lams)
    style.log_y(ax, 1, highest)
    looks = line_styles(len(shown), limits is not None)
    lines = _lines(ax, path, values, labels, styles=looks)
    if limits:
        level(ax, limits.severe, f"severe {short(limits.severe, 3)}")
        level(ax, limits.moderate, f"moderate {short(limits.moderate, 3)}", below=True)
    else:
        level(ax, path.vif_limit, f"VIF limit {path.vif_limit:g}")
    title = "Stewart index, intercept included" if limits else f"{prefix}Stewart index"
    style.name_axes(ax, title[0].upper() + title[1:], LAMBDA_LABEL, f"{prefix}k²(λ)")
    return lines


def placed_rules(path: RidgePath) -> dict[str, float]:
    """The rules that have a fit to show, by rising λ."""
    lams = path.rules()["lam"].sort_values(kind="stable")
    usable = np.isfinite(lams) & ((lams > 0) | path.has_zero)
    return {str(name): float(lam) for name, lam in lams[usable].items()}


def draw_rule_marks(ax: Axes, positions: Sequence[float]) -> list[Text]:
    """Ticks numbered 1, 2, … along the top of the axes."""
    points = np.column_stack([positions, np.full(len(positions), ax.get_ylim()[1])])
    at = np.clip((ax.transData - ax.transAxes).transform(points)[:, 0], 0, 1)
    gap = 9.5 / style.width_in_points(ax)
    marks = []
    for number, (x, apart) in enumerate(
        zip(at, style.spread(at, gap, gap, 1 - gap / 2), strict=True), 1
    ):
        ax.plot(
            [apart, x, x],
            [0.925, 0.895, 0.87],
            color=style.MUTED,
            linewidth=0.7,
            transform=ax.transAxes,
        )
        mark = style.write(ax, apart, 0.945, str(number), ha="center", transform=ax.transAxes)
        mark.set_fontsize(style.FONT_SIZE - 1)
        marks.append(mark)
    return marks


def _notes(path: RidgePath, shown: Positions, *more: str) -> list[str]:
    scaling = f"Scaling: {tables.scaling_name(path.design, path.scaling)}."
    return [
        scaling,
        *fits.unpenalised_note(path.unpenalized),
        *more,
        *tables.shown_note(path.design, shown),
        *path.design.notes,
    ]


def _marked(path: RidgePath, mark: float | str) -> Any:
    return path.at(path.choose(mark) if isinstance(mark, str) else mark)


def _name_mark(ax: Axes, x: float, lam: float, mark: Any, height: float = CURSOR_TOP) -> None:
    """The marked λ and its rule, beside the top of the cursor on the side that has room."""
    rule = f" ({RULES[mark].title})" if mark in RULES else ""
    text = f" λ = {typeset(short(lam, 3))}{rule} "
    at = float(np.clip((ax.transData - ax.transAxes).transform((x, ax.get_ylim()[1]))[0], 0, 1))
    fits_right = style.text_width(text) < (1 - at) * style.width_in_points(ax)
    place = {"ha": "left" if fits_right else "right", "va": "bottom", "transform": ax.transAxes}
    style.write(ax, at, height + 0.005, text, fontsize=style.FONT_SIZE - 0.5, **place)


@documented
def ridge_trace(
    path: RidgePath,
    mark: float | str | None = None,
    ax: Axes | None = None,
    *,
    against: Literal["lam", "df"] = "lam",
    standardized: bool = True,
    rules: bool = False,
    labels: Labels | None = None,
    title: str | bool = True,
    notes: bool = True,
) -> Axes:
    """Plot the slopes as ridge shrinks them.

    Slopes that collinearity harms move fast at first, and may change sign.

    Parameters
    ----------
    $path_and_mark
    $ax
    against : {"lam", "df"}, default "lam"
        Along the x axis: λ, or the effective degrees of freedom.
    standardized : bool, default True
        False draws the slopes in the data's units.
    rules : bool, default False
        Whether to mark every rule's choice.
    $labels
    $title_and_notes

    Returns
    -------
    $axes

    Raises
    ------
    $bad_path_or_mark

    See Also
    --------
    coefficient_traces : A panel for each coefficient.
    stewart_widgets.RidgeExplorer : The same trace, with a slider.

    References
    ----------
    $hoerl1970

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> path = sw.ridge(sw.load("bodyfat"), response="bodyfat")
    >>> ax = sw.plots.ridge_trace(path, mark=0.02)
    """
    shown = shown_predictors(path)
    if against not in ("lam", "df"):
        raise unknown_name("axis", against, ["lam", "df"])
    fit = None if mark is None else _marked(path, mark)
    names, ax = path.design.slope_labels[shown], style.axes_for(ax)
    values = (path.standardized if standardized else path.coef)[names]
    linear_y(ax, values.to_numpy(), headroom=0.15 * rules + 0.07 * bool(fit))
    y_label = standardised_label(path) if standardized else "coefficient"
    lines = draw_coefficients(ax, path, values, y_label, against, labels)
    if fit:
        heights = (fit.standardized if standardized else fit.coef)[names].to_numpy()
        Cursor(ax, lines.styles).set(getattr(fit, against), heights)
        _name_mark(ax, getattr(fit, against), fit.lam, mark, 0.81 if rules else CURSOR_TOP)
    key = []
    if rules:
        placed = placed_rules(path)
        draw_rule_marks(ax, [getattr(path.at(lam), against) for lam in placed.values()])
        key = [
            ", ".join(
                f"{k}\N{NO-BREAK SPACE}{RULES[name].title}" for k, name in enumerate(placed, 1)
            )
            + "."
        ]
    # The numbers on the rules mean nothing without their key.
    style.finish(ax, title, _notes(path, shown, *key) if notes else key)
    return ax


@documented
def coefficient_traces(
    path: RidgePath,
    mark: float | str | None = None,
    ax: Sequence[Axes] | None = None,
    *,
    labels: Labels | None = None,
    title: str | bool = True,
    notes: bool = True,
) -> list[Axes]:
    """Plot each coefficient in the data's units on its own axes, the intercept first.

    Each panel has its own scale, so variables in different units can all be read.

    Parameters
    ----------
    $path_and_mark
    ax : list of matplotlib.axes.Axes, optional
        One for each coefficient. By default a grid on a new figure.
    $labels
    $title_and_notes

    Returns
    -------
    list of matplotlib.axes.Axes
        One for each coefficient drawn.

    Raises
    ------
    StewartError
        If `ax` holds too few axes, `path` is not from `ridge`, or `mark` does not suit it.

    See Also
    --------
    ridge_trace : All the slopes on one scale.

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> len(sw.plots.coefficient_traces(sw.ridge(sw.load("bodyfat"), response="bodyfat")))
    4
    """
    shown = shown_predictors(path)
    columns = tables.with_intercept(shown, path.intercept)
    fit = None if mark is None else _marked(path, mark)
    across = min(len(columns), 2 if len(columns) <= 4 else 3)
    down = math.ceil(len(columns) / across)
    grid = list(
        np.ravel(
            style.new_axes((6.4, 1.9 * down + 0.4), down, across) if ax is None else np.array(ax)
        )
    )
    if len(grid) < len(columns):
        raise StewartError(f"ax must hold {len(columns)} axes, one for each coefficient.")
    titles, looks = (
        coefficient_titles(path, columns, labels),
        line_styles(len(shown), path.intercept),
    )
    for panel, column, name, look in zip(grid, columns, titles, looks, strict=False):
        trace = CoefficientLine(style.axes_for(panel), path)
        trace.show(column, name, look)
        if fit:
            Cursor(panel, [look]).set(fit.lam, [fit.coef.iloc[column]])
    for spare in grid[len(columns) :] if ax is None else []:
        spare.remove()
    if fit:
        grid[0].set_xlabel(f"λ, marked at {typeset(short(fit.lam, 3))}")
    if isinstance(title, str):
        grid[0].figure.suptitle(title, fontweight="bold", parse_math=False, usetex=False)
    style.footnote(grid[(down - 1) * across], _notes(path, shown) * notes)
    return grid[: len(columns)]


@documented
def stewart_trace(
    path: RidgePath,
    mark: float | str | None = None,
    ax: Axes | None = None,
    *,
    labels: Labels | None = None,
    title: str | bool = True,
    notes: bool = True,
) -> Axes:
    """Plot k²(λ), which falls from the Stewart index at λ = 0 towards 1.

    The path's threshold is drawn too. The "stewart" rule picks the λ that brings every line to it.

    Parameters
    ----------
    $path_and_mark
    $ax
    $labels
    $title_and_notes

    Returns
    -------
    $axes

    Raises
    ------
    $bad_path_or_mark

    See Also
    --------
    vif_trace : Marquardt's measure, along the same path.

    References
    ----------
    $rodriguez2021

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> path = sw.ridge(sw.load("bodyfat"), response="bodyfat", scaling="unit_length")
    >>> ax = sw.plots.stewart_trace(path, mark="stewart")
    """
    shown = shown_predictors(path)
    fit = None if mark is None else _marked(path, mark)
    top = float(path.stewart.to_numpy().max()) ** 1.06 * bool(fit)  # room for the mark's name
    lines = draw_stewart(style.axes_for(ax), path, shown, top, labels)
    if fit:
        rows = tables.with_intercept(shown, path.has_ones)
        Cursor(lines.ax, lines.styles).set(fit.lam, fit.stewart.to_numpy()[rows])
        _name_mark(lines.ax, fit.lam, fit.lam, mark)
    source = (path.thresholds or vif_thresholds(path.vif_limit)).source
    style.finish(lines.ax, title, _notes(path, shown, f"Threshold: {source}.") * notes)
    return lines.ax


def draw_marquardt(
    ax: Axes, path: RidgePath, shown: Positions, top: float = 0.0, labels: Labels | None = None
) -> LabelledLines:
    """Marquardt's VIF, with lines at the usual limit and at 1."""
    values = path.vif_marquardt.iloc[:, shown].sort_index()
    style.lambda_axis(ax, path.lams)
    style.log_y(ax, 0.01, max(float(values.to_numpy().max()), top, 2 * path.vif_limit))
    lines = _lines(ax, path, values, labels)
    level(ax, path.vif_limit, f"VIF limit {path.vif_limit:g}")
    level(ax, 1, "1", linestyle="solid", linewidth=0.6)
    style.name_axes(ax, "Marquardt's ridge VIF", LAMBDA_LABEL, "ridge VIF")
    return lines


@documented
def vif_trace(
    path: RidgePath,
    mark: float | str | None = None,
    ax: Axes | None = None,
    *,
    labels: Labels | None = None,
    title: str | bool = True,
    notes: bool = True,
) -> Axes:
    """Plot Marquardt's ridge VIF, which unlike k²(λ) falls below 1.

    It is a slope's variance over its least-squares variance with uncorrelated predictors.

    Parameters
    ----------
    $path_and_mark
    $ax
    $labels
    $title_and_notes

    Returns
    -------
    $axes

    Raises
    ------
    $bad_path_or_mark

    See Also
    --------
    stewart_trace : The Stewart index, along the same path.

    References
    ----------
    $marquardt1970

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> ax = sw.plots.vif_trace(sw.ridge(sw.load("bodyfat"), response="bodyfat"), mark="vif")
    """
    shown = shown_predictors(path)
    fit = None if mark is None else _marked(path, mark)
    top = (100 * float(path.vif_marquardt.to_numpy().max())) ** 1.06 / 100 * bool(fit)
    lines = draw_marquardt(style.axes_for(ax), path, shown, top, labels)
    if fit:
        Cursor(lines.ax, lines.styles).set(fit.lam, fit.vif_marquardt.to_numpy()[shown])
        _name_mark(lines.ax, fit.lam, fit.lam, mark)
    style.finish(lines.ax, title, _notes(path, shown) * notes)
    return lines.ax
