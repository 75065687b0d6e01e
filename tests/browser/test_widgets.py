"""The sliders under real key presses: in Jupyter, in the built book and in a saved page."""

import pytest
from playwright.sync_api import expect

import stewart_widgets as sw
from stewart_widgets.analysis.summaries.fits import reading
from tests.browser.widget_view import WidgetView

EXPLORER = [
    "import stewart_widgets as sw",
    'w = sw.RidgeExplorer(sw.load("bodyfat"), response="bodyfat")\nw',
]
ODD_NAMES = ["a b", "größe", "$x$", "<b>", "</script>", "50%_a&b", "体重"]


@pytest.fixture(scope="module")
def path():
    return sw.ridge(sw.load("bodyfat"), response="bodyfat")


@pytest.fixture(scope="module")
def lab():
    return sw.CorrelationLab(pattern="chain")


@pytest.fixture(scope="module")
def saved_explorer(tmp_path_factory):
    widget = sw.RidgeExplorer(sw.load("bodyfat"), response="bodyfat")
    widget.lam = 0.0123
    return widget.save_html(tmp_path_factory.mktemp("saved") / "explorer.html").as_uri()


def drive_lab(view, lab):
    """Both sliders move both traces, and the tables equal Python's numbers."""
    for name, key, times in (
        ("rho", "ArrowRight", 2),
        ("lam", "ArrowRight", 18),
        ("rho", "Home", 1),
    ):
        before = view.paths()
        view.press(name, key, times)
        assert [old != new for old, new in zip(before, view.paths(), strict=True)] == [True, True]
        lab.rho, lab.lam = view.value("rho"), view.value("lam")
        view.assert_tables_equal(lab.fit, slopes_only=True)
    assert (lab.rho, lab.lam > 0) == (0, True)


def drive_explorer(view, path):
    view.press("lam", "Home")
    view.assert_tables_equal(path.at(0))
    before = view.paths()
    view.press("lam", "ArrowRight", 35)
    assert [old != new for old, new in zip(before, view.paths(), strict=True)] == [True, True]
    assert view.value("lam") > 1e-4
    view.assert_tables_equal(path.at(view.value("lam")))
    view.root.get_by_role("button", name="GCV").click()
    assert view.value("lam") == 0.00108217
    view.assert_tables_equal(path.at(0.00108217))


@pytest.mark.parametrize("interface", ["lab", "notebook"])
def test_in_jupyter_the_browser_and_python_follow_each_other(
    jupyterlab, lab_page, new_page, path, interface
):
    page = lab_page if interface == "lab" else new_page()
    jupyterlab.run(page, EXPLORER, interface=interface)
    view = WidgetView(page)
    drive_explorer(view, path)
    view.type("lam", "0.0137")
    view.shows("At λ = 0.0137 ")
    view.assert_tables_equal(path.at(0.0137))
    assert jupyterlab.execute(page, "print(w.fit.lam)") == "0.0137"

    position = view.slider("lam").input_value()
    jupyterlab.execute(page, "w.lam = 0.777")
    expect(view.box("lam")).to_have_value("0.777")
    assert int(view.slider("lam").input_value()) > int(position)
    view.assert_tables_equal(path.at(0.777))

    view.root.get_by_label("with the intercept, unit length").first.check()
    with_ones = sw.ridge(path.design, scaling="unit_length").at(0.777)
    view.shows(reading(with_ones).replace("-", "−"))
    view.assert_tables_equal(with_ones)


def test_in_jupyter_two_widgets_are_independent_and_an_error_shows(jupyterlab, lab_page, lab, path):
    jupyterlab.run(lab_page, [*EXPLORER, "sw.CorrelationLab(pattern='chain')"])
    explorer, view = WidgetView(lab_page), WidgetView(lab_page, 1)
    before = explorer.paths()
    drive_lab(view, lab)
    assert explorer.paths() == before
    assert jupyterlab.execute(lab_page, "print(w.lam)") == "0.0"

    for _ in range(2):
        explorer.type("lam", "-1")
        explorer.shows("λ (lam) must be a number")
        expect(explorer.box("lam")).to_have_value("0")
    explorer.type("lam", "0.033")
    explorer.shows("At λ = 0.033 ")
    expect(explorer.root.get_by_role("status")).to_be_empty()
    explorer.assert_tables_equal(path.at(0.033))


@pytest.mark.parametrize("origin", ["served", "file"])
def test_in_the_book(page, built_book, book_url, lab, path, origin):
    base = book_url if origin == "served" else f"{built_book.as_uri()}/"
    page.goto(f"{base}index.html")
    drive_lab(WidgetView(page, 1), lab)
    assert page.url == f"{base}index.html"  # the arrow keys did not turn the page
    page.goto(f"{base}bodyfat.html")
    drive_explorer(WidgetView(page), path)


def test_a_saved_page_starts_where_it_was_saved_and_snaps_typed_values(page, saved_explorer, path):
    page.goto(saved_explorer)
    view = WidgetView(page)
    view.assert_tables_equal(path.at(0.0123))
    view.type("lam", "0.021")
    view.shows("snaps to the nearest prepared value, 0.02")
    assert view.column("Coefficients", "coefficient") == [-7.403, 0.5554, 0.3681, -0.1916]
    view.type("lam", "0,03")
    assert view.value("lam") == 0.03
    view.type("lam", "1,000")
    view.shows("could be 1000 or 1.000")
    assert view.value("lam") == 0.03
    view.type("lam", "")
    view.shows("Type a number")
    drive_explorer(view, path)
    view.root.get_by_role("button", name="Reset").click()
    view.assert_tables_equal(path.at(0))
    assert page.problems.console_errors == []


def test_the_cursor_sits_on_the_trace_and_a_mark_jumps_to_its_rule(page, saved_explorer):
    page.goto(saved_explorer)
    view = WidgetView(page)
    trace = view.root.locator("svg:visible").first
    trace.locator("[data-jump]").last.click()
    assert view.value("lam") == pytest.approx(0.05494192, rel=1e-6)
    for typed in ("0", "0.001"):
        view.type("lam", typed)
        on_a_line = trace.evaluate(
            """svg => [...svg.querySelectorAll("[data-part] path[d$=h0]")].map(dot =>
                [...svg.querySelectorAll("g:not([data-part]) > path")].some(line =>
                    line.style.stroke === dot.style.stroke && line.getTotalLength() > 50 &&
                    line.isPointInStroke(dot.getPointAtLength(0))))"""
        )
        assert on_a_line == [True] * 3


def test_the_data_units_have_a_panel_each_and_marks_are_not_colour_alone(page, saved_explorer):
    page.goto(saved_explorer)
    view = WidgetView(page)
    view.root.get_by_label("in the data's units").check()
    expect(view.root.locator("svg:visible")).to_have_count(5)
    expect(view.root.locator("svg:visible").first).to_contain_text("Intercept")
    worst = view.root.locator("td:visible", has_text="708.8")
    assert "▲" in worst.evaluate("cell => getComputedStyle(cell, '::after').content")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_on_a_phone_nothing_overflows_or_jumps(new_page, saved_explorer, scheme):
    page = new_page(viewport={"width": 360, "height": 740}, color_scheme=scheme)
    page.goto(saved_explorer)
    view = WidgetView(page)
    plot = view.root.locator("svg:visible").first
    place = plot.evaluate("svg => svg.getBoundingClientRect().top + scrollY")
    view.press("lam", "End")
    assert plot.evaluate("svg => svg.getBoundingClientRect().top + scrollY") == place
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert plot.bounding_box()["width"] > 300
    assert view.root.locator(".figures").evaluate("all => all.getBoundingClientRect().bottom") < 640
    ink = plot.get_by_text("Ridge trace").evaluate("text => getComputedStyle(text).fill")
    assert ink == page.evaluate("getComputedStyle(document.body).color")


def test_tables_are_folded_on_a_phone_and_fit_after_it_is_turned(new_page, saved_explorer):
    page = new_page(viewport={"width": 360, "height": 740})
    page.goto(saved_explorer)
    view = WidgetView(page)
    expect(view.root.locator("table:visible")).to_have_count(0)
    view.root.get_by_text("Tables").click()
    for width, height in [(740, 360), (360, 740)]:
        page.set_viewport_size({"width": width, "height": height})
        view.press("lam", "ArrowRight")
        spare = view.root.locator(".sw-scroll:visible").evaluate_all(
            "all => all.map(box => box.clientWidth - box.scrollWidth)"
        )
        assert spare == [0, 0, 0]
    assert "-" not in "".join(view.root.locator("td").all_inner_texts())


def test_column_names_stay_text(page, tmp_path):
    frame = sw.load("longley").set_axis(ODD_NAMES, axis=1)
    widget = sw.RidgeExplorer(frame, response="a b", lams=[0, 0.1])
    page.goto(widget.save_html(tmp_path / "odd.html").as_uri())
    view = WidgetView(page)
    view.press("lam", "End")
    names = view.root.locator("table:visible").first.locator("tbody th").all_inner_texts()
    assert names == ["Intercept", *ODD_NAMES[1:]]
    drawn = view.root.locator("svg:visible").first.locator("text").all_text_contents()
    assert set(ODD_NAMES[1:]) <= set(drawn)
    assert page.problems.console_errors == []


def test_no_key_press_is_lost_when_python_answers_between_two_frames(jupyterlab, page):
    jupyterlab.run(page, EXPLORER)
    view = WidgetView(page)
    view.press("lam", "Home")
    # With slow frames, Python's answer to one step comes while the next waits to be sent.
    page.evaluate("() => { window.requestAnimationFrame = (paint) => setTimeout(paint, 60); }")
    for _ in range(30):
        page.keyboard.press("ArrowRight")
        page.wait_for_timeout(45)
    assert view.slider("lam").input_value() == "30"
