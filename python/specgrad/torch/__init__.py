"""Drop-in distributions, activations, special functions and GRU layers for PyTorch."""

from specgrad.torch import _kl, _third_derivative, _third_partials, functional, nn, special  # noqa: F401
from specgrad.torch._counts import (
    BetaBinomial,
    DirichletMultinomial,
    NegativeBinomial,
    NegativeBinomial2,
    Poisson,
)
from specgrad.torch._distributions import Beta, Chi2, Dirichlet, Gamma, InverseGamma
from specgrad.torch._gru import GRU, GRUCell
from specgrad.torch._located import StudentT, TruncatedNormal, VonMises
from specgrad.torch._log_distributions import LogDirichlet, LogGamma, LogitBeta

__all__ = [
    "GRU",
    "Beta",
    "BetaBinomial",
    "Chi2",
    "Dirichlet",
    "DirichletMultinomial",
    "GRUCell",
    "Gamma",
    "InverseGamma",
    "LogDirichlet",
    "LogGamma",
    "LogitBeta",
    "NegativeBinomial",
    "NegativeBinomial2",
    "Poisson",
    "StudentT",
    "TruncatedNormal",
    "VonMises",
    "functional",
    "nn",
    "special",
]
