"""specgrad.torch.functional, and how tensors reach the library."""

import inspect

import pytest
import torch
from torch.autograd import gradcheck, gradgradcheck
from torch.testing import assert_close

import specgrad
from specgrad._catalogue import DEFAULTS
from specgrad.torch import functional

THEIRS = torch.nn.functional
SHARED = [name for name in functional.__all__ if hasattr(THEIRS, name)]


def variable(*shape):
    return torch.randn(*shape, dtype=torch.float64, requires_grad=True)


def check_two_derivatives(function, *inputs):
    assert gradcheck(function, inputs, check_forward_ad=True, check_batched_grad=True)
    assert gradgradcheck(function, inputs, check_fwd_over_rev=True)


@pytest.mark.parametrize("name", DEFAULTS)
def test_every_activation_has_the_librarys_defaults_and_two_derivatives(name):
    assert name in functional.__all__
    required = (1.0, 0.0) if name == "threshold" else ()

    def function(x):
        return getattr(functional, name)(x, *required)

    wide = torch.linspace(-50, 50, 401, dtype=torch.float64)
    expected = torch.from_numpy(specgrad.activation(name, wide.numpy()))
    assert_close(function(wide), expected, rtol=0, atol=0, equal_nan=True)
    x = torch.tensor([-2.2, -0.7, 0.3, 1.4], dtype=torch.float64)
    check_two_derivatives(function, x[function(x).isfinite()].requires_grad_())


@pytest.mark.parametrize("name", SHARED)
def test_signatures_begin_as_pytorchs_do(name):
    def described(function):
        parameters = inspect.signature(function).parameters.values()
        return [(p.name, p.default) for p in parameters if p.kind == p.POSITIONAL_OR_KEYWORD]

    theirs = getattr(THEIRS, name)
    if inspect.isbuiltin(theirs):
        line = theirs.__doc__.strip().splitlines()[0]
        theirs = eval(f"lambda {line[line.index('(') + 1 : line.index(')')]}: None")
    assert described(getattr(functional, name)) == described(theirs)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        *((name, ()) for name in SHARED if name not in ("threshold", "prelu")),
        ("threshold", (0.2, -3.0)),
        ("leaky_relu", (0.3,)),
        ("hardtanh", (-0.5, 2.0)),
        ("elu", (0.4,)),
        ("celu", (0.4,)),
        ("softplus", (2, 3)),
        ("softshrink", (1.1,)),
        ("hardshrink", (1.1,)),
        ("rrelu", (0.1, 0.5)),
        ("glu", (0,)),
    ],
)
def test_values_and_gradients_are_pytorchs(name, arguments):
    x = variable(4, 6)
    ours, theirs = (getattr(space, name)(3 * x, *arguments) for space in (functional, THEIRS))
    assert_close(ours, theirs)
    assert_close(*(torch.autograd.grad(y.square().sum(), x) for y in (ours, theirs)))


def test_keywords_choose_variants():
    x = variable(20)
    assert_close(functional.gelu(x, approximate="tanh"), THEIRS.gelu(x, approximate="tanh"))
    assert_close(functional.logit(x, eps=0.1), torch.logit(x, eps=0.1))
    assert_close(functional.hardsigmoid(x, offset=2.5, width=5), (0.2 * x + 0.5).clamp(0, 1))
    assert_close(functional.activation("swish", x, beta=2), x * torch.sigmoid(2 * x))
    assert_close(functional.gated("elu", x, 2 * x, alpha=3), THEIRS.elu(x, 3) * 2 * x)


@pytest.mark.parametrize("name", ["relu", "elu", "silu", "hardswish", "rrelu"])
def test_inplace_writes_the_input_and_keeps_its_derivatives(name):
    function, x = getattr(functional, name), variable(6)
    target = x.detach().clone()
    assert function(target, inplace=True) is target
    assert_close(target, function(x))
    check_two_derivatives(lambda x: function(x * 1, inplace=True), x)
    with pytest.raises(RuntimeError, match="leaf"):
        function(x, inplace=True)


@pytest.mark.parametrize(
    ("shape", "weights"), [((), 1), ((5,), 1), ((2, 3), 3), ((2, 3, 2), 3), ((1,) * 8 + (2, 2), 1)]
)
def test_prelu_is_pytorchs(shape, weights):
    x, weight = variable(shape), variable(weights)
    assert_close(functional.prelu(x, weight), THEIRS.prelu(x, weight))
    check_two_derivatives(functional.prelu, x, weight)


def test_gated_products_broadcast_and_have_two_derivatives():
    check_two_derivatives(lambda a, b: functional.gated("silu", a, b), variable(2, 3), variable(3))
    check_two_derivatives(functional.glu, variable(2, 4))


def test_rrelu_draws_its_slopes_in_training():
    x = torch.full((2000,), -1.0, requires_grad=True)
    y = functional.rrelu(x, 0.1, 0.5, training=True)
    y.sum().backward()
    assert_close(x.grad, -y)
    assert_close(
        x.grad.quantile(torch.tensor([0, 0.5, 1])), torch.tensor([0.1, 0.3, 0.5]), atol=0.02, rtol=0
    )


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_16_bit_results_are_rounded_once(dtype):
    x = torch.randn(100).to(dtype)
    assert torch.equal(functional.gelu(x), functional.gelu(x.float()).to(dtype))


@pytest.mark.parametrize(
    "lay_out",
    [
        lambda x: x[1:, ::3],
        lambda x: x[0].expand(4, 32),
        lambda x: x.view(2, 8, 8, 8).contiguous(memory_format=torch.channels_last),
        lambda x: x.view((2,) * 10).permute(3, 1, 4, 0, 5, 9, 2, 6, 8, 7),
        lambda x: x.view((2,) * 10)[1:, ..., ::2],
    ],
)
def test_any_strides_are_read_without_a_copy(lay_out):
    x = lay_out(torch.randn(32, 32))
    with torch.profiler.profile() as profile:
        y = functional.tanh(x)
    ran = {event.name for event in profile.events()}
    assert "aten::empty_like" in ran
    assert "aten::copy_" not in ran
    assert y.stride() == torch.empty_like(x).stride()
    assert torch.equal(y.flatten(), functional.tanh(x.flatten()))


@pytest.mark.parametrize(
    "x",
    [
        torch.arange(-3, 3),
        torch.frombuffer(bytearray(range(41)), dtype=torch.float32, offset=1),
        torch.linspace(-2, 2, 3**10).view((3,) * 10)[(slice(2),) * 10],
        torch.tensor([1 + 2j]).conj().imag,
        torch.empty(0, 3),
    ],
    ids=["integer", "misaligned", "unmergeable", "negated view", "empty"],
)
def test_other_tensors_work(x):
    assert_close(functional.tanh(x), x.clone().tanh())


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda x: functional.softplus(x, beta=0), ValueError, "beta"),
        (lambda x: functional.activation("gleu", x), ValueError, "gleu"),
        (lambda x: functional.gelu(x, "erf"), ValueError, "approximate"),
        (lambda x: functional.glu(x), ValueError, "even"),
        (lambda x: functional.prelu(x, x), ValueError, "weight"),
        (lambda x: functional.rrelu(x, 0.5, 0.1), ValueError, "lower"),
        (lambda x: functional.pow(x, x[0].requires_grad_()), TypeError, "numbers"),
        (lambda x: functional.relu(x * 1j), TypeError, "complex"),
        (lambda x: functional.relu(x.long(), inplace=True), TypeError, "inplace"),
        (lambda x: functional.relu(x.tolist()), TypeError, "tensor"),
    ],
)
def test_bad_calls_are_refused(call, error, message):
    with pytest.raises(error, match=message):
        call(torch.ones(3))
