"""One widget on a page, used as a person would use it."""

import re

import pytest
from playwright.sync_api import expect


def number(text):
    return float(text.replace(",", "").replace("−", "-"))


class WidgetView:
    def __init__(self, page, nth=0):
        self.root = page.locator(".stewart-widget").nth(nth)
        self.root.get_by_role("slider").first.wait_for()

    def slider(self, name):
        return self.root.locator(f"input[type=range][name={name}]")

    def box(self, name):
        return self.root.locator(f"input[data-typed={name}]")

    def value(self, name):
        return number(self.box(name).input_value())

    def press(self, name, key, times=1):
        self.slider(name).focus()
        for _ in range(times):
            self.root.page.keyboard.press(key)

    def type(self, name, text):
        self.box(name).fill(text)
        self.box(name).press("Enter")

    def middle_of(self, text, plot=0, *, exact=False, last=False):
        """Where a text of one plot is on the screen."""
        found = self.root.locator("svg:visible").nth(plot).get_by_text(text, exact=exact)
        box = (found.last if last else found.first).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def drag(self, start, end):
        mouse = self.root.page.mouse
        mouse.move(*start)
        mouse.down()
        mouse.move(*end, steps=4)
        mouse.up()

    def shows(self, text):
        expect(self.root.get_by_text(text).locator("visible=true").first).to_be_visible()

    def paths(self):
        """The moving strokes of each visible plot."""
        return [
            plot.locator("[data-part] path").evaluate_all(
                "all => all.map(p => p.getAttribute('d'))"
            )
            for plot in self.root.locator("svg:visible").all()
        ]

    def column(self, caption, heading):
        table = self.root.locator("table:visible").filter(has_text=re.compile(f"^{caption}", re.I))
        position = table.locator("thead th").all_inner_texts().index(heading)
        texts = table.locator(f"tbody td:nth-child({position + 1})").all_inner_texts()
        return [number(text) for text in texts if text]

    def assert_tables_equal(self, fit, slopes_only=False):
        """To the four digits printed."""
        centred = "centred " * (fit.scaling == "correlation")
        shown = {
            ("Coefficients", "ridge" if slopes_only else "coefficient"): fit.coef.iloc[
                int(slopes_only) :
            ],
            ("Coefficients", "std. error"): fit.se.iloc[int(slopes_only) :],
            ("Stewart index", f"{centred}k²(λ)"): fit.stewart,
            ("Stewart index", "ridge VIF"): fit.vif_marquardt,
        }
        for place, values in shown.items():
            assert self.column(*place) == pytest.approx(values.tolist(), rel=5.1e-4), place
        indices = self.column(f"{centred}condition indices", "index")
        assert indices[-1] == pytest.approx(fit.condition_number, rel=5.1e-4)
