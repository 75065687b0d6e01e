"""In a student's kernel: run each answer of a `record` cell on its own, and explain any slip."""

from dataclasses import dataclass
from typing import Any

from IPython.core.getipython import get_ipython

from stewart_widgets.classroom.answer_values import chosen_letter, is_single, plain, readings
from stewart_widgets.classroom.record_calls import Entry, Expected, record_calls
from stewart_widgets.classroom.recording import record, stamps_text
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.numbers import listed

RUNNER = "_record_each"


@dataclass
class RecordCells:
    """An IPython input transformer. Python alone would drop a whole call for one slip in it."""

    shell: Any
    expected: Expected

    def __call__(self, lines: list[str]) -> list[str]:
        source = "".join(lines)
        rewritten = source.split("\n")
        calls = list(enumerate(record_calls(source, self.expected)))
        for position, call in reversed(calls):
            rewritten[call.lines] = [f"{RUNNER}({source!r}, {position})"]
        return [f"{line}\n" for line in rewritten] if calls else lines

    def run(self, source: str, position: int) -> None:
        call = list(record_calls(source, self.expected))[position]
        answers, slips = {}, list(call.slips)
        for name, entry in call.entries.items():
            answers[name], slip = self._evaluated(name, entry)
            slip = slip or _misfit(name, answers[name], self.expected[call.exercise][name])
            slips += [slip] * bool(slip)
        left_out = [name for name in self.expected[call.exercise] if name not in answers]
        record(call.exercise, **answers, **dict.fromkeys(left_out))
        stamps = {name: entry.stamp for name, entry in call.entries.items()}
        print(stamps_text(call.exercise, stamps), end="")
        for slip in slips:
            print(f"Look again: {slip}.")

    def _evaluated(self, name: str, entry: Entry) -> tuple[object, str]:
        if not entry.computed:
            return entry.value, entry.slip
        if entry.value is not None:
            held = self.shell.user_ns.get(entry.text)
            return (held, "") if isinstance(held, str) else (entry.value, entry.slip)
        try:
            return self.shell.ev(f"({entry.text}\n)"), ""
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            return None, f"{name} failed ({cause}), so it counts as no answer"


def _misfit(name: str, answer: object, letters: str) -> str:
    if plain(answer) is None or not is_single(answer):  # `record` speaks of those
        return ""
    if not letters:
        return "" if readings(answer) else f"{name} is not a number"
    offered = list(letters)
    return (
        "" if chosen_letter(answer) in offered else f"the letters for {name} are {listed(offered)}"
    )


@documented
def expect_answers(expected: Expected) -> None:
    """Make `record` cells keep their other answers after a slip.

    A student's notebook calls it in its first cell. Outside IPython it does nothing.

    Parameters
    ----------
    expected : dict
        For each exercise and each of its questions, the letters on offer: "" for a number.

    See Also
    --------
    record : Prints the answers.

    Examples
    --------
    >>> from stewart_widgets import classroom
    >>> classroom.expect_answers({"two-predictors": {"vif": ""}})
    """
    if shell := get_ipython():
        cells, transformers = RecordCells(shell, expected), shell.input_transformers_cleanup
        transformers[:] = [each for each in transformers if not isinstance(each, RecordCells)]
        transformers.append(cells)
        shell.push({RUNNER: cells.run}, interactive=False)
