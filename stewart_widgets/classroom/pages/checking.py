"""Questions that check themselves in a browser, for the book and the practice page."""

import json
from html import escape
from pathlib import Path

from stewart_widgets.classroom.questions import (
    BLANK,
    NOT_A_NUMBER,
    WRONG,
    Number,
    Question,
    Written,
)

ASSETS = Path(__file__).with_name("self_check")


def question_html(question: Question) -> str:
    """Plain text, which also suits print and notebooks. The script adds the controls."""
    body = f"<p>{escape(question.prompt)}</p>"
    if isinstance(question, Written):
        return f"<li>{body}</li>"
    if isinstance(question, Number):
        check: dict[str, object] = {
            "bands": [band._asdict() for band in question.bands()],
            "wrong": WRONG,
            "unreadable": NOT_A_NUMBER,
        }
    else:
        check = {
            "replies": [question.check(letter).message for letter in question.options],
            "right": list(question.options).index(question.right),
        }
        options = (f"<li>{key}. {escape(text)}</li>" for key, text in question.options.items())
        body += f"<ul>{''.join(options)}</ul>"
    check["blank"] = BLANK.message
    return f'<li data-check="{escape(json.dumps(check, allow_nan=False))}">{body}</li>'
