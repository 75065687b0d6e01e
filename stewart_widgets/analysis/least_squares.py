"""Least squares, with intervals and tests."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import lazy_loader
import numpy as np
import pandas as pd

from stewart_widgets.analysis.contrasts import Contrast, multipliers
from stewart_widgets.analysis.dependencies import no_least_squares
from stewart_widgets.analysis.fit import Fit
from stewart_widgets.analysis.standard_errors import StandardErrors, errors_of
from stewart_widgets.analysis.summaries.least_squares import least_squares_summary
from stewart_widgets.analysis.thresholds import checked_vif_limit
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.tables import Summary
from stewart_widgets.inputs.design import Design, as_design
from stewart_widgets.numerics.arrays import Flags, Floats
from stewart_widgets.numerics.bounds import VIF_LIMIT
from stewart_widgets.numerics.sandwich import estimable, to_components

scipy = lazy_loader.load("scipy")


@documented
@dataclass(frozen=True, repr=False, eq=False)
class OLSFit(Fit):
    """The least-squares or maximum-likelihood estimates, with their intervals and tests.

    `ols` returns it. Under an exact dependency, whatever the data do not fix is NaN.

    Attributes
    ----------
    $fit_attributes
    t_values : Series
    p_values : Series
    cov : str
    adjusted_r_squared : float
    f_statistic : float
    f_df : tuple
    f_p_value : float
    n : int
    $design_used

    Methods
    -------
    conf_int
    contrast
    predict
    to_frame

    See Also
    --------
    ols : Makes it.
    export : Writes one or several fits as a paper's table.

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> fit = sw.ols(sw.load("bodyfat"), response="bodyfat")
    >>> fit.se.round(2).to_dict()
    {'Intercept': 99.78, 'triceps': 3.02, 'thigh': 2.58, 'midarm': 1.6}
    """

    errors: StandardErrors
    vif_limit: float = VIF_LIMIT

    @classmethod
    def of(cls, design: Design, vif_limit: float = VIF_LIMIT) -> "OLSFit":
        """The fit of a design, under the design's own covariance."""
        design.require_response()
        limit = checked_vif_limit(vif_limit)
        return cls(design, design.check_scaling(None), errors_of(design), limit)

    @property
    def standard_errors(self) -> StandardErrors:
        return self.errors

    @property
    def kept(self) -> Floats:
        return (self.shrinkage.spectrum.singular[None, :] > 0).astype(float)

    @cached_property
    def _estimable(self) -> Flags:
        return estimable(self.design.model, np.eye(len(self.design.coefficient_labels)))

    def _labelled(self, values: Any, name: str) -> pd.Series:
        known = np.where(self._estimable, values, np.nan)
        return pd.Series(known, self.design.coefficient_labels, name=name)

    @property
    def coef(self) -> pd.Series:
        """The coefficients, in the data's units."""
        return self._labelled(self.coefficients, "coef")

    @property
    def standardized(self) -> pd.Series:
        """Each slope times sd(x)/sd(y); with no intercept, times the ratio of lengths."""
        known = self._estimable[int(self.intercept) :] & self.design.reported.is_least_squares
        return super().standardized.where(known)

    @property
    def se(self) -> pd.Series:
        """The standard errors that `cov` names."""
        return self._labelled(self.errors.se, "se")

    @property
    def cov(self) -> str:
        """Which standard errors these are, in words."""
        return self.errors.name

    @property
    def covariance(self) -> pd.DataFrame:
        """The coefficients' covariance matrix."""
        labels, known = self.design.coefficient_labels, np.outer(self._estimable, self._estimable)
        return pd.DataFrame(np.where(known, self.errors.covariance, np.nan), labels, labels)

    @property
    def t_values(self) -> pd.Series:
        """Each coefficient over its standard error."""
        return (self.coef / self.se).rename("t_value")

    @property
    def p_values(self) -> pd.Series:
        """Two-sided, for a true coefficient of zero."""
        return self._labelled(self.errors.p_values(self.t_values), "p_value")

    @documented
    def conf_int(self, level: float = 0.95) -> pd.DataFrame:
        """Give a confidence interval for each coefficient.

        Parameters
        ----------
        $level

        Returns
        -------
        DataFrame
            A row for each coefficient, with ``lower`` and ``upper``.

        Raises
        ------
        StewartError
            If `level` is out of range, as 95 is.

        Examples
        --------
        >>> import stewart_widgets as sw
        >>> fit = sw.ols(sw.load("bodyfat"), response="bodyfat")
        >>> fit.conf_int().loc["triceps"].round(2).to_dict()
        {'lower': -2.06, 'upper': 10.73}
        """
        return pd.DataFrame(self.ends(level), self.design.coefficient_labels, ["lower", "upper"])

    def ends(self, level: float = 0.95) -> Floats:
        reach = np.where(self._estimable, self.errors.critical(level) * self.errors.se, np.nan)
        return np.column_stack([self.coefficients - reach, self.coefficients + reach])

    @property
    def n(self) -> int:
        """Rows used."""
        return self.design.n

    @property
    def r_squared(self) -> float:
        """1 − RSS/TSS, within any fixed effects; for a family, the share of deviance explained."""
        return super().r_squared if self.design.reported.is_least_squares else np.nan

    @property
    def adjusted_r_squared(self) -> float:
        """1 − (1 − R²)·(df without the slopes)/(df with them); NaN for a family."""
        spare = 0 if self.design.family else self.design.residual_df
        return 1 - (1 - self.r_squared) * (spare + self.df) / spare if spare > 0 else np.nan

    @property
    def f_df(self) -> tuple[int, float]:
        """The degrees of freedom of `f_statistic`."""
        return self.design.model.slopes.rank, self.errors.df

    @cached_property
    def f_statistic(self) -> float:
        """Wald's F for all slopes being zero; NaN if too few clusters allow no such test."""
        components = to_components(self.design.model)[int(self.intercept) :]
        covariance = self.errors.of(components).covariance
        if not np.isfinite(covariance).all():
            return np.nan
        if not covariance.any():
            return np.inf
        values, vectors = np.linalg.eigh(covariance)
        if values[0] <= 1e-12 * values[-1]:
            return np.nan
        return float(np.mean(np.square(components @ self.coefficients @ vectors) / values))

    @property
    def f_p_value(self) -> float:
        """The p-value of `f_statistic`."""
        (slopes, df), f = self.f_df, self.f_statistic
        if np.isinf(df):
            return float(scipy.special.chdtrc(slopes, slopes * f))
        return float(scipy.special.fdtrc(slopes, df, f))

    @documented
    def contrast(self, combination: Any) -> Contrast:
        """Estimate a combination of coefficients, which may be precise where its parts are not.

        Parameters
        ----------
        combination : str or dict
            Such as ``"a + b"``, ``"2*a - b"`` or ``{"a": 1, "b": 1}``. ``"a = b"`` is a − b.

        Returns
        -------
        Contrast
            Its estimate, standard error, test and interval.

        Raises
        ------
        StewartError
            If the combination is not linear, names no known coefficient, or is left undetermined
            by an exact dependency.

        Examples
        --------
        >>> import stewart_widgets as sw
        >>> fit = sw.ols(sw.load("card"), "lwage ~ educ + exper + age")
        >>> round(fit.contrast("educ + age").estimate, 4)
        0.0932
        """
        text, row = multipliers(combination, self.design.coefficient_labels.tolist())
        weights = row[None, :-1]
        if not estimable(self.design.model, weights)[0]:
            raise no_least_squares(self.design, f"The data do not determine {text!r}.")
        estimate = float(row[:-1] @ self.coefficients + row[-1])
        return Contrast(text, estimate, self.errors.of(weights), self.design)

    @documented
    def to_frame(self) -> pd.DataFrame:
        """Gather the estimates, tests and 95% intervals in one table.

        Returns
        -------
        DataFrame
            A row for each coefficient, with ``coef``, ``se``, ``t_value``, ``p_value``, ``lower``,
            ``upper`` and ``standardized``.

        Examples
        --------
        >>> import stewart_widgets as sw
        >>> table = sw.ols(sw.load("bodyfat"), response="bodyfat").to_frame()
        >>> table.loc["thigh", ["coef", "t_value"]].round(2).to_dict()
        {'coef': -2.86, 't_value': -1.11}
        """
        parts = [self.coef, self.se, self.t_values, self.p_values]
        return pd.concat(parts, axis=1).join(self.conf_int()).join(self.standardized)

    def summary(self, *, full: bool = False) -> Summary:
        return least_squares_summary(self, full)


@documented
def ols(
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
    vif_limit: float = VIF_LIMIT,
) -> OLSFit:
    """Fit least squares, with standard errors, intervals and tests.

    With a family the fit is by maximum likelihood.

    Parameters
    ----------
    $model
    $cov
    $cluster
    $vif_limit

    Returns
    -------
    OLSFit
        The fit, with `coef`, `se`, `p_values`, `conf_int` and `contrast`.

    Raises
    ------
    $refusal

    See Also
    --------
    diagnose : Says which of the estimates collinearity harms.
    compare : The same estimates beside those of ridge.

    References
    ----------
    $white1980

    $mackinnon1985

    $liang1986

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> fit = sw.ols(sw.load("bodyfat"), response="bodyfat")
    >>> fit.p_values.round(2).to_dict()
    {'Intercept': 0.26, 'triceps': 0.17, 'thigh': 0.28, 'midarm': 0.19}
    >>> round(fit.f_statistic, 2)
    21.52
    """
    more = {"family": family, "offset": offset, "cov": cov, "cluster": cluster}
    return OLSFit.of(as_design(data, formula, response, weights, intercept, **more), vif_limit)
