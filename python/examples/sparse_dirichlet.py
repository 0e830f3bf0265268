"""Variational inference for a sparse Dirichlet, with PyTorch's class and with specgrad's.

The model is conjugate, so the distance to the exact posterior is known at every step.
"""

import argparse
from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor
from torch.distributions import Distribution, kl_divergence

from specgrad.torch import Dirichlet, LogDirichlet

CATEGORIES = 50
PRIOR = torch.full((CATEGORIES,), 0.01)
COUNTS = torch.cat([torch.tensor([40.0, 25, 15, 10, 5, 3, 1, 1]), torch.zeros(CATEGORIES - 8)])
POSTERIOR = PRIOR + COUNTS

STEPS = 1000
DRAWS = 32
FIRST_RATE, LAST_RATE = 0.1, 0.003


def distance(concentration: Tensor) -> float:
    """The divergence from the exact posterior, in nats."""
    guide = Dirichlet(concentration.detach().double(), validate_args=False)
    return kl_divergence(guide, Dirichlet(POSTERIOR.double())).item()


def elbo(concentration: Tensor, dirichlet: Callable[[Tensor], Distribution]) -> Tensor:
    prior, guide = dirichlet(PRIOR), dirichlet(concentration)
    x = guide.rsample((DRAWS,))
    return (COUNTS * x.log()).sum(-1) + prior.log_prob(x) - guide.log_prob(x)


def elbo_of_copies(concentration: Tensor) -> Tensor:
    prior, guide = Dirichlet(PRIOR), Dirichlet(concentration)
    x = guide.rsample((DRAWS,)).clone()  # as a buffer, a cast or a transform would
    return (COUNTS * x.log()).sum(-1) + prior.log_prob(x) - guide.log_prob(x)


def elbo_in_log_space(concentration: Tensor) -> Tensor:
    prior, guide = LogDirichlet(PRIOR), LogDirichlet(concentration)
    log_x = guide.rsample((DRAWS,)).clone()
    return (COUNTS * log_x).sum(-1) + prior.log_prob(log_x) - guide.log_prob(log_x)


ELBOS: dict[str, Callable[[Tensor], Tensor]] = {
    "PyTorch": partial(elbo, dirichlet=torch.distributions.Dirichlet),
    "specgrad": partial(elbo, dirichlet=Dirichlet),
    "specgrad, copied draws": elbo_of_copies,
    "specgrad, log space": elbo_in_log_space,
}


def fit(objective: Callable[[Tensor], Tensor]) -> list[Tensor]:
    """Maximises a sampled ELBO in f32, and returns the concentrations after each step."""
    log_concentration = torch.zeros(CATEGORIES, requires_grad=True)
    optimizer = torch.optim.Adam([log_concentration], FIRST_RATE, betas=(0.9, 0.99))
    decay = torch.optim.lr_scheduler.ExponentialLR(
        optimizer, (LAST_RATE / FIRST_RATE) ** (1 / STEPS)
    )
    history = []
    for _ in range(STEPS):
        optimizer.zero_grad()
        (-objective(log_concentration.exp()).mean()).backward()
        optimizer.step()
        decay.step()
        history.append(log_concentration.detach().exp())
    return history


def plot(histories: dict[str, list[Tensor]], path: str) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 3.8), layout="constrained")
    progress, result = figure.subplots(1, 2)
    result.plot(POSTERIOR, "k_", markersize=8, label="exact posterior", zorder=3)
    for index, (name, history) in enumerate(histories.items()):
        width = len(histories) - index  # so that equal fits do not hide each other
        distances = [distance(concentration) for concentration in history]
        progress.plot(distances, linewidth=width, label=name)
        result.plot(history[-1], "o", markersize=2 * width)
    progress.set(title="Distance from the exact posterior", xlabel="step", ylabel="KL, nats")
    result.set(title="Fitted concentrations", xlabel="category", ylabel="concentration")
    for axes in (progress, result):
        axes.set_yscale("log")
    figure.legend(loc="outside upper center", ncols=1 + len(histories), frameon=False)
    figure.savefig(path, dpi=90)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plot", metavar="FILE", help="draw the fits; needs Matplotlib")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    histories = {}
    for name, objective in ELBOS.items():
        torch.manual_seed(options.seed)
        histories[name] = fit(objective)
        print(f"{name}: {distance(histories[name][-1]):.3g} nats from the exact posterior")
    if options.plot:
        plot(histories, options.plot)


if __name__ == "__main__":
    main()
