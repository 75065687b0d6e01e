"""Key or drag to paint in JupyterLab, beside the same picture and table made the ordinary ways."""

import statistics
from collections.abc import Callable, Iterator

from playwright.sync_api import Locator, Page

from benchmarks.measuring import Figure, Race, Result, detail
from tests.browser.chromium import launch, offline_page
from tests.browser.every_widget import WIDGETS, notebook_bytes
from tests.browser.jupyter import JupyterServer, jupyter_server

PRESSES, WARM_UP, REST_MS = 20, 3, 400
FRAME = 1 / 60
KEY, DRAG, TYPED = "An arrow key", "A drag on the plot", "A typed λ"
CONTROLS = {KEY: "input[type=range][name=lam]", DRAG: "[data-drag]", TYPED: "[data-typed=lam]"}

MILLION_ROWS = """
import numpy as np, stewart_widgets as sw
x = np.random.default_rng().normal(size=(1_000_000, 4)).cumsum(axis=1)
sw.RidgeExplorer(x, response="x4", lam=0.001)
"""
BODY_FAT = """
import stewart_widgets as sw
sw.RidgeExplorer(sw.load("bodyfat"), response="bodyfat", lam=0.001)
"""
# The peers get every number ready-made, so that only their drawing is timed.
PEERS = """
import ipywidgets as widgets, matplotlib.pyplot as plt, pandas as pd, stewart_widgets as sw
from IPython.display import display
path = sw.ridge(sw.load("bodyfat"), response="bodyfat")
traces = path.standardized, path.stewart
table = lambda k: pd.concat([path.coef.iloc[k], path.se.iloc[k], path.stewart.iloc[k]], axis=1)
slider = widgets.IntSlider(20, max=len(path.lams) - 1)

def draw(k):
    figure, axes = plt.subplots(1, 2, figsize=(9, 3.4))
    for ax, values in zip(axes, traces):
        ax.plot(values, label=values.columns)
        ax.set_xscale("symlog", linthresh=1e-5)
        ax.legend()
    axes[1].set_yscale("log")
    return figure, [ax.axvline(path.lams[k]) for ax in axes]
"""
INTERACT = """
%matplotlib inline
@widgets.interact(k=slider)
def show(k):
    draw(k)
    plt.show()
    display(table(k))
"""
IPYMPL = """
%matplotlib widget
with plt.ioff():
    figure, cursors = draw(slider.value)
cells = widgets.HTML(table(slider.value).to_html())

def move(change):
    for cursor in cursors:
        cursor.set_xdata([path.lams[change.new]] * 2)
    cells.value = table(change.new).to_html()
    figure.canvas.draw_idle()

slider.observe(move, "value")
widgets.VBox([slider, figure.canvas, cells])
"""

# Each watches for the new picture, and calls `done` when it is in the page.
OUR_PICTURE = """done => new MutationObserver(done).observe(
    document.querySelector(".stewart-widget").shadowRoot.querySelector("svg"),
    {subtree: true, attributeFilter: ["d"]})"""
NEW_IMAGE = """done => document.addEventListener(
    "load", event => event.target.tagName === "IMG" && done(), true)"""
NEW_CANVAS = """done => {
    const {drawImage} = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.drawImage = function (...all) {
        drawImage.apply(this, all);
        done();
    };
}"""
STOPWATCH = """() => {
    let pressed;
    window.latencies = [];
    for (const kind of ["keydown", "pointermove"]) {
        window.addEventListener(kind, event => { pressed = event.timeStamp; }, true);
    }
    (%s)(() => {
        const start = pressed;
        pressed = undefined;
        // A task queued from an animation frame runs once that frame is painted.
        if (start) requestAnimationFrame(() => setTimeout(
            () => latencies.push(performance.now() - start)));
    });
}"""


def _median(page: Page, watch: str, control: Locator, action: str = KEY) -> float:
    control.wait_for()
    page.wait_for_timeout(2_000)
    page.evaluate(STOPWATCH % watch)
    box = control.bounding_box()
    if action == DRAG:
        control.hover()
        page.mouse.down()
    for press in range(WARM_UP + PRESSES):
        if action == DRAG:
            page.mouse.move(box["x"] + box["width"] * (0.4 + press / 45), box["y"] + 100)
        elif action == TYPED:
            control.fill(f"0.0{101 + 13 * press}7")
            control.press("Enter")
        else:
            control.press("ArrowRight")
        page.wait_for_function(f"latencies.length > {press}", polling=100)
        page.wait_for_timeout(REST_MS)
    return statistics.median(page.evaluate("latencies")[WARM_UP:]) / 1000


def _ours(server: JupyterServer, page: Page, source: str, action: str) -> float:
    server.run(page, [source])
    return _median(page, OUR_PICTURE, page.locator(CONTROLS[action]).first, action)


def _theirs(server: JupyterServer, page: Page, source: str, watch: str) -> float:
    server.run(page, [PEERS, source])
    return _median(page, watch, page.locator(".noUi-handle"))


def results() -> Iterator[Result]:
    with launch() as browser, jupyter_server() as server:

        def measure(how: Callable[..., float], *arguments: str) -> float:
            with offline_page(browser) as page:
                seconds = how(server, page, *arguments)
            server.stop_kernels()
            return seconds

        ours = {action: measure(_ours, BODY_FAT, action) for action in CONTROLS}
        inline, ipympl = measure(_theirs, INTERACT, NEW_IMAGE), measure(_theirs, IPYMPL, NEW_CANVAS)
        for action in (KEY, DRAG):
            yield Race(action, "`interact`, inline matplotlib", ours[action], inline, 25)
        yield Race(KEY, "ipympl", ours[KEY], ipympl, 5)
        yield Race(f"{TYPED}, through the kernel", "ipympl", ours[TYPED], ipympl, 4)
        for action in (KEY, DRAG):
            yield detail(Figure(f"{action}, against one frame", ours[action], "s", FRAME))
        for action in (KEY, TYPED):
            seconds = measure(_ours, MILLION_ROWS, action)
            yield Figure(f"{action}, 1,000,000 rows", seconds, "s")
    sizes = {name: notebook_bytes(make()) for name, make in WIDGETS.items()}
    heaviest = max(sizes, key=sizes.__getitem__)
    yield detail(
        Figure(
            f"The heaviest widget, state and outputs ({heaviest})",
            sizes[heaviest] / 1e3,
            " kB",
            1e3,
        )
    )
