"""Least squares, ridge and principal components side by side."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from stewart_widgets.analysis.components import PCRFit, pcr
from stewart_widgets.analysis.inflation import Inflation
from stewart_widgets.analysis.least_squares import OLSFit
from stewart_widgets.analysis.ridge_fit import RidgeFit
from stewart_widgets.analysis.ridge_path import ridge
from stewart_widgets.analysis.summaries.comparison import comparison_summary
from stewart_widgets.analysis.thresholds import checked_vif_limit
from stewart_widgets.formatting.display import Displayed
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.tables import Summary
from stewart_widgets.inputs.design import Design, as_design
from stewart_widgets.numerics.bounds import VIF_LIMIT
from stewart_widgets.numerics.spectrum import Scaling


@documented
@dataclass(frozen=True, repr=False, eq=False)
class Comparison(Displayed):
    """Least squares, ridge and principal components side by side.

    `compare` returns it. It displays as one table, with stars on the least-squares column.

    Attributes
    ----------
    ols : OLSFit or None
        The least-squares fit; None under an exact dependency or separation.
    ridge : RidgeFit
        The ridge fit.
    pc : PCRFit or None
        The principal-component fit; None if it was not asked for.
    rule : str or None
        The rule that chose λ, if one did.
    p_values : Series
    $design_used

    Methods
    -------
    to_frame

    See Also
    --------
    compare : Makes it.
    export : Writes the table for a paper.

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> table = sw.compare(sw.load("bodyfat"), response="bodyfat")
    >>> table.rule, round(table.ridge.lam, 5)
    ('gcv', 0.00108)
    """

    ols: OLSFit | None
    ridge: RidgeFit
    pc: PCRFit | None
    rule: str | None
    vif_limit: float = VIF_LIMIT

    @property
    def design(self) -> Design:
        return self.ridge.design

    @documented
    def to_frame(self) -> pd.DataFrame:
        """Give the table's numbers, unrounded.

        Returns
        -------
        DataFrame
            A row for each coefficient, with ``ols``, its ``standardized`` value, ``vif`` and
            ``ridge``, and ``pc`` if components were asked for.

        Examples
        --------
        >>> import stewart_widgets as sw
        >>> list(sw.compare(sw.load("bodyfat"), response="bodyfat", lam=0.02).to_frame())
        ['ols', 'standardized', 'vif', 'ridge']
        """
        design = self.design
        vif = np.nan if design.trouble else Inflation.of(design.model, design.terms).vif
        columns = {
            "ols": self.ols.coef if self.ols else np.nan,
            "standardized": self.ols.standardized if self.ols else np.nan,
            "vif": pd.Series(vif, design.slope_labels),
            "ridge": self.ridge.coef,
            **({"pc": self.pc.coef} if self.pc else {}),
        }
        return pd.DataFrame(columns, index=design.coefficient_labels)

    @property
    def p_values(self) -> pd.Series:
        """Two-sided, for the least-squares coefficients; the biased estimates have none."""
        if self.ols is None:
            return pd.Series(np.nan, self.design.coefficient_labels, name="p_value")
        return self.ols.p_values

    def summary(self, *, full: bool = False) -> Summary:
        return comparison_summary(self, full)


@documented
def compare(
    data: Any,
    formula: str | None = None,
    *,
    response: Any = None,
    weights: Any = None,
    intercept: bool = True,
    family: Any = None,
    offset: Any = None,
    unpenalized: str | Iterable[str] | None = None,
    lam: float | str | None = None,
    components: int | None = None,
    scaling: Scaling | None = None,
    cov: str | None = None,
    cluster: Any = None,
    vif_limit: float = VIF_LIMIT,
) -> Comparison:
    """Set the OLS, ridge and PC coefficients side by side, as in DeMaris (2004), Table 6.7.

    With a family, maximum likelihood takes the place of OLS. The stars follow `cov` and `cluster`.

    Parameters
    ----------
    $model
    $unpenalized
    lam : float or str, optional
        The penalty λ, or a rule of `RidgePath.choose`. By default "gcv", or "loo" for a family
        and for wide data.
    components : int, optional
        How many principal components to keep. Without it there is no PC column.
    $ridge_scaling
    $cov
    $cluster
    $vif_limit

    Returns
    -------
    Comparison
        The table, and its fits as `ols`, `ridge` and `pc`.

    Raises
    ------
    $refusal

    See Also
    --------
    ridge : Every λ, and the rules that choose one.
    export : Writes the table for a paper.

    References
    ----------
    $demaris2004

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> table = sw.compare(sw.load("bodyfat"), response="bodyfat", lam=0.02, components=2)
    >>> table.to_frame().loc["thigh"].round(3).to_dict()
    {'ols': -2.857, 'standardized': -2.929, 'vif': 564.343, 'ridge': 0.368, 'pc': 0.492}
    """
    more = {"family": family, "offset": offset, "cov": cov, "cluster": cluster}
    design = as_design(data, formula, response, weights, intercept, **more)
    path = ridge(design, scaling=scaling, unpenalized=unpenalized)
    lam = path.default_rule if lam is None else lam
    return Comparison(
        None if design.singular or design.trouble else OLSFit.of(design, vif_limit),
        path.at(path.choose(lam) if isinstance(lam, str) else lam),
        None if components is None else pcr(design, components=components),
        lam if isinstance(lam, str) else None,
        checked_vif_limit(vif_limit),
    )
