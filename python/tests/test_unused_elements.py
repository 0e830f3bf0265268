"""An upstream 0 contributes 0 whatever the partial, in every operator and every mode."""

import itertools
import math

import pytest
import torch
from torch.distributions import kl_divergence
from torch.func import grad, jvp
from torch.nn.functional import pad
from torch.testing import assert_close

from families import ALL, UNIVARIATE, ours
from specgrad.torch import GRUCell, functional, special

POISONS = [0.0, 1.0, -1.0, math.inf, -math.inf, math.nan]


def make(name, a, b):
    arguments = [torch.stack([a, b], -1)] if "Dirichlet" in name else [a, b]
    return ours(name, *arguments, validate_args=False)


def log_prob(name):
    def function(x, a, b):
        rows = {"Dirichlet": [x, 1 - x], "LogDirichlet": [-x, -2 * x]}.get(name)
        return make(name, a, b).log_prob(torch.stack(rows, -1) if rows else x)

    return function


# Functions of three vectors, with two derivatives in each
SMOOTH = {
    **{f"{name}.log_prob": log_prob(name) for name in ALL},
    **{f"{n}.entropy": lambda x, a, b, n=n: make(n, x, a).entropy() for n in ALL[:3]},
    **{
        f"{n} KL": lambda x, a, b, n=n: kl_divergence(make(n, x, a), make(n, b, x)) for n in ALL[:3]
    },
    **{f: lambda x, a, b, f=f: getattr(special, f)(x) for f in ("gammaln", "digamma")},
    **{f: lambda x, a, b, f=f: getattr(special, f)(x, a) for f in ("betaln", "digamma_difference")},
    **{
        f: lambda x, a, b, f=f: getattr(functional, f)(x)
        for f in ("sqrt", "log", "logit", "acos", "reciprocal", "exp", "gelu", "sin", "softplus")
    },
    "gated": lambda x, a, b: functional.gated("log", x, a),
    "prelu": lambda x, a, b: functional.prelu(-x[None], a)[0],
    **{
        f"{n}.{method}": lambda x, a, b, n=n, method=method: getattr(make(n, a, b), method)(x)
        for n in UNIVARIATE
        for method in ("cdf", "log_cdf", "log_sf", "icdf")
    },
    **{
        f"{n}.rsample": lambda x, a, b, n=n: make(n, x, a).rsample(seed=1).view(len(x), -1)[:, 0]
        for n in ALL
    },
}


def inputs(poisons=()):
    """The first element is sound. Each other has a poison in one of the arguments."""
    values = torch.tensor([[0.4], [0.7], [2.5]], dtype=torch.float64).repeat(
        1, 1 + 3 * len(poisons)
    )
    for column, (poison, place) in enumerate(itertools.product(poisons, range(3)), 1):
        values[place, column] = poison
    return tuple(values)


@pytest.mark.parametrize("name", SMOOTH)
def test_in_every_mode(name):
    function = SMOOTH[name]

    def loss(*arguments):
        return function(*arguments)[0]

    def derivatives(*arguments):
        first = grad(loss, (0, 1, 2))
        leaves = [argument.clone().requires_grad_() for argument in arguments]
        along = tuple(torch.eye(len(argument)).double()[0] for argument in arguments)
        ones = tuple(map(torch.ones_like, arguments))
        return (
            *torch.autograd.grad(loss(*leaves), leaves, materialize_grads=True),
            *first(*arguments),
            jvp(function, arguments, along)[1],
            *grad(lambda *a: sum(part.sum() for part in first(*a)), (0, 1, 2))(*arguments),
            *jvp(first, arguments, ones)[1],
        )

    poisoned = inputs([*POISONS, 1e-200] if "rsample" in name else POISONS)
    expected = [pad(alone, (0, len(poisoned[0]) - 1)) for alone in derivatives(*inputs())]
    assert_close(list(derivatives(*poisoned)), expected)


def test_in_the_tail_of_a_sample_with_logs():
    rate = torch.tensor([2.0, 0.0], requires_grad=True)
    cdf = make("Gamma", torch.ones(2), rate).cdf(ours("Gamma", 2.0, 1.0).sample((2,)))
    (gradient,) = torch.autograd.grad(cdf[0], rate)
    assert gradient[0] > 0
    assert gradient[1] == 0


def test_in_a_shared_slope_and_a_cells_state():
    x, weight = torch.tensor([-2.0, -math.inf, math.nan]), torch.tensor(0.1, requires_grad=True)
    assert torch.autograd.grad(functional.prelu(x, weight)[0], weight)[0] == -2

    h = torch.tensor([[0.5, 0.5], [math.nan, 0.5]], requires_grad=True)
    (gradient,) = torch.autograd.grad(GRUCell(3, 2)(torch.ones(2, 3), h)[0].sum(), h)
    assert gradient[0].count_nonzero() == 2
    assert gradient[1].count_nonzero() == 0


def test_a_used_element_keeps_its_infinity_or_nan():
    x = torch.tensor([0.0, math.nan], requires_grad=True)
    (gradient,) = torch.autograd.grad(functional.sqrt(x).sum(), x)
    assert_close(gradient, torch.tensor([math.inf, math.nan]), equal_nan=True)


@pytest.mark.parametrize("name", ["Gamma.log_prob", "Dirichlet KL", "gelu"])
def test_derivatives_in_a_vector_of_zeros_are_whole(name):
    """torch.autograd.functional differentiates a backward at an upstream 0."""
    arguments = inputs([0.3])
    along = tuple(torch.rand_like(argument) for argument in arguments)

    def loss(*arguments):
        return SMOOTH[name](*arguments).sum()

    functions = torch.autograd.functional
    assert_close(functions.jvp(loss, arguments, along), jvp(loss, arguments, along))
    assert_close(functions.hvp(loss, arguments, along), functions.vhp(loss, arguments, along))
