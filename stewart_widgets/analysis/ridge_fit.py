"""The ridge estimate at one λ."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from stewart_widgets.analysis.equivalents import equivalent_penalties
from stewart_widgets.analysis.fit import Fit
from stewart_widgets.analysis.inflation import Inflation
from stewart_widgets.analysis.solvers import Solver
from stewart_widgets.analysis.standard_errors import classical, errors_of
from stewart_widgets.analysis.summaries.fits import caution, ridge_summary
from stewart_widgets.analysis.thresholds import Thresholds
from stewart_widgets.analysis.values import unshared
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.tables import Summary
from stewart_widgets.numerics.arrays import Floats
from stewart_widgets.numerics.shrinkage import Shrinkage


@documented
@dataclass(frozen=True, repr=False, eq=False)
class RidgeFit(Fit):
    """The ridge estimate at one λ, with its collinearity measures.

    `RidgePath.at` returns it. X'X is replaced by X'X + λI in the path's scaling. The estimate is
    biased, so it has standard errors but no p-values.

    Attributes
    ----------
    lam : float
        The penalty λ.
    $fit_attributes
    stewart : Series
    vif_marquardt : Series
    vif_augmented : Series
    condition_number : float
    caution : str
    unpenalized : list of str
    $design_used
    $scaling_used
    $limits_used

    Methods
    -------
    predict
    equivalents
    to_frame

    See Also
    --------
    RidgePath.at : Makes it.
    compare : Sets it beside least squares.

    References
    ----------
    $hoerl1970

    $marquardt1970

    $rodriguez2021

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> fit = sw.ridge(sw.load("bodyfat"), response="bodyfat").at(0.02)
    >>> fit.vif_marquardt.round(2).to_dict()
    {'triceps': 1.1, 'thigh': 1.08, 'midarm': 1.01}
    """

    lam: float
    thresholds: Thresholds | None
    inflation: Inflation
    _solver: Solver

    @property
    def vif_limit(self) -> float:
        return self.inflation.limit

    @cached_property
    def shrinkage(self) -> Shrinkage:
        return self._solver.at(self.lam)

    @property
    def unpenalized(self) -> list[str]:
        """The columns that ridge leaves unpenalised, an intercept that is set aside apart."""
        return self.design.labels(self.scaling)[self._solver.free].tolist()

    @property
    def r_squared(self) -> float:
        """1 − RSS/TSS, or for a family the share of deviance explained."""
        return 1 - float(self._solver.unexplained(self._lams)[0])

    @cached_property
    def at_zero(self) -> "RidgeFit | None":
        """The fit with no penalty, if there is one."""
        return replace(self, lam=0.0) if self._solver.has_zero else None

    @property
    def moved(self) -> list[str]:
        """The slopes unharmed by collinearity that ridge has moved by over a standard error."""
        design, q = self.design, self.design.model.q
        if not self.lam or design.trouble:
            return []
        errors = (
            errors_of(design)
            if design.repeatable or not (design.cluster_name or design.cov)
            else classical(design)
        )
        start = self._solver.start
        shift = (self.coefficients - start.coefficients(np.ones_like(self.kept))[0])[-q:]
        at_risk = ~self.inflation.harmed_columns & start.spectrum.penalised[-q:]
        sizes = np.abs(shift) / np.maximum(errors.se[-q:], 1e-300) * at_risk
        return [design.predictors[j] for j in np.argsort(-sizes, kind="stable") if sizes[j] > 1]

    @property
    def caution(self) -> str:
        """A sentence on any unharmed slopes that ridge has moved by over a standard error."""
        return caution(self)

    @property
    def _lams(self) -> Floats:
        return np.array([self.lam])

    @unshared
    def kept(self) -> Floats:
        return self.shrinkage.spectrum.retention(self._lams)

    @unshared
    def stewart_values(self) -> Floats:
        return self.shrinkage.spectrum.stewart(self._lams)[0]

    @property
    def stewart(self) -> pd.Series:
        """k²ᵢ(λ) = (xᵢ'xᵢ + λ)·[(X'X + λI)⁻¹]ᵢᵢ (Rodríguez Sánchez et al. 2021)."""
        return pd.Series(self.stewart_values, self.design.labels(self.scaling), name="stewart")

    @property
    def vif_marquardt(self) -> pd.Series:
        """diag((R + λI)⁻¹R(R + λI)⁻¹), as SAS prints it. It can fall below 1.

        In any scaling it is the slope's variance over its least-squares variance with
        uncorrelated predictors.
        """
        values = self.shrinkage.marquardt_vif(self._lams)[0]
        return pd.Series(values, self.design.slope_labels, name="vif_marquardt")

    @property
    def vif_augmented(self) -> pd.Series:
        """The ordinary VIFs of the predictors once the scaled X is stacked on √λ·I."""
        values = self.shrinkage.augmented_vif(self.lam)
        return pd.Series(values, self.design.slope_labels, name="vif_augmented")

    @property
    def condition_number(self) -> float:
        """CN(λ) = √((e_max + λ)/(e_min + λ))."""
        return float(self.shrinkage.spectrum.condition_indices(self._lams)[0, -1])

    @documented
    def equivalents(self) -> pd.DataFrame:
        """Give the penalty that makes this same fit in other packages, and how to pass it.

        Returns
        -------
        DataFrame
            A row each for scikit-learn, statsmodels, MASS, glmnet, SAS and lmridge, with its
            ``penalty`` and ``how``. The penalty is NaN where a package has no equivalent.

        Examples
        --------
        >>> import stewart_widgets as sw
        >>> fit = sw.ridge(sw.load("bodyfat"), response="bodyfat").at(0.02)
        >>> float(fit.equivalents().loc["scikit-learn", "penalty"])
        0.4
        """
        return equivalent_penalties(self.design, self.scaling, self.lam, self.unpenalized)

    @documented
    def to_frame(self) -> pd.DataFrame:
        """Gather the estimates and their collinearity measures in one table.

        Returns
        -------
        DataFrame
            A row for each coefficient, with ``coef``, ``se``, ``standardized``, ``stewart``,
            ``vif_marquardt`` and ``vif_augmented``.

        Examples
        --------
        >>> import stewart_widgets as sw
        >>> table = sw.ridge(sw.load("bodyfat"), response="bodyfat").at(0.02).to_frame()
        >>> table.loc["thigh", ["coef", "vif_marquardt"]].round(3).to_dict()
        {'coef': 0.368, 'vif_marquardt': 1.081}
        """
        parts = [super().to_frame(), self.stewart, self.vif_marquardt, self.vif_augmented]
        return pd.concat(parts, axis=1)

    def summary(self, *, full: bool = False) -> Summary:
        return ridge_summary(self, full)
