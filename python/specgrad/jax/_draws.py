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

from specgrad._catalogue import ENTRIES
from specgrad._native import LOG_X
from specgrad.jax._arithmetic import scaled, times, total
from specgrad.jax._call import Call
from specgrad.jax._dtypes import cast, widened
from specgrad.jax._hessians import second_derivatives
from specgrad.jax._operation import Arrays, Operation, Tangents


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
        if not of_x:
            (logs,) = self(*primals)
            return [logs], [self.moved(parameters, changes, logs, None)]
        x, logs = replace(self, dtypes=(of_x, widened(of_x)))(*primals)
        change = self.moved(parameters, changes, logs, x)
        # Beside x, the logs only serve its slopes, whose derivatives need no tangent of theirs.
        return ([x, logs], [change, None]) if of_logs else ([x], [change])

    def moved(
        self, parameters: Arrays, changes: Tangents, logs: Array, x: Array | None
    ) -> Array | None:
        """The tangent of x, or without it of the logs. It is that of the unclamped draw."""
        raise NotImplementedError


def unit(like: Array) -> Array:
    """A 1 with the dtype and the number of axes of `like`, as the handler needs."""
    return jnp.ones((1,) * like.ndim, like.dtype)


@dataclass(frozen=True)
class _ElementwiseDraw(Draw):
    def moved(
        self, parameters: Arrays, changes: Tangents, logs: Array, x: Array | None
    ) -> Array | None:
        moving = {i: change for i, change in enumerate(changes) if change is not None}
        if not moving:
            return None
        operation = _Slopes(self, logs.dtype.name, len(parameters), tuple(moving))
        slopes = operation(logs, *parameters, *([] if x is None else [x]))
        return total(list(map(times, slopes, moving.values())))

    def slopes(self, dtypes: tuple[str, ...], logs: Array, *others: Array) -> Arrays:
        """Those of the logs, from the parameters. If x follows them, those of x."""
        raise NotImplementedError

    def link(self, logs: Array) -> tuple[Array, Array]:
        """The slope of x in the logs, and the slope of the log of that."""
        raise NotImplementedError


@dataclass(frozen=True)
class GammaDraw(_ElementwiseDraw):
    entry = "gamma_sample"

    def slopes(self, dtypes: tuple[str, ...], logs: Array, *others: Array) -> Arrays:
        if len(others) == 1:
            return self.beside("gamma_log_grad", dtypes, logs, *others)
        (a, x), one = others, unit(logs)
        return self.beside("gamma_pull_back", (*dtypes, ""), a, one, logs, logs, x, None, one)

    def link(self, logs: Array) -> tuple[Array, Array]:
        return jnp.exp(logs), unit(logs)


@dataclass(frozen=True)
class BetaDraw(_ElementwiseDraw):
    entry = "beta_sample"

    def slopes(self, dtypes: tuple[str, ...], logs: Array, *others: Array) -> Arrays:
        if len(others) == 2:
            return self.beside("beta_logit_grad", dtypes, logs, *others)
        a, b, x = others
        return self.beside("beta_pull_back", dtypes, a, b, logs, x, None, unit(logs))

    def link(self, logs: Array) -> tuple[Array, Array]:
        return lax.logistic(logs) * lax.logistic(-logs), -jnp.tanh(logs / 2)


@dataclass(frozen=True)
class _Slopes(Operation):
    """A draw's slopes, from its logs and its `count` parameters; if x follows, the slopes of x.

    The library's second derivatives are taken along the draw's path. They already hold its motion,
    so the tangents of the logs and of x are left out.
    """

    draw: _ElementwiseDraw
    dtype: str
    count: int
    places: tuple[int, ...]  # of the parameters in which slopes are wanted

    def results_like(self, like: Array) -> Arrays:
        return [like.astype(self.dtype)] * len(self.places)

    def divisible_axes(self, ndim: int) -> range:
        return range(ndim)

    def compute(self, *arrays: Array) -> Arrays:
        dtypes = tuple(self.dtype if i in self.places else "" for i in range(self.count))
        return self.draw.slopes(dtypes, *arrays)

    def differentiate(self, primals: Arrays, tangents: Tangents) -> tuple[Arrays, Tangents]:
        inputs, changes = primals[: 1 + self.count], tangents[1 : 1 + self.count]
        moving = {j: change for j, change in enumerate(changes) if change is not None}
        pairs = [(1 + i, 1 + j) for i in self.places for j in moving]
        found = second_derivatives(self.draw.entry, inputs, pairs, self.dtype, variate=LOG_X)
        second = {(i - 1, j - 1): block[0] for (i, j), block in found.items()}
        if len(primals) > len(inputs):
            # From the logs, since x may be clamped, or rounded to 16 bits or to 1.
            needed = tuple(sorted({*self.places, *moving}))
            first = dict(zip(needed, replace(self, places=needed)(*inputs), strict=True))
            slope, ratio = self.draw.link(inputs[0])
            for i, j in second:
                second[i, j] = scaled(slope, second[i, j] + ratio * first[i] * first[j])
        return self(*primals), [
            total([times(second[i, j], change) for j, change in moving.items()])
            for i in self.places
        ]


@dataclass(frozen=True)
class _StandardDraw(Draw):
    """Its one output is x, whose slope in its one parameter is sg_FAMILY_grad."""

    def differentiate(self, primals: Arrays, tangents: Tangents) -> tuple[Arrays, Tangents]:
        (x,), change = self(*primals), tangents[0]
        if change is None:
            return [x], [None]
        (slope,) = Call(self.entry.replace("_sample", "_grad"), (widened(x.dtype.name),))(
            x, primals[0]
        )
        return [x], [times(slope, change)]


@dataclass(frozen=True)
class StudentTDraw(_StandardDraw):
    entry = "student_t_sample"


@dataclass(frozen=True)
class VonMisesDraw(_StandardDraw):
    entry = "von_mises_sample"


@dataclass(frozen=True)
class TruncatedNormalDraw(Draw):
    """Only its logs are drawn: those of uniform probabilities, which no parameter moves."""

    entry = "truncated_normal_sample"

    def moved(
        self, parameters: Arrays, changes: Tangents, logs: Array, x: Array | None
    ) -> Array | None:
        return None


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
    dtypes = ("", wide) if log else (dtype, "")[: ENTRIES[family.entry].outputs]
    draw = family(family.entry, dtypes, shape=shape)
    return cast(draw(*(cast(p, wide) for p in parameters), low, high, indices)[0], dtype)
