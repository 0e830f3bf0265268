"""An interval any of whose ends may be infinite, and its transform."""

import math

import jax
import jax.numpy as jnp
from jax import Array
from numpyro.distributions import biject_to, constraints
from numpyro.distributions.transforms import Transform


class Interval(constraints.interval):
    """Traced ends cannot choose among NumPyro's supports, so each element chooses for itself."""

    def feasible_like(self, prototype: Array) -> Array:
        return _ToInterval(self)(jnp.zeros_like(prototype, float))


class _ToInterval(Transform):
    """For each element, the transform that NumPyro has for its kind of interval."""

    domain = constraints.real
    sign = 1

    def __init__(self, interval: Interval) -> None:
        self._interval = interval

    @property
    def codomain(self) -> Interval:
        return self._interval

    def _ends(self) -> tuple[Array, Array, Array, Array]:
        """Whether each end is finite, and each with 0 in place of an infinity."""
        low, high = self.codomain.lower_bound, self.codomain.upper_bound
        has_low, has_high = jnp.greater(low, -math.inf), jnp.less(high, math.inf)
        return has_low, has_high, jnp.where(has_low, low, 0), jnp.where(has_high, high, 0)

    def _growth(self, x: Array) -> Array:
        """The log of the distance from a lone end, and 0 elsewhere."""
        has_low, has_high, *_ = self._ends()
        return x * (has_low.astype(int) - has_high)

    def __call__(self, x: Array) -> Array:
        has_low, has_high, low, high = self._ends()
        share = jax.nn.sigmoid(jnp.where(x > 0, -x, x))
        distance = jnp.where(has_low & has_high, (high - low) * share, jnp.exp(self._growth(x)))
        from_high = jnp.where(has_high, high - distance, x)
        return jnp.where(has_low & ~(has_high & (x > 0)), low + distance, from_high)

    def _inverse(self, y: Array) -> Array:
        has_low, has_high, low, high = self._ends()
        tiny = jnp.finfo(jnp.result_type(y, float)).tiny
        above = jnp.where(has_low, y - low, 1).clip(min=tiny)
        below = jnp.where(has_high, high - y, 1).clip(min=tiny)
        return jnp.where(has_low | has_high, jnp.log(above) - jnp.log(below), y)

    def log_abs_det_jacobian(self, x: Array, y: Array, intermediates: None = None) -> Array:
        has_low, has_high, low, high = self._ends()
        width = jnp.where(has_low & has_high, high - low, 1)
        of_both = jnp.log(width) + jax.nn.log_sigmoid(x) + jax.nn.log_sigmoid(-x)
        return jnp.where(has_low & has_high, of_both, self._growth(x))

    def tree_flatten(self) -> tuple[tuple[Interval], tuple[tuple[str], dict[str, object]]]:
        return (self._interval,), (("_interval",), {})


biject_to.register(Interval, _ToInterval)
