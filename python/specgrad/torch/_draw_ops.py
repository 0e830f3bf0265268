"""Operators that draw.

They are pure functions of a seed and an offset. Fresh randomness comes from a `key`, which
torch.randint draws and the library adds to the offset. So PyTorch's own rules for random
operators hold, in compiled code, under vmap, in checkpoints and in CUDA graphs.
"""

import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import torch
from torch import Tensor

from specgrad._library import checked_uint64, generator, lib
from specgrad.torch._call import call, common_dtype, common_shape, widened
from specgrad.torch._clamps import FLOORS, POSITIVE, SIMPLEX, UNIT_INTERVAL, Range
from specgrad.torch._kept_logs import keep, may_keep, new_sample, scaled_logs
from specgrad.torch._operator import (
    Axes,
    Operator,
    Options,
    Tensors,
    Vectors,
    compose,
    total,
    with_batch_axis,
)
from specgrad.torch._partial_ops import Partials
from specgrad.torch._product import may_not_be_finite, times, times_into

# The generator, the seed and the offset of rsample.
Source: TypeAlias = tuple[torch.Generator | None, int | None, int]

_UINT64 = 2**64 - 1


def _signed(name: str, value: int) -> int:
    """An operator's integers are signed."""
    value = checked_uint64(name, value)
    return value - 2**64 if value >= 2**63 else value


class _Draw(Operator):
    """Gives the unclamped logs (for Beta, logits) in f32 or f64, and then x if `with_x`.

    They have the shape of `like`. torch.jit.trace can record neither a list of symbolic sizes nor,
    with plain ones, a size that varies. Along `shared_axes`, which vmap adds, every member is drawn
    from the same random numbers. With `keeps`, x keeps its logs.
    """

    range: Range

    def __init__(self, family: str, parameters: Sequence[str]) -> None:
        tensors = [*parameters, "like", "Tensor? key"]
        options = ["SymInt seed", "SymInt offset", "int[] shared_axes", "bool keeps", "bool with_x"]
        super().__init__(f"{family}_draw", tensors, options, "Tensor[]")
        self._function = getattr(lib, f"sg_{family}_sample")
        # Programs that torch.export has stored may call it with a size.
        declared = ", ".join(f"Tensor {parameter}" for parameter in parameters)
        source = "Tensor? key, SymInt[] size, SymInt seed, SymInt offset, bool with_x"
        compose(f"{family}_sample", f"({declared}, {source}) -> Tensor[]", self._sized)

    def _sized(self, *arguments: Any) -> list[Tensor]:
        *parameters, key, shape, seed, offset, with_x = arguments
        like = torch.empty((), device=parameters[0].device).expand(shape)
        outputs: list[Tensor] = self.op(
            *parameters, like, key, seed, offset, [], may_keep(), with_x
        )
        return outputs[:2]

    def __call__(
        self, parameters: Sequence[Tensor], shape: Sequence[int], source: Source, with_x: bool
    ) -> list[Tensor]:
        stream, seed, offset = source
        device = parameters[0].device
        if seed is None:
            if stream is None:
                key = torch.randint(2**63 - 1, (), device=device)
            else:
                key = torch.randint(2**63 - 1, (), generator=stream, device=stream.device)
                key = key.to(device, non_blocking=key.is_cpu)
        elif stream is None:
            key = None
        else:
            raise ValueError("give a generator or a seed, not both")
        seed = 0 if seed is None else _signed("seed", seed)
        offset = 0 if offset == 0 else _signed("offset", offset)
        return self._sized(*parameters, key, shape, seed, offset, with_x)

    def allocate(self, tensors: Tensors, options: Options) -> list[Tensor]:
        *parameters, like, _ = tensors
        dtype = common_dtype(*parameters)
        logs = parameters[0].new_empty(like.shape, dtype=widened(dtype))
        return [logs, new_sample(logs, dtype)] if options[-1] else [logs]

    def saved(self, tensors: Tensors, outputs: Tensors) -> Tensors:
        return [*tensors[:-2], *outputs]

    def draw(
        self, shapes: Sequence[Tensor], key: Tensor | None, options: Options, outputs: Tensors
    ) -> None:
        logs, x = outputs[0], outputs[1] if options[-1] else None
        if key is not None and (key.dtype, key.ndim, key.device) != (torch.int64, 0, logs.device):
            raise ValueError("key: must be an int64 scalar, on the parameters' device")
        seed, offset, shared_axes, *rest = options
        if shared_axes:
            *others, axis = shared_axes
            members = [t.expand(logs.shape).unbind(axis) for t in (*shapes, *outputs)]
            for member in zip(*members, strict=True):
                inner = (seed, offset, others, *rest)
                self.draw(member[: len(shapes)], key, inner, member[len(shapes) :])
            return
        state = generator(seed & _UINT64, offset & _UINT64, 0 if key is None else key.data_ptr())
        rows = self.range == SIMPLEX
        call(self._function, [state], shapes, [x, logs], rows, keep_order=True)

    def fill(self, tensors: Tensors, options: Options, outputs: list[Tensor]) -> None:
        self.draw(tensors[:-2], tensors[-1], options, outputs)
        self.keep(tensors, options, outputs)

    def batched(self, tensors: Tensors, options: Options, axes: Axes, size: int) -> object:
        arguments, key = with_batch_axis(tensors[:-1], axes, size), tensors[-1]
        seed, offset, shared_axes, *rest = options
        # Different keys ask only for independent draws, which one key gives the whole batch.
        if (key_axis := axes[len(arguments)]) is not None:
            key = key.select(key_axis, 0)
        shared_axes = [0] * (key_axis is None) + [axis + 1 for axis in shared_axes]
        return self.op(*arguments, key, seed, offset, shared_axes, *rest)

    def keep(self, parameters: Tensors, options: Options, outputs: Tensors) -> None:
        *_, keeps, with_x = options
        if keeps and with_x:
            rate = parameters[1] if self.range == POSITIVE else None
            keep(outputs[1], outputs[0], self.range, rate)

    def times_slope(self, vector: Tensor | None, logs: Tensor, x: Tensor) -> Tensor | None:
        """Takes a gradient from x to its log, or a tangent from the log to x."""
        return None if vector is None else times(vector, self.range.slope(logs, x.dtype, x))

    def through_logs(self, grads: Vectors, logs: Tensor, plain: Tensors) -> Tensor | None:
        return total(grads[0], *(self.times_slope(grads[1], logs, x) for x in plain))


class _Gamma(_Draw):
    """The logs are those of the draws at rate 1, which the gradient starts from.

    x comes twice. The backward needs it, and PyTorch lets a Gamma sample be modified before that.
    """

    range = POSITIVE

    def allocate(self, tensors: Tensors, options: Options) -> list[Tensor]:
        logs, *plain = super().allocate(tensors, options)
        return [logs, *plain, *map(torch.empty_like, plain)]

    def saved(self, tensors: Tensors, outputs: Tensors) -> Tensors:
        return [*tensors[:2], outputs[0], *outputs[2:]]

    def fill(self, tensors: Tensors, options: Options, outputs: list[Tensor]) -> None:
        a, rate, _, key = tensors
        logs, *plain = outputs
        wide = [x if x.itemsize > 2 else torch.empty_like(logs) for x in plain[1:]]
        self.draw([a], key, options, [logs, *wide])
        if plain:
            sample, spare = plain
            scaled = _scale(wide[0], logs, rate).clamp_(*self.range.clamps(spare.dtype))
            sample.data.copy_(spare.copy_(scaled))
        self.keep(tensors, options, outputs)

    def _times_slope(self, vector: Tensor | None, saved: Tensors) -> Tensor | None:
        _, rate, logs, x = saved
        # A wide x stands for its own slope, and its logs only tell how tiny the shape is.
        return self.times_slope(vector, logs if x.itemsize > 2 else scaled_logs(logs, rate), x)

    def vjp(
        self, saved: Tensors, options: Options, grads: Vectors, wanted: Sequence[bool]
    ) -> Vectors:
        a, rate, logs, *plain = saved
        through_x = self._times_slope(total(*grads[1:]), saved) if plain else None
        slope = _gamma_log_grad((logs, a), (), [True])[0] if wanted[0] else None
        grad_a = times_into(total(grads[0], through_x), slope)
        grad_rate = times(through_x, _log_slope(rate)) if wanted[1] else None
        return [grad_a, grad_rate, None, None]

    def jvp(self, saved: Tensors, options: Options, tangents: Vectors) -> Vectors:
        (a, rate, logs, *plain), (a_dot, rate_dot, *_) = saved, tangents
        slope = None if a_dot is None else _gamma_log_grad((logs, a), (), [True])[0]
        of_logs = torch.zeros_like(logs) if a_dot is None else times(a_dot, slope)
        if not plain:
            return [of_logs]
        of_x = self._times_slope(total(of_logs, times(rate_dot, _log_slope(rate))), saved)
        return [of_logs, of_x, of_x]


def _log_slope(rate: Tensor) -> Tensor:
    """d log x / d rate"""
    return -1 / rate.to(widened(rate.dtype))


def _scale(standard: Tensor, logs: Tensor, rate: Tensor) -> Tensor:
    """Divides draws by the rate, in place."""
    floor = FLOORS[standard.dtype]
    if standard.is_cpu and standard.numel() > 0 and standard.min().item() > 2 * floor:
        return standard.div_(rate)
    # A small rate can lift a clamped draw above the floor, so the clamp is undone from the log.
    # This factor is exactly 1 for a draw that is clear of the floor.
    least = math.log(2 * torch.finfo(logs.dtype).tiny)
    return standard.div_(rate).mul_((logs - math.log(floor)).clamp_(least, 0).exp_())


class _Beta(_Draw):
    range = UNIT_INTERVAL

    def vjp(
        self, saved: Tensors, options: Options, grads: Vectors, wanted: Sequence[bool]
    ) -> Vectors:
        a, b, logits, *plain = saved
        grad = self.through_logs(grads, logits, plain)
        slopes = _beta_logit_grad((logits, a, b), (), wanted[:2])
        return [*(times_into(grad, slope) for slope in slopes), None, None]

    def jvp(self, saved: Tensors, options: Options, tangents: Vectors) -> Vectors:
        a, b, logits, *plain = saved
        slopes = _beta_logit_grad((logits, a, b), (), [dot is not None for dot in tangents[:2]])
        of_logits = total(*map(times, tangents, slopes))
        return [of_logits, *(self.times_slope(of_logits, logits, x) for x in plain)]


class _Dirichlet(_Draw):
    range = SIMPLEX

    def vjp(
        self, saved: Tensors, options: Options, grads: Vectors, wanted: Sequence[bool]
    ) -> Vectors:
        alpha, logs, *plain = saved
        grad = self.through_logs(grads, logs, plain)
        return [_dirichlet_log_backward(logs, alpha, grad), None, None]


class _DirichletBackward(Operator):
    def allocate(self, tensors: Tensors, options: Options) -> list[Tensor]:
        return [tensors[0].new_empty(common_shape(*tensors))]

    def fill(self, tensors: Tensors, options: Options, outputs: list[Tensor]) -> None:
        (logs, alpha, grad), (grad_alpha,) = tensors, outputs
        # At a subnormal shape, even the log overflows.
        logs = logs.clamp(min=torch.finfo(logs.dtype).min) if may_not_be_finite(logs) else logs
        call(lib.sg_dirichlet_log_backward, (), [logs, alpha, grad], outputs, rows=True)
        if may_not_be_finite(grad_alpha):
            grad_alpha.masked_fill_((grad == 0).all(-1, keepdim=True), 0)


gamma = _Gamma("gamma", ["a", "rate"])
beta = _Beta("beta", ["a", "b"])
dirichlet = _Dirichlet("dirichlet", ["alpha"])

_gamma_log_grad = Partials("gamma_log_grad", "sg_gamma_log_grad", ["log_x", "a"])
_beta_logit_grad = Partials("beta_logit_grad", "sg_beta_logit_grad", ["logit_x", "a", "b"])
_dirichlet_log_backward = _DirichletBackward(
    "dirichlet_log_backward", ["log_x", "alpha", "grad_log_x"]
).op
