"""The distributions of specgrad.torch, as subclasses of Pyro's."""

from collections.abc import Sequence

import pyro.distributions as _pyro
import torch
from torch import Tensor
from torch.distributions import Distribution

from specgrad import torch as _torch
from specgrad._native import X_FROM_LOG
from specgrad.torch import _kl
from specgrad.torch._base import Shape
from specgrad.torch._call import common_dtype
from specgrad.torch._calls import calls
from specgrad.torch._constraints import sparse_simplex
from specgrad.torch._partial_ops import Differentiable

__all__ = [
    "Beta", "BetaBinomial", "Chi2", "Dirichlet", "DirichletMultinomial", "Gamma", "InverseGamma",
    "LogDirichlet", "LogGamma", "LogitBeta", "NegativeBinomial", "NegativeBinomial2", "Poisson",
    "StudentT", "TruncatedNormal", "VonMises",
]  # fmt: skip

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


class Chi2(_torch.Chi2, _pyro.Chi2):  # type: ignore[misc]
    """pyro.distributions.Chi2, on specgrad's Gamma."""


class InverseGamma(_torch.InverseGamma, _pyro.InverseGamma):  # type: ignore[misc]
    """pyro.distributions.InverseGamma, on specgrad's Gamma."""


class StudentT(_torch.StudentT, _pyro.StudentT):  # type: ignore[misc]
    """pyro.distributions.StudentT, with tails and quantiles."""


class TruncatedNormal(_torch.TruncatedNormal, _pyro.TorchDistribution):  # type: ignore[misc]
    """A normal distribution confined to [low, high], in x's own units. Either may be infinite."""


class VonMises(_torch.VonMises, _pyro.VonMises):  # type: ignore[misc]
    """pyro.distributions.VonMises, with pathwise gradients, tails, quantiles and an entropy."""


class Poisson(_torch.Poisson, _pyro.Poisson):
    """pyro.distributions.Poisson, with tails and quantiles. `is_sparse` changes nothing."""

    def __init__(
        self, rate: Tensor | float, *, is_sparse: bool = False, validate_args: bool | None = None
    ) -> None:
        self.is_sparse = is_sparse
        super().__init__(rate, validate_args)

    def expand(self, batch_shape: Shape, _instance: Distribution | None = None) -> "Poisson":
        new: Poisson = self._get_checked_instance(Poisson, _instance)
        new.is_sparse = self.is_sparse
        super().expand(batch_shape, new)
        return new


class NegativeBinomial(_torch.NegativeBinomial, _pyro.NegativeBinomial):  # type: ignore[misc]
    """pyro.distributions.NegativeBinomial, with tails and quantiles."""


class NegativeBinomial2(_torch.NegativeBinomial2, _pyro.TorchDistribution):  # type: ignore[misc]
    """The negative binomial of a given mean, whose variance is mean + mean^2 / concentration."""


class BetaBinomial(_torch.BetaBinomial, _pyro.BetaBinomial):  # type: ignore[misc]
    """pyro.distributions.BetaBinomial, with an accurate mass."""


class DirichletMultinomial(_torch.DirichletMultinomial, _pyro.DirichletMultinomial):  # type: ignore[misc]
    """pyro.distributions.DirichletMultinomial, with an accurate mass."""
