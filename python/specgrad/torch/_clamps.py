"""Where samples are clamped, and the slope that a sample has in its log or logit."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from specgrad.torch._call import DTYPES, call, common_dtype, common_shape, widened
from specgrad.torch._internals import are_plain
from specgrad.torch._operator import (
    Operator,
    Options,
    Tensors,
    Vectors,
    may_be_differentiated,
    total,
)
from specgrad.torch._product import clear_unused, product, times


def _least_draw(dtype: torch.dtype) -> float:
    """The library gives it for a vanishing shape."""
    x = torch.empty((), dtype=dtype, device="cpu")
    shape = torch.tensor(1e-30, dtype=torch.float32, device="cpu")
    call("gamma_sample", (0, 0, 0), [shape], [x, None])
    return x.item()


FLOORS = {dtype: _least_draw(dtype) for dtype in DTYPES}


class Range(NamedTuple):
    """What a family's samples lie in."""

    is_bounded: bool
    has_logits: bool

    def clamps(self, dtype: torch.dtype) -> tuple[float, float]:
        limits = torch.finfo(dtype)
        return FLOORS[dtype], 1 - limits.eps / 2 if self.is_bounded else limits.max

    def from_logs(self, logs: Tensor) -> Tensor:
        return logs.sigmoid() if self.has_logits else logs.exp()

    def times_slope(
        self,
        vector: Tensor,
        logs: Tensor,
        dtype: torch.dtype,
        x: Tensor | None = None,
        power: int = 1,
    ) -> Tensor:
        """Takes a gradient from a sample of `dtype` to its logs, or a tangent from the logs to the
        sample. A `power` of -1 does the reverse. Its x saves an exponential."""
        slope = self._slope(logs.detach(), dtype, None if x is None else x.detach())
        factor = slope if power == 1 else slope.reciprocal()
        if not may_be_differentiated():
            return product(vector, factor)
        result: Tensor = _times_slope(vector, logs, factor, self.has_logits, power)
        return result

    def _slope(self, logs: Tensor, dtype: torch.dtype, x: Tensor | None) -> Tensor:
        """dx/dlog x at the true draw. This is the rule of impl/random/sample_slope.h."""
        floor = FLOORS[widened(dtype)]
        if x is None or x.itemsize == 2:
            x = self.from_logs(logs)
        elif not self.has_logits:
            return _cleared_at_tiny_shapes(x, logs, floor)  # it was clamped at this floor
        slope = x * (-logs).sigmoid() if self.has_logits else x
        return _cleared_at_tiny_shapes(slope.clamp(min=floor), logs, floor)


def _cleared_at_tiny_shapes(slope: Tensor, logs: Tensor, floor: float) -> Tensor:
    reach = 2**-7 / floor**0.5
    if logs.is_cpu and are_plain((logs,)) and logs.numel() > 0:
        least, greatest = logs.aminmax()
        if -reach < least.item() and greatest.item() < reach:
            return slope
    return slope.masked_fill(logs.abs() > reach, 0)


class _TimesSlope(Operator):
    """vector * factor, where the factor is a power of the slope at the logs.

    Its derivative in the logs is a multiple of the result. So it holds at a clamp as at the true
    draw, and needs no square of a factor, which would overflow there.
    """

    def allocate(self, tensors: Tensors, options: Options) -> list[Tensor]:
        return [tensors[2].new_empty(common_shape(*tensors), dtype=common_dtype(*tensors))]

    def fill(self, tensors: Tensors, options: Options, outputs: list[Tensor]) -> None:
        (vector, _, factor), (result,) = tensors, outputs
        clear_unused(torch.mul(vector.to(result.dtype), factor, out=result), vector)

    def saved(self, tensors: Tensors, outputs: Tensors) -> Tensors:
        return [*tensors[1:], *outputs]

    def _along(self, saved: Tensors, options: Options, changes: Vectors) -> Vectors:
        (logs, factor, result), (has_logits, power) = saved, options
        in_vector = None if changes[0] is None else self.op(changes[0], logs, factor, *options)
        in_logs = times(changes[1], result, are_vectors=True)
        if in_logs is not None and has_logits:
            in_logs = product(in_logs, -(logs / 2).tanh())  # 1 - 2 x
        return [in_vector, None if in_logs is None else power * in_logs, None]

    def vjp(
        self, saved: Tensors, options: Options, grads: Vectors, wanted: Sequence[bool]
    ) -> Vectors:
        return self._along(saved, options, [grads[0] if w else None for w in wanted])

    def jvp(self, saved: Tensors, options: Options, tangents: Vectors) -> Vectors:
        return [total(*self._along(saved, options, tangents))]


_times_slope = _TimesSlope(
    "times_slope", ["vector", "logs", "factor"], ["bool has_logits", "int power"]
).op

POSITIVE = Range(is_bounded=False, has_logits=False)
UNIT_INTERVAL = Range(is_bounded=True, has_logits=True)
SIMPLEX = Range(is_bounded=True, has_logits=False)
