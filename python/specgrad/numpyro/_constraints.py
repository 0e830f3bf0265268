"""The supports of Dirichlet and LogDirichlet, and their transforms.

Both have NumPyro's stick-breaking coordinates, in which a Dirichlet's components are independent
LogitBetas. That suits a diagonal mass matrix or guide; ratios to one sparse component would all
swing with it.
"""

from typing import Any

import jax
import jax.numpy as jnp
from jax import Array, lax
from numpyro.distributions import biject_to, constraints
from numpyro.distributions.transforms import ParameterFreeTransform, StickBreakingTransform

from specgrad.jax._dtypes import all_widened
from specgrad.numpyro._clamped import FLOORS, greatest_below_one, keeping, kept, moving_with

_Simplex: Any = type(constraints.simplex)


class _SparseSimplex(_Simplex):
    """The simplex, with a transform that suits sparse points."""

    def eq(self, other: object, static: bool = False) -> bool:
        return isinstance(other, _Simplex)

    def __eq__(self, other: object) -> bool:
        return self.eq(other)

    def __hash__(self) -> int:
        return hash(constraints.simplex)


class _LogSimplex(constraints.ParameterFreeConstraint):
    """Vectors whose exponentials sum to 1."""

    event_dim = 1

    def __call__(self, x: Array) -> Array:
        # A log's rounding grows with its size, and the logs that matter are down to -log K.
        rounding = max(1e-6, float(jnp.finfo(jnp.result_type(x, float)).eps))
        allowed = rounding * x.shape[-1].bit_length()
        (logs,), _ = all_widened(x)
        return (logs <= 0).all(-1) & (jnp.abs(jnp.exp(logs).sum(-1) - 1) < allowed)

    def feasible_like(self, prototype: Array) -> Array:
        return jnp.full_like(prototype, -jnp.log(prototype.shape[-1]))


sparse_simplex = _SparseSimplex()
log_simplex = _LogSimplex()


def _offsets(z: Array) -> Array:
    """The logs of K - 1, ..., 1, which take 0 to the centre of the simplex."""
    return jnp.log(jnp.arange(z.shape[-1], 0, -1, dtype=z.dtype))


@jax.jit
def _logs_at(coordinates: Array) -> Array:
    (z,), _ = all_widened(coordinates)
    logits, nothing = z - _offsets(z), jnp.zeros((*z.shape[:-1], 1), z.dtype)
    # JAX's log_sigmoid holds in both tails, and XLA fuses it, which counts in each leapfrog step.
    broken_off, left = jax.nn.log_sigmoid(logits), jax.nn.log_sigmoid(-logits).cumsum(-1)
    return jnp.concatenate([broken_off, nothing], -1) + jnp.concatenate([nothing, left], -1)


@jax.jit
def _coordinates_of(logs: Array) -> Array:
    left = lax.cumlogsumexp(logs[..., 1:], logs.ndim - 1, reverse=True)
    return logs[..., :-1] - left + _offsets(left)


@jax.jit
def _point_from(logs: Array) -> Array:
    x = jnp.exp(logs)
    x /= x.sum(-1, keepdims=True)  # or the logs' rounding could take it off NumPyro's simplex
    return moving_with(logs, x.clip(FLOORS[x.dtype], greatest_below_one(x.dtype)))


class _LogStickBreaking(ParameterFreeTransform):
    domain = constraints.real_vector
    codomain = log_simplex
    forward_shape = StickBreakingTransform.forward_shape
    inverse_shape = StickBreakingTransform.inverse_shape

    def __call__(self, x: Array) -> Array:
        return _logs_at(x)

    def _inverse(self, y: Array) -> Array:
        return _coordinates_of(y)

    def log_abs_det_jacobian(self, x: Array, y: Array, intermediates: None = None) -> Array:
        # LogDirichlet's density is of the logs of ratios, and the map to those keeps volume.
        return jnp.zeros_like(x, shape=x.shape[:-1])


class _SparseStickBreaking(StickBreakingTransform):
    """NumPyro's multiplies remainders until they underflow, and subtracts running sums from 1."""

    def __call__(self, x: Array) -> Array:
        logs = _logs_at(x)
        return keeping(_point_from(logs), logs)

    def _inverse(self, y: Array) -> Array:
        if found := kept(y):
            return _coordinates_of(found.logs)
        (x,), _ = all_widened(y)
        return _coordinates_of(jnp.log(jnp.maximum(x, jnp.finfo(x.dtype).tiny)))

    def log_abs_det_jacobian(self, x: Array, y: Array, intermediates: None = None) -> Array:
        return _logs_at(x).sum(-1)


biject_to.register(sparse_simplex, lambda _: _SparseStickBreaking())
biject_to.register(log_simplex, lambda _: _LogStickBreaking())
