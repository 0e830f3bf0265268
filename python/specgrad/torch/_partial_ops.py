"""Operators for the calls that give a value, and its first and second partial derivatives."""

import itertools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

import torch
from torch import Tensor

from specgrad import _native
from specgrad._catalogue import CALLS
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

# How an operator declares the options of a call.
_OPTIONS = {
    _native.OPTIONS_NONE: [],
    _native.OPTIONS_VARIATE: ["int variate"],
    _native.OPTIONS_TAIL: ["int tail", "int variate"],
    _native.OPTIONS_PLAIN_TAIL: ["int tail"],
}


def row_sum(x: Tensor) -> Tensor:
    return x.sum(-1, keepdim=True)


def sum_of_others(x: Tensor) -> Tensor:
    """For each component of a row. To subtract it from the row's sum would cancel."""
    padded = torch.nn.functional.pad(x, (1, 1))
    return padded.cumsum(-1)[..., :-2] + padded.flip(-1).cumsum(-1).flip(-1)[..., 2:]


class Block(NamedTuple):
    """The second derivatives in a pair of arguments. Only rows have any `between` components."""

    within: Tensor
    between: Tensor | None = None

    def times(self, vector: Tensor) -> Tensor:
        if self.between is None:
            return product(vector, self.within)
        others = sum_of_others(vector.double().expand_as(self.within))
        return product(vector, self.within) + product(others, self.between)


Pair: TypeAlias = tuple[int, int]
Blocks: TypeAlias = dict[Pair, Block]
# Third derivatives that are not zero, under the sorted places of their arguments
Thirds: TypeAlias = dict[tuple[int, ...], Tensor]


def scattered(wanted: Sequence[bool], tensors: Vectors) -> list[Tensor | None]:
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


class Hessian(Partials):
    """The library's sg_NAME_hessian. If it has none, to use this raises.

    Its own derivatives are those that `thirds` composes, from the tensors and the options. Along
    rows those are taken in one component, and `shared_thirds` are added in any three.
    """

    thirds: Callable[..., Thirds] | None = None
    shared_thirds: Callable[..., Thirds] | None = None
    has_thirds_without_x = True

    def __init__(self, name: str) -> None:
        self._of = name
        self._pairs: list[tuple[int, ...]] = []
        if call := CALLS.get(f"{name}_hessian"):
            self._pairs += itertools.combinations_with_replacement(range(len(call.inputs)), 2)
            rows = call.kind == _native.KIND_ROW_HESSIAN
            super().__init__(
                call.name, call.name, [*call.inputs], _OPTIONS[call.options], rows=rows
            )

    def at(self, pairs: Sequence[Pair], tensors: Tensors, options: Options) -> Blocks:
        """A pair may be in either order. In f64, where a small vector can outweigh a vast block."""
        if not self._pairs:
            raise NotImplementedError(f"the second derivatives of {self._of} are not implemented")
        needed = sorted({(min(pair), max(pair)) for pair in pairs})
        if not needed:
            return {}
        width = 1 + self._rows
        wanted = [int(pair in needed) for pair in self._pairs for _ in range(width)]
        results = self.op(*(tensor.double() for tensor in tensors), *options, wanted)
        blocks = {p: Block(*results[width * n : width * (n + 1)]) for n, p in enumerate(needed)}
        return {pair: blocks[min(pair), max(pair)] for pair in pairs}

    def _composed(self, saved: Tensors, options: Options) -> tuple[Thirds, Thirds]:
        if self.thirds is None:
            raise NotImplementedError(f"the third derivatives of {self._of} are not implemented")
        arguments = (*torch.broadcast_tensors(*saved), *options[:-1])
        return self.thirds(*arguments), self.shared_thirds(*arguments) if self.shared_thirds else {}

    def _outputs_of(self, options: Options) -> list[tuple[tuple[int, ...], bool]]:
        """Each output's pair, and whether it is the one `within`."""
        kinds = (True, False) if self._rows else (True,)
        return list(itertools.compress(itertools.product(self._pairs, kinds), options[-1]))

    def _term(
        self, thirds: tuple[Thirds, Thirds], places: Sequence[int], is_within: bool, vector: Tensor
    ) -> Tensor | None:
        """An output's Jacobian in an argument is symmetric, so this serves both modes."""
        key = tuple(sorted(places))
        if key[0] > 0 and not self.has_thirds_without_x:
            raise NotImplementedError(
                f"the third derivatives of {self._of} in its shapes alone are not implemented"
            )
        own, shared = (table.get(key) for table in thirds)
        in_any = None if shared is None else product(row_sum(vector), shared).expand_as(vector)
        return total(times(vector, own) if is_within else None, in_any)

    def vjp(
        self, saved: Tensors, options: Options, grads: Vectors, wanted: Sequence[bool]
    ) -> Vectors:
        thirds = self._composed(saved, options)
        outputs = zip(self._outputs_of(options), grads, strict=True)
        given = [(*output, grad) for output, grad in outputs if grad is not None]
        return [
            total(*(self._term(thirds, (*pair, k), within, grad) for pair, within, grad in given))
            if w
            else None
            for k, w in enumerate(wanted)
        ]

    def jvp(self, saved: Tensors, options: Options, tangents: Vectors) -> Vectors:
        thirds, shape = self._composed(saved, options), common_shape(*saved)
        given = [(k, dot.expand(shape)) for k, dot in enumerate(tangents) if dot is not None]
        zero = saved[0].new_zeros(())
        return [
            total(zero, *(self._term(thirds, (*pair, k), is_within, dot) for k, dot in given))
            for pair, is_within in self._outputs_of(options)
        ]


class Gradient(Partials):
    """Partials whose own derivatives come from a Hessian."""

    def __init__(self, name: str, hessian: Hessian, *arguments: Any, **keywords: Any) -> None:
        super().__init__(name, *arguments, **keywords)
        self.hessian = hessian

    def jacobian(self, pairs: Sequence[Pair], tensors: Tensors, options: Options) -> Blocks:
        """At (i, j), the derivative of partial i in argument j. One that is left out is zero."""
        return self.hessian.at(pairs, tensors, options)

    def vjp(
        self, saved: Tensors, options: Options, grads: Vectors, wanted: Sequence[bool]
    ) -> Vectors:
        vectors = {i: v for i, v in enumerate(scattered(options[-1], grads)) if v is not None}
        pairs = [(i, j) for i in vectors for j, is_wanted in enumerate(wanted) if is_wanted]
        blocks = self.jacobian(pairs, saved, options[:-1])
        return [
            total(*(blocks[i, j].times(v) for i, v in vectors.items() if (i, j) in blocks))
            if is_wanted
            else None
            for j, is_wanted in enumerate(wanted)
        ]

    def jvp(self, saved: Tensors, options: Options, tangents: Vectors) -> Vectors:
        vectors = {j: dot for j, dot in enumerate(tangents) if dot is not None}
        outputs = [i for i, is_wanted in enumerate(options[-1]) if is_wanted]
        blocks = self.jacobian(list(itertools.product(outputs, vectors)), saved, options[:-1])
        products = (
            total(*(blocks[i, j].times(v) for j, v in vectors.items() if (i, j) in blocks))
            for i in outputs
        )
        return [saved[0].new_zeros(()) if result is None else result for result in products]


class Differentiable(Operator):
    """The library's sg_NAME. On rows, its value lacks the arguments' last axis.

    With `autocasts` it is at least f32 under CUDA's autocast, as PyTorch's counterpart is.
    """

    def __init__(self, name: str, *, autocasts: bool = False) -> None:
        tensors, options = list(CALLS[name].inputs), _OPTIONS[CALLS[name].options]
        super().__init__(name, tensors, [*options, "ScalarType dtype"])
        self.rows = rows = CALLS[name].kind == _native.KIND_ROW_GRADED
        self._autocasts = autocasts
        self.hessian = Hessian(name)
        self.gradient = Gradient(
            f"{name}_gradient", self.hessian, name, tensors, options, skipped=1, rows=rows
        )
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
