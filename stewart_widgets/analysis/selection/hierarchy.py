"""Which terms must stay for as long as another does."""

import re
from collections.abc import Iterator

import lazy_loader
import numpy as np

from stewart_widgets.inputs.design import Design
from stewart_widgets.numerics.products import indicators_in

scipy = lazy_loader.load("scipy")

Holds = dict[str, set[str]]

COPY = 1e-12
_POWER = re.compile(r"\*\*|\b(square|power|pow)\(")


def _written(design: Design) -> Iterator[tuple[str, str]]:
    """An interaction holds its parts, and a power its variables, as the formula writes them."""
    structure = design.structure
    for whole, own in structure.items():
        is_power = any(_POWER.search(factor) for factor in own.factors)
        if len(own.factors) > 1 or is_power:
            for part, other in structure.items():
                if {*other.factors} < {*own.factors} or (is_power and part in own.variables):
                    yield whole, part


def _first_copies(design: Design) -> list[int]:
    """For each column, the first that differs from it only in its origin or units."""
    unit = design.model.slope_columns
    return (np.abs(unit.T @ unit) > 1 - COPY).argmax(axis=0).tolist()


def _found(design: Design) -> Iterator[tuple[str, str]]:
    """A column that is the product of two others holds them, whoever made it.

    Of a part's copies only the first is held, so that the rest can go.
    """
    if not (products := design.products):
        return
    owners = {j: term for term, columns in design.terms.items() for j in columns}
    first, indicators = _first_copies(design), indicators_in(products)
    for column, ways in products.items():
        pairs = {frozenset((first[way.left], first[way.right])) for way in ways}
        pairs = {pair for pair in pairs if first[column] not in pair}
        # Among many indicators some are products by chance, and then mostly in several ways.
        if len(pairs) == 1 or column not in indicators:
            yield from ((owners[column], owners[part]) for pair in pairs for part in pair)


def holds_in(design: Design) -> Holds:
    """For each interaction or power, the terms that it is made of."""
    pairs = {(whole, part) for whole, part in (*_written(design), *_found(design)) if whole != part}
    if not pairs:
        return {}
    position = {term: k for k, term in enumerate(design.terms)}
    graph = np.zeros((len(position),) * 2, dtype=bool)
    for whole, part in pairs:
        graph[position[whole], position[part]] = True
    # With ±1 codes, or a ratio, each is the product of the others: the later one yields.
    ring = scipy.sparse.csgraph.connected_components(graph, connection="strong")[1]
    holds: Holds = {}
    for whole, part in pairs:
        if ring[position[whole]] != ring[position[part]] or position[whole] > position[part]:
            holds.setdefault(whole, set()).add(part)
    return holds
