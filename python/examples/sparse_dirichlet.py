"""Variational inference for a sparse Dirichlet, with specgrad's class and with PyTorch's.

The model is conjugate, so the distance to the exact posterior is known at every step.
"""

import argparse

import torch
from torch import Tensor
from torch.distributions import kl_divergence

import specgrad.torch

CATEGORIES = 50
PRIOR = torch.full((CATEGORIES,), 0.01)
COUNTS = torch.cat([torch.tensor([40.0, 25, 15, 10, 5, 3, 1, 1]), torch.zeros(CATEGORIES - 8)])
POSTERIOR = PRIOR + COUNTS

STEPS = 1000
DRAWS = 32
FIRST_RATE, LAST_RATE = 0.1, 0.003


def distance(concentration: Tensor) -> float:
    """The divergence from the exact posterior, in nats."""
    guide = specgrad.torch.Dirichlet(concentration.detach().double(), validate_args=False)
    return kl_divergence(guide, specgrad.torch.Dirichlet(POSTERIOR.double())).item()


def fit(dirichlet: type[torch.distributions.Dirichlet]) -> list[Tensor]:
    """Maximises a sampled ELBO in f32, and returns the concentrations after each step."""
    log_concentration = torch.zeros(CATEGORIES, requires_grad=True)
    optimizer = torch.optim.Adam([log_concentration], FIRST_RATE, betas=(0.9, 0.99))
    decay = torch.optim.lr_scheduler.ExponentialLR(
        optimizer, (LAST_RATE / FIRST_RATE) ** (1 / STEPS)
    )
    prior = dirichlet(PRIOR)
    history = []
    for _ in range(STEPS):
        guide = dirichlet(log_concentration.exp())
        x = guide.rsample((DRAWS,))
        elbo = (COUNTS * x.log()).sum(-1) + prior.log_prob(x) - guide.log_prob(x)
        optimizer.zero_grad()
        (-elbo.mean()).backward()
        optimizer.step()
        decay.step()
        history.append(log_concentration.detach().exp())
    return history


def plot(histories: dict[str, list[Tensor]], path: str) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 3.8), layout="constrained")
    progress, result = figure.subplots(1, 2)
    result.plot(POSTERIOR, "k_", markersize=8, label="exact posterior", zorder=3)
    for name, history in histories.items():
        distances = [distance(concentration) for concentration in history]
        progress.plot(distances, label=f"{name}: ends at {distances[-1]:.2g}")
        result.plot(history[-1], "o", markersize=4, label=name)
    progress.set(title="Distance from the exact posterior", xlabel="step", ylabel="KL, nats")
    result.set(title="Fitted concentrations", xlabel="category", ylabel="concentration")
    for axes in (progress, result):
        axes.set_yscale("log")
        axes.legend()
    figure.savefig(path, dpi=90)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plot", metavar="FILE", help="draw the fits; needs Matplotlib")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    histories = {}
    classes = {"specgrad": specgrad.torch.Dirichlet, "PyTorch": torch.distributions.Dirichlet}
    for name, dirichlet in classes.items():
        torch.manual_seed(options.seed)
        histories[name] = fit(dirichlet)
        print(f"{name}: {distance(histories[name][-1]):.3g} nats from the exact posterior")
    if options.plot:
        plot(histories, options.plot)


if __name__ == "__main__":
    main()
