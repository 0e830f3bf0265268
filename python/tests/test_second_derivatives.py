"""Second derivatives of values and of draws, and the third ones that are composed."""

import itertools
from functools import partial

import pytest
import torch
from torch.autograd import forward_ad, gradgradcheck
from torch.distributions import kl_divergence
from torch.func import grad, hessian, jacfwd, jacrev, jvp
from torch.nn.functional import logsigmoid
from torch.testing import assert_close

import censored_regression
from families import ALL, LOG_FORM_OF, PLAIN, UNIVARIATE, each, from_logs, ours, parameters
from specgrad.torch import Dirichlet, Gamma, special
from specgrad.torch._partial_ops import Hessian

MODES = list(itertools.product([jacrev, jacfwd], repeat=2))


def f64(value):
    return torch.tensor(value, dtype=torch.float64)


def make(name, shapes):
    """From a last axis of parameters, which for a Dirichlet are the components."""
    return ours(name, *([shapes] if "Dirichlet" in name else shapes.unbind(-1)))


def hessians(values, rows):
    """Of each value in its own row, by plain autograd."""
    (first,) = torch.autograd.grad(values.sum(), rows, create_graph=True)
    seconds = [torch.autograd.grad(part.sum(), rows, retain_graph=True)[0] for part in first.T]
    return torch.stack(seconds, -1)


@pytest.mark.parametrize(
    ("function", "at", "right"),
    [
        (lambda a: Gamma(a, 1.0).cdf(0.5), 1e-8, -5.8675956468049429e-1),
        (lambda a: Gamma(a, 1.0).log_sf(1e9), 1000.0, -1.0005001666666323e-3),
        # trigamma(a) - trigamma(a + b) is b (1 + 1 / a) / a^2 to 18 digits.
        (lambda a: special.betaln(a, 1e-8), 1e9, 1.000000001e-26),
        (
            lambda a: Dirichlet(torch.stack([a, f64(1e-8)])).log_prob(f64([0.5, 0.5])),
            1e9,
            -1.000000001e-26,
        ),
    ],
)
def test_hard_second_derivatives_are_right_in_every_mode(function, at, right):
    for inner, outer in MODES:
        assert_close(outer(inner(function))(f64(at)), f64(right), rtol=1e-12, atol=0)


def test_a_call_without_a_hessian_raises():
    with pytest.raises(NotImplementedError, match="second derivatives of lgamma"):
        Hessian("lgamma").at([(0, 0)], [f64(1.0)], ())


def test_hessians_compile():
    def loss(shapes):
        law, rows = make("Gamma", shapes), make("LogDirichlet", shapes)
        return law.log_sf(law.rsample(seed=1).clone() + law.icdf(0.3)) + rows.entropy()

    function, shapes = jacrev(jacrev(loss)), f64([0.7, 2.0])
    torch.compiler.reset()
    compiled = torch.compile(function, fullgraph=True, backend="aot_eager")(shapes)
    assert_close(compiled, function(shapes))


def test_the_standard_errors_of_a_censored_regression_match_a_simulation():
    """Three standard errors of a scatter, in 200 studies, are 15%."""
    assert_close(*censored_regression.standard_errors(200), rtol=0.15, atol=0)


# Draws


@each(UNIVARIATE)
def test_a_draw_has_the_hessian_of_the_quantile_that_it_lies_at(name):
    shapes = f64([0.7, 2.5])
    law = make(name, shapes)
    expected = hessian(lambda s: make(name, s).icdf(law.cdf(law.sample((3,), seed=1))))(shapes)
    for inner, outer in MODES:
        got = outer(inner(lambda s: make(name, s).rsample((3,), seed=1)))(shapes)
        assert_close(got, expected, rtol=1e-10, atol=1e-13)


@each(["Dirichlet", "LogDirichlet"])
def test_the_modes_agree_on_a_dirichlet_draw(name):
    """One draw's second derivatives are not symmetric, so it matters which index is the later."""
    alpha = f64([0.3, 2.5, 1.0])

    def draw(alpha):
        return make(name, alpha).rsample((2,), seed=1)

    in_one_call = torch.autograd.functional.jacobian(draw, alpha)
    assert_close([jacfwd(draw)(alpha), jacrev(draw)(alpha)], [in_one_call] * 2)
    first, *others = (outer(inner(draw))(alpha) for inner, outer in MODES)
    assert_close(others, [first] * 3)


def test_a_dirichlet_of_two_is_a_beta_and_one_of_one_is_constant():
    for shapes in f64([0.7, 2.5]), f64([1e-3, 2e-3]), f64([1e6, 3e6]):
        beta = make("LogitBeta", shapes)

        def logits(shapes):
            return -make("LogDirichlet", shapes).rsample((5,), seed=1).diff()[:, 0]

        # Each logit is inverted from its lesser tail.
        draws = logits(shapes)
        lower, upper = beta.log_cdf(draws), beta.log_sf(draws)

        def inverted(shapes, lower=lower, upper=upper):
            below = special.betaincinv(*shapes, lower, log=True, variate="log_x")
            above = special.betainccinv(*shapes, upper, log=True, variate="log_x")
            return torch.where(lower < upper, below, above)

        expected = hessian(inverted)(shapes)
        assert_close(hessian(logits)(shapes), expected, rtol=0, atol=1e-10 * expected.abs().max())
    for inner, outer in MODES:
        assert outer(inner(lambda alpha: Dirichlet(alpha).rsample(seed=1)))(f64([2.0])) == 0


def mean_square_and_log(name, shapes):
    """Of the first component."""
    a, rest = shapes[0], shapes[1:].sum()
    if "Gamma" in name:
        return torch.stack([a * (a + 1) / rest**2, a.digamma() - rest.log()])
    n = a + rest
    return torch.stack([a * (a + 1) / (n * (n + 1)), a.digamma() - n.digamma()])


@each(ALL)
def test_mean_second_derivatives_match_their_closed_forms(name):
    dtype = torch.float32 if name in PLAIN else torch.float64
    count, shapes = 12_000, f64([0.7, 2.5, 1.2] if "Dirichlet" in name else [0.7, 2.5])
    rows = shapes.to(dtype).repeat(count, 1).requires_grad_()
    value = make(name, rows).rsample(seed=1).view(count, -1)[:, 0]
    x = value if name in PLAIN else from_logs(name, value)
    expected = hessian(partial(mean_square_and_log, name))(shapes)
    for loss, right in zip((x.square(), x.log()), expected, strict=True):
        each_draws = hessians(loss, rows).double()
        error = each_draws.std(0) / count**0.5
        assert ((each_draws.mean(0) - right).abs() <= 4 * error + 1e-6).all()
        assert error.max() < 0.03 * right.abs().max()


@pytest.mark.parametrize(("dtype", "rtol"), [(torch.float32, 2e-3), (torch.float64, 1e-9)])
@each(PLAIN)
def test_the_hessian_of_an_elbo_of_clamped_draws_is_that_of_their_logs(name, dtype, rtol):
    """The Jacobians cancel, so the ELBO of x is that of its logs."""

    def elbo(form, shapes):
        guide = make(form, shapes)
        x = guide.rsample(seed=1)
        return make(form, torch.tensor([5e-3, 2e-3], dtype=dtype)).log_prob(x) - guide.log_prob(x)

    rows = torch.tensor([1e-3, 3e-3], dtype=dtype).repeat(40, 1).requires_grad_()
    assert make(name, rows).sample(seed=1).min() in (2.0**-100, 2.0**-1000)
    expected = hessians(elbo(LOG_FORM_OF[name], rows), rows)
    atol = rtol * expected.abs().mean().item()
    assert_close(hessians(elbo(name, rows), rows), expected, rtol=rtol, atol=atol)
    for inner, outer in MODES:
        got = outer(inner(lambda row: elbo(name, row.expand(40, 2)).sum()))(rows[0].detach())
        assert_close(got, expected.sum(0), rtol=rtol, atol=40 * atol)


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float32, torch.float64])
@each(PLAIN)
def test_a_clamped_draw_has_the_hessian_of_its_true_draw(name, dtype):
    rows = torch.tensor([2.0**-7, 2.0**-5], dtype=dtype).repeat(200, 1).requires_grad_()
    wide = rows.to(torch.promote_types(dtype, torch.float32))
    x, logs = (
        make(*pair).rsample(seed=1).view(200, -1)[:, 0]
        for pair in ((name, rows), (LOG_FORM_OF[name], wide))
    )
    true = (logsigmoid(logs.double()) if name == "Beta" else logs.double()).exp()
    slack = max(1e-4, 8 * torch.finfo(dtype).eps)
    assert_close(hessians(x, rows), hessians(true, wide).to(dtype), rtol=slack, atol=1e3 * slack)


@each(ALL)
def test_a_draws_tangent_is_differentiable_and_a_third_derivative_raises(name):
    shapes, along = f64([0.7, 2.5]).requires_grad_(), f64([1.0, -2.0])

    def loss(shapes):
        return make(name, shapes).rsample(seed=1).square().sum()

    with forward_ad.dual_level():
        tangent = forward_ad.unpack_dual(loss(forward_ad.make_dual(shapes, along))).tangent
    (second,) = torch.autograd.grad(tangent, shapes, create_graph=True)
    assert_close(second, along @ hessian(loss)(shapes))
    with pytest.raises(NotImplementedError, match=r"third derivatives of \w+_sample"):
        second.sum().backward()


# Third derivatives


def check_third_derivatives(function, inputs):
    def gradient(*inputs):
        return torch.autograd.grad(function(*inputs).sum(), inputs, create_graph=True)

    def in_forward_mode(*inputs):
        slope = grad(lambda *inputs: function(*inputs).sum(), tuple(range(len(inputs))))
        return jvp(slope, inputs, tuple(map(torch.ones_like, inputs)))[1]

    assert gradgradcheck(gradient, inputs, fast_mode=True)
    along = tuple(map(torch.rand_like, inputs))
    ahead, behind = (
        in_forward_mode(*(x + step * dx for x, dx in zip(inputs, along, strict=True)))
        for step in (1e-6, -1e-6)
    )
    differences = tuple((a - b) / 2e-6 for a, b in zip(ahead, behind, strict=True))
    assert_close(jvp(in_forward_mode, tuple(inputs), along)[1], differences, rtol=1e-5, atol=1e-5)


@each(ALL)
def test_densities_entropies_and_divergences_have_third_derivatives(name):
    p, q = parameters(name), parameters(name)
    x = 0.1 + 0.8 * torch.rand_like(ours(name, *p).sample())
    x = (x if name in PLAIN else x.log()).requires_grad_()
    law = partial(ours, name, validate_args=False)
    check_third_derivatives(lambda x, *p: law(*p).log_prob(x), [x, *p])
    if name in PLAIN:
        check_third_derivatives(lambda *p: law(*p).entropy(), p)
        check_third_derivatives(
            lambda *a: kl_divergence(law(*a[: len(p)]), law(*a[len(p) :])), p + q
        )
    if name == "Beta":
        check_third_derivatives(special.betaln, p)


@pytest.mark.parametrize("tail", ["cdf", "log_sf"])
@each(UNIVARIATE)
def test_a_tail_has_third_derivatives_unless_all_are_in_its_shapes(name, tail):
    def function(x, a, b):
        return getattr(ours(name, a, b), tail)(x)

    def slope(x, a, b):
        return torch.autograd.grad(function(x, a, b).sum(), x, create_graph=True)

    x, (a, b) = f64(0.4).requires_grad_(), parameters(name)
    assert gradgradcheck(slope, (x, a, b), fast_mode=True)
    with pytest.raises(NotImplementedError, match="shapes alone"):
        grad(grad(grad(function, 1), 1), 1)(*f64([0.4, 2, 3]))
