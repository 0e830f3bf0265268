"""Drop-in distributions, activations, special functions and GRU layers for PyTorch."""

from specgrad.torch import _kl, _third_derivative, _third_partials, functional, nn, special  # noqa: F401
from specgrad.torch._distributions import Beta, Dirichlet, Gamma
from specgrad.torch._gru import GRU, GRUCell
from specgrad.torch._log_distributions import LogDirichlet, LogGamma, LogitBeta

__all__ = [
    "GRU",
    "Beta",
    "Dirichlet",
    "GRUCell",
    "Gamma",
    "LogDirichlet",
    "LogGamma",
    "LogitBeta",
    "functional",
    "nn",
    "special",
]
