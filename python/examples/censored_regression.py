"""A Gamma regression of lifetimes, of which the longer ones are known only to exceed a limit.

The standard errors come from the Hessian of the log likelihood, and a simulation checks them.
"""

import torch
from torch import Tensor
from torch.func import grad, hessian, vmap

from specgrad.torch import Beta, Gamma

NAMES = ["log shape", "intercept", "slope"]
TRUTH = torch.tensor([0.9, 0.5, -0.7], dtype=torch.float64)
DOSES = torch.linspace(-1, 1, 200, dtype=torch.float64)
LIMIT = 2.0


def model(parameters: Tensor, dose: Tensor | float) -> Gamma:
    """The log of the mean lifetime is linear in the dose."""
    log_shape, intercept, slope = parameters
    return Gamma(log_shape.exp(), (log_shape - intercept - slope * dose).exp())


def simulate(studies: int) -> Tensor:
    return model(TRUTH, DOSES).sample((studies,)).clamp(max=LIMIT)


def loss(parameters: Tensor, times: Tensor) -> Tensor:
    """Minus the log likelihood. A censored time counts by the probability of outliving it."""
    lifetime = model(parameters, DOSES)
    return -torch.where(times < LIMIT, lifetime.log_prob(times), lifetime.log_sf(times)).sum()


def fit(times: Tensor) -> tuple[Tensor, Tensor]:
    """The estimate and its covariance, by Newton's method with a bounded step."""
    estimate = torch.zeros_like(TRUTH)
    for _ in range(8):
        covariance = hessian(loss)(estimate, times).inverse()
        estimate = estimate - (covariance @ grad(loss)(estimate, times)).clamp(-0.5, 0.5)
    return estimate, covariance


def standard_errors(studies: int = 200) -> tuple[Tensor, Tensor]:
    """Those that the Hessian gives on average, and the actual scatter of the estimates."""
    estimates, covariances = vmap(fit)(simulate(studies))
    return covariances.mean(0).diagonal().sqrt(), estimates.std(0)


def median_lifetime(parameters: Tensor) -> Tensor:
    return model(parameters, 0.0).icdf(0.5)


def main() -> None:
    torch.manual_seed(1)
    (times,) = simulate(1)
    estimate, covariance = fit(times)
    for name, value, error in zip(NAMES, estimate, covariance.diagonal().sqrt(), strict=True):
        print(f"{name}: {value:.3f} +- {error:.3f}")

    # A quantile is differentiable, so the covariance carries over to it.
    slopes = grad(median_lifetime)(estimate)
    error = (slopes @ covariance @ slopes).sqrt()
    print(f"median lifetime at dose 0: {median_lifetime(estimate):.3f} +- {error:.3f}")

    # Under a uniform prior, the share that outlives the limit has a Beta posterior.
    posterior = Beta(1 + (times == LIMIT).sum(), 1 + (times < LIMIT).sum())
    low, high = posterior.icdf(torch.tensor([0.025, 0.975]))
    print(f"share that outlives the limit, 95% credible: {low:.3f} to {high:.3f}")

    for name, stated, actual in zip(NAMES, *standard_errors(), strict=True):
        print(f"{name}: error {stated:.3f} from the Hessian, {actual:.3f} in a simulation")


if __name__ == "__main__":
    main()
