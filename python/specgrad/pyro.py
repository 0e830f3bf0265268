"""The distributions of specgrad.torch, as subclasses of Pyro's."""

import pyro.distributions as _pyro
import torch
from torch import Tensor

from specgrad import torch as _torch
from specgrad.torch import _kl

__all__ = ["Beta", "Dirichlet", "Gamma", "LogDirichlet", "LogGamma", "LogitBeta"]

_kl.prime_cache()  # Pyro's import has emptied it

# As in Pyro's own classes, `expand` returns the class itself, not what its mixin declares.


class Gamma(_torch.Gamma, _pyro.Gamma):  # type: ignore[misc]
    """pyro.distributions.Gamma, with exact gradients and differentiable tails."""

    def conjugate_update(self, other: _pyro.Gamma) -> tuple["Gamma", Tensor]:
        updated, log_normalizer = super().conjugate_update(other)
        return Gamma(updated.concentration, updated.rate), log_normalizer


class Beta(_torch.Beta, _pyro.Beta):  # type: ignore[misc]
    """pyro.distributions.Beta, with exact gradients and differentiable tails."""

    def conjugate_update(self, other: _pyro.Beta) -> tuple["Beta", Tensor]:
        updated, log_normalizer = super().conjugate_update(other)
        return Beta(updated.concentration1, updated.concentration0), log_normalizer


class Dirichlet(_torch.Dirichlet, _pyro.Dirichlet):  # type: ignore[misc]
    """pyro.distributions.Dirichlet, with exact gradients."""

    def conjugate_update(self, other: _pyro.Dirichlet) -> tuple["Dirichlet", Tensor]:
        updated, log_normalizer = super().conjugate_update(other)
        return Dirichlet(updated.concentration), log_normalizer


class LogGamma(_torch.LogGamma, _pyro.TorchDistribution):  # type: ignore[misc]
    """The distribution of log x, where x is Gamma(concentration, rate)."""


class LogitBeta(_torch.LogitBeta, _pyro.TorchDistribution):  # type: ignore[misc]
    """The distribution of log(x / (1 - x)), where x is Beta(concentration1, concentration0)."""


class LogDirichlet(_torch.LogDirichlet, _pyro.TorchDistribution):  # type: ignore[misc]
    """The distribution of log x, where x is Dirichlet(concentration)."""

    @staticmethod
    def infer_shapes(concentration: torch.Size) -> tuple[torch.Size, torch.Size]:  # type: ignore[override]
        return concentration[:-1], concentration[-1:]
