"""The distributions of specgrad.torch, as subclasses of Pyro's."""

from collections.abc import Sequence

import pyro.distributions as _pyro
import torch
from torch import Tensor

from specgrad import torch as _torch
from specgrad._native import X_FROM_LOG
from specgrad.torch import _kl
from specgrad.torch._call import common_dtype
from specgrad.torch._calls import calls
from specgrad.torch._constraints import sparse_simplex
from specgrad.torch._partial_ops import Differentiable

__all__ = ["Beta", "Dirichlet", "Gamma", "LogDirichlet", "LogGamma", "LogitBeta"]

_kl.prime_cache()  # Pyro's import has emptied it


def _joined(shape: Tensor, other: Tensor) -> Tensor:
    """The shape of a product of densities, in f64. A tiny shape survives the subtraction."""
    shape, other = shape.double(), other.double()
    return torch.minimum(shape, other) + (torch.maximum(shape, other) - 1)


def _log_normalizer(log_prob: Differentiable, at: Tensor, *shapes: Sequence[Tensor]) -> Tensor:
    """log p + log q - log r, for the update r of p and q, at the log or logit of any point.

    At r's mean the terms are about as small as their sum, whereas the log-gammas would cancel.
    """
    p, q, r = (log_prob(at.detach(), *s, X_FROM_LOG, torch.float64) for s in shapes)
    return (p + q - r).to(common_dtype(*shapes[0], *shapes[1]))


# As in Pyro's own classes, `expand` returns the class itself, not what its mixin declares.


class Gamma(_torch.Gamma, _pyro.Gamma):  # type: ignore[misc]
    """pyro.distributions.Gamma, with exact gradients and differentiable tails."""

    def conjugate_update(self, other: _pyro.Gamma) -> tuple["Gamma", Tensor]:
        assert isinstance(other, _pyro.Gamma)
        p, q = ((d.concentration, d.rate) for d in (self, other))
        a, rate = _joined(p[0], q[0]), p[1].double() + q[1].double()
        log_z = _log_normalizer(calls.gamma_log_prob, a.log() - rate.log(), p, q, (a, rate))
        return Gamma(a.to(log_z.dtype), rate.to(log_z.dtype)), log_z


class Beta(_torch.Beta, _pyro.Beta):  # type: ignore[misc]
    """pyro.distributions.Beta, with exact gradients and differentiable tails."""

    def conjugate_update(self, other: _pyro.Beta) -> tuple["Beta", Tensor]:
        assert isinstance(other, _pyro.Beta)
        p, q = ((d.concentration1, d.concentration0) for d in (self, other))
        a, b = map(_joined, p, q)
        log_z = _log_normalizer(calls.beta_log_prob, a.log() - b.log(), p, q, (a, b))
        return Beta(a.to(log_z.dtype), b.to(log_z.dtype)), log_z


class Dirichlet(_torch.Dirichlet, _pyro.Dirichlet):  # type: ignore[misc]
    """pyro.distributions.Dirichlet, with exact gradients."""

    support = sparse_simplex

    def conjugate_update(self, other: _pyro.Dirichlet) -> tuple["Dirichlet", Tensor]:
        assert isinstance(other, _pyro.Dirichlet)
        p, q = self.concentration, other.concentration
        alpha = _joined(p, q)
        at = alpha.log().log_softmax(-1)
        log_z = _log_normalizer(calls.dirichlet_log_prob, at, [p], [q], [alpha])
        return Dirichlet(alpha.to(log_z.dtype)), log_z


class LogGamma(_torch.LogGamma, _pyro.TorchDistribution):  # type: ignore[misc]
    """The distribution of log x, where x is Gamma(concentration, rate)."""


class LogitBeta(_torch.LogitBeta, _pyro.TorchDistribution):  # type: ignore[misc]
    """The distribution of log(x / (1 - x)), where x is Beta(concentration1, concentration0)."""


class LogDirichlet(_torch.LogDirichlet, _pyro.TorchDistribution):  # type: ignore[misc]
    """The distribution of log x, where x is Dirichlet(concentration)."""

    @staticmethod
    def infer_shapes(concentration: torch.Size) -> tuple[torch.Size, torch.Size]:  # type: ignore[override]
        return concentration[:-1], concentration[-1:]
