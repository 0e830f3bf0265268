"""Draws and special functions beside PyTorch's, and the Beta CDF beside SciPy's."""

import importlib
import importlib.util
from collections.abc import Callable

import torch
from torch import Tensor
from torch.distributions import Beta

from binding import Generator, Library
from contests import Contest

SG_CDF, SG_X = 1, 1


def gamma_sample(library: Library, a: Tensor) -> Contest:
    """Ours gives the logs too, here and in the next two."""
    x, log_x = torch.empty(2, *a.shape, dtype=a.dtype)
    ours = library.bind("gamma_sample", Generator(), a, x, log_x)
    return Contest(ours, lambda: torch._standard_gamma(a), x, is_random=True)


def beta_sample(library: Library, a: Tensor, b: Tensor) -> Contest:
    """PyTorch draws a Dirichlet of two components."""
    x, logit_x = torch.empty(2, *a.shape, dtype=a.dtype)
    shapes = torch.stack([a, b], -1)
    ours = library.bind("beta_sample", Generator(), a, b, x, logit_x)
    return Contest(ours, lambda: torch._sample_dirichlet(shapes)[..., 0], x, is_random=True)


def dirichlet_sample(library: Library, alpha: Tensor) -> Contest:
    x, log_x = torch.empty(2, *alpha.shape, dtype=alpha.dtype)
    ours = library.bind("dirichlet_sample", Generator(), alpha, x, log_x)
    return Contest(ours, lambda: torch._sample_dirichlet(alpha), x, is_random=True)


def short_dirichlet_sample(library: Library, alpha: Tensor) -> Contest:
    return dirichlet_sample(library, alpha.view(-1, 4))


def lgamma(library: Library, x: Tensor) -> Contest:
    ours, theirs = torch.empty(2, *x.shape, dtype=x.dtype)
    return Contest(library.bind("lgamma", x, ours), lambda: torch.lgamma(x, out=theirs), ours)


def digamma(library: Library, x: Tensor) -> Contest:
    ours, theirs = torch.empty(2, *x.shape, dtype=x.dtype)
    return Contest(library.bind("digamma", x, ours), lambda: torch.digamma(x, out=theirs), ours)


def beta_cdf(library: Library, a: Tensor, b: Tensor) -> Contest:
    """Ours gives both shapes' gradients too."""
    betainc = importlib.import_module("scipy.special").betainc
    x = Beta(a, b).sample()
    value, d_da, d_db = torch.empty(3, *a.shape, dtype=a.dtype)
    arrays = a.numpy(), b.numpy(), x.numpy()
    return Contest(
        library.bind("beta_cdf", SG_CDF, SG_X, x, a, b, value, None, d_da, d_db),
        lambda: torch.from_numpy(betainc(*arrays)),
        value,
    )


# name: (family of regimes, contest for a library and that family's shapes)
DISTRIBUTIONS: dict[str, tuple[str, Callable[..., Contest]]] = {
    "gamma_sample": ("gamma", gamma_sample),
    "beta_sample": ("beta", beta_sample),
    "dirichlet_sample": ("gamma", dirichlet_sample),
    "dirichlet_sample_of_4": ("gamma", short_dirichlet_sample),
    "lgamma": ("gamma", lgamma),
    "digamma": ("gamma", digamma),
}
if importlib.util.find_spec("scipy") is not None:
    DISTRIBUTIONS["beta_cdf"] = ("beta", beta_cdf)
