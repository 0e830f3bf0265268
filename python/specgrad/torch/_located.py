"""The distributions with a location: Student's t, the truncated normal and von Mises's."""

import math

import torch
from torch import Tensor, distributions
from torch.distributions import Distribution, constraints

from specgrad._native import CDF, LOG_CDF, LOG_SF
from specgrad.torch import _standard_draws as draws
from specgrad.torch._base import (
    Drawn,
    Shape,
    WithTails,
    expanded,
    parameters,
    probability,
    result_dtype,
)
from specgrad.torch._call import common_dtype
from specgrad.torch._calls import calls
from specgrad.torch._constraints import Interval
from specgrad.torch._draw import Source
from specgrad.torch._internals import is_all_true
from specgrad.torch._partial_ops import Differentiable
from specgrad.torch._product import product
from specgrad.torch._validation import initialize


class _Located(Drawn, WithTails):
    """Its calls take the parameters in the order of `arg_constraints`."""

    loc: Tensor
    _calls: tuple[Differentiable, Differentiable, Differentiable]  # density, tails and quantile

    @property
    def _parameters(self) -> list[Tensor]:
        return [getattr(self, name) for name in self.arg_constraints]

    @property
    def _dtype(self) -> torch.dtype:
        return common_dtype(*self._parameters)

    def log_prob(self, value: Tensor | float) -> Tensor:
        x, own = self._checked(value, self.loc), self._parameters
        return self._calls[0](x, *own, result_dtype(value, *own))

    def _tail(self, value: Tensor | float, tail: int) -> Tensor:
        x, own = self._checked(value, self.loc), self._parameters
        return self._calls[1](x, *own, tail, result_dtype(value, *own))

    def icdf(self, value: Tensor | float) -> Tensor:
        p, own = probability(value, self.loc), self._parameters
        return self._calls[2](p, *own, CDF, result_dtype(value, *own))


class StudentT(_Located, distributions.StudentT):
    """torch.distributions.StudentT, with tails and quantiles. An infinite df gives the normal."""

    _calls = calls.student_t_log_prob, calls.student_t_cdf, calls.student_t_quantile

    def __init__(
        self,
        df: Tensor | float,
        loc: Tensor | float = 0.0,
        scale: Tensor | float = 1.0,
        validate_args: bool | None = None,
    ) -> None:
        self.df, self.loc, self.scale = parameters(df, loc, scale)
        initialize(self, self.df, validate_args)

    def expand(self, batch_shape: Shape, _instance: Distribution | None = None) -> "StudentT":
        return expanded(self, self._get_checked_instance(StudentT, _instance), batch_shape)

    @property
    def variance(self) -> Tensor:
        ratio = 1 + 2 / (self.df - 2).where(self.df > 2, 1)
        variance = (self.scale.square() * ratio).where(self.df > 2, math.inf)
        return variance.where(self.df > 1, math.nan)

    def _draw(self, shape: Shape, source: Source) -> Tensor:
        standard = draws.student_t([self.df.to(self._dtype)], shape, source)
        return (self.loc + product(self.scale, standard)).to(self._dtype)

    def entropy(self) -> Tensor:
        return calls.student_t_entropy(self.df, self.scale, self._dtype)


class TruncatedNormal(_Located):
    """A normal distribution confined to [low, high], in x's own units. Either may be infinite."""

    arg_constraints = dict.fromkeys(["loc", "scale", "low", "high"], constraints.real) | {
        "scale": constraints.positive
    }
    _calls = (
        calls.truncated_normal_log_prob,
        calls.truncated_normal_cdf,
        calls.truncated_normal_quantile,
    )

    def __init__(
        self,
        loc: Tensor | float,
        scale: Tensor | float,
        low: Tensor | float = -math.inf,
        high: Tensor | float = math.inf,
        validate_args: bool | None = None,
    ) -> None:
        self.loc, self.scale, self.low, self.high = parameters(loc, scale, low, high)
        initialize(self, self.loc, validate_args)
        if self._validate_args and not is_all_true(self.low < self.high):
            raise ValueError(f"low must be below high, but they are {self.low} and {self.high}")

    def expand(
        self, batch_shape: Shape, _instance: Distribution | None = None
    ) -> "TruncatedNormal":
        return expanded(self, self._get_checked_instance(TruncatedNormal, _instance), batch_shape)

    @constraints.dependent_property(is_discrete=False, event_dim=0)
    def support(self) -> Interval:
        return Interval(self.low, self.high)

    @property
    def mean(self) -> Tensor:
        return calls.truncated_normal_mean(*self._parameters, self._dtype)

    @property
    def mode(self) -> Tensor:
        return self.loc.clamp(self.low, self.high)

    @property
    def variance(self) -> Tensor:
        return calls.truncated_normal_variance(*self._parameters, self._dtype)

    def _draw(self, shape: Shape, source: Source) -> Tensor:
        own = self._parameters
        level = draws.truncated_normal_level([each.detach() for each in own], shape, source)
        return calls.truncated_normal_quantile(level, *own, LOG_CDF, self._dtype)

    def entropy(self) -> Tensor:
        return calls.truncated_normal_entropy(*self._parameters, self._dtype)


def _whole_turns(angle: Tensor, dtype: torch.dtype) -> Tensor:
    """What lies beyond -pi to pi. The pi of `dtype` may be the greater, and counts as within."""
    turns = angle.detach() / math.tau
    return math.tau * (turns - turns.sign() * torch.finfo(dtype).eps / 2).round()


class VonMises(_Located, distributions.VonMises):
    """torch.distributions.VonMises, with pathwise gradients, tails, quantiles and an entropy.

    Draws lie from -pi to pi. The tails cut the circle at loc - pi, and take any angle.
    """

    _calls = calls.von_mises_log_prob, calls.von_mises_cdf, calls.von_mises_quantile

    def __init__(
        self, loc: Tensor | float, concentration: Tensor | float, validate_args: bool | None = None
    ) -> None:
        self.loc, self.concentration = parameters(loc, concentration)
        initialize(self, self.loc, validate_args)

    def expand(self, batch_shape: Shape, _instance: Distribution | None = None) -> "VonMises":
        return expanded(self, self._get_checked_instance(VonMises, _instance), batch_shape)

    @property
    def variance(self) -> Tensor:
        """The circular variance, which is the slope of the log density at its mode."""
        zero, wanted = self.concentration.new_zeros(()), (False, False, True)
        *_, slope = calls.von_mises_log_prob.gradient((zero, zero, self.concentration), (), wanted)
        assert slope is not None
        return slope.to(self._dtype)

    def _draw(self, shape: Shape, source: Source) -> Tensor:
        x = self.loc.double() + draws.von_mises([self.concentration.to(self._dtype)], shape, source)
        return (x - _whole_turns(x, torch.float64)).to(self._dtype)

    def _tail(self, value: Tensor | float, tail: int) -> Tensor:
        x, dtype = self._checked(value, self.loc), result_dtype(value, *self._parameters)
        near = x.double() - _whole_turns(x.double() - self.loc, x.dtype)
        mass = calls.von_mises_cdf(near, *self._parameters, tail, dtype)
        return mass.clamp(max=0) if tail in (LOG_CDF, LOG_SF) else mass.clamp(0, 1)

    def entropy(self) -> Tensor:
        return calls.von_mises_entropy(self.concentration, self._dtype)
