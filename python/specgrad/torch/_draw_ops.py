"""Operators that draw.

They are pure functions of a seed and an offset. Fresh randomness comes from a `key`, which
torch.randint draws and the library adds to the offset. So PyTorch's own rules for random
operators hold, in compiled code, under vmap, in checkpoints and in CUDA graphs.
"""

from collections.abc import Sequence
from typing import Any, TypeAlias

import torch
from torch import Tensor

from specgrad._library import CData, checked_uint64, generator, lib
from specgrad.torch._call import call, common_dtype, widened
from specgrad.torch._clamps import POSITIVE, SIMPLEX, UNIT_INTERVAL, Range
from specgrad.torch._kept_logs import keep, may_keep, new_sample
from specgrad.torch._operator import (
    Axes,
    Operator,
    Options,
    Tensors,
    Vectors,
    compose,
    may_be_differentiated,
    total,
    with_batch_axis,
)
from specgrad.torch._partial_ops import Partials
from specgrad.torch._product import times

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
    # Which output has the sample's logs
    logs_at = 0

    def __init__(self, family: str, parameters: Sequence[str], function: CData) -> None:
        tensors = [*parameters, "like", "Tensor? key"]
        options = ["SymInt seed", "SymInt offset", "int[] shared_axes", "bool keeps", "bool with_x"]
        super().__init__(f"{family}_draw", tensors, options, "Tensor[]")
        self._function = function
        # Programs that torch.export has stored may call it with a size.
        declared = ", ".join(f"Tensor {parameter}" for parameter in parameters)
        source = "Tensor? key, SymInt[] size, SymInt seed, SymInt offset, bool with_x"
        compose(f"{family}_sample", f"({declared}, {source}) -> Tensor[]", self._as_stored)

    def _sized(self, *arguments: Any) -> list[Tensor]:
        *parameters, key, shape, seed, offset, with_x = arguments
        like = torch.empty((), device=parameters[0].device).expand(shape)
        outputs: list[Tensor] = self.op(
            *parameters, like, key, seed, offset, [], may_keep(), with_x
        )
        return outputs

    def _as_stored(self, *arguments: Any) -> list[Tensor]:
        return self._sized(*arguments)[: 1 + arguments[-1]]

    def __call__(
        self, parameters: Sequence[Tensor], shape: Sequence[int], source: Source, with_x: bool
    ) -> list[Tensor]:
        """The sample's logs, and then x if `with_x`."""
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
        outputs = self._sized(*parameters, key, shape, seed, offset, with_x)
        return [outputs[self.logs_at], *outputs[1 : 1 + with_x]]

    def allocate(self, tensors: Tensors, options: Options) -> list[Tensor]:
        *parameters, like, _ = tensors
        dtype = common_dtype(*parameters)
        logs = parameters[0].new_empty(like.shape, dtype=widened(dtype))
        return [logs, new_sample(logs, dtype)] if options[-1] else [logs]

    def saved(self, tensors: Tensors, outputs: Tensors) -> Tensors:
        return [*tensors[:-2], *outputs]

    def places(self, outputs: Tensors) -> Vectors:
        """The outputs as the library's function takes them."""
        return [outputs[1] if len(outputs) > 1 else None, outputs[0]]

    def draw(self, shapes: Tensors, key: Tensor | None, options: Options, outputs: Tensors) -> None:
        logs = outputs[0]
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
        call(self._function, [state], shapes, self.places(outputs), rows, keep_order=True)

    def fill(self, tensors: Tensors, options: Options, outputs: list[Tensor]) -> None:
        self.draw(tensors[:-2], tensors[-1], options, outputs)
        *_, keeps, with_x = options
        if keeps and with_x:
            keep(outputs[1], outputs[self.logs_at], self.range)

    def batched(self, tensors: Tensors, options: Options, axes: Axes, size: int) -> object:
        arguments, key = with_batch_axis(tensors[:-1], axes, size), tensors[-1]
        seed, offset, shared_axes, *rest = options
        # Different keys ask only for independent draws, which one key gives the whole batch.
        if (key_axis := axes[len(arguments)]) is not None:
            key = key.select(key_axis, 0)
        shared_axes = [0] * (key_axis is None) + [axis + 1 for axis in shared_axes]
        return self.op(*arguments, key, seed, offset, shared_axes, *rest)

    def times_slope(self, vector: Tensor | None, logs: Tensor, x: Tensor) -> Tensor | None:
        """Takes a gradient from x to its log, or a tangent from the log to x."""
        return None if vector is None else times(vector, self.range.slope(logs, x.dtype, x))


class _Gamma(_Draw):
    """The first logs are those of the draws at rate 1, which the gradient starts from. Those at the
    given rate come last.

    x comes twice. The backward needs it, and PyTorch lets a Gamma sample be modified before that.
    """

    range = POSITIVE
    logs_at = -1

    def allocate(self, tensors: Tensors, options: Options) -> list[Tensor]:
        standard, *plain = super().allocate(tensors, options)
        return [standard, *plain, *map(torch.empty_like, (*plain, standard))]

    def places(self, outputs: Tensors) -> Vectors:
        standard, *plain, logs = outputs
        return [standard, logs, *(plain or (None, None))]

    def saved(self, tensors: Tensors, outputs: Tensors) -> Tensors:
        standard, *plain, logs = outputs
        return [*tensors[:2], standard, *((logs, plain[1]) if plain else ())]

    def vjp(
        self, saved: Tensors, options: Options, grads: Vectors, wanted: Sequence[bool]
    ) -> Vectors:
        a, rate, standard, *sample = saved
        in_standard, *in_plain, in_logs = grads
        in_x = total(*in_plain)
        if in_standard is None and not may_be_differentiated():
            drawn = sample or (None, None)
            return _gamma_pull_back((a, rate, standard, *drawn, in_logs, in_x), wanted)
        grad = total(in_logs, self.times_slope(in_x, *sample) if sample else None)
        slope = _gamma_log_grad((standard, a), (), [True])[0] if wanted[0] else None
        grad_rate = times(grad, _log_slope(rate)) if wanted[1] else None
        return [times(total(in_standard, grad), slope), grad_rate, None, None]

    def jvp(self, saved: Tensors, options: Options, tangents: Vectors) -> Vectors:
        (a, rate, standard, *sample), (a_dot, rate_dot, *_) = saved, tangents
        slope = None if a_dot is None else _gamma_log_grad((standard, a), (), [True])[0]
        of_standard = torch.zeros_like(standard) if a_dot is None else times(a_dot, slope)
        of_logs = total(of_standard, times(rate_dot, _log_slope(rate)))
        of_plain = [self.times_slope(of_logs, *sample)] * 2 if sample else []
        return [of_standard, *of_plain, of_logs]


def _log_slope(rate: Tensor) -> Tensor:
    """d log x / d rate"""
    return -1 / rate.to(widened(rate.dtype))


class _Beta(_Draw):
    range = UNIT_INTERVAL

    def vjp(
        self, saved: Tensors, options: Options, grads: Vectors, wanted: Sequence[bool]
    ) -> Vectors:
        a, b, logits, *plain = saved
        x, in_x = (plain[0], grads[1]) if plain else (None, None)
        if not may_be_differentiated():
            return _beta_pull_back((a, b, logits, x, grads[0], in_x), wanted)
        grad = total(grads[0], None if x is None else self.times_slope(in_x, logits, x))
        slopes = _beta_logit_grad((logits, a, b), (), wanted[:2])
        return [*(times(grad, slope) for slope in slopes), None, None]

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
        x, in_x = (plain[0], grads[1]) if plain else (None, None)
        return [_dirichlet_pull_back(alpha, logs, x, grads[0], in_x), None, None]


class _PullBack(Operator):
    """A whole backward pass to two parameters, where it need not be differentiable in turn.

    A gradient that is not wanted is empty, since is_grads_batched cannot take a list of results.
    """

    def __init__(self, family: str, tensors: Sequence[str]) -> None:
        super().__init__(f"{family}_pull_back", tensors, ["int[] wanted"], "(Tensor, Tensor)")
        self._function = getattr(lib, f"sg_impl_{family}_pull_back")

    def __call__(self, tensors: Vectors, wanted: Sequence[bool]) -> Vectors:
        """The gradients in all that the draw takes."""
        first, second = self.op(*tensors, [int(wanted[0]), int(wanted[1])])
        return [first if wanted[0] else None, second if wanted[1] else None, None, None]

    def allocate(self, tensors: Tensors, options: Options) -> list[Tensor]:
        logs = tensors[2]
        return [logs.new_empty(logs.shape if w else (*logs.shape, 0)) for w in options[0]]

    def fill(self, tensors: Tensors, options: Options, outputs: list[Tensor]) -> None:
        places = [output if w else None for output, w in zip(outputs, options[0], strict=True)]
        call(self._function, (), tensors, places)


class _DirichletPullBack(Operator):
    def allocate(self, tensors: Tensors, options: Options) -> list[Tensor]:
        return [tensors[1].new_empty(tensors[1].shape)]

    def fill(self, tensors: Tensors, options: Options, outputs: list[Tensor]) -> None:
        places = [*outputs, *map(torch.empty_like, outputs * 2)]
        call(lib.sg_impl_dirichlet_pull_back, (), tensors, places, rows=True)


gamma = _Gamma("gamma", ["a", "rate"], lib.sg_impl_gamma_sample_at_rate)
beta = _Beta("beta", ["a", "b"], lib.sg_beta_sample)
dirichlet = _Dirichlet("dirichlet", ["alpha"], lib.sg_dirichlet_sample)

_gamma_log_grad = Partials("gamma_log_grad", "sg_gamma_log_grad", ["log_x", "a"])
_beta_logit_grad = Partials("beta_logit_grad", "sg_beta_logit_grad", ["logit_x", "a", "b"])

_X_AND_GRADS = ["Tensor? x", "Tensor? grad_logs", "Tensor? grad_x"]
_gamma_pull_back = _PullBack("gamma", ["a", "rate", "standard", "Tensor? logs", *_X_AND_GRADS])
_beta_pull_back = _PullBack("beta", ["a", "b", "logits", *_X_AND_GRADS])
_dirichlet_pull_back = _DirichletPullBack(
    "dirichlet_pull_back", ["alpha", "logs", *_X_AND_GRADS]
).op
