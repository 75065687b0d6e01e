"""The three pages that come from one definition: the student's, the solution and practice."""

import base64
import hashlib
from collections.abc import Iterable
from functools import cache
from html import escape
from pathlib import Path

from stewart_widgets.classroom import cells
from stewart_widgets.classroom.answers import (
    ANSWER_FILE_ENDING,
    ANSWER_FILE_FORMAT,
    ANSWER_FILE_VERSION,
)
from stewart_widgets.classroom.key import Key, Paper
from stewart_widgets.classroom.pages.checking import question_html
from stewart_widgets.classroom.pages.labs import lab_html
from stewart_widgets.classroom.pages.prose import SCROLLER, prose_html
from stewart_widgets.classroom.problem import Exercise, Problem, Problems
from stewart_widgets.classroom.questions import NOT_A_NUMBER, Choice, Number, Question, Written
from stewart_widgets.formatting.markup import SCROLLING
from stewart_widgets.formatting.page import page_html

INSTRUCTIONS = """\
Your numbers and data are yours alone, so a classmate's answers will not fit.

- Work in any software, such as R, Stata, SPSS or a spreadsheet, and type your answers here.
- Give at least three significant digits, and round only at the last step.
- This browser remembers what you type, but nothing is sent anywhere. When you have finished, press
  **Save my answers** at the foot of the page, and hand in the file that it saves."""
PRACTICE_NOTE = """\
Nothing here is marked. Work in any software, type an answer and press **Check**: the page says
whether it is right, and explains the usual mistakes. Give at least three significant digits."""
NO_SCRIPT = (
    '<p class="warning" id="no-script">Open this file in a web browser. In a preview, or with '
    "JavaScript off, your answers cannot be kept.</p>"
)
# Looser than the marking, which reads every usual spelling: it only catches words and formulas.
LIKE_A_NUMBER = r"\s*[+\-−–]?[\d\s.,]*\d[\d\s.,]*([eE][+\-−–]?\d+)?\s*%?\s*"


@cache
def _asset(name: str | Path) -> str:
    return (Path(__file__).parent / name).read_text(encoding="utf-8")


def _page(title: str, body: Iterable[str], scripts: Iterable[str] = (), style: str = "") -> str:
    code = "".join(f"<script>{_asset(name)}</script>" for name in scripts)
    return page_html(
        title,
        f"<h1>{escape(title)}</h1>{''.join(body)}{code}",
        _asset(SCROLLING) + _asset("page.css") + style,
    )


def _fold(title: str, inside: str, kind: str = "") -> str:
    return f'<details class="{kind}"><summary>{title}</summary>{inside}</details>'


def data_html(exercise: Exercise, problem: Problem) -> str:
    if problem.data is None:
        return ""
    text, name = problem.data_csv, f"{exercise.name}.csv"
    address = f"data:text/csv;base64,{base64.b64encode(text.encode()).decode()}"
    head, *rows = (line.split(",") for line in text.splitlines())
    table = "".join(
        [
            f"<thead><tr><th>row<th>{'<th>'.join(head)}<tbody>",
            *(f"<tr><th>{number}<td>{'<td>'.join(row)}" for number, row in enumerate(rows)),
        ]
    )
    link = f'<a class="button" download="{name}" href="{address}">Download the data: {name}</a>'
    shown = _fold(f"The data: {len(rows)} rows", f"{SCROLLER}<table>{table}</table></div>", "data")
    return f"<p>{link}</p>{shown}"


def _section(number: int, exercise: Exercise, problem: Problem, *parts: str) -> str:
    heading = f"<h2>Exercise {number}. {escape(exercise.title)}</h2>"
    start = f"{heading}{prose_html(problem.introduction())}{data_html(exercise, problem)}"
    return f'<section id="{exercise.name}">{start}{"".join(parts)}</section>'


def _answer_box(exercise: Exercise, question: Question) -> str:
    name, prompt = f"{exercise.name}/{question.name}", escape(question.prompt)
    if isinstance(question, Choice):
        options = "".join(
            f'<label><input type="radio" name="{name}" value="{letter}">'
            f"{letter}. {escape(text)}</label>"
            for letter, text in question.options.items()
        )
        group = f'<div role="radiogroup" aria-labelledby="{name}">{options}</div>'
        return f'<li><p id="{name}">{prompt}</p>{group}</li>'
    box = f'<textarea id="{name}" name="{name}" rows="5"></textarea>'
    if isinstance(question, Number):  # no decimal keypad: on some phones it has no minus sign
        box = (
            f'<input type="text" id="{name}" name="{name}" pattern="{LIKE_A_NUMBER}" '
            f'autocomplete="off" spellcheck="false"><span class="unreadable">{NOT_A_NUMBER}</span>'
        )
    return f'<li><p><label for="{name}">{prompt}</label></p>{box}</li>'


def _questions(items: Iterable[str], kind: str = "") -> str:
    return f'<ol class="questions {kind}">{"".join(items)}</ol>'


def _with_lab(exercise: Exercise, problem: Problem, questions: str) -> str:
    """A prediction comes before the picture that would settle it."""
    lab = lab_html(problem)
    return questions + lab if exercise.kind == "predict, then slide" else lab + questions


def _hint(problem: Problem) -> str:
    return _fold("Hint", prose_html(problem.hint), "hint")


def _solution(problem: Problem) -> str:
    answers = prose_html(f"{problem.solution}\n\n**Answers**\n\n{cells.answer_list(problem)}")
    working = f'<pre tabindex="0">{escape(problem.working)}</pre>'
    return answers + _fold("The working, in Python", working)


def _handing_in(paper: Paper) -> str:
    name = escape(paper.student.stem + ANSWER_FILE_ENDING)
    return (
        f'<section id="hand-in" data-paper="{paper.code}" data-file="{name}" '
        f'data-student="{escape(paper.student.id)}" '
        f'data-format="{ANSWER_FILE_FORMAT}" data-version="{ANSWER_FILE_VERSION}">'
        f"<h2>Hand in</h2><p>Hand in <b>{name}</b>, which this button saves among your downloads, "
        "and not this page. If you change an answer, save again.</p>"
        '<p><button type="button" id="save">Save my answers</button></p><p role="status"></p>'
        "<p><label>To go on in another browser, open your saved file there: "
        '<input type="file" id="load"></label></p></section>'
    )


def _solved_page(key: Key, owner: str, problems: Problems) -> str:
    body = [owner, "<p><b>Solutions: for the teacher.</b></p>"]
    for number, (exercise, problem) in enumerate(problems.items(), 1):
        prompts = _questions(f"<li>{escape(each.prompt)}</li>" for each in problem.questions)
        body.append(_section(number, exercise, problem, prompts, _solution(problem)))
    return _page(key.title, body)


def paper_page(key: Key, paper: Paper, problems: Problems, *, solved: bool) -> str:
    """A student's page, blank or solved."""
    owner = f"<p>For {escape(str(paper.student))}. Code: <code>{paper.code}</code></p>"
    if solved:
        return _solved_page(key, owner, problems)
    body = [owner, NO_SCRIPT, prose_html(INSTRUCTIONS), f'<div data-kept-as="{paper.code}">']
    for number, (exercise, problem) in enumerate(problems.items(), 1):
        boxes = _questions(_answer_box(exercise, each) for each in problem.questions)
        parts = _with_lab(exercise, problem, boxes), _hint(problem)
        body.append(_section(number, exercise, problem, *parts))
    return _page(key.title, [*body, "</div>", _handing_in(paper)], ["keeping.js", "hand-in.js"])


def practice_page(title: str, problems: Problems) -> str:
    """The book's versions, with self-checks and folded solutions."""
    version = hashlib.sha256(repr(list(problems.values())).encode()).hexdigest()[:12]
    body = [NO_SCRIPT, prose_html(PRACTICE_NOTE), f'<div data-kept-as="practice-{version}">']
    for number, (exercise, problem) in enumerate(problems.items(), 1):
        items = (
            _answer_box(exercise, each) if isinstance(each, Written) else question_html(each)
            for each in problem.questions
        )
        parts = _with_lab(exercise, problem, _questions(items, "self-check")), _hint(problem)
        body.append(
            _section(number, exercise, problem, *parts, _fold("Solution", _solution(problem)))
        )
    scripts = ["self_check/self-check.js", "keeping.js"]
    return _page(title, [*body, "</div>"], scripts, _asset("self_check/self-check.css"))
