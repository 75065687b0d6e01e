"""The reduced model in each scaling, with its rank settled once for all of them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from stewart_widgets.errors import StewartError
from stewart_widgets.numerics.arrays import EPSILON, Flags, Floats, column_lengths, least_norm
from stewart_widgets.numerics.raw_units import in_raw_units
from stewart_widgets.numerics.reduction import Reduction, triangle, triangular_inverse
from stewart_widgets.numerics.spectrum import (
    MANY_COLUMNS,
    PRODUCT_ERROR,
    Scaling,
    Spectrum,
    settled_svd,
)

# Of the largest singular value, uncentred and at unit length. NIST's Filip polynomial, which
# is not singular, gives 2e-10; identities typed in decimals give under 3e-15.
EXACT = 1e-13
NOISE_MARGIN = 30.0


def constant_columns(reduction: Reduction) -> Flags:
    """Columns whose spread is no more than the rounding of their mean."""
    spread = column_lengths(reduction.factor) / np.sqrt(reduction.weight)
    return spread <= 2 * np.sqrt(len(spread) + 1) * EXACT * np.abs(reduction.means)


@dataclass(frozen=True)
class ReducedModel:
    """The first `q` columns of `reduction` are predictors; one more is the response.

    The weights have mean 1. The response is held at unit length, so its squares cannot overflow.

    Columns that were partialled out beforehand, such as fixed effects, took `absorbed_df`. They
    leave means of zero and no intercept, and rounding that is `blur` times larger beside the rest.
    `dispersion` is the error variance where it is known, as for a binomial, and not estimated.
    """

    reduction: Reduction
    q: int
    intercept: bool
    absorbed_df: int = 0
    dispersion: float | None = None
    blur: float = 1.0

    @property
    def n(self) -> int:
        return self.reduction.n

    @property
    def means(self) -> Floats:
        return self.reduction.means[: self.q]

    @cached_property
    def spreads(self) -> Floats:
        """Each column's length about its mean, the response's included."""
        return column_lengths(self.reduction.factor)

    @cached_property
    def response_length(self) -> float:
        """√TSS: about the mean with an intercept, about zero without."""
        matrix = self.reduction.factor if self.intercept else self._uncentred
        return float(column_lengths(matrix[:, self.q :]).sum()) or 1.0

    @cached_property
    def cv(self) -> Floats:
        with np.errstate(divide="ignore"):
            return self.spreads[: self.q] / np.sqrt(self.n) / np.abs(self.means)

    @property
    def slopes(self) -> Spectrum:
        """The spectrum whose k² is the VIF."""
        return self.spectrum("correlation" if self.intercept else "unit_length")

    @cached_property
    def scales(self) -> Floats:
        """The lengths of the columns behind `slopes`."""
        lengths = self.spreads if self.intercept else column_lengths(self._uncentred)
        return lengths[: self.q]

    @cached_property
    def slope_columns(self) -> Floats:
        """A small matrix with the inner products of the columns behind `slopes`."""
        matrix = self.reduction.factor if self.intercept else self._uncentred
        return matrix[:, : self.q] / self.scales

    @cached_property
    def _inverse(self) -> tuple[Floats, Floats] | None:
        """The inverse of `slope_columns` and the VIFs, if they prove the rank to be full.

        No singular value is under 1/√Σk², and none is over √p. So most models need no SVD for it.
        """
        if self.n - self.absorbed_df < self.q + self.intercept:
            return None
        with np.errstate(all="ignore"):
            if (root := triangular_inverse(self.slope_columns[: self.q])) is None:
                return None
            vif = np.einsum("ij,ij->i", root, root)
            # The intercept's k² is at most 1 + q times the sum of the others'.
            total = (self.q + 1) * (vif @ (1 + self.intercept / np.square(self.cv)) + 1)
        is_full = np.sqrt((self.q + 1) * total) * self._least_singular < 0.1
        return (root, np.maximum(vif, 1.0)) if is_full else None

    @property
    def _least_singular(self) -> float:
        return max(EXACT, 10 * EPSILON * self.blur)

    @property
    def root(self) -> Floats:
        """Some W with W·W' the pseudo-inverse of the slopes' X'X."""
        return self._inverse[0] if self._inverse else self.slopes.inverse_root

    @property
    def vif(self) -> Floats:
        return self._inverse[1] if self._inverse else self.slopes.stewart(np.zeros(1))[0]

    @cached_property
    def centred_condition(self) -> float:
        """The condition number of `slopes`, which for many columns needs no eigenvectors."""
        if self.q > MANY_COLUMNS and self._inverse:
            values = np.linalg.eigvalsh((columns := self.slope_columns).T @ columns)
            if EPSILON * values[-1] < PRODUCT_ERROR * values[0]:
                return float(np.sqrt(values[-1] / values[0]))
        return float(self.slopes.condition_indices(np.zeros(1))[0, -1])

    def is_centred_condition_over(self, limit: float) -> bool:
        """For many columns, bounds often settle this without the eigenvalues."""
        if self.q > MANY_COLUMNS and self._inverse:
            columns, root = self.slope_columns, self.root
            largest = least_norm(lambda vector: columns @ vector @ columns, self.q)
            if largest * least_norm(lambda vector: root @ (vector @ root), self.q) > limit**2:
                return True
            # Setting the intercept aside narrows the spectrum, and rescaling widens it so much.
            growth, singular = np.hypot(1.0, self.intercept / self.cv), self._unit_length.singular
            if singular[0] / singular[-1] * growth.max() / growth.min() <= limit:
                return False
        return self.centred_condition > limit

    @property
    def rank(self) -> int:
        """Intercept included."""
        return self.q + self.intercept if self._inverse else self._unit_length.rank

    @property
    def singular(self) -> bool:
        return self.rank < self.q + self.intercept

    @cached_property
    def constant_sum(self) -> Flags:
        """In a model with no intercept, the columns that add up to one; else none."""
        with_ones = replace(self, intercept=True)
        if self.intercept or self.absorbed_df or not with_ones.rank == self.rank < self.n:
            return np.zeros(self.q, dtype=bool)
        return with_ones.slopes.exact

    @property
    def residual_df(self) -> int:
        return self.n - self.rank - self.absorbed_df

    @cached_property
    def unexplained(self) -> float:
        """The least-squares RSS over TSS, from a projection, so a close fit keeps its digits."""
        if self.residual_df <= 0:
            return 0.0
        matrix = self.reduction.factor if self.intercept else self._uncentred
        response = matrix[:, self.q] / self.response_length
        if self.singular:
            spectrum = self.slopes
            coefficients = spectrum.inverse_root @ spectrum.response[: spectrum.rank]
            residual = float(np.linalg.norm(response - self.slope_columns @ coefficients))
            rounding = NOISE_MARGIN * np.sqrt(self.q) * (1 + np.linalg.norm(coefficients))
        else:
            residual, rounding = abs(float(response[self.q])), 4
        return residual**2 if residual > rounding * EPSILON else 0.0

    def spectrum(self, scaling: Scaling) -> Spectrum:
        if scaling == "correlation" and self.intercept:
            return self._correlation
        return self._raw if scaling == "raw" else self._uncentred_spectrum

    def noise(self, spectrum: Spectrum) -> Floats:
        """How large rounding alone can make each entry of a null vector of `slopes`."""
        null = spectrum.vectors[:, spectrum.rank :]
        rounding = np.hypot(1.0, 1 / self.cv) if self.intercept else np.full(self.q, self.blur)
        residual = EPSILON * (np.sqrt(self.q) + (rounding @ np.abs(null)).max(initial=0.0))
        reach = np.maximum(np.linalg.norm(spectrum.inverse_root, axis=1), 1.0)
        return np.minimum(NOISE_MARGIN * residual * reach, 1e-3)

    def constants(self, null: Floats) -> Floats:
        """What each null vector of `slopes` (a column) sums to in the data's units; 0 if noise."""
        levels = self.means / self.scales
        noise = (self._slope_noise * np.abs(levels)) @ (null != 0)
        totals = levels @ null
        return np.where(np.abs(totals) > noise * np.linalg.norm(null, axis=0), totals, 0.0)

    @cached_property
    def _slope_noise(self) -> Floats:
        if not self._inverse:
            return self.noise(self.slopes)
        return np.minimum(NOISE_MARGIN * EPSILON * np.sqrt(self.q * self.vif), 1e-3)

    @cached_property
    def _uncentred(self) -> Floats:
        full = self.reduction.with_ones()
        return full if self.intercept else triangle(full[:, 1:])

    @cached_property
    def _unit_length(self) -> Spectrum:
        spectrum = self._decompose(self._uncentred, self.q + self.intercept)
        least = self._least_singular * spectrum.singular[0]
        rank = int(np.count_nonzero(spectrum.singular > least))
        return _at_rank(spectrum, min(rank, self.n - self.absorbed_df))

    @cached_property
    def _correlation(self) -> Spectrum:
        spectrum = _at_rank(self._decompose(self.reduction.factor, self.q), self.rank - 1)
        return self._with_members(spectrum)

    @cached_property
    def _uncentred_spectrum(self) -> Spectrum:
        if not (self.intercept and self.singular):
            return self._with_members(self._unit_length)
        # Members are read from the centred null vectors, where a small term is not swamped.
        centred = self._correlation
        null = centred.vectors[:, centred.rank :] * centred.exact[:, None]
        return replace(self._unit_length, exact=np.r_[self.constants(null).any(), centred.exact])

    @cached_property
    def _raw(self) -> Spectrum:
        unit = self._uncentred_spectrum
        if not 1e-140 < unit.scales.min() <= unit.scales.max() < 1e152:
            raise StewartError(
                'These columns are too large or too small to square under scaling="raw". '
                'Change their units, or use scaling="unit_length".'
            )
        p = len(unit.scales)
        return in_raw_units(unit, self._uncentred[:p, :p], self._response(self._uncentred)[:p])

    def _response(self, matrix: Floats) -> Floats:
        if len(self.reduction.means) == self.q:
            return np.zeros(len(matrix))
        return matrix[:, -1] / self.response_length

    def _decompose(self, matrix: Floats, p: int) -> Spectrum:
        columns = matrix[:p, :p]
        scales = column_lengths(columns)
        left, singular, right = settled_svd(columns / scales)
        response = self._response(matrix)[:p] @ left
        return Spectrum(singular, right.T, scales, np.ones(p), response, np.zeros(p, dtype=bool))

    def _with_members(self, spectrum: Spectrum) -> Spectrum:
        if not self.singular:
            return spectrum
        weight = np.linalg.norm(spectrum.vectors[:, spectrum.rank :], axis=1)
        return replace(spectrum, exact=weight > self.noise(spectrum))


def _at_rank(spectrum: Spectrum, rank: int) -> Spectrum:
    if rank == len(spectrum.singular):
        return spectrum
    live = np.arange(len(spectrum.singular)) < rank
    return replace(spectrum, singular=spectrum.singular * live, response=spectrum.response * live)
