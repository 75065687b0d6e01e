"""Two coefficients' confidence ellipse, as ridge shrinks and moves it."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from stewart_widgets.analysis.ridge_path import RidgePath
from stewart_widgets.analysis.summaries import tables
from stewart_widgets.errors import StewartError, number_between, unknown_name
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.numbers import short
from stewart_widgets.numerics.arrays import Floats
from stewart_widgets.views.naming import Labels
from stewart_widgets.views.plots import style
from stewart_widgets.views.plots.names import drawn
from stewart_widgets.views.plots.traces import shown_predictors

MOST_ELLIPSES = 12
# By default, the λs at which the weakest component keeps these fractions of itself.
KEPT = (1.0, 2 / 3, 1 / 3, 0.1)


def ellipse_outline(
    centre: ArrayLike, covariance: ArrayLike, radius: float = 1.0, points: int = 97
) -> Floats:
    """The closed curve (x − centre)'·covariance⁻¹·(x − centre) = radius², a row a point.

    A singular covariance gives a line segment.

    >>> ellipse_outline([0, 0], [[4, 0], [0, 1]]).max(axis=0).round(6).tolist()
    [2.0, 1.0]
    """
    matrix = np.asarray(covariance, dtype=np.float64)
    sd = np.sqrt(np.diag(matrix))
    # Two cosines, out of phase by the correlation's angle: exact whatever the units.
    phase = math.acos(np.clip(matrix[0, 1] / sd[0] / sd[1], -1, 1)) if sd.all() else 0.0
    angles = np.linspace(0, 2 * np.pi, points)[:, None] + [phase / 2, -phase / 2]
    return np.asarray(centre) + radius * sd * np.cos(angles)


def joint_radius(level: float, residual_df: float) -> float:
    """√(2·F), with F the `level` quantile on 2 and `residual_df` degrees of freedom."""
    return math.sqrt(residual_df * math.expm1(-2 / residual_df * math.log1p(-level)))


def _pair(path: RidgePath, variables: Sequence[str] | None) -> list[str]:
    labels = path.design.coefficient_labels
    if len(labels) < 2:
        raise StewartError("An ellipse needs two coefficients, and this model has one.")
    if variables is None:
        worst = path.design.slope_labels[tables.worst_predictors(path.design, 2)]
        return list(worst if len(worst) == 2 else labels)
    names = [variables] if isinstance(variables, str) else list(variables)
    if len(names) != 2 or names[0] == names[1]:
        raise StewartError(f"variables must name two different coefficients, not {variables!r}.")
    for name in names:
        if name not in labels:
            raise unknown_name("coefficient", name, labels)
    return names


def _default_lams(path: RidgePath) -> list[float]:
    spectrum = path.shrinkage.spectrum
    weakest = spectrum.eigenvalues[spectrum.rank - 1]
    kept = KEPT[int(not path.has_zero) :]
    return [float(f"{weakest * (1 / share - 1):.1g}") for share in kept]


@documented
def ellipses(
    path: RidgePath,
    variables: Sequence[str] | None = None,
    ax: Axes | None = None,
    *,
    lams: Sequence[float] | None = None,
    level: float = 0.95,
    labels: Labels | None = None,
    title: str | bool = True,
    notes: bool = True,
) -> Axes:
    """Plot two coefficients' joint ellipse at several λ: the variance that ridge removes.

    At λ = 0 it is the least-squares confidence region. Beyond, it shows the spread of a biased
    estimate, and need not cover the truth.

    Parameters
    ----------
    path : RidgePath
        From `ridge`.
    variables : pair of str, optional
        The two coefficients; by default those with the largest VIFs.
    $ax
    lams : list of float, optional
        Up to twelve values; by default four, over which the ellipse shrinks most.
    level : float, default 0.95
        The confidence level at λ = 0.
    $labels
    $title_and_notes

    Returns
    -------
    $axes

    Raises
    ------
    StewartError
        If `variables` are not two of the model's coefficients, or it has no residual degrees of
        freedom.

    See Also
    --------
    ridge_trace : The centres alone, for every slope.

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> path = sw.ridge(sw.load("bodyfat"), response="bodyfat")
    >>> ax = sw.plots.ellipses(path, ["triceps", "thigh"], lams=[0, 0.002, 0.02])
    """
    shown_predictors(path)
    design, names = path.design, _pair(path, variables)
    level = number_between("level", level, 0.001, 0.999999)
    if design.residual_df <= 0:
        raise StewartError(
            "Ellipses need s², and the model has no residual degrees of freedom. "
            "Use fewer predictors or more rows."
        )
    chosen = _default_lams(path) if lams is None else np.ravel(lams).tolist()
    if not 0 < len(chosen) <= MOST_ELLIPSES:
        raise StewartError(f"lams must hold from 1 to {MOST_ELLIPSES} values of λ.")
    fits = [path.at(lam) for lam in chosen]
    radius = joint_radius(level, design.residual_df)

    ax = style.axes_for(ax, (style.FIGURE_SIZE[0], 4.4))
    for rule in (ax.axhline, ax.axvline):
        rule(0, color=style.MUTED, linewidth=0.6)
    track = path.coef[names].sort_index().to_numpy().T
    ax.plot(*track, color=style.INK, linewidth=0.8, label="ridge path")
    for position, fit in enumerate(fits):
        centre, look = fit.coef[names].to_numpy(), style.line_style(position)
        outline = ellipse_outline(centre, fit.covariance.loc[names, names], radius)
        label = f"λ = {short(fit.lam)}" + (" (ML)" if design.family else " (OLS)") * (fit.lam == 0)
        ax.fill(*outline.T, color=look["color"], alpha=0.1, linewidth=0)
        ax.plot(*outline.T, linewidth=1.3, label=label, **look)
        ax.plot(*centre, "o", color=look["color"], markersize=4.5)
    ax.legend(frameon=False, fontsize=style.FONT_SIZE, loc="upper left", bbox_to_anchor=(1, 1))
    x, y = (f"coefficient of {name}" for name in drawn(design, names, labels, 32))
    style.name_axes(ax, f"{short(100 * level)}% ellipses along the ridge path", x, y)
    said = [
        "Above λ = 0 an ellipse shows a biased estimate's spread, and need not cover the truth.",
        f"Scaling: {tables.scaling_name(design, path.scaling)}.",
    ]
    style.finish(ax, title, [*said, *design.notes] * notes)
    return ax
