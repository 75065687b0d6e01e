"""What can be wrong with an open page. Each check returns a list of faults, empty when sound."""

from pathlib import Path

from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import TimeoutError as PlaywrightTimeout

PHONE = {"width": 360, "height": 740}
SERIOUS = ("serious", "critical")
ANY_IMPACT = ("minor", "moderate", *SERIOUS)
ACCESSIBILITY = Path(__file__).with_name("accessibility.js").read_text(encoding="utf-8")

# The drawings and tables of the widget that holds a slider, without the controls' own read-outs.
PICTURE = """slider => {
    const widget = slider.closest(".stewart-widget") ?? slider.getRootNode();
    return [...widget.querySelectorAll("svg, table")].map(part => part.outerHTML).join();
}"""

# Each link must put its values into the widget just above it, which may write −45 or 1e−05.
DEAD_SETTING_LINKS = """async () => {
    const faults = [];
    let widget;
    for (const each of document.querySelectorAll(".stewart-widget, a.sets")) {
        if (each.shadowRoot) {
            widget = each.shadowRoot;
            continue;
        }
        each.click();
        await new Promise(done => setTimeout(done));
        for (const [name, value] of new URLSearchParams(each.search)) {
            const control = widget.querySelector(`[data-typed=${name}], [name=${name}]:checked`);
            const shown = control?.value.replaceAll("−", "-");
            if (shown !== value && +shown !== +value) faults.push(each.textContent);
        }
    }
    return faults;
}"""

RAW_MATHEMATICS = r"""() => {
    const faults = [...document.querySelectorAll("article .math")]
        .filter(formula => !formula.querySelector("mjx-container"))
        .map(formula => formula.textContent);
    // MathJax shows a macro that it does not know in red, without calling it an error.
    for (const error of document.querySelectorAll("mjx-merror, mtext[mathcolor=red]")) {
        faults.push(error.dataset.mjxError ?? error.textContent);
    }
    const prose = document.querySelector("article").cloneNode(true);
    prose.querySelectorAll(".math, .cell, pre, code, script").forEach(part => part.remove());
    return faults.concat(prose.textContent.match(/\$[^$\n]*[\\_^][^$\n]*\$|\{eval\}/g) ?? []);
}"""

# The theme clips what overflows, so the page's own width would not reveal it.
OVERFLOWING = """() => {
    const edge = document.documentElement.clientWidth + 1;
    const faults = document.documentElement.scrollWidth > edge ? ["the page scrolls sideways"] : [];
    const visit = element => {
        const box = element.getBoundingClientRect();
        if (box.width && box.right > edge) {
            faults.push(`${element.tagName} ${element.textContent.trim().slice(0, 60)}`);
        } else if (getComputedStyle(element).overflowX === "visible" && element.tagName !== "svg") {
            [...(element.shadowRoot ?? element).children].forEach(visit);
        }
    };
    [...document.querySelector("article").children].forEach(visit);
    return faults;
}"""

# The theme lets a formula in a line of text scroll, with no sign that its end is hidden.
CUT_OFF = """() => [...document.querySelectorAll("article span.math")]
    .filter(box => box.querySelector("mjx-math").getBoundingClientRect().width
        > box.getBoundingClientRect().width + 2)
    .map(box => box.textContent)"""


def dead_sliders(page):
    faults = []
    for slider in page.locator(".stewart-widget input[type=range]:visible").element_handles():
        key = slider.evaluate(
            f"""slider => {{
                slider.picture = ({PICTURE})(slider);
                slider.focus({{ preventScroll: true }});
                return +slider.value >= +slider.max ? "ArrowLeft" : "ArrowRight";
            }}"""
        )
        for _ in range(3):
            page.keyboard.press(key)
        try:
            page.wait_for_function(
                f"slider => ({PICTURE})(slider) !== slider.picture", arg=slider, timeout=5000
            )
        except PlaywrightTimeout:
            faults.append(slider.evaluate("slider => slider.outerHTML"))
    return faults


def dead_setting_links(page):
    return page.evaluate(DEAD_SETTING_LINKS)


def unrendered_mathematics(page):
    return page.evaluate(RAW_MATHEMATICS)


def overflowing(page):
    return page.evaluate(OVERFLOWING)


def formulas_cut_off(page):
    return page.evaluate(CUT_OFF)


def accessibility_faults(page, within="article", *, impacts=SERIOUS, colours_only=False):
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    found = page.evaluate(ACCESSIBILITY, {"within": within, "coloursOnly": colours_only})
    return [fault for impact, fault in found if impact in impacts]
