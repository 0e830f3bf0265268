"""Supports that PyTorch lacks, and their transforms."""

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


for _simplex in (_SparseSimplex, _RoundedSimplex):
    biject_to.register(_simplex, lambda _: SparseStickBreaking())
    transform_to.register(_simplex, lambda _: transform_to(constraints.simplex))
for _registry in (biject_to, transform_to):
    _registry.register(_LogSimplex, lambda _: _FromLogRatios())
