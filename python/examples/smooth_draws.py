"""Draws by inversion are smooth in their shapes, for fixed uniform numbers. Seeded draws are not.

A seeded draw comes from rejection, and jumps where a change of shape alters what is rejected. Its
gradient is still unbiased, but finite differences, line searches and quasi-Monte Carlo need more.
"""

import torch
from torch import Tensor
from torch.quasirandom import SobolEngine

from specgrad.torch import Gamma

COUNT = 1024


def greatest_slopes() -> tuple[Tensor, Tensor]:
    """Common random numbers: how fast any draw moves between nearby shapes, by each method."""
    step = 0.01
    laws = [Gamma(a, 1.0) for a in torch.arange(1.5, 2.5, step, dtype=torch.float64)]
    uniform = torch.rand(COUNT, dtype=torch.float64)
    inverted = torch.stack([law.icdf(uniform) for law in laws])
    seeded = torch.stack([law.sample((COUNT,), seed=1) for law in laws])
    return inverted.diff(dim=0).abs().max() / step, seeded.diff(dim=0).abs().max() / step


def gradient_error(uniform: Tensor) -> Tensor:
    """The root mean square error of d E[x^2] / da = 2a + 1, with one estimate from each row."""
    a = torch.full((len(uniform), 1), 2.0, dtype=torch.float64, requires_grad=True)
    x = Gamma(a, 1.0).icdf(uniform)
    (gradient,) = torch.autograd.grad(x.square().mean(1).sum(), a)
    return (gradient - (2 * a.detach() + 1)).square().mean().sqrt()


def gradient_errors(repeats: int = 30) -> tuple[Tensor, Tensor]:
    """From a scrambled Sobol sequence, and from independent uniform numbers."""
    engines = [SobolEngine(1, scramble=True, seed=seed) for seed in range(repeats)]
    sobol = torch.stack([engine.draw(COUNT, dtype=torch.float64)[:, 0] for engine in engines])
    return gradient_error(sobol), gradient_error(torch.rand_like(sobol))


def main() -> None:
    torch.manual_seed(1)
    inverted, seeded = greatest_slopes()
    print(f"greatest slope in the shape: {inverted:.3g} by inversion, {seeded:.3g} from a seed")
    sobol, independent = gradient_errors()
    print(f"error of the gradient: {sobol:.2g} from Sobol points, {independent:.2g} at random")


if __name__ == "__main__":
    main()
