"""Densities, masses, tails, quantiles, entropies and KL divergences, as in jax.scipy.stats.

A name of SciPy's takes SciPy's parameters, and a name of the library's takes the library's.
`loggamma`, `logitbeta` and `logdirichlet` are the distributions of the draws of those names. A KL
divergence is the same in log space, so they need none of their own.
"""

import math
from collections.abc import Sequence

import jax.numpy as jnp
from jax.typing import ArrayLike

from specgrad._native import LOG_X, X
from specgrad.jax._families import Continuous, Counts, CountsWithTails, DirichletMultinomial
from specgrad.jax._standard import Beta, Dirichlet, Gamma, OneShape, OnSimplex, Standard, TwoShapes

__all__ = [
    "beta", "betabinom", "dirichlet", "dirichlet_multinomial", "gamma", "logdirichlet", "loggamma",
    "logitbeta", "nbinom", "negative_binomial", "negative_binomial2", "poisson", "t",
    "truncated_normal", "truncnorm", "vonmises",
]  # fmt: skip


def _t(df: ArrayLike, loc: ArrayLike = 0, scale: ArrayLike = 1) -> Sequence[ArrayLike]:
    """Student's t, with the parameters (df, loc=0, scale=1)."""
    return df, loc, scale


def _truncated_normal(
    loc: ArrayLike, scale: ArrayLike, low: ArrayLike = -math.inf, high: ArrayLike = math.inf
) -> Sequence[ArrayLike]:
    """The truncated normal, with (loc, scale, low=-inf, high=inf). The ends are in x's units."""
    return loc, scale, low, high


def _vonmises(kappa: ArrayLike, loc: ArrayLike = 0) -> Sequence[ArrayLike]:
    """Von Mises's distribution, with (kappa, loc=0). Each further turn adds 1 to its cdf."""
    return loc, kappa


def _poisson(mu: ArrayLike, loc: ArrayLike = 0) -> Sequence[ArrayLike]:
    """Poisson's distribution, with (mu, loc=0)."""
    return mu, loc


def _nbinom(n: ArrayLike, p: ArrayLike, loc: ArrayLike = 0) -> Sequence[ArrayLike]:
    """The failures before n successes of chance p, with (n, p, loc=0)."""
    return jnp.multiply(n, jnp.subtract(1, p) / p), n, loc


def _negative_binomial(total_count: ArrayLike, logits: ArrayLike) -> Sequence[ArrayLike]:
    """The successes before `total_count` failures, with (total_count, logits)."""
    return total_count, logits, 0


def _negative_binomial2(mean: ArrayLike, concentration: ArrayLike) -> Sequence[ArrayLike]:
    """The negative binomial, with (mean, concentration)."""
    return mean, concentration, 0


def _betabinom(n: ArrayLike, a: ArrayLike, b: ArrayLike, loc: ArrayLike = 0) -> Sequence[ArrayLike]:
    """The successes in n trials whose chance is a Beta(a, b) draw, with (n, a, b, loc=0)."""
    return n, a, b, loc


gamma = Gamma(Standard("gamma", X, low=0))
loggamma = OneShape(Standard("gamma", LOG_X))
beta = Beta(Standard("beta", X, low=0, high=1))
logitbeta = TwoShapes(Standard("beta", LOG_X))
dirichlet = Dirichlet(X)
logdirichlet = OnSimplex(LOG_X)
truncnorm = TwoShapes(Standard("truncated_normal", X, fixed=(0.0, 1.0)))

t = Continuous("student_t", _t)
truncated_normal = Continuous("truncated_normal", _truncated_normal)
vonmises = Continuous("von_mises", _vonmises)

poisson = CountsWithTails("poisson", _poisson)
nbinom = CountsWithTails("negative_binomial2", _nbinom)
negative_binomial = CountsWithTails("negative_binomial", _negative_binomial)
negative_binomial2 = CountsWithTails("negative_binomial2", _negative_binomial2)
betabinom = Counts("beta_binomial", _betabinom)
dirichlet_multinomial = DirichletMultinomial()
