"""PyTorch's map onto the simplex, computed from logs so that it holds for sparse points too.

PyTorch's subtracts running sums from 1 and multiplies remainders until they underflow, so an
autoguide that starts from a sparse draw starts from NaN.
"""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.distributions import StickBreakingTransform
from torch.nn.functional import logsigmoid, pad

from specgrad.torch._call import widened
from specgrad.torch._clamps import SIMPLEX
from specgrad.torch._internals import are_plain
from specgrad.torch._kept_logs import keep, keep_graph, may_keep, new_sample
from specgrad.torch._operator import Operator, Options, Tensors, Vectors


class _FromLogs(Operator):
    """A point of the simplex that is clamped, and keeps its logs, as a draw does."""

    def allocate(self, tensors: Tensors, options: Options) -> list[Tensor]:
        return [new_sample(tensors[0].contiguous(), options[0])]

    def fill(self, tensors: Tensors, options: Options, outputs: list[Tensor]) -> None:
        logs, (x,) = tensors[0].contiguous(), outputs
        x.data.copy_(logs.exp().clamp_(*SIMPLEX.clamps(x.dtype)))
        if options[1]:
            keep(x, logs, SIMPLEX)

    def vjp(
        self, saved: Tensors, options: Options, grads: Vectors, wanted: Sequence[bool]
    ) -> Vectors:
        return self.jvp(saved, options, grads)

    def jvp(self, saved: Tensors, options: Options, tangents: Vectors) -> Vectors:
        (dot,) = tangents
        return [None if dot is None else SIMPLEX.times_slope(dot, saved[0], options[0])]


_from_logs = _FromLogs("simplex_from_logs", ["logs"], ["ScalarType dtype", "bool keeps"]).op


def _offsets(x: Tensor) -> Tensor:
    """The logs of K - 1, ..., 1, which take 0 to the centre of the simplex."""
    return x.new_ones(x.shape[-1]).cumsum(-1).flip(-1).log()


def _logs(x: Tensor) -> Tensor:
    x = x.to(widened(x.dtype))
    logits = x - _offsets(x)
    return pad(logsigmoid(logits), (0, 1)) + pad(logsigmoid(-logits).cumsum(-1), (1, 0))


class SparseStickBreaking(StickBreakingTransform):
    def _call(self, x: Tensor) -> Tensor:
        logs = _logs(x)
        y: Tensor = _from_logs(logs, x.dtype, may_keep())
        keep_graph(y, logs, SIMPLEX, are_plain((y,)))
        return y

    def _inverse(self, y: Tensor) -> Tensor:
        wide = y.to(widened(y.dtype))
        broken_off, left = wide[..., :-1], wide[..., 1:].flip(-1).cumsum(-1).flip(-1)
        left = left.clamp(min=torch.finfo(wide.dtype).tiny)
        return (broken_off.log() - left.log() + _offsets(left)).to(y.dtype)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return _logs(x).sum(-1).to(x.dtype)
