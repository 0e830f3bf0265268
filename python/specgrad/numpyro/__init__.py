"""Distributions for NumPyro, as subclasses of its own. Importing registers their divergences."""

from specgrad.numpyro import _kl  # noqa: F401
from specgrad.numpyro._distributions import Beta, Dirichlet, Gamma
from specgrad.numpyro._log_distributions import LogDirichlet, LogGamma, LogitBeta

__all__ = ["Beta", "Dirichlet", "Gamma", "LogDirichlet", "LogGamma", "LogitBeta"]
