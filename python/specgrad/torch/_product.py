"""The products of the chain rule, in which a vector's 0 gives 0 whatever it multiplies.

So an element that the loss does not use adds nothing, even if its partial derivative is not finite.
"""

import math
from collections.abc import Sequence

import torch
from torch import Tensor

from specgrad._native import is_tiny_and_between
from specgrad.torch._call import common_dtype, common_shape
from specgrad.torch._internals import are_plain
from specgrad.torch._operator import (
    Operator,
    Options,
    Tensors,
    Vectors,
    may_be_differentiated,
    total,
)


def may_not_be_finite(tensor: Tensor) -> bool:
    """A sum is far quicker than a masked fill, but to read it would wait for a GPU."""
    return not tensor.is_cpu or not (
        is_tiny_and_between(tensor, -math.inf, math.inf) or math.isfinite(tensor.sum().item())
    )


def clear_unused(product: Tensor, vector: Tensor) -> Tensor:
    """Mends a product with `vector` in place, inside an operator."""
    return product.masked_fill_(vector == 0, 0) if may_not_be_finite(product) else product


class _Product(Operator):
    """An operator, since a `where` would have no derivative in the vector at 0."""

    def allocate(self, tensors: Tensors, options: Options) -> list[Tensor]:
        return [tensors[1].new_empty(common_shape(*tensors), dtype=common_dtype(*tensors))]

    def fill(self, tensors: Tensors, options: Options, outputs: list[Tensor]) -> None:
        (vector, other), (product,) = tensors, outputs
        clear_unused(torch.mul(vector.to(product.dtype), other, out=product), vector)
        if options[0]:
            clear_unused(product, other)

    def _along(self, saved: Tensors, options: Options, changes: Vectors) -> Vectors:
        vector, other = saved
        in_vector = times(changes[0], other, are_vectors=options[0])
        return [in_vector, times(changes[1], vector, are_vectors=True)]

    def vjp(
        self, saved: Tensors, options: Options, grads: Vectors, wanted: Sequence[bool]
    ) -> Vectors:
        return self._along(saved, options, [grads[0] if w else None for w in wanted])

    def jvp(self, saved: Tensors, options: Options, tangents: Vectors) -> Vectors:
        return [total(*self._along(saved, options, tangents))]


_product = _Product("product", ["vector", "other"], ["bool are_vectors"]).op


def product(vector: Tensor, partial: Tensor, *, are_vectors: bool = False) -> Tensor:
    """With `are_vectors`, a 0 in either factor gives 0."""
    if not (are_vectors or may_be_differentiated()) and are_plain((vector, partial)):
        return clear_unused(vector * partial, vector)
    result: Tensor = _product(vector, partial, are_vectors)
    return result


def times(
    vector: Tensor | None, partial: Tensor | None, *, are_vectors: bool = False
) -> Tensor | None:
    if vector is None or partial is None:
        return None
    return product(vector, partial, are_vectors=are_vectors)
