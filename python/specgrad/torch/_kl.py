"""Registers the library's divergences, between its classes and with PyTorch's on either side."""

from torch import Tensor, distributions

from specgrad.torch._calls import calls
from specgrad.torch._distributions import Beta, Dirichlet, Gamma
from specgrad.torch._inputs import promoted
from specgrad.torch._internals import cache_divergences
from specgrad.torch._log_distributions import LogDirichlet, LogGamma, LogitBeta


def _gamma(p: distributions.Gamma | LogGamma, q: distributions.Gamma | LogGamma) -> Tensor:
    tensors, dtype = promoted(p.concentration, p.rate, q.concentration, q.rate)
    return calls.gamma_kl(*tensors, dtype)


def _beta(p: distributions.Beta | LogitBeta, q: distributions.Beta | LogitBeta) -> Tensor:
    tensors, dtype = promoted(
        p.concentration1, p.concentration0, q.concentration1, q.concentration0
    )
    return calls.beta_kl(*tensors, dtype)


def _dirichlet(
    p: distributions.Dirichlet | LogDirichlet, q: distributions.Dirichlet | LogDirichlet
) -> Tensor:
    if p.event_shape != q.event_shape:
        raise ValueError(f"the event shapes differ: {p.event_shape} and {q.event_shape}")
    tensors, dtype = promoted(p.concentration, q.concentration)
    return calls.dirichlet_kl(*tensors, dtype)


# A change of variable leaves a divergence as it is.
_DIVERGENCES = {
    pair: divergence
    for divergence, theirs, ours, log_form in [
        (_gamma, distributions.Gamma, Gamma, LogGamma),
        (_beta, distributions.Beta, Beta, LogitBeta),
        (_dirichlet, distributions.Dirichlet, Dirichlet, LogDirichlet),
    ]
    for pair in [(ours, ours), (ours, theirs), (theirs, ours), (log_form, log_form)]
}


def prime_cache() -> None:
    """torch.compile can read PyTorch's cache of divergences, but cannot trace its search.

    Every registration empties the cache.
    """
    cache_divergences(_DIVERGENCES)


for _pair, _divergence in _DIVERGENCES.items():
    distributions.register_kl(*_pair)(_divergence)
prime_cache()
