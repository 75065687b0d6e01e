"""Cross-products of tall, narrow blocks, cut into the shapes that BLAS multiplies fastest."""

from functools import cache

import numpy as np

from stewart_widgets.numerics.arrays import Floats
from stewart_widgets.numerics.threads import blas

# On these processors OpenBLAS has faster kernels for general products of up to 10⁶ terms.
WITH_SMALL_KERNELS = {"SkylakeX", "Cooperlake", "SapphireRapids"}
# For rows of up to so many columns, the height of a piece that is as small as that.
PIECE_ROWS = {44: 512, 62: 256}


@cache
def _has_small_kernels() -> bool:
    return any(each.get("architecture") in WITH_SMALL_KERNELS for each in blas().info())


def _stacks(rows: Floats, height: int) -> list[Floats]:
    """One call multiplies a whole stack of pieces, and other threads can run meanwhile."""
    whole = len(rows) - len(rows) % height
    parts = filter(len, (rows[:whole], rows[whole:]))
    return [part.reshape(-1, min(height, len(part)), part.shape[1]) for part in parts]


def cross(left: Floats, right: Floats, height: int) -> Floats:
    """left'·right, added up over pieces of this `height`."""
    pairs = zip(_stacks(left, height), _stacks(right, height), strict=True)
    return np.asarray(sum((one.mT @ other).sum(axis=0) for one, other in pairs))


def gram(rows: Floats, height: int, whitening: Floats | None = None) -> Floats:
    """At least the upper triangle of z'z, where z is `rows` times any `whitening`."""
    width = rows.shape[1]
    small = [piece for most, piece in PIECE_ROWS.items() if width <= most and _has_small_kernels()]
    products = np.zeros((width, width))
    for stack in _stacks(rows, small[0] if small else height):
        if whitening is not None:
            stack = stack @ whitening
        if small:
            # Operands of unlike shape get the general product, and not the symmetric one.
            products[:, 1:] += (stack.mT @ stack[..., 1:]).sum(axis=0)
            products[0, 0] += np.vecdot(stack[..., 0], stack[..., 0]).sum()
        elif len(stack) == 1:
            products += np.dot(stack[0].T, stack[0])  # on a narrow block, @ would keep the GIL
        else:
            products += (stack.mT @ stack).sum(axis=0)
    return products
