"""The VIFs without each row in turn."""

import numpy as np
from matplotlib.axes import Axes

from stewart_widgets.analysis.diagnostics import Diagnostics
from stewart_widgets.analysis.summaries.tables import first_predictors
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.numbers import short
from stewart_widgets.views.naming import Labels
from stewart_widgets.views.plots import style
from stewart_widgets.views.plots.names import drawn, shortened
from stewart_widgets.views.plots.split import check_diagnosis
from stewart_widgets.views.plots.style import FONT_SIZE, INK, PALETTE

MOST_STRIPS = 12
MOST_DOTS = 500
NAMED_CHANGE = 1.2


@documented
def influence(
    diagnosis: Diagnostics,
    ax: Axes | None = None,
    *,
    labels: Labels | None = None,
    title: str | bool = True,
    notes: bool = True,
) -> Axes:
    """Plot, for each predictor, its VIF without each row, and name the row that moves it most.

    A dot far from its bar is a row that creates collinearity (to the left) or hides it (to the
    right). Several outliers together can hide each other.

    Parameters
    ----------
    diagnosis : Diagnostics
        From `diagnose`. With many predictors, the twelve that one row moves most are drawn.
    $ax
    $labels
    $title_and_notes

    Returns
    -------
    $axes

    Raises
    ------
    StewartError
        If `diagnosis` is not from `diagnose`, or its rows cannot be read again.

    See Also
    --------
    stewart_widgets.Diagnostics : Has the numbers, as its ``influence``.

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> ax = sw.plots.influence(sw.diagnose(sw.load("bodyfat"), response="bodyfat"))
    """
    check_diagnosis(diagnosis)
    design, frame, limit = diagnosis.design, diagnosis.influence, diagnosis.vif_limit
    values, vif = frame.to_numpy(), diagnosis.vif.to_numpy()
    with np.errstate(invalid="ignore"):
        reach = np.nan_to_num(
            np.maximum(values.max(axis=0) / vif, vif / values.min(axis=0)), posinf=1e30
        )
    order = np.argsort(-reach.astype(np.float32), kind="stable")
    shown = first_predictors(design, order, MOST_STRIPS)
    plotted = np.r_[values[:, shown].ravel(), vif[shown]]
    has_infinite = bool(np.isinf(plotted).any())
    top = max(float(plotted[np.isfinite(plotted)].max(initial=1.0)), limit)
    edge = top * top ** (0.3 if has_infinite else 0.1)

    ax = style.axes_for(ax, (style.FIGURE_SIZE[0], 1.7 + 0.36 * len(shown)))
    for y, column in enumerate(shown.tolist()):
        own, whole = np.minimum(values[:, column], edge), min(vif[column], edge)
        dots = np.unique(
            np.exp(np.round(np.log(own) / np.log(edge) * MOST_DOTS) / MOST_DOTS * np.log(edge))
        )
        ax.plot(
            dots, [y] * len(dots), "o", color=PALETTE[0], markersize=4, alpha=0.5, clip_on=False
        )
        ax.plot([whole, whole], [y - 0.3, y + 0.3], color=INK, linewidth=1.5, clip_on=False)
        if reach[column] >= NAMED_CHANGE:
            change = np.abs(np.log(own / whole))
            tied = np.flatnonzero(change >= change.max() * (1 - 1e-9))
            row = min(tied.tolist(), key=lambda position: str(frame.index[position]))
            ax.plot(own[row], y, "o", color=PALETTE[1], markersize=5, clip_on=False)
            (label,) = shortened([str(frame.index[row])])
            text = f"{short(values[row, column], 3)} without row {label}"
            where = {"transform": ax.get_yaxis_transform(), "va": "center"}
            style.write(ax, 1.02, y, text, color=PALETTE[1], fontsize=FONT_SIZE - 0.5, **where)
    ax.axvline(limit, color=INK, linewidth=0.8, linestyle=(0, (3, 2)))
    ax.set_xscale("log")
    ax.set_xlim(1, edge)
    style.set_ticks(ax.xaxis, style.log_ticks(1, edge))
    ax.set_ylim(len(shown) - 0.5, -0.5)
    names = drawn(design, frame.columns[shown], labels)
    ax.set_yticks(range(len(shown)), names, parse_math=False, usetex=False)
    ax.tick_params(axis="y", length=0)
    style.name_axes(ax, "The VIFs without each row", "VIF, log scale")
    said = [
        f"Bar: with every row. Dashed: the limit of {limit:g}. Several outliers can hide each "
        "other.",
        *["A mark at the edge is infinite."] * has_infinite,
        *[f"Showing {len(shown)} of {len(vif):,} predictors."] * (len(shown) < len(vif)),
    ]
    style.finish(ax, title, [*said, *design.notes] * notes)
    return ax
