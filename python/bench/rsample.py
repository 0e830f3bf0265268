"""Times rsample plus backward, of specgrad.torch's distributions and of PyTorch's, in f32."""

import argparse
import math
import time
from collections.abc import Callable
from statistics import median

import torch
from torch import Tensor
from torch.distributions import Distribution

import specgrad.torch

# Each shape is log-uniform over its regime's range.
REGIMES = {"everyday": (0.5, 20.0), "sparse": (1e-3, 1.0), "large": (20.0, 1e5)}
RATES = (0.5, 2.0)
SIZES = (100, 1_000_000)
CATEGORIES = 50
LEAST_ROUNDS = 7


def log_uniform(shape: tuple[int, ...], low: float, high: float) -> Tensor:
    return torch.empty(shape).uniform_(math.log(low), math.log(high)).exp().requires_grad_()


def parameters_for(family: str, size: int, regime: tuple[float, float]) -> list[Tensor]:
    if family == "Dirichlet":
        return [log_uniform((size // CATEGORIES, CATEGORIES), *regime)]
    second = RATES if family == "Gamma" else regime
    return [log_uniform((size,), *regime), log_uniform((size,), *second)]


def step(
    family: Callable[..., Distribution], parameters: list[Tensor], construct: bool
) -> Callable[[], object]:
    made, grad = family(*parameters), torch.randn_like(parameters[0])

    def run() -> object:
        distribution = family(*parameters) if construct else made
        return torch.autograd.grad(distribution.rsample(), parameters, grad)

    return run


def race(
    steps: list[Callable[[], object]], clock: Callable[[], float], seconds: float
) -> list[float]:
    """Each step's median time. Taking them in turn cancels a machine's drift."""
    times: list[list[float]] = [[] for _ in steps]
    end = clock() + seconds
    while len(times[0]) < LEAST_ROUNDS or clock() < end:
        for run, taken in zip(steps, times, strict=True):
            start = clock()
            run()
            taken.append(clock() - start)
    return [median(taken) for taken in times]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=1, help="for each row")
    parser.add_argument("--cpu-time", action="store_true", help="for a busy machine")
    parser.add_argument(
        "--construct", action="store_true", help="also make the distribution, as training steps do"
    )
    options = parser.parse_args()
    clock = time.process_time if options.cpu_time else time.perf_counter

    torch.manual_seed(1)
    torch.set_num_threads(options.threads)
    print(
        f"specgrad {specgrad.__version__}, PyTorch {torch.__version__}, threads: {options.threads}"
    )
    print(f"{'':<20}{'elements':>9}{'specgrad, us':>14}{'PyTorch, us':>14}{'speed-up':>10}")
    for size in SIZES:
        for family in ("Gamma", "Beta", "Dirichlet"):
            for name, regime in REGIMES.items():
                parameters = parameters_for(family, size, regime)
                classes = [getattr(m, family) for m in (specgrad.torch, torch.distributions)]
                steps = [step(each, parameters, options.construct) for each in classes]
                ours, theirs = race(steps, clock, options.seconds)
                times = f"{ours * 1e6:>14.0f}{theirs * 1e6:>14.0f}{theirs / ours:>9.2f}x"
                print(f"{family:<10}{name:<10}{size:>9}{times}", flush=True)


if __name__ == "__main__":
    main()
