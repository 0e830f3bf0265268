"""The distributions keep what PyTorch's do, and their values and derivatives are right."""

import copy
import io
import math
import pickle

import pytest
import torch
from scipy import stats
from torch.autograd import gradcheck, gradgradcheck
from torch.distributions import biject_to, kl_divergence
from torch.testing import assert_close

import specgrad.torch
from families import ALL, LOG_FORMS, PLAIN, UNIVARIATE, each, from_logs, ours, parameters, theirs
from specgrad.torch import Beta, Dirichlet, Gamma, special

TAILS = ["cdf", "log_cdf", "log_sf"]


def check_two_derivatives(function, inputs):
    assert gradcheck(
        function, inputs, check_forward_ad=True, check_batched_grad=True, fast_mode=True
    )
    assert gradgradcheck(function, inputs, check_fwd_over_rev=True, fast_mode=True)


@each(PLAIN)
def test_values_are_pytorchs(name):
    arguments = parameters(name)
    mine, reference = ours(name, *arguments), theirs(name, *arguments)
    assert isinstance(mine, type(reference))
    assert mine.support is reference.support
    assert mine.arg_constraints == reference.arg_constraints
    assert (mine.batch_shape, mine.event_shape) == (reference.batch_shape, reference.event_shape)
    for member in ["mean", "mode", "variance", "_natural_params", *mine.arg_constraints]:
        assert_close(getattr(mine, member), getattr(reference, member))
    x = reference.sample((5,))
    assert_close(mine.log_prob(x), reference.log_prob(x))
    assert_close(mine.entropy(), reference.entropy())


@each(ALL)
def test_kl_is_the_librarys_with_pytorchs_class_on_either_side(name, recwarn):
    p, q, plain = parameters(name), parameters(name), LOG_FORMS.get(name, name)
    expected = kl_divergence(theirs(plain, *p), theirs(plain, *q))
    pairs = [(ours, ours), (ours, theirs), (theirs, ours)] if name == plain else [(ours, ours)]
    for left, right in pairs:
        assert_close(kl_divergence(left(name, *p), right(name, *q)), expected)
        assert kl_divergence(left(name, *p), right(name, *p)).count_nonzero() == 0
    assert not recwarn


def test_kl_across_families_is_pytorchs():
    normal = torch.distributions.Normal(0.0, 1.0)
    expected = kl_divergence(theirs("Gamma", 2.0, 3.0), normal)
    assert kl_divergence(Gamma(2.0, 3.0), normal) == expected


@each(ALL)
def test_log_prob_entropy_and_kl_have_two_derivatives(name):
    p, q = parameters(name), parameters(name)
    x = ours(name, *p).sample((2,)).clone()
    x = (0.1 + 0.8 * x if name in PLAIN else x).requires_grad_()

    def make(*arguments):
        return ours(name, *arguments, validate_args=False)

    check_two_derivatives(lambda x, *p: make(*p).log_prob(x), [x, *p])
    check_two_derivatives(lambda *p: make(*p).entropy(), p)
    check_two_derivatives(lambda *a: kl_divergence(make(*a[: len(p)]), make(*a[len(p) :])), p + q)


@each(UNIVARIATE)
def test_tails_are_scipys(name):
    a, b = parameters(name)
    value = ours(name, a, b).sample((4,))
    x = value if name in PLAIN else from_logs(name, value)
    a_, b_ = a.detach(), b.detach()
    law = stats.gamma(a_, scale=1 / b_) if "Gamma" in name else stats.beta(a_, b_)
    for tail in TAILS:
        expected = torch.from_numpy(getattr(law, tail.replace("_", ""))(x))
        assert_close(getattr(ours(name, a, b), tail)(value), expected)


@pytest.mark.parametrize("method", [*TAILS, "icdf"])
@each(UNIVARIATE)
def test_tails_and_quantiles_have_two_derivatives(name, method):
    def function(x, a, b):
        return getattr(ours(name, a, b), method)(x)

    x = torch.tensor(0.4, dtype=torch.float64, requires_grad=True)
    check_two_derivatives(function, (x, *parameters(name)))


def test_gamma_tails_are_accurate_at_large_shapes_and_flat_at_the_ends():
    a, rate, x = torch.tensor([1e8, 3.3, 3.0304e7])
    exact = stats.gamma(a.item()).cdf(rate.item() * x.item())
    assert Gamma(a, rate).cdf(x).item() == pytest.approx(exact, rel=3e-7)

    a, rate = torch.tensor(0.5, requires_grad=True), torch.tensor(2.0, requires_grad=True)
    ends = Gamma(a, rate).cdf(torch.tensor([0, math.inf]))
    assert ends.tolist() == [0, 1]
    assert torch.autograd.grad(ends.sum(), (a, rate)) == (0, 0)


@each(LOG_FORMS)
def test_a_log_form_is_a_change_of_variable(name):
    arguments = parameters(name)
    form, plain = ours(name, *arguments), ours(LOG_FORMS[name], *arguments)
    logs = form.sample((20000,), seed=1)
    x = from_logs(name, logs)
    assert_close(x, plain.sample((20000,), seed=1))
    jacobian = (x * (1 - x) if name == "LogitBeta" else x).log()
    jacobian = jacobian.sum(-1) if form.event_shape else jacobian
    assert_close(form.log_prob(logs), plain.log_prob(x) + jacobian, rtol=1e-5, atol=1e-5)

    assert_close(form.mean, logs.mean(0), rtol=0, atol=0.05)
    assert_close(form.variance, logs.var(0), rtol=0.1, atol=0)
    assert_close(form.entropy(), -form.log_prob(logs).mean(0), rtol=0, atol=0.05)
    assert (form.log_prob(form.mode) >= form.log_prob(logs)).all()


def test_the_entropies_of_log_forms_do_not_cancel_at_small_shapes():
    """As the shapes vanish, the logs become exponential, and the logits Laplace."""
    a = torch.tensor(1e-12, dtype=torch.float64)
    exponential = 1 - a.log()
    assert_close(ours("LogGamma", a, 1.0).entropy(), exponential, rtol=1e-11, atol=0)
    for form in ours("LogitBeta", a, a), ours("LogDirichlet", a.expand(2)):
        assert_close(form.entropy(), exponential + math.log(2), rtol=1e-11, atol=0)


def test_the_log_simplex_has_a_transform_that_keeps_the_density_normalised():
    form = ours("LogDirichlet", torch.tensor([1.5, 2.5], dtype=torch.float64))
    transform, ratios = biject_to(form.support), torch.arange(-30, 30, 0.1).double()[:, None]
    logs = transform(ratios)
    density = (form.log_prob(logs) + transform.log_abs_det_jacobian(ratios, logs)).exp()
    assert torch.trapezoid(density, ratios[:, 0]).item() == pytest.approx(1)
    assert_close(transform.inv(logs), ratios)


@each(ALL)
def test_expand_pickle_and_copy_keep_the_distribution(name):
    original = ours(name, *(p.detach() for p in parameters(name)))
    x = original.sample((4,))
    expanded = original.expand([4, 2, 3])
    assert expanded.batch_shape == (4, 2, 3)
    assert torch.equal(expanded.sample(seed=3), original.sample((4,), seed=3))
    for other in expanded, pickle.loads(pickle.dumps(original)), copy.deepcopy(original):
        assert type(other) is type(original)
        assert torch.equal(other.log_prob(x), original.log_prob(x))


@each(PLAIN)
def test_a_sample_is_a_plain_tensor(name):
    x, file = ours(name, *parameters(name)).sample(), io.BytesIO()
    assert type(x) is torch.Tensor
    assert not vars(x)
    torch.save(x, file)
    file.seek(0)
    assert torch.equal(torch.load(file, weights_only=True), x)


@each(ALL)
def test_arguments_are_validated_on_request(name):
    good = parameters(name)
    bad, nan = [-good[0], *good[1:]], ours(name, *good).sample() * math.nan
    with pytest.raises(ValueError, match="constraint"):
        ours(name, *bad)
    with pytest.raises(ValueError, match="support"):
        ours(name, *good).expand((2, 3)).log_prob(nan)
    assert ours(name, *bad, validate_args=False).sample().isnan().all()
    assert ours(name, *good, validate_args=False).expand((2, 3)).log_prob(nan).isnan().all()


def test_numbers_and_integer_tensors_are_taken():
    assert_close(Gamma(torch.tensor([2]), 0.5).log_prob(1), Gamma(2.0, 0.5).log_prob(torch.ones(1)))
    assert Beta(2, 2).cdf(0.5) == 0.5
    assert Dirichlet(torch.tensor([1, 2])).sample().dtype == torch.float32
    assert Beta(torch.ones(2), torch.ones(2, dtype=torch.float64)).sample().dtype == torch.float64


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
@each(ALL)
def test_16_bit_distributions_follow_f32(name, dtype):
    narrow = parameters(name, dtype)
    wide = [p.detach().float().requires_grad_() for p in narrow]
    results = []
    for arguments in narrow, wide:
        distribution = ours(name, *arguments).expand((2, 3))
        x = distribution.rsample((10,), seed=1)
        assert distribution.support.check(x).all()
        log_prob = distribution.log_prob(x)
        gradients = torch.autograd.grad(log_prob.mean(), arguments)
        results.append([x, log_prob, distribution.entropy(), *gradients])
    assert {result.dtype for result in results[0]} == {dtype}
    slack = 16 * torch.finfo(dtype).eps
    assert_close(*results, check_dtype=False, rtol=slack, atol=slack)


@each(PLAIN)
def test_more_than_8_axes_work(name):
    arguments = parameters(name)
    results = []
    for sample_shape in (2,) * 8, (256,):
        distribution = ours(name, *arguments)
        log_prob = distribution.log_prob(distribution.rsample(sample_shape, seed=1))
        results.append([log_prob.flatten(), *torch.autograd.grad(log_prob.sum(), arguments)])
    assert_close(*results)


@pytest.mark.parametrize("function", special.__all__)
def test_special_functions_are_numpys_and_differentiable(function):
    count = 3 if "betainc" in function else 1 + any(s in function for s in ("inc", "bet", "diff"))
    inputs = [
        (0.1 + 0.8 * torch.rand(shape).double()).requires_grad_() for shape in [(2, 1), (3,), ()]
    ]
    order, inputs = (1,) * (function == "polygamma"), inputs[:count]

    def evaluate(*inputs):
        return getattr(special, function)(*order, *inputs)

    expected = getattr(specgrad, function)(*order, *(x.detach().numpy() for x in inputs))
    assert torch.equal(evaluate(*inputs), torch.from_numpy(expected))
    assert gradcheck(evaluate, inputs, check_forward_ad=True)
    if function not in ("trigamma", "polygamma"):
        assert gradgradcheck(evaluate, inputs, check_fwd_over_rev=True, fast_mode=True)


def test_special_functions_promote_as_pytorch_does():
    half = torch.tensor([1e-4], dtype=torch.float16)
    assert special.betainc(5, 1e5, half).dtype == torch.float16
    assert special.betainc(5, 1e5, half).item() == pytest.approx(stats.beta(5, 1e5).cdf(1e-4), 1e-3)
    assert special.betaln(torch.ones(2), torch.tensor(1.0).double()).dtype == torch.float32
    assert special.gammaln(torch.tensor([1, 2])).tolist() == [0, 0]
    assert special.gammaincc(1, 1000, log=True) == -1000
    with pytest.raises(NotImplementedError, match="gammaln"):
        special.polygamma(2, torch.ones((), requires_grad=True)).backward()
