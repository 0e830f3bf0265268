"""Gamma, Beta and Dirichlet, and those that are made from a Gamma, as subclasses of PyTorch's."""

import math

import torch
from torch import Tensor, distributions
from torch.distributions import Distribution

from specgrad._catalogue import OTHER_TAIL
from specgrad._native import CDF, SF, X_FROM_LOG, X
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
from specgrad.torch._clamps import POSITIVE, SIMPLEX, UNIT_INTERVAL, Range
from specgrad.torch._constraints import rounded_simplex
from specgrad.torch._draw import Source
from specgrad.torch._kept_logs import kept_logs
from specgrad.torch._product import product
from specgrad.torch._sample_density import SampleDensity
from specgrad.torch._validation import initialize, validation
from specgrad.torch.functional import log, reciprocal
from specgrad.torch.special import digamma

_LOG_FORMS = {POSITIVE: "LogGamma", UNIT_INTERVAL: "LogitBeta", SIMPLEX: "LogDirichlet"}


_gamma_density = SampleDensity("gamma_log_prob", ["a", "rate"], POSITIVE)
_beta_density = SampleDensity("beta_log_prob", ["a", "b"], UNIT_INTERVAL)
_dirichlet_density = SampleDensity("dirichlet_log_prob", ["alpha"], SIMPLEX)


def _checked(
    of: Drawn, value: Tensor | float, like: Tensor, range: Range
) -> tuple[Tensor, str | None]:
    """The value, and the class to warn of if it is validated."""
    x = of._checked(value, like)
    return x, _LOG_FORMS[range] if of._validate_args and validation(True, x) else None


def _variate(of: Drawn, value: Tensor | float, like: Tensor, range: Range) -> tuple[Tensor, int]:
    """The checked value, as its logs if it has kept them."""
    x, warn_of = _checked(of, value, like, range)
    logs = kept_logs(x, like.dtype, range, warn_of)
    return (x, X) if logs is None else (logs, X_FROM_LOG)


class Gamma(Drawn, WithTails, distributions.Gamma):
    """torch.distributions.Gamma, with exact gradients and differentiable tails."""

    def __init__(
        self, concentration: Tensor | float, rate: Tensor | float, validate_args: bool | None = None
    ) -> None:
        self.concentration, self.rate = parameters(concentration, rate)
        initialize(self, self.rate, validate_args)

    def expand(self, batch_shape: Shape, _instance: Distribution | None = None) -> "Gamma":
        new: Gamma = super().expand(batch_shape, self._get_checked_instance(Gamma, _instance))
        return new

    def _draw(self, shape: Shape, source: Source) -> Tensor:
        return draws.gamma((self.concentration, self.rate), shape, source, with_x=True)

    def log_prob(self, value: Tensor | float) -> Tensor:
        a, rate = self.concentration, self.rate
        x, warn_of = _checked(self, value, rate, POSITIVE)
        return _gamma_density(x, (a, rate), common_dtype(a, rate), warn_of)

    def _tail(self, value: Tensor | float, tail: int) -> Tensor:
        a, rate = self.concentration, self.rate
        x, variate = _variate(self, value, rate, POSITIVE)
        # At large shapes a tail is steep, and would magnify the product's rounding in f32.
        x, wide_rate = x.double(), rate.double()
        # As a product of the chain rule, this leaves the ends of the support still.
        standard = product(x, wide_rate) if variate == X else x + log(wide_rate)
        return calls.gamma_cdf(standard, a, tail, variate, result_dtype(value, a, rate))

    def icdf(self, value: Tensor | float) -> Tensor:
        a, rate = self.concentration, self.rate
        standard = calls.gamma_quantile(probability(value, a).double(), a, CDF, X, torch.float64)
        scale = reciprocal(rate.double()).masked_fill(rate <= 0, math.nan)
        return product(scale, standard).to(result_dtype(value, a, rate))

    def entropy(self) -> Tensor:
        a, rate = self.concentration, self.rate
        return calls.gamma_entropy(a, rate, common_dtype(a, rate))


class Chi2(Gamma, distributions.Chi2):
    """torch.distributions.Chi2, on specgrad's Gamma."""

    def __init__(self, df: Tensor | float, validate_args: bool | None = None) -> None:
        super().__init__(df / 2, 0.5, validate_args)

    def expand(self, batch_shape: Shape, _instance: Distribution | None = None) -> "Chi2":
        new: Chi2 = self._get_checked_instance(Chi2, _instance)
        super().expand(batch_shape, new)
        return new


class InverseGamma(Drawn, WithTails, distributions.InverseGamma):
    """torch.distributions.InverseGamma, on specgrad's Gamma."""

    base_dist: Gamma

    def __init__(
        self, concentration: Tensor | float, rate: Tensor | float, validate_args: bool | None = None
    ) -> None:
        gamma = Gamma(concentration, rate, validate_args)
        inverse = distributions.PowerTransform(-gamma.rate.new_ones(()))
        distributions.TransformedDistribution.__init__(
            self, gamma, inverse, validation(validate_args, gamma.rate)
        )

    def expand(self, batch_shape: Shape, _instance: Distribution | None = None) -> "InverseGamma":
        new: InverseGamma = self._get_checked_instance(InverseGamma, _instance)
        super().expand(batch_shape, new)
        return new

    def _draw(self, shape: Shape, source: Source) -> Tensor:
        # The slope of a plain reciprocal holds its square, which overflows at a sparse draw.
        gamma = self.base_dist._draw(shape, source)
        logs = gamma.log()
        return gamma.detach().reciprocal() * (logs.detach() - logs).exp()

    def _gamma_at(self, value: Tensor | float) -> Tensor:
        return reciprocal(self._checked(value, self.rate).double())

    def log_prob(self, value: Tensor | float) -> Tensor:
        a, rate, gamma = self.concentration, self.rate, self._gamma_at(value)
        x, variate = _variate(self.base_dist, gamma, rate, POSITIVE)
        of_gamma = calls.gamma_log_prob(x, a, rate, variate, torch.float64)
        return (of_gamma + 2 * log(gamma)).to(result_dtype(value, a, rate))

    def _tail(self, value: Tensor | float, tail: int) -> Tensor:
        of_gamma = self.base_dist._tail(self._gamma_at(value), OTHER_TAIL[tail])
        return of_gamma.to(result_dtype(value, self.concentration, self.rate))

    def icdf(self, value: Tensor | float) -> Tensor:
        a, rate = self.concentration, self.rate
        standard = calls.gamma_quantile(probability(value, a).double(), a, SF, X, torch.float64)
        return product(rate.double(), reciprocal(standard)).to(result_dtype(value, a, rate))

    def entropy(self) -> Tensor:
        a, rate = self.concentration.double(), self.rate.double()
        entropy = calls.gamma_entropy(a, rate, torch.float64) - 2 * (digamma(a) - log(rate))
        return entropy.to(common_dtype(self.concentration, self.rate))


class Beta(Drawn, WithTails, distributions.Beta):
    """torch.distributions.Beta, with exact gradients and differentiable tails."""

    def __init__(
        self,
        concentration1: Tensor | float,
        concentration0: Tensor | float,
        validate_args: bool | None = None,
    ) -> None:
        a, _ = self._shapes = parameters(concentration1, concentration0)
        initialize(self, a, validate_args)

    @property
    def concentration1(self) -> Tensor:
        return self._shapes[0]

    @property
    def concentration0(self) -> Tensor:
        return self._shapes[1]

    @property
    def _dirichlet(self) -> distributions.Dirichlet:  # type: ignore[override]
        """PyTorch keeps the shapes as this copy, which its `mode` reads."""
        return distributions.Dirichlet(torch.stack(self._shapes, -1), validate_args=False)

    def expand(self, batch_shape: Shape, _instance: Distribution | None = None) -> "Beta":
        new: Beta = self._get_checked_instance(Beta, _instance)
        new._shapes = tuple(shape.expand(batch_shape) for shape in self._shapes)
        return expanded(self, new, batch_shape, [])

    def _draw(self, shape: Shape, source: Source) -> Tensor:
        return draws.beta(self._shapes, shape, source, with_x=True)

    def log_prob(self, value: Tensor | float) -> Tensor:
        x, warn_of = _checked(self, value, self._shapes[0], UNIT_INTERVAL)
        return _beta_density(x, self._shapes, result_dtype(value, *self._shapes), warn_of)

    def _tail(self, value: Tensor | float, tail: int) -> Tensor:
        x, variate = _variate(self, value, self._shapes[0], UNIT_INTERVAL)
        return calls.beta_cdf(x, *self._shapes, tail, variate, result_dtype(value, *self._shapes))

    def icdf(self, value: Tensor | float) -> Tensor:
        p, dtype = probability(value, self._shapes[0]), result_dtype(value, *self._shapes)
        return calls.beta_quantile(p, *self._shapes, CDF, X, dtype)

    def entropy(self) -> Tensor:
        return calls.beta_entropy(*self._shapes, common_dtype(*self._shapes))


class Dirichlet(Drawn, distributions.Dirichlet):
    """torch.distributions.Dirichlet, with exact gradients."""

    def __init__(self, concentration: Tensor, validate_args: bool | None = None) -> None:
        self.concentration = rows_of_shapes(concentration)
        initialize(self, self.concentration, validate_args, event_dim=1)
        self._allow_for_rounding()

    def _allow_for_rounding(self) -> None:
        if self.concentration.itemsize == 2:
            self.support = rounded_simplex

    def expand(self, batch_shape: Shape, _instance: Distribution | None = None) -> "Dirichlet":
        new: Dirichlet = super().expand(
            batch_shape, self._get_checked_instance(Dirichlet, _instance)
        )
        new._allow_for_rounding()
        return new

    def _draw(self, shape: Shape, source: Source) -> Tensor:
        return draws.dirichlet((self.concentration,), shape, source, with_x=True)

    def log_prob(self, value: Tensor) -> Tensor:
        alpha = self.concentration
        x, warn_of = _checked(self, value, alpha, SIMPLEX)
        return _dirichlet_density(x, (alpha,), result_dtype(value, alpha), warn_of)

    def entropy(self) -> Tensor:
        return calls.dirichlet_entropy(self.concentration, self.concentration.dtype)
