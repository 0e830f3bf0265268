"""Draws, as NumPy arrays.

The element at row-major index i depends on the seed, on offset + i and on its shapes alone.
"""

import operator
import secrets
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from specgrad._arrays import Array, call
from specgrad._library import CData, checked_uint64, generator, lib

Size: TypeAlias = int | Sequence[int] | None
Seed: TypeAlias = int | np.random.Generator | None


def _shape(size: Size) -> tuple[int, ...] | None:
    return None if size is None else tuple(map(operator.index, np.ravel(size)))


def _draw(
    function: CData,
    shapes: list[ArrayLike],
    shape: tuple[int, ...] | None,
    seed: Seed,
    offset: int,
    log: bool,
    dtype: DTypeLike | None,
    out: Array | None,
    rows: bool = False,
) -> Array:
    if seed is None:
        seed = secrets.randbits(64)
    elif isinstance(seed, np.random.Generator):
        seed = int(seed.integers(2**64, dtype=np.uint64))
    options = [generator(checked_uint64("seed", seed), checked_uint64("offset", offset))]
    unwanted = len(shapes) + (not log)
    return call(
        function,
        options,
        shapes,
        [out],
        nulls=[unwanted],
        shape=shape,
        dtype=dtype,
        rows=rows,
        keep_order=True,
    )[0]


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
    """Gamma(a, 1) draws, clamped inside the support; or their logs, which are not clamped."""
    return _draw(lib.sg_gamma_sample, [a], _shape(size), seed, offset, log, dtype, out)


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
    """Beta(a, b) draws, clamped inside the support; or their logits, which are not clamped."""
    return _draw(lib.sg_beta_sample, [a, b], _shape(size), seed, offset, logit, dtype, out)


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
    """Dirichlet draws along the last axis, clamped inside the support; or their unclamped logs.

    As in NumPy, `size` leaves that axis out. `offset` counts components.
    """
    if np.ndim(alpha) == 0:
        raise ValueError("alpha: has no dimensions, but needs one for its components")
    batch = _shape(size)
    shape = None if batch is None else (*batch, np.shape(alpha)[-1])
    return _draw(lib.sg_dirichlet_sample, [alpha], shape, seed, offset, log, dtype, out, rows=True)
