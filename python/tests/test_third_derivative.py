"""The activations' third derivatives, against mpmath and against PyTorch."""

import mpmath as mp
import pytest
import torch
from torch.autograd import gradcheck
from torch.func import grad, jacfwd, jacrev, vmap
from torch.testing import assert_close

from activations import CASES, INF, function_of
from specgrad._catalogue import DEFAULTS
from specgrad.torch import functional


def sigmoid(x):
    return 1 / (1 + mp.exp(-x))


def softplus(x, beta=1, threshold=INF):
    return x if beta * x > threshold else mp.log1p(mp.exp(beta * x)) / beta


STEPS = ("ceil", "floor")
DEFINITIONS = {
    **{name: getattr(mp, name) for name in DEFAULTS if hasattr(mp, name) and name not in STEPS},
    "celu": lambda x, alpha: x if x > 0 else alpha * mp.expm1(x / alpha),
    "elu": lambda x, alpha: x if x > 0 else alpha * mp.expm1(x),
    "gelu": lambda x: x * mp.ncdf(x),
    "gelu_tanh": lambda x: x * sigmoid(mp.sqrt(8 / mp.pi) * (x + mp.mpf("0.044715") * x**3)),
    "inverse_softplus": lambda x, beta: mp.log(mp.expm1(beta * x)) / beta,
    "log1mexp": lambda x: mp.log(-mp.expm1(x)),
    "log2": lambda x: mp.log(x, 2),
    "log_sigmoid": lambda x: -softplus(-x),
    "logit": lambda x: mp.log(x / (1 - x)),
    "mish": lambda x: x * mp.tanh(softplus(x)),
    "pow": lambda x, exponent: x**exponent,
    "reciprocal": lambda x: 1 / x,
    "rsqrt": lambda x: 1 / mp.sqrt(x),
    "selu": lambda x: x if x > 0 else mp.mpf("1.7580993408473768599402") * mp.expm1(x),
    "sigmoid": sigmoid,
    "silu": lambda x: x * sigmoid(x),
    "soft_relu": lambda x, threshold: softplus(min(max(x, -threshold), mp.mpf(threshold))),
    "softplus": softplus,
    "softsign": lambda x: x / (1 + abs(x)),
    "stanh": lambda x, a, b: b * mp.tanh(a * x),
    "swish": lambda x, beta: x * sigmoid(beta * x),
    "tanhshrink": lambda x: x - mp.tanh(x),
}
SIZES = [1e-9, 1e-3, 0.1, 0.4, 0.9, 0.999, 1.001, 1.7, 2.9, 5.3, 9.1, 17.0, 37.0, 75.0]


def third(function, x):
    x = x.clone().requires_grad_()
    result = function(x)
    for _ in range(3):
        (result,) = torch.autograd.grad(result.sum(), x, create_graph=True)
    return result


def exact_third(name, parameters, x):
    """A function that has no definition above is piecewise quadratic."""
    definition = DEFINITIONS.get(name, lambda *_: mp.mpf(0))
    arguments = (DEFAULTS[name] | parameters).values()
    with mp.workprec(400):
        return float(mp.diff(lambda x: definition(x, *arguments), mp.mpf(x), 3, h=mp.ldexp(1, -70)))


@pytest.mark.parametrize(("name", "parameters"), CASES, ids=str)
def test_third_derivatives_keep_their_digits_near_0_and_in_the_tails(name, parameters):
    function = function_of(name, parameters)
    x = torch.tensor([sign * size for size in SIZES for sign in (-1, 1)]).double()
    x = x[~function(x).isnan()]
    exact = x.new_tensor([exact_third(name, parameters, point) for point in x.tolist()])
    assert_close(third(function, x), exact, rtol=1e-13, atol=1e-50)
    assert_close(third(function, x.float()), exact.float(), rtol=2e-5, atol=1e-37)


@pytest.mark.parametrize("dtype", [torch.float16, torch.float32, torch.float64])
def test_a_third_derivative_is_nan_only_where_the_activation_is(dtype):
    limits = torch.finfo(dtype)
    sizes = [0, limits.tiny, 1, 100, 800, limits.max**0.2, limits.max**0.6, limits.max, INF]
    x = torch.tensor([*sizes, *(-float(size) for size in sizes), torch.nan], dtype=dtype)
    for name, parameters in CASES:
        function = function_of(name, parameters)
        assert torch.equal(third(function, x).isnan(), function(x).isnan()), (name, parameters)


@pytest.mark.parametrize("name", ["softplus", "gelu", "mish", "relu"])
def test_every_mode_gives_the_same_third_derivative(name):
    function, x = getattr(functional, name), torch.randn(5, dtype=torch.float64)
    for outer, middle, inner in [
        (grad, grad, grad),
        (jacfwd, jacfwd, jacfwd),
        (jacfwd, jacrev, jacrev),
        (jacrev, jacfwd, grad),
    ]:
        assert_close(vmap(outer(middle(inner(function))))(x), third(function, x))


def test_gated_products_have_third_derivatives():
    def second(a, b):
        result = functional.gated("silu", a, a * b)
        for _ in range(2):
            (result,) = torch.autograd.grad(result.sum(), a, create_graph=True)
        return result

    assert gradcheck(second, torch.randn(2, 3, dtype=torch.float64, requires_grad=True).unbind())


@pytest.mark.parametrize("name", ["tanh", "softplus", "silu", "gelu", "mish"])
def test_a_physics_informed_loss_has_pytorchs_gradient(name):
    layers = [torch.nn.Linear(*sizes, dtype=torch.float64) for sizes in ((1, 8), (8, 8), (8, 1))]
    x = torch.linspace(-2, 2, 16, dtype=torch.float64)[:, None].requires_grad_()

    def gradients(space):
        activation = getattr(space, name)
        u = layers[2](activation(layers[1](activation(layers[0](x)))))
        (u_x,) = torch.autograd.grad(u.sum(), x, create_graph=True)
        (u_xx,) = torch.autograd.grad(u_x.sum(), x, create_graph=True)
        loss = (u_xx + x.sin()).square().mean()
        return torch.autograd.grad(loss, [layer.weight for layer in layers])

    assert_close(gradients(functional), gradients(torch.nn.functional), rtol=1e-10, atol=1e-14)


def test_a_fourth_derivative_raises():
    x = torch.tensor(0.5)
    with pytest.raises(NotImplementedError, match=r"derivative of .*third"):
        third(functional.gelu, x).backward()
    with pytest.raises(NotImplementedError, match=r"forward mode .*third"):
        jacfwd(grad(grad(grad(functional.gelu))))(x)
