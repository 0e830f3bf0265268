"""Gamma, Beta and Dirichlet, as subclasses of PyTorch's."""

import torch
from torch import Tensor, distributions
from torch.distributions import Distribution

from specgrad._library import X_FROM_LOG, X
from specgrad.torch import _draw_ops as draws
from specgrad.torch import _value_ops as values
from specgrad.torch._base import Drawn, Shape, WithTails, parameters, result_dtype, validation
from specgrad.torch._call import common_dtype
from specgrad.torch._constraints import rounded_simplex
from specgrad.torch._draw_ops import Source
from specgrad.torch._inputs import floating
from specgrad.torch._kept_logs import keeping_logs, kept_logs


def _variate(x: Tensor, as_logits: bool = False) -> tuple[Tensor, int]:
    logs = kept_logs(x, as_logits=as_logits)
    return (x, X) if logs is None else (logs, X_FROM_LOG)


class Gamma(WithTails, distributions.Gamma):
    """torch.distributions.Gamma, with exact gradients and differentiable tails."""

    def __init__(
        self, concentration: Tensor | float, rate: Tensor | float, validate_args: bool | None = None
    ) -> None:
        self.concentration, self.rate = parameters(concentration, rate)
        Distribution.__init__(
            self, self.rate.shape, validate_args=validation(validate_args, self.rate)
        )

    def expand(self, batch_shape: Shape, _instance: Distribution | None = None) -> "Gamma":
        new: Gamma = super().expand(batch_shape, self._get_checked_instance(Gamma, _instance))
        return new

    def _draw(self, shape: Shape, source: Source) -> Tensor:
        logs, x = draws.gamma((self.concentration, self.rate), shape, source, with_x=True)
        # The backward needs x, and PyTorch lets a Gamma sample be modified before it.
        return keeping_logs(logs, x.clone() if x.requires_grad else x, rate=self.rate)

    def log_prob(self, value: Tensor | float) -> Tensor:
        a, rate = self.concentration, self.rate
        x, variate = _variate(self._checked(value, rate))
        return values.gamma_log_prob(x, a, rate, variate, common_dtype(a, rate))

    def _tail(self, value: Tensor | float, tail: int) -> Tensor:
        a, rate = self.concentration, self.rate
        # At large shapes a tail is steep, and would magnify the product's rounding in f32.
        x, wide_rate = self._checked(value, rate).double(), rate.double()
        # The ends do not move with the rate, but the chain rule gives 0 times infinity there.
        wide_rate = torch.where((x == 0) | x.isinf(), wide_rate.detach(), wide_rate)
        return values.gamma_cdf(wide_rate * x, a, tail, X, result_dtype(value, a, rate))

    def entropy(self) -> Tensor:
        a, rate = self.concentration, self.rate
        return values.gamma_entropy(a, rate, common_dtype(a, rate))


class Beta(WithTails, distributions.Beta):
    """torch.distributions.Beta, with exact gradients and differentiable tails."""

    def __init__(
        self,
        concentration1: Tensor | float,
        concentration0: Tensor | float,
        validate_args: bool | None = None,
    ) -> None:
        a, _ = self._shapes = parameters(concentration1, concentration0)
        Distribution.__init__(self, a.shape, validate_args=validation(validate_args, a))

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
        Distribution.__init__(new, torch.Size(batch_shape), validate_args=False)
        new._validate_args = self._validate_args
        return new

    def _draw(self, shape: Shape, source: Source) -> Tensor:
        logits, x = draws.beta(self._shapes, shape, source, with_x=True)
        return keeping_logs(logits, x, are_logits=True)

    def log_prob(self, value: Tensor | float) -> Tensor:
        x, variate = _variate(self._checked(value, self._shapes[0]), as_logits=True)
        return values.beta_log_prob(x, *self._shapes, variate, result_dtype(value, *self._shapes))

    def _tail(self, value: Tensor | float, tail: int) -> Tensor:
        x = self._checked(value, self._shapes[0])
        return values.beta_cdf(x, *self._shapes, tail, X, result_dtype(value, *self._shapes))

    def entropy(self) -> Tensor:
        return values.beta_entropy(*self._shapes, common_dtype(*self._shapes))


class Dirichlet(Drawn, distributions.Dirichlet):
    """torch.distributions.Dirichlet, with exact gradients."""

    def __init__(self, concentration: Tensor, validate_args: bool | None = None) -> None:
        super().__init__(floating(concentration), validation(validate_args, concentration))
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
        logs, x = draws.dirichlet((self.concentration,), shape, source, with_x=True)
        return keeping_logs(logs, x)

    def log_prob(self, value: Tensor) -> Tensor:
        alpha = self.concentration
        x, variate = _variate(self._checked(value, alpha))
        return values.dirichlet_log_prob(x, alpha, variate, result_dtype(value, alpha))

    def entropy(self) -> Tensor:
        return values.dirichlet_entropy(self.concentration, self.concentration.dtype)
