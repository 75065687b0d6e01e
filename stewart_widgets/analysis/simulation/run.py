"""Run a simulation, batch by batch, on threads or on an executor."""

from collections.abc import Iterable
from concurrent.futures import Executor

import numpy as np
import pandas as pd

from stewart_widgets.analysis.simulation.drawing import COLUMN_TYPES, draw_batch
from stewart_widgets.analysis.simulation.plan import checked_plan
from stewart_widgets.analysis.simulation.result import Simulation
from stewart_widgets.errors import StewartError
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.progress import progress_bar
from stewart_widgets.numerics.threads import mapped


@documented
def simulate(
    replications: int = 100_000,
    *,
    seed: int | None = 1,
    n: int | Iterable[int] | None = None,
    p: int | Iterable[int] | None = None,
    pattern: str | Iterable[str] | None = None,
    distribution: str = "normal",
    executor: Executor | None = None,
    progress: bool = True,
) -> Simulation:
    """Draw random designs, and record the largest Stewart index and condition number of each.

    The idea is that of Rodríguez Sánchez, Salmerón Gómez and García García (2021); the population
    of designs is this package's own. Each has an intercept and p - 1 predictors with positive
    means. Its correlation ρ has 1 - ρ log-uniform from 0.001 to 1. Its coefficients of variation
    are log-uniform between a floor (log-uniform from 0.01 to 10) and a ceiling (log-uniform from
    the floor to 10).

    Parameters
    ----------
    replications : int, default 100000
        The number of designs, shared equally among the values of `p`; at most 50 million.
    seed : int or None, default 1
        The same seed gives the same draws on any executor. None picks one, kept in ``plan.seed``.
    n : int or list of int, optional
        Rows. By default log-uniform from 15 (or 2p, if greater) to 5,000.
    p : int or list of int, optional
        Columns, intercept included; at most 1,000. By default 2 to 30, as far as `n` allows.
    pattern : {"equal", "autoregressive", "pair", "sum"} or list of them, optional
        Every correlation is ρ; or it is ρ^|i - j|; or one pair has correlation ρ; or one
        predictor has correlation ρ with the sum of the rest. By default all four, equally likely.
    distribution : {"normal", "heavy_tailed", "skewed"}, default "normal"
        Normal designs cost the same at any n. The others draw every row, from Student's t on 3
        degrees of freedom or from the exponential, so their cost grows with n.
    executor : concurrent.futures.Executor, optional
        A thread or process pool, or ``client.get_executor()`` from dask.distributed. By default
        the work is shared among this computer's cores, up to eight.
    progress : bool, default True
        In a terminal or a notebook, show a progress bar once the run has taken two seconds.

    Returns
    -------
    Simulation
        The `draws`, and the `cutoffs` for max k² that they support.

    Raises
    ------
    StewartError
        If a setting is out of range, or `n` is too small for `p`.

    See Also
    --------
    ThresholdExplorer : Slides a cut-off over the draws.
    plots.simulated_cutoffs : Draws the cut-offs against p.

    References
    ----------
    $rodriguez2021

    Examples
    --------
    With one predictor the cut-off is known exactly: (30 + 1/30)²/4 = 225.5.

    >>> import stewart_widgets as sw
    >>> sim = sw.simulate(replications=20_000, seed=1, n=50, p=2)
    >>> abs(sim.cutoffs().severe - 225.5) < 1
    True
    """
    plan = checked_plan(replications, seed, n, p, pattern, distribution)
    if executor is not None and not isinstance(executor, Executor):
        raise StewartError(
            "executor must be a concurrent.futures executor, such as ThreadPoolExecutor(4) or "
            f"a dask client's get_executor(), not this {type(executor).__name__}."
        )
    columns = {name: np.empty(plan.replications, kind) for name, kind in COLUMN_TYPES.items()}
    batches, each = list(plan.batches()), mapped if executor is None else executor.map
    with progress_bar("Simulating", plan.replications, " draws", wanted=progress) as bar:
        # Left unnamed, the executor's iterator cancels what is pending on an interrupt.
        for batch, drawn in zip(batches, each(draw_batch, batches), strict=True):
            rows = batch.positions
            for name, values in drawn.items():
                columns[name][rows.start : rows.stop : rows.step] = values
            bar.update(len(rows))
    patterns = pd.Categorical.from_codes(columns["pattern"], pd.Index(plan.patterns))
    return Simulation(pd.DataFrame({**columns, "pattern": patterns}, copy=False), plan)
