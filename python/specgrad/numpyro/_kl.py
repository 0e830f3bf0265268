"""Registers the library's divergences, between its classes and with NumPyro's on either side."""

from jax import Array
from numpyro import distributions
from numpyro.distributions import Distribution, kl_divergence

from specgrad.jax._functions import graded
from specgrad.numpyro._distributions import Beta, Dirichlet, Gamma
from specgrad.numpyro._log_distributions import LogDirichlet, LogGamma, LogitBeta


def _gamma(p: Distribution, q: Distribution) -> Array:
    return graded("gamma_kl", p.concentration, p.rate, q.concentration, q.rate)


def _beta(p: Distribution, q: Distribution) -> Array:
    return graded("beta_kl", p.concentration1, p.concentration0, q.concentration1, q.concentration0)


def _dirichlet(p: Distribution, q: Distribution) -> Array:
    if p.event_shape != q.event_shape:
        raise ValueError(f"the event shapes differ: {p.event_shape} and {q.event_shape}")
    return graded("dirichlet_kl", p.concentration, q.concentration)


# A change of variable leaves a divergence as it is.
for _divergence, _theirs, _ours, _log_form in [
    (_gamma, distributions.Gamma, Gamma, LogGamma),
    (_beta, distributions.Beta, Beta, LogitBeta),
    (_dirichlet, distributions.Dirichlet, Dirichlet, LogDirichlet),
]:
    for _pair in [(_ours, _ours), (_ours, _theirs), (_theirs, _ours), (_log_form, _log_form)]:
        kl_divergence.register(*_pair)(_divergence)
