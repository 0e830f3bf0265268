"""Operators for the calls that give a value and its first partial derivatives."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import torch
from torch import Tensor

from specgrad.torch import _autocast as autocast
from specgrad.torch._call import call, common_shape, widened
from specgrad.torch._operator import (
    Operator,
    Options,
    Tensors,
    Vectors,
    may_be_differentiated,
    total,
)
from specgrad.torch._product import product, times
from specgrad.torch._pull_back import PullBack, new_derivatives

# Gives, from the arguments and the options, a function for each block (i, j) of the Hessian with
# i <= j. That multiplies a vector by the block, which is symmetric. A block left out is zero.
Block: TypeAlias = Callable[[Tensor], Tensor]
Hessian: TypeAlias = Callable[..., dict[tuple[int, int], Block]]


def scattered(wanted: Sequence[bool], tensors: Sequence[Tensor]) -> list[Tensor | None]:
    """The tensors in the wanted places, and None in the others."""
    remaining = iter(tensors)
    return [next(remaining) if is_wanted else None for is_wanted in wanted]


class Partials(Operator):
    """The wanted ones of a call's outputs that are each a derivative in one of its arguments.

    `skipped` outputs come before them in the call. They are never narrower than f32.
    """

    def __init__(
        self,
        name: str,
        entry: str,
        tensors: Sequence[str],
        options: Sequence[str] = (),
        *,
        skipped: int = 0,
        rows: bool = False,
    ) -> None:
        # torch.jit.trace cannot record a list of bools.
        super().__init__(name, tensors, [*options, "int[] wanted"], "Tensor[]")
        self._entry = entry
        self._skipped = [None] * skipped
        self._rows = rows

    def __call__(
        self, tensors: Sequence[Tensor], options: Options, wanted: Sequence[bool]
    ) -> Vectors:
        return scattered(wanted, self.op(*tensors, *options, [int(w) for w in wanted]))

    def allocate(self, tensors: Tensors, options: Options) -> list[Tensor]:
        return [result for result in new_derivatives(tensors, options[-1]) if result is not None]

    def fill(self, tensors: Tensors, options: Options, outputs: list[Tensor]) -> None:
        places = [*self._skipped, *scattered(options[-1], outputs)]
        call(self._entry, options, tensors, places, self._rows)


class _Gradient(Partials):
    hessian: Hessian

    def _product(
        self, saved: Tensors, options: Options, vectors: Vectors, wanted: Sequence[bool]
    ) -> Vectors:
        """In f64, since the blocks' terms cancel."""
        blocks = self.hessian(*[tensor.double() for tensor in saved], *options[:-1])

        def term(i: int, j: int) -> Tensor | None:
            block, vector = blocks.get((min(i, j), max(i, j))), vectors[j]
            if block is None or vector is None:
                return None
            vector = vector.double().expand(common_shape(*saved))
            return block(vector) if self._rows else product(vector, block(vector.new_ones(())))

        return [
            total(*(term(i, j) for j in range(len(saved)))) if is_wanted else None
            for i, is_wanted in enumerate(wanted)
        ]

    def vjp(
        self, saved: Tensors, options: Options, grads: Vectors, wanted: Sequence[bool]
    ) -> Vectors:
        remaining = iter(grads)
        vectors = [next(remaining) if was_wanted else None for was_wanted in options[-1]]
        return self._product(saved, options, vectors, wanted)

    def jvp(self, saved: Tensors, options: Options, tangents: Vectors) -> Vectors:
        products = self._product(saved, options, tangents, options[-1])
        return [
            saved[0].new_zeros(()) if tangent is None else tangent
            for tangent, wanted in zip(products, options[-1], strict=True)
            if wanted
        ]


class Differentiable(Operator):
    """The library's sg_NAME. With `rows`, its value lacks the arguments' last axis.

    With `autocasts` it is at least f32 under CUDA's autocast, as PyTorch's counterpart is.
    """

    def __init__(
        self,
        name: str,
        hessian: Hessian,
        tensors: Sequence[str],
        options: Sequence[str] = (),
        *,
        rows: bool = False,
        autocasts: bool = False,
    ) -> None:
        options = [f"int {option}" for option in options]
        super().__init__(name, tensors, [*options, "ScalarType dtype"])
        self.rows = rows
        self._autocasts = autocasts
        self.gradient = _Gradient(f"{name}_gradient", name, tensors, options, skipped=1, rows=rows)
        self.gradient.hessian = hessian
        # See sg_impl_chained. The last gradient is the one in the kept logs.
        self.pull_back = PullBack(
            f"{name}_pull_back",
            tensors,
            ["upstream", "kept_logs"],
            options,
            entry=f"{name}_chained",
            skipped=1,
            rows=rows,
        )

    def __call__(self, *arguments: Any) -> Tensor:
        """Takes the tensors, the options, and the value's dtype."""
        value: Tensor = self.op(*arguments[:-1], self.dtype_for(arguments[0], arguments[-1]))
        return value

    def dtype_for(self, argument: Tensor, dtype: torch.dtype) -> torch.dtype:
        return widened(dtype) if self._autocasts and autocast.wants_f32(argument) else dtype

    def allocate(self, tensors: Tensors, options: Options) -> list[Tensor]:
        shape = common_shape(*tensors)
        return [tensors[0].new_empty(shape[:-1] if self.rows else shape, dtype=options[-1])]

    def fill(self, tensors: Tensors, options: Options, outputs: list[Tensor]) -> None:
        places = [*outputs, *[None] * len(tensors)]
        call(self.name, options, tensors, places, self.rows)

    def vjp(
        self, saved: Tensors, options: Options, grads: Vectors, wanted: Sequence[bool]
    ) -> Vectors:
        (grad,) = grads
        assert grad is not None
        if self.rows:
            grad = grad.unsqueeze(-1)
        if not may_be_differentiated():
            return self.pull_back((*saved, grad, None), options[:-1], (*wanted, False))[:-1]
        return [times(grad, partial) for partial in self.gradient(saved, options[:-1], wanted)]

    def jvp(self, saved: Tensors, options: Options, tangents: Vectors) -> Vectors:
        partials = self.gradient(saved, options[:-1], [dot is not None for dot in tangents])
        result = total(*map(times, tangents, partials))
        return [result.sum(-1) if self.rows and result is not None else result]
