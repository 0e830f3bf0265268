"""The distributions of the logs of Gamma and Dirichlet draws, and of the logits of Beta draws."""

import torch
from torch import Tensor
from torch.distributions import Distribution, constraints

from specgrad._native import CDF, LOG_X
from specgrad.torch import _draw_ops as draws
from specgrad.torch._base import (
    Drawn,
    Shape,
    WithTails,
    expanded,
    parameters,
    probability,
    result_dtype,
    rows_of_shapes,
)
from specgrad.torch._call import common_dtype
from specgrad.torch._calls import calls
from specgrad.torch._constraints import log_simplex
from specgrad.torch._draw import Source
from specgrad.torch._partial_ops import sum_of_others
from specgrad.torch._validation import initialize
from specgrad.torch.functional import log
from specgrad.torch.special import digamma, digamma_difference, trigamma


class LogGamma(Drawn, WithTails):
    """The distribution of log x, where x is Gamma(concentration, rate)."""

    arg_constraints = {"concentration": constraints.positive, "rate": constraints.positive}  # noqa: RUF012
    support = constraints.real

    def __init__(
        self, concentration: Tensor | float, rate: Tensor | float, validate_args: bool | None = None
    ) -> None:
        self.concentration, self.rate = parameters(concentration, rate)
        initialize(self, self.rate, validate_args)

    def expand(self, batch_shape: Shape, _instance: Distribution | None = None) -> "LogGamma":
        return expanded(self, self._get_checked_instance(LogGamma, _instance), batch_shape)

    @property
    def _dtype(self) -> torch.dtype:
        return common_dtype(self.concentration, self.rate)

    @property
    def mean(self) -> Tensor:
        return (digamma(self.concentration.double()) - self.rate.double().log()).to(self._dtype)

    @property
    def mode(self) -> Tensor:
        return (self.concentration.double().log() - self.rate.double().log()).to(self._dtype)

    @property
    def variance(self) -> Tensor:
        return trigamma(self.concentration.to(self._dtype))

    def _draw(self, shape: Shape, source: Source) -> Tensor:
        logs = draws.gamma((self.concentration, self.rate), shape, source, with_x=False)
        return logs.to(self._dtype)

    def log_prob(self, value: Tensor | float) -> Tensor:
        a, rate = self.concentration, self.rate
        log_x = self._checked(value, rate)
        return calls.gamma_log_prob(log_x, a, rate, LOG_X, result_dtype(value, a, rate))

    def _tail(self, value: Tensor | float, tail: int) -> Tensor:
        a, rate = self.concentration, self.rate
        standard = self._checked(value, rate).double() + log(rate.double())
        return calls.gamma_cdf(standard, a, tail, LOG_X, result_dtype(value, a, rate))

    def icdf(self, value: Tensor | float) -> Tensor:
        a, rate = self.concentration, self.rate
        standard = calls.gamma_quantile(probability(value, a), a, CDF, LOG_X, torch.float64)
        return (standard - log(rate.double())).to(result_dtype(value, a, rate))

    def entropy(self) -> Tensor:
        # Gamma's entropy less the mean would cancel at small shapes.
        a = self.concentration.double()
        return (calls.gamma_entropy(a + 1, a.new_ones(()), a.dtype) - a.log()).to(self._dtype)


class LogitBeta(Drawn, WithTails):
    """The distribution of log(x / (1 - x)), where x is Beta(concentration1, concentration0)."""

    arg_constraints = {  # noqa: RUF012
        "concentration1": constraints.positive,
        "concentration0": constraints.positive,
    }
    support = constraints.real

    def __init__(
        self,
        concentration1: Tensor | float,
        concentration0: Tensor | float,
        validate_args: bool | None = None,
    ) -> None:
        a, _ = self.concentration1, self.concentration0 = parameters(concentration1, concentration0)
        initialize(self, a, validate_args)

    def expand(self, batch_shape: Shape, _instance: Distribution | None = None) -> "LogitBeta":
        return expanded(self, self._get_checked_instance(LogitBeta, _instance), batch_shape)

    @property
    def _shapes(self) -> tuple[Tensor, Tensor]:
        return self.concentration1, self.concentration0

    @property
    def mean(self) -> Tensor:
        a, b = (shape.double() for shape in self._shapes)
        return (digamma(a) - digamma(b)).to(common_dtype(*self._shapes))

    @property
    def mode(self) -> Tensor:
        a, b = (shape.double() for shape in self._shapes)
        return (a.log() - b.log()).to(common_dtype(*self._shapes))

    @property
    def variance(self) -> Tensor:
        return trigamma(self.concentration1) + trigamma(self.concentration0)

    def _draw(self, shape: Shape, source: Source) -> Tensor:
        logits = draws.beta(self._shapes, shape, source, with_x=False)
        return logits.to(common_dtype(*self._shapes))

    def log_prob(self, value: Tensor | float) -> Tensor:
        logits = self._checked(value, self.concentration1)
        return calls.beta_log_prob(logits, *self._shapes, LOG_X, result_dtype(value, *self._shapes))

    def _tail(self, value: Tensor | float, tail: int) -> Tensor:
        logits = self._checked(value, self.concentration1)
        dtype = result_dtype(value, *self._shapes)
        return calls.beta_cdf(logits, *self._shapes, tail, LOG_X, dtype)

    def icdf(self, value: Tensor | float) -> Tensor:
        p, dtype = probability(value, self.concentration1), result_dtype(value, *self._shapes)
        return calls.beta_quantile(p, *self._shapes, CDF, LOG_X, dtype)

    def entropy(self) -> Tensor:
        # From Beta(a + 1, b + 1), by the recurrences, so that nothing cancels at small shapes.
        a, b = (shape.double() for shape in self._shapes)
        n = a + b
        shift = 1 / (n + 1) - (a / n).log() - (b / (n + 1)).log()
        return (calls.beta_entropy(a + 1, b + 1, a.dtype) + shift).to(common_dtype(*self._shapes))


class LogDirichlet(Drawn):
    """The distribution of log x, where x is Dirichlet(concentration).

    Its density is that of the logs of the ratios to any one component.
    """

    arg_constraints = {"concentration": constraints.independent(constraints.positive, 1)}  # noqa: RUF012
    support = log_simplex

    def __init__(self, concentration: Tensor, validate_args: bool | None = None) -> None:
        self.concentration = rows_of_shapes(concentration)
        initialize(self, self.concentration, validate_args, event_dim=1)

    def expand(self, batch_shape: Shape, _instance: Distribution | None = None) -> "LogDirichlet":
        return expanded(self, self._get_checked_instance(LogDirichlet, _instance), batch_shape)

    def _marginals(self) -> tuple[Tensor, Tensor]:
        """Each concentration and the sum of the others, in f64."""
        alpha = self.concentration.double()
        return alpha, sum_of_others(alpha)

    @property
    def mean(self) -> Tensor:
        return -digamma_difference(*self._marginals()).to(self.concentration.dtype)

    @property
    def mode(self) -> Tensor:
        alpha, others = self._marginals()
        return -(others / alpha).log1p().to(self.concentration.dtype)

    @property
    def variance(self) -> Tensor:
        slope, _ = calls.digamma_difference.gradient(self._marginals(), (), [True, False])
        assert slope is not None
        return -slope.to(self.concentration.dtype)

    def _draw(self, shape: Shape, source: Source) -> Tensor:
        logs = draws.dirichlet((self.concentration,), shape, source, with_x=False)
        return logs.to(self.concentration.dtype)

    def log_prob(self, value: Tensor) -> Tensor:
        alpha = self.concentration
        logs = self._checked(value, alpha)
        return calls.dirichlet_log_prob(logs, alpha, LOG_X, result_dtype(value, alpha))

    def entropy(self) -> Tensor:
        # The log density is linear in the logs, so its mean is its value at theirs.
        alpha, others = self._marginals()
        mean = -digamma_difference(alpha, others)
        return -calls.dirichlet_log_prob(mean, alpha, LOG_X, self.concentration.dtype)
