"""One primitive for all that the package computes. Its parameter says what, and holds the rules."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, TypeAlias, cast

import jax
import jax.numpy as jnp
from jax import Array, lax
from jax.core import ShapedArray
from jax.extend.core import Primitive
from jax.interpreters import ad, batching, mlir

from specgrad.jax._internals import prim_requires_devices_during_lowering, with_mesh_of_result
from specgrad.jax._partition import partitioned

Arrays: TypeAlias = Sequence[Array]
# None is a tangent that is known to be 0.
Tangents: TypeAlias = Sequence[Array | None]


def trues_like(array: Array) -> Array:
    """With its sharding, and the mesh axes that it varies over. JAX 0.6's ones_like drops both."""
    return (array == 0) | True


@dataclass(frozen=True)
class Operation:
    """A function of arrays that broadcast together, and that vmap may give more leading axes."""

    # Whether it multiplies its last operand, a vector, by a symmetric matrix, often diagonal.
    scales_vector: ClassVar[bool] = False

    def __call__(self, *arrays: Array) -> Arrays:
        ndim = len(jnp.broadcast_shapes(*(array.shape for array in arrays)))
        *others, last = (lax.expand_dims(array, range(ndim - array.ndim)) for array in arrays)
        if self.scales_vector:
            # JAX transposes this to the sums over broadcast axes and devices.
            for other in others:
                if jax.typeof(other) != jax.typeof(last):
                    last = last * trues_like(other).astype(last.dtype)
        results: Arrays = _primitive.bind(*others, last, operation=self)
        return results

    def results_like(self, like: Array) -> Arrays:
        """Any arrays with the results' types, from one with the operands' broadcast shape."""
        raise NotImplementedError

    def compute(self, *arrays: Array) -> Arrays:
        """The results for one device's shards."""
        raise NotImplementedError

    def divisible_axes(self, ndim: int) -> range | None:
        """Those along which shards can be computed apart, or None if XLA can tell by itself."""
        return None

    def differentiate(self, primals: Arrays, tangents: Tangents) -> tuple[Arrays, Tangents]:
        raise NotImplementedError


def _result_types(*operands: ShapedArray, operation: Operation) -> list[ShapedArray]:
    """JAX's own operations work out the shardings, and the mesh axes that results vary over."""

    def stand_in(*arrays: Array) -> Arrays:
        like = functools.reduce(jnp.add, (array.astype(jnp.float32) for array in arrays))
        return operation.results_like(like)

    is_weak = all(operand.weak_type for operand in operands)
    results = jax.make_jaxpr(stand_in)(*operands).out_avals
    return [result.update(weak_type=is_weak) for result in results]


def _jvp(
    primals: Arrays, tangents: Sequence[Array | ad.Zero], *, operation: Operation
) -> tuple[Arrays, list[Array | ad.Zero]]:
    known = [None if isinstance(tangent, ad.Zero) else tangent for tangent in tangents]
    results, changes = operation.differentiate(primals, known)
    return results, [
        ad.Zero(jax.typeof(result)) if change is None else change.astype(result.dtype)
        for result, change in zip(results, changes, strict=True)
    ]


def _transpose(
    cotangents: Sequence[Array | ad.Zero], *operands: Array, operation: Operation
) -> Tangents:
    (cotangent,), others = cotangents, operands[:-1]
    pulled = None if isinstance(cotangent, ad.Zero) else operation(*others, cotangent)[0]
    return [*(None for _ in others), pulled]


def _batch(
    operands: Arrays, axes: Sequence[int | None], *, operation: Operation
) -> tuple[Arrays, list[int]]:
    results = operation(
        *(
            operand[None] if axis is None else jnp.moveaxis(operand, axis, 0)
            for operand, axis in zip(operands, axes, strict=True)
        )
    )
    return results, [0] * len(results)


def _lower(ctx: mlir.LoweringRuleContext, *values: Any, **parameters: Any) -> Any:  # noqa: ANN401
    operation: Operation = parameters["operation"]
    types = cast(Sequence[ShapedArray], ctx.avals_in)
    axes = operation.divisible_axes(types[0].ndim)
    if axes is None:
        return mlir.lower_fun(operation.compute)(ctx, *values)
    # XLA knows the shardings. In the types, they would forbid what a shard does, such as a slice.
    untyped = [ShapedArray(aval.shape, aval.dtype) for aval in types]
    plain = with_mesh_of_result(ctx).replace(avals_in=untyped)
    return mlir.lower_fun(partitioned(operation.compute, axes))(plain, *values)


_primitive = Primitive("specgrad")
_primitive.multiple_results = True
_primitive.def_impl(lambda *arrays, operation: operation.compute(*arrays))
_primitive.def_abstract_eval(_result_types)
ad.primitive_jvps[_primitive] = _jvp
ad.primitive_transposes[_primitive] = _transpose
batching.primitive_batchers[_primitive] = _batch
mlir.register_lowering(_primitive, _lower)
# custom_partitioning asks this of a primitive that lowers to it.
prim_requires_devices_during_lowering.add(_primitive)
