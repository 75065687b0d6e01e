"""The three notebooks that come from one definition: the student's, the solution and practice."""

import json
from collections.abc import Iterator
from functools import lru_cache

from stewart_widgets.classroom import cells
from stewart_widgets.classroom.answer_values import Answer
from stewart_widgets.classroom.cells import Node, as_text, code, markdown
from stewart_widgets.classroom.key import Key, Paper
from stewart_widgets.classroom.problem import Exercise, Problem, Problems
from stewart_widgets.classroom.questions import Choice, Number, Written, expected_answers
from stewart_widgets.classroom.record_calls import record_calls
from stewart_widgets.classroom.recording import (
    PLACEHOLDER,
    record_text,
    stamps_text,
    written_heading,
)

WORKING = "# Your working\n"
NO_DATA = "data = None  # this exercise has none\n"
INSTRUCTIONS = """\
Your numbers and data are yours alone, so a classmate's answers will not fit.

- Run the code above Exercise 1 first. The folded cell holds the imports and your data.
- In each `record` cell, put your answers in place of `None`, and run it. A variable or an \
expression will do. It prints what will be marked, but not whether it is right.
- **A `record` cell is marked as it reads when you save.** Numbers, letters and plain arithmetic \
are read from its text. Anything else counts only if you have run the cell since changing it.
- Give at least three significant digits, and round only at the last step.
- Write explanations in the text cells provided, and keep their bold headings."""
SOLUTION_NOTE = """\
**Solutions: for the teacher.** Each `record` cell shows the key's answers. Running the notebook \
works them out afresh."""
HANDING_IN = """\
## Before you hand in

Restart the kernel and run all cells. Check what each `record` cell prints. Then **save**, and \
hand in this `.ipynb` file with its outputs."""
PRACTICE_NOTE = """\
Nothing here is marked. Put your answers in place of `None` and run the cell: it says which are \
right, and explains the usual mistakes. Give at least three significant digits."""


def setup_code(problems: Problems) -> str:
    """The imports, and the student's own data as CSV. A change to it changes every paper code."""
    source = f"{cells.IMPORTS}from stewart_widgets.classroom import record"
    tables = "".join(
        f'    "{exercise.name}": """{problem.data_csv}""",\n'
        for exercise, problem in problems.items()
        if problem.data is not None
    )
    reader = "def my_data(exercise):\n    return pd.read_csv(io.StringIO(TABLES[exercise]))"
    if tables:
        source = f"import io\n\n{source}\n\nTABLES = {{\n{tables}}}\n\n\n{reader}"
    return f"# Run this cell first.\n{source}"


def _first_cell(paper: Paper, problems: Problems) -> Node:
    expected = expected_answers(paper.questions)
    lines = "".join(f'    "{name}": {json.dumps(each)},\n' for name, each in expected.items())
    guard = f"from stewart_widgets.classroom import expect_answers\n\nexpect_answers({{\n{lines}}})"
    return code(f"{setup_code(problems)}\n\n\n{guard}", hidden=True)


def _fetch(exercise: Exercise, problem: Problem) -> str:
    """Each cell fetches its own data, or it would see the last exercise's after "Run all"."""
    return f'data = my_data("{exercise.name}")\n' * (problem.data is not None)


def _record(exercise: Exercise, problem: Problem, values: dict[str, str] | None = None) -> str:
    call = f'record(\n    "{exercise.name}",\n{cells.arguments(problem, values)})'
    return _fetch(exercise, problem) + call


def _blank(exercise: Exercise, problem: Problem) -> Iterator[Node]:
    fetch = _fetch(exercise, problem)
    if problem.starter:
        yield code(fetch + problem.starter)
    yield code((fetch or NO_DATA) + WORKING)
    yield code(_record(exercise, problem))


@lru_cache(maxsize=4096)
def _stamps(source: str, exercise: str, /, **letters: str) -> str:
    """What a `record` cell prints under its answers. Many students share a solved cell's text."""
    (call,) = record_calls(source, {exercise: letters})
    return stamps_text(exercise, {name: entry.stamp for name, entry in call.entries.items()})


def _solved(exercise: Exercise, problem: Problem) -> Iterator[Node]:
    letters = {each.name: each.right for each in problem.questions if isinstance(each, Choice)}
    numbers = {each.name: each.value for each in problem.questions if isinstance(each, Number)}
    values = {name: name for name in numbers} | {name: f'"{x}"' for name, x in letters.items()}
    answers: dict[str, Answer] = {**letters, **numbers}
    source = _record(exercise, problem, values)
    stamps = _stamps(source, exercise.name, **dict.fromkeys(numbers, ""), **letters)
    yield markdown(f"**Solution.** {problem.solution}")
    yield code(_fetch(exercise, problem) + problem.working)
    yield code(source, printed=record_text(exercise.name, answers) + stamps)


def paper_notebook(key: Key, paper: Paper, problems: Problems, *, solved: bool) -> str:
    """A student's notebook, blank or solved."""
    owner = f"For {as_text(str(paper.student))}. Code: `{paper.code}`"
    body = [
        markdown(f"# {as_text(key.title)}", owner, SOLUTION_NOTE if solved else INSTRUCTIONS),
        *cells.install_cells(key.install),
        _first_cell(paper, problems),
    ]
    for number, (exercise, problem) in enumerate(problems.items(), 1):
        body.append(cells.statement(number, exercise, problem))
        body += (_solved if solved else _blank)(exercise, problem)
        body += [
            markdown(
                written_heading(exercise.name, each.name),
                as_text(each.answer) if solved else PLACEHOLDER,
            )
            for each in problem.questions
            if isinstance(each, Written)
        ]
    body += [] if solved else [markdown(HANDING_IN)]
    return cells.notebook_json(body, stewart_paper=paper.code)


def practice_notebook(title: str, problems: Problems, install: str) -> str:
    """The book's versions, with self-checks and folded solutions."""
    body = [
        markdown(f"# {title}", PRACTICE_NOTE),
        *cells.install_cells(install),
        code(f"{cells.IMPORTS}from stewart_widgets import classroom"),
    ]
    for number, (exercise, problem) in enumerate(problems.items(), 1):
        *setup, check = map(code, cells.practice_code(exercise, problem))
        body += [
            cells.statement(number, exercise, problem),
            *setup,
            code((cells.practice_data(exercise, problem) or NO_DATA) + WORKING),
            check,
            markdown(cells.fold("Solution", cells.worked_solution(problem))),
        ]
    return cells.notebook_json(body)
