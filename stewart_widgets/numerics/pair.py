"""Two standardised predictors with correlation ρ, where everything has a closed form."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from stewart_widgets.numerics.arrays import Floats

# The sum and the difference are the eigenvectors at every ρ.
VECTORS = np.array([[1.0, 1.0], [1.0, -1.0]]) / np.sqrt(2)


def direction(degrees: ArrayLike) -> Floats:
    """Weights whose squares add up to 1, a row for each angle from the first axis."""
    radians = np.radians(degrees)
    return np.stack([np.cos(radians), np.sin(radians)], axis=-1)


@dataclass(frozen=True)
class Pair:
    """Their correlation matrix R, and ridge estimates from it."""

    rho: float

    @property
    def eigenvalues(self) -> Floats:
        return np.array([1 + self.rho, 1 - self.rho])

    @property
    def matrix(self) -> Floats:
        return np.array([[1.0, self.rho], [self.rho, 1.0]])

    @property
    def vif(self) -> float:
        return 1 / (1 - self.rho**2)

    def retention(self, lam: float) -> Floats:
        """The fractions that ridge keeps of the slopes' sum and of their difference."""
        return self.eigenvalues / (self.eigenvalues + lam)

    def variance(self, weights: Floats) -> Floats:
        """w'Rw, the variance of the combination in each row of `weights`."""
        return np.square(weights @ VECTORS) @ self.eigenvalues

    def slopes(self, moments: Floats, lam: float) -> Floats:
        """(R + λI)⁻¹r for each row r of `moments`, the predictors' covariances with y."""
        return (moments @ VECTORS / (self.eigenvalues + lam)) @ VECTORS.T

    def expected_slopes(self, truth: Floats, lam: float) -> Floats:
        return self.slopes(self.matrix @ truth, lam)

    def slope_covariance(self, lam: float) -> Floats:
        """Per unit of σ²/n."""
        return self.slopes(self.slopes(self.matrix, lam), lam)
