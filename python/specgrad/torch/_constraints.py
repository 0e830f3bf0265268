"""Supports that PyTorch lacks, and their transforms."""

import math
from typing import Any

import torch
from torch import Tensor
from torch.distributions import Transform, biject_to, constraints, transform_to

from specgrad.torch._stick_breaking import SparseStickBreaking

Simplex: Any = type(constraints.simplex)


def _rounding(value: Tensor) -> float:
    """How far from 1 rounding and clamping can take a sum. PyTorch allows 1e-6."""
    limits = torch.finfo(value.dtype)
    return max(1e-6, limits.eps + value.shape[-1] * limits.tiny)


class _SparseSimplex(Simplex):  # type: ignore[misc]
    """The simplex, with a transform that suits sparse points."""


class _RoundedSimplex(_SparseSimplex):
    """The simplex as 16 bits can hold it."""

    def check(self, value: Tensor) -> Tensor:
        if not value.is_floating_point():
            value = value.float()
        excess = value.sum(-1, dtype=torch.float64) - 1
        return (value >= 0).all(-1) & (excess.abs() < _rounding(value))


class _LogSimplex(constraints.Constraint):
    """Vectors whose exponentials sum to 1."""

    event_dim = 1

    def check(self, value: Tensor) -> Tensor:
        # A log's rounding grows with its size, and the logs that matter are down to -log K.
        allowed = _rounding(value) * max(1, value.shape[-1].bit_length())
        return (value <= 0).all(-1) & (value.double().logsumexp(-1).abs() < allowed)


sparse_simplex = _SparseSimplex()
rounded_simplex = _RoundedSimplex()
log_simplex = _LogSimplex()


class _FromLogRatios(Transform):
    """From the logs of the ratios to the last component, which LogDirichlet's density is of."""

    domain = constraints.real_vector
    codomain = log_simplex
    bijective = True

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _FromLogRatios)

    def _call(self, x: Tensor) -> Tensor:
        return torch.nn.functional.pad(x, (0, 1)).log_softmax(-1)

    def _inverse(self, y: Tensor) -> Tensor:
        return y[..., :-1] - y[..., -1:]

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return x.new_zeros(x.shape[:-1])

    def forward_shape(self, shape: tuple[int, ...]) -> tuple[int, ...]:
        return (*shape[:-1], shape[-1] + 1)

    def inverse_shape(self, shape: tuple[int, ...]) -> tuple[int, ...]:
        return (*shape[:-1], shape[-1] - 1)


class Interval(constraints.interval):
    """An interval with tensors for ends, any of which may be infinite."""


class _ToInterval(Transform):
    """For each element, the transform that PyTorch has for its kind of interval."""

    domain = constraints.real
    bijective = True
    sign = 1

    def __init__(self, interval: Interval) -> None:
        super().__init__()
        self.codomain = interval
        low: Tensor = interval.lower_bound
        high: Tensor = interval.upper_bound
        self._has_low, self._has_high = low > -math.inf, high < math.inf
        self._has_both = self._has_low & self._has_high
        self._low, self._high = low.where(self._has_low, 0), high.where(self._has_high, 0)
        self._width = (self._high - self._low).where(self._has_both, 1)

    def _growth(self, x: Tensor) -> Tensor:
        """The log of the distance from a lone end, and 0 elsewhere."""
        return x * (self._has_low.to(x.dtype) - self._has_high.to(x.dtype))

    def _call(self, x: Tensor) -> Tensor:
        share = (-x).where(x > 0, x).sigmoid()
        distance = (self._width * share).where(self._has_both, self._growth(x).exp())
        from_low = self._has_low & ~(self._has_high & (x > 0))
        from_high = (self._high - distance).where(self._has_high, x)
        return (self._low + distance).where(from_low, from_high)

    def _inverse(self, y: Tensor) -> Tensor:
        tiny = torch.finfo(y.dtype).tiny
        above = (y - self._low).where(self._has_low, 1).clamp(min=tiny)
        below = (self._high - y).where(self._has_high, 1).clamp(min=tiny)
        return (above.log() - below.log()).where(self._has_low | self._has_high, y)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        of_sigmoid = torch.nn.functional.logsigmoid(x) + torch.nn.functional.logsigmoid(-x)
        return (self._width.log() + of_sigmoid).where(self._has_both, self._growth(x))


for _simplex in (_SparseSimplex, _RoundedSimplex):
    biject_to.register(_simplex, lambda _: SparseStickBreaking())
    transform_to.register(_simplex, lambda _: transform_to(constraints.simplex))
for _registry in (biject_to, transform_to):
    _registry.register(_LogSimplex, lambda _: _FromLogRatios())
    _registry.register(Interval, _ToInterval)
