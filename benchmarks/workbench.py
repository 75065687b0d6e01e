"""From a click on Drop to the painted bars, in JupyterLab, at a thousand rows and at a million."""

import statistics
import time
from collections.abc import Iterator
from typing import Any

from playwright.sync_api import Page

from benchmarks.measuring import Figure, Result, detail
from stewart_widgets.workbench.controller import Controller
from tests.browser.chromium import launch, offline_page
from tests.browser.jupyter import jupyter_server

CLICKS, WARM_UP, GOAL = 7, 2, 0.1
SOURCE = """
import numpy as np, pandas as pd, stewart_widgets as sw
x = np.random.default_rng(0).normal(size=({rows}, 11)).cumsum(axis=1)
bench = sw.Workbench(pd.DataFrame(x).add_prefix("x"))
bench.choose(response="x10")
bench
"""
# Seconds until the dropped row is painted as gone, and until the new verdict is.
CLICK = """async button => {
    const root = button.getRootNode();
    const painted = isThere => new Promise(done => {
        const watch = new MutationObserver(() => {
            if (!isThere()) return;
            watch.disconnect();
            requestAnimationFrame(() => setTimeout(() => done((performance.now() - start) / 1000)));
        });
        watch.observe(root, {subtree: true, childList: true, attributes: true});
    });
    const hasBars = () => root.querySelector(".gone");
    const both = [painted(hasBars), painted(() => hasBars() && root.querySelector(".sw-table"))];
    const start = performance.now();
    button.click();
    return Promise.all(both);
}"""


def _drop_and_undo(page: Page) -> list[float]:
    seconds = page.locator(".changes").get_by_role("button", name="Drop x4").evaluate(CLICK)
    page.get_by_role("button", name="Undo").click()
    page.locator(".bench:not(.waiting):not(:has(.gone))").wait_for()
    page.wait_for_timeout(400)
    return seconds


def _processor_time(source: str) -> float:
    """Python's share, which does not depend on what else the machine is doing."""
    names: dict[str, Any] = {}
    exec(source, names)
    controller: Controller = names["bench"]._controller
    controller.act(["step", "remedies"])
    times = []
    for _ in range(WARM_UP + CLICKS):
        start = time.process_time()
        controller.act(["drop", ["x4"]])
        controller.html(with_verdict=False)
        times.append(time.process_time() - start)
        controller.act(["undo", 1])
    return statistics.median(times[WARM_UP:])


def results() -> Iterator[Result]:
    with launch() as browser, jupyter_server() as server:
        for rows in (1_000, 1_000_000):
            with offline_page(browser) as page:
                server.run(page, [SOURCE.format(rows=rows)])
                page.get_by_role("button", name="Remedies").click()
                times = [_drop_and_undo(page) for _ in range(WARM_UP + CLICKS)][WARM_UP:]
            server.stop_kernels()
            bars, verdict = map(statistics.median, zip(*times, strict=True))
            yield detail(
                Figure(f"A drop, to the bars and intervals, {rows:,} rows", bars, "s", GOAL)
            )
            own = _processor_time(SOURCE.format(rows=rows))
            yield detail(Figure(f"Of that, processor time in Python, {rows:,} rows", own, "s"))
            yield Figure(f"A drop, to the verdict, {rows:,} rows", verdict, "s")
