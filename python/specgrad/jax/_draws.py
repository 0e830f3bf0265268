"""Draws as operations, with their pathwise derivatives.

A key gives a 64-bit offset into the library's stream of seed 0. An element depends on that offset
plus its position in the whole array, so a shard needs only to know where it begins.
"""

import functools
import math
from dataclasses import dataclass, replace
from typing import ClassVar

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax
from jax.sharding import NamedSharding, PartitionSpec
from jax.typing import ArrayLike

from specgrad.jax._call import Call
from specgrad.jax._dtypes import cast, widened
from specgrad.jax._operation import Arrays, Tangents, times, total


def _advanced(low: Array, high: Array, count: Array, stride: int) -> tuple[Array, Array]:
    """The two words of offset + count * stride. JAX may have no 64-bit integers."""
    stride_high, stride_low = map(np.uint32, divmod(stride, 2**32))
    (c1, c0), (s1, s0) = divmod(count, np.uint32(2**16)), divmod(stride_low, np.uint32(2**16))
    middle = c1 * s0 + (c0 * s0 >> 16)
    overflow = c1 * s1 + (middle >> 16) + (c0 * s1 + (middle & 0xFFFF) >> 16)
    moved = low + count * stride_low
    return moved, high + count * stride_high + overflow + (moved < low).astype(jnp.uint32)


@dataclass(frozen=True)
class Draw(Call):
    """Its outputs are x and its log or logit.

    Its operands are the parameters, the two words of the offset, and each element's index along the
    first axis of `shape`. XLA divides those like the draws, and computes only each shard's first.
    The axes that vmap adds come before `shape`, and each of their members is a draw of its own.
    """

    entry: ClassVar[str]
    shape: tuple[int, ...] = ()

    def divisible_axes(self, ndim: int) -> range:
        return super().divisible_axes(ndim)[: ndim - len(self.shape) + 1]

    def compute(self, *arrays: Array) -> Arrays:
        *parameters, low, high, indices = arrays
        first = indices[(0,) * indices.ndim] if indices.size else jnp.uint32(0)
        words = jnp.broadcast_arrays(*_advanced(low, high, first, math.prod(self.shape[1:])))
        shape = jnp.broadcast_shapes(*(array.shape for array in arrays))
        key_axes = np.int32(len(shape) - len(self.shape))
        return self.invoke([*parameters, jnp.stack(words, -1)], shape, key_axes=key_axes)

    def differentiate(self, primals: Arrays, tangents: Tangents) -> tuple[Arrays, Tangents]:
        parameters, changes = primals[:-3], tangents[:-3]
        of_x, of_logs = self.dtypes
        if of_x and of_logs:
            raise NotImplementedError("specgrad has no second derivative of a draw")
        if of_logs:
            (logs,) = self(*primals)
            return [logs], [self.moved(parameters, changes, logs, None)]
        x, logs = replace(self, dtypes=(of_x, widened(of_x)))(*primals)
        return [x], [self.moved(parameters, changes, logs, x)]

    def moved(
        self, parameters: Arrays, changes: Tangents, logs: Array, x: Array | None
    ) -> Array | None:
        """The tangent of x, or without it of the logs. It is that of the unclamped draw."""
        raise NotImplementedError

    def _chained(self, name: str, changes: Tangents, *inputs: Array | None) -> Array | None:
        """By an entry whose outputs are a draw's slopes in its parameters."""
        dtype = widened(self.dtypes[0] or self.dtypes[1])
        slopes = self.beside(name, tuple("" if c is None else dtype for c in changes), *inputs)
        return total(list(map(times, slopes, (c for c in changes if c is not None))))


@dataclass(frozen=True)
class GammaDraw(Draw):
    entry = "gamma_sample"

    def moved(
        self, parameters: Arrays, changes: Tangents, logs: Array, x: Array | None
    ) -> Array | None:
        (a,), one = parameters, jnp.ones((), logs.dtype)
        if x is None:
            return self._chained("gamma_log_grad", changes, logs, a)
        return self._chained("gamma_pull_back", [*changes, None], a, one, logs, logs, x, None, one)


@dataclass(frozen=True)
class BetaDraw(Draw):
    entry = "beta_sample"

    def moved(
        self, parameters: Arrays, changes: Tangents, logs: Array, x: Array | None
    ) -> Array | None:
        one = jnp.ones((), logs.dtype)
        if x is None:
            return self._chained("beta_logit_grad", changes, logs, *parameters)
        return self._chained("beta_pull_back", changes, *parameters, logs, x, None, one)


@dataclass(frozen=True)
class DirichletDraw(Draw):
    """The library pulls g back from log x as h_i (g_i - x_i sum g). The tangent is the transpose:

    d log x_j = v_j - sum over i of x_i v_i,  where v_i = h_i d alpha_i.
    """

    entry = "dirichlet_sample"

    def moved(
        self, parameters: Arrays, changes: Tangents, logs: Array, x: Array | None
    ) -> Array | None:
        (alpha,), (change,) = parameters, changes
        length, dtype = logs.shape[-1], logs.dtype.name
        if change is None or length < 2:
            return None
        logs = jnp.maximum(logs, jnp.finfo(dtype).min)  # they overflow at a subnormal shape

        # A g that sums to 0 comes back as h g.
        i = lax.expand_dims(jnp.arange(length), range(logs.ndim - 1))
        g = (1 - 2 * (i % 2) - jnp.where(i == 1, length % 2, 0)).astype(dtype)
        v = times(self.beside("dirichlet_log_backward", (dtype,), logs, alpha, g)[0] / g, change)

        # A component near 1 is kept out of the sum, where it would cancel.
        scaled = functools.partial(times, zero_slope_wins=True)
        is_top, xv = logs > math.log(2 / 3), scaled(jnp.exp(logs), v)
        of_top = jnp.where(is_top, xv, 0).sum(-1, keepdims=True)
        of_rest = jnp.where(is_top, 0, xv).sum(-1, keepdims=True)
        in_logs = jnp.where(is_top, scaled(-jnp.expm1(logs), v), v - of_top) - of_rest
        if x is None:
            return in_logs

        # The slope of a clamped x in its log is that of a Gamma draw in a rate of -1.
        one = jnp.ones((), dtype)
        (slope,) = self.beside("gamma_pull_back", ("", dtype), None, -one, None, logs, x, None, one)
        return scaled(slope, in_logs)


def _varying_axes(array: Array) -> frozenset[str]:
    """The axes of a shard_map along which devices hold different values."""
    kind = jax.typeof(array)
    axes: frozenset[str] = kind.vma if hasattr(kind, "vma") else kind.manual_axis_type.varying
    return axes


@functools.partial(jax.jit, static_argnums=range(2, 7))
def drawn(
    key: ArrayLike,
    parameters: Arrays,
    family: type[Draw],
    shape: tuple[int, ...],
    dtype: str,
    log: bool,
    out_sharding: NamedSharding | PartitionSpec | None,
) -> Array:
    low, high = jax.random.bits(key, (2,), jnp.uint32)

    # Where devices share a key but not the parameters, they hold consecutive parts of one draw.
    if divided := frozenset().union(*map(_varying_axes, parameters)) - _varying_axes(low):
        names = tuple(n for n in jax.sharding.get_abstract_mesh().axis_names if n in divided)
        part = lax.axis_index(names).astype(jnp.uint32)
        low, high = _advanced(low, high, part, math.prod(shape))

    indices = jnp.uint32(0)
    if shape:
        indices = lax.broadcasted_iota(jnp.uint32, shape, 0, out_sharding=out_sharding)
    wide = widened(dtype)
    draw = family(family.entry, ("", wide) if log else (dtype, ""), shape=shape)
    return cast(draw(*(cast(p, wide) for p in parameters), low, high, indices)[0], dtype)
