"""Recognise columns that are products or powers of others, and centre their ingredients.

They are recognised from the numbers, so a square made by hand counts like one in a formula.
"""

import itertools
import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from stewart_widgets.numerics.arrays import Floats, Positions
from stewart_widgets.numerics.model import ReducedModel
from stewart_widgets.numerics.reduction import Reduction, triangle

PROBES = 4
TOLERANCE = 1e-6
COLUMNS_AT_A_TIME = 32
# Among many indicators, a sparse one is the product of countless pairs by chance.
MOST_WAYS = 256

Powers = tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class Product:
    """A column equal to `multiple` times the columns `left` and `right`."""

    left: int
    right: int
    multiple: float


def products_in(
    model: ReducedModel, examples: Floats, rows: Iterable[Floats] | None
) -> dict[int, list[Product]]:
    """What holds in every row holds in the `examples`, so they only say where to look.

    All the `rows` then say what holds. If they cannot be read again, their means do.
    """
    sizes = np.hypot(model.means, model.spreads[: model.q] / np.sqrt(model.n))
    # A few rows rule out every product, unless a zero in them hides one.
    few = examples[: 2 * PROBES]
    if few.all() and not _find_products([few], sizes):
        return {}
    found = _find_products([examples], sizes)
    if len(examples) >= model.n:
        return found
    if all(column in (way.left, way.right) for column, ways in found.items() for way in ways):
        return {}
    return _confirmed_by_means(found, model, sizes) if rows is None else _find_products(rows, sizes)


def _find_products(blocks: Iterable[Floats], sizes: Floats) -> dict[int, list[Product]]:
    """Compare every column with every product of two, by a few random sums over the rows."""
    q = len(sizes)
    generator = np.random.default_rng(0)
    singles, pairs = np.zeros((PROBES, q)), np.zeros((PROBES, q, q))
    for block in blocks:
        scaled = block / sizes
        probes = generator.standard_normal((PROBES, len(block)))
        singles += probes @ scaled
        for probe, draws in enumerate(probes):
            pairs[probe] += (scaled.T * draws) @ scaled
    lefts, rights = np.nonzero(np.arange(q)[:, None] <= np.arange(q))
    sums = pairs.reshape(PROBES, -1).take(lefts * q + rights, axis=1)
    with np.errstate(divide="ignore", invalid="ignore"):
        keys = np.abs(sums[0]) / np.sqrt(np.einsum("ij,ij->j", sums, sums))
        wanted = np.abs(singles[0]) / np.linalg.norm(singles, axis=0)
    order = np.argsort(keys)
    spans = np.searchsorted(keys[order], wanted[:, None] + [-TOLERANCE, TOLERANCE])
    counts = np.minimum(spans[:, 1] - spans[:, 0], MOST_WAYS)
    squares = np.flatnonzero(lefts == rights)

    def candidates(column: int) -> Positions:
        """Its own square, which shows an indicator, is never cut from them."""
        own = order[spans[column, 0] :][: counts[column]]
        is_cut = len(own) == MOST_WAYS and squares[column] not in own
        return np.r_[squares[column], own[1:]] if is_cut else own

    found: dict[int, list[Product]] = {}
    for start in range(0, q, COLUMNS_AT_A_TIME):
        some = np.arange(start, min(start + COLUMNS_AT_A_TIME, q))
        if not counts[some].any():
            continue
        columns = np.repeat(some, counts[some])
        tried = np.concatenate([*map(candidates, some.tolist())])
        own, theirs = singles[:, columns], sums[:, tried]
        with np.errstate(divide="ignore", invalid="ignore"):
            ratios = (own * theirs).sum(axis=0) / (theirs * theirs).sum(axis=0)
        gaps = np.linalg.norm(own - ratios * theirs, axis=0)
        for at in np.flatnonzero(gaps < TOLERANCE * np.linalg.norm(own, axis=0)):
            column, left, right = int(columns[at]), int(lefts[tried[at]]), int(rights[tried[at]])
            multiple = ratios[at] * sizes[column] / sizes[left] / sizes[right]
            found.setdefault(column, []).append(Product(left, right, float(multiple)))
    return found


def _confirmed_by_means(
    products: dict[int, list[Product]], model: ReducedModel, sizes: Floats
) -> dict[int, list[Product]]:
    """Those of a sample's `products` that hold for the sum over all rows, which needs no pass."""
    means, root = model.means / sizes, np.sqrt(model.n)
    factor = model.reduction.factor[:, : model.q] / sizes / root

    def holds(column: int, way: Product) -> bool:
        mean = means[way.left] * means[way.right] + factor[:, way.left] @ factor[:, way.right]
        multiple = way.multiple * sizes[way.left] * sizes[way.right] / sizes[column]
        return bool(abs(multiple * mean - means[column]) < TOLERANCE / root)

    confirmed = {c: [way for way in ways if holds(c, way)] for c, ways in products.items()}
    return {column: ways for column, ways in confirmed.items() if ways}


def indicators_in(products: dict[int, list[Product]]) -> set[int]:
    """The columns that are their own squares."""
    return {c for c, ways in products.items() if any(w.left == w.right == c for w in ways)}


def monomials_in(products: dict[int, list[Product]], q: int) -> list[tuple[Powers, float]]:
    """Each column as a multiple of powers of columns that are not themselves products."""
    indicators = indicators_in(products)
    return [_monomial(column, products, indicators, ()) for column in range(q)]


def centre_ingredients(
    model: ReducedModel, centres: Floats, products: dict[int, list[Product]], fixed: set[int]
) -> tuple[list[int], ReducedModel] | None:
    """The columns worth centring, and the same model with its products rebuilt from them.

    Indicators and `fixed` columns are left alone, and so is one whose centring would change the
    model's fit because a lower-order term is absent.
    """
    monomials = monomials_in(products, model.q)
    position = {powers: column for column, (powers, _) in enumerate(monomials)}
    compound = [powers for powers, _ in monomials if sum(power for _, power in powers) > 1]
    centred = {base for powers in compound for base, _ in powers} - indicators_in(products) - fixed
    for powers in compound:
        for base, _ in powers:
            lower = tuple((b, k - (b == base)) for b, k in powers if k - (b == base))
            if lower not in position:
                centred.discard(base)
    if not centred:
        return None
    mixing = np.zeros((model.q, model.q))
    for column, (powers, multiple) in enumerate(monomials):
        choices = [range(power + 1) if base in centred else [power] for base, power in powers]
        for lowered in itertools.product(*choices):
            term = tuple((base, k) for (base, _), k in zip(powers, lowered, strict=True) if k)
            if term:
                source = column if term == powers else position[term]
                mixing[source, column] += (multiple / monomials[source][1]) * math.prod(
                    math.comb(power, k) * (-centres[base]) ** (power - k)
                    for (base, power), k in zip(powers, lowered, strict=True)
                )
    factor = triangle(model.reduction.factor[:, : model.q] @ mixing)
    reduction = Reduction(model.n, model.n, np.zeros(model.q), factor)
    return sorted(centred), replace(model, reduction=reduction)


def _monomial(
    column: int, products: dict[int, list[Product]], indicators: set[int], above: tuple[int, ...]
) -> tuple[Powers, float]:
    above = (*above, column)
    for way in products.get(column, []):
        if column not in indicators and way.left not in above and way.right not in above:
            powers: Counter[int] = Counter()
            multiple = way.multiple
            for part in (way.left, way.right):
                part_powers, part_multiple = _monomial(part, products, indicators, above)
                powers.update(dict(part_powers))
                multiple *= part_multiple
            capped = ((base, 1 if base in indicators else k) for base, k in powers.items())
            return tuple(sorted(capped)), multiple
    return ((column, 1),), 1.0
