"""What the distributions share."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias, TypeGuard, TypeVar

import torch
from torch import Tensor
from torch.distributions import Distribution
from torch.distributions.utils import broadcast_all

from specgrad._native import CDF, LOG_CDF, LOG_SF
from specgrad.torch._call import common_dtype, widened
from specgrad.torch._draw import Source
from specgrad.torch._inputs import floating, on_device
from specgrad.torch._validation import is_surely_a_sample, validation

Shape: TypeAlias = Sequence[int]
_Distribution = TypeVar("_Distribution", bound=Distribution)


def _are_beside(value: Tensor | float, other: Tensor) -> TypeGuard[Tensor]:
    """Whether it needs neither a move nor a cast."""
    return isinstance(value, Tensor) and value.is_floating_point() and value.device == other.device


def parameters(*values: Tensor | float) -> tuple[Tensor, ...]:
    first = values[0]
    if isinstance(first, Tensor):
        alike = [v for v in values if _are_beside(v, first) and v.shape == first.shape]
        if len(alike) == len(values):
            return tuple(alike)  # in a fraction of broadcast_all's time
    tensors = [floating(v) if isinstance(v, Tensor) else v for v in values]
    elsewhere = [t for t in tensors if isinstance(t, Tensor) and not t.is_cpu]
    if elsewhere:
        # broadcast_all would wait for the device to take a number.
        dtype, device = elsewhere[0].dtype, elsewhere[0].device
        tensors = [
            t if isinstance(t, Tensor) and t.ndim > 0 else on_device(t, dtype, device)
            for t in tensors
        ]
    return broadcast_all(*tensors)


def rows_of_shapes(concentration: Tensor) -> Tensor:
    concentration = floating(concentration)
    if concentration.ndim == 0:
        raise ValueError("`concentration` parameter must be at least one-dimensional.")
    return concentration


def expanded(
    old: _Distribution, new: _Distribution, batch_shape: Shape, names: Iterable[str] | None = None
) -> _Distribution:
    """`new`, filled with the attributes of those names, by default the parameters."""
    for name in old.arg_constraints if names is None else names:
        setattr(new, name, getattr(old, name).expand((*batch_shape, *old.event_shape)))
    Distribution.__init__(new, torch.Size(batch_shape), old.event_shape, validate_args=False)
    new._validate_args = old._validate_args
    return new


class Checked(Distribution):
    """A distribution that takes numbers and integers as values, and validates them cheaply."""

    def _validate_sample(self, value: Tensor) -> None:
        if not (isinstance(value, Tensor) and is_surely_a_sample(value, self)):
            super()._validate_sample(value)

    def _checked(self, value: Tensor | float, parameter: Tensor) -> Tensor:
        x = (
            value
            if _are_beside(value, parameter)
            else on_device(value, widened(parameter.dtype), parameter.device)
        )
        if self._validate_args and validation(True, x):
            self._validate_sample(x)
        return x


class Drawn(Checked):
    """A distribution that the library draws from."""

    has_rsample = True

    def _draw(self, shape: Shape, source: Source) -> Tensor:
        raise NotImplementedError

    def rsample(
        self,
        sample_shape: Shape = (),
        generator: torch.Generator | None = None,
        *,
        seed: int | None = None,
        offset: int = 0,
    ) -> Tensor:
        """A sample that is differentiable in the parameters.

        It is drawn from `generator`, by default PyTorch's, or else is a function of `seed`. With an
        `offset`, it is the part of a larger sample that starts at that row-major index.
        """
        return self._draw(
            (*sample_shape, *self._batch_shape, *self._event_shape), (generator, seed, offset)
        )

    def sample(
        self,
        sample_shape: Shape = (),
        generator: torch.Generator | None = None,
        *,
        seed: int | None = None,
        offset: int = 0,
    ) -> Tensor:
        """rsample, without gradients."""
        with torch.no_grad():
            if generator is None and seed is None and offset == 0:
                return self.rsample(sample_shape)  # all that a subclass's rsample need take
            return self.rsample(sample_shape, generator, seed=seed, offset=offset)


class WithTails(Checked):
    """A univariate distribution. Its tails are differentiable in the value and every parameter."""

    def _tail(self, value: Tensor | float, tail: int) -> Tensor:
        raise NotImplementedError

    def cdf(self, value: Tensor | float) -> Tensor:
        return self._tail(value, CDF)

    def log_cdf(self, value: Tensor | float) -> Tensor:
        """log cdf(value), even where the cdf underflows."""
        return self._tail(value, LOG_CDF)

    def log_sf(self, value: Tensor | float) -> Tensor:
        """log(1 - cdf(value)), even where the cdf rounds to 1."""
        return self._tail(value, LOG_SF)


def probability(value: Tensor | float, parameter: Tensor) -> Tensor:
    """As in PyTorch, it is not validated. A number near 1 would lose its complement in f32."""
    return on_device(value, torch.float64, parameter.device)


def result_dtype(value: Tensor | float, *tensors: Tensor) -> torch.dtype:
    if isinstance(value, Tensor) and value.is_floating_point():
        return common_dtype(value, *tensors)
    return common_dtype(*tensors)
