"""What the distributions share."""

from typing import TypeAlias

import jax.numpy as jnp
from jax import Array
from jax.typing import ArrayLike
from numpyro.distributions import Distribution

from specgrad._native import CDF, LOG_CDF, LOG_SF

Shape: TypeAlias = tuple[int, ...]


class WithTails(Distribution):
    """A univariate distribution. Its tails are differentiable in the value and every parameter."""

    def _tail(self, value: ArrayLike, tail: int) -> Array:
        raise NotImplementedError

    def cdf(self, value: ArrayLike) -> Array:
        """The probability of a draw below the value."""
        return self._tail(value, CDF)

    def log_cdf(self, value: ArrayLike) -> Array:
        """log cdf(value), even where the cdf underflows."""
        return self._tail(value, LOG_CDF)

    def log_sf(self, value: ArrayLike) -> Array:
        """log(1 - cdf(value)), even where the cdf rounds to 1."""
        return self._tail(value, LOG_SF)


def positive(parameter: Array) -> Array:
    """NaN for a bad value, as the library gives for the parameters that it sees."""
    return jnp.where((parameter > 0) & (parameter < jnp.inf), parameter, jnp.nan)
