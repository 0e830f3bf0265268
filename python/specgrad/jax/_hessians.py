"""The second derivatives of any call, from the catalogue's NAME_hessian."""

import itertools
from collections.abc import Collection
from dataclasses import dataclass
from typing import TypeAlias

from jax import Array

from specgrad import _native
from specgrad._catalogue import CALLS
from specgrad.jax._arithmetic import sum_of_others, times
from specgrad.jax._call import Call
from specgrad.jax._operation import Arrays, Tangents

# The places of two inputs.
Pair: TypeAlias = tuple[int, int]


@dataclass(frozen=True)
class _Hessian(Call):
    def differentiate(self, primals: Arrays, tangents: Tangents) -> tuple[Arrays, Tangents]:
        name = self.name.removesuffix("_hessian")
        raise NotImplementedError(f"specgrad has no third derivative through {name}")


def second_derivatives(
    name: str,
    inputs: Arrays,
    pairs: Collection[Pair],
    dtype: str,
    *,
    tail: int = _native.CDF,
    variate: int = _native.X,
) -> dict[Pair, Arrays]:
    """An array for each pair; along rows two, `within` and `between`."""
    if not pairs:
        return {}
    row = CALLS.get(f"{name}_hessian")
    if row is None:
        raise NotImplementedError(f"specgrad has no second derivative of {name}")
    offered = list(itertools.combinations_with_replacement(range(len(inputs)), 2))
    wanted = [(i, j) for i, j in offered if (i, j) in pairs or (j, i) in pairs]
    count = len(row.outputs) // len(offered)
    dtypes = tuple(dtype if pair in wanted else "" for pair in offered for _ in range(count))
    outputs = _Hessian(row.name, dtypes, tail=tail, variate=variate)(*inputs)
    starts = {(i, j): count * wanted.index((min(i, j), max(i, j))) for i, j in pairs}
    return {pair: outputs[start : start + count] for pair, start in starts.items()}


def applied(block: Arrays, tangent: Array) -> Array:
    """One pair's second derivatives, times the tangent of its second input."""
    if len(block) == 1:
        return times(block[0], tangent)
    within, between = block
    return times(within, tangent) + sum_of_others(times(between, tangent))
