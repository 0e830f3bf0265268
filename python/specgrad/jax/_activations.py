"""The three passes of an activation, each the derivative of the one before."""

import functools
from dataclasses import dataclass, replace
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.typing import ArrayLike

import specgrad
from specgrad._catalogue import KINDS, ordered_parameters
from specgrad.jax._arithmetic import scaled, total
from specgrad.jax._call import Call
from specgrad.jax._dtypes import promoted, widened
from specgrad.jax._operation import Arrays, Tangents


@dataclass(frozen=True)
class _Forward(Call):
    """f(x)"""

    activation: str = ""
    parameters: tuple[float, ...] = ()

    def invoke(self, arrays: Arrays, shape: tuple[int, ...], **attributes: np.generic) -> Arrays:
        attributes = {f"p{i}": np.float64(value) for i, value in enumerate(self.parameters)}
        kind = np.int32(KINDS[self.activation])
        return super().invoke(arrays, shape, activation=kind, **attributes)

    def differentiate(self, primals: Arrays, tangents: Tangents) -> tuple[Arrays, Tangents]:
        (x,), (dx,) = primals, tangents
        backward = _Backward(**{**vars(self), "name": "activation_backward", "absent": (1,)})
        return self(x), [None if dx is None else backward(x, dx)[0]]


@dataclass(frozen=True)
class _Backward(_Forward):
    """f'(x) or f''(x), times a vector, whose 0 gives 0."""

    scales_vector = True

    def compute(self, *arrays: Array) -> Arrays:
        return [jnp.where(arrays[-1] == 0, 0, super().compute(*arrays)[0])]

    def differentiate(self, primals: Arrays, tangents: Tangents) -> tuple[Arrays, Tangents]:
        (x, vector), (dx, d_vector) = primals, tangents
        terms = [None if d_vector is None else self(x, d_vector)[0]]
        if dx is not None:
            if self.name == "activation_backward2":
                raise NotImplementedError(f"specgrad has no third derivative of {self.activation}")
            (curved,) = replace(self, name="activation_backward2", absent=())(x, vector)
            terms.append(scaled(curved, dx))
        return self(*primals), [total(terms)]


@functools.partial(jax.jit, static_argnums=(0, 1))
def activated(name: str, parameters: tuple[tuple[str, float], ...], x: ArrayLike) -> Array:
    arrays, dtype = promoted(x)
    # A bad parameter is refused now, and not only when the program runs.
    named: dict[str, Any] = dict(parameters)
    specgrad.activation(name, np.zeros((), widened(dtype)), **named)
    values = tuple(ordered_parameters(name, named))
    forward = _Forward("activation_forward", (dtype,), activation=name, parameters=values)
    return forward(*arrays)[0]
