"""The collinearity diagnosis of a model."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from stewart_widgets.analysis.dependencies import Dependency, find_dependencies
from stewart_widgets.analysis.inflation import AT_ZERO, Inflation
from stewart_widgets.analysis.influence import vifs_without_each_row
from stewart_widgets.analysis.summaries.diagnosis import diagnosis_summary
from stewart_widgets.analysis.thresholds import (
    ThresholdChoice,
    Thresholds,
    checked_vif_limit,
    thresholds_for,
)
from stewart_widgets.analysis.values import unshared
from stewart_widgets.analysis.verdict import Evidence, Verdict, judge
from stewart_widgets.errors import respelled, unknown_name
from stewart_widgets.formatting.display import Displayed
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.tables import Summary
from stewart_widgets.inputs.design import Design, as_design
from stewart_widgets.numerics.bounds import VIF_LIMIT
from stewart_widgets.numerics.spectrum import Scaling, Spectrum


@documented
@dataclass(frozen=True, repr=False, eq=False)
class Diagnostics(Displayed):
    """A model's collinearity measures, and the verdict on them.

    `diagnose` returns it. It displays as the verdict and its tables. Each measure is computed when
    it is first read, and changing a value that you read leaves the result as it was.

    Attributes
    ----------
    verdict : Verdict
    stewart : Series
    vif : Series
    tolerance : Series
    gvif : DataFrame
    cv : Series
    essential_share : Series
    within_share : Series
    condition_number : float
    condition_indices : Series
    variance_proportions : DataFrame
    eigenvalues : Series
    eigenvectors : DataFrame
    dependencies : list of Dependency
    influence : DataFrame
    n : int
    n_dropped : int
    intercept : bool
    $design_used
    $scaling_used
    $limits_used
    focus : tuple of str
        The terms or columns that `focus` named.
    vif_limit : float
        The VIF above which a slope counts as harmed.

    Methods
    -------
    to_frame

    See Also
    --------
    diagnose : Makes it.
    plots.stewart_split : Draws each Stewart index beside its VIF.
    export : Writes its tables for a paper.

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> d = sw.diagnose(sw.load("bodyfat"), response="bodyfat")
    >>> round(d.condition_number, 1)
    677.4
    >>> d.verdict.severity
    'severe'
    """

    design: Design
    scaling: Scaling
    thresholds: Thresholds | None
    focus: tuple[str, ...]
    vif_limit: float

    @cached_property
    def inflation(self) -> Inflation:
        return Inflation.judged(self.design, self.vif_limit, self.focus)

    @property
    def _spectrum(self) -> Spectrum:
        return self.design.spectrum(self.scaling)

    @property
    def n(self) -> int:
        """Rows used."""
        return self.design.n

    @property
    def n_dropped(self) -> int:
        """Rows dropped for a missing value."""
        return self.design.n_dropped

    @property
    def intercept(self) -> bool:
        """Whether the model has an intercept."""
        return self.design.intercept

    @property
    def has_ones(self) -> bool:
        """Whether X, in this scaling, includes the intercept's column."""
        return self.design.has_ones(self.scaling)

    @unshared
    def stewart(self) -> pd.Series:
        """k²ᵢ = xᵢ'xᵢ/SSRᵢ, where SSRᵢ is from regressing column i on all the others."""
        labels = self.design.labels(self.scaling)
        values = self._spectrum.stewart(AT_ZERO)[0] if self.has_ones else self.inflation.vif
        return pd.Series(values, labels, name="stewart")

    @unshared
    def vif(self) -> pd.Series:
        """1/(1 − R²ᵢ) for each predictor column."""
        return pd.Series(self.design.model.vif, self.design.slope_labels, name="vif")

    @property
    def tolerance(self) -> pd.Series:
        """1/VIF: the share of a column's variance that the others leave unexplained."""
        return (1 / self.vif).rename("tolerance")

    @property
    def within_share(self) -> pd.Series:
        """The share of each predictor's variance that fixed effects leave; 1 without any."""
        return self.design.within_share

    @unshared
    def influence(self) -> pd.DataFrame:
        """For each row of the data, by its label, the VIFs without it.

        A VIF is infinite where that row alone lets the slope be estimated. Several outliers
        together can hide from this, since each leaves the others in. A family's working weights
        stay those of the whole fit.
        """
        return vifs_without_each_row(self.design)

    @unshared
    def cv(self) -> pd.Series:
        """The standard deviation, with divisor n, over the size of the mean."""
        values = np.nan if self.design.centred_only else self.design.model.cv
        return pd.Series(values, self.design.slope_labels, name="cv")

    @unshared
    def essential_share(self) -> pd.Series:
        """VIF/k², the fraction of the Stewart index that centring leaves."""
        cv = self.design.model.cv
        share = np.hypot(1.0, 1 / cv) ** -2 if self.intercept else np.ones(len(cv))
        return pd.Series(share, self.design.slope_labels, name="essential_share")

    @unshared
    def gvif(self) -> pd.DataFrame:
        """Each term's generalised VIF (Fox and Monette 1992), df, and GVIF^(1/(2·df))."""
        df = np.array([len(columns) for columns in self.design.terms.values()])
        per_df = self.inflation.per_df
        if any(each.categorical for each in self.design.structure.values()):
            per_df = Inflation.of(self.design.model, self.design.terms).per_df  # as coded
        with np.errstate(over="ignore"):
            columns = {"gvif": per_df**df, "df": df, "adjusted": np.sqrt(per_df)}
        terms = list(self.design.terms)
        labels = self.design.slope_labels if terms == self.design.predictors else terms
        return pd.DataFrame(columns, index=labels, copy=False)

    @unshared
    def eigenvalues(self) -> pd.Series:
        """Of the scaled X'X, falling."""
        return pd.Series(self._spectrum.eigenvalues, name="eigenvalue")

    @unshared
    def eigenvectors(self) -> pd.DataFrame:
        """A row for each eigenvalue, signed so that its largest entry is positive."""
        rows = self._spectrum.vectors.T
        signs = np.sign(rows[np.arange(len(rows)), np.abs(rows).argmax(axis=1)])
        return pd.DataFrame(rows * signs[:, None], columns=self.design.labels(self.scaling))

    @unshared
    def condition_indices(self) -> pd.Series:
        """√(e_max/eⱼ), rising."""
        return pd.Series(self._spectrum.condition_indices(AT_ZERO)[0], name="condition_index")

    @property
    def condition_number(self) -> float:
        """The largest condition index."""
        return float(self._spectrum.condition_indices(AT_ZERO)[0, -1])

    @unshared
    def variance_proportions(self) -> pd.DataFrame:
        """A row for each condition index, with its share of each coefficient's variance."""
        shares = self._spectrum.variance_proportions()
        return pd.DataFrame(shares, columns=self.design.labels(self.scaling), copy=False)

    @unshared
    def dependencies(self) -> list[Dependency]:
        """Every exact dependency and the dozen tightest near ones; each prints as an equation."""
        return find_dependencies(self.design, self.inflation, self.has_ones)

    @cached_property
    def verdict(self) -> Verdict:
        """The diagnosis in plain words."""
        return judge(
            Evidence(
                self.design,
                self.scaling,
                self.inflation,
                self.dependencies,
                self.thresholds,
                self.focus,
            )
        )

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds no rows, and the verdict reads them."""
        return vars(self) | {"verdict": self.verdict}

    @documented
    def to_frame(self) -> pd.DataFrame:
        """Gather the measures that each column of X has.

        Returns
        -------
        DataFrame
            A row for each column of X, with ``stewart``, ``vif``, ``essential_share``, ``cv`` and
            ``tolerance``, and ``within_share`` under fixed effects. The intercept has only k².

        Examples
        --------
        >>> import stewart_widgets as sw
        >>> table = sw.diagnose(sw.load("bodyfat"), response="bodyfat").to_frame()
        >>> table["vif"].round(1).to_dict()
        {'Intercept': nan, 'triceps': 708.8, 'thigh': 564.3, 'midarm': 104.6}
        """
        parts = [self.stewart, self.vif, self.essential_share, self.cv, self.tolerance]
        if self.design.absorbed:
            parts.append(self.within_share[self.design.slope_labels])
        return pd.concat(parts, axis=1)

    def summary(self, *, full: bool = False) -> Summary:
        return diagnosis_summary(self, full)


def _focus_terms(design: Design, focus: str | Iterable[str] | None) -> tuple[str, ...]:
    """A name is a term, one column of a term, or a variable that terms use."""
    if focus is None:
        return ()
    names = focus if isinstance(focus, Iterable) and not isinstance(focus, str) else [focus]
    columns = design.predictors
    known = {
        columns[j]: term if len(own) == 1 else columns[j]
        for term, own in design.terms.items()
        for j in own
    } | {term: term for term in design.terms}
    found: list[str] = []
    for given in names:
        name = respelled(str(given), known)
        using = [term for term, own in design.structure.items() if name in own.variables]
        if not (name in known or using):
            raise unknown_name("predictor", name, [*dict.fromkeys([*design.terms, *known])])
        found += [known[name]] if name in known else using
    return tuple(dict.fromkeys(found))


@documented
def diagnose(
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
    scaling: Scaling = "unit_length",
    thresholds: ThresholdChoice = "simulated",
    focus: str | Iterable[str] | None = None,
    vif_limit: float = VIF_LIMIT,
) -> Diagnostics:
    """Measure a model's collinearity, and say in plain words what to do about it.

    The Stewart index of column i is k²ᵢ = xᵢ'xᵢ/SSRᵢ = VIFᵢ·(1 + 1/CVᵢ²) (Stewart 1987).
    Unlike VIF, it sees collinearity with the intercept.

    No response is needed. `cov` and `cluster` set the verdict's intervals, and change no VIF.

    Parameters
    ----------
    $model
    $cov
    $cluster
    scaling : {"unit_length", "correlation", "raw"}, default "unit_length"
        Of X for the condition indices. "correlation" centres X and sets the intercept aside.
    $thresholds
    $focus
    $vif_limit

    Returns
    -------
    Diagnostics
        The `verdict`, and the measures behind it, such as `stewart`, `vif`, `gvif`,
        `condition_indices` and `variance_proportions`.

    Raises
    ------
    $refusal

    See Also
    --------
    ols : The estimates, and the contrasts that the data can answer.
    ridge : Shrinks the estimates.
    select : Drops terms by their VIF.

    References
    ----------
    $stewart1987

    $belsley1980

    $fox1992

    $rodriguez2021

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> d = sw.diagnose(sw.load("bodyfat"), response="bodyfat")
    >>> d.vif.round(1).to_dict()
    {'triceps': 708.8, 'thigh': 564.3, 'midarm': 104.6}
    >>> d.verdict.headline
    'Severe collinearity harms triceps, thigh and midarm.'
    """
    limit = checked_vif_limit(vif_limit)
    design = as_design(
        data,
        formula,
        response,
        weights,
        intercept,
        family=family,
        offset=offset,
        cov=cov,
        cluster=cluster,
    )
    design.require_fit()
    scaling = design.check_scaling(scaling or "unit_length")
    if scaling == "raw":
        design.spectrum(scaling)  # which may refuse these units
    named = _focus_terms(design, focus)
    return Diagnostics(design, scaling, thresholds_for(design, scaling, thresholds), named, limit)
