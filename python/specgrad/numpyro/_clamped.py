"""Samples that are clamped inside their support, and the unclamped logs that they keep.

NumPyro hands the very array that a guide drew, or a transform made, to the model's log_prob. So the
logs are found by the array's identity, which is safe since arrays and tracers never change.
"""

import copy
import warnings
import weakref
from collections.abc import Sequence
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax
from jax.typing import ArrayLike
from numpyro.distributions import Distribution, ExpandedDistribution, MaskedDistribution
from numpyro.util import find_stack_level

from specgrad import gamma_sample
from specgrad.numpyro._base import Shape

# The least draw of each dtype, which the library gives for a vanishing shape.
FLOORS = {
    dtype: float(gamma_sample(np.array(1e-30, dtype), seed=0))
    for dtype in map(np.dtype, ("float32", "float64"))
}


def greatest_below_one(dtype: np.dtype[np.floating]) -> float:
    return 1 - float(np.finfo(dtype).epsneg)


def moving_with(logs: Array, x: Array) -> Array:
    """x, with the derivatives of the exponential of its unclamped logs.

    As in impl/random/sample_slope.h, the slope at the floor is the floor, so that a caller's log x
    has the true gradient, until the logs are so far down that this would show in that of E[x].
    """
    reach = 2**-7 / FLOORS[x.dtype] ** 0.5
    change = jnp.where(jnp.abs(logs) > reach, 0, logs - lax.stop_gradient(logs))
    return lax.stop_gradient(x) * jnp.exp(change)


class Kept(NamedTuple):
    logs: Array
    logits: Array | None = None


_by_identity: dict[int, Kept] = {}


def keeping(x: Array, logs: Array, logits: Array | None = None) -> Array:
    """x, whose logs now live as long as it does. Not for use inside a jit that returns x."""
    _by_identity[id(x)] = Kept(logs, logits)
    weakref.finalize(x, _by_identity.pop, id(x), None)
    return x


def kept(value: ArrayLike) -> Kept | None:
    return _by_identity.get(id(value))


class KeepingLogs(Distribution):
    """A distribution whose samples keep their logs, in plates and under masks too."""

    _log_form: str  # the class to turn to where they are lost

    def expand(self, batch_shape: Sequence[int]) -> Distribution:
        return self if tuple(batch_shape) == self.batch_shape else _Expanded(self, (*batch_shape,))

    def mask(self, mask: ArrayLike) -> Distribution:
        return self if mask is True else _Masked(self, mask)

    def _kept(self, value: ArrayLike, *, has_logits: bool = False) -> Kept | None:
        found = kept(value)
        if found is None and self._validate_args and _is_at_a_clamp(value, has_logits):
            warnings.warn(
                "A value lies exactly where draws are clamped, and has lost its unclamped log, so "
                f"its density is not the draw's. Use specgrad.numpyro.{self._log_form}.",
                RuntimeWarning,
                stacklevel=find_stack_level(),
            )
        return found


def _is_at_a_clamp(value: ArrayLike, has_logits: bool) -> bool:
    """As far as can be told without running traced code."""
    if isinstance(value, jax.core.Tracer) or (x := np.asarray(value)).dtype not in FLOORS:
        return False
    at_ceiling = has_logits and (x == greatest_below_one(x.dtype)).any()
    return bool(at_ceiling or (x == FLOORS[x.dtype]).any())


class _Expanded(KeepingLogs, ExpandedDistribution):
    """It draws in the final shape. NumPyro's rearranges the draws, which makes another array."""

    def sample_with_intermediates(
        self, key: Array, sample_shape: Shape = ()
    ) -> tuple[Array, list[Array]]:
        whole = copy.copy(self.base_dist)
        whole._batch_shape = self.batch_shape
        return whole.sample_with_intermediates(key, sample_shape)

    def rsample(self, key: Array, sample_shape: Shape = ()) -> Array:
        return self.sample_with_intermediates(key, sample_shape)[0]


class _Masked(KeepingLogs, MaskedDistribution):
    """NumPyro's replaces the masked values, which makes another array."""

    def expand(self, batch_shape: Sequence[int]) -> Distribution:
        return _Masked(self.base_dist.expand(batch_shape), self._mask)

    def log_prob(self, value: ArrayLike, intermediates: list[Array] | None = None) -> Array:
        if kept(value) is None or self._mask is False:
            return super().log_prob(value)
        return jnp.where(self._mask, self.base_dist.log_prob(value), 0.0)
