"""The three kinds of question. Each is plain data, so a key can store it, and checks an answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from stewart_widgets.classroom.answer_values import chosen_letter, plain, readings
from stewart_widgets.formatting.docstrings import Result, documented
from stewart_widgets.formatting.numbers import listed, significant

# Any value correctly rounded to three significant digits is this close.
TOLERANCE = 0.005
# A near miss is told that it is near, within this many tolerances.
NEAR = 6

RIGHT = "Right."
WRONG = "That is not the answer. Read the hint, then try again."
NOT_A_NUMBER = "Give one number, such as 12.5."

Outcome = Literal["right", "wrong", "blank", "unreadable", "written"]


@documented
@dataclass(frozen=True)
class Check(Result):
    """What became of one answer.

    It is true only when the answer is right, and it prints as its message.

    Attributes
    ----------
    outcome : str
        "right", "wrong", "blank", "unreadable", or "written" for one that a person must mark.
    message : str
        The reply to the student, which explains a mistake that it recognises.

    See Also
    --------
    Problem.check : Gives one for each answer.

    Examples
    --------
    >>> from stewart_widgets import classroom
    >>> check = classroom.practice("two-predictors").check(vif=1)["vif"]
    >>> check.outcome, bool(check)
    ('wrong', False)
    """

    outcome: Outcome
    message: str

    def __bool__(self) -> bool:
        return self.outcome == "right"

    def __repr__(self) -> str:
        return self.message


BLANK = Check("blank", "No answer yet.")


class Band(NamedTuple):
    """A range of answers, and the reply to any of them."""

    low: float
    high: float
    message: str


def _reply(bands: Sequence[Band], values: Sequence[float]) -> str:
    return next((says for low, high, says in bands for x in values if low <= x <= high), WRONG)


@dataclass(frozen=True)
class Number:
    """`slips` maps the explanation of a usual mistake to the value that the mistake gives."""

    name: str
    prompt: str
    value: float
    slips: dict[str, float] = field(default_factory=dict)
    tolerance: float = TOLERANCE

    @property
    def answer(self) -> str:
        return significant(self.value).replace(",", "")

    def bands(self) -> list[Band]:
        """In order of precedence; the first is the right answer."""

        def around(value: float, width: float, message: str) -> Band:
            margin = abs(value) * width * self.tolerance
            return Band(value - margin, value + margin, message)

        return [
            around(self.value, 1, RIGHT),
            *(around(value, 1, why) for why, value in self.slips.items()),
            around(-self.value, 1, "The size is right, but look again at the sign."),
            around(self.value, NEAR, "Close, but not close enough. Round only at the last step."),
        ]

    def is_telling(self) -> bool:
        """Whether each usual mistake misses clearly, and is told apart from the others."""
        margin, bands = 3 * self.tolerance * abs(self.value), self.bands()
        return all(
            abs(value - self.value) > margin and _reply(bands, [value]) == why
            for why, value in self.slips.items()
        )

    def also(self, slips: Mapping[str, float]) -> "Number":
        """With those of `slips` that this version can tell apart, so none causes a new draw."""
        number = self
        for why, value in slips.items():
            if (wider := replace(number, slips={**number.slips, why: value})).is_telling():
                number = wider
        return number

    def check(self, answer: object) -> Check:
        if plain(answer) is None:
            return BLANK
        if not (values := readings(answer)):
            return Check("unreadable", NOT_A_NUMBER)
        reply = _reply(self.bands(), values)
        return Check("right" if reply == RIGHT else "wrong", reply)


@dataclass(frozen=True)
class Choice:
    """`options` and `replies` are keyed by letter, and `right` is a letter."""

    name: str
    prompt: str
    options: dict[str, str]
    replies: dict[str, str]
    right: str

    @property
    def answer(self) -> str:
        return self.right

    def check(self, answer: object) -> Check:
        if plain(answer) is None:
            return BLANK
        by_text = {text.casefold(): letter for letter, text in self.options.items()}
        typed = str(plain(answer))
        letter = by_text.get(typed.casefold().removesuffix(".0")) or chosen_letter(typed)
        if letter == self.right:
            return Check("right", RIGHT)
        if letter in self.replies:
            return Check("wrong", self.replies[letter])
        offer = f"The choices are {listed(list(self.options))}; give one letter."
        return Check("wrong" if letter else "unreadable", offer)


@dataclass(frozen=True)
class Written:
    """A person marks it; `answer` is a model for them."""

    name: str
    prompt: str
    answer: str

    def check(self, answer: object) -> Check:
        if plain(answer) is None:
            return BLANK
        return Check("written", f"Compare yours with this: {self.answer}")


Question = Number | Choice | Written


def expected_answers(questions: Mapping[str, Sequence[Question]]) -> dict[str, dict[str, str]]:
    """By exercise, the letters on offer for each choice, and "" for each number."""
    return {
        exercise: {
            each.name: "".join(each.options) if isinstance(each, Choice) else ""
            for each in questions[exercise]
            if not isinstance(each, Written)
        }
        for exercise in questions
    }
