"""Merges the axes of operands that have more of them than the library takes."""

import math
from collections.abc import Sequence


def merge_axes(
    shape: Sequence[int],
    strides: Sequence[Sequence[int]],
    most: int,
    *,
    keep_order: bool = False,
) -> tuple[list[int], list[int]]:
    """An order for the axes of `shape`, and at most `most` extents to reshape them to.

    `strides` has a row for each operand, the output's last. The reshape is a view of every operand
    if there is such a way. Otherwise it is to a single axis, and may copy.
    """
    order = list(range(len(shape)))
    if not keep_order:
        order.sort(key=lambda axis: -abs(strides[-1][axis]))
    extents: list[int] = []
    outer = None
    for axis in order:
        if shape[axis] == 1:
            continue
        if outer is not None and all(row[outer] == row[axis] * shape[axis] for row in strides):
            extents[-1] *= shape[axis]
        else:
            extents.append(shape[axis])
        outer = axis
    return order, extents if len(extents) <= most else [math.prod(shape)]
