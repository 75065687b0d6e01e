"""Dragging, pointing, playing and linking, on one page with no kernel."""

import pytest
from playwright.sync_api import expect

import stewart_widgets as sw
from stewart_widgets.formatting.page import page_html
from tests.browser.widget_view import WidgetView

EXPLORER, THRESHOLD, EIGEN, PANCAKE = range(4)
PROSE = '<p><a href="?lam=0.05&scaling=unit_length">raise λ to 0.05</a></p>'


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    widgets = [
        sw.RidgeExplorer(sw.load("bodyfat"), response="bodyfat"),
        sw.ThresholdExplorer(sw.simulate(2_000, p=4, seed=1)),
        sw.EigenLab(),
        sw.PancakeLab(),
    ]
    file = tmp_path_factory.mktemp("gestures") / "page.html"
    body = "".join(widget.html(picture=False) for widget in widgets) + PROSE
    file.write_text(page_html("Gestures", body), encoding="utf-8")
    return file.as_uri()


def opened(page, address, nth=EXPLORER):
    page.goto(address)
    view = WidgetView(page, nth)
    view.root.evaluate("host => host.scrollIntoView()")
    return view


def swipe(page, start, end):
    finger = page.context.new_cdp_session(page)
    for step in range(9):
        x, y = (a + (b - a) * step / 8 for a, b in zip(start, end, strict=True))
        kind = "touchMove" if step else "touchStart"
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_a_drag_takes_the_slider_to_what_the_axis_says(page, address):
    view = opened(page, address)
    (x, _), (_, y) = view.middle_of("10⁻²", plot=1), view.middle_of("VIF limit", plot=1)
    view.drag((x - 90, y), (x, y))
    assert view.value("lam") == 0.01
    view.assert_tables_equal(sw.ridge(sw.load("bodyfat"), response="bodyfat").at(0.01))

    view = opened(page, address, THRESHOLD)
    x, y = view.middle_of("100", exact=True, last=True)
    view.drag((x + 200, y - 60), (x + 200, y))
    assert view.value("cutoff") == pytest.approx(100, abs=5)

    view = opened(page, address, EIGEN)
    (x, _), (_, y) = (view.middle_of("0", exact=True, last=last) for last in (False, True))
    view.drag((x + 80, y), (x - 70, y + 70))
    assert view.value("angle") == 45

    view = opened(page, address, PANCAKE)
    before, (x, y) = view.paths(), view.middle_of("x3")
    view.drag((x, y + 50), (x - 60, y + 50))
    assert view.value("turn") < 150
    assert [old != new for old, new in zip(before, view.paths(), strict=True)] == [True, False]


def test_a_finger_drags_sideways_scrolls_upwards_and_taps(new_page, address):
    page = new_page(viewport={"width": 360, "height": 740}, has_touch=True, is_mobile=True)
    view = opened(page, address)
    page.touchscreen.tap(*view.middle_of("thigh"))
    expect(view.root.locator("svg .chosen:visible").last).to_have_text("thigh")
    x, y = view.middle_of("10⁻²")
    swipe(page, (x - 70, y - 90), (x, y - 85))
    expect(view.box("lam")).to_have_value("0.01")
    top = page.evaluate("scrollY")
    swipe(page, (x - 50, 520), (x - 45, 320))
    page.wait_for_function(f"scrollY > {top + 100}")
    assert view.value("lam") == 0.01


def test_a_variable_stands_out_in_every_plot_and_table(page, address):
    view = opened(page, address)

    def stands_out(name):
        expect(view.root.locator("tr.chosen:visible th")).to_have_text([name] * 2)
        expect(view.root.locator("thead .chosen:visible")).to_have_text([name])
        expect(view.root.locator("svg .chosen text:visible")).to_have_text([name] * 2)
        expect(view.root.locator("svg .dimmed text:visible")).to_have_count(4)

    x, y = view.middle_of("midarm")
    page.mouse.move(x, y)
    stands_out("midarm")
    x, y = view.middle_of("triceps")
    page.mouse.move(x + 90, y + 5)  # just under its line
    stands_out("triceps")
    expect(view.root.locator("[data-drag]").first).to_have_attribute("title", "triceps")
    row = view.root.locator("tbody tr:visible", has_text="thigh").first
    row.click()
    page.mouse.move(0, 0)
    stands_out("thigh")
    page.keyboard.press("ArrowDown")
    stands_out("midarm")
    page.keyboard.press("Escape")
    expect(view.root.locator(".chosen, .dimmed")).to_have_count(0)


@pytest.mark.parametrize(("motion", "angles"), [("no-preference", [0, 90]), ("reduce", [-30, -30])])
def test_play_sweeps_to_the_end_or_takes_one_step(new_page, address, motion, angles):
    page = new_page(reduced_motion=motion)
    page.clock.install()
    view = opened(page, address, EIGEN)
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 60"))
    view.root.get_by_role("button", name="Play").first.click()
    for milliseconds, angle in zip((1_200, 20_000), angles, strict=True):
        page.clock.run_for(milliseconds)
        assert view.value("angle") == angle


def test_full_screen_enlarges_the_pictures_and_keeps_them_in_view(new_page, address):
    view = opened(new_page(viewport={"width": 1920, "height": 1080}), address)
    before = view.root.locator(".figures").bounding_box()
    view.root.get_by_role("button", name="Full screen").click()
    view.root.page.wait_for_function("document.fullscreenElement")
    after = view.root.locator(".figures").bounding_box()
    assert after["width"] > 1.6 * before["width"]
    assert after["y"] + after["height"] < 1080


def test_links_carry_the_settings(page, address):
    view = opened(page, address, EIGEN)
    view.press("angle", "End")
    view.root.get_by_role("button", name="Link").click()
    view.shows("link to these settings")
    page.reload()
    expect(view.box("angle")).to_have_value("90")
    expect(view.box("angle")).to_be_in_viewport()

    page.get_by_text("raise λ to 0.05").click()
    explorer = WidgetView(page)
    expect(explorer.box("lam")).to_be_in_viewport()
    path = sw.ridge(sw.load("bodyfat"), response="bodyfat", scaling="unit_length")
    explorer.assert_tables_equal(path.at(0.05))

    opened(page, f"{address}?widget=1&scaling=<b>").shows("There is no setting scaling = <b>.")
    assert page.problems.console_errors == []
