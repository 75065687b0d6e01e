"""The threshold simulation beside a plain numpy loop."""

from collections.abc import Iterator
from functools import partial

import numpy as np

import stewart_widgets as sw
from benchmarks.measuring import Figure, Result, detail, in_new_process, medians, once, race

DRAWS = 50_000
ROW_COUNTS = (15, 100, 10_000, 1_000_000)


def plain_loop(replications: int, n: int, p: int) -> list[tuple[float, float]]:
    """What one would write first: draw the rows, scale them, and take one SVD a design.

    It keeps to one correlation pattern and skips VIF, so it does less than `simulate`.
    """
    rng = np.random.default_rng(1)
    results = []
    for _ in range(replications):
        rho = 1 - 10 ** rng.uniform(-3, 0)
        means = 10 ** rng.uniform(-1, 2, p - 1)
        z = rng.standard_normal((n, p))
        x = np.ones((n, p))
        x[:, 1:] = means + np.sqrt(rho) * z[:, :1] + np.sqrt(1 - rho) * z[:, 1:]
        _, singular, right = np.linalg.svd(x / np.linalg.norm(x, axis=0), full_matrices=False)
        results.append((((right.T / singular) ** 2).sum(axis=1).max(), singular[0] / singular[-1]))
    return results


def _million_draws() -> float:
    return once(lambda: sw.simulate(1_000_000, p=range(2, 7), progress=False).thresholds())


def results() -> Iterator[Result]:
    ours = {n: partial(sw.simulate, DRAWS, n=n, p=4, progress=False) for n in ROW_COUNTS}
    loop = partial(plain_loop, DRAWS, n=100, p=4)
    yield race(f"`simulate`, {DRAWS:,} draws, n = 100, p = 4", ours[100], "a numpy loop", loop, 10)
    times = medians(*ours.values())
    yield detail(
        Figure("Slowest over fastest, n from 15 to 1,000,000", max(times) / min(times), "×", 1.5)
    )
    seconds, megabytes = in_new_process(_million_draws)
    yield Figure("A million draws and their thresholds, p = 2 to 6", seconds, "s", 10)
    yield Figure("…and their peak memory", megabytes, " MB", 500)
