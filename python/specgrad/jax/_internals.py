"""The names that JAX keeps private, or did in the oldest release that the package supports."""

from jax._src.dispatch import prim_requires_devices_during_lowering
from jax._src.mesh import use_abstract_mesh
from jax._src.sharding_impls import ShardingContext
from jax.interpreters.mlir import LoweringRuleContext

__all__ = ["prim_requires_devices_during_lowering", "use_abstract_mesh", "with_mesh_of_result"]


def with_mesh_of_result(ctx: LoweringRuleContext) -> LoweringRuleContext:
    """custom_partitioning knows a mesh only from a program's arguments, which may be on none."""
    known, mesh = ctx.module_context.axis_context, ctx.avals_out[0].sharding.mesh
    if not isinstance(known, ShardingContext) or known.abstract_mesh is not None:
        return ctx
    if mesh.empty or mesh.size != known.num_devices:
        return ctx
    told = ShardingContext(known.num_devices, known.device_assignment, mesh)
    return ctx.replace(module_context=ctx.module_context.replace(axis_context=told))
