"""Draws, as NumPy arrays.

The element at row-major index i depends on the seed, on offset + i and on its shapes alone.
"""

import operator
import secrets
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from specgrad._arrays import call
from specgrad._catalogue import checked_uint64
from specgrad._docstrings import with_common_parameters
from specgrad._dtypes import Array

Size: TypeAlias = int | Sequence[int] | None
Seed: TypeAlias = int | np.random.Generator | None


def shape_of(size: Size) -> tuple[int, ...] | None:
    return None if size is None else tuple(map(operator.index, np.ravel(size)))


def draw(
    name: str,
    shapes: list[ArrayLike],
    shape: tuple[int, ...] | None,
    seed: Seed,
    offset: int,
    log: bool,
    dtype: DTypeLike | None,
    out: Array | None,
) -> Array:
    if seed is None:
        seed = secrets.randbits(64)
    elif isinstance(seed, np.random.Generator):
        seed = int(seed.integers(2**64, dtype=np.uint64))
    seed, offset = checked_uint64("seed", seed), checked_uint64("offset", offset)
    return call(name, shapes, out, dtype, output=bool(log), shape=shape, seed=seed, offset=offset)


@with_common_parameters
def gamma_sample(
    a: ArrayLike,
    size: Size = None,
    *,
    seed: Seed = None,
    offset: int = 0,
    log: bool = False,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
) -> Array:
    """Gamma(a, 1) draws, clamped inside the support.

    Parameters
    ----------
    a : array_like
        Positive and finite.
    size : int or tuple of int, optional
        The result's shape. By default it is that of a.
    log : bool, optional
        Gives the logs of the draws, which are not clamped.

    Returns
    -------
    ndarray or scalar

    Notes
    -----
    The rejection method is exact but for rounding. A shape outside the domain gives NaN.

    Examples
    --------
    >>> specgrad.gamma_sample(0.001, 2, seed=1, log=True)
    array([-534.33670911, -743.22160389])
    """
    return draw("gamma_sample", [a], shape_of(size), seed, offset, log, dtype, out)


@with_common_parameters
def beta_sample(
    a: ArrayLike,
    b: ArrayLike,
    size: Size = None,
    *,
    seed: Seed = None,
    offset: int = 0,
    logit: bool = False,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
) -> Array:
    """Beta(a, b) draws, clamped inside the support.

    Parameters
    ----------
    a, b : array_like
        Positive and finite.
    size : int or tuple of int, optional
        The result's shape. By default it is the one that a and b broadcast to.
    logit : bool, optional
        Gives the logits of the draws, which are not clamped.

    Returns
    -------
    ndarray or scalar

    Notes
    -----
    The rejection method is exact but for rounding. A shape outside the domain gives NaN.

    Examples
    --------
    >>> specgrad.beta_sample(2, 3, size=3, seed=1)
    array([0.74545647, 0.47431204, 0.24645307])
    """
    return draw("beta_sample", [a, b], shape_of(size), seed, offset, logit, dtype, out)


@with_common_parameters
def dirichlet_sample(
    alpha: ArrayLike,
    size: Size = None,
    *,
    seed: Seed = None,
    offset: int = 0,
    log: bool = False,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
) -> Array:
    """Dirichlet draws along the last axis, clamped inside the support.

    Parameters
    ----------
    alpha : array_like
        Positive and finite.
    size : int or tuple of int, optional
        The result's shape, which as in NumPy leaves that axis out.
    log : bool, optional
        Gives the logs of the draws, which are not clamped.

    Returns
    -------
    ndarray or scalar

    Notes
    -----
    The rejection method is exact but for rounding. A shape outside the domain gives NaN.

    Examples
    --------
    >>> specgrad.dirichlet_sample([1, 2, 3], seed=1)
    array([0.23238057, 0.43043825, 0.33718119])
    """
    if np.ndim(alpha) == 0:
        raise ValueError("alpha: has no dimensions, but needs one for its components")
    batch = shape_of(size)
    shape = None if batch is None else (*batch, np.shape(alpha)[-1])
    return draw("dirichlet_sample", [alpha], shape, seed, offset, log, dtype, out)
