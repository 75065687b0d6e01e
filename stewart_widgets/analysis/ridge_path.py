"""Ridge regression over a whole grid of λ, from one SVD."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from stewart_widgets import limits
from stewart_widgets.analysis.inflation import Inflation
from stewart_widgets.analysis.ridge_fit import RidgeFit
from stewart_widgets.analysis.rules import RULES, Chooser, explain
from stewart_widgets.analysis.solvers import Solver, solver_for
from stewart_widgets.analysis.summaries.path import path_summary
from stewart_widgets.analysis.thresholds import (
    ThresholdChoice,
    Thresholds,
    checked_vif_limit,
    thresholds_for,
)
from stewart_widgets.analysis.values import unshared
from stewart_widgets.errors import StewartError, number_between, respelled, unknown_name
from stewart_widgets.formatting.display import Displayed
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.tables import Summary
from stewart_widgets.inputs.design import Design, as_design
from stewart_widgets.inputs.sources.reported import INTERCEPT
from stewart_widgets.numerics.arrays import Floats, Positions
from stewart_widgets.numerics.bounds import VIF_LIMIT
from stewart_widgets.numerics.search import default_grid
from stewart_widgets.numerics.shrinkage import Shrinkage
from stewart_widgets.numerics.spectrum import Scaling


@documented
@dataclass(frozen=True, repr=False, eq=False)
class RidgePath(Displayed):
    """Ridge estimates and collinearity measures over a grid of λ.

    `ridge` returns it. Its tables and series have a row for each of `lams`, and each is computed
    when it is first read.

    Attributes
    ----------
    lams : ndarray
    coef : DataFrame
    standardized : DataFrame
    se : DataFrame
    stewart : DataFrame
    vif_marquardt : DataFrame
    condition_number : Series
    df : Series
    r_squared : Series
    gcv : Series
    loo : Series
    default_rule : str
    unpenalized : list of str
    intercept : bool
    $design_used
    $scaling_used
    $limits_used

    Methods
    -------
    at
    choose
    rules
    overview
    to_frame

    See Also
    --------
    ridge : Makes it.
    plots.ridge_trace : Draws its coefficients against λ.

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> path = sw.ridge(sw.load("bodyfat"), response="bodyfat", lams=[0, 0.02])
    >>> path.r_squared.round(4).to_dict()
    {0.0: 0.8014, 0.02: 0.7818}
    """

    _solver: Solver
    _lams: Floats
    thresholds: Thresholds | None
    inflation: Inflation
    _chosen: dict[tuple[str, float | None], float] = field(default_factory=dict)

    @property
    def design(self) -> Design:
        return self._solver.design

    @property
    def scaling(self) -> Scaling:
        return self._solver.scaling

    @property
    def vif_limit(self) -> float:
        return self.inflation.limit

    @property
    def unpenalized(self) -> list[str]:
        """The columns that ridge leaves unpenalised, an intercept that is set aside apart."""
        return self.design.labels(self.scaling)[self._solver.free].tolist()

    @property
    def has_zero(self) -> bool:
        """Whether λ = 0 has a fit, as it has not under an exact dependency or separation."""
        return self._solver.has_zero

    def on(self, lams: ArrayLike) -> "RidgePath":
        """The same path on another grid."""
        return replace(self, _lams=np.array(lams, dtype=np.float64))

    @property
    def lams(self) -> Floats:
        """The grid of λ."""
        return self._lams.copy()

    @property
    def intercept(self) -> bool:
        """Whether the model has an intercept."""
        return self.design.intercept

    @property
    def has_ones(self) -> bool:
        """Whether X, in this scaling, includes the intercept's column."""
        return self.design.has_ones(self.scaling)

    @property
    def shrinkage(self) -> Shrinkage:
        return self._solver.start

    def _by_fractions(self, compute: Callable[[Shrinkage, Floats], Floats]) -> Floats:
        return self._solver.over(
            self._lams, lambda own, lams: compute(own, own.spectrum.retention(lams))
        )

    def _frame(self, values: Floats, labels: pd.Index) -> pd.DataFrame:
        return pd.DataFrame(values, pd.Index(self.lams, name="lam"), labels, copy=False)

    def _series(self, values: Floats, name: str) -> pd.Series:
        return pd.Series(values, pd.Index(self.lams, name="lam"), name=name)

    @unshared
    def coef(self) -> pd.DataFrame:
        """The coefficients, in the data's units."""
        return self._frame(
            self._by_fractions(Shrinkage.coefficients), self.design.coefficient_labels
        )

    @unshared
    def standardized(self) -> pd.DataFrame:
        """The standardised slopes."""
        return self.coef.iloc[:, int(self.intercept) :] * self.design.standardizing

    @unshared
    def se(self) -> pd.DataFrame:
        """Standard errors, under the design's own covariance."""
        if self.design.cluster_name or self.design.reported.covariance:
            values = np.array([self.at(lam).se for lam in self._lams])
        else:
            values = self._by_fractions(Shrinkage.standard_errors)
        return self._frame(values, self.design.coefficient_labels)

    @unshared
    def stewart(self) -> pd.DataFrame:
        """The Stewart index of each column of X, k²ᵢ(λ) = (xᵢ'xᵢ + λ)·[(X'X + λI)⁻¹]ᵢᵢ."""
        values = self._solver.over(self._lams, lambda own, lams: own.spectrum.stewart(lams))
        return self._frame(values, self.design.labels(self.scaling))

    @unshared
    def vif_marquardt(self) -> pd.DataFrame:
        """Marquardt's ridge VIF."""
        values = self._solver.over(self._lams, Shrinkage.marquardt_vif)
        return self._frame(values, self.design.slope_labels)

    @unshared
    def condition_number(self) -> pd.Series:
        """CN(λ) = √((e_max + λ)/(e_min + λ))."""
        values = self._solver.over(self._lams, lambda own, at: own.spectrum.condition_indices(at))
        return self._series(values[:, -1], "condition_number")

    @unshared
    def df(self) -> pd.Series:
        """Effective degrees of freedom."""
        return self._series(self._by_fractions(lambda _, kept: kept.sum(axis=1)), "df")

    @unshared
    def r_squared(self) -> pd.Series:
        """1 − RSS(λ)/TSS, or for a family the share of deviance explained."""
        return self._series(1 - self._solver.unexplained(self._lams), "r_squared")

    @unshared
    def gcv(self) -> pd.Series:
        """Generalised cross-validation, n·RSS/(n − 1 − df)², as a mean square or deviance."""
        return self._series(self._solver.error("gcv", self._lams), "gcv")

    @unshared
    def loo(self) -> pd.Series:
        """The mean squared leave-one-out error, with the scaling held fixed.

        For a family it is the mean deviance, and one Newton step stands in for each refit.
        """
        return self._series(self._solver.error("loo", self._lams), "loo")

    @documented
    def at(self, lam: float) -> RidgeFit:
        """Fit ridge exactly at one λ, on the grid or not.

        Parameters
        ----------
        lam : float
            The penalty λ ≥ 0. At infinity every penalised slope is 0.

        Returns
        -------
        RidgeFit
            The estimates and their collinearity measures.

        Raises
        ------
        StewartError
            If `lam` is negative or not a number, or is 0 where there is no unique unpenalised fit.

        See Also
        --------
        choose : Picks a λ by a rule.

        Examples
        --------
        >>> import stewart_widgets as sw
        >>> path = sw.ridge(sw.load("bodyfat"), response="bodyfat")
        >>> path.at(0.02).standardized.round(3).to_dict()
        {'triceps': 0.546, 'thigh': 0.377, 'midarm': -0.137}
        """
        if isinstance(lam, str) and lam in RULES:
            raise StewartError(f"at takes a number. For a rule's λ, use at(path.choose({lam!r})).")
        lam = number_between("λ (lam)", lam, 0, math.inf)
        self._solver.check(lam)
        self._solver.at(lam)  # now, while the rows are as they were
        return RidgeFit(
            self.design, self.scaling, lam, self.thresholds, self.inflation, self._solver
        )

    @cached_property
    def _chooser(self) -> Chooser:
        return Chooser(self._solver, self.thresholds, self.vif_limit)

    @property
    def default_rule(self) -> str:
        """The rule that `choose` follows unless told: "gcv".

        It is "loo" for a family, where the predictors would fit any response exactly, and for a
        singular model with under two rows for each coefficient.
        """
        design = self.design
        # GCV takes every row's leverage to be the mean, and there most are 1 unless rows repeat.
        is_wide = design.n < 2 * len(design.names)
        is_saturated = design.residual_df <= 0 or (
            design.singular and (is_wide or not design.model.unexplained)
        )
        has_loo = design.repeatable and not design.absorbed
        return "loo" if design.family or (is_saturated and has_loo) else "gcv"

    @documented
    def choose(self, rule: str | None = None, limit: float | None = None) -> float:
        """Pick λ by a rule, whatever the grid.

        Parameters
        ----------
        rule : str, optional
            By default, `default_rule`. Below, s² is the residual variance, e an eigenvalue, and a
            its component's least-squares coefficient. The first four are for least squares alone.

            - "hoerl_kennard": s²/max a².
            - "hkb": s²/mean a².
            - "lawless_wang": s²/mean e·a².
            - "kibria": s² over the geometric mean of a².
            - "gcv", "loo", "cp": the λ of least generalised cross-validation error,
              leave-one-out error or Mallows' Cp.
            - "vif", "stewart": the least λ at which no Marquardt VIF, or no k²(λ), is above
              `limit`.
        limit : float, optional
            For "vif" and "stewart" alone. By default `vif_limit`; but for "stewart" the moderate
            threshold where the intercept is in X, and there is no default under "raw" scaling.

        Returns
        -------
        float
            A λ that `at` can fit. It may be infinite, or 0 if least squares has a unique fit.

        Raises
        ------
        StewartError
            If the rule is unknown, takes no limit, or does not apply to this model.

        See Also
        --------
        rules : Every rule side by side.

        References
        ----------
        $hoerl1970

        $hoerl1975

        $lawless1976

        $kibria2003

        $golub1979

        Examples
        --------
        >>> import stewart_widgets as sw
        >>> round(sw.ridge(sw.load("bodyfat"), response="bodyfat").choose("gcv"), 8)
        0.00108217
        """
        rule = self.default_rule if rule is None else rule
        if not isinstance(rule, str) or rule not in RULES:
            raise unknown_name("rule", rule, RULES)
        if limit is not None and not RULES[rule].has_limit:
            raise StewartError(f"The rule {rule!r} takes no limit; only 'vif' and 'stewart' do.")
        RULES[rule].defined_for(self.design)
        key = rule, None if limit is None else self._chooser.limit(rule, limit)
        if key not in self._chosen:
            lam = float(RULES[rule].solve(self._chooser, limit))
            self._chosen[key] = lam or self._chooser.least_lambda
        return self._chosen[key]

    @documented
    def rules(self) -> pd.DataFrame:
        """Set every rule's λ side by side, with the fit that it gives.

        Returns
        -------
        DataFrame
            A row for each rule of `choose`, with ``lam``, ``df``, ``r_squared``, ``max_stewart``
            and a ``note`` that defines it. A rule that cannot apply has NaN, and the note says why.

        Examples
        --------
        >>> import stewart_widgets as sw
        >>> rules = sw.ridge(sw.load("bodyfat"), response="bodyfat").rules()
        >>> rules.loc["hkb", "note"]
        's²/mean a²'
        """
        lams, notes = np.full(len(RULES), np.nan), []
        for position, name in enumerate(RULES):
            try:
                lams[position] = self.choose(name)
                notes.append(explain(self._chooser, name, lams[position]))
            except StewartError as refusal:
                notes.append(str(refusal))
        applies = ~np.isnan(lams)
        index = pd.Index(list(RULES), name="rule")
        frame = pd.DataFrame(np.nan, index, ["df", "r_squared", "max_stewart"])
        if applies.any():
            frame.loc[applies] = self.on(lams[applies]).overview()[frame.columns].to_numpy()
        frame.insert(0, "lam", lams)
        frame.attrs["notes"] = list(self.design.notes)
        return frame.assign(note=notes)

    @documented
    def overview(self) -> pd.DataFrame:
        """Show how fit is traded for conditioning along the path.

        Returns
        -------
        DataFrame
            A row for each λ, with ``df``, ``r_squared``, ``max_stewart`` and ``condition_number``.

        Examples
        --------
        >>> import stewart_widgets as sw
        >>> path = sw.ridge(sw.load("bodyfat"), response="bodyfat", lams=[0, 0.02])
        >>> path.overview()["max_stewart"].round(1).tolist()
        [708.8, 25.6]
        """
        largest = self.stewart.max(axis=1)
        columns = [self.df, self.r_squared, largest, self.condition_number]
        names = ["df", "r_squared", "max_stewart", "condition_number"]
        return self._frame(np.column_stack(columns), pd.Index(names))

    @documented
    def to_frame(self) -> pd.DataFrame:
        """Gather the coefficients and the `overview` in one table.

        Returns
        -------
        DataFrame
            A row for each λ, with a column for each coefficient and then those of `overview`.

        Examples
        --------
        >>> import stewart_widgets as sw
        >>> path = sw.ridge(sw.load("bodyfat"), response="bodyfat", lams=[0, 0.02])
        >>> path.to_frame()["thigh"].round(3).to_dict()
        {0.0: -2.857, 0.02: 0.368}
        """
        return pd.concat([self.coef, self.overview()], axis=1)

    def summary(self, *, full: bool = False) -> Summary:
        return path_summary(self, full)


def _free_columns(design: Design, scaling: Scaling, names: str | Iterable[str] | None) -> Positions:
    """A name is a term, one of a term's columns, or the intercept."""
    labels, first = design.labels(scaling).tolist(), int(design.has_ones(scaling))
    known = {name: [position] for position, name in enumerate(labels)}
    known |= {term: [j + first for j in columns] for term, columns in design.terms.items()}
    known |= {INTERCEPT: []} if design.intercept and not first else {}
    free: set[int] = set()
    for given in [names] if isinstance(names, str) else () if names is None else names:
        if (name := respelled(str(given), known)) not in known:
            raise unknown_name("term for unpenalized= named", given, design.terms)
        free.update(known[name])
    if len(free) == len(labels):
        raise StewartError("unpenalized= names every predictor, which leaves no ridge. Use sw.ols.")
    return np.array(sorted(free), dtype=np.intp)


def _checked_grid(lams: ArrayLike) -> Floats:
    try:
        limits.LAMBDA_GRID.check(
            len(lams) if isinstance(lams, range) else np.size(lams), "This grid"
        )
        grid = np.array(lams, dtype=np.float64).ravel()
    except StewartError:
        raise
    except (TypeError, ValueError) as error:
        raise StewartError(f"lams must be a list of numbers: {error}") from error
    if len(grid) == 0:
        raise StewartError("lams is empty. Give at least one λ, or leave it out.")
    if (bad := ~(np.isfinite(grid) & (grid >= 0))).any():
        raise StewartError(
            f"Each λ in lams must be finite and not negative, but one is {grid[bad][0]}."
        )
    return grid


@documented
def ridge(
    data: Any,
    formula: str | None = None,
    *,
    response: Any = None,
    weights: Any = None,
    intercept: bool = True,
    family: Any = None,
    offset: Any = None,
    cov: str | None = None,
    cluster: Any = None,
    unpenalized: str | Iterable[str] | None = None,
    lams: ArrayLike | None = None,
    scaling: Scaling | None = None,
    thresholds: ThresholdChoice = "simulated",
    vif_limit: float = VIF_LIMIT,
) -> RidgePath:
    """Fit ridge regression, b(λ) = (X'X + λI)⁻¹X'y (Hoerl and Kennard 1970), at every λ.

    With a family, ridge minimises deviance + λ·w₀·Σb², where w₀ is the mean working weight of the
    intercept alone. `cov` and `cluster` change the standard errors, and not the choice of λ.

    Parameters
    ----------
    $model
    $cov
    $cluster
    $unpenalized
    lams : array, optional
        The grid of λ. By default 0, if that has a fit, then round values spaced logarithmically
        over the range in which this data's traces move.
    $ridge_scaling
    $thresholds
    vif_limit : float, default 10
        Sets the marks, and the default limit of the "vif" rule and the centred "stewart" rule.

    Returns
    -------
    RidgePath
        Tables with a row for each λ, such as `coef` and `stewart`. Its `choose` picks a λ by a
        rule, and its `at` gives the fit at any λ.

    Raises
    ------
    $refusal

    See Also
    --------
    compare : One ridge fit beside least squares.
    RidgeExplorer : The same path, with a slider for λ.

    References
    ----------
    $hoerl1970

    $rodriguez2021

    $lecessie1992

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> path = sw.ridge(sw.load("bodyfat"), response="bodyfat")
    >>> path.at(0.02).coef.round(3).to_dict()
    {'Intercept': -7.403, 'triceps': 0.555, 'thigh': 0.368, 'midarm': -0.192}
    """
    limit = checked_vif_limit(vif_limit)
    given = None if lams is None else _checked_grid(lams)
    more = {"family": family, "offset": offset, "cov": cov, "cluster": cluster}
    design = as_design(data, formula, response, weights, intercept, **more)
    if design.reported.no_ridge:
        raise StewartError(design.reported.no_ridge)
    design.require_response()
    scaling = design.check_scaling(scaling)
    if scaling not in design.ridge_scalings:
        raise StewartError(f"With family=, ridge has only scaling={design.ridge_scalings[0]!r}.")
    if given is not None:
        limits.PATH_CELLS.check(len(given) * len(design.predictors), "Each table of this path")
    free = (
        np.zeros(0, np.intp) if unpenalized is None else _free_columns(design, scaling, unpenalized)
    )
    solver = solver_for(design, scaling, free)
    if not len(solver.start.spectrum.eigenvalues[solver.start.spectrum.shrunk]):
        raise StewartError(
            "The unpenalised columns explain the rest exactly, which leaves no ridge."
        )
    grid = default_grid(solver.start.spectrum) if given is None else given
    grid = grid[grid > 0] if given is None and not solver.has_zero else grid
    solver.check(grid.min())
    cutoffs = thresholds_for(design, scaling, thresholds)
    return RidgePath(solver, grid, cutoffs, Inflation.judged(design, limit))
