"""The same work for libspecgrad and for PyTorch, on draws made by PyTorch's samplers."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar

import torch
from torch import Tensor
from torch.distributions import Beta, Dirichlet, Gamma
from torch.distributions.dirichlet import _Dirichlet_backward

from binding import Library
from regimes import Regime

GRADIENT_SHAPE = (1280, 100)
Result = TypeVar("Result")


@dataclass(frozen=True)
class Contest:
    """`ours` fills `result`, and `theirs` returns the same quantity, or other draws of it."""

    ours: Callable[[], object]
    theirs: Callable[[], Tensor]
    result: Tensor
    is_random: bool = False


def in_turn(first: Callable[[], object], second: Callable[[], Result]) -> Callable[[], Result]:
    def both() -> Result:
        first()
        return second()

    return both


def draw_shapes(regime: Regime, dtype: torch.dtype) -> Iterator[Tensor]:
    for low, high in regime.ranges:
        yield torch.empty(GRADIENT_SHAPE, dtype=dtype).uniform_(math.log(low), math.log(high)).exp()


def gamma_grad(library: Library, a: Tensor) -> Contest:
    x, out = Gamma(a, 1).sample(), torch.empty_like(a)
    return Contest(
        library.bind("gamma_grad", x, a, out), lambda: torch._standard_gamma_grad(a, x), out
    )


def beta_grad(library: Library, a: Tensor, b: Tensor) -> Contest:
    """Both shapes' gradients, which PyTorch takes from the Dirichlet gradient of (x, 1 - x)."""
    x, out = Beta(a, b).sample(), torch.empty(2, *a.shape, dtype=a.dtype)
    pair, shapes, total = torch.stack([x, 1 - x]), torch.stack([a, b]), (a + b).expand_as(out)
    return Contest(
        library.bind("beta_grad", x, a, b, out[0], out[1]),
        lambda: torch._dirichlet_grad(pair, shapes, total) * torch.stack([1 - x, -x]),
        out,
    )


def dirichlet_grad(library: Library, a: Tensor, b: Tensor) -> Contest:
    x, total, out = Beta(a, b).sample(), a + b, torch.empty_like(a)
    return Contest(
        library.bind("dirichlet_grad", x, a, total, out),
        lambda: torch._dirichlet_grad(x, a, total),
        out,
    )


def dirichlet_backward(library: Library, alpha: Tensor, _b: Tensor) -> Contest:
    x, grad_x, out = Dirichlet(alpha).sample(), torch.randn_like(alpha), torch.empty_like(alpha)
    return Contest(
        library.bind("dirichlet_backward", x, alpha, grad_x, out),
        lambda: _Dirichlet_backward(x, alpha, grad_x),
        out,
    )


# name: (family of regimes, contest for a library and that family's shapes)
GRADIENTS: dict[str, tuple[str, Callable[..., Contest]]] = {
    "gamma_grad": ("gamma", gamma_grad),
    "beta_grad": ("beta", beta_grad),
    "dirichlet_grad": ("beta", dirichlet_grad),
    "dirichlet_backward": ("beta", dirichlet_backward),
}
