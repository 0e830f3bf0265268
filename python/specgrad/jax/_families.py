"""The distributions whose calls take every parameter, and so need no change of variable."""

import functools
import math
from collections.abc import Callable, Sequence
from typing import TypeAlias

import jax
import jax.numpy as jnp
from jax import Array, lax
from jax.typing import ArrayLike

from specgrad._catalogue import CALLS, tail
from specgrad._native import CDF, LOG_CDF, LOG_SF, SF
from specgrad.jax._arithmetic import exponential
from specgrad.jax._dtypes import all_widened, cast, promoted
from specgrad.jax._functions import graded

# From a caller's parameters to the library's.
Inputs: TypeAlias = Callable[..., Sequence[ArrayLike]]


@functools.partial(jax.jit, static_argnums=(0, 1))
def count_tail(family: str, tail: int, k: ArrayLike, *parameters: ArrayLike) -> Array:
    """A step function of k."""
    return graded(f"{family}_cdf", lax.stop_gradient(jnp.floor(k)), *parameters, tail=tail)


@functools.partial(jax.jit, static_argnums=0)
def count_quantile(family: str, *arguments: ArrayLike) -> Array:
    """From p and the parameters, the least count whose CDF reaches p. It has no gradient."""
    (p, *parameters), dtype = all_widened(*lax.stop_gradient(arguments))
    at_zero = count_tail(family, CDF, jnp.zeros_like(p), *parameters)
    width = 8 * p.dtype.itemsize

    # Positive numbers are in the order of their bits. This finds the greatest that falls short.
    def step(i: Array, bits: Array) -> Array:
        raised = bits | 1 << (width - 2 - i).astype(bits.dtype)
        falls_short = count_tail(family, CDF, raised.view(p.dtype), *parameters) < p
        return jnp.where(falls_short, raised, bits)

    bits = lax.fori_loop(0, width - 1, step, jnp.zeros_like(at_zero, f"int{width}"))
    k = jnp.where(p <= at_zero, 0, jnp.where(p == 1, math.inf, (bits + 1).view(p.dtype)))
    return cast(jnp.where((p >= 0) & (p <= 1) & ~jnp.isnan(at_zero), k, math.nan), dtype)


class _Family:
    def __init__(self, name: str, inputs: Inputs) -> None:
        self._name, self._inputs, self.__doc__ = name, inputs, inputs.__doc__


class _WithTails(_Family):
    def _tail(self, tail: int, x: ArrayLike, inputs: Sequence[ArrayLike]) -> Array:
        return graded(f"{self._name}_cdf", x, *inputs, tail=tail)

    def cdf(self, x: ArrayLike, *parameters: ArrayLike, **named: ArrayLike) -> Array:
        """The probability of a draw at or below x."""
        return self._tail(CDF, x, self._inputs(*parameters, **named))

    def sf(self, x: ArrayLike, *parameters: ArrayLike, **named: ArrayLike) -> Array:
        """The probability of a draw above x."""
        return self._tail(SF, x, self._inputs(*parameters, **named))

    def logcdf(self, x: ArrayLike, *parameters: ArrayLike, **named: ArrayLike) -> Array:
        """The log of cdf, even where that underflows."""
        return self._tail(LOG_CDF, x, self._inputs(*parameters, **named))

    def logsf(self, x: ArrayLike, *parameters: ArrayLike, **named: ArrayLike) -> Array:
        """The log of sf, even where that underflows."""
        return self._tail(LOG_SF, x, self._inputs(*parameters, **named))


class Continuous(_WithTails):
    def logpdf(self, x: ArrayLike, *parameters: ArrayLike, **named: ArrayLike) -> Array:
        """The log of the density."""
        return graded(f"{self._name}_log_prob", x, *self._inputs(*parameters, **named))

    def pdf(self, x: ArrayLike, *parameters: ArrayLike, **named: ArrayLike) -> Array:
        """The exponential of logpdf."""
        arrays, dtype = all_widened(x, *self._inputs(*parameters, **named))
        return cast(exponential(graded(f"{self._name}_log_prob", *arrays)), dtype)

    def ppf(
        self, q: ArrayLike, *parameters: ArrayLike, log: bool = False, **named: ArrayLike
    ) -> Array:
        """The inverse of cdf, or with `log` of logcdf."""
        inputs = self._inputs(*parameters, **named)
        return graded(f"{self._name}_quantile", q, *inputs, tail=tail(False, log))

    def isf(
        self, q: ArrayLike, *parameters: ArrayLike, log: bool = False, **named: ArrayLike
    ) -> Array:
        """The inverse of sf, or with `log` of logsf."""
        inputs = self._inputs(*parameters, **named)
        return graded(f"{self._name}_quantile", q, *inputs, tail=tail(True, log))

    def entropy(self, *parameters: ArrayLike, **named: ArrayLike) -> Array:
        """The differential entropy."""
        inputs = self._inputs(*parameters, **named)
        by_name = dict(zip(list(CALLS[f"{self._name}_log_prob"].inputs)[1:], inputs, strict=True))
        entropy = f"{self._name}_entropy"
        value = graded(entropy, *(by_name[name] for name in CALLS[entropy].inputs))
        return value + jnp.zeros_like(by_name["loc"])


class Counts(_Family):
    """Its inputs end with a location, which is taken from the count."""

    def _log_mass(self, k: ArrayLike, inputs: Sequence[ArrayLike], continued: bool) -> Array:
        (count, *own, loc), _ = all_widened(k, *inputs)
        value = graded(f"{self._name}_log_prob", count - loc, *own)
        is_whole = count - loc == jnp.floor(count - loc)
        return value if continued else jnp.where(is_whole | jnp.isnan(value), value, -math.inf)

    def logpmf(
        self, k: ArrayLike, *parameters: ArrayLike, continued: bool = False, **named: ArrayLike
    ) -> Array:
        """The log of the mass. Between whole counts it is -inf, or if `continued`, smooth."""
        inputs = self._inputs(*parameters, **named)
        return cast(self._log_mass(k, inputs, continued), promoted(k, *inputs)[1])

    def pmf(
        self, k: ArrayLike, *parameters: ArrayLike, continued: bool = False, **named: ArrayLike
    ) -> Array:
        """The exponential of logpmf."""
        inputs = self._inputs(*parameters, **named)
        return cast(exponential(self._log_mass(k, inputs, continued)), promoted(k, *inputs)[1])


class CountsWithTails(Counts, _WithTails):
    def _tail(self, tail: int, x: ArrayLike, inputs: Sequence[ArrayLike]) -> Array:
        (count, *own, loc), dtype = all_widened(x, *inputs)
        return cast(count_tail(self._name, tail, count - loc, *own), dtype)

    def ppf(self, q: ArrayLike, *parameters: ArrayLike, **named: ArrayLike) -> Array:
        """The least count whose cdf reaches q."""
        *own, loc = self._inputs(*parameters, **named)
        return jnp.add(count_quantile(self._name, q, *own), loc)


class DirichletMultinomial:
    """The counts of trials whose chances are a Dirichlet(alpha) draw, along the last axis."""

    def logpmf(self, x: ArrayLike, alpha: ArrayLike, n: ArrayLike | None = None) -> Array:
        """The log of the mass. If n is given, counts with another sum have none."""
        value = graded("dirichlet_multinomial_log_prob", x, alpha)
        if n is None:
            return value
        return jnp.where((jnp.sum(x, -1) == n) | jnp.isnan(value), value, -math.inf)

    def pmf(self, x: ArrayLike, alpha: ArrayLike, n: ArrayLike | None = None) -> Array:
        """The exponential of logpmf."""
        (counts, shapes), dtype = all_widened(x, alpha)
        return cast(exponential(self.logpmf(counts, shapes, n)), dtype)
