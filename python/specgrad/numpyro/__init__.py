"""Distributions for NumPyro, as subclasses of its own. Importing registers their divergences."""

from specgrad.numpyro import _kl  # noqa: F401
from specgrad.numpyro._counts import (
    BetaBinomial,
    DirichletMultinomial,
    NegativeBinomial,
    NegativeBinomial2,
    NegativeBinomialLogits,
    NegativeBinomialProbs,
    Poisson,
)
from specgrad.numpyro._distributions import Beta, Chi2, Dirichlet, Gamma, InverseGamma
from specgrad.numpyro._located import StudentT, TruncatedNormal, VonMises
from specgrad.numpyro._log_distributions import LogDirichlet, LogGamma, LogitBeta

__all__ = [
    "Beta", "BetaBinomial", "Chi2", "Dirichlet", "DirichletMultinomial", "Gamma", "InverseGamma",
    "LogDirichlet", "LogGamma", "LogitBeta", "NegativeBinomial", "NegativeBinomial2",
    "NegativeBinomialLogits", "NegativeBinomialProbs", "Poisson", "StudentT", "TruncatedNormal",
    "VonMises",
]  # fmt: skip
