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

from specgrad.jax._dirichlet import DirichletDraw
from specgrad.jax._draws import BetaDraw, Draw, GammaDraw, drawn
from specgrad.jax._dtypes import checked, real

__all__ = ["beta", "dirichlet", "gamma", "logdirichlet", "loggamma", "logitbeta"]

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
