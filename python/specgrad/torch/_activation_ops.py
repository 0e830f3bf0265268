"""Operators for the activations, PReLU, gated products and the GRU cell."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import torch
from torch import Tensor

from specgrad._native import MAX_DIMS, call_at_once
from specgrad.torch._call import call, common_dtype, common_shape, widened
from specgrad.torch._internals import autograd_function, is_plain_thread
from specgrad.torch._operator import (
    Operator,
    Options,
    Tensors,
    Vectors,
    may_be_differentiated,
    total,
)
from specgrad.torch._product import clear_unused, may_not_be_finite, product, times

Context: TypeAlias = Any  # autograd's, which takes any attribute

_ACTIVATION = ("str name", "float[] parameters")


def _like(*tensors: Tensor, dtype: torch.dtype | None = None) -> Tensor:
    """A result, in the first tensor's memory format if it can have that."""
    shape, dtype = common_shape(*tensors), dtype or common_dtype(*tensors)
    if shape == tensors[0].shape:
        return torch.empty_like(tensors[0], dtype=dtype)
    return tensors[0].new_empty(shape, dtype=dtype)


def _scaled(
    op: Callable[..., Tensor], x: Tensor, factor: Tensor | None, options: Options
) -> Tensor | None:
    return None if factor is None else op(x, factor, *options)


class _Elementwise(Operator):
    def allocate(self, tensors: Tensors, options: Options) -> list[Tensor]:
        return [_like(*tensors)]


class _Activation(_Elementwise):
    """f(x)"""

    def fill(self, tensors: Tensors, options: Options, outputs: list[Tensor]) -> None:
        call("activation_forward", options, tensors, outputs)

    def vjp(
        self, saved: Tensors, options: Options, grads: Vectors, wanted: Sequence[bool]
    ) -> Vectors:
        return [_slope(*saved, *grads, *options)]

    def jvp(self, saved: Tensors, options: Options, tangents: Vectors) -> Vectors:
        return [_slope(*saved, *tangents, *options)]


def activation(x: Tensor, name: str, parameters: Sequence[float]) -> Tensor:
    """PyTorch's own is so brief that Operator's generality would cost half as much again. So plain
    tensors take one native call each way, and the autograd node is attached afterwards."""
    options = name, parameters
    outputs = is_plain_thread() and call_at_once("activation_forward", options, (x,), (True,))
    if outputs:
        y: Tensor = _attach(x, (options, *outputs)) if x.requires_grad else outputs[0]
    else:
        y = _activation(x, name, parameters)
    return y


def _plain_forward(ctx: Context, x: Tensor, done: tuple[Options, Tensor]) -> Tensor:
    ctx.options, y = done
    ctx.save_for_backward(x)
    ctx.set_materialize_grads(False)
    return y


def _plain_backward(ctx: Context, dy: Tensor | None) -> Vectors:
    (x,) = ctx.saved_tensors
    is_lean = dy is not None and is_plain_thread() and not torch.is_grad_enabled()
    outputs = is_lean and call_at_once("activation_backward", ctx.options, (x, None, dy), (True,))
    if dy is None or not outputs:
        return _scaled(_slope, x, dy, ctx.options), None
    return clear_unused(outputs[0], dy), None


_attach = autograd_function("Activation", forward=_plain_forward, backward=_plain_backward)


class _Slope(_Elementwise):
    """dy f'(x)"""

    def fill(self, tensors: Tensors, options: Options, outputs: list[Tensor]) -> None:
        x, dy = tensors
        call("activation_backward", options, [x, None, dy], outputs)
        clear_unused(outputs[0], dy)

    def vjp(
        self, saved: Tensors, options: Options, grads: Vectors, wanted: Sequence[bool]
    ) -> Vectors:
        (x, dy), (grad,) = saved, grads
        return [
            _curvature(x, times(dy, grad, are_vectors=True), *options) if wanted[0] else None,
            _slope(x, grad, *options) if wanted[1] else None,
        ]

    def jvp(self, saved: Tensors, options: Options, tangents: Vectors) -> Vectors:
        (x, dy), (x_dot, dy_dot) = saved, tangents
        through_x = _curvature(x, times(dy, x_dot, are_vectors=True), *options)
        return [total(through_x, _scaled(_slope, x, dy_dot, options))]


class _Curvature(_Elementwise):
    """f''(x)"""

    def fill(self, tensors: Tensors, options: Options, outputs: list[Tensor]) -> None:
        (x,) = tensors
        call("activation_backward2", options, [x, x.new_ones(())], outputs)

    def vjp(
        self, saved: Tensors, options: Options, grads: Vectors, wanted: Sequence[bool]
    ) -> Vectors:
        return self.jvp(saved, options, grads)

    def jvp(self, saved: Tensors, options: Options, tangents: Vectors) -> Vectors:
        # By name, since _third_derivative.py composes it from this file's operators.
        third = torch.ops.specgrad.activation_third_derivative(*saved, *options)
        return [times(tangents[0], third)]


def derivative(order: int, x: Tensor, *options: object) -> Tensor:
    """f(x), f'(x) or f''(x)"""
    factors = [x.new_ones(())] if order == 1 else []
    passes: tuple[Callable[..., Tensor], ...] = activation, _slope, _second_derivative
    return passes[order](x, *factors, *options)


def _curvature(x: Tensor, dy: Tensor | None, *options: object) -> Tensor | None:
    """dy stays outside the operator, so that a Hessian-vector product can differentiate in it."""
    return None if dy is None else product(dy, _second_derivative(x.to(widened(x.dtype)), *options))


def _prelu_vjp(x: Tensor, slope: Tensor, dy: Tensor | None) -> Vectors:
    """Each is also the tangent of PReLU along dy in that argument."""
    if dy is None:
        return None, None
    positive = x > 0
    return torch.where(positive, dy, product(dy, slope)), torch.where(positive, 0, product(dy, x))


class _Prelu(_Elementwise):
    def allocate(self, tensors: Tensors, options: Options) -> list[Tensor]:
        return [_like(*tensors, dtype=tensors[0].dtype)]

    def fill(self, tensors: Tensors, options: Options, outputs: list[Tensor]) -> None:
        call("prelu_forward", (), tensors, outputs)

    def vjp(
        self, saved: Tensors, options: Options, grads: Vectors, wanted: Sequence[bool]
    ) -> Vectors:
        if may_be_differentiated() or saved[0].ndim > MAX_DIMS:
            return _prelu_vjp(saved[0], saved[1], grads[0])
        fused: Vectors = _prelu_backward(*saved, *grads)
        return fused

    def jvp(self, saved: Tensors, options: Options, tangents: Vectors) -> Vectors:
        (x, slope), (x_dot, slope_dot) = saved, tangents
        return [total(_prelu_vjp(x, slope, x_dot)[0], _prelu_vjp(x, slope, slope_dot)[1])]


class _PreluBackward(Operator):
    def allocate(self, tensors: Tensors, options: Options) -> list[Tensor]:
        x, slope, _ = tensors
        return [_like(*tensors, dtype=x.dtype), slope.new_empty(slope.shape)]

    def fill(self, tensors: Tensors, options: Options, outputs: list[Tensor]) -> None:
        x, slope, dy = tensors
        # The slope's gradient is a sum, so it cannot be mended afterwards.
        x = x.masked_fill(dy == 0, 0) if may_not_be_finite(x) else x
        call("prelu_backward", (), [x, slope, dy], outputs)
        clear_unused(outputs[0], dy)


class _Gated(_Elementwise):
    """f(a) b"""

    def fill(self, tensors: Tensors, options: Options, outputs: list[Tensor]) -> None:
        call("gated_forward", options, tensors, outputs)

    def vjp(
        self, saved: Tensors, options: Options, grads: Vectors, wanted: Sequence[bool]
    ) -> Vectors:
        if may_be_differentiated():
            return self._along(saved, options, [*grads, *grads])
        fused: Vectors = _gated_backward(*saved, *grads, *options)
        return fused

    def jvp(self, saved: Tensors, options: Options, tangents: Vectors) -> Vectors:
        return [total(*self._along(saved, options, tangents))]

    def _along(self, saved: Tensors, options: Options, changes: Vectors) -> Vectors:
        """Composed, since the fused backward has no derivatives."""
        a, b = saved
        in_a = _scaled(_slope, a, times(changes[0], b), options)
        return [in_a, times(changes[1], activation(a.to(widened(common_dtype(a, b))), *options))]


class _GatedBackward(Operator):
    def allocate(self, tensors: Tensors, options: Options) -> list[Tensor]:
        return [_like(*tensors), _like(*tensors)]

    def fill(self, tensors: Tensors, options: Options, outputs: list[Tensor]) -> None:
        call("gated_backward", options, tensors, outputs)
        for output in outputs:
            clear_unused(output, tensors[2])


class _GruCell(Operator):
    """The gates come with their biases, which the matrix products add at no cost."""

    def allocate(self, tensors: Tensors, options: Options) -> list[Tensor]:
        h = tensors[2]
        return [h.new_empty(h.shape, dtype=common_dtype(*tensors))]

    def fill(self, tensors: Tensors, options: Options, outputs: list[Tensor]) -> None:
        inputs = [*tensors[:2], None, None, tensors[2]]
        call("gru_cell_forward", (*options, ()), inputs, outputs, True)

    def vjp(
        self, saved: Tensors, options: Options, grads: Vectors, wanted: Sequence[bool]
    ) -> Vectors:
        fused: Vectors = _gru_cell_backward(*saved, *grads, *options)
        return fused


class _GruCellBackward(Operator):
    def allocate(self, tensors: Tensors, options: Options) -> list[Tensor]:
        return [tensor.new_empty(tensor.shape) for tensor in tensors[:3]]

    def fill(self, tensors: Tensors, options: Options, outputs: list[Tensor]) -> None:
        inputs = [*tensors[:2], None, None, *tensors[2:]]
        gradients = [*outputs[:2], None, None, outputs[2]]
        call("gru_cell_backward", (*options, ()), inputs, gradients, True)
        dh_next = tensors[3]
        for gates in outputs[:2]:
            clear_unused(gates.unflatten(-1, (3, dh_next.shape[-1])), dh_next.unsqueeze(-2))
        clear_unused(outputs[2], dh_next)


_PAIR = "(Tensor, Tensor)"
_CELL = ("input_gates", "hidden_gates", "h")

_activation = _Activation("activation", ["x"], _ACTIVATION).op
_slope = _Slope("activation_backward", ["x", "dy"], _ACTIVATION).op
_second_derivative = _Curvature("activation_second_derivative", ["x"], _ACTIVATION).op
prelu = _Prelu("prelu", ["x", "slope"]).op
_prelu_backward = _PreluBackward("prelu_backward", ["x", "slope", "dy"], (), _PAIR).op
gated = _Gated("gated", ["a", "b"], _ACTIVATION).op
_gated_backward = _GatedBackward("gated_backward", ["a", "b", "dy"], _ACTIVATION, _PAIR).op
gru_cell = _GruCell("gru_cell", _CELL, ["str name"]).op
_gru_cell_backward = _GruCellBackward(
    "gru_cell_backward", [*_CELL, "dh_next"], ["str name"], "(Tensor, Tensor, Tensor)"
).op
