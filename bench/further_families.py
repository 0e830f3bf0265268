"""Times log densities with their backward, beside PyTorch's and Pyro's, on one thread."""

import math
import time
import timeit
from collections.abc import Callable
from functools import partial

import pyro.distributions
import torch
from torch import Tensor
from torch.distributions import Distribution

import specgrad.pyro
from manual.pages import figure, table, times

COUNT, ROUNDS, ROW = 1_000_000, 7, 50


def positive(*shape: int) -> Tensor:
    return torch.empty(shape or COUNT).uniform_(math.log(0.5), math.log(20)).exp().requires_grad_()


def real() -> Tensor:
    return torch.randn(COUNT, requires_grad=True)


def chance() -> Tensor:
    return real().detach().sigmoid().requires_grad_()


# A label begins with its class. Gradients are taken in every tensor.
CASES: dict[str, Callable[[], dict[str, Tensor | int]]] = {
    "StudentT": lambda: {"df": positive(), "loc": real(), "scale": positive()},
    "VonMises": lambda: {"loc": real(), "concentration": positive()},
    "Poisson": lambda: {"rate": positive()},
    "NegativeBinomial from logits": lambda: {"total_count": positive(), "logits": real()},
    "NegativeBinomial from probs": lambda: {"total_count": positive(), "probs": chance()},
    "BetaBinomial": lambda: {
        "concentration1": positive(),
        "concentration0": positive(),
        "total_count": 40,
    },
    f"DirichletMultinomial on rows of {ROW}": lambda: {
        "concentration": positive(COUNT // ROW, ROW),
        "total_count": 200,
    },
    "Chi2": lambda: {"df": positive()},
    "InverseGamma": lambda: {"concentration": positive(), "rate": positive()},
}


def step(
    family: Callable[..., Distribution], parameters: dict[str, Tensor | int], x: Tensor
) -> None:
    leaves = [value for value in parameters.values() if isinstance(value, Tensor)]
    torch.autograd.grad(family(**parameters, validate_args=False).log_prob(x).sum(), leaves)


def row(label: str) -> list[str]:
    torch.manual_seed(1)
    name, _, form = label.partition(" ")
    families = [getattr(module, name) for module in (specgrad.pyro, pyro.distributions)]
    parameters = CASES[label]()
    x = families[1](**parameters).sample()
    timers = [
        timeit.Timer(partial(step, f, parameters, x), timer=time.process_time) for f in families
    ]
    turns = [[timer.timeit(1) for timer in timers] for _ in range(ROUNDS)]
    ours, theirs = map(min, zip(*turns, strict=True))
    each = [figure(1e9 * seconds / COUNT) for seconds in (ours, theirs)]
    return [f"`{name}` {form}".strip(), *each, times(theirs / ours)]


def measure() -> str:
    torch.set_num_threads(1)
    return table(
        ["`log_prob` with backward", "specgrad, ns", "Peer, ns", "Speed-up"], map(row, CASES)
    )


if __name__ == "__main__":
    print(measure())
