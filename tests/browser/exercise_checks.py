"""A reader with only the page can do what each prediction and exercise asks, and is answered."""

import base64
import re

from stewart_widgets import classroom
from stewart_widgets.classroom.questions import Choice, Number
from tests.browser.widget_view import WidgetView

# Gives each answer in turn, through controls that a pointer can reach, and returns the replies.
REPLIES = """(item, answers) => answers.map(answer => {
    const reach = control => {
        control.scrollIntoView({ block: "center", behavior: "instant" });
        const { x, y, width, height } = control.getBoundingClientRect();
        const top = document.elementFromPoint(x + width / 2, y + height / 2);
        if (!control.contains(top) || control.disabled || control.readOnly) {
            throw Error(`Out of reach: ${control.outerHTML}`);
        }
        return control;
    };
    const box = item.querySelector("input[type=text]");
    if (box) {
        reach(box).value = answer;
        box.dispatchEvent(new Event("input", { bubbles: true }));
    } else {
        const labels = [...item.querySelectorAll("label")];
        const says = label => label.innerText.trim() === answer.replace(/\\s+/g, " ");
        reach(labels.find(says).control).click();
    }
    reach(item.querySelector("button")).click();
    return item.querySelector("output").innerText;
})"""
NUMBER = r"\d+(?:\.\d+)?"
# Each box's text, and how many widgets come before it.
PREDICTIONS = """() => {
    const widgets = [...document.querySelectorAll(".stewart-widget")];
    return [...document.querySelectorAll(".admonition")]
        .filter(box => box.firstElementChild.textContent.trim() === "Predict")
        .map(box => [box.textContent, widgets.filter(
            each => each.compareDocumentPosition(box) & Node.DOCUMENT_POSITION_FOLLOWING).length]);
}"""


def positions(text):
    """The values that a text moves a slider from or to, or offers as guesses of λ."""
    found = []
    for sentence in re.split(r"(?<=[.?])\s+", text):
        if re.search(r"(?i)\b(drag|move|moving|raise|lower|slide|set)\b", sentence):
            found += re.findall(rf"\b(?:from|to)\s+({NUMBER})", sentence)
        if re.search(r"(?:How large|Which|What)[^:(]*λ[^)].*:", " ".join(sentence.split())):
            found += re.findall(NUMBER, sentence.partition(":")[2])
    return found


def is_a_stop(view, position):
    """With no kernel, a typed value snaps to the nearest stop."""
    for box in view.root.locator("input[data-typed]").all():
        view.type(name := box.get_attribute("data-typed"), position)
        if view.value(name) == float(position):
            return True
    return False


def replies_due(question):
    """Pairs of an answer and the page's reply to it."""
    if isinstance(question, Number):
        slips = [(str(value), why) for why, value in question.slips.items()]
        return [(f"{question.value:.3g}", "Right."), *slips]
    if isinstance(question, Choice):
        return [
            (f"{letter}. {text}", question.replies.get(letter, "Right."))
            for letter, text in question.options.items()
        ]
    return []


def assert_predictions_can_be_tried(page):
    boxes = page.evaluate(PREDICTIONS)
    assert boxes
    for text, earlier in boxes:
        for position in positions(text):
            assert is_a_stop(WidgetView(page, earlier), position), (position, text)


def assert_exercises_can_be_done(page, chapter):
    for exercise in classroom.select(chapter):
        problem, box = exercise.practice(), page.locator(f"#exercise-{exercise.name}")
        if problem.data is not None:
            content = box.locator("a[download]").get_attribute("href").partition(",")[2]
            assert base64.b64decode(content).decode() == problem.data_csv
        assert box.locator(".stewart-widget").count() == bool(problem.lab)
        assert problem.slide in box.inner_text()
        assert all(is_a_stop(WidgetView(box), each) for each in positions(problem.slide))
        items = box.locator(".self-check > li").element_handles()
        for item, question in zip(items, problem.questions, strict=True):
            due = replies_due(question)
            assert item.evaluate(REPLIES, [each for each, _ in due]) == [each for _, each in due]
