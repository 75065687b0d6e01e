"""A student with only a browser fills in their page, reloads it, saves, and is marked."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from stewart_widgets import classroom
from stewart_widgets.classroom.key import read_key
from stewart_widgets.classroom.questions import Choice, Number
from tests.browser.page_checks import PHONE, accessibility_faults, dead_sliders

ESSAY = "It is λ — “three” columns.\n" * 12 + "The last line."


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    classroom.make([classroom.Student("007", "Zoë"), "008"], folder, seed="s", format="html")
    return folder


def visit(page, course, student="007"):
    page.goto((course / f"students/{student}.html").as_uri())
    return page


def saved_by(page, control, folder):
    with page.expect_download() as download:
        control.click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def save(page, folder):
    return saved_by(page, page.get_by_role("button", name="Save my answers"), folder)


def test_a_student_fills_in_the_page_reloads_saves_and_is_marked(new_page, course, tmp_path):
    page, paper = visit(new_page(), course), read_key(course).papers[0]
    for exercise, questions in paper.questions.items():
        section = page.locator(f"#{exercise}")
        for each in questions:
            if isinstance(each, Choice):
                section.get_by_label(
                    f"{each.right}. {each.options[each.right]}", exact=True
                ).check()
            else:
                typed = f"{each.value:.3g}" if isinstance(each, Number) else ESSAY
                section.get_by_label(each.prompt).fill(typed)
    visit(page, course, "008")
    expect(page.get_by_label("What is the largest VIF?")).to_be_empty()
    visit(page, course).reload()
    path = save(page, tmp_path / "returned")
    expect(page.locator("#hand-in [role=status]")).to_have_text(
        "Saved 17 of 17 answers as 007-answers.json."
    )

    gradebook = classroom.grade(course, tmp_path / "returned")
    assert gradebook.to_frame().loc[0, ["status", "score", "note"]].tolist() == ["marked", 15, ""]
    assert gradebook.written_answers()["answer"].tolist() == [ESSAY] * 2
    assert page.problems.console_errors == []

    elsewhere = visit(new_page(), course, "008")
    elsewhere.locator("#load").set_input_files(path)
    expect(elsewhere.locator("#hand-in")).to_contain_text("not saved from this page")
    visit(elsewhere, course).locator("#load").set_input_files(path)
    expect(elsewhere.get_by_label("Reply to your colleague")).to_have_value(ESSAY)


def test_the_data_download_and_the_sliders_work(page, course, tmp_path):
    section = visit(page, course).locator("#mystery-dependency")
    data = pd.read_csv(saved_by(page, section.get_by_role("link"), tmp_path))
    question = read_key(course).papers[0].questions["mystery-dependency"][0]
    assert question.check(np.linalg.inv(data.corr()).diagonal().max())
    expect(page.locator(".stewart-widget input[type=range]")).to_have_count(4)
    assert dead_sliders(page) == []


def test_saving_points_out_gaps_words_and_later_changes(page, course, tmp_path):
    box = visit(page, course).get_by_label("What is the largest VIF?")
    box.fill("about 50")
    save(page, tmp_path)
    status = page.locator("#hand-in [role=status]")
    expect(status).to_contain_text("Not answered: 1.1, 1.2,")
    expect(status).to_contain_text("Not a number: 3.1.")
    box.fill("−1 234,5")
    expect(status).to_contain_text("Save again")
    expect(page.locator("input:invalid")).to_have_count(0)


def test_a_browser_that_keeps_nothing_says_so_and_still_saves(page, course, tmp_path):
    page.add_init_script("Object.defineProperty(window, 'localStorage', {get() { throw Error() }})")
    visit(page, course).get_by_label("What is the largest VIF?").fill("51.5")
    expect(page.get_by_text("will not remember")).to_be_visible()
    assert '"51.5"' in save(page, tmp_path).read_text("utf-8")


def test_every_exercise_fits_a_phone_and_is_accessible(new_page, tmp_path):
    (path,) = classroom.make(["1"], tmp_path, exercises="all", seed="s", format="html")
    page = new_page(viewport=PHONE)
    page.goto(path.as_uri())
    page.evaluate("document.querySelectorAll('.hint').forEach(fold => fold.open = true)")
    expect(page.locator(".stewart-widget svg").last).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert accessibility_faults(page, "html") == []
    page.emulate_media(color_scheme="dark")
    assert accessibility_faults(page, "html", colours_only=True) == []


def test_print_holds_the_data_and_the_whole_of_a_long_answer(page, course, tmp_path):
    visit(page, course).get_by_label("Reply to your colleague").fill(ESSAY)
    page.pdf(path=tmp_path / "page.pdf")
    text = " ".join(each.extract_text() for each in PdfReader(tmp_path / "page.pdf").pages)
    data = classroom.select("mystery-dependency")[0].version("s", "007").data
    assert "The last line." in text
    assert str(data["x5"].iloc[-1]) in text
    assert "Download the data" not in text


def test_the_practice_page_checks_answers_and_remembers_them(page, tmp_path):
    page.goto(classroom.write_practice(tmp_path / "p.html", exercises="two-predictors").as_uri())
    choice, vif, _ = classroom.practice("two-predictors").questions
    first, second, _ = page.locator(".self-check > li").all()
    first.get_by_label(f"{choice.right}. ").check()
    second.get_by_role("textbox").fill(str(1 / vif.value))
    page.reload()
    for item, reply in ((first, "Right."), (second, "That is the tolerance")):
        item.get_by_role("button").click()
        expect(item.locator("output")).to_contain_text(reply)
    assert page.problems.console_errors == []
