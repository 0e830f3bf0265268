"""The distributions with a location: Student's t, the truncated normal and von Mises's."""

import functools
import math

import jax
import jax.numpy as jnp
from jax import Array, lax
from jax.typing import ArrayLike
from numpyro import distributions
from numpyro.distributions import constraints
from numpyro.distributions.util import promote_shapes, validate_sample

from specgrad._native import LOG_CDF, LOG_SF
from specgrad.jax import random
from specgrad.jax._dtypes import all_widened, cast
from specgrad.jax._functions import graded
from specgrad.numpyro._base import Shape, WithTails, positive
from specgrad.numpyro._interval import Interval


class _Located(WithTails):
    """Its calls take the parameters in the order of `arg_constraints`."""

    _family: str

    @property
    def _parameters(self) -> list[ArrayLike]:
        return [getattr(self, name) for name in self.arg_constraints]

    @validate_sample
    def log_prob(self, value: ArrayLike) -> Array:
        return graded(f"{self._family}_log_prob", value, *self._parameters)

    def _tail(self, value: ArrayLike, tail: int) -> Array:
        return graded(f"{self._family}_cdf", value, *self._parameters, tail=tail)

    def icdf(self, q: ArrayLike) -> Array:
        return graded(f"{self._family}_quantile", q, *self._parameters)


class StudentT(_Located, distributions.StudentT):
    """numpyro.distributions.StudentT, with differentiable tails and quantiles."""

    _family = "student_t"

    def sample(self, key: Array, sample_shape: Shape = ()) -> Array:
        return self.loc + positive(self.scale) * random.t(key, self.df, self.shape(sample_shape))

    def entropy(self) -> Array:
        return jnp.broadcast_to(graded("student_t_entropy", self.df, self.scale), self.batch_shape)


class TruncatedNormal(_Located):
    """A normal distribution confined to [low, high], in x's own units. None is no end."""

    arg_constraints = {  # noqa: RUF012
        "loc": constraints.real,
        "scale": constraints.positive,
        "low": constraints.dependent(is_discrete=False, event_dim=0),
        "high": constraints.dependent(is_discrete=False, event_dim=0),
    }
    reparametrized_params = list(arg_constraints)  # noqa: RUF012
    _family = "truncated_normal"

    def __init__(
        self,
        loc: ArrayLike = 0.0,
        scale: ArrayLike = 1.0,
        low: ArrayLike | None = None,
        high: ArrayLike | None = None,
        *,
        validate_args: bool | None = None,
    ) -> None:
        given = loc, scale, -math.inf if low is None else low, math.inf if high is None else high
        self.loc, self.scale, self.low, self.high = promote_shapes(*given)
        super().__init__(lax.broadcast_shapes(*map(jnp.shape, given)), validate_args=validate_args)

    @constraints.dependent_property(is_discrete=False, event_dim=0)
    def support(self) -> Interval:
        return Interval(self.low, self.high)

    def sample(self, key: Array, sample_shape: Shape = ()) -> Array:
        loc, scale, low, high = self._parameters
        shape = self.shape(sample_shape)
        return random.truncated_normal(key, low, high, shape, loc=loc, scale=scale)

    @property
    def mean(self) -> Array:
        return graded("truncated_normal_mean", *self._parameters)

    @property
    def variance(self) -> Array:
        return graded("truncated_normal_variance", *self._parameters)

    def entropy(self) -> Array:
        return graded("truncated_normal_entropy", *self._parameters)


def _whole_turns(angle: Array) -> Array:
    """What lies beyond -pi to pi, as the dtype has them."""
    return math.tau * jnp.round(lax.stop_gradient(angle) / math.tau)


class VonMises(_Located, distributions.VonMises):
    """numpyro.distributions.VonMises, with pathwise gradients, tails, quantiles and an entropy.

    Draws lie from -pi to pi. The tails cut the circle at loc - pi, and take any angle.
    """

    reparametrized_params = ["loc", "concentration"]  # noqa: RUF012
    _family = "von_mises"

    def sample(self, key: Array, sample_shape: Shape = ()) -> Array:
        x = self.loc + random.vonmises(key, self.concentration, self.shape(sample_shape))
        return (x - _whole_turns(x)).clip(-math.pi, math.pi)

    def _tail(self, value: ArrayLike, tail: int) -> Array:
        (x, loc, _), dtype = all_widened(value, *self._parameters)
        mass = cast(super()._tail(x - _whole_turns(x - loc), tail), dtype)
        least, greatest = (-math.inf, 0) if tail in (LOG_CDF, LOG_SF) else (0, 1)
        return jnp.where(mass < least, least, jnp.where(mass > greatest, greatest, mass))

    @property
    def variance(self) -> Array:
        """The circular variance, which is the slope of the log density at its mode."""
        (concentration,), dtype = all_widened(self.concentration)
        at_mode = functools.partial(graded, "von_mises_log_prob", 0.0, 0.0)
        _, slope = jax.jvp(at_mode, (concentration,), (jnp.ones_like(concentration),))
        return jnp.broadcast_to(cast(slope, dtype), self.batch_shape)

    def entropy(self) -> Array:
        return jnp.broadcast_to(graded("von_mises_entropy", self.concentration), self.batch_shape)
