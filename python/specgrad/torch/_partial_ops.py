"""Operators for the calls that give a value and its first partial derivatives."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import torch
from torch import Tensor

from specgrad._library import CData, X, lib
from specgrad.torch import _autocast as autocast
from specgrad.torch._call import call, common_dtype, common_shape, widened
from specgrad.torch._internals import are_plain
from specgrad.torch._operator import (
    Operator,
    Options,
    Tensors,
    Vectors,
    may_be_differentiated,
    total,
)
from specgrad.torch._product import product, times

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
        function: str,
        tensors: Sequence[str],
        options: Sequence[str] = (),
        *,
        skipped: int = 0,
        rows: bool = False,
    ) -> None:
        # torch.jit.trace cannot record a list of bools.
        super().__init__(name, tensors, [*options, "int[] wanted"], "Tensor[]")
        self._function = function
        self._skipped = [None] * skipped
        self._rows = rows

    def __call__(
        self, tensors: Sequence[Tensor], options: Options, wanted: Sequence[bool]
    ) -> Vectors:
        return scattered(wanted, self.op(*tensors, *options, [int(w) for w in wanted]))

    def allocate(self, tensors: Tensors, options: Options) -> list[Tensor]:
        shape, dtype = common_shape(*tensors), widened(common_dtype(*tensors))
        return [tensors[0].new_empty(shape, dtype=dtype) for wanted in options[-1] if wanted]

    def fill(self, tensors: Tensors, options: Options, outputs: list[Tensor]) -> None:
        places = [*self._skipped, *scattered(options[-1], outputs)]
        call(getattr(lib, self._function), options[:-1], tensors, places, self._rows)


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
        call_id: int,
        hessian: Hessian,
        tensors: Sequence[str],
        options: Sequence[str] = (),
        *,
        rows: bool = False,
        autocasts: bool = False,
    ) -> None:
        options = [f"int {option}" for option in options]
        super().__init__(name, tensors, [*options, "ScalarType dtype"])
        self._rows = rows
        self._id = call_id
        self._autocasts = autocasts
        self.gradient = _Gradient(
            f"{name}_gradient", f"sg_{name}", tensors, options, skipped=1, rows=rows
        )
        self.gradient.hessian = hessian

    def __call__(self, *arguments: Any) -> Tensor:
        """Takes the tensors, the options, and the value's dtype."""
        value: Tensor = self.op(*arguments[:-1], self.dtype_for(arguments[0], arguments[-1]))
        return value

    def dtype_for(self, argument: Tensor, dtype: torch.dtype) -> torch.dtype:
        return widened(dtype) if self._autocasts and autocast.wants_f32(argument) else dtype

    def chained(
        self,
        inputs: Tensors,
        options: Options,
        outputs: Vectors,
        *,
        upstream: Tensor | None = None,
        kept_logs: Tensor | None = None,
        residual: Tensor | None = None,
    ) -> None:
        """sg_impl_chained. `options` are the call's own."""
        tail, variate = [lib.SG_CDF, X][: 2 - len(options)] + list(options)

        def function(context: CData, *views: CData) -> int:
            status: int = lib.sg_impl_chained(context, self._id, tail, variate, views)
            return status

        call(function, (), [*inputs, upstream, kept_logs], [*outputs, residual], self._rows)

    def pull_back(
        self,
        inputs: Tensors,
        options: Options,
        grad: Tensor,
        wanted: Sequence[bool],
        kept_logs: Tensor | None = None,
        wants_residual: bool = False,
    ) -> Vectors:
        """A backward pass on plain tensors, in one call. The gradient in the logs comes last."""
        *slopes, residual = scattered(
            [*wanted, wants_residual], self.gradient.allocate(inputs, [[*wanted, wants_residual]])
        )
        upstream = grad.unsqueeze(-1) if self._rows else grad
        self.chained(
            inputs,
            options,
            [None, *slopes],
            upstream=upstream,
            kept_logs=kept_logs,
            residual=residual,
        )
        return [*slopes, residual]

    def allocate(self, tensors: Tensors, options: Options) -> list[Tensor]:
        shape = common_shape(*tensors)
        return [tensors[0].new_empty(shape[:-1] if self._rows else shape, dtype=options[-1])]

    def fill(self, tensors: Tensors, options: Options, outputs: list[Tensor]) -> None:
        places = [*outputs, *[None] * len(tensors)]
        call(getattr(lib, f"sg_{self.name}"), options[:-1], tensors, places, self._rows)

    def vjp(
        self, saved: Tensors, options: Options, grads: Vectors, wanted: Sequence[bool]
    ) -> Vectors:
        (grad,) = grads
        assert grad is not None
        if not may_be_differentiated() and are_plain((*saved, grad)):
            return self.pull_back(saved, options[:-1], grad, wanted)[:-1]
        if self._rows:
            grad = grad.unsqueeze(-1)
        return [times(grad, partial) for partial in self.gradient(saved, options[:-1], wanted)]

    def jvp(self, saved: Tensors, options: Options, tangents: Vectors) -> Vectors:
        partials = self.gradient(saved, options[:-1], [dot is not None for dot in tangents])
        result = total(*map(times, tangents, partials))
        return [result.sum(-1) if self._rows and result is not None else result]
