"""An upstream 0 contributes 0 whatever the partial, in every operator and every mode."""

import math

import pytest
import torch
from torch.distributions import kl_divergence
from torch.func import grad, jvp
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
}
# A second derivative only in x
TAILS = {
    f"{name}.{tail}": lambda x, a, b, name=name, tail=tail: getattr(make(name, a, b), tail)(x)
    for name in UNIVARIATE
    for tail in ("cdf", "log_cdf", "log_sf")
}


def inputs(poison, place):
    """The first element is sound, and the second is poisoned."""
    values = torch.tensor([[0.4, 0.4], [0.7, 0.7], [2.5, 2.5]], dtype=torch.float64)
    values[place, 1] = poison
    return tuple(values.clone())


def first_alone(results):
    return tuple(torch.cat([result, torch.zeros_like(result)]) for result in results)


@pytest.mark.parametrize("name", [*SMOOTH, *TAILS])
def test_in_every_mode(name):
    function = {**SMOOTH, **TAILS}[name]
    seconds = (0, 1, 2) if name in SMOOTH else (0,)

    def loss(*arguments):
        return function(*arguments)[0]

    def derivatives(*arguments):
        first = grad(loss, (0, 1, 2))
        leaves = [argument.clone().requires_grad_() for argument in arguments]
        along = tuple(torch.eye(len(argument)).double()[0] for argument in arguments)
        ones = [torch.ones_like(arguments[i]) for i in seconds]

        def of_seconds(*varied):
            return first(*varied, *arguments[len(varied) :])

        return (
            *torch.autograd.grad(loss(*leaves), leaves, materialize_grads=True),
            *first(*arguments),
            jvp(function, arguments, along)[1],
            *grad(lambda *a: sum(first(*a)[i].sum() for i in seconds), (0, 1, 2))(*arguments),
            *jvp(of_seconds, arguments[: len(seconds)], tuple(ones))[1],
        )

    expected = first_alone(derivatives(*(argument[:1] for argument in inputs(0, 0))))
    for poison in POISONS:
        for place in range(3):
            assert_close(derivatives(*inputs(poison, place)), expected)


@pytest.mark.parametrize("name", ALL)
def test_in_draws(name):
    def gradients(a, b):
        return grad(lambda a, b: make(name, a, b).rsample(seed=1)[0].square().sum(), (0, 1))(a, b)

    expected = first_alone(gradients(*(argument[:1] for argument in inputs(0, 0)[1:])))
    for poison in [*POISONS, 1e-200]:
        assert_close(gradients(*inputs(poison, 1)[1:]), expected)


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
    arguments = inputs(0.3, 0)
    along = tuple(torch.rand_like(argument) for argument in arguments)

    def loss(*arguments):
        return SMOOTH[name](*arguments).sum()

    functions = torch.autograd.functional
    assert_close(functions.jvp(loss, arguments, along), jvp(loss, arguments, along))
    assert_close(functions.hvp(loss, arguments, along), functions.vhp(loss, arguments, along))
