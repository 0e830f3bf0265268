"""specgrad.jax.stats, against SciPy and JAX."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest
import scipy.special
import scipy.stats

import specgrad
from jax_support import assert_close, assert_same, shapes
from specgrad.jax import random, special, stats

METHODS = ("logpdf", "pdf", "cdf", "sf", "logcdf", "logsf")
X = np.array([-np.inf, -2, 0.25, 0.3, 0.7, 1.5, 2.25, 9, np.nan])[:, None]
A = np.array([-1, 0.4, 1, 3.5])


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("placed", [(), (0.25, 2.0), (0.25, -2.0)])
@pytest.mark.parametrize("name", ["gamma", "loggamma", "beta"])
def test_values_are_scipys_inside_the_support_and_outside(name, placed, x64):
    arguments = (X[1:] if name == "loggamma" else X, *[A, 2.5][: 1 + (name == "beta")], *placed)
    for method in METHODS:
        ours, theirs = (getattr(getattr(m, name), method)(*arguments) for m in (stats, scipy.stats))
        underflows = np.isneginf(theirs) & (name == "loggamma")
        np.testing.assert_allclose(
            np.where(underflows, theirs, ours), theirs, 1e-11, 1e-15, True, method
        )


@pytest.mark.parametrize("placed", [(), (0.25, 2.0), (0.25, -2.0)])
@pytest.mark.parametrize("name", ["gamma", "loggamma", "beta"])
def test_quantiles_are_scipys(name, placed, x64):
    q = np.array([-1, 0, 1e-9, 0.3, 1, 2, np.nan])[:, None]
    arguments = (q, *[A, 2.5][: 1 + (name == "beta")], *placed)
    for method in "ppf", "isf":
        assert_close(
            *(getattr(getattr(m, name), method)(*arguments) for m in (stats, scipy.stats)), 1e-11
        )


def test_a_quantile_takes_and_gives_logs(x64):
    assert_close(stats.logitbeta.ppf(-2e4, 2, 1, log=True), -1e4, 1e-13)
    assert_close(special.betainccinv(1, 2, -2e4, log=True, variate="log_x"), 1e4, 1e-13)
    assert_close(stats.gamma.isf(-1e300, 1, log=True), 1e300, 1e-13)
    with pytest.raises(ValueError, match="variate: "):
        special.gammaincinv(1.0, 0.5, variate="log")


def test_logitbeta_is_the_distribution_of_the_logit(x64):
    logit, a, b = np.array([-3, 0.2, 4]), 0.7, 2.5
    x = scipy.special.expit(logit)
    assert_close(
        stats.logitbeta.pdf(logit, a, b), scipy.stats.beta.pdf(x, a, b) * x * (1 - x), 1e-12
    )
    assert_close(stats.logitbeta.sf(logit, a, b), scipy.stats.beta.sf(x, a, b), 1e-12)
    assert_close(stats.logitbeta.logcdf(-1e4, 2, 1), -2e4, 1e-12)


@pytest.mark.parametrize(
    ("name", "method", "arguments"),
    [
        ("gamma", "logpdf", (1.5, 2.5, 0.25, 2.0)),
        ("gamma", "logsf", (1.5, 2.5, 0.25, 2.0)),
        ("dirichlet", "logpdf", (np.array([[0.2, 0.1], [0.5, 0.3]]), np.array([0.5, 2, 3]))),
    ],
)
def test_gradients_are_jaxs_where_it_has_them(name, method, arguments, x64):
    def run(module):
        function = getattr(getattr(module, name), method)
        return jax.jit(jax.value_and_grad(lambda given: function(*given).sum()))(arguments)

    assert_close(run(stats), run(jax.scipy.stats), 1e-10)


def test_points_at_the_ends_and_beyond_add_no_nan_to_a_gradient():
    x = jnp.array([-1, 0, 1.5, jnp.inf])

    def loss(parameters, x):
        return stats.gamma.cdf(x, parameters[0], scale=parameters[1]).sum()

    assert_same(jax.grad(loss)((0.5, 2.0), x), jax.grad(loss)((0.5, 2.0), x[2]))
    slopes = jax.grad(lambda x: stats.beta.logpdf(x, 2.0, 3.0).sum())(jnp.array([-1.0, 2.0]))
    assert not slopes.any()
    assert jax.jacfwd(stats.gamma.pdf, 1)(0.0, 3.0) == 0


def test_a_subnormal_x_counts():
    x, a = np.float32(1e-42), np.float32(0.1)
    assert_same(stats.gamma.cdf(x, a), specgrad.gammainc(a, x))


def test_entropies_are_scipys(x64):
    assert_close(stats.gamma.entropy(A[1:], 1, 3), scipy.stats.gamma.entropy(A[1:], 1, 3), 1e-13)
    assert_close(
        stats.beta.entropy(A[1:], 2, 1, 3), scipy.stats.beta.entropy(A[1:], 2, 1, 3), 1e-13
    )
    assert_close(stats.dirichlet.entropy(A[1:]), scipy.stats.dirichlet.entropy(A[1:]), 1e-13)


def test_divergences_are_the_librarys(x64):
    p, q, r, s = shapes(4, 2, 3, dtype=np.float64)
    assert_close(stats.gamma.kl(p, q, r, s), specgrad.gamma_kl(p, 1 / q, r, 1 / s), 1e-12)
    assert_same(stats.beta.kl(p, q, r, s), specgrad.beta_kl(p, q, r, s))
    assert_same(stats.dirichlet.kl(p, q[0]), specgrad.dirichlet_kl(p, q[0]))

    def by_formula(q):
        means = jax.scipy.special.digamma(p) - jax.scipy.special.digamma(p.sum(-1, keepdims=True))
        lgamma = jax.scipy.special.gammaln
        return (lgamma(q).sum() - lgamma(q.sum()) - (q * means).sum(-1)).sum()

    ours = jax.grad(lambda q: stats.dirichlet.kl(p, q).sum())(q[0])
    assert_close(ours, jax.jit(jax.grad(by_formula))(q[0]), 1e-11)


def test_a_dirichlets_components_lie_along_the_first_axis_unless_told(x64):
    alpha = np.array([0.5, 2, 3])
    x = np.array([[0.2, 0.3, 0.5], [0.1, 0.1, 0.8], [0.2, 0.3, 0.6], [-0.1, 0.6, 0.5]])
    expected = [*scipy.stats.dirichlet.logpdf(x[:2].T, alpha), -np.inf, -np.inf]
    assert_close(stats.dirichlet.logpdf(x.T, alpha), np.array(expected), 1e-13)
    assert_close(stats.dirichlet.logpdf(x, np.tile(alpha, (4, 1)), axis=-1), np.array(expected))
    of_logs = stats.logdirichlet.logpdf(np.log(x[:2]), alpha, axis=-1)
    assert_close(of_logs, expected[:2] + np.log(x[:2]).sum(-1), 1e-13)

    with pytest.raises(ValueError, match="alpha: "):
        stats.dirichlet.logpdf(x[:3], x[:3])
    with pytest.raises(ValueError, match="x: has 4 components"):
        stats.dirichlet.logpdf(x, alpha)
    with pytest.raises(ValueError, match="alpha: has no components"):
        stats.dirichlet.entropy(np.ones((2, 0)))


@pytest.mark.parametrize("dtype", [jnp.float16, jnp.bfloat16, jnp.float32])
def test_a_dirichlet_draw_is_on_the_simplex(dtype):
    alpha = shapes(1000, low=1e-3)
    x = random.dirichlet(jax.random.key(1), alpha, (100,), dtype)
    assert np.isfinite(stats.dirichlet.logpdf(x, alpha, axis=-1)).all()
