"""One direction of a GRU layer, over all its steps, as one operator.

A tensor of rows holds one step after another. `sizes` says how many sequences reach each step, the
longest first, and is empty if all reach every step. The states lie in one such tensor, with a step
more in front: step t is between the states' steps t and t + 1, and goes from either to the other.
So the states are the *heads*, which come before a step, and each sequence's *end*, after its last.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor

from specgrad._native import call_on_rows
from specgrad.torch._call import check_one_device
from specgrad.torch._operator import Operator, Options, Tensors, Vectors
from specgrad.torch._product import may_not_be_finite


def _heads_and_ends(states: Tensor, batch: int, sizes: Sequence[int]) -> tuple[Tensors, Tensors]:
    """Views that make up each, in order."""
    lengths = [batch] if sizes else [states.shape[-2] - batch, batch]
    for size, following in zip(sizes, [*sizes, 0][1:], strict=True):
        lengths[-1] += following
        if following != size:
            lengths += [size - following, 0] if following else [size]
    pieces = states.split(lengths, -2)
    return pieces[::2], pieces[::-2]


def _first_states(states: Tensor, batch: int, sizes: Sequence[int], reverse: bool) -> Tensors:
    return _heads_and_ends(states, batch, sizes)[1] if reverse else [states[..., :batch, :]]


class _Step(NamedTuple):
    """Its count of rows, and the first of them in the gates, the old state and the new."""

    size: int
    gates: int
    old: int
    new: int


def _steps(rows: int, batch: int, sizes: Sequence[int], reverse: bool) -> list[_Step]:
    sizes = sizes or [batch] * (rows // max(batch, 1))
    steps, row, head = [], 0, 0
    for size in sizes:
        tail = batch + row
        steps.append(_Step(size, row, tail, head) if reverse else _Step(size, row, head, tail))
        row, head = row + size, tail
    return steps[::-1] if reverse else steps


def _stacked(tensors: Tensors) -> Tensors:
    """With the axes of vmap, if there are any, made one. Dense tensors stay views."""
    check_one_device(tensors)
    return [tensor.flatten(0, -3) if tensor.ndim > 3 else tensor for tensor in tensors]


def _product_adder(weight: Tensor) -> Callable[[Tensor, Tensor, Tensor], Tensor]:
    return Tensor.addmm_ if weight.ndim == 2 else Tensor.baddbmm_


class _Sweep(Operator):
    """The states, and the hidden gates, which only the derivative needs."""

    def allocate(self, tensors: Tensors, options: Options) -> list[Tensor]:
        input_gates, h = tensors[:2]
        *stack, batch, width = h.shape
        states = h.new_empty((*stack, batch + input_gates.shape[-2], width))
        return [states, h.new_empty(input_gates.shape)]

    def fill(self, tensors: Tensors, options: Options, outputs: list[Tensor]) -> None:
        sizes, reverse, name = options
        outputs[1].copy_(tensors[3])
        input_gates, h, weight, states, hidden_gates = _stacked([*tensors[:3], *outputs])
        batch = h.shape[-2]
        first = _first_states(states, batch, sizes, reverse)
        for place, given in zip(first, h.split([f.shape[-2] for f in first], -2), strict=True):
            place.copy_(given)

        inputs = [input_gates, hidden_gates, None, None, states]
        cell = partial(call_on_rows, "gru_cell_forward", (name, ()), inputs, [states])
        add_product, weight = _product_adder(weight), weight.mT
        for size, gates, old, new in _steps(input_gates.shape[-2], batch, sizes, reverse):
            add_product(hidden_gates.narrow(-2, gates, size), states.narrow(-2, old, size), weight)
            cell(size, gates, gates, old, new)

    def saved(self, tensors: Tensors, outputs: Tensors) -> Tensors:
        return [tensors[0], tensors[2], *outputs]

    def vjp(
        self, saved: Tensors, options: Options, grads: Vectors, wanted: Sequence[bool]
    ) -> Vectors:
        (input_gates, _, states, _), (sizes, reverse, _) = saved, options
        batch, width = states.shape[-2] - input_gates.shape[-2], input_gates.shape[-1]
        of_cells, of_states = _sweep_backward(*saved, grads[0], *options)
        of_hidden = of_cells[..., width : 2 * width]
        of_h = of_weight = None
        if wanted[1]:
            of_h = torch.cat(list(_first_states(of_states, batch, sizes, reverse)), -2)
        if wanted[2]:
            heads = _heads_and_ends(states, batch, sizes)[0]
            old = states[..., batch:, :] if reverse else torch.cat(list(heads), -2)
            of_weight = of_hidden.mT @ old
        return of_cells[..., :width], of_h, of_weight, of_hidden if wanted[3] else None


class _SweepBackward(Operator):
    """Side by side, each cell's gradients in both gates and the old state; and the states' own."""

    def allocate(self, tensors: Tensors, options: Options) -> list[Tensor]:
        input_gates, _, states = tensors[:3]
        width = 2 * input_gates.shape[-1] + states.shape[-1]
        return [states.new_empty((*input_gates.shape[:-1], width)), states.new_empty(states.shape)]

    def fill(self, tensors: Tensors, options: Options, outputs: list[Tensor]) -> None:
        """As clear_unused does, a CPU mends the gradients only once they prove to need it."""
        if tensors[0].is_cpu:
            self._run(_stacked([*tensors, *outputs]), options, mends=False)
        if may_not_be_finite(outputs[0]):
            self._run(_stacked([*tensors, *outputs]), options, mends=True)

    def _run(self, tensors: Tensors, options: Options, *, mends: bool) -> None:
        input_gates, weight, states, hidden_gates, upstream, of_cells, of_states = tensors
        sizes, reverse, name = options
        rows, width = input_gates.shape[-2:]
        of_states.copy_(upstream)
        of_input, of_hidden, of_old = of_cells.tensor_split([width, 2 * width], -1)
        by_unit = of_cells.unflatten(-1, (7, states.shape[-1])).movedim(-2, 0)

        inputs = [input_gates, hidden_gates, None, None, states, of_states]
        outputs = [of_input, of_hidden, None, None, of_old]
        cell = partial(call_on_rows, "gru_cell_backward", (name, ()), inputs, outputs)
        add_product = _product_adder(weight)
        for size, gates, old, new in _steps(rows, states.shape[-2] - rows, sizes, reverse)[::-1]:
            cell(size, gates, gates, old, new, gates, gates, gates)
            if mends:
                unused = of_states.narrow(-2, new, size).logical_not()
                by_unit.narrow(-2, gates, size).masked_fill_(unused, 0)
            total = of_states.narrow(-2, old, size).add_(of_old.narrow(-2, gates, size))
            add_product(total, of_hidden.narrow(-2, gates, size), weight)


_OPTIONS = ("int[] sizes", "bool reverse", "str name")
_PAIR = "(Tensor, Tensor)"
_sweep = _Sweep("gru_sweep", ["input_gates", "h", "weight", "bias"], _OPTIONS, _PAIR).op
_sweep_backward = _SweepBackward(
    "gru_sweep_backward",
    ["input_gates", "weight", "states", "hidden_gates", "upstream"],
    _OPTIONS,
    _PAIR,
).op


def sweep(
    input_gates: Tensor,
    h: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    sizes: Sequence[int],
    reverse: bool,
    name: str,
) -> tuple[Tensor, Tensor]:
    """The rows of the output, and the last states. Both are copies, free to be modified."""
    bias = h.new_zeros(()) if bias is None else bias
    states, _ = _sweep(input_gates, h, weight, bias, sizes, reverse, name)
    batch = h.shape[0]
    heads, ends = _heads_and_ends(states, batch, sizes)
    if reverse:
        return torch.cat(list(heads)), states[:batch].clone()
    return states[batch:].clone(), torch.cat(list(ends))
