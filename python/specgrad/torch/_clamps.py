"""Where samples are clamped, and the slope that a sample has in its log or logit."""

from typing import NamedTuple

import torch
from torch import Tensor

from specgrad.torch._call import DTYPES, call, widened
from specgrad.torch._internals import are_plain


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

    def slope(self, logs: Tensor, dtype: torch.dtype, x: Tensor | None = None) -> Tensor:
        """dx/dlog x at the true draw, for a sample of `dtype`. Its x saves an exponential.

        This is the rule of impl/random/sample_slope.h, for where it must be differentiable.
        """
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
        least, greatest = logs.detach().aminmax()
        if -reach < least.item() and greatest.item() < reach:
            return slope
    return slope.masked_fill(logs.abs() > reach, 0)


POSITIVE = Range(is_bounded=False, has_logits=False)
UNIT_INTERVAL = Range(is_bounded=True, has_logits=True)
SIMPLEX = Range(is_bounded=True, has_logits=False)
