"""The distributions that are a standard one, moved and scaled; and those on the simplex."""

import functools
import math
from collections.abc import Sequence
from typing import NamedTuple

import jax
import jax.numpy as jnp
from jax import Array
from jax.typing import ArrayLike

from specgrad._native import CDF, LOG_CDF, LOG_SF, SF, X
from specgrad.jax._arithmetic import exponential, quotient, times
from specgrad.jax._dtypes import all_widened, cast, promoted
from specgrad.jax._functions import graded
from specgrad.jax._operation import Arrays

# Each tail below the support, and above it.
_LIMITS = {CDF: (0.0, 1.0), SF: (1.0, 0.0), LOG_CDF: (-math.inf, 0.0), LOG_SF: (0.0, -math.inf)}


def _positive(scale: Array) -> Array:
    return jnp.where(scale > 0, scale, jnp.nan)


class Standard(NamedTuple):
    """A distribution without its location and scale."""

    family: str
    variate: int
    low: float = -math.inf
    high: float = math.inf
    fixed: tuple[float, ...] = ()  # the inputs before the shapes

    def log_density(self, y: Array, shapes: Arrays) -> Array:
        is_outside, inside = self._inside(y)
        rate = [1.0] if self.family == "gamma" else []
        value = graded(
            f"{self.family}_log_prob", inside, *self.fixed, *shapes, *rate, variate=self.variate
        )
        return jnp.where(is_outside & ~jnp.isnan(value), -jnp.inf, value)

    def probability(self, y: Array, shapes: Arrays, tail: int) -> Array:
        # XLA would make a maximum of a clamp to the support, and so flush a subnormal y.
        is_outside, inside = self._inside(y)
        value = graded(
            f"{self.family}_cdf", inside, *self.fixed, *shapes, tail=tail, variate=self.variate
        )
        limit = jnp.where(y < self.low, *_LIMITS[tail])
        return jnp.where(is_outside & ~jnp.isnan(value), limit, value)

    def _inside(self, y: Array) -> tuple[Array, Array]:
        """Where y is outside the support, and y with a harmless point there."""
        is_outside = (y < self.low) | (y > self.high)
        return is_outside, jnp.where(is_outside, 0.5, y)


_PDF, _LOG_PDF = "pdf", "logpdf"


def _is_unplaced(arguments: Sequence[ArrayLike]) -> bool:
    """Whether the location and the scale can be skipped. Even x - 0 would flush a subnormal x."""
    *_, loc, scale = arguments
    return type(loc) is type(scale) is int and (loc, scale) == (0, 1)


@functools.partial(jax.jit, static_argnums=(0, 1, 2))
def _evaluated(
    standard: Standard, what: int | str, is_unplaced: bool, *arguments: ArrayLike
) -> Array:
    """A tail or a density, from x, the shapes, the location and the scale."""
    (x, *shapes, loc, scale), dtype = all_widened(*arguments)
    y = x if is_unplaced else quotient(x - loc, _positive(scale))
    if isinstance(what, int):
        return cast(standard.probability(y, shapes, what), dtype)
    log_density = standard.log_density(y, shapes) - jnp.log(_positive(scale))
    return cast(exponential(log_density) if what == _PDF else log_density, dtype)


@functools.partial(jax.jit, static_argnums=(0, 1, 2))
def _inverted(standard: Standard, tail: int, is_unplaced: bool, *arguments: ArrayLike) -> Array:
    """A quantile, from a tail, the shapes, the location and the scale."""
    (p, *shapes, loc, scale), dtype = all_widened(*arguments)
    inputs = p, *standard.fixed, *shapes
    y = graded(f"{standard.family}_quantile", *inputs, tail=tail, variate=standard.variate)
    return cast(y if is_unplaced else loc + times(y, _positive(scale)), dtype)


@functools.partial(jax.jit, static_argnums=0)
def _entropy(name: str, *arguments: ArrayLike) -> Array:
    """From the call's inputs, the location and the scale."""
    (*inputs, loc, scale), dtype = all_widened(*arguments)
    return cast(graded(name, *inputs) + jnp.log(_positive(scale)) + jnp.zeros_like(loc), dtype)


class _Family:
    def __init__(self, standard: Standard) -> None:
        self._standard = standard

    def _at(self, what: int | str, *arguments: ArrayLike) -> Array:
        return _evaluated(self._standard, what, _is_unplaced(arguments), *arguments)

    def _quantile(self, tail: int, *arguments: ArrayLike) -> Array:
        return _inverted(self._standard, tail, _is_unplaced(arguments), *arguments)


class OneShape(_Family):
    def logpdf(self, x: ArrayLike, a: ArrayLike, loc: ArrayLike = 0, scale: ArrayLike = 1) -> Array:
        """The log of the density, which is -inf outside the support."""
        return self._at(_LOG_PDF, x, a, loc, scale)

    def pdf(self, x: ArrayLike, a: ArrayLike, loc: ArrayLike = 0, scale: ArrayLike = 1) -> Array:
        """The exponential of logpdf."""
        return self._at(_PDF, x, a, loc, scale)

    def cdf(self, x: ArrayLike, a: ArrayLike, loc: ArrayLike = 0, scale: ArrayLike = 1) -> Array:
        """The probability of a draw below x."""
        return self._at(CDF, x, a, loc, scale)

    def sf(self, x: ArrayLike, a: ArrayLike, loc: ArrayLike = 0, scale: ArrayLike = 1) -> Array:
        """The probability of a draw above x."""
        return self._at(SF, x, a, loc, scale)

    def logcdf(self, x: ArrayLike, a: ArrayLike, loc: ArrayLike = 0, scale: ArrayLike = 1) -> Array:
        """The log of cdf, even where that underflows."""
        return self._at(LOG_CDF, x, a, loc, scale)

    def logsf(self, x: ArrayLike, a: ArrayLike, loc: ArrayLike = 0, scale: ArrayLike = 1) -> Array:
        """The log of sf, even where that underflows."""
        return self._at(LOG_SF, x, a, loc, scale)

    def ppf(
        self,
        q: ArrayLike,
        a: ArrayLike,
        loc: ArrayLike = 0,
        scale: ArrayLike = 1,
        *,
        log: bool = False,
    ) -> Array:
        """The inverse of cdf, or with `log` of logcdf."""
        return self._quantile(LOG_CDF if log else CDF, q, a, loc, scale)

    def isf(
        self,
        q: ArrayLike,
        a: ArrayLike,
        loc: ArrayLike = 0,
        scale: ArrayLike = 1,
        *,
        log: bool = False,
    ) -> Array:
        """The inverse of sf, or with `log` of logsf."""
        return self._quantile(LOG_SF if log else SF, q, a, loc, scale)


class TwoShapes(_Family):
    def logpdf(
        self, x: ArrayLike, a: ArrayLike, b: ArrayLike, loc: ArrayLike = 0, scale: ArrayLike = 1
    ) -> Array:
        """The log of the density, which is -inf outside the support."""
        return self._at(_LOG_PDF, x, a, b, loc, scale)

    def pdf(
        self, x: ArrayLike, a: ArrayLike, b: ArrayLike, loc: ArrayLike = 0, scale: ArrayLike = 1
    ) -> Array:
        """The exponential of logpdf."""
        return self._at(_PDF, x, a, b, loc, scale)

    def cdf(
        self, x: ArrayLike, a: ArrayLike, b: ArrayLike, loc: ArrayLike = 0, scale: ArrayLike = 1
    ) -> Array:
        """The probability of a draw below x."""
        return self._at(CDF, x, a, b, loc, scale)

    def sf(
        self, x: ArrayLike, a: ArrayLike, b: ArrayLike, loc: ArrayLike = 0, scale: ArrayLike = 1
    ) -> Array:
        """The probability of a draw above x."""
        return self._at(SF, x, a, b, loc, scale)

    def logcdf(
        self, x: ArrayLike, a: ArrayLike, b: ArrayLike, loc: ArrayLike = 0, scale: ArrayLike = 1
    ) -> Array:
        """The log of cdf, even where that underflows."""
        return self._at(LOG_CDF, x, a, b, loc, scale)

    def logsf(
        self, x: ArrayLike, a: ArrayLike, b: ArrayLike, loc: ArrayLike = 0, scale: ArrayLike = 1
    ) -> Array:
        """The log of sf, even where that underflows."""
        return self._at(LOG_SF, x, a, b, loc, scale)

    def ppf(
        self,
        q: ArrayLike,
        a: ArrayLike,
        b: ArrayLike,
        loc: ArrayLike = 0,
        scale: ArrayLike = 1,
        *,
        log: bool = False,
    ) -> Array:
        """The inverse of cdf, or with `log` of logcdf."""
        return self._quantile(LOG_CDF if log else CDF, q, a, b, loc, scale)

    def isf(
        self,
        q: ArrayLike,
        a: ArrayLike,
        b: ArrayLike,
        loc: ArrayLike = 0,
        scale: ArrayLike = 1,
        *,
        log: bool = False,
    ) -> Array:
        """The inverse of sf, or with `log` of logsf."""
        return self._quantile(LOG_SF if log else SF, q, a, b, loc, scale)


class Gamma(OneShape):
    def entropy(self, a: ArrayLike, loc: ArrayLike = 0, scale: ArrayLike = 1) -> Array:
        """The differential entropy."""
        return _entropy("gamma_entropy", a, 1.0, loc, scale)

    def kl(self, p_a: ArrayLike, p_scale: ArrayLike, q_a: ArrayLike, q_scale: ArrayLike) -> Array:
        """KL(p || q), for two distributions with one location."""
        # It depends on the ratio of the rates alone, so no reciprocal need be rounded.
        return graded("gamma_kl", p_a, q_scale, q_a, p_scale)


class Beta(TwoShapes):
    def entropy(
        self, a: ArrayLike, b: ArrayLike, loc: ArrayLike = 0, scale: ArrayLike = 1
    ) -> Array:
        """The differential entropy."""
        return _entropy("beta_entropy", a, b, loc, scale)

    def kl(self, p_a: ArrayLike, p_b: ArrayLike, q_a: ArrayLike, q_b: ArrayLike) -> Array:
        """KL(p || q), for two distributions with one location and scale."""
        return graded("beta_kl", p_a, p_b, q_a, q_b)


@functools.partial(jax.jit, static_argnums=(2, 3, 4))
def _on_simplex(x: ArrayLike, alpha: ArrayLike, axis: int, variate: int, what: str) -> Array:
    (points, shapes), dtype = all_widened(x, alpha)
    if shapes.ndim != 1 and (axis != -1 or shapes.ndim == 0):
        raise ValueError(f"alpha: needs one axis, or with axis=-1 more, but is {shapes.shape}")
    points, length = jnp.moveaxis(points, axis, -1), shapes.shape[-1]
    if variate == X and points.shape[-1] == length - 1:
        points = jnp.concatenate([points, 1 - points.sum(-1, keepdims=True)], -1)
    if points.shape[-1] != length:
        raise ValueError(f"x: has {points.shape[-1]} components on axis {axis}, not {length}")

    is_outside = jnp.zeros((), bool)
    if variate == X:
        # JAX's allowance, or for 16 bits what rounding and clamping can add.
        own = jnp.finfo(promoted(x)[1])
        allowance = max(1e-6, 8 * float(own.eps)) + length * float(own.smallest_normal)
        is_outside = (points < 0).any(-1) | (jnp.abs(points.sum(-1) - 1) > allowance)
        points = jnp.where(is_outside[..., None], 1 / length, points)
    value = graded("dirichlet_log_prob", points, shapes, variate=variate)
    value = jnp.where(is_outside & ~jnp.isnan(value), -jnp.inf, value)
    return cast(exponential(value) if what == _PDF else value, dtype)


class OnSimplex:
    """As in JAX, the components of x lie along its first axis, and alpha has only one.

    With axis=-1, those of both lie along the last, as a draw's do, and the other axes broadcast.
    """

    def __init__(self, variate: int) -> None:
        self._variate = variate

    def logpdf(self, x: ArrayLike, alpha: ArrayLike, *, axis: int = 0) -> Array:
        """The log of the density. The components of x lie along `axis`."""
        return _on_simplex(x, alpha, axis, self._variate, _LOG_PDF)

    def pdf(self, x: ArrayLike, alpha: ArrayLike, *, axis: int = 0) -> Array:
        """The exponential of logpdf."""
        return _on_simplex(x, alpha, axis, self._variate, _PDF)


class Dirichlet(OnSimplex):
    def entropy(self, alpha: ArrayLike) -> Array:
        """The differential entropy, for concentrations along the last axis."""
        return graded("dirichlet_entropy", alpha)

    def kl(self, p_alpha: ArrayLike, q_alpha: ArrayLike) -> Array:
        """KL(p || q), for concentrations along the last axis."""
        return graded("dirichlet_kl", p_alpha, q_alpha)
