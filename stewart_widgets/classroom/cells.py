"""The pieces of a notebook, and the text that the book shares with it."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from typing import Any

import lazy_loader

from stewart_widgets.classroom.problem import Exercise, Problem
from stewart_widgets.classroom.questions import Choice, Question, Written
from stewart_widgets.errors import StewartError

nbformat = lazy_loader.load("nbformat")  # slow to import, and pages do not need it

Node = dict[str, Any]  # a notebook, a cell or an output

IMPORTS = "import numpy as np\nimport pandas as pd\n\nimport stewart_widgets as sw\n"
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


@cache
def _blank(kind: str, *arguments: str) -> Node:
    """nbformat validates all that it makes, which is slow. So each kind is made once."""
    return getattr(nbformat.v4, f"new_{kind}")(*arguments)


def _filled(node: Node, **fields: object) -> Node:
    return nbformat.NotebookNode(node, **fields)


def markdown(*paragraphs: str) -> Node:
    return _filled(_blank("markdown_cell"), source="\n\n".join(paragraphs))


def code(source: str, *, printed: str = "", hidden: bool = False) -> Node:
    outputs = [_filled(_blank("output", "stream"), text=printed)] if printed else []
    cell = _filled(_blank("code_cell"), source=source, outputs=outputs)
    if hidden:
        cell["metadata"] = {"jupyter": {"source_hidden": True}}
    return cell


def install_cells(spec: str) -> list[Node]:
    """A cell that installs `spec`: what follows ``pip install``, or the whole line.

    >>> install_cells("!pip install -U stewart-widgets>=0.1")[0]["source"].splitlines()[1]
    '%pip install -q -U "stewart-widgets>=0.1"'
    """
    if not spec:
        return []
    line = re.sub(r"^[%!]?(python3? -m )?pip3? install\b", "", spec.strip())
    words = re.findall(r"""\"[^"]*"|'[^']*'|\S+(?: *(?:@|[<>=!~]=?) +\S+| +[<>=!~]=?\S+)?""", line)
    words = [word.strip("\"'") for word in words]
    if not words or re.search(r"""["'`${}\n\r]""", "".join(words)) or "\n" in line:
        raise StewartError(
            f"{spec!r} is not something to install. Give one line, as you would give it to pip: a "
            "package's name, or the address of its wheel or repository."
        )
    quoted = (word if re.fullmatch(r"[\w@+=:,./-]+", word) else f'"{word}"' for word in words)
    return [code(f"# Run this once in each session.\n%pip install -q {' '.join(quoted)}")]


def notebook_json(cells: Iterable[Node], **metadata: str) -> str:
    """The cells are numbered, so that the same paper is always the same file."""
    notebook = _filled(
        _blank("notebook"),
        cells=[_filled(cell, id=f"cell-{number}") for number, cell in enumerate(cells)],
        metadata={"kernelspec": KERNEL, "language_info": {"name": "python"}, **metadata},
    )
    return nbformat.v4.writes(notebook, split_lines=False) + "\n"


@lru_cache(maxsize=4096)
def as_text(text: str) -> str:
    """Markdown that shows `text` as it is. The spans keep MathJax from pairing delimiters."""
    entities = re.sub(r"[!#&*<>@\[\]^_`{|}~$\\]", lambda found: f"&#{ord(found[0])};", text)
    return re.sub("&#(36|92);", r"<span>\g<0></span>", " ".join(entities.split()))


def fold(title: str, *paragraphs: str) -> str:
    return "\n\n".join([f"<details><summary><b>{title}</b></summary>", *paragraphs, "</details>"])


def _question(number: int, question: Question) -> str:
    options = question.options.items() if isinstance(question, Choice) else ()
    lines = [f"    - **{letter}.** {as_text(text)}" for letter, text in options]
    return "\n".join([f"{number}. {as_text(question.prompt)}", *lines])


def hint(problem: Problem) -> str:
    """For someone who works in Python."""
    return f"{problem.hint} {problem.python_hint}".strip()


def statement(number: int, exercise: Exercise, problem: Problem) -> Node:
    return markdown(
        f"## Exercise {number}. {exercise.title}",
        problem.introduction(),
        "\n".join(_question(*each) for each in enumerate(problem.questions, 1)),
        *[as_text(problem.slide)] * bool(problem.slide),
        fold("Hint", hint(problem)),
    )


def answer_list(problem: Problem) -> str:
    """The right answers, as a numbered list."""
    answers = (
        f"**{each.right}.** {as_text(each.options[each.right])}"
        if isinstance(each, Choice)
        else as_text(each.answer)
        for each in problem.questions
    )
    return "\n".join(f"{number}. {answer}" for number, answer in enumerate(answers, 1))


def worked_solution(problem: Problem) -> str:
    working = f"```python\n{problem.working}\n```"
    return "\n\n".join([problem.solution, working, "**Answers**", answer_list(problem)])


def arguments(problem: Problem, values: Mapping[str, str] | None = None) -> str:
    """A line of a call for each question that is not written. `values` are code."""
    return "".join(
        f"    {each.name}={(values or {}).get(each.name)},  # question {number}: "
        + ("a letter in quotes\n" if isinstance(each, Choice) else "a number\n")
        for number, each in enumerate(problem.questions, 1)
        if not isinstance(each, Written)
    )


def practice_data(exercise: Exercise, problem: Problem) -> str:
    """Each cell fetches its own data, or it would see the last exercise's after "Run all"."""
    return f'data = classroom.practice("{exercise.name}").data\n' * (problem.data is not None)


def practice_code(exercise: Exercise, problem: Problem) -> list[str]:
    """The cell that sets up, if there is anything to set up, and the cell that checks."""
    fetch = practice_data(exercise, problem)
    setup = (fetch + f"display({problem.starter})" * bool(problem.starter)).strip()
    check = f'{fetch}classroom.practice("{exercise.name}").check(\n{arguments(problem)})'
    return [setup] * bool(setup) + [check]
