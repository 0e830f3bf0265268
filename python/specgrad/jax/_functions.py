"""The catalogue's functions, with their derivatives."""

import functools
from dataclasses import dataclass, replace

import jax
from jax import Array
from jax.typing import ArrayLike

from specgrad import _native
from specgrad._catalogue import CALLS
from specgrad.jax._arithmetic import times, total
from specgrad.jax._call import Call
from specgrad.jax._dtypes import promoted, widened
from specgrad.jax._hessians import applied, second_derivatives
from specgrad.jax._operation import Arrays, Tangents

_OF_LGAMMA = ("lgamma", "digamma", "trigamma", "tetragamma")


@dataclass(frozen=True)
class _OfLgamma(Call):
    def differentiate(self, primals: Arrays, tangents: Tangents) -> tuple[Arrays, Tangents]:
        (x,), (dx,) = primals, tangents
        if self.name == _OF_LGAMMA[-1]:
            raise NotImplementedError("specgrad has no derivative of gammaln past the third")
        following = _OF_LGAMMA[_OF_LGAMMA.index(self.name) + 1]
        (slope,) = replace(self, name=following, dtypes=(widened(self.dtypes[0]),))(x)
        return self(x), [None if dx is None else times(slope, dx)]


@functools.partial(jax.jit, static_argnums=0)
def lgamma_derivative(order: int, x: ArrayLike) -> Array:
    arrays, dtype = promoted(x)
    return _OfLgamma(_OF_LGAMMA[order], (dtype,))(*arrays)[0]


@dataclass(frozen=True)
class _Graded(Call):
    """A call whose outputs are a value, and its slope in each input."""

    def differentiate(self, primals: Arrays, tangents: Tangents) -> tuple[Arrays, Tangents]:
        dtype, wide = self.dtypes[0], widened(self.dtypes[0])
        own = [i for i, of_slope in enumerate(self.dtypes[1:]) if of_slope]
        moving = {j: tangent for j, tangent in enumerate(tangents) if tangent is not None}
        needed = sorted({*own, *moving})
        dtypes = (dtype, *(wide if i in needed else "" for i in range(len(primals))))
        value, *outputs = replace(self, dtypes=dtypes)(*primals)
        slopes = dict(zip(needed, outputs, strict=True))
        terms = [times(slopes[j], tangent) for j, tangent in moving.items()]
        of_value = total([term.sum(-1) for term in terms] if self.is_on_rows else terms)

        pairs = [(i, j) for i in own for j in moving]
        second = second_derivatives(
            self.name, primals, pairs, wide, tail=self.tail, variate=self.variate
        )
        of_slopes = [total([applied(second[i, j], t) for j, t in moving.items()]) for i in own]
        return [value, *(slopes[i] for i in own)], [of_value, *of_slopes]


@functools.partial(jax.jit, static_argnums=0, static_argnames=("tail", "variate"))
def graded(
    name: str, *inputs: ArrayLike, tail: int = _native.CDF, variate: int = _native.X
) -> Array:
    """The value of any call that has slopes, from its inputs in the library's order."""
    arrays, dtype = promoted(*inputs)
    call = _Graded(name, (dtype, *("" for _ in arrays)), tail=tail, variate=variate)
    if call.is_on_rows:
        for label, array in zip(CALLS[name].inputs, arrays, strict=True):
            if array.shape[-1:] in ((), (0,)):
                raise ValueError(f"{label}: has no components; its shape is {array.shape}")
    return call(*arrays)[0]
