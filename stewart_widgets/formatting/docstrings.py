"""What help, signatures and tab completion show of a public name.

A class's docstring is the list of its public members. Its other members are for the rest of the
package, and `dir` leaves them out.
"""

import inspect
import re
import textwrap
from abc import ABCMeta
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from stewart_widgets.formatting.references import REFERENCES
from stewart_widgets.formatting.shared_help import SHARED

Documented = TypeVar("Documented", bound=Callable[..., Any])

_SHARED_LINE = re.compile(r"^\$(\w+)$", re.MULTILINE)
_MEMBER_SECTION = re.compile(r"^(?:Attributes|Methods)\n-+\n(?:.+\n?)+", re.MULTILINE)
_ENTRY = re.compile(r"^(\w+)(?: : .+)?$", re.MULTILINE)
_BARE_ENTRY = re.compile(rf"{_ENTRY.pattern}(?!\n[ -])", re.MULTILINE)


def documented(public: Documented) -> Documented:
    """Complete the docstring of a public function, method or class, and simplify its signature.

    A line such as ``$model`` becomes its text in `SHARED`, and ``$stewart1987`` its entry in
    `REFERENCES`. An attribute or method listed without a description takes the member's own.
    The docstring gives types in words, so the signature is shown without its annotations.
    """
    text = _SHARED_LINE.sub(_shared_text, inspect.cleandoc(public.__doc__ or ""))
    function: Any = public
    if isinstance(public, type):
        function = vars(public).get("__init__")
        text = _MEMBER_SECTION.sub(lambda section: _described(section[0], public), text)
    if function:
        parameters = [*inspect.signature(function).parameters.values()]
        if isinstance(public, type) and "\nParameters\n" not in text:
            del parameters[1:]  # only the package makes one
        function.__signature__ = inspect.Signature(
            [each.replace(annotation=each.empty) for each in parameters]
        )
    public.__doc__ = f"{text}\n"
    return public


def _shared_text(line: re.Match[str]) -> str:
    if line[1] in REFERENCES:
        return textwrap.fill(str(REFERENCES[line[1]]), 96, break_on_hyphens=False)
    return inspect.cleandoc(SHARED[line[1]]).rstrip()


def _described(section: str, owner: type) -> str:
    def with_description(entry: re.Match[str]) -> str:
        member = getattr(owner, entry[1])
        own = inspect.getdoc(member) or ""
        words = own.partition("\n")[0] if callable(member) else own.replace("\n\n", "\n")
        return f"{entry[0]}\n{textwrap.indent(words, '    ')}"

    return _BARE_ENTRY.sub(with_description, section)


def _listed(owner: type, names: Iterable[str]) -> list[str]:
    """Of `names`, those that `owner` documents, that a subclass adds, or that every object has."""
    shown = set(dir(object))
    for base in owner.__mro__:
        if sections := _MEMBER_SECTION.findall(inspect.cleandoc(base.__doc__ or "")):
            shown.update(_ENTRY.findall("".join(sections)))
            break
        shown.update(vars(base))
    else:
        return list(names)
    return [name for name in names if name in shown]


class ListsDocumented:
    """An object whose `dir` has the attributes and methods that its class's docstring lists."""

    def __dir__(self) -> list[str]:
        return _listed(type(self), super().__dir__())


class _ResultType(ABCMeta):
    def __dir__(cls) -> list[str]:
        return _listed(cls, super().__dir__())


class Result(ListsDocumented, metaclass=_ResultType):
    """The same for the class, which `help` reads. A widget's class must show traitlets all."""
