"""Student's t, the counts, the truncated normal, von Mises, Chi2 and InverseGamma in PyTorch."""

import copy
import math
import pickle

import numpy as np
import pyro.distributions
import pytest
import torch
from scipy import stats
from torch import distributions as td
from torch.autograd import gradcheck, gradgradcheck
from torch.testing import assert_close

import specgrad.pyro
import specgrad.torch as sg
from families import DTYPES, each
from further_families import (
    BOUNDED_COUNTS,
    CONTINUOUS,
    FAMILIES,
    UNBOUNDED_COUNTS,
    WITH_TAILS,
    arguments,
    class_in,
    in_scipy,
    log_density,
    values,
)

WITH_PEER = [name for name in FAMILIES if class_in(pyro.distributions, name)]


def tensors(name, dtype=torch.float64):
    return {label: torch.tensor(value, dtype=dtype) for label, value in arguments(name).items()}


def made(name, dtype=torch.float64, module=sg):
    return class_in(module, name)(**tensors(name, dtype))


def as_function(name, method, *fixed, module=sg):
    """The method as a function of the parameters, and leaves to call it on."""
    own = tensors(name)

    def function(*leaves):
        d = class_in(module, name)(**dict(zip(own, leaves, strict=True)), validate_args=False)
        result = getattr(d, method)
        return result(*fixed) if callable(result) else result

    # Differences need finite ends.
    return function, [t.clamp(-9, 999).requires_grad_() for t in own.values()]


@each(FAMILIES)
def test_densities_and_moments_are_scipys(name):
    d, x, peer = made(name), values(name), in_scipy(name)
    np.testing.assert_allclose(d.log_prob(torch.tensor(x)), log_density(name, x), 1e-10)
    if name == "VonMises":
        peers = td.VonMises(d.loc, d.concentration)
        assert_close(d.variance, peers.variance, rtol=1e-4, atol=0)
        return
    has_moments = slice(name in ("StudentT", "InverseGamma"), None)
    np.testing.assert_allclose(d.mean[has_moments], peer.mean()[has_moments], 1e-10)
    np.testing.assert_allclose(d.variance[has_moments], peer.var()[has_moments], 1e-10)


@each(WITH_TAILS)
def test_tails_and_quantiles_are_scipys(name):
    d, x, peer = made(name), values(name), in_scipy(name)
    for ours, theirs in [(d.cdf, peer.cdf), (d.log_cdf, peer.logcdf), (d.log_sf, peer.logsf)]:
        np.testing.assert_allclose(ours(torch.tensor(x)), theirs(x), 1e-9)
    p = np.array([[1e-6], [0.3], [0.999]])
    np.testing.assert_allclose(d.icdf(torch.tensor(p)), peer.ppf(p), 1e-7)


@each(CONTINUOUS)
def test_the_entropy_is_the_mean_of_the_log_density(name):
    d, (nodes, weights) = made(name), np.polynomial.legendre.leggauss(200)
    logits = torch.tensor(25 * nodes).unsqueeze(-1)
    shares = 25 * torch.tensor(weights).unsqueeze(-1) * logits.sigmoid() * (-logits).sigmoid()
    mean = (shares * d.log_prob(d.icdf(logits.sigmoid()))).sum(0)
    assert_close(d.entropy(), -mean, rtol=1e-7, atol=1e-7)


@each(WITH_PEER)
def test_two_derivatives_are_the_frameworks(name):
    x, outcomes = torch.tensor(values(name)), []
    for module in specgrad.pyro, pyro.distributions:
        function, leaves = as_function(name, "log_prob", x, module=module)
        leaves_used = leaves[:-1] if name in BOUNDED_COUNTS else leaves  # Pyro's total is constant
        first = torch.autograd.grad(function(*leaves).sum(), leaves_used, create_graph=True)
        second = torch.autograd.grad(sum(g.sum() for g in first), leaves_used)
        outcomes.append([function(*leaves), first, second])
    # PyTorch's Bessel functions are fits.
    slack = 1e-3 if name == "VonMises" else 1e-7
    assert_close(*outcomes, rtol=slack, atol=slack)


@each(FAMILIES)
def test_densities_have_two_derivatives_in_both_modes(name):
    x = torch.tensor(values(name, 2))
    if name == "BetaBinomial":
        x = x * 0.9  # so that a difference in the total stays in the support
    function, leaves = as_function(name, "log_prob", x)
    assert gradcheck(function, leaves, check_forward_ad=True, fast_mode=True)
    assert gradgradcheck(function, leaves, check_fwd_over_rev=True, fast_mode=True)


@each(WITH_TAILS)
def test_tails_and_quantiles_have_gradients(name):
    methods = {"log_sf": torch.tensor(values(name, 2))}
    if name in CONTINUOUS:
        methods["icdf"] = torch.tensor(0.3, dtype=torch.float64)
    for method, value in methods.items():
        assert gradcheck(*as_function(name, method, value), check_forward_ad=True)


def test_a_derivative_that_is_missing_raises():
    df = torch.tensor(3.0, requires_grad=True)
    for result in sg.StudentT(df).cdf(1.0), sg.StudentT(df).rsample():
        (slope,) = torch.autograd.grad(result, df, create_graph=True)
        with pytest.raises(NotImplementedError, match="second derivatives of student_t"):
            slope.backward()


@each(CONTINUOUS)
def test_draws_pass_kolmogorov_smirnov_and_move_as_quantiles_do(name):
    own = {k: t.expand(3).clone().requires_grad_() for k, t in tensors(name).items()}
    d = class_in(sg, name)(**own)
    x = d.rsample((4000,))
    assert stats.kstest(in_scipy(name).cdf(x.detach()), "uniform").pvalue.min() > 1e-3
    quantiles = d.icdf(d.cdf(x[:20]).detach())
    slopes = [
        torch.autograd.grad(y.sum(), [*own.values()], retain_graph=True)
        for y in (x[:20], quantiles)
    ]
    assert_close(*slopes, rtol=1e-8, atol=1e-8)


@each(CONTINUOUS)
def test_seeds_offsets_and_transforms_of_draws(name):
    d = made(name)
    assert_close(d.sample((2,), seed=5, offset=6), d.sample((4,), seed=5)[2:], rtol=0, atol=0)

    own = tensors(name)

    def draw(*leaves):
        return class_in(sg, name)(*leaves, validate_args=False).rsample((2,), seed=5)

    leaves, every = own.values(), tuple(range(len(own)))
    assert_close(
        torch.func.jacfwd(draw, every, randomness="same")(*leaves),
        torch.func.jacrev(draw, every)(*leaves),
    )


@each(sorted(set(FAMILIES) - set(CONTINUOUS)))
def test_counts_are_drawn_with_their_mean_and_variance(name):
    d = made(name)
    k = d.sample((20_000,))
    assert d.support.check(k).all()
    assert ((k.mean(0) - d.mean).abs() < 5 * (d.variance / 20_000).sqrt()).all()
    assert_close(k.var(0), d.variance, rtol=0.15, atol=0)


def test_huge_counts_cost_nothing_more_to_draw():
    counts = sg.DirichletMultinomial(torch.tensor([1e-3, 1, 3, 2, 2]).double(), 1e12).sample((4,))
    assert counts.shape == (4, 5)
    assert (counts.sum(-1) == 1e12).all()


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
@each(UNBOUNDED_COUNTS)
def test_a_counts_quantile_inverts_its_steps(name, dtype):
    d, k = made(name, dtype), torch.tensor(values(name), dtype=dtype)
    assert_close(d.icdf(d.cdf(k)), k, rtol=0, atol=0)
    assert_close(d.icdf(d.cdf(k).nextafter(torch.ones_like(k))), k + 1, rtol=0, atol=0)
    ends = d.icdf(torch.tensor([[0], [1], [1.5], [math.nan]], dtype=dtype))[:, 0]
    assert_close(ends, ends.new_tensor([0, math.inf, math.nan, math.nan]), equal_nan=True)
    d._validate_args = False
    assert_close(d.cdf(k + 0.5), d.cdf(k), rtol=0, atol=0)


@pytest.mark.parametrize("module", [sg, specgrad.pyro])
@each(FAMILIES)
def test_they_expand_copy_and_pickle(name, module):
    d, x = made(name, module=module), torch.tensor(values(name, 2))
    assert isinstance(d, class_in(td, name) or td.Distribution) or name == "InverseGamma"
    if module is specgrad.pyro:
        assert isinstance(d, class_in(pyro.distributions, name) or object)
        assert d.to_event(1).log_prob(x).shape == (2,)
    wider = d.expand((2, 3))
    assert type(wider) is type(d)
    assert wider.sample((4,)).shape == (4, *x.shape)
    for other in wider, copy.deepcopy(d), pickle.loads(pickle.dumps(wider)):
        assert_close(other.log_prob(x), d.log_prob(x), rtol=0, atol=0)
    assert type(d).__name__ in repr(d)


@pytest.mark.parametrize("dtype", DTYPES)
@each(FAMILIES)
def test_results_keep_the_dtype(name, dtype):
    own = tensors(name, dtype)
    d = class_in(sg, name)(**own, validate_args=False)
    x = torch.tensor(values(name)).to(dtype)
    wide = class_in(sg, name)(**{k: t.double() for k, t in own.items()}, validate_args=False)
    assert_close(d.log_prob(x), wide.log_prob(x.double()).to(dtype))
    if name in CONTINUOUS:
        assert d.rsample().dtype == d.entropy().dtype == d.icdf(0.3).dtype == dtype


@each(FAMILIES)
def test_densities_compile_to_one_graph(name):
    function, leaves = as_function(name, "log_prob", torch.tensor(values(name)))
    compiled = torch.compile(function, fullgraph=True, backend="aot_eager")
    assert_close(compiled(*leaves), function(*leaves))
    torch.compiler.reset()


def test_bad_arguments_are_refused():
    for make in [
        lambda: sg.StudentT(0.0),
        lambda: sg.Poisson(-1.0),
        lambda: sg.Poisson(1.0).log_prob(0.5),
        lambda: sg.NegativeBinomial(1.0),
        lambda: sg.NegativeBinomial(1.0, 0.5, 0.0),
        lambda: sg.NegativeBinomial(1.0, probs=1.5),
        lambda: sg.BetaBinomial(1.0, -1.0, 3),
        lambda: sg.BetaBinomial(1.0, 1.0, 3).log_prob(4),
        lambda: sg.DirichletMultinomial(torch.zeros(2)),
        lambda: sg.TruncatedNormal(0, 1, 2, 2),
        lambda: sg.TruncatedNormal(0, 1, 2, 3).log_prob(1),
    ]:
        with pytest.raises(ValueError, match=r"Expected|must be"):
            make()


def test_a_rare_success_keeps_its_chance():
    """PyTorch clamps probs at the dtype's epsilon."""
    d = sg.NegativeBinomial(torch.tensor(2.0), probs=torch.tensor([0, 1e-20])).expand((1, 2))
    assert_close(d.log_prob(1), torch.tensor([[-math.inf, math.log(2e-20)]]))
    assert d.logits.isfinite().all()  # which must not now take the place of probs
    assert d.expand((3, 2)).log_prob(1)[0, 0] == -math.inf


def test_von_mises_draws_are_wrapped_and_their_tails_are_probabilities():
    d = sg.VonMises(torch.tensor(3.0), torch.tensor(1.0))
    x = d.sample((4000,))
    assert x.abs().max() <= math.pi
    assert stats.kstest(d.cdf(x), "uniform").pvalue > 1e-3
    for dtype in torch.float32, torch.float64:
        ends = torch.tensor([-math.pi, math.pi], dtype=dtype)
        assert_close(sg.VonMises(0.0, 1.0).cdf(ends), ends.new_tensor([0, 1]))


def test_a_sparse_inverse_gamma_has_an_unbiased_gradient():
    a = torch.full((100_000,), 0.01, requires_grad=True)
    sg.InverseGamma(a, 1.0).rsample().log().sum().backward()
    assert a.grad.mean().item() == pytest.approx(-10001.6, rel=0.02)


def test_an_interval_with_any_ends_has_a_transform():
    low = torch.tensor([-math.inf, -math.inf, 1, 1], dtype=torch.float64)
    high = torch.tensor([math.inf, 2, math.inf, 2], dtype=torch.float64)
    support = sg.TruncatedNormal(0.0, 1.0, low, high).support
    transform = td.biject_to(support)
    u = torch.tensor([[-3.0], [0], [2]], dtype=torch.float64).repeat(1, 4).requires_grad_()
    x = transform(u)
    assert support.check(x).all()
    assert_close(transform.inv(x), u)
    assert_close(transform.log_abs_det_jacobian(u, x), torch.autograd.grad(x.sum(), u)[0].log())


def fitted(log_likelihood, start):
    estimate = torch.tensor(start, requires_grad=True)
    optimizer = torch.optim.LBFGS([estimate], max_iter=100, line_search_fn="strong_wolfe")

    def loss():
        optimizer.zero_grad()
        result = -log_likelihood(estimate).double().sum()
        result.backward()
        return result

    optimizer.step(loss)
    return estimate.tolist()


def test_a_robust_regression_recovers_its_df_in_f32():
    x = torch.randn(20_000)
    y = td.StudentT(3.0, 1 - 2 * x, 0.5).sample()
    log_df, *rest = fitted(
        lambda e: sg.StudentT(e[0].exp(), e[1] + e[2] * x, e[3].exp()).log_prob(y), [2.0, 0, 0, 0]
    )
    assert math.exp(log_df) == pytest.approx(3, rel=0.08)
    assert rest == pytest.approx([1, -2, math.log(0.5)], abs=0.03)


def test_a_negative_binomial_recovers_a_large_dispersion_in_f32():
    k = torch.tensor(np.random.default_rng(1).negative_binomial(1e6, 0.5, 20_000)).float()
    mean = k.double().mean().float()
    (log_r,) = fitted(lambda e: sg.NegativeBinomial2(mean, e[0].exp()).log_prob(k), [12.0])
    assert math.exp(log_r) == pytest.approx(1e6, rel=0.08)


def test_pyro_fits_a_truncated_guide_and_enumerates_a_beta_binomial():
    def model():
        rate = pyro.sample("rate", specgrad.pyro.TruncatedNormal(0.0, 10.0, 0.0))
        with pyro.plate("data", 50):
            pyro.sample(
                "k", specgrad.pyro.Poisson(rate, is_sparse=True), obs=torch.full((50,), 4.0)
            )

    pyro.clear_param_store()
    guide = pyro.infer.autoguide.AutoNormal(model)
    svi = pyro.infer.SVI(model, guide, pyro.optim.Adam({"lr": 0.05}), pyro.infer.Trace_ELBO())
    for _ in range(200):
        svi.step()
    assert guide.median()["rate"].item() == pytest.approx(4, rel=0.1)

    d = specgrad.pyro.BetaBinomial(torch.tensor([0.5, 2]), 3.0, 7)
    assert_close(d.log_prob(d.enumerate_support()).exp().sum(0), torch.ones(2))
