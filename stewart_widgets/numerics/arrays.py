"""The array type and the norms that the numerics share."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Positions = NDArray[np.intp]

EPSILON = float(np.finfo(np.float64).eps)
POWER_STEPS = 8


def column_lengths(matrix: Floats) -> Floats:
    """Euclidean lengths, right even where the squares would overflow or vanish."""
    squares = np.einsum("...ij,...ij->...j", matrix, matrix)  # which never warns
    if squares.size and 1e-280 < squares.min() <= squares.max() < np.inf:
        return np.sqrt(squares)
    largest = np.abs(matrix).max(axis=-2, keepdims=True)
    largest[largest == 0] = 1.0
    return largest[..., 0, :] * np.sqrt(np.square(matrix / largest).sum(axis=-2))


def first_largest(values: Floats) -> int:
    """Of values that tie, the first: rounding, and so the order of the rows, must not choose."""
    return int(np.argmax(values >= values.max() * (1 - 1e-9)))


def least_norm(times: Callable[[Floats], Floats], size: int) -> float:
    """A lower bound on the largest eigenvalue of a symmetric map, and seldom under half of it."""
    vector = np.random.default_rng(0).standard_normal(size)
    for _ in range(POWER_STEPS):
        vector = times(vector / np.linalg.norm(vector))
    return float(np.linalg.norm(vector))
