"""Estimates of prediction error along the ridge path."""

import math

import numpy as np
from matplotlib.axes import Axes

from stewart_widgets.analysis.ridge_path import RidgePath
from stewart_widgets.analysis.rules import RULES
from stewart_widgets.analysis.summaries import tables
from stewart_widgets.errors import StewartError
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.numbers import short
from stewart_widgets.views.naming import Labels
from stewart_widgets.views.plots import style
from stewart_widgets.views.plots.traces import LAMBDA_LABEL, shown_predictors

CRITERIA = ("gcv", "loo")


@documented
def cross_validation(
    path: RidgePath,
    ax: Axes | None = None,
    *,
    labels: Labels | None = None,
    title: str | bool = True,
    notes: bool = True,
) -> Axes:
    """Plot the GCV and leave-one-out errors against λ, each with its minimum.

    The minima are those of `RidgePath.choose`, and are drawn even where they lie off the grid.
    The y axis is cut where the curves climb away, so that the dip shows.

    Parameters
    ----------
    path : RidgePath
        From `ridge`.
    $ax
    labels : dict, optional
        Not used, since no variable is named: one dict of options can serve every plot.
    $title_and_notes

    Returns
    -------
    $axes

    Raises
    ------
    StewartError
        If `path` is not from `ridge`, or neither error can be had. If only one cannot, a note
        says why.

    See Also
    --------
    stewart_widgets.RidgePath.rules : Every rule's λ.

    References
    ----------
    $golub1979

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> ax = sw.plots.cross_validation(sw.ridge(sw.load("bodyfat"), response="bodyfat"))
    """
    shown_predictors(path)
    best, refusals = {}, []
    for name in CRITERIA:
        try:
            best[name] = path.choose(name)
        except StewartError as refusal:
            refusals.append(str(refusal))
    if not best:
        raise StewartError(" ".join(refusals))
    drawn = {name: lam for name, lam in best.items() if math.isfinite(lam)}
    lams = np.unique([*path.lams, *drawn.values()])
    curves = path.on(lams)

    ax = style.axes_for(ax)
    style.lambda_axis(ax, lams)
    for position, name in enumerate(best):
        errors = getattr(curves, name)
        look = {**style.line_style(position), "linestyle": style.DASHES[position]}
        limit = "→" if name not in drawn else "="
        label = f"{RULES[name].title}: least at λ {limit} {short(best[name], 3)}"
        ax.plot(lams, errors.to_numpy(), linewidth=1.7, label=label, **look)
        if name in drawn:
            lam = drawn[name]
            ax.plot(lam, errors.loc[lam], "o", color=look["color"], clip_on=False, zorder=3)
    _frame_the_dip(ax, np.column_stack([getattr(curves, name) for name in best]))
    ax.legend(frameon=False, fontsize=style.FONT_SIZE)
    measure = "mean deviance" if path.design.family else "mean squared error"
    style.name_axes(ax, "Cross-validation error", LAMBDA_LABEL, measure)
    scaling = f"Scaling: {tables.scaling_name(path.design, path.scaling)}."
    style.finish(ax, title, [scaling, *refusals, *path.design.notes] * notes)
    return ax


def _frame_the_dip(ax: Axes, errors: np.ndarray) -> None:
    """Show the rise on both sides of the minimum, which is often slight on the left."""
    errors = errors[np.isfinite(errors).all(axis=1)]
    if len(errors) and errors.max() > errors.min():
        low, start = errors.min(), errors[0].max()
        high = min(errors.max(), max(low + 3 * (start - low), 1.1 * low))
        high = high if high > low else errors.max()
        ax.set_ylim(low - 0.08 * (high - low), high + 0.08 * (high - low))
    ax.locator_params(axis="y", nbins=5)
