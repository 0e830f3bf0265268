"""Operators that draw.

They are pure functions of a seed and an offset. Fresh randomness comes from a `key`, which
torch.randint draws and the library adds to the offset. So PyTorch's own rules for random
operators hold, in compiled code, under vmap, in checkpoints and in CUDA graphs.
"""

import functools
import math
from collections.abc import Sequence
from typing import TypeAlias

import torch
from torch import Tensor

from specgrad._library import checked_uint64, generator, lib
from specgrad.torch._call import call, common_dtype, common_shape, widened
from specgrad.torch._operator import (
    Axes,
    Operator,
    Options,
    Tensors,
    Vectors,
    times,
    times_into,
    total,
    with_batch_axis,
)
from specgrad.torch._partial_ops import Partials

# The generator, the seed and the offset of rsample.
Source: TypeAlias = tuple[torch.Generator | None, int | None, int]

_UINT64 = 2**64 - 1


@functools.cache
def floor_of(dtype: torch.dtype) -> float:
    """The least draw in a dtype, which the library gives for a vanishing shape."""
    x = torch.empty((), dtype=dtype, device="cpu")
    shape = torch.tensor(1e-30, dtype=torch.float32, device="cpu")
    call(lib.sg_gamma_sample, [generator(0, 0)], [shape], [x, None])
    return x.item()


def _signed(name: str, value: int) -> int:
    """An operator's integers are signed."""
    value = checked_uint64(name, value)
    return value - 2**64 if value >= 2**63 else value


class _Draw(Operator):
    """Gives the unclamped logs (for Beta, logits) in f32 or f64, and then x if `with_x`.

    `plain` is a list of that x, or empty.
    """

    saves_outputs = True

    def __init__(self, name: str, parameters: Sequence[str]) -> None:
        options = ["SymInt[] size", "SymInt seed", "SymInt offset", "bool with_x"]
        super().__init__(name, [*parameters, "Tensor? key"], options, "Tensor[]")

    def __call__(
        self,
        parameters: Sequence[Tensor],
        shape: Sequence[int],
        source: Source,
        with_x: bool,
    ) -> list[Tensor]:
        stream, seed, offset = source
        device = parameters[0].device
        if seed is None:
            if stream is None:
                key = torch.randint(2**63 - 1, (), device=device)
            else:
                key = torch.randint(2**63 - 1, (), generator=stream, device=stream.device)
                key = key.to(device)
        elif stream is None:
            key = None
        else:
            raise ValueError("give a generator or a seed, not both")
        seed = 0 if seed is None else _signed("seed", seed)
        offset = 0 if offset == 0 else _signed("offset", offset)
        outputs: list[Tensor] = self.op(*parameters, key, shape, seed, offset, with_x)
        return outputs

    def allocate(self, tensors: Tensors, options: Options) -> list[Tensor]:
        shape, dtype = options[0], common_dtype(*tensors[:-1])
        logs = tensors[0].new_empty(shape, dtype=widened(dtype))
        return [logs, torch.empty_like(logs, dtype=dtype)] if options[-1] else [logs]

    def draw(
        self,
        shapes: Sequence[Tensor],
        key: Tensor | None,
        options: Options,
        outputs: Tensors,
        rows: bool = False,
    ) -> None:
        logs, x = outputs[0], outputs[1] if options[-1] else None
        if key is not None and (key.dtype, key.ndim, key.device) != (torch.int64, 0, logs.device):
            raise ValueError("key: must be an int64 scalar, on the parameters' device")
        _, seed, offset, _ = options
        state = generator(seed & _UINT64, offset & _UINT64, 0 if key is None else key.data_ptr())
        call(getattr(lib, f"sg_{self.name}"), [state], shapes, [x, logs], rows, keep_order=True)

    def batched(self, tensors: Tensors, options: Options, axes: Axes, size: int) -> object:
        (shape, *source), key = options, tensors[-1]
        parameters = with_batch_axis(tensors[:-1], axes, size, 1 + len(shape))
        # Different keys ask only for independent draws, which one key gives the whole batch.
        if (key_axis := axes[len(parameters)]) is not None:
            return self.op(*parameters, key.select(key_axis, 0), (size, *shape), *source)
        members = zip(*(parameter.unbind() for parameter in parameters), strict=True)
        draws = [self.op(*member, key, *options) for member in members]
        return [torch.stack(outputs) for outputs in zip(*draws, strict=True)]

    def through_x(self, plain: Sequence[Tensor], grads: Vectors) -> Tensor | None:
        """x's share of the logs' gradient. It is taken at the x that was returned, clamped or not,
        which undoes the division in the backward of a caller's own x.log()."""
        return self.times_slope(grads[1], plain[0]) if plain else None

    def times_slope(self, vector: Tensor | None, x: Tensor) -> Tensor | None:
        """Multiplies by the derivative of x in its log."""
        return None if vector is None else vector * _wide(x)


def _wide(x: Tensor) -> Tensor:
    return x if x.itemsize > 2 else x.float()


class _Gamma(_Draw):
    """The logs are those of the draws at rate 1, which the gradient starts from."""

    def fill(self, tensors: Tensors, options: Options, outputs: list[Tensor]) -> None:
        a, rate, key = tensors
        logs, *plain = outputs
        wide = [x if x.itemsize > 2 else torch.empty_like(logs) for x in plain]
        self.draw([a], key, options, [logs, *wide])
        for x, standard in zip(plain, wide, strict=True):
            _scale(standard, logs, rate).clamp_(floor_of(x.dtype), torch.finfo(x.dtype).max)
            if standard is not x:
                x.copy_(standard)

    def vjp(
        self, saved: Tensors, options: Options, grads: Vectors, wanted: Sequence[bool]
    ) -> Vectors:
        a, rate, _, logs, *plain = saved
        through_x = self.through_x(plain, grads)
        slope = _gamma_log_grad((logs, a), (), [True])[0] if wanted[0] else None
        grad_a = times_into(total(grads[0], through_x), slope)
        if not wanted[1] or through_x is None:
            return [grad_a, None, None]
        # A graph of this backward still needs through_x.
        quotient = through_x / rate if torch.is_grad_enabled() else through_x.div_(rate)
        return [grad_a, quotient.neg_(), None]

    def jvp(self, saved: Tensors, options: Options, tangents: Vectors) -> Vectors:
        (a, rate, _, logs, *plain), (a_dot, rate_dot, _) = saved, tangents
        if a_dot is None:
            of_logs = torch.zeros_like(logs)
        else:
            of_logs = a_dot * _gamma_log_grad.op(logs, a, [True])[0]
        of_log_x = of_logs if rate_dot is None else of_logs - rate_dot / rate
        return [of_logs, *(self.times_slope(of_log_x, x) for x in plain)]


def _scale(standard: Tensor, logs: Tensor, rate: Tensor) -> Tensor:
    """Divides draws by the rate, in place."""
    floor = floor_of(standard.dtype)
    if standard.is_cpu and standard.numel() > 0 and standard.min().item() > 2 * floor:
        return standard.div_(rate)
    # A small rate can lift a clamped draw above the floor, so the clamp is undone from the log.
    # This factor is exactly 1 for a draw that is clear of the floor.
    least = math.log(2 * torch.finfo(logs.dtype).tiny)
    return standard.div_(rate).mul_((logs - math.log(floor)).clamp_(least, 0).exp_())


def scaled_logs(logs: Tensor, rate: Tensor) -> Tensor:
    """The logs of Gamma draws, from those at rate 1."""
    return logs - rate.to(logs.dtype).log()


class _Beta(_Draw):
    def fill(self, tensors: Tensors, options: Options, outputs: list[Tensor]) -> None:
        self.draw(tensors[:2], tensors[2], options, outputs)

    def times_slope(self, vector: Tensor | None, x: Tensor) -> Tensor | None:
        if vector is None:
            return None
        product: Tensor = torch.ops.aten.sigmoid_backward.default(_wide(vector), _wide(x))
        return product

    def vjp(
        self, saved: Tensors, options: Options, grads: Vectors, wanted: Sequence[bool]
    ) -> Vectors:
        a, b, _, logits, *plain = saved
        grad = total(grads[0], self.through_x(plain, grads))
        slopes = _beta_logit_grad((logits, a, b), (), wanted[:2])
        return [*(times_into(grad, slope) for slope in slopes), None]

    def jvp(self, saved: Tensors, options: Options, tangents: Vectors) -> Vectors:
        a, b, _, logits, *plain = saved
        slopes = _beta_logit_grad((logits, a, b), (), [dot is not None for dot in tangents[:2]])
        of_logits = total(*map(times, tangents, slopes))
        return [of_logits, *(self.times_slope(of_logits, x) for x in plain)]


class _Dirichlet(_Draw):
    def fill(self, tensors: Tensors, options: Options, outputs: list[Tensor]) -> None:
        self.draw(tensors[:1], tensors[1], options, outputs, rows=True)

    def vjp(
        self, saved: Tensors, options: Options, grads: Vectors, wanted: Sequence[bool]
    ) -> Vectors:
        alpha, _, logs, *plain = saved
        return [
            _dirichlet_log_backward(logs, alpha, total(grads[0], self.through_x(plain, grads))),
            None,
        ]


class _DirichletBackward(Operator):
    def allocate(self, tensors: Tensors, options: Options) -> list[Tensor]:
        return [tensors[0].new_empty(common_shape(*tensors))]

    def fill(self, tensors: Tensors, options: Options, outputs: list[Tensor]) -> None:
        call(lib.sg_dirichlet_log_backward, (), tensors, outputs, rows=True)


gamma = _Gamma("gamma_sample", ["a", "rate"])
beta = _Beta("beta_sample", ["a", "b"])
dirichlet = _Dirichlet("dirichlet_sample", ["alpha"])

_gamma_log_grad = Partials("gamma_log_grad", "sg_gamma_log_grad", ["log_x", "a"])
_beta_logit_grad = Partials("beta_logit_grad", "sg_beta_logit_grad", ["logit_x", "a", "b"])
_dirichlet_log_backward = _DirichletBackward(
    "dirichlet_log_backward", ["log_x", "alpha", "grad_log_x"]
).op
