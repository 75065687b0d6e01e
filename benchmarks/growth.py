"""How time and memory grow with the rows and the columns."""

import tracemalloc
from collections.abc import Iterator
from functools import partial

import numpy as np

import stewart_widgets as sw
from benchmarks.measuring import Figure, Result, Run, detail, medians
from benchmarks.workloads import Floats, frame, full_diagnosis, predictors, response

# Ten times the rows should take ten times as long; the rest allows for the processor's cache.
LINEAR = 13


def _leave_one_out(x: Floats, y: Floats) -> object:
    return sw.ridge(x, response=y, lams=np.geomspace(1e-6, 10, 200)).loo


def _peak_bytes(run: Run) -> int:
    tracemalloc.start()
    run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def results() -> Iterator[Result]:
    for ill in (False, True):
        x, kind = predictors(10_000_000, 20, ill=ill), ", badly conditioned" * ill
        tenth = x[:1_000_000]
        short, long = medians(partial(full_diagnosis, tenth), partial(full_diagnosis, x))
        yield Figure(f"`diagnose`, 10,000,000 × 20{kind}", long, "s")
        yield detail(Figure("…over its time for a tenth of the rows", long / short, "×", LINEAR))
        for name, data in (("array", tenth), ("DataFrame", frame(tenth))):
            share = 100 * _peak_bytes(partial(full_diagnosis, data)) / tenth.nbytes
            yield detail(Figure(f"Extra memory, 1,000,000 × 20 {name}{kind}", share, "% of it", 25))
    x = predictors(1_000_000, 50)
    y = response(x)
    short, long = medians(
        partial(_leave_one_out, x[:100_000], y[:100_000]), partial(_leave_one_out, x, y)
    )
    yield Figure("`ridge` with leave-one-out, 200 λ, 1,000,000 × 50", long, "s")
    yield detail(Figure("…over its time for a tenth of the rows", long / short, "×", LINEAR))
