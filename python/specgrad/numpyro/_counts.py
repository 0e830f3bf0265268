"""The distributions of counts. Their masses and tails are the library's, and NumPyro draws."""

from collections.abc import Sequence

import jax.numpy as jnp
from jax import Array
from jax.typing import ArrayLike
from numpyro import distributions
from numpyro.distributions.util import promote_shapes, validate_sample

from specgrad.jax._families import count_quantile, count_tail
from specgrad.jax._functions import graded
from specgrad.numpyro._base import WithTails


class _Unbounded(WithTails):
    """A distribution on 0, 1, 2 and so on. Its tails are steps."""

    _family: str

    def _inputs(self) -> Sequence[ArrayLike]:
        raise NotImplementedError

    @validate_sample
    def log_prob(self, value: ArrayLike) -> Array:
        return graded(f"{self._family}_log_prob", value, *self._inputs())

    def _tail(self, value: ArrayLike, tail: int) -> Array:
        return count_tail(self._family, tail, value, *self._inputs())

    def icdf(self, q: ArrayLike) -> Array:
        """The least count whose cdf reaches q. It is a step, and has no gradient."""
        return count_quantile(self._family, q, *self._inputs())


class Poisson(_Unbounded, distributions.Poisson):
    """numpyro.distributions.Poisson, with tails and quantiles. `is_sparse` changes nothing."""

    _family = "poisson"

    def _inputs(self) -> Sequence[ArrayLike]:
        return (self.rate,)


class NegativeBinomialLogits(_Unbounded, distributions.NegativeBinomialLogits):
    """numpyro.distributions.NegativeBinomialLogits, with tails and quantiles."""

    _family = "negative_binomial"

    def _inputs(self) -> Sequence[ArrayLike]:
        return self.total_count, self.logits


class NegativeBinomialProbs(_Unbounded, distributions.NegativeBinomialProbs):
    """numpyro.distributions.NegativeBinomialProbs, with tails and quantiles."""

    _family = "negative_binomial2"

    def _inputs(self) -> Sequence[ArrayLike]:
        # To round the mean loses less than to round the logit.
        return self.total_count * jnp.divide(self.probs, 1 - self.probs), self.total_count


def NegativeBinomial(  # noqa: N802
    total_count: ArrayLike,
    probs: ArrayLike | None = None,
    logits: ArrayLike | None = None,
    *,
    validate_args: bool | None = None,
) -> NegativeBinomialProbs | NegativeBinomialLogits:
    """numpyro.distributions.NegativeBinomial, which picks the class for the argument given."""
    if probs is not None:
        return NegativeBinomialProbs(total_count, probs, validate_args=validate_args)
    if logits is not None:
        return NegativeBinomialLogits(total_count, logits, validate_args=validate_args)
    raise ValueError("give `probs` or `logits`")


class NegativeBinomial2(_Unbounded, distributions.NegativeBinomial2):
    """numpyro.distributions.NegativeBinomial2, with tails and quantiles."""

    # NumPyro keeps only a rate, through which the slope in a large concentration would cancel.
    pytree_data_fields = ("_mean",)
    _family = "negative_binomial2"

    def __init__(
        self, mean: ArrayLike, concentration: ArrayLike, *, validate_args: bool | None = None
    ) -> None:
        self._mean, _ = promote_shapes(mean, concentration)
        super().__init__(mean, concentration, validate_args=validate_args)

    def _inputs(self) -> Sequence[ArrayLike]:
        return self._mean, self.concentration


class BetaBinomial(distributions.BetaBinomial):
    """numpyro.distributions.BetaBinomial, with an accurate mass."""

    @validate_sample
    def log_prob(self, value: ArrayLike) -> Array:
        shapes = self.concentration1, self.concentration0
        return graded("beta_binomial_log_prob", value, self.total_count, *shapes)


class DirichletMultinomial(distributions.DirichletMultinomial):
    """numpyro.distributions.DirichletMultinomial, with an accurate mass."""

    @validate_sample
    def log_prob(self, value: ArrayLike) -> Array:
        shape = (*self.batch_shape, *self.event_shape)
        alpha = jnp.broadcast_to(self.concentration, shape)
        return graded("dirichlet_multinomial_log_prob", value, alpha)
