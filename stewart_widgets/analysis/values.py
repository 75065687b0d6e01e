"""Keep a result from being changed through the values that it hands out."""

import copy
from collections.abc import Callable
from typing import Any, Generic, TypeVar, overload

Value = TypeVar("Value")


class unshared(property, Generic[Value]):
    """A property that is computed once, and of which each caller gets a copy."""

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        super().__init__(compute)
        self._compute, self.__doc__ = compute, compute.__doc__

    @overload
    def __get__(self, result: None, owner: type, /) -> "unshared[Value]": ...
    @overload
    def __get__(self, result: object, owner: type | None = None, /) -> Value: ...
    def __get__(self, result: Any, owner: type | None = None, /) -> Any:
        if result is None:
            return self
        stored, key = vars(result), f"_{self._compute.__name__}"
        if key not in stored:
            stored[key] = self._compute(result)
        value = stored[key]
        # pandas' own copy is deep too, and far quicker.
        return copy.deepcopy(value) if isinstance(value, list | dict) else value.copy()
