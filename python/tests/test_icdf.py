"""Quantiles in PyTorch and Pyro."""

import math

import pytest
import torch
from scipy import special as scipy_special
from scipy import stats
from torch.testing import assert_close

import smooth_draws
import specgrad.pyro
from families import DTYPES, PLAIN, UNIVARIATE, each, from_logs, ours, parameters
from specgrad.torch import Beta, Gamma, LogGamma, LogitBeta, special


def f64(value):
    return torch.tensor(value, dtype=torch.float64)


@pytest.mark.parametrize(
    ("function", "arguments", "right"),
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
def test_hard_quantiles_are_mpmaths(function, arguments, right):
    quantile, (*shapes, y) = getattr(special, function), f64(arguments)
    assert_close(quantile(*shapes, y), f64(right), rtol=1e-12, atol=0)
    assert_close(quantile(*shapes, y.log(), log=True), f64(right), rtol=1e-12, atol=0)
    logs = scipy_special.logit(right) if "beta" in function else math.log(right)
    assert_close(quantile(*shapes, y, variate="log_x"), f64(logs), rtol=1e-12, atol=0)


def test_the_slope_of_a_quantile_at_a_large_shape_is_mpmaths():
    slope = torch.func.grad(lambda a: Gamma(a, 1.0).icdf(1e-10))(f64(1e8))
    assert_close(slope, f64(9.9968193295783728e-1), rtol=1e-12, atol=0)


@each(UNIVARIATE)
def test_icdf_is_scipys_and_pyro_has_it(name):
    a, b = (parameter.detach() for parameter in parameters(name))
    p = f64([0, 1e-30, 0.3, 0.9, 1, -0.1, 1.1]).view(-1, 1, 1)
    law = stats.gamma(a, scale=1 / b) if "Gamma" in name else stats.beta(a, b)
    value = ours(name, a, b).icdf(p)
    x = value if name in PLAIN else from_logs(name, value)
    assert_close(x, f64(law.ppf(p)), rtol=1e-10, atol=0, equal_nan=True)
    assert torch.equal(getattr(specgrad.pyro, name)(a, b).icdf(p[:5]), value[:5])


@pytest.mark.parametrize("dtype", DTYPES)
@each(UNIVARIATE)
def test_icdf_has_the_parameters_dtype_and_does_not_round_a_number(name, dtype):
    narrow, p = parameters(name, dtype), 1 - 1e-10
    expected = ours(name, *(parameter.double() for parameter in narrow)).icdf(f64(p))
    assert_close(ours(name, *narrow).icdf(p), expected.to(dtype))


def test_icdf_holds_where_the_standard_quantile_underflows():
    """Near 0 the CDF is x^a / Gamma(a + 1), or for Beta(a, 1) x^a."""
    a, p = torch.tensor(2.0**-7), torch.tensor(0.375)
    log_x = (p.double().log() + math.lgamma(a.item() + 1)) / a
    assert_close(LogGamma(a, 1.0).icdf(p), log_x.float())
    assert_close(Gamma(a, 2.0**-100).icdf(p), (log_x.exp() * 2.0**100).float(), rtol=1e-6, atol=0)
    assert_close(LogitBeta(a, 1.0).icdf(p), p.log() / a)
    assert Beta(a, 1.0).icdf(p) == 0


@each(UNIVARIATE)
def test_a_bad_parameter_gives_nan(name):
    a, b = torch.tensor([[-1.0, 2, 2, math.nan], [2, -1, math.nan, 2]])
    assert ours(name, a, b, validate_args=False).icdf(torch.tensor([[0], [0.5]])).isnan().all()


def test_inverted_draws_are_smooth_and_suit_a_sobol_sequence():
    inverted, seeded = smooth_draws.greatest_slopes()
    assert inverted < 3 < 30 < seeded
    sobol, independent = smooth_draws.gradient_errors()
    assert sobol < independent / 5
