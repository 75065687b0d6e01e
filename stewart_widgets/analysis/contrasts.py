"""A linear combination of coefficients: its text, and its estimate."""

import ast
import numbers
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from stewart_widgets.analysis.standard_errors import StandardErrors
from stewart_widgets.analysis.summaries.least_squares import contrast_summary
from stewart_widgets.errors import StewartError, respelled, unknown_name
from stewart_widgets.formatting.display import Displayed
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.tables import Summary
from stewart_widgets.inputs.design import Design
from stewart_widgets.numerics.arrays import Floats


@documented
@dataclass(frozen=True, repr=False, eq=False)
class Contrast(Displayed):
    """The estimate of a linear combination of coefficients.

    `OLSFit.contrast` returns it.

    Attributes
    ----------
    text : str
        The combination, as it was written.
    estimate : float
        Its value.
    se : float
        Its standard error, under the fit's covariance.
    t_value : float
    p_value : float

    Methods
    -------
    conf_int
    to_frame

    See Also
    --------
    OLSFit.contrast : Makes it.

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> fit = sw.ols(sw.load("bodyfat"), response="bodyfat")
    >>> both = fit.contrast("triceps + thigh")
    >>> round(both.estimate, 2), round(both.se, 2)
    (1.48, 0.45)
    """

    text: str
    estimate: float
    errors: StandardErrors
    design: Design

    @property
    def se(self) -> float:
        return float(self.errors.se[0])

    @property
    def t_value(self) -> float:
        """The estimate over its standard error."""
        with np.errstate(divide="ignore", invalid="ignore"):
            return float(np.divide(self.estimate, self.se))

    @property
    def p_value(self) -> float:
        """Two-sided, for a true value of zero."""
        return float(self.errors.p_values(self.t_value))

    @documented
    def conf_int(self, level: float = 0.95) -> tuple[float, float]:
        """Give the combination's confidence interval.

        Parameters
        ----------
        $level

        Returns
        -------
        tuple of float
            The lower and upper ends.

        Raises
        ------
        StewartError
            If `level` is out of range, as 95 is.

        Examples
        --------
        >>> import stewart_widgets as sw
        >>> fit = sw.ols(sw.load("bodyfat"), response="bodyfat")
        >>> [round(end, 2) for end in fit.contrast("triceps + thigh").conf_int()]
        [0.52, 2.43]
        """
        reach = self.errors.critical(level) * self.se
        return self.estimate - reach, self.estimate + reach

    @documented
    def to_frame(self) -> pd.DataFrame:
        """Put the estimate in one row, for stacking several contrasts.

        Returns
        -------
        DataFrame
            ``estimate``, ``se``, ``t_value``, ``p_value``, and ``lower`` and ``upper`` at 95%.

        Examples
        --------
        >>> import stewart_widgets as sw
        >>> fit = sw.ols(sw.load("bodyfat"), response="bodyfat")
        >>> fit.contrast("triceps + thigh").to_frame()["estimate"].round(2).to_dict()
        {'triceps + thigh': 1.48}
        """
        row = [self.estimate, self.se, self.t_value, self.p_value, *self.conf_int()]
        columns = ["estimate", "se", "t_value", "p_value", "lower", "upper"]
        return pd.DataFrame([row], [self.text], columns)

    def summary(self, *, full: bool = False) -> Summary:
        return contrast_summary(self)


def multipliers(combination: Any, names: Sequence[str]) -> tuple[str, Floats]:
    """The combination as text, and a multiplier for each name followed by a constant."""
    if isinstance(combination, str):
        text, found = combination.strip(), _parsed(combination, names)
    elif isinstance(combination, Mapping | pd.Series):
        found = np.zeros(len(names) + 1)
        for name, value in combination.items():
            if not isinstance(value, numbers.Real):
                raise StewartError(f"The multiplier of {name!r} must be a number, not {value!r}.")
            found[_position(str(name), names)] += float(value)
        text = " + ".join(f"{value:g}*{name}" for name, value in combination.items())
        text = text.replace("+ -", "- ")
    else:
        raise StewartError(
            "A contrast is text such as 'a + b', or a dict such as {'a': 1, 'b': 1}, "
            f"not {type(combination).__name__}."
        )
    if not np.isfinite(found).all():
        raise StewartError(f"The contrast {text!r} has a multiplier that is not finite.")
    if not found[:-1].any():
        raise StewartError(f"The contrast {text!r} involves no coefficient.")
    return text, found


def _position(name: str, names: Sequence[str]) -> int:
    if (name := respelled(name, names)) not in names:
        raise unknown_name("coefficient", name, names)
    return names.index(name)


def _parsed(text: str, names: Sequence[str]) -> Floats:
    """Names such as C(g)[T.b] or I(a ** 2) are not Python, so each gives way to an alias."""
    unclear = StewartError(
        f"The contrast {text!r} must be a sum of coefficients times numbers, such as "
        "'a + b', '2*a - b/2' or 'a = b'. An odd name goes in backticks."
    )

    def evaluate(node: ast.expr) -> Floats:
        value = np.zeros(len(names) + 1)
        match node:
            case ast.Constant(value=int() | float() as number):
                value[-1] = number
            case ast.Name(id=alias):
                value[_position(aliases.get(alias, alias), names)] = 1
            case ast.UnaryOp(op=ast.UAdd() | ast.USub() as sign):
                value = evaluate(node.operand) * (-1 if isinstance(sign, ast.USub) else 1)
            case ast.BinOp(op=ast.Add() | ast.Sub() as sign):
                other = evaluate(node.right)
                value = evaluate(node.left) + (-other if isinstance(sign, ast.Sub) else other)
            case ast.BinOp(op=ast.Mult() | ast.Div() as sign):
                left, right = evaluate(node.left), evaluate(node.right)
                if isinstance(sign, ast.Mult) and right[:-1].any():
                    left, right = right, left
                if right[:-1].any():
                    raise unclear
                value = left * right[-1] if isinstance(sign, ast.Mult) else left / right[-1]
            case ast.Call() | ast.Subscript() | ast.Attribute():
                shown = re.sub(r"_c\d+_", lambda found: aliases[found[0]], ast.unparse(node))
                raise unknown_name("coefficient", shown, names)
            case _:
                raise unclear
        return value

    aliases: dict[str, str] = {}
    by_letters = {re.sub(r"\s", "", name): name for name in names}

    def alias(found: re.Match[str]) -> str:
        name = found["quoted"] or found[0]
        if not found["quoted"] and name not in names:
            name = by_letters[re.sub(r"\s", "", name)]
        aliases[key := f"_c{len(aliases)}_"] = name
        return f" {key} "

    # A name that is a number needs backticks; spaces inside a name do not matter.
    spellings = (
        r"\s*".join(map(re.escape, letters))
        for letters in sorted(by_letters, key=len, reverse=True)
        if not re.fullmatch(r"[\d.]*", letters)
    )
    known = rf"`(?P<quoted>[^`]+)`|(?<![\w.])(?:{'|'.join(spellings) or '(?!)'})(?![\w.])"
    sides = re.split("==?", re.sub(known, alias, text).replace("−", "-"))
    try:
        with np.errstate(all="ignore"):
            left, *right = (evaluate(ast.parse(side.strip(), mode="eval").body) for side in sides)
    except (SyntaxError, RecursionError, OverflowError):
        raise unclear from None
    if len(right) > 1:
        raise unclear
    return left - right[0] if right else left
