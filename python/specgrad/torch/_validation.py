"""PyTorch's validation, spared where a glance at a tiny tensor shows that it would pass.

Its comparisons take a third of a small step. Whatever might fail is left to it, for its messages.
"""

import math

import torch
from torch import Tensor
from torch.distributions import Distribution, constraints

from specgrad._native import is_tiny_and_between
from specgrad.torch._internals import is_plain_thread

# An open interval inside each constraint
_INTERIORS = {
    constraints.real: (-math.inf, math.inf),
    constraints.positive: (0.0, math.inf),
    constraints.nonnegative: (0.0, math.inf),
    constraints.unit_interval: (0.0, 1.0),
}

_NO_SHAPE = torch.Size()


def validation(validate_args: bool | None, parameter: Tensor) -> bool | None:
    """A meta tensor has no values to check, and a check would break a compiled graph."""
    return False if parameter.is_meta or torch.compiler.is_compiling() else validate_args


def _is_surely_valid(value: object, constraint: object) -> bool:
    if type(constraint) is constraints.independent:
        constraint = constraint.base_constraint
    for known, (low, high) in _INTERIORS.items():
        if constraint is known:
            return is_tiny_and_between(value, low, high)
    return False


def initialize(
    new: Distribution, parameter: Tensor, validate_args: bool | None, event_dim: int = 0
) -> None:
    """Distribution.__init__, for one whose parameters are set, and have this one's shape."""
    validates, shape = validation(validate_args, parameter), parameter.shape
    batch, event = (shape[:-event_dim], shape[-event_dim:]) if event_dim else (shape, _NO_SHAPE)
    if not (
        (new._validate_args if validates is None else validates)
        and is_plain_thread()
        and all(_is_surely_valid(getattr(new, n, None), c) for n, c in new.arg_constraints.items())
    ):
        Distribution.__init__(new, batch, event, validate_args=validates)
        return
    Distribution.__init__(new, batch, event, validate_args=False)
    if validates is None:
        del new._validate_args  # so that it follows the class's default
    else:
        new._validate_args = validates


def is_surely_a_sample(value: Tensor, of: Distribution) -> bool:
    shape = (*of.batch_shape, *of.event_shape)
    return (
        is_plain_thread()
        and value.shape[value.ndim - len(shape) :] == shape
        and _is_surely_valid(value, of.support)
    )
