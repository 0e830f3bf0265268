"""Each NumPy function reaches the right call, with its arguments in the right order."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special, stats

import specgrad
from specgrad._catalogue import DEFAULTS

A, B, X = np.array([[0.3], [2.5], [40.0]]), 1.7, np.array([0.05, 0.4, 0.9])


def slope(function, at, step=1e-6):
    return (function(at * (1 + step)) - function(at * (1 - step))) / (2 * step * at)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("gammaln", (A - 3,)),
        ("digamma", (A - 3,)),
        ("polygamma", (0, A)),
        ("polygamma", (1, A)),
        ("polygamma", (2, A)),
        ("betaln", (A, B)),
        ("gammainc", (A, X)),
        ("gammaincc", (A, X)),
        ("betainc", (A, B, X)),
        ("betaincc", (A, B, X)),
        ("expit", (X,)),
        ("log_expit", (X,)),
        ("logit", (X,)),
    ],
)
def test_scipys_names_mean_the_same(name, arguments):
    expected = getattr(special, name)(*arguments)
    assert_allclose(getattr(specgrad, name)(*arguments), expected, rtol=1e-12)
    if "inc" in name:
        assert_allclose(np.exp(getattr(specgrad, name)(*arguments, log=True)), expected, rtol=1e-12)


def test_trigamma_and_the_difference_of_digammas():
    assert_allclose(specgrad.trigamma(A), special.polygamma(1, A), rtol=1e-13)
    assert_allclose(specgrad.digamma_difference(1e15, 1), 1e-15, rtol=1e-14)
    with pytest.raises(ValueError, match="n: "):
        specgrad.polygamma(3, A)


@pytest.mark.parametrize("log", [False, True])
@pytest.mark.parametrize("upper", [False, True])
@pytest.mark.parametrize(("name", "arguments"), [("gammainc", (2.5, X)), ("betainc", (2.5, B, X))])
def test_a_cdfs_partials_come_in_the_order_of_its_arguments(name, arguments, upper, log):
    tail = getattr(special, name + "c" * upper)
    partials = getattr(specgrad, f"{name}_grad")(*arguments, upper=upper, log=log)
    for place, (at, partial) in enumerate(zip(arguments, partials, strict=True)):
        expected = slope(lambda v, i=place: tail(*arguments[:i], v, *arguments[i + 1 :]), at)
        assert_allclose(partial, expected / tail(*arguments) if log else expected, rtol=1e-5)


def test_gamma_gradients_follow_the_quantile():
    x = special.gammaincinv(A, X)
    expected = slope(lambda a: special.gammaincinv(a, X), A)
    assert_allclose(specgrad.gamma_grad(x, A), expected, rtol=1e-7)
    assert_allclose(specgrad.gamma_log_grad(np.log(x), A), expected / x, rtol=1e-7)


def test_beta_and_dirichlet_gradients_follow_the_quantile():
    x = special.betaincinv(A, B, X)
    d_da = slope(lambda a: special.betaincinv(a, B, X), A)
    d_db = slope(lambda b: special.betaincinv(A, b, X), B)
    both = np.array([d_da, d_db])
    assert_allclose(specgrad.beta_grad(x, A, B), both, rtol=1e-6)
    assert_allclose(specgrad.beta_logit_grad(special.logit(x), A, B), both / x / (1 - x), rtol=1e-6)
    assert_allclose(specgrad.dirichlet_grad(x, A, A + B), d_da / (1 - x), rtol=1e-6)

    rows, alpha = np.stack([x, 1 - x], -1), np.stack(np.broadcast_arrays(A, B), -1)
    expected = np.moveaxis(both, 0, -1)
    assert_allclose(specgrad.dirichlet_backward(rows, alpha, [1, 0]), expected, rtol=1e-6)
    pulled = specgrad.dirichlet_log_backward(np.log(rows), alpha, rows * [1, 0])
    assert_allclose(pulled, expected, rtol=1e-6)


@pytest.mark.parametrize("name", DEFAULTS)
def test_every_activation_is_public_with_two_derivatives(name):
    function = pickle.loads(pickle.dumps(getattr(specgrad, name)))
    assert name in specgrad.__all__
    x = np.array([0.3, 0.7]) * {"acosh": 5, "log1mexp": -1}.get(name, 1)
    assert_array_equal(function(x), specgrad.activation(name, x))
    for order in (1, 2):
        expected = slope(lambda x, below=order - 1: function(x, derivative=below), x)
        assert_allclose(function(x, derivative=order), expected, rtol=1e-6, atol=1e-9)


def test_parameters_go_by_place_or_by_name():
    assert specgrad.hardtanh(5, -2, 3) == specgrad.hardtanh(5, high=3) == 3
    assert specgrad.softshrink(5, lambd=2) == specgrad.activation("softshrink", 5, lambd=2) == 3


SAMPLERS = {
    "gamma": lambda size, **options: specgrad.gamma_sample(0.7, size, **options),
    "beta": lambda size, **options: specgrad.beta_sample(0.7, 3, size, **options),
    "dirichlet": lambda size, **options: specgrad.dirichlet_sample([0.7, 1, 2], size, **options),
}


@pytest.mark.parametrize("family", SAMPLERS)
def test_draws_have_their_distribution_and_their_logs(family):
    x = SAMPLERS[family](5000, seed=1)
    law = stats.gamma(0.7) if family == "gamma" else stats.beta(0.7, 3)
    assert stats.kstest(x.reshape(5000, -1)[:, 0], law.cdf).pvalue > 1e-3
    option, inverse = ("logit", special.expit) if family == "beta" else ("log", np.exp)
    assert_allclose(inverse(SAMPLERS[family](5000, seed=1, **{option: True})), x, rtol=1e-13)


@pytest.mark.parametrize("family", SAMPLERS)
def test_a_draw_depends_on_its_seed_and_index_alone(family):
    draw = SAMPLERS[family]
    whole = draw((4, 256), seed=2**64 - 1)
    assert_array_equal(draw((3, 256), seed=2**64 - 1, offset=whole[0].size), whole[1:])
    assert_array_equal(draw(None, seed=2**64 - 1, out=np.empty_like(whole, order="F")), whole)
    many_axes = np.empty((2,) * 10 + whole.shape[2:], order="F")
    assert_array_equal(draw(None, seed=2**64 - 1, out=many_axes).reshape(whole.shape), whole)


@pytest.mark.parametrize("family", SAMPLERS)
def test_draws_are_fresh_unless_seeded(family):
    draw, stream = SAMPLERS[family], np.random.default_rng(5)
    first = draw(4, seed=stream)
    assert_array_equal(first, draw(4, seed=np.random.default_rng(5)))
    assert np.all(first != draw(4, seed=stream))
    assert np.all(draw(4) != draw(4))


def test_draws_take_a_dtype_and_refuse_bad_calls():
    assert specgrad.gamma_sample(1e-3, 100, dtype=np.float32, seed=1).min() == 2.0**-100
    assert specgrad.beta_sample(np.float32([1, 2]), 1).dtype == np.float32
    assert isinstance(specgrad.gamma_sample(1), float)
    assert specgrad.gamma_sample(1, ()).shape == ()
    for options in ({"seed": -1}, {"offset": 2**64}, {"size": 3}, {"size": 2, "out": np.empty(3)}):
        with pytest.raises(ValueError, match=r"^(seed|offset|a|out): "):
            specgrad.gamma_sample([1, 2], **options)
    with pytest.raises(ValueError, match="alpha"):
        specgrad.dirichlet_sample(1.0)


@pytest.mark.parametrize(
    ("name", "parameters", "law", "link", "log_slope"),
    [
        ("gamma", (A, B), stats.gamma(A, scale=1 / B), np.log, np.log(X)),
        ("beta", (A, B), stats.beta(A, B), special.logit, np.log(X * (1 - X))),
    ],
)
def test_densities_and_entropies_are_scipys(name, parameters, law, link, log_slope):
    log_prob = getattr(specgrad, f"{name}_log_prob")
    assert_allclose(log_prob(X, *parameters), law.logpdf(X), rtol=1e-12)
    assert_allclose(log_prob(link(X), *parameters, variate="x_from_log"), law.logpdf(X), rtol=1e-12)
    of_log = log_prob(link(X), *parameters, variate="log_x")
    assert_allclose(of_log, law.logpdf(X) + log_slope, rtol=1e-12)
    assert_allclose(getattr(specgrad, f"{name}_entropy")(*parameters), law.entropy(), rtol=1e-12)
    with pytest.raises(ValueError, match="variate: "):
        log_prob(X, *parameters, variate="log")


def test_divergences_are_the_mean_differences_of_log_densities():
    p, q = stats.gamma(2.5, scale=1 / 1.5), stats.gamma(4, scale=1 / 0.5)
    assert_allclose(specgrad.gamma_kl(2.5, 1.5, 4, 0.5), -p.entropy() - p.expect(q.logpdf))
    p, q = stats.beta(2.5, 1.5), stats.beta(4, 3)
    expected = -p.entropy() - p.expect(q.logpdf)
    assert_allclose(specgrad.beta_kl(2.5, 1.5, 4, 3), expected)
    assert_allclose(specgrad.dirichlet_kl([2.5, 1.5], [[4, 3], [2.5, 1.5]]), [expected, 0])


def test_dirichlets_density_and_entropy_are_scipys():
    x, alpha = np.array([[0.2, 0.3, 0.5], [0.1, 0.1, 0.8]]), [0.5, 2, 7]
    law = stats.dirichlet(alpha)
    assert_allclose(specgrad.dirichlet_log_prob(x, alpha), law.logpdf(x.T), rtol=1e-13)
    of_logs = specgrad.dirichlet_log_prob(np.log(x), alpha, variate="log_x")
    assert_allclose(of_logs, law.logpdf(x.T) + np.log(x).sum(-1), rtol=1e-13)
    assert_allclose(specgrad.dirichlet_log_prob(x, 1), np.log(2))
    assert_allclose(specgrad.dirichlet_entropy(alpha, out=np.empty(2)), [law.entropy()] * 2)
    assert isinstance(specgrad.dirichlet_entropy(alpha, dtype=np.float32), np.float32)
    with pytest.raises(ValueError, match="dimension"):
        specgrad.dirichlet_entropy(2.0)
