"""The random part of an exercise."""

import hashlib
import json
import math
import threading
from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np
import pandas as pd

from stewart_widgets.classroom.questions import Choice
from stewart_widgets.numerics.arrays import Floats

Item = TypeVar("Item")

# None of these is mistaken for a digit or for another letter.
LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ"
DECIMALS = 3


class _Stream(threading.local):
    """Seeding a RandomState is far quicker than making one, and a class needs thousands."""

    def __init__(self) -> None:
        # numpy promises never to change the streams of RandomState, unlike those of Generator.
        self.random = np.random.RandomState()


_STREAM = _Stream()


class Draw:
    """Random values that follow from a stable hash of `parts`, until the thread's next `Draw`."""

    def __init__(self, parts: Sequence[str], *, marked: bool) -> None:
        digest = hashlib.sha256(json.dumps(list(parts)).encode()).digest()
        self._random = _STREAM.random
        self._random.seed(np.frombuffer(digest, "<u4"))
        self._marked = marked

    def between(self, low: float, high: float, digits: int = 3) -> float:
        """Log-uniform, since answers are compared by their ratio, and rounded for printing."""
        value = math.exp(self._random.uniform(math.log(low), math.log(high)))
        return float(f"{value:.{digits}g}")

    def whole(self, low: int, high: int) -> int:
        return int(self._random.randint(low, high + 1, dtype=np.int32))

    def shuffled(self, items: Sequence[Item]) -> list[Item]:
        return [items[position] for position in self._random.permutation(len(items))]

    def one_of(self, items: Sequence[Item]) -> Item:
        return items[self.whole(0, len(items) - 1)]

    def correlation(self, least_vif: float, most_vif: float) -> float:
        """The correlation of two predictors, spread evenly over the logarithm of their VIF."""
        return round(math.sqrt(1 - 1 / self.between(least_vif, most_vif, 6)), 4)

    def scores(self, n: int, columns: int) -> Floats:
        """Columns with mean 0, variance 1 and correlation 0 *in the sample*.

        Data mixed from them have exactly the intended structure, so nobody draws an easy case.
        """
        normal = self._random.standard_normal((n, columns))
        basis, triangle = np.linalg.qr(normal - normal.mean(axis=0))
        return basis * np.sign(np.diag(triangle)) * math.sqrt(n)

    def measured(self, columns: Mapping[str, Floats], cv: tuple[float, float]) -> pd.DataFrame:
        """Each column in units of its own, with a coefficient of variation in the range `cv`."""
        values = {}
        for name in sorted(columns):
            spread, column = self.between(2, 12), columns[name]
            values[name] = spread * (column / column.std() + 1 / self.between(*cv))
        return pd.DataFrame(np.column_stack([*values.values()]).round(DECIMALS), columns=[*values])

    def choice(self, name: str, prompt: str, right: str, wrong: Mapping[str, str]) -> Choice:
        """`wrong` maps each other option to its reply; it may list the right one too.

        Marked versions take their letters from the whole alphabet, so that a neighbour's letter
        is right once in 23 times and not once in four. The book's version takes its order from
        its words, so that the order can be changed without changing its data.
        """
        texts = self.shuffled(sorted({right, *wrong}))
        if not self._marked:
            texts.sort(key=lambda text: hashlib.sha256(f"{prompt} {text}".encode()).digest())
        letters = sorted((self.shuffled(LETTERS) if self._marked else LETTERS)[: len(texts)])
        options = dict(zip(letters, texts, strict=True))
        replies = {letter: wrong[text] for letter, text in options.items() if text != right}
        return Choice(name, prompt, options, replies, letters[texts.index(right)])
