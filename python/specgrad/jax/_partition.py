"""Tells XLA how to divide a foreign call among devices. Left alone, it gathers the operands."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from jax import Array, ShapeDtypeStruct
from jax.experimental.custom_partitioning import custom_partitioning
from jax.sharding import AbstractMesh, Mesh, NamedSharding, PartitionSpec

from specgrad.jax._internals import use_abstract_mesh

Compute: TypeAlias = Callable[..., Sequence[Array]]
Types: TypeAlias = Sequence[ShapeDtypeStruct]


def _shardings(mesh: Mesh, axes: range, leaders: Types, followers: Types) -> list[NamedSharding]:
    """Each of `axes` is divided as in the first leader that divides it. Extents of 1 are shared."""
    leaders = [leader for leader in leaders if leader.sharding is not None]
    if mesh.empty:  # as for the results of pmap
        everywhere = Mesh(list(leaders[0].sharding.device_set), ("devices",))
        return [NamedSharding(everywhere, PartitionSpec()) for _ in followers]
    names: dict[int, tuple[str, ...]] = {}
    for leader in leaders:
        for axis, entry in enumerate(leader.sharding.spec):
            own = (entry,) if isinstance(entry, str) else tuple(entry or ())
            is_free = not any(set(own) & set(taken) for taken in names.values())
            if own and is_free and axis in axes and leader.shape[axis] > 1:
                names.setdefault(axis, own)

    def spec(shape: Sequence[int]) -> PartitionSpec:
        return PartitionSpec(*(names.get(axis) if n > 1 else None for axis, n in enumerate(shape)))

    return [NamedSharding(mesh, spec(follower.shape)) for follower in followers]


def partitioned(compute: Compute, axes: range) -> Compute:
    """`compute` on shards along `axes`. The axes of its operands and results line up."""

    def on_shards(*arrays: Array) -> Sequence[Array]:
        # Under an explicit mesh, each new array would be marked as a whole one.
        with use_abstract_mesh(AbstractMesh((), ())):
            return compute(*arrays)

    def partition(mesh: Mesh, operands: Types, results: Types) -> tuple[object, ...]:
        leaders = [*results, *operands]
        of_results = _shardings(mesh, axes, leaders, results)
        of_operands = _shardings(mesh, axes, leaders, operands)
        return of_results[0].mesh, on_shards, of_results, tuple(of_operands)

    def rule(mesh: Mesh, operands: Types, results: Types) -> str:
        """As for einsum. An axis that is not divided has a name of its own in each array."""
        terms = [
            " ".join(
                f"a{axis}" if axis in axes and n > 1 else f"a{axis}_{number}"
                for axis, n in enumerate(array.shape)
            )
            for number, array in enumerate([*operands, *results])
        ]
        return f"{', '.join(terms[: len(operands)])} -> {', '.join(terms[len(operands) :])}"

    function = custom_partitioning(on_shards)
    function.def_partition(
        partition,
        # For GSPMD, which came before the partitioner that reads the rule.
        infer_sharding_from_operands=lambda mesh, *types: _shardings(mesh, axes, *types),
        sharding_rule=rule,
    )
    result: Compute = function
    return result
