"""Operators that draw the variate from which a distribution with a location is built."""

from collections.abc import Sequence

import torch
from torch import Tensor

from specgrad._catalogue import CALLS
from specgrad.torch._call import common_dtype, widened
from specgrad.torch._draw import Draw, Source, of_shape, position
from specgrad.torch._operator import Options, Tensors, Vectors
from specgrad.torch._partial_ops import Gradient, Hessian
from specgrad.torch._product import times


class _OneVariate(Draw):
    """Gives the last output of sg_FAMILY_sample, in f32 or f64."""

    def __init__(self, family: str) -> None:
        row = CALLS[f"{family}_sample"]
        super().__init__(family, list(row.inputs), row.name)
        self._skipped = [None] * (len(row.outputs) - 1)

    def __call__(self, parameters: Tensors, shape: Sequence[int], source: Source) -> Tensor:
        device = parameters[0].device
        key, seed, offset = position(source, device)
        variate: Tensor = self.op(*parameters, of_shape(shape, device), key, seed, offset, ())[0]
        return variate

    def allocate(self, tensors: Tensors, options: Options) -> list[Tensor]:
        *parameters, like, _ = tensors
        return [parameters[0].new_empty(like.shape, dtype=widened(common_dtype(*parameters)))]

    def places(self, outputs: Tensors) -> Vectors:
        return [*self._skipped, *outputs]


class _Level(_OneVariate):
    """The log of a uniform probability, which does not move with the parameters."""

    def jvp(self, saved: Tensors, options: Options, tangents: Vectors) -> Vectors:
        return [torch.zeros_like(saved[-1])]


class _Standard(_OneVariate):
    """A draw with one shape, in which its slope is sg_FAMILY_grad."""

    def __init__(self, family: str) -> None:
        super().__init__(family)
        name = f"{family}_grad"
        self._slope = Gradient(name, Hessian(f"{family}_sample"), name, list(CALLS[name].inputs))

    def _moved(self, saved: Tensors, vector: Tensor | None) -> Tensor | None:
        shape, x = saved
        return None if vector is None else times(vector, self._slope((x, shape), (), [True])[0])

    def vjp(
        self, saved: Tensors, options: Options, grads: Vectors, wanted: Sequence[bool]
    ) -> Vectors:
        return [self._moved(saved, grads[0]), None, None]

    def jvp(self, saved: Tensors, options: Options, tangents: Vectors) -> Vectors:
        return [self._moved(saved, tangents[0])]


student_t = _Standard("student_t")
von_mises = _Standard("von_mises")
truncated_normal_level = _Level("truncated_normal")
