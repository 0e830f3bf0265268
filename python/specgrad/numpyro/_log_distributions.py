"""The distributions of the logs of Gamma and Dirichlet draws, and of the logits of Beta draws."""

import functools

import jax
import jax.numpy as jnp
from jax import Array, lax
from jax.typing import ArrayLike
from numpyro import distributions
from numpyro.distributions import Distribution, constraints
from numpyro.distributions.util import promote_shapes, validate_sample

from specgrad._native import LOG_X
from specgrad.jax import random
from specgrad.jax._dtypes import all_widened, cast
from specgrad.jax._functions import graded
from specgrad.jax.special import digamma, digamma_difference, trigamma
from specgrad.numpyro._base import Shape, WithTails, positive
from specgrad.numpyro._constraints import log_simplex


@functools.partial(jax.jit, static_argnums=1)
def log_gamma_draw(key: Array, shape: Shape, a: ArrayLike, rate: ArrayLike) -> Array:
    logs = random.loggamma(key, a, shape)
    return logs - jnp.log(positive(jnp.asarray(rate, logs.dtype)))


@functools.partial(jax.jit, static_argnums=0)
def log_gamma_tail(tail: int, *arguments: ArrayLike) -> Array:
    (logs, a, rate), dtype = all_widened(*arguments)
    standard = logs + jnp.log(positive(rate))
    return cast(graded("gamma_cdf", standard, a, tail=tail, variate=LOG_X), dtype)


class LogGamma(WithTails):
    """The distribution of log x, where x is Gamma(concentration, rate)."""

    arg_constraints = distributions.Gamma.arg_constraints
    reparametrized_params = distributions.Gamma.reparametrized_params
    support = constraints.real

    def __init__(
        self, concentration: ArrayLike, rate: ArrayLike = 1.0, *, validate_args: bool | None = None
    ) -> None:
        self.concentration, self.rate = promote_shapes(concentration, rate)
        batch_shape = lax.broadcast_shapes(jnp.shape(concentration), jnp.shape(rate))
        super().__init__(batch_shape, validate_args=validate_args)

    def sample(self, key: Array, sample_shape: Shape = ()) -> Array:
        return log_gamma_draw(key, self.shape(sample_shape), self.concentration, self.rate)

    @validate_sample
    def log_prob(self, value: ArrayLike) -> Array:
        return graded("gamma_log_prob", value, self.concentration, self.rate, variate=LOG_X)

    def _tail(self, value: ArrayLike, tail: int) -> Array:
        return log_gamma_tail(tail, value, self.concentration, self.rate)

    def icdf(self, q: ArrayLike) -> Array:
        (q, a, rate), dtype = all_widened(q, self.concentration, self.rate)
        return cast(graded("gamma_quantile", q, a, variate=LOG_X) - jnp.log(positive(rate)), dtype)

    @property
    def mean(self) -> Array:
        (a, rate), dtype = all_widened(self.concentration, self.rate)
        return cast(digamma(a) - jnp.log(rate), dtype)

    @property
    def mode(self) -> Array:
        (a, rate), dtype = all_widened(self.concentration, self.rate)
        return cast(jnp.log(a) - jnp.log(rate), dtype)

    @property
    def variance(self) -> Array:
        (a, _), dtype = all_widened(self.concentration, self.rate)
        return jnp.broadcast_to(cast(trigamma(a), dtype), self.batch_shape)

    def entropy(self) -> Array:
        # Gamma's entropy less the mean would cancel at small shapes.
        (a, _), dtype = all_widened(self.concentration, self.rate)
        entropy = graded("gamma_entropy", a + 1, 1.0) - jnp.log(a)
        return jnp.broadcast_to(cast(entropy, dtype), self.batch_shape)


@jax.jit
def _logit_beta_entropy(a: Array, b: Array) -> Array:
    """From Beta(a + 1, b + 1), by the recurrences, so that nothing cancels at small shapes."""
    n = a + b
    shift = 1 / (n + 1) - jnp.log(a / n) - jnp.log(b / (n + 1))
    return graded("beta_entropy", a + 1, b + 1) + shift


class LogitBeta(WithTails):
    """The distribution of log(x / (1 - x)), where x is Beta(concentration1, concentration0)."""

    arg_constraints = distributions.Beta.arg_constraints
    reparametrized_params = distributions.Beta.reparametrized_params
    support = constraints.real

    def __init__(
        self,
        concentration1: ArrayLike,
        concentration0: ArrayLike,
        *,
        validate_args: bool | None = None,
    ) -> None:
        self.concentration1, self.concentration0 = promote_shapes(concentration1, concentration0)
        batch_shape = lax.broadcast_shapes(jnp.shape(concentration1), jnp.shape(concentration0))
        super().__init__(batch_shape, validate_args=validate_args)

    @property
    def _shapes(self) -> tuple[ArrayLike, ArrayLike]:
        return self.concentration1, self.concentration0

    def sample(self, key: Array, sample_shape: Shape = ()) -> Array:
        return random.logitbeta(key, *self._shapes, self.shape(sample_shape))

    @validate_sample
    def log_prob(self, value: ArrayLike) -> Array:
        return graded("beta_log_prob", value, *self._shapes, variate=LOG_X)

    def _tail(self, value: ArrayLike, tail: int) -> Array:
        return graded("beta_cdf", value, *self._shapes, tail=tail, variate=LOG_X)

    def icdf(self, q: ArrayLike) -> Array:
        return graded("beta_quantile", q, *self._shapes, variate=LOG_X)

    @property
    def mean(self) -> Array:
        # digamma(a) - digamma(b) would cancel where the shapes are close.
        (a, b), dtype = all_widened(*self._shapes)
        less, greater = jnp.where(a < b, a, b), jnp.where(a < b, b, a)
        size = digamma_difference(less, greater - less)
        return cast(jnp.where(a < b, -size, size), dtype)

    @property
    def mode(self) -> Array:
        (a, b), dtype = all_widened(*self._shapes)
        return cast(jnp.log(a) - jnp.log(b), dtype)

    @property
    def variance(self) -> Array:
        (a, b), dtype = all_widened(*self._shapes)
        return cast(trigamma(a) + trigamma(b), dtype)

    def entropy(self) -> Array:
        (a, b), dtype = all_widened(*self._shapes)
        return cast(_logit_beta_entropy(a, b), dtype)


@jax.jit
def _sums_around(alpha: Array) -> tuple[Array, Array]:
    """Of the concentrations before each, and after it. Subtracting from the total would cancel."""
    axis = alpha.ndim - 1
    padded = jnp.pad(alpha, [(0, 0)] * axis + [(1, 1)])
    return lax.cumsum(padded, axis)[..., :-2], lax.cumsum(padded, axis, reverse=True)[..., 2:]


class LogDirichlet(Distribution):
    """The distribution of log x, where x is Dirichlet(concentration).

    Its density is that of the logs of the ratios to any one component.
    """

    arg_constraints = distributions.Dirichlet.arg_constraints
    reparametrized_params = distributions.Dirichlet.reparametrized_params
    support = log_simplex

    def __init__(self, concentration: ArrayLike, *, validate_args: bool | None = None) -> None:
        if jnp.ndim(concentration) < 1:
            raise ValueError("`concentration` parameter must be at least one-dimensional.")
        self.concentration = concentration
        super().__init__(*self.infer_shapes(jnp.shape(concentration)), validate_args=validate_args)

    @staticmethod
    def infer_shapes(concentration: Shape) -> tuple[Shape, Shape]:
        return concentration[:-1], concentration[-1:]

    def sample(self, key: Array, sample_shape: Shape = ()) -> Array:
        return random.logdirichlet(key, self.concentration, (*sample_shape, *self.batch_shape))

    @validate_sample
    def log_prob(self, value: ArrayLike) -> Array:
        return graded("dirichlet_log_prob", value, self.concentration, variate=LOG_X)

    def _marginals(self) -> tuple[Array, Array, str]:
        """Each concentration, the sum of the others, and the dtype of a result."""
        (alpha,), dtype = all_widened(self.concentration)
        return alpha, jnp.add(*_sums_around(alpha)), dtype

    @property
    def mean(self) -> Array:
        alpha, others, dtype = self._marginals()
        return cast(-digamma_difference(alpha, others), dtype)

    @property
    def mode(self) -> Array:
        alpha, others, dtype = self._marginals()
        return cast(-jnp.log1p(others / alpha), dtype)

    @property
    def variance(self) -> Array:
        # trigamma(alpha) - trigamma(alpha + others) would cancel for a dominant component.
        alpha, others, dtype = self._marginals()
        return cast(-jax.grad(lambda a: digamma_difference(a, others).sum())(alpha), dtype)

    def entropy(self) -> Array:
        # The stick-breaking coordinates keep volume, and are independent LogitBetas.
        (alpha,), dtype = all_widened(self.concentration)
        _, after = _sums_around(alpha)
        return cast(_logit_beta_entropy(alpha[..., :-1], after[..., :-1]).sum(-1), dtype)
