"""Belsley's variance proportions as a shaded grid."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgba
from matplotlib.patches import Rectangle

from stewart_widgets.analysis.diagnostics import Diagnostics
from stewart_widgets.analysis.summaries import tables
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.numbers import fixed
from stewart_widgets.formatting.tables import MARKS
from stewart_widgets.views.naming import Labels
from stewart_widgets.views.plots import style
from stewart_widgets.views.plots.names import drawn
from stewart_widgets.views.plots.split import check_diagnosis
from stewart_widgets.views.plots.style import FONT_SIZE, INK, PALETTE

# Translucent, so that the grid suits a dark page too.
_SHADES = LinearSegmentedColormap.from_list("share", [to_rgba(PALETTE[0], a) for a in (0.04, 1)])


@documented
def variance_proportions(
    diagnosis: Diagnostics,
    ax: Axes | None = None,
    *,
    labels: Labels | None = None,
    title: str | bool = True,
    notes: bool = True,
) -> Axes:
    """Plot each component's share of each coefficient's variance, the weakest on top.

    Two or more dark cells in the row of a large condition index are the members of one near
    dependency (Belsley, Kuh and Welsch 1980).

    Parameters
    ----------
    diagnosis : Diagnostics
        From `diagnose`. With many predictors, the worst dozen are drawn.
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
    stewart_split : How far each variable is affected.

    References
    ----------
    $belsley1980

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> ax = sw.plots.variance_proportions(sw.diagnose(sw.load("bodyfat"), response="bodyfat"))
    """
    check_diagnosis(diagnosis)
    design = diagnosis.design
    shown = tables.worst_predictors(design, tables.MOST_COLUMNS, diagnosis.inflation)
    table = tables.proportions_table(design, diagnosis.scaling, shown)
    rows = [row for _, row in table.rows()][::-1]
    shares = np.array([[cell.value for cell in row[1:]] for row in rows], dtype=float)
    names = drawn(design, table.header[1:], labels)
    letters = max(map(len, names)) * len(names)

    ax = style.axes_for(
        ax,
        (
            style.FIGURE_SIZE[0],
            1.6 + max(0.7, max(map(len, names)) / 28) * (letters > 64) + 0.3 * len(rows),
        ),
    )
    slanted = letters * 0.6 * FONT_SIZE > style.width_in_points(ax)
    edges = np.arange(len(names) + 1) - 0.5, np.arange(len(rows) + 1) - 0.5
    ax.pcolormesh(*edges, shares, cmap=_SHADES, vmin=0, vmax=1)
    ax.set_ylim(len(rows) - 0.5, -0.5)
    for (i, j), share in np.ndenumerate(shares):
        flag = rows[i][j + 1].flag
        if flag != "faint":
            look = {"color": "white" if share > 0.7 else INK, "fontsize": FONT_SIZE - 1}
            style.write(ax, j, i, fixed(share, 2), ha="center", va="center", **look)
        if MARKS[flag]:
            corner = (j - 0.47, i - 0.44)
            ax.add_patch(Rectangle(corner, 0.94, 0.88, fill=False, color=PALETTE[1], linewidth=1.6))
    slant: dict[str, Any] = (
        {"rotation": 35, "ha": "right", "rotation_mode": "anchor"} if slanted else {}
    )
    ax.set_xticks(range(len(names)), names, parse_math=False, usetex=False, **slant)
    indices = [f"{MARKS[row[0].flag]} {row[0].text}".strip() for row in rows]
    ax.set_yticks(range(len(rows)), indices)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    style.name_axes(
        ax, "Variance proportions", y=f"{tables.centred(diagnosis.scaling)}condition index"
    )

    scaling = f"Scaling: {tables.scaling_name(design, diagnosis.scaling)}."
    said = [*table.notes, "Shares under 0.1 are not printed.", scaling]
    note = style.finish(
        ax, title, [*said, *tables.shown_note(design, shown), *design.notes] * notes
    )
    if note:
        # Below the names, however far down they reach.
        note.xycoords, note.xyann = ("axes fraction", ax.xaxis.label), (0, -2)
    return ax
