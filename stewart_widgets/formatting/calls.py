"""Advice names Python's calls. A reader who has no Python is told of something else."""

import re
from collections.abc import Callable
from dataclasses import replace

from stewart_widgets.formatting.tables import Summary

_ARGUMENTS = r"""(?:\((?:"[^"]*"|'[^']*'|[^()"'])*\))?"""
_CALL = re.compile(rf'\bsw\.(ridge|select|ols){_ARGUMENTS}(?:\.contrast\("(.*?)"\))?')
_ONLY_IN_PYTHON = re.compile(
    r" ?sw\.plots\.influence\(d\) shows[^.]*\.| \(the formula is in \.remedies\)"
    r"|(?<=more) in \.(estimates|dependencies)\b"
)


def without_calls(message: str, *, ridge: str, select: str, ols: str, contrast: str) -> str:
    """Put these words for each call. In `contrast`, {} stands for the combination.

    >>> words = {"ridge": "ridge", "select": "", "ols": "", "contrast": "the slope of {}"}
    >>> without_calls('Report sw.ols(m).contrast("a + b"), or use sw.ridge(m).', **words)
    'Report the slope of a + b, or use ridge.'
    """
    words = {"ridge": ridge, "select": select, "ols": ols}
    return _CALL.sub(
        lambda found: contrast.format(found[2]) if found[2] else words[found[1]],
        _ONLY_IN_PYTHON.sub("", message),
    )


def reworded(summary: Summary, reword: Callable[[str], str]) -> Summary:
    """Its sentences, and none of its labels or numbers."""
    return replace(
        summary,
        paragraphs=[*map(reword, summary.paragraphs)],
        equations=[reword(line) if line.startswith("…") else line for line in summary.equations],
        record=[*map(reword, summary.record)],
        tables=[replace(table, notes=[*map(reword, table.notes)]) for table in summary.tables],
    )
