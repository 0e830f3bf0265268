"""The operator for lgamma and its derivatives."""

from collections.abc import Sequence

import torch
from torch import Tensor

from specgrad.torch._call import call, widened
from specgrad.torch._operator import Operator, Options, Tensors, Vectors
from specgrad.torch._product import times

_DERIVATIVES = ("lgamma", "digamma", "trigamma", "tetragamma")


class _Lgamma(Operator):
    def allocate(self, tensors: Tensors, options: Options) -> list[Tensor]:
        if not 0 <= options[0] < len(_DERIVATIVES):
            raise NotImplementedError("derivatives of gammaln past the third are not implemented")
        return [torch.empty_like(tensors[0])]

    def fill(self, tensors: Tensors, options: Options, outputs: list[Tensor]) -> None:
        call(_DERIVATIVES[options[0]], (), tensors, outputs)

    def vjp(
        self, saved: Tensors, options: Options, grads: Vectors, wanted: Sequence[bool]
    ) -> Vectors:
        return self.jvp(saved, options, grads)

    def jvp(self, saved: Tensors, options: Options, tangents: Vectors) -> Vectors:
        x = saved[0]
        return [times(tangents[0], lgamma_derivative(x.to(widened(x.dtype)), options[0] + 1))]


_lgamma = _Lgamma("lgamma", ["x"], ["int derivative"]).op


def lgamma_derivative(x: Tensor, order: int) -> Tensor:
    result: Tensor = _lgamma(x, order)
    return result
