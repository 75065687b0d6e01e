"""Grids of λ, and searches over λ that no grid limits."""

import math
from collections.abc import Callable

import lazy_loader
import numpy as np

from stewart_widgets.numerics.arrays import Floats
from stewart_widgets.numerics.criteria import Curve
from stewart_widgets.numerics.spectrum import Spectrum

scipy = lazy_loader.load("scipy")

SCAN_PER_DECADE = 6
CHEBYSHEV_NODES = 10


def round_grid(low: float, high: float, most: int = 100) -> Floats:
    """Round values, evenly spread in log λ over the whole decades that span `low` to `high`."""
    first, last = math.floor(math.log10(low)), math.ceil(math.log10(high))
    ladders = [(1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8), (1, 1.5, 2, 3, 5, 7), (1, 2, 5), (1,)]
    steps = next((each for each in ladders if len(each) * (last - first) <= most), ladders[-1])
    values = {float(f"{step}e{power}") for power in range(first, last) for step in steps}
    familiar = {lam for lam in (0.02, 0.15) if low <= lam <= high}
    return np.array(sorted(values | familiar | {float(f"1e{last}")}))


def default_grid(spectrum: Spectrum) -> Floats:
    """From where no component has shrunk by 1% to where all have by 90%, and 0 if it exists."""
    eigenvalues = spectrum.eigenvalues[spectrum.shrunk]
    grid = round_grid(min(eigenvalues[-1] / 100, 1e-3), max(eigenvalues[0] * 10, 1.0))
    return np.r_[0.0, grid] if spectrum.rank == len(spectrum.singular) else grid


def global_minimum(criterion: Callable[[Floats], Curve], low: float, high: float) -> float:
    """The best λ, in three calls; 0 or ∞ where the criterion still falls at an end of the scan."""
    count = math.ceil(SCAN_PER_DECADE * (math.log10(high) - math.log10(low))) + 1
    logs = np.linspace(math.log(low), math.log(high), count)
    values, slopes = criterion(np.exp(logs))
    found = [(values[0], 0.0)] if slopes[0] >= 0 else []
    if slopes[-1] < 0:
        found.append((values[-1], math.inf))
    starts = logs[:-1][(slopes[:-1] < 0) & (slopes[1:] >= 0)]
    if len(starts):
        step = logs[1] - logs[0]
        nodes = np.polynomial.chebyshev.chebpts2(CHEBYSHEV_NODES)
        _, near = criterion(np.exp(starts[:, None] + step * (nodes + 1) / 2).ravel())
        roots = np.array([_root(nodes, each) for each in near.reshape(len(starts), -1)])
        lams = np.exp(starts + step * (roots + 1) / 2)
        if len(lams) == 1 and not found:
            return float(lams[0])
        found.extend(zip(criterion(lams)[0], lams, strict=True))
    return float(min(found)[1])


def _root(nodes: Floats, slopes: Floats) -> float:
    """Where the polynomial through the slopes crosses zero in [-1, 1]."""
    roots = np.polynomial.Chebyshev.fit(nodes, slopes, len(nodes) - 1, domain=[-1, 1]).roots()
    inside = np.clip(roots.real, -1, 1)
    return float(inside[np.argmin(np.abs(roots - inside))])


def least_reaching(largest: Callable[[Floats], Floats], limit: float, start: float) -> float:
    """The least λ at which the falling function `largest` is at most `limit`."""

    def excess(log_lam: float) -> float:
        return math.log(largest(np.exp([log_lam]))[0] / limit)

    if largest(np.zeros(1))[0] <= limit:
        return 0.0
    low = high = math.log(start)
    while excess(low) <= 0:
        low -= 5
        if low < -690:
            return 0.0
    while excess(high) > 0:
        high += 5
        if high > 690:
            return math.inf
    # The nudge keeps rounding from taking the answer to the side that breaks the limit.
    return math.exp(_crossing(excess, low, high) + 1e-12)


def _crossing(falling: Callable[[float], float], low: float, high: float) -> float:
    """Where `falling` reaches 0, by the Illinois rule, which spares a slow import from scipy."""
    above, below, last_side = falling(low), falling(high), 0
    while below and high - low > 2e-13 + 4 * math.ulp(high):
        middle = low + (high - low) * above / (above - below)
        middle = middle if low < middle < high else (low + high) / 2
        if (value := falling(middle)) > 0:
            low, above, below, last_side = middle, value, below / (1 + (last_side < 0)), -1
        else:
            high, below, above, last_side = middle, value, above / (1 + (last_side > 0)), 1
    return high


def minimum_of_values(criterion: Callable[[Floats], Floats], low: float, high: float) -> float:
    """As `global_minimum`, for a criterion that is dear to compute and has no known slope."""
    powers = np.arange(math.floor(2 * math.log10(low)), math.ceil(2 * math.log10(high)) + 1) / 2
    best = int(np.argmin(criterion(10**powers)))
    if best in (0, len(powers) - 1):
        return math.inf if best else 0.0
    found = scipy.optimize.minimize_scalar(
        lambda power: criterion(np.array([10**power]))[0],
        bounds=(powers[best - 1], powers[best + 1]),
        options={"xatol": 1e-4},
    )
    return float(10**found.x)
