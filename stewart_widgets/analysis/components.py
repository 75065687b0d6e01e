"""Principal-component regression."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from stewart_widgets.analysis.dependencies import no_least_squares
from stewart_widgets.analysis.fit import Fit
from stewart_widgets.analysis.summaries.fits import components_summary
from stewart_widgets.analysis.values import unshared
from stewart_widgets.errors import StewartError, whole_number
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.tables import Summary
from stewart_widgets.inputs.design import as_design
from stewart_widgets.numerics.arrays import Floats


@documented
@dataclass(frozen=True, repr=False, eq=False)
class PCRFit(Fit):
    """Least squares on the leading principal components of the predictors.

    `pcr` returns it. The estimate is biased, so it has standard errors but no p-values.

    Attributes
    ----------
    components : int
        How many components were kept.
    variance_share : float
    $fit_attributes
    $design_used
    $scaling_used

    Methods
    -------
    predict
    to_frame

    See Also
    --------
    pcr : Makes it.

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> round(sw.pcr(sw.load("bodyfat"), response="bodyfat", components=2).variance_share, 4)
    0.9998
    """

    components: int

    @unshared
    def kept(self) -> Floats:
        return (np.arange(len(self.design.predictors)) < self.components)[None].astype(np.float64)

    @property
    def variance_share(self) -> float:
        """The share of the scaled predictors' variance that the kept components carry."""
        return float(self.kept[0] @ self.shrinkage.spectrum.eigenvalues) / len(
            self.design.predictors
        )

    def summary(self, *, full: bool = False) -> Summary:
        return components_summary(self, full)


@documented
def pcr(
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
    components: int,
) -> PCRFit:
    """Regress on the leading principal components of the predictors' correlation matrix.

    b = Σⱼ vⱼvⱼ'r/eⱼ over the components kept (DeMaris 2004). With no intercept, the columns are
    scaled to unit length and not centred.

    Only least squares is allowed, so a family such as "binomial" is refused.

    Parameters
    ----------
    $model
    $cov
    $cluster
    components : int
        How many to keep. SAS's ``PCOMIT=`` counts those dropped instead.

    Returns
    -------
    PCRFit
        The fit, with `coef` and `se` in the data's units.

    Raises
    ------
    $refusal

    See Also
    --------
    compare : The same fit beside least squares and ridge.

    References
    ----------
    $demaris2004

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> sw.pcr(sw.load("bodyfat"), response="bodyfat", components=2).coef.round(3).to_dict()
    {'Intercept': -12.205, 'triceps': 0.422, 'thigh': 0.492, 'midarm': -0.125}
    """
    more = {"family": family, "offset": offset, "cov": cov, "cluster": cluster}
    design = as_design(data, formula, response, weights, intercept, **more)
    design.require_response()
    if design.family or design.reported.no_ridge:
        raise StewartError(
            design.reported.no_ridge
            or "Principal-component regression is for least squares. With family=, use sw.ridge."
        )
    count = whole_number("components", components, 1, len(design.predictors))
    if count > (rank := design.model.slopes.rank):
        raise no_least_squares(design, f"Keep at most {rank} components.")
    return PCRFit(design, design.check_scaling(None), count)
