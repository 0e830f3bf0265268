"""Student's t, the counts, the truncated normal and von Mises in NumPy, JAX and NumPyro."""

import math

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
import pytest
import scipy.stats
from numpyro.infer import MCMC, NUTS

import specgrad
import specgrad.numpyro
from families import each
from further_families import (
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
from jax_support import assert_close, assert_same
from specgrad.jax import random, stats

KEY = jax.random.key(1)

# A name that SciPy has too, its parameters, and points.
AS_IN_SCIPY = {
    "t": ((2.5, 1.0, 2.0), [-40.0, 1, 3]),
    "truncnorm": ((-1.0, 2.0, 1.0, 2.0), [-2.0, 0, 4, 6]),
    "vonmises": ((2.0, 0.5), [-1.0, 0.5, 3]),
    "poisson": ((3.5, 1), [0.0, 1, 2.5, 12]),
    "nbinom": ((2.5, 0.3, 1), [0.0, 1, 2.5, 30]),
    "betabinom": ((9, 0.5, 2.0, 1), [0.0, 1, 2.5, 10, 11]),
}


def made(name, own=None, module=specgrad.numpyro):
    own = arguments(name) if own is None else own
    return class_in(module, name)(**own | _whole_total(name))


def _whole_total(name):
    return {"total_count": 30} if name == "DirichletMultinomial" else {}


@each(AS_IN_SCIPY)
def test_stats_are_scipys(name, x64):
    ours, theirs = getattr(stats, name), getattr(scipy.stats, name)
    parameters, x = AS_IN_SCIPY[name]
    at_points = ["logpdf", "pdf", "logpmf", "pmf", "cdf", "sf", "logcdf", "logsf"]
    calls = [(method, np.array(x)) for method in at_points] + [("ppf", 0.3), ("isf", 0.3)]
    calls = [call for call in calls if hasattr(ours, call[0])]
    assert len(calls) >= 2
    for method, first in calls:
        results = [getattr(space, method)(first, *parameters) for space in (ours, theirs)]
        assert_close(*results, rtol=1e-9)
    if hasattr(ours, "entropy"):
        assert_close(ours.entropy(*parameters), theirs.entropy(*parameters), rtol=1e-9)


def test_the_librarys_names_give_numpys_bits_and_derivatives():
    k = np.float32([0, 2.5, 40])
    for name, parameters in {"negative_binomial": (3, 0.5), "negative_binomial2": (3, 1e6)}.items():
        inputs, function = np.float32(parameters), getattr(specgrad, f"{name}_log_prob")

        def log_mass(first, second, name=name):
            return getattr(stats, name).logpmf(k, first, second, continued=True)

        assert_same(log_mass(*inputs), function(k, *inputs))
        assert_same(jax.jacfwd(log_mass, 1)(*inputs), specgrad.grad(function, k, *inputs)[2])
        assert_same(jax.hessian(log_mass)(*inputs), specgrad.hessian(function, k, *inputs)[1][1])

    x = np.float32(1000.001)
    assert_same(
        stats.truncated_normal.logsf(x, 0, 1, low=1000),
        specgrad.truncated_normal_cdf(x, 0, 1, 1000, upper=True, log=True),
    )
    alpha = np.float32([1, 2, 3])
    right = specgrad.dirichlet_multinomial_log_prob(k, alpha)
    assert_same(
        stats.dirichlet_multinomial.logpmf(k, alpha, np.array([42.5, 7])),
        np.float32([right, -np.inf]),
    )


@pytest.mark.parametrize(
    ("draw", "name", "parameters"),
    [
        (random.t, "student_t", [[0.5, 3, 1e6]]),
        (random.vonmises, "von_mises", [[0, 3, 1e6]]),
        (random.truncated_normal, "truncated_normal", [[-np.inf, 3, 1000], [0, 3.5, np.inf]]),
    ],
)
def test_draws_are_numpys_and_shard(draw, name, parameters):
    parameters, (low, high) = (
        np.float32(parameters),
        map(int, jax.random.bits(KEY, (2,), np.uint32)),
    )
    leading = [0, 1] if name == "truncated_normal" else []
    right = getattr(specgrad, f"{name}_sample")(
        *leading, *parameters, (4, 3), seed=0, offset=low + (high << 32)
    )
    assert_same(draw(KEY, *parameters, (4, 3)), right)

    mesh = jax.sharding.Mesh(jax.devices()[:2], ("rows",))
    rows = jax.NamedSharding(mesh, jax.sharding.PartitionSpec("rows"))
    sharded = [jax.device_put(np.tile(each, (4, 1)), rows) for each in parameters]
    assert_same(jax.jit(draw)(KEY, *sharded), right)
    assert draw(KEY, *parameters, dtype=jnp.bfloat16).dtype == jnp.bfloat16


def test_a_missing_derivative_of_a_draw_raises():
    with pytest.raises(NotImplementedError, match="second derivative"):
        jax.hessian(lambda df: random.t(KEY, df))(3.0)


@each(FAMILIES)
def test_numpyros_classes_agree_with_scipy(name, x64):
    d, x, peer = made(name), values(name), in_scipy(name)
    p = np.array([[1e-6], [0.3], [0.999]])

    @jax.jit
    def results(d):
        tails = [d.cdf(x), d.log_cdf(x), d.log_sf(x), d.icdf(p)] if name in WITH_TAILS else []
        return [d.log_prob(x), *tails]

    right = [peer.cdf(x), peer.logcdf(x), peer.logsf(x), peer.ppf(p)] if name in WITH_TAILS else []
    assert_close(results(d), [log_density(name, x), *right], rtol=1e-7)


@each([name for name in FAMILIES if name != "TruncatedNormal"])
def test_two_derivatives_are_numpyros(name, x64):
    own, x = arguments(name), values(name)
    if name in ("BetaBinomial", "DirichletMultinomial"):
        fixed = {"total_count": own.pop("total_count")}
    else:
        fixed = {}

    def results(module):
        def total(own):
            return made(name, own | fixed, module).log_prob(x).sum()

        d = made(name, own | fixed, module)
        return jax.jvp(jax.grad(total), (own,), (own,)), d.mean, d.variance

    # NumPyro 0.19 does not export NegativeBinomial.
    peer = numpyro.distributions
    peer = peer if class_in(peer, name) else peer.conjugate
    ours, theirs = jax.jit(lambda: [*map(results, (specgrad.numpyro, peer))])()
    assert_close(ours, theirs, rtol=1e-5, atol=1e-6)


@each(CONTINUOUS)
def test_numpyros_draws_pass_kolmogorov_smirnov_and_move_as_quantiles_do(name, x64):
    @jax.jit
    def results(own):
        x = made(name, own).expand((2, 3)).sample(KEY, (2000,)).reshape(-1, 3)
        p = made(name, own).cdf(made(name, own).sample(KEY, (5,)))
        of_draws = jax.grad(lambda own: made(name, own).rsample(KEY, (5,)).sum())(own)
        of_quantiles = jax.grad(lambda own: made(name, own).icdf(p).sum())(own)
        return x, of_draws, of_quantiles, made(name, own).entropy()

    x, *slopes, entropy = results(arguments(name))
    assert scipy.stats.kstest(in_scipy(name).cdf(x), "uniform").pvalue.min() > 1e-3
    assert_close(*slopes, rtol=1e-8, atol=1e-8)
    assert_close(entropy, -log_density(name, x).mean(0), rtol=0, atol=0.15)


def test_a_counts_quantile_inverts_its_steps_in_f32():
    for name in UNBOUNDED_COUNTS:
        d, k = made(name), np.float32(values(name))
        assert_same(d.icdf(d.cdf(k + 0.5)), k)
    ends = stats.poisson.ppf(np.float32([0, 1, 1.5, 0.5]), np.float32([3, 3, 3, -1]))
    assert_same(ends, np.float32([0, math.inf, math.nan, math.nan]))


def test_a_large_dispersion_keeps_its_slope():
    def log_mass(concentration):
        return specgrad.numpyro.NegativeBinomial2(2.5, concentration).log_prob(7)

    right = specgrad.grad(specgrad.negative_binomial2_log_prob, 7, 2.5, 1e6)[2]
    assert_close(jax.grad(log_mass)(1e6), right, rtol=1e-6)


def test_von_mises_draws_are_wrapped_and_their_tails_are_probabilities():
    d = specgrad.numpyro.VonMises(3.0, 1.0)
    x = d.sample(KEY, (4000,))
    assert d.support(x).all()
    assert scipy.stats.kstest(d.cdf(x), "uniform").pvalue > 1e-3
    ends = specgrad.numpyro.VonMises(0.0, 1.0).cdf(np.float32([-math.pi, math.pi]))
    assert_same(ends, np.float32([0, 1]))


def test_nuts_samples_intervals_with_any_ends():
    low, high = np.array([-np.inf, -np.inf, 1, 1]), np.array([np.inf, -2, np.inf, 2])
    d = specgrad.numpyro.TruncatedNormal(0.0, 1.0, low=low, high=high)
    chain = MCMC(
        NUTS(lambda: numpyro.sample("x", d)), num_warmup=300, num_samples=1500, progress_bar=False
    )
    chain.run(KEY)
    x = chain.get_samples()["x"]
    assert (abs(x.mean(0) - d.mean) < 0.2 * jnp.sqrt(d.variance)).all()
    assert_close(x.var(0), d.variance, rtol=0.3)
