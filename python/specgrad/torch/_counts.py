"""The distributions of counts. Their masses and tails are the library's, and PyTorch draws."""

import math

import torch
from torch import Tensor, distributions
from torch.distributions import Distribution, constraints

from specgrad._native import CDF
from specgrad.torch._base import (
    Checked,
    Shape,
    WithTails,
    expanded,
    parameters,
    probability,
    result_dtype,
)
from specgrad.torch._call import common_dtype, widened
from specgrad.torch._calls import calls
from specgrad.torch._distributions import Beta, Dirichlet, Gamma
from specgrad.torch._inputs import on_device
from specgrad.torch._log_distributions import LogitBeta
from specgrad.torch._partial_ops import Differentiable, sum_of_others
from specgrad.torch._validation import initialize, validation
from specgrad.torch.functional import logit


class _Unbounded(WithTails):
    """A distribution on 0, 1, 2 and so on. Its tails are steps."""

    _calls: tuple[Differentiable, Differentiable]  # the mass and the tails

    @property
    def _parameters(self) -> tuple[Tensor, ...]:
        raise NotImplementedError

    def _inputs(self) -> tuple[Tensor, ...]:
        """The parameters as the calls take them."""
        return self._parameters

    def log_prob(self, value: Tensor | float) -> Tensor:
        own = self._parameters
        k = self._checked(value, own[0])
        return self._calls[0](k, *self._inputs(), result_dtype(value, *own))

    def _tail(self, value: Tensor | float, tail: int) -> Tensor:
        own = self._parameters
        k = self._checked(value, own[0]).detach().floor()
        return self._calls[1](k, *self._inputs(), tail, result_dtype(value, *own))

    def icdf(self, value: Tensor | float) -> Tensor:
        """The least count whose cdf reaches the value. It is a step, and has no gradient."""
        inputs = [each.detach() for each in self._inputs()]
        p, dtype = probability(value, inputs[0]).detach(), result_dtype(value, *self._parameters)

        def cdf(k: Tensor) -> Tensor:
            return self._calls[1](k.floor(), *inputs, CDF, p.dtype)

        # Positive numbers are in the order of their bits. This is the greatest that falls short.
        wide = widened(dtype)
        at_zero = cdf(p.new_zeros(p.shape, dtype=wide))
        bits = torch.zeros_like(at_zero, dtype=torch.int32 if wide.itemsize == 4 else torch.int64)
        for place in reversed(range(8 * wide.itemsize - 1)):
            raised = bits + 2**place
            bits = raised.where(cdf(raised.view(wide)) < p, bits)
        k = (bits + 1).view(wide).masked_fill(p == 1, math.inf).masked_fill(p <= at_zero, 0)
        return k.where((p >= 0) & (p <= 1) & ~at_zero.isnan(), math.nan).to(dtype)


class Poisson(_Unbounded, distributions.Poisson):
    """torch.distributions.Poisson, with tails and quantiles."""

    _calls = calls.poisson_log_prob, calls.poisson_cdf

    def __init__(self, rate: Tensor | float, validate_args: bool | None = None) -> None:
        (self.rate,) = parameters(rate)
        initialize(self, self.rate, validate_args)

    def expand(self, batch_shape: Shape, _instance: Distribution | None = None) -> "Poisson":
        return expanded(self, self._get_checked_instance(Poisson, _instance), batch_shape)

    @property
    def _parameters(self) -> tuple[Tensor, ...]:
        return (self.rate,)


class NegativeBinomial(_Unbounded, distributions.NegativeBinomial):
    """torch.distributions.NegativeBinomial, with tails and quantiles."""

    _calls = calls.negative_binomial_log_prob, calls.negative_binomial_cdf

    def __init__(
        self,
        total_count: Tensor | float,
        probs: Tensor | float | None = None,
        logits: Tensor | float | None = None,
        validate_args: bool | None = None,
    ) -> None:
        given = logits if probs is None else probs
        if given is None or (probs is not None and logits is not None):
            raise ValueError("Either `probs` or `logits` must be specified, but not both.")
        if isinstance(total_count, Tensor) and isinstance(given, Tensor):
            total_count = on_device(total_count, given.dtype, given.device)
        self._param, self.total_count = parameters(given, total_count)
        self._given = "logits" if probs is None else "probs"
        setattr(self, self._given, self._param)
        validates = validation(validate_args, self._param)
        Distribution.__init__(self, self._param.shape, validate_args=validates)

    def expand(
        self, batch_shape: Shape, _instance: Distribution | None = None
    ) -> "NegativeBinomial":
        new: NegativeBinomial = self._get_checked_instance(NegativeBinomial, _instance)
        new._given = self._given
        return expanded(self, new, batch_shape, ["total_count", "_param", self._given])

    @property
    def _parameters(self) -> tuple[Tensor, ...]:
        return self.total_count, self._param

    def _inputs(self) -> tuple[Tensor, ...]:
        # PyTorch's `logits` of probs are clamped, and rounded to their dtype.
        logits = self._param if self._given == "logits" else logit(self._param.double())
        return self.total_count, logits


class NegativeBinomial2(_Unbounded):
    """The negative binomial of a given mean, whose variance is mean + mean^2 / concentration."""

    arg_constraints = {"mean": constraints.nonnegative, "concentration": constraints.positive}  # noqa: RUF012
    support = constraints.nonnegative_integer
    _calls = calls.negative_binomial2_log_prob, calls.negative_binomial2_cdf

    def __init__(
        self, mean: Tensor | float, concentration: Tensor | float, validate_args: bool | None = None
    ) -> None:
        self._mean, self.concentration = parameters(mean, concentration)
        initialize(self, self._mean, validate_args)

    def expand(
        self, batch_shape: Shape, _instance: Distribution | None = None
    ) -> "NegativeBinomial2":
        new = self._get_checked_instance(NegativeBinomial2, _instance)
        return expanded(self, new, batch_shape, ["_mean", "concentration"])

    @property
    def _parameters(self) -> tuple[Tensor, ...]:
        return self._mean, self.concentration

    @property
    def mean(self) -> Tensor:
        return self._mean

    @property
    def mode(self) -> Tensor:
        return (self._mean - self._mean / self.concentration).floor().clamp(min=0)

    @property
    def variance(self) -> Tensor:
        return self._mean * (1 + self._mean / self.concentration)

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        shape = self.concentration.detach().double()
        rate = Gamma(shape, shape, validate_args=False).sample(sample_shape) * self._mean.detach()
        return torch.poisson(rate).to(common_dtype(*self._parameters))


def _binomial(trials: Tensor, logits: Tensor) -> Tensor:
    """In f64, and of the rarer outcome, whose chance keeps its digits."""
    trials = trials.detach().double().expand_as(logits)
    rarer = torch.binomial(trials, (-logits.double().abs()).sigmoid())
    return rarer.where(logits < 0, trials - rarer)


class BetaBinomial(Checked):
    """The successes in `total_count` trials whose chance is a Beta draw, as in Pyro."""

    arg_constraints = {  # noqa: RUF012
        "concentration1": constraints.positive,
        "concentration0": constraints.positive,
        "total_count": constraints.nonnegative_integer,
    }
    has_enumerate_support = True

    def __init__(
        self,
        concentration1: Tensor | float,
        concentration0: Tensor | float,
        total_count: Tensor | float = 1,
        validate_args: bool | None = None,
    ) -> None:
        a, b = parameters(concentration1, concentration0)
        trials = on_device(total_count, widened(a.dtype), a.device)
        a, b, self.total_count = parameters(a, b, trials)
        self._beta = Beta(a, b, validate_args=False)
        initialize(self, a, validate_args)

    def expand(self, batch_shape: Shape, _instance: Distribution | None = None) -> "BetaBinomial":
        new = self._get_checked_instance(BetaBinomial, _instance)
        return expanded(self, new, batch_shape, ["_beta", "total_count"])

    @constraints.dependent_property(is_discrete=True, event_dim=0)
    def support(self) -> constraints.Constraint:
        return constraints.integer_interval(0, self.total_count)

    @property
    def concentration1(self) -> Tensor:
        return self._beta.concentration1

    @property
    def concentration0(self) -> Tensor:
        return self._beta.concentration0

    @property
    def mean(self) -> Tensor:
        return self._beta.mean * self.total_count

    @property
    def variance(self) -> Tensor:
        a, b, n = self.concentration1, self.concentration0, self.total_count
        return self.mean * (b / (a + b)) * ((a + b + n) / (a + b + 1))

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        a, b = self._beta._shapes
        logits = LogitBeta(a, b, validate_args=False).sample(sample_shape)
        return _binomial(self.total_count, logits).to(widened(logits.dtype))

    def log_prob(self, value: Tensor | float) -> Tensor:
        a, b = self._beta._shapes
        k, dtype = self._checked(value, a), result_dtype(value, a, b)
        return calls.beta_binomial_log_prob(k, self.total_count, a, b, dtype)

    def enumerate_support(self, expand: bool = True) -> Tensor:
        trials = self.total_count
        binomial = distributions.Binomial(trials, trials.new_zeros(()), validate_args=False)
        values: Tensor = binomial.enumerate_support(expand)
        return values


class DirichletMultinomial(Checked):
    """The counts of `total_count` trials whose chances are a Dirichlet draw, as in Pyro.

    As there, `log_prob` takes the number of trials from the value. `is_sparse` changes nothing.
    """

    arg_constraints = {  # noqa: RUF012
        "concentration": constraints.independent(constraints.positive, 1),
        "total_count": constraints.nonnegative_integer,
    }

    def __init__(
        self,
        concentration: Tensor,
        total_count: Tensor | float = 1,
        is_sparse: bool = False,
        validate_args: bool | None = None,
    ) -> None:
        shares = Dirichlet(concentration, validate_args=False)
        alpha = shares.concentration
        trials = on_device(total_count, widened(alpha.dtype), alpha.device)
        batch_shape = torch.broadcast_shapes(shares.batch_shape, trials.shape)
        self._dirichlet = Dirichlet(alpha.expand(*batch_shape, -1), validate_args=False)
        self.total_count = trials.expand(batch_shape)
        self.is_sparse = is_sparse
        initialize(self, self.concentration, validate_args, event_dim=1)

    def expand(
        self, batch_shape: Shape, _instance: Distribution | None = None
    ) -> "DirichletMultinomial":
        new: DirichletMultinomial = self._get_checked_instance(DirichletMultinomial, _instance)
        new._dirichlet = self._dirichlet.expand(batch_shape)
        new.total_count, new.is_sparse = self.total_count.expand(batch_shape), self.is_sparse
        return expanded(self, new, batch_shape, [])

    @constraints.dependent_property(is_discrete=True, event_dim=1)
    def support(self) -> constraints.Constraint:
        return constraints.multinomial(self.total_count)

    @property
    def concentration(self) -> Tensor:
        return self._dirichlet.concentration

    @property
    def mean(self) -> Tensor:
        return self._dirichlet.mean * self.total_count.unsqueeze(-1)

    @property
    def variance(self) -> Tensor:
        alpha, n = self.concentration, self.total_count.unsqueeze(-1)
        total = alpha.sum(-1, keepdim=True)
        return self.mean * (sum_of_others(alpha) / total) * ((total + n) / (total + 1))

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        """Halves the categories again and again, so that the cost does not grow with the count."""
        alpha, length = self.concentration.detach(), self.event_shape[0]
        depth = (length - 1).bit_length()
        shapes = torch.nn.functional.pad(alpha.double(), (0, 2**depth - length))
        counts = self.total_count.detach().expand((*sample_shape, *self.batch_shape)).unsqueeze(-1)
        for level in range(depth):
            first, second = shapes.unflatten(-1, (2**level, 2, -1)).sum(-1).unbind(-1)
            logits = LogitBeta(first, second, validate_args=False).sample(sample_shape)
            in_first = _binomial(counts, logits.masked_fill(second == 0, math.inf))
            counts = torch.stack([in_first, counts - in_first], -1).flatten(-2)
        return counts[..., :length].to(widened(alpha.dtype), copy=True)

    def log_prob(self, value: Tensor) -> Tensor:
        alpha = self.concentration
        k = self._checked(value, alpha)
        return calls.dirichlet_multinomial_log_prob(k, alpha, result_dtype(value, alpha))
