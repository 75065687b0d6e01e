"""The exercises check answers in the published book, and agree with the checks in Python."""

from playwright.sync_api import expect
from stewart_book import exercises

from stewart_widgets import classroom
from tests.browser.book import open_page
from tests.classroom.typed_answers import CASES, QUESTION


def reply_to(form, typed):
    form.get_by_role("textbox").fill(typed)
    form.get_by_role("textbox").press("Enter")
    return form.locator("output")


def test_a_chapter_takes_answers_from_the_keyboard(page, book_url):
    open_page(page, f"{book_url}effects.html")
    choice, vif, _ = classroom.practice("two-predictors").questions
    first, second, _ = page.locator("#exercise-two-predictors .self-check > li").all()
    first.get_by_label(f"{choice.right}. {choice.options[choice.right]}", exact=True).check()
    first.get_by_role("button").press("Enter")
    expect(first.locator("output")).to_have_text("Right.")
    expect(reply_to(second, f"{vif.value:.3g}")).to_have_text("Right.")


def test_numbers_are_read_as_python_reads_them(page):
    page.set_content(f'<ol class="self-check">{exercises.question_html(QUESTION)}</ol>')
    page.add_script_tag(path=exercises.ASSETS / "self-check.js")
    for typed, (outcome, message) in CASES.items():
        reply = reply_to(page, typed)
        assert reply.get_attribute("data-outcome") == outcome, typed
        assert reply.inner_text().startswith(message), typed
    page.get_by_role("textbox").fill("1")
    expect(page.locator("output")).to_be_empty()
