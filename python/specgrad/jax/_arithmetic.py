"""Arithmetic whose derivatives make no NaN of 0 times infinity.

Each is an operation, since a `where` on a tangent is not linear, and could not be transposed.
"""

import functools
from dataclasses import dataclass

import jax.numpy as jnp
from jax import Array, lax

from specgrad.jax._operation import Arrays, Operation, Tangents, trues_like


def total(terms: Tangents) -> Array | None:
    present = [term for term in terms if term is not None]
    return functools.reduce(jnp.add, present) if present else None


@dataclass(frozen=True)
class _Arithmetic(Operation):
    dtype: str

    def results_like(self, like: Array) -> Arrays:
        return [like.astype(self.dtype)]


@dataclass(frozen=True)
class _Product(_Arithmetic):
    scales_vector = True
    zero_slope_wins: bool

    def compute(self, *arrays: Array) -> Arrays:
        slope, vector = arrays
        is_zero = (vector == 0) | (slope == 0) if self.zero_slope_wins else vector == 0
        return [jnp.where(is_zero, 0, slope * vector)]

    def differentiate(self, primals: Arrays, tangents: Tangents) -> tuple[Arrays, Tangents]:
        (slope, vector), (d_slope, d_vector) = primals, tangents
        in_vector = None if d_vector is None else self(slope, d_vector)[0]
        in_slope = None if d_slope is None else scaled(vector, d_slope)
        return self(*primals), [total([in_vector, in_slope])]


def times(slope: Array, vector: Array) -> Array:
    """A product of the chain rule, in which the vector's 0 gives 0 whatever it multiplies.

    So an element that the loss does not use adds nothing, even if its slope is not finite.
    """
    return _Product(slope.dtype.name, False)(slope, vector.astype(slope.dtype))[0]


def scaled(slope: Array, vector: Array) -> Array:
    """The same, but the slope's 0 gives 0 too."""
    return _Product(slope.dtype.name, True)(slope, vector.astype(slope.dtype))[0]


@dataclass(frozen=True)
class _Quotient(_Arithmetic):
    def compute(self, *arrays: Array) -> Arrays:
        return [jnp.divide(*arrays)]

    def differentiate(self, primals: Arrays, tangents: Tangents) -> tuple[Arrays, Tangents]:
        (_, divisor), (d_dividend, d_divisor) = primals, tangents
        (value,) = self(*primals)
        terms = []
        if d_dividend is not None:
            terms.append(times(quotient(jnp.ones_like(divisor), divisor), d_dividend))
        if d_divisor is not None:
            finite = jnp.where(jnp.isinf(value), 0, value)
            terms.append(scaled(quotient(-finite, divisor), d_divisor))
        return [value], [total(terms)]


def quotient(dividend: Array, divisor: Array) -> Array:
    """One of 0 or infinity does not move with the divisor."""
    return _Quotient(dividend.dtype.name)(dividend, divisor)[0]


@dataclass(frozen=True)
class _Exponential(_Arithmetic):
    def compute(self, *arrays: Array) -> Arrays:
        return [jnp.exp(*arrays)]

    def differentiate(self, primals: Arrays, tangents: Tangents) -> tuple[Arrays, Tangents]:
        (value,), (change,) = self(*primals), tangents
        return [value], [None if change is None else scaled(value, change)]


def exponential(x: Array) -> Array:
    """One of 0 does not move, however fast x does."""
    return _Exponential(x.dtype.name)(x)[0]


@dataclass(frozen=True)
class _SumOfOthers(_Arithmetic):
    scales_vector = True

    def compute(self, *arrays: Array) -> Arrays:
        (terms,) = arrays
        places = lax.expand_dims(jnp.arange(terms.shape[-1]), range(terms.ndim - 1))
        is_top = (places == jnp.abs(terms).argmax(-1, keepdims=True)) & trues_like(terms)
        top = jnp.where(is_top, terms, 0).sum(-1, keepdims=True)
        rest = jnp.where(is_top, 0, terms).sum(-1, keepdims=True)
        return [jnp.where(is_top, rest, top + (rest - terms))]

    def differentiate(self, primals: Arrays, tangents: Tangents) -> tuple[Arrays, Tangents]:
        return self(*primals), [None if each is None else self(each)[0] for each in tangents]


def sum_of_others(terms: Array) -> Array:
    """Along the last axis. The greatest term is kept apart, since it would cancel in a total."""
    return _SumOfOthers(terms.dtype.name)(terms)[0]
