"""Selection by VIF, beside the loops that people write."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import statsmodels.api as sm
from statsmodels.stats.outliers_influence import variance_inflation_factor

import stewart_widgets as sw
from benchmarks.analysis import statsmodels_vifs
from benchmarks.measuring import Race, Result, detail, medians, once, race
from benchmarks.workloads import Floats, rng

LIMIT = 10


def clustered(rows: int, columns: int) -> Floats:
    """Columns that share a tenth as many factors, with noise such that about half must go."""
    factors = columns // 10
    shared = rng.standard_normal((rows, factors)) @ rng.standard_normal((factors, columns))
    noise = rng.standard_normal((rows, columns)) * rng.uniform(0.05, 0.5, columns)
    return 3 + shared / np.sqrt(factors) + noise


def loop(vifs: Callable[[list[int]], Floats], columns: int) -> list[str]:
    kept, dropped = list(range(columns)), []
    while (values := vifs(kept)).max() > LIMIT:
        dropped.append(f"x{kept.pop(values.argmax()) + 1}")
    return dropped


def numpy_loop(x: Floats) -> list[str]:
    r = np.corrcoef(x.T)
    return loop(lambda kept: np.linalg.inv(r[np.ix_(kept, kept)]).diagonal(), len(r))


def statsmodels_loop(x: Floats) -> list[str]:
    return loop(lambda kept: np.array(statsmodels_vifs(sm.add_constant(x[:, kept]))[1:]), len(x.T))


def statsmodels_estimate(x: Floats, steps: int) -> float:
    """The whole loop takes hours, so one VIF is timed at five of its widths."""
    widths = len(x.T) - np.arange(steps + 1)
    timed = np.linspace(widths[-1], widths[0], 5).astype(int)
    runs = (partial(variance_inflation_factor, sm.add_constant(x[:, :w]), 1) for w in timed)
    return float(widths @ np.interp(widths, timed, [*map(once, runs)]))


def ours(x: Floats) -> list[str]:
    return sw.select(x, limit=LIMIT).dropped


def results() -> Iterator[Result]:
    x = clustered(5_000, 400)
    dropped = ours(x)
    if dropped != numpy_loop(x):
        raise SystemExit("select and the numpy loop chose differently.")
    yield race(
        f"`select`, 5,000 × 400, {len(dropped)} steps",
        lambda: ours(x),
        "`corrcoef` once, then `inv` at each step",
        lambda: numpy_loop(x),
        8,
    )
    yield detail(
        Race(
            "the same",
            "statsmodels' VIFs at each step (estimated)",
            *medians(lambda: ours(x)),
            statsmodels_estimate(x, len(dropped)),
        )
    )
    small = clustered(5_000, 20)
    if ours(small) != statsmodels_loop(small):
        raise SystemExit("select and the statsmodels loop chose differently.")
    yield race(
        f"`select`, 5,000 × 20, {len(ours(small))} steps",
        lambda: ours(small),
        "statsmodels' VIFs at each step",
        lambda: statsmodels_loop(small),
    )
