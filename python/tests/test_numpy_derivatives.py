"""The quantiles in NumPy, and `grad` and `hessian`."""

import functools

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special

import specgrad

ELEMENTWISE = [
    (specgrad.betaln, (2.5, 0.75), {}),
    (specgrad.digamma_difference, (2.5, 0.75), {}),
    (specgrad.gammainc, (2.5, 1.5), {}),
    (specgrad.gammaincc, (2.5, 40.0), {"log": True}),
    (specgrad.betainc, (2.5, 4.0, 0.3), {"log": True}),
    (specgrad.betaincc, (2.5, 4.0, 0.3), {}),
    (specgrad.gammaincinv, (2.5, 0.3), {}),
    (specgrad.gammainccinv, (2.5, -30.0), {"log": True}),
    (specgrad.betaincinv, (0.25, 4.0, 0.3), {"variate": "log_x"}),
    (specgrad.betainccinv, (2.5, 4.0, 0.3), {}),
    (specgrad.gamma_log_prob, (-1.5, 2.5, 3.0), {"variate": "log_x"}),
    (specgrad.beta_kl, (2.5, 4.0, 0.5, 3.0), {}),
]


def difference(function, arguments, i, direction=1):
    step = 1e-6 * direction
    above, below = ([*arguments[:i], arguments[i] + s, *arguments[i + 1 :]] for s in (step, -step))
    return (np.array(function(*above)) - np.array(function(*below))) / 2e-6


@pytest.mark.parametrize(
    ("name", "arguments", "right"),
    [
        ("gammaincinv", (0.05, 0.25), 5.3156618899169803e-13),
        ("gammaincinv", (1e9, 1e-10), 9.9979884989312180e8),
        ("gammainccinv", (1e-8, 1e-9), 1.5001316667965396),
        ("betaincinv", (5.0, 1e5, 1e-100), 2.6051189825782070e-25),
        ("betaincinv", (1e9, 1e9, 1e-20), 4.9989644389074002e-1),
        ("betainccinv", (1e-6, 1e6, 1e-12), 1.1310771090392624e-5),
        ("betainccinv", (0.5, 1e9, 1e-200), 4.5688124613689225e-7),
    ],
)
def test_hard_quantiles(name, arguments, right):
    assert_allclose(getattr(specgrad, name)(*arguments), right, 5e-14 * max(1, abs(np.log(right))))


@pytest.mark.parametrize("name", ["gammaincinv", "gammainccinv", "betaincinv", "betainccinv"])
def test_quantiles_are_scipys_with_their_ends_and_labels(name):
    y = pd.Series([0, 1e-9, 0.3, 1, -0.5, 2, np.nan], list("pqrstuv"))
    shapes = [pd.Series(np.linspace(0.5, 6, 7), list("vutsrqp")), 3.0][: 1 + ("beta" in name)]
    ours, theirs = (getattr(module, name)(*shapes, y) for module in (specgrad, special))
    pd.testing.assert_series_equal(ours, theirs, rtol=1e-12, atol=0)


@pytest.mark.parametrize(("function", "arguments", "options"), ELEMENTWISE)
def test_derivatives_match_differences_in_the_functions_order(function, arguments, options):
    value = functools.partial(function, **options)
    grad = functools.partial(specgrad.grad, function, **options)
    hessian = specgrad.hessian(function, *arguments, **options)
    for i, slope in enumerate(grad(*arguments)):
        assert_allclose(slope, difference(value, arguments, i), 1e-6, 1e-9)
        assert_allclose(hessian[i], difference(grad, arguments, i), 1e-6, 1e-9)


def test_along_rows_a_hessian_is_a_matrix_over_the_components():
    arguments = np.array([[0.5, 2.0, 3.0], [4.0, 1.0, 0.25]]), np.array([1.5, 0.75, 6.0])
    grad = functools.partial(specgrad.grad, specgrad.dirichlet_kl)
    slopes, hessian = grad(*arguments), specgrad.hessian(specgrad.dirichlet_kl, *arguments)
    for i, k in np.ndindex(2, 3):
        along = np.eye(3)[k]
        right = difference(specgrad.dirichlet_kl, arguments, i, along)
        assert_allclose(slopes[i][:, k], right, 1e-6)
        assert_allclose(np.array(hessian[i])[:, :, k], difference(grad, arguments, i, along), 1e-6)


def test_derivatives_keep_labels_and_take_keywords_and_dtypes():
    a = pd.Series([1.0, 2.0], ["p", "q"])
    d_da, _ = specgrad.grad(specgrad.gamma_entropy, a=a, dtype=np.float32)
    assert (list(d_da.index), d_da.dtype) == (["p", "q"], np.float32)
    assert_array_equal(specgrad.grad(specgrad.gammainc, x=3, a=a), specgrad.gammainc_grad(a, 3))


@pytest.mark.parametrize(
    "function", [np.exp, specgrad.exp, specgrad.gammaln, specgrad.gamma_sample, lambda x, out: x]
)
def test_other_functions_are_refused(function):
    with pytest.raises(TypeError, match="none of specgrad's"):
        specgrad.grad(function, 2.0)


def test_a_masked_row_is_refused_a_hessian():
    with pytest.raises(TypeError, match="plain arrays"):
        specgrad.hessian(specgrad.dirichlet_entropy, np.ma.masked_array([1.0, 2.0], [0, 1]))


def assert_mean(values, right):
    assert abs(values.mean() - right) < 4.5 * values.std() / np.sqrt(values.size) < abs(right) / 4


@pytest.mark.parametrize("a", [0.5, 3.0])
def test_mean_second_derivatives_of_gamma_draws_match_closed_forms(a):
    log_x = specgrad.gamma_sample(a, size=40_000, seed=1, log=True)
    x = np.exp(log_x)
    of_square = specgrad.gamma_grad(x, a) ** 2 + x * specgrad.gamma_sample_hessian(x, a)[1][1]
    assert_mean(2 * of_square, 2)
    assert_mean(specgrad.gamma_sample_hessian(log_x, a, log=True)[1][1], special.polygamma(2, a))


def test_mean_second_derivatives_of_beta_draws_match_closed_forms():
    a, b = 0.5, 3.0
    x = specgrad.beta_sample(a, b, size=40_000, seed=1)
    assert_mean(specgrad.beta_sample_hessian(x, a, b)[1][2], (a - b) / (a + b) ** 3)
    of_logit = specgrad.beta_sample_hessian(special.logit(x), a, b, logit=True)
    assert_mean(of_logit[2][2], -special.polygamma(2, b))
