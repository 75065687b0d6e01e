"""The two kinds of result, and how they are timed."""

import multiprocessing
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from typing import Any

import psutil

from stewart_widgets.formatting.numbers import short

Run = Callable[[], object]

LEAST_ROUNDS, MOST_ROUNDS, SECONDS_A_CONTEST = 3, 200, 4.0


def _duration(seconds: float) -> str:
    value, unit = (seconds, "s") if seconds >= 1 else (1000 * seconds, "ms")
    return f"{short(value, 3)}\N{NO-BREAK SPACE}{unit}"


@dataclass(frozen=True)
class Race:
    """Our seconds beside a peer's. `goal` is how many times faster we should be."""

    work: str
    peer: str
    ours: float
    theirs: float
    goal: float | None = None
    is_detail: bool = False

    @property
    def missed(self) -> bool:
        return self.goal is not None and self.theirs / self.ours < self.goal

    def cells(self) -> dict[str, str]:
        return {
            "Work": self.work,
            "Ours": _duration(self.ours),
            "Peer": self.peer,
            "Speed-up": f"{short(self.theirs / self.ours, 2)}×",
            "Goal": f"{short(self.goal)}×{', missed' * self.missed}" if self.goal else "",
        }


@dataclass(frozen=True)
class Figure:
    """A measurement with no peer. `most` is the goal."""

    work: str
    value: float
    unit: str
    most: float | None = None
    is_detail: bool = False

    @property
    def missed(self) -> bool:
        return self.most is not None and self.value >= self.most

    def _said(self, value: float) -> str:
        return _duration(value) if self.unit == "s" else f"{short(value, 3)}{self.unit}"

    def cells(self) -> dict[str, str]:
        goal = f"under {self._said(self.most)}{', missed' * self.missed}" if self.most else ""
        return {"Work": self.work, "Measured": self._said(self.value), "Goal": goal}


Result = Race | Figure


def detail(result: Result) -> Result:
    """A result that is printed and held to its goal, but is left off the book's page."""
    return replace(result, is_detail=True)


def once(run: Run) -> float:
    start = time.perf_counter()
    run()
    return time.perf_counter() - start


def medians(*runs: Run) -> list[float]:
    """After a warm-up the runs take turns, so that a busy spell slows them all alike."""
    warm_up = sum(map(once, runs))
    count = min(max(int(SECONDS_A_CONTEST / warm_up), LEAST_ROUNDS), MOST_ROUNDS)
    rounds = [[once(run) for run in runs] for _ in range(count)]
    return [statistics.median(seconds) for seconds in zip(*rounds, strict=True)]


def race(work: str, ours: Run, peer: str, theirs: Run, goal: float | None = None) -> Race:
    return Race(work, peer, *medians(ours, theirs), goal)


def python(*arguments: object) -> Run:
    """A run of Python in a new process."""
    command = [sys.executable, *map(str, arguments)]
    return lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def in_new_process(function: Callable[..., Any], *arguments: object) -> tuple[Any, float]:
    """The function's result, and the peak megabytes of its process and any workers."""

    def megabytes() -> float:
        try:
            family = [process, *process.children(recursive=True)]
            return sum(each.memory_info().rss for each in family) / 1e6
        except psutil.NoSuchProcess:
            return 0.0

    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        process = psutil.Process(pool.submit(os.getpid).result())
        run, peak = pool.submit(function, *arguments), 0.0
        while not run.done():
            peak = max(peak, megabytes())
            time.sleep(0.02)
    return run.result(), peak
