"""Names short enough to draw, that still tell their variables apart."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from stewart_widgets.formatting.text import printable
from stewart_widgets.inputs.design import Design
from stewart_widgets.views.naming import Labels, Naming

LONGEST_LABEL = 20
# Names that a user has chosen are given more room.
LONGEST_CHOSEN = 44


def labelled(design: Design, names: Iterable[str], labels: Labels | None) -> list[str]:
    """With `labels`, the names as a paper's table prints them; else as the model has them."""
    return list(names if labels is None else map(Naming(labels, design), names))


def drawn(
    design: Design, names: Iterable[str], labels: Labels | None, most: int = LONGEST_LABEL
) -> list[str]:
    """`labelled`, then `shortened`."""
    return shortened(labelled(design, names, labels), most if labels is None else LONGEST_CHOSEN)


def shortened(names: Sequence[str], most: int = LONGEST_LABEL) -> list[str]:
    """Each name in at most `most` letters, and no two alike.

    >>> shortened(["household_rent_adjusted", "household_food_adjusted", "age"], 12)
    ['househ…rent…', 'househ…food…', 'age']
    """
    whole = [printable(name) for name in names]
    # A label that lost its start gets back as much of it as there is room for.
    labels = [
        name[: most - len(label)] + label if label.startswith("…") and label != name else label
        for name, label in zip(whole, _distinct(whole, most), strict=True)
    ]
    counts = Counter(labels)
    return [
        label if counts[label] == 1 else f"{_clipped(label, most - 3)} {number}"
        for number, label in enumerate(labels, 1)
    ]


def _clipped(name: str, most: int) -> str:
    """The middle goes, since the ends tell a factor's levels apart."""
    return name if len(name) <= most else f"{name[: most // 2]}…{name[1 - (most + 1) // 2 :]}"


def _distinct(names: list[str], most: int) -> list[str]:
    """Long names that start alike lose the words that they share."""
    labels = [_clipped(name, most) for name in names]
    families: dict[str, list[int]] = {}
    for place, name in enumerate(names):
        if len(name) > most:
            families.setdefault(name[: most // 2], []).append(place)
    for places in families.values():
        family = [names[place] for place in places]
        own = _without_shared_ends(family, most) if len(set(family)) > 1 else family
        if sum(map(len, own)) < sum(map(len, family)):
            for place, label in zip(places, _distinct(own, most), strict=True):
                labels[place] = label
    return labels


def _without_shared_ends(names: list[str], most: int) -> list[str]:
    start = _shared_start(names, most)
    end = _shared_start([name[start:][::-1] for name in names], most)
    return ["…" * (start > 0) + name[start : len(name) - end] + "…" * (end > 0) for name in names]


def _shared_start(names: list[str], most: int) -> int:
    """Its length, less a part of a word and less all that would leave a name empty."""
    shared = os.path.commonprefix([name[:-1] for name in names])  # noqa: RUF071
    words = len(re.sub(r"[^\W_]*$", "", shared))
    length = max(words, len(shared) - most // 3)
    return length if length > 1 else 0
