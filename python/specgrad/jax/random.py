"""Draws with pathwise derivatives. Signatures are those of jax.random.

x is clamped inside its support, and logs and logits are not. With one key, a function and its
log-space form give the same draw.
"""

import operator
from collections.abc import Iterable, Sequence
from typing import TypeAlias

import jax.numpy as jnp
from jax import Array
from jax.sharding import NamedSharding, PartitionSpec
from jax.typing import ArrayLike, DTypeLike

from specgrad._native import LOG_CDF
from specgrad.jax._dirichlet import DirichletDraw
from specgrad.jax._draws import (
    BetaDraw,
    Draw,
    GammaDraw,
    StudentTDraw,
    TruncatedNormalDraw,
    VonMisesDraw,
    drawn,
)
from specgrad.jax._dtypes import cast, checked, real, widened
from specgrad.jax._functions import graded

__all__ = [
    "beta",
    "dirichlet",
    "gamma",
    "logdirichlet",
    "loggamma",
    "logitbeta",
    "t",
    "truncated_normal",
    "vonmises",
]

Shape: TypeAlias = Sequence[int] | int | None
Sharding: TypeAlias = NamedSharding | PartitionSpec | None


def _draw(
    family: type[Draw],
    key: ArrayLike,
    parameters: Sequence[ArrayLike],
    shape: Shape,
    dtype: DTypeLike | None,
    out_sharding: Sharding,
    *,
    method: str = "exact",
    log: bool = False,
) -> Array:
    if method not in ("exact", "approximate"):
        raise ValueError(f"method: must be 'exact' or 'approximate', not {method!r}")
    arrays = [real(parameter) for parameter in parameters]
    whole = own = jnp.broadcast_shapes(*(array.shape for array in arrays))
    if family is DirichletDraw and not own:
        raise ValueError("alpha: has no dimensions, but needs one for its components")
    if shape is not None:
        extents = shape if isinstance(shape, Iterable) else (shape,)
        whole = (*map(operator.index, extents), *(own[-1:] if family is DirichletDraw else ()))
        if jnp.broadcast_shapes(own, whole) != whole:
            raise ValueError(f"shape: parameters of shape {own} do not broadcast to {whole}")
    result: Array = drawn(
        key, arrays, family, whole, checked(float if dtype is None else dtype), log, out_sharding
    )
    return result


def gamma(
    key: ArrayLike,
    a: ArrayLike,
    shape: Shape = None,
    dtype: DTypeLike | None = None,
    *,
    method: str = "exact",
    out_sharding: Sharding = None,
) -> Array:
    """Gamma(a, 1) draws. They are exact for either `method`."""
    return _draw(GammaDraw, key, [a], shape, dtype, out_sharding, method=method)


def loggamma(
    key: ArrayLike,
    a: ArrayLike,
    shape: Shape = None,
    dtype: DTypeLike | None = None,
    *,
    method: str = "exact",
    out_sharding: Sharding = None,
) -> Array:
    """The logs of Gamma(a, 1) draws, which hold where the draws underflow."""
    return _draw(GammaDraw, key, [a], shape, dtype, out_sharding, method=method, log=True)


def beta(
    key: ArrayLike,
    a: ArrayLike,
    b: ArrayLike,
    shape: Shape = None,
    dtype: DTypeLike | None = None,
    *,
    method: str = "exact",
    out_sharding: Sharding = None,
) -> Array:
    """Beta(a, b) draws. They are exact for either `method`."""
    return _draw(BetaDraw, key, [a, b], shape, dtype, out_sharding, method=method)


def logitbeta(
    key: ArrayLike,
    a: ArrayLike,
    b: ArrayLike,
    shape: Shape = None,
    dtype: DTypeLike | None = None,
    *,
    out_sharding: Sharding = None,
) -> Array:
    """log(x / (1 - x)) of Beta(a, b) draws, which holds where x rounds to 0 or 1."""
    return _draw(BetaDraw, key, [a, b], shape, dtype, out_sharding, log=True)


def dirichlet(
    key: ArrayLike,
    alpha: ArrayLike,
    shape: Shape = None,
    dtype: DTypeLike | None = None,
    *,
    out_sharding: Sharding = None,
) -> Array:
    """Dirichlet draws along the last axis, which `shape` leaves out."""
    return _draw(DirichletDraw, key, [alpha], shape, dtype, out_sharding)


def logdirichlet(
    key: ArrayLike,
    alpha: ArrayLike,
    shape: Shape = None,
    dtype: DTypeLike | None = None,
    *,
    out_sharding: Sharding = None,
) -> Array:
    """The logs of Dirichlet draws, which hold where components underflow."""
    return _draw(DirichletDraw, key, [alpha], shape, dtype, out_sharding, log=True)


def t(
    key: ArrayLike,
    df: ArrayLike,
    shape: Shape = None,
    dtype: DTypeLike | None = None,
    *,
    out_sharding: Sharding = None,
) -> Array:
    """Draws of Student's t, clamped to be finite."""
    return _draw(StudentTDraw, key, [df], shape, dtype, out_sharding)


def vonmises(
    key: ArrayLike,
    kappa: ArrayLike,
    shape: Shape = None,
    dtype: DTypeLike | None = None,
    *,
    out_sharding: Sharding = None,
) -> Array:
    """Draws of von Mises's distribution about 0, from -pi to pi."""
    return _draw(VonMisesDraw, key, [kappa], shape, dtype, out_sharding)


def truncated_normal(
    key: ArrayLike,
    lower: ArrayLike,
    upper: ArrayLike,
    shape: Shape = None,
    dtype: DTypeLike | None = None,
    *,
    loc: ArrayLike = 0,
    scale: ArrayLike = 1,
    mode: str = "low",
    out_sharding: Sharding = None,
) -> Array:
    """Normal draws confined to [lower, upper], in the draws' own units. `mode` changes nothing."""
    result = checked(float if dtype is None else dtype)
    wide = widened(result)
    parameters = [cast(real(each), wide) for each in (loc, scale, lower, upper)]
    level = _draw(TruncatedNormalDraw, key, parameters, shape, wide, out_sharding, log=True)
    return cast(graded("truncated_normal_quantile", level, *parameters, tail=LOG_CDF), result)
