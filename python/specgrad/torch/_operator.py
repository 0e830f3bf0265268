"""Registers a call of the library as an operator in `torch.ops.specgrad`.

torch.library.custom_op fails under torch.func.grad, gives zeros in forward mode, and adds Python
frames that a small call cannot afford. So the dispatcher's kernels are written here.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import torch
from torch import Tensor

from specgrad.torch import _internals as internals
from specgrad.torch import _onnx as onnx
from specgrad.torch._call import check_one_device

Tensors: TypeAlias = Sequence[Tensor]
Options: TypeAlias = Sequence[Any]
# Where each argument has the axis of vmap, if it has.
Axes: TypeAlias = Sequence[int | None]
# None stands for zeros.
Vectors: TypeAlias = Sequence[Tensor | None]

_LIBRARY = torch.library.Library("specgrad", "DEF")


def compose(name: str, schema: str, function: Callable[..., object]) -> None:
    """Registers an operator that is made of others."""
    _LIBRARY.define(name + schema)
    _LIBRARY.impl(name, function, "CompositeImplicitAutograd")


def may_be_differentiated() -> bool:
    return torch.is_grad_enabled() or internals.is_in_forward_mode()


def total(*terms: Tensor | None) -> Tensor | None:
    result = None
    for term in terms:
        if term is not None:
            result = term if result is None else result + term
    return result


class Operator:
    """A pure function. Its arguments are `tensors` first, and then `options`.

    A subclass says how to allocate and fill the outputs, and may give derivatives. Those are
    written with operators, so they can be traced, batched and differentiated in turn.
    """

    def __init__(
        self,
        name: str,
        tensors: Sequence[str],
        options: Sequence[str] = (),
        returns: str = "Tensor",
    ) -> None:
        self.name = name
        self._count = len(tensors)
        self._returns = returns
        declared = [tensor if " " in tensor else f"Tensor {tensor}" for tensor in tensors]
        _LIBRARY.define(
            f"{name}({', '.join([*declared, *options])}) -> {returns}",
            tags=(torch.Tag.pt2_compliant_tag, torch.Tag.needs_exact_strides),
        )
        self._registered = getattr(torch.ops.specgrad, name).default
        self._plain_node, self._node = self._autograd_functions()
        _LIBRARY.impl(name, self._compute, "CPU")
        _LIBRARY.impl(name, self._compute, "CUDA")
        _LIBRARY.impl(name, self._autograd_kernel, "Autograd", with_keyset=True)
        torch.library.register_fake(f"specgrad::{name}", self._fake, lib=_LIBRARY)
        torch.library.register_vmap(f"specgrad::{name}", self._vmap, lib=_LIBRARY)

    def op(self, *arguments: Any) -> Any:
        """Calls the operator. If the dispatcher has nothing to decide, its cost is saved."""
        tensors = arguments[: self._count]
        if internals.are_plain(tensors):
            return self.on_plain(tensors, arguments[self._count :])
        if not torch.compiler.is_dynamo_compiling() and onnx.is_exporting():
            return onnx.in_stock_operations(self.name, *arguments)
        return self._registered(*arguments)

    def on_plain(self, tensors: Tensors, options: Options) -> Any:
        """The same, for a caller that has asked are_plain."""
        if torch.is_grad_enabled() and internals.any_requires_grad(*tensors):
            return self._plain_node(options, *tensors)
        return self._packed(self._outputs(tensors, options))

    def allocate(self, tensors: Tensors, options: Options) -> list[Tensor]:
        raise NotImplementedError

    def fill(self, tensors: Tensors, options: Options, outputs: list[Tensor]) -> None:
        raise NotImplementedError

    def saved(self, tensors: Tensors, outputs: Tensors) -> Tensors:
        """What the derivatives need."""
        return tensors

    def vjp(
        self, saved: Tensors, options: Options, grads: Vectors, wanted: Sequence[bool]
    ) -> Vectors:
        """The tensors' gradients. Autograd sums them over broadcast axes, and casts them."""
        raise NotImplementedError(f"the derivative of specgrad::{self.name} is not implemented")

    def jvp(self, saved: Tensors, options: Options, tangents: Vectors) -> Vectors:
        """The outputs' tangents, which are broadcast and cast afterwards."""
        raise NotImplementedError(f"forward mode is not implemented for specgrad::{self.name}")

    def batched(self, tensors: Tensors, options: Options, axes: Axes, size: int) -> object:
        """The result under vmap, batch first. The library broadcasts, so that is one more axis."""
        return self.op(*with_batch_axis(tensors, axes, size), *options)

    def _vmap(self, info: Any, axes: Axes, *arguments: Any) -> tuple[object, int]:
        count = self._count
        return self.batched(arguments[:count], arguments[count:], axes, info.batch_size), 0

    def _packed(self, outputs: Sequence[Tensor]) -> Any:
        if self._returns == "Tensor":
            return outputs[0]
        return list(outputs) if self._returns == "Tensor[]" else tuple(outputs)

    def _fake(self, *arguments: Any) -> Any:
        tensors, options = arguments[: self._count], arguments[self._count :]
        check_one_device(tensors)
        return self._packed(self.allocate(tensors, options))

    def _outputs(self, tensors: Tensors, options: Options) -> list[Tensor]:
        outputs = self.allocate(tensors, options)
        self.fill(tensors, options, outputs)
        return outputs

    def _compute(self, *arguments: Any) -> Any:
        return self._packed(self._outputs(arguments[: self._count], arguments[self._count :]))

    def _redispatch(self, keys: Any, grad_mode: bool, arguments: Sequence[Any]) -> Sequence[Tensor]:
        """A Function turns both modes off, but the transforms below this one need them."""
        with torch.set_grad_enabled(grad_mode), internals.forward_mode_enabled():
            result = internals.redispatch(self._registered, keys, arguments)
        return [result] if isinstance(result, Tensor) else list(result)

    def _autograd_functions(self) -> tuple[Any, Any]:
        """The `apply` of one for plain tensors, and of one for the dispatcher."""

        def plain_forward(ctx: Any, options: Options, *tensors: Tensor) -> Any:
            outputs = self.allocate(tensors, options)
            self.fill(tensors, options, outputs)
            ctx.save_for_backward(*self.saved(tensors, outputs))
            ctx.set_materialize_grads(False)
            ctx.options = options
            return outputs[0] if self._returns == "Tensor" else tuple(outputs)

        def forward(ctx: Any, call: tuple[Any, bool, tuple[Any, ...]], *tensors: Tensor) -> Any:
            keys, grad_mode, options = call
            outputs = self._redispatch(keys, grad_mode, (*tensors, *options))
            saved = self.saved(tensors, outputs)
            ctx.save_for_backward(*saved)
            ctx.save_for_forward(*saved)
            ctx.layouts = [(output.shape, output.dtype) for output in outputs]
            ctx.set_materialize_grads(False)
            ctx.options = options
            return tuple(outputs)

        def backward(ctx: Any, *grads: Tensor | None) -> Vectors:
            for grad in grads:
                if grad is not None:
                    wanted = ctx.needs_input_grad[1:]
                    return None, *self.vjp(ctx.saved_tensors, ctx.options, grads, wanted)
            return (None,) * (1 + self._count)

        def jvp(ctx: Any, _: None, *tangents: Tensor | None) -> Vectors:
            # With forward mode off, as it is here, an outer jvp would silently see a constant.
            with internals.forward_mode_enabled():
                saved: Any = [t if t is None else internals.primal(t) for t in ctx.saved_tensors]
                results = self.jvp(saved, ctx.options, tangents)
                return tuple(
                    None if result is None else result.to(dtype).expand(shape).contiguous()
                    for result, (shape, dtype) in zip(results, ctx.layouts, strict=True)
                )

        name = self.name.title().replace("_", "")
        return (
            internals.autograd_function(name, forward=plain_forward, backward=backward),
            internals.autograd_function(name, forward=forward, backward=backward, jvp=jvp),
        )

    def _autograd_kernel(self, keys: Any, *arguments: Any) -> Any:
        if onnx.is_exporting():
            return onnx.in_stock_operations(self.name, *arguments)
        call = keys & internals.BELOW_AUTOGRAD, torch.is_grad_enabled(), arguments[self._count :]
        with internals.single_level_functions():
            return self._packed(self._node(call, *arguments[: self._count]))


def with_batch_axis(tensors: Vectors, axes: Axes, size: int) -> list[Any]:
    """Views with vmap's axis first, and axes of 1 after it so that they broadcast as before."""
    batched = {
        i: tensor.expand(size, *tensor.shape) if axis is None else tensor.movedim(axis, 0)
        for i, (tensor, axis) in enumerate(zip(tensors, axes, strict=False))
        if tensor is not None
    }
    ndim = max(tensor.ndim for tensor in batched.values())
    aligned = {i: t[(slice(None), *[None] * (ndim - t.ndim))] for i, t in batched.items()}
    return [aligned.get(i) for i in range(len(tensors))]
