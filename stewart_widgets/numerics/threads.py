"""Share a pass over the rows among the processor's cores.

BLAS gains little from its own threads on a tall, narrow block, and the steps between its calls
gain nothing. So each of our threads takes whole blocks, and BLAS is held to one thread meanwhile.
"""

import contextvars
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from itertools import chain, islice
from typing import Any, TypeVar

import lazy_loader

threadpoolctl = lazy_loader.load("threadpoolctl")

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_THREADS = 8
# Fewer items than this do not repay starting the threads.
FEWEST_ITEMS = 4
# BLAS's thread count is the whole process's, so only one thread at a time may change it.
_HOLDER = threading.RLock()
_held: list[int] = []  # the count that BLAS had, while it is held


@cache
def blas() -> Any:
    return threadpoolctl.ThreadpoolController().select(user_api="blas")


def _blas_threads() -> int:
    return min(min((each["num_threads"] for each in blas().info()), default=1), MOST_THREADS)


@contextmanager
def held_blas() -> Iterator[int]:
    """Hold BLAS to one thread, and give the number that it had, which OMP_NUM_THREADS limits.

    That also keeps its threads asleep: once woken they spin for a while, and take a core from ours.
    """
    if not _HOLDER.acquire(blocking=False):
        yield 1
        return
    with ExitStack() as stack:
        stack.callback(_HOLDER.release)
        if not _held:
            _held.append(_blas_threads())
            stack.callback(_held.clear)
            stack.enter_context(blas().limit(limits=1))
        yield _held[0]


def thread_count() -> int:
    with held_blas() as count:
        return count


def mapped(
    work: Callable[[Item], Result], items: Iterable[Item], fewest: int = FEWEST_ITEMS
) -> Iterator[Result]:
    """As `map`, but on threads unless the items are under `fewest`. Use it to its end."""
    rest = iter(items)
    if len(first := list(islice(rest, fewest))) < fewest:
        yield from map(work, first)
        return
    waiting = deque[Future[Result]]()
    with held_blas() as count, ThreadPoolExecutor(count) as pool:
        for item in chain(first, rest):
            if count == 1:
                yield work(item)
                continue
            # The context carries numpy's error state.
            waiting.append(pool.submit(contextvars.copy_context().run, work, item))
            if len(waiting) > 2 * count:
                yield waiting.popleft().result()
        yield from (each.result() for each in waiting)


def total(work: Callable[[Item], Any], items: Iterable[Item], fewest: int = FEWEST_ITEMS) -> Any:
    """The sum of `work` over the `items`, added in their order whatever the number of threads."""
    return sum(mapped(work, items, fewest))
