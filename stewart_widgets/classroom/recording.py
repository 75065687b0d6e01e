"""How a notebook records answers. Old notebooks must stay readable, so these forms never change."""

import json
import re

from stewart_widgets.classroom.answer_values import Answer, is_single, plain
from stewart_widgets.formatting.docstrings import documented

PAPER_CODE = re.compile(rb"paper-[0-9a-f]{12}")
RECORD = re.compile(r"^Answers recorded for ([\w-]+):\s*(?=\{)", re.MULTILINE)
STAMPS = re.compile(r"^Stamps for ([\w-]+):(.*)", re.MULTILINE)
WRITTEN = re.compile(r"\W*Your answer to ([\w-]+), (\w+)\W*?(?:\*\*|$)", re.MULTILINE)
PLACEHOLDER = "*Double-click here, and replace this line with your answer.*"


def record_text(exercise: str, answers: dict[str, Answer]) -> str:
    return f"Answers recorded for {exercise}: {json.dumps(answers, indent=2)}\n"


def stamps_text(exercise: str, stamps: dict[str, str]) -> str:
    """Ties each printed answer to the text that it came from."""
    return f"Stamps for {exercise}: {' '.join(map('='.join, stamps.items()))}\n"


def written_heading(exercise: str, question: str) -> str:
    return f"**Your answer to {exercise}, {question}:**"


@documented
def record(exercise: str, /, **answers: object) -> None:
    """Print answers in the form that marking reads. It cannot tell whether they are right.

    Plain printed text is the one output that every notebook program saves unchanged.

    Parameters
    ----------
    exercise : str
        The exercise's name.
    **answers
        Each under its question's name: a number, a letter in quotes, or None for no answer yet.

    See Also
    --------
    Problem.check : Says whether a practice answer is right.
    grade : Reads what this prints.

    Examples
    --------
    >>> from stewart_widgets import classroom
    >>> classroom.record("nudge", before=1 / 4, after=None)
    Answers recorded for nudge: {
      "before": 0.25,
      "after": null
    }
    Not answered yet: after.
    """
    values = {name: plain(answer) for name, answer in answers.items()}
    print(record_text(exercise, values), end="")
    if blank := [name for name, value in values.items() if value is None]:
        print(f"Not answered yet: {', '.join(blank)}.")
    for name, answer in answers.items():
        if values[name] is not None and not is_single(answer):
            print(f"{name} is a {type(answer).__name__}. Give one number, or one letter in quotes.")
