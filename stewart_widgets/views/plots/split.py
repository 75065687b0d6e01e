"""The Stewart index as bars, split into its essential and nonessential parts."""

import numpy as np
from matplotlib.axes import Axes

from stewart_widgets.analysis.diagnostics import Diagnostics
from stewart_widgets.analysis.inflation import AT_ZERO
from stewart_widgets.analysis.summaries import tables
from stewart_widgets.errors import StewartError
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.numbers import short
from stewart_widgets.views.naming import Labels
from stewart_widgets.views.plots import style
from stewart_widgets.views.plots.names import drawn
from stewart_widgets.views.plots.style import FONT_SIZE, INK, MUTED, PALETTE

MOST_BARS = 20


def check_diagnosis(diagnosis: Diagnostics) -> None:
    if not isinstance(diagnosis, Diagnostics):
        raise StewartError(
            f"This plot needs the result of sw.diagnose, not a {type(diagnosis).__name__}."
        )


@documented
def stewart_split(
    diagnosis: Diagnostics,
    ax: Axes | None = None,
    *,
    labels: Labels | None = None,
    title: str | bool = True,
    notes: bool = True,
) -> Axes:
    """Plot each k² as a bar: essential up to the VIF, nonessential from there on.

    k² = VIF·(1 + 1/CV²), so on the logarithmic axis the two factors lie end to end. Centring
    removes the second. The intercept is in X here, whatever the diagnosis' scaling.

    Parameters
    ----------
    diagnosis : Diagnostics
        From `diagnose`. With many predictors, the twenty largest VIFs are drawn.
    $ax
    $labels
    $title_and_notes

    Returns
    -------
    $axes

    Raises
    ------
    $bad_diagnosis

    See Also
    --------
    variance_proportions : Which variables make up each dependency.

    References
    ----------
    $stewart1987

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> ax = sw.plots.stewart_split(sw.diagnose(sw.load("bodyfat"), response="bodyfat"))
    """
    check_diagnosis(diagnosis)
    design, limits = diagnosis.design, diagnosis.thresholds
    shown = tables.worst_predictors(design, MOST_BARS, diagnosis.inflation)
    rows, first = tables.with_intercept(shown, design.intercept), int(design.intercept)
    stewart = design.spectrum("unit_length").stewart(AT_ZERO)[0, rows]
    vif = diagnosis.vif.to_numpy()[shown]
    finite = [value for value in (*stewart, *vif) if np.isfinite(value)]
    edge = max(*finite, limits.severe if limits else 1.0, diagnosis.vif_limit)
    edge *= edge**0.3 if np.isinf(stewart).any() else 1.2
    ends, splits = np.minimum(stewart, edge), np.minimum(vif, edge)

    ax = style.axes_for(ax, (style.FIGURE_SIZE[0], 1.9 + 0.27 * len(rows)))
    y = np.arange(len(rows))
    ax.barh(y[first:], splits - 1, 0.62, 1, color=PALETTE[0], label="essential (VIF)")
    if design.intercept:
        rest = np.maximum(ends[1:] - splits, 0)
        ax.barh(y[1:], rest, 0.62, splits, color=PALETTE[4], alpha=0.55, label="nonessential")
        ax.barh(0, ends[0] - 1, 0.62, 1, color=MUTED, alpha=0.55)
    ax.set_xscale("log")
    ax.set_xlim(1, edge)
    style.set_ticks(ax.xaxis, style.log_ticks(1, edge))
    ax.set_ylim(len(rows) - 0.5, -0.5)
    names = drawn(design, design.coefficient_labels[rows], labels)
    ax.set_yticks(y, names, parse_math=False, usetex=False)
    ax.tick_params(axis="y", length=0)
    for row, value in enumerate(stewart):
        beside = f" (VIF {short(vif[row - 1], 3)})" if row and design.intercept else ""
        where = {"transform": ax.get_yaxis_transform(), "va": "center"}
        style.write(ax, 1.01, row, short(value, 3) + beside, fontsize=FONT_SIZE - 0.5, **where)

    said = ["A bar that reaches the edge is infinite."] if np.isinf(stewart).any() else []
    if limits:
        for cutoff in (limits.moderate, limits.severe):
            ax.axvline(cutoff, color=INK, linewidth=0.8, linestyle=(0, (3, 2)))
        pair = f"{short(limits.moderate, 3)} and {short(limits.severe, 3)}"
        said.append(f"Dashed: moderate and severe k², {pair} ({limits.source}).")
    if not design.intercept:
        said.append("Without an intercept, k² is the VIF and has no nonessential part.")
    style.name_axes(ax, "", "Stewart index k², log scale")
    ax.legend(
        loc="lower left",
        bbox_to_anchor=(0, 1),
        ncols=2,
        frameon=False,
        fontsize=FONT_SIZE - 0.5,
        borderaxespad=0,
        handlelength=1,
        columnspacing=1,
    )
    style.retitle(ax, title, pad=20)  # above the legend
    style.footnote(ax, [*said, *tables.shown_note(design, shown), *design.notes] * notes)
    return ax
