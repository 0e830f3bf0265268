"""Gamma, Beta and Dirichlet, and those that are made from a Gamma, as subclasses of NumPyro's."""

import functools
from collections.abc import Callable

import jax
import jax.numpy as jnp
from jax import Array, lax
from jax.typing import ArrayLike
from numpyro import distributions
from numpyro.distributions.util import validate_sample

from specgrad._catalogue import OTHER_TAIL
from specgrad._native import SF, X_FROM_LOG, X
from specgrad.jax import random
from specgrad.jax._dtypes import all_widened, cast
from specgrad.jax._functions import graded
from specgrad.jax.nn import log, log_sigmoid, reciprocal
from specgrad.jax.special import digamma
from specgrad.numpyro._base import Shape, WithTails, positive
from specgrad.numpyro._clamped import FLOORS, KeepingLogs, keeping, moving_with
from specgrad.numpyro._constraints import sparse_simplex
from specgrad.numpyro._log_distributions import log_gamma_draw, log_gamma_tail

# With one key, a draw and its log-space form are the same draw. Only the latter is differentiated.


@functools.partial(jax.jit, static_argnums=1)
def _gamma_draw(key: Array, shape: Shape, a: ArrayLike, rate: ArrayLike) -> tuple[Array, Array]:
    logs = log_gamma_draw(key, shape, a, rate)
    standard = random.gamma(key, lax.stop_gradient(a), shape)
    floor, greatest = FLOORS[logs.dtype], jnp.finfo(logs.dtype).max
    x = jnp.where(standard > floor, standard / rate, jnp.exp(logs))
    return moving_with(logs, x.clip(floor, greatest)), logs


@functools.partial(jax.jit, static_argnums=1)
def _beta_draw(key: Array, shape: Shape, a: ArrayLike, b: ArrayLike) -> tuple[Array, Array, Array]:
    logits = random.logitbeta(key, a, b, shape)
    logs = log_sigmoid(logits)
    return moving_with(logs, random.beta(key, *lax.stop_gradient((a, b)), shape)), logs, logits


@functools.partial(jax.jit, static_argnums=1)
def _dirichlet_draw(key: Array, shape: Shape, alpha: ArrayLike) -> tuple[Array, Array]:
    logs = random.logdirichlet(key, alpha, shape)
    return moving_with(logs, random.dirichlet(key, lax.stop_gradient(alpha), shape)), logs


def _rescaled(by: Callable[[Array, Array], Array], x: Array, rate: Array) -> Array:
    """x times or over the rate. The ends of the support stay still, and add no NaN to a slope."""
    moves, rate = jnp.isfinite(x) & (x != 0), positive(rate)
    return jnp.where(moves, by(jnp.where(moves, x, 1), rate), by(x, lax.stop_gradient(rate)))


@functools.partial(jax.jit, static_argnums=0)
def _gamma_tail(tail: int, *arguments: ArrayLike) -> Array:
    (x, a, rate), dtype = all_widened(*arguments)
    standard = _rescaled(jnp.multiply, jnp.where(x < 0, 0, x), rate)
    return cast(graded("gamma_cdf", standard, a, tail=tail), dtype)


@jax.jit
def _gamma_quantile(*arguments: ArrayLike) -> Array:
    (q, a, rate), dtype = all_widened(*arguments)
    return cast(_rescaled(jnp.divide, graded("gamma_quantile", q, a), rate), dtype)


class Gamma(KeepingLogs, WithTails, distributions.Gamma):
    """numpyro.distributions.Gamma, with exact gradients and differentiable tails and quantiles."""

    _log_form = "LogGamma"

    def sample(self, key: Array, sample_shape: Shape = ()) -> Array:
        return keeping(*_gamma_draw(key, self.shape(sample_shape), self.concentration, self.rate))

    @validate_sample
    def log_prob(self, value: ArrayLike) -> Array:
        x, variate = (found.logs, X_FROM_LOG) if (found := self._kept(value)) else (value, X)
        return graded("gamma_log_prob", x, self.concentration, self.rate, variate=variate)

    def _tail(self, value: ArrayLike, tail: int) -> Array:
        if found := self._kept(value):
            return log_gamma_tail(tail, found.logs, self.concentration, self.rate)
        return _gamma_tail(tail, value, self.concentration, self.rate)

    def icdf(self, q: ArrayLike) -> Array:
        return _gamma_quantile(q, self.concentration, self.rate)

    def entropy(self) -> Array:
        return graded("gamma_entropy", self.concentration, self.rate)


class Chi2(Gamma, distributions.Chi2):
    """numpyro.distributions.Chi2, on specgrad's Gamma."""


class InverseGamma(WithTails, distributions.InverseGamma):
    """numpyro.distributions.InverseGamma, on specgrad's Gamma."""

    def __init__(
        self, concentration: ArrayLike, rate: ArrayLike = 1.0, *, validate_args: bool | None = None
    ) -> None:
        super().__init__(concentration, rate, validate_args=validate_args)
        self.base_dist = Gamma(concentration, rate, validate_args=validate_args)

    def sample(self, key: Array, sample_shape: Shape = ()) -> Array:
        # The slope of a plain reciprocal holds its square, which overflows at a sparse draw.
        x, logs = _gamma_draw(key, self.shape(sample_shape), self.concentration, self.rate)
        return moving_with(-logs, 1 / lax.stop_gradient(x))

    rsample = sample

    def sample_with_intermediates(
        self, key: Array, sample_shape: Shape = ()
    ) -> tuple[Array, list[Array]]:
        return self.sample(key, sample_shape), []

    @validate_sample
    def log_prob(self, value: ArrayLike, intermediates: list[Array] | None = None) -> Array:
        (x, *_), dtype = all_widened(value, self.concentration, self.rate)
        return cast(self.base_dist.log_prob(reciprocal(x)) - 2 * log(x), dtype)

    def _tail(self, value: ArrayLike, tail: int) -> Array:
        (x, a, rate), dtype = all_widened(value, self.concentration, self.rate)
        gamma = reciprocal(jnp.where(x <= 0, 0, x))
        return cast(_gamma_tail(OTHER_TAIL[tail], gamma, a, rate), dtype)

    def icdf(self, q: ArrayLike) -> Array:
        (q, a, rate), dtype = all_widened(q, self.concentration, self.rate)
        standard = reciprocal(graded("gamma_quantile", q, a, tail=SF))
        return cast(_rescaled(jnp.multiply, standard, rate), dtype)

    def entropy(self) -> Array:
        (a, rate), dtype = all_widened(self.concentration, self.rate)
        return cast(graded("gamma_entropy", a, rate) - 2 * (digamma(a) - jnp.log(rate)), dtype)


class Beta(KeepingLogs, WithTails, distributions.Beta):
    """numpyro.distributions.Beta, with exact gradients and differentiable tails and quantiles."""

    _log_form = "LogitBeta"

    @property
    def _shapes(self) -> tuple[ArrayLike, ArrayLike]:
        return self.concentration1, self.concentration0

    def _variate(self, value: ArrayLike) -> tuple[ArrayLike, int]:
        found = self._kept(value, has_logits=True)
        return (value, X) if found is None or found.logits is None else (found.logits, X_FROM_LOG)

    def sample(self, key: Array, sample_shape: Shape = ()) -> Array:
        return keeping(*_beta_draw(key, self.shape(sample_shape), *self._shapes))

    @validate_sample
    def log_prob(self, value: ArrayLike) -> Array:
        x, variate = self._variate(value)
        return graded("beta_log_prob", x, *self._shapes, variate=variate)

    def _tail(self, value: ArrayLike, tail: int) -> Array:
        x, variate = self._variate(value)
        if variate == X:
            x = jnp.where(jnp.less(x, 0), 0, jnp.where(jnp.greater(x, 1), 1, x))
        return graded("beta_cdf", x, *self._shapes, tail=tail, variate=variate)

    def icdf(self, q: ArrayLike) -> Array:
        return graded("beta_quantile", q, *self._shapes)

    def entropy(self) -> Array:
        return graded("beta_entropy", *self._shapes)


class Dirichlet(KeepingLogs, distributions.Dirichlet):
    """numpyro.distributions.Dirichlet, with exact gradients."""

    support = sparse_simplex
    _log_form = "LogDirichlet"

    def sample(self, key: Array, sample_shape: Shape = ()) -> Array:
        shape = (*sample_shape, *self.batch_shape)
        return keeping(*_dirichlet_draw(key, shape, self.concentration))

    @validate_sample
    def log_prob(self, value: ArrayLike) -> Array:
        x, variate = (found.logs, X_FROM_LOG) if (found := self._kept(value)) else (value, X)
        return graded("dirichlet_log_prob", x, self.concentration, variate=variate)

    def entropy(self) -> Array:
        return graded("dirichlet_entropy", self.concentration)
