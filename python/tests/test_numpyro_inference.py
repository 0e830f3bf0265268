"""SVI and NUTS with specgrad.numpyro, at shapes so small that most draws are clamped."""

import gc

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
import pytest
from numpyro import handlers
from numpyro.distributions import kl_divergence
from numpyro.infer import Trace_ELBO, autoguide, init_to_sample
from numpyro.infer.util import potential_energy
from scipy import special

import sparse_dirichlet_numpyro as example
from specgrad import numpyro as ours
from specgrad.numpyro import _clamped

KEY = jax.random.key(1)
each_plain = pytest.mark.parametrize("name", ["Gamma", "Beta", "Dirichlet"])


def sparse(name, shape, **options):
    """Beta's draws are clamped at both ends."""
    shapes = shape * jnp.array([[[1.0, 2.0]], [[1.5, 1.0]]])
    arguments = [shapes] if "Dirichlet" in name else [shapes[..., 0], shapes[..., 1]]
    return getattr(ours, name)(*arguments, **options)


def test_a_sparse_dirichlet_reaches_its_posterior():
    assert example.distance(example.fit(ours.Dirichlet, KEY)) < 0.05


def test_nuts_recovers_a_sparse_posterior_in_logs():
    prior, counts = np.full(5, 0.02), np.array([5.0, 0, 2, 1, 0])
    chains = jax.lax.map(
        lambda key: example.sample_logs(prior, counts, key), jax.random.split(KEY, 4)
    )
    logs, alpha = np.concatenate(np.float64(chains)), prior + counts
    mean = special.digamma(alpha) - special.digamma(alpha.sum())
    deviation = np.sqrt(special.polygamma(1, alpha) - special.polygamma(1, alpha.sum()))
    assert np.abs((logs.mean(0) - mean) / deviation).max() < 0.2
    assert np.abs(np.log(logs.std(0) / deviation)).mean() < 0.1


@each_plain
def test_an_elbo_of_clamped_draws_is_their_kl_in_plates_and_under_masks(name):
    draws = 50_000
    mask = np.arange(draws) % 2 == 0

    def program(shape):
        with numpyro.plate("draws", draws), numpyro.plate("rows", 2), handlers.mask(mask=mask):
            numpyro.sample("x", sparse(name, shape))

    def sampled(shape):
        loss = Trace_ELBO().loss(KEY, {}, lambda: program(0.02), lambda: program(shape))
        return loss / mask.sum()

    def exact(shape):
        return kl_divergence(sparse(name, shape), sparse(name, 0.02)).sum()

    both = jax.jit(lambda shape: [jax.value_and_grad(f)(shape) for f in (sampled, exact)])
    np.testing.assert_allclose(*both(0.01), rtol=0.03)


@each_plain
def test_a_copy_of_a_clamped_draw_warns_and_names_the_log_form(name):
    p = sparse(name, 0.01, validate_args=True)
    x = p.sample(KEY, (50,))
    assert np.isfinite(p.log_prob(x)).all()
    with pytest.warns(RuntimeWarning, match=f"specgrad.numpyro.Log(it)?{name}"):
        p.log_prob(np.array(x))
    if name != "Dirichlet":  # the tails of draws are uniform, and those at a clamp would be equal
        assert len(np.unique(p.cdf(x))) == x.size


def test_kept_logs_go_with_their_samples():
    def density(shape):
        p = ours.Gamma(shape)
        return p.log_prob(p.sample(KEY))

    gc.collect()
    before = len(_clamped._by_identity)
    with jax.checking_leaks():
        jax.make_jaxpr(jax.vmap(jax.grad(density)))(np.ones(2))
    x = ours.Gamma(1.0).sample(KEY)
    gc.collect()
    assert len(_clamped._by_identity) == before + 1
    del x
    assert len(_clamped._by_identity) == before


def test_the_potential_of_a_dirichlet_holds_far_past_the_clamp():
    alpha, z = np.float32([0.01, 0.02, 0.5, 0.01]), np.float32([-5000, 300, 0])

    def potential(family, z):
        return potential_energy(lambda: numpyro.sample("x", family(alpha)), (), {}, {"x": z})

    graded, families = jax.value_and_grad(potential, 1), (ours.Dirichlet, ours.LogDirichlet)
    # In these coordinates, the components are independent LogitBetas.
    a, b, logits = alpha[:-1], alpha[:0:-1].cumsum()[::-1], z - np.log([3, 2, 1])
    exact = special.betaln(a, b) - a * special.log_expit(logits) - b * special.log_expit(-logits)
    for value, slopes in jax.jit(lambda z: [graded(family, z) for family in families])(z):
        assert value == pytest.approx(exact.sum(), rel=1e-4)
        np.testing.assert_allclose(slopes, (a + b) * special.expit(logits) - a, rtol=1e-4)


@pytest.mark.parametrize("name", ["Dirichlet", "LogDirichlet"])
def test_an_autoguide_starts_finite_from_a_sparse_draw(name):
    def model():
        numpyro.sample("x", getattr(ours, name)(np.full(20, 0.01), validate_args=True))

    @jax.jit
    def first_step(key):
        guide = autoguide.AutoNormal(model, init_loc_fn=init_to_sample)
        sites = handlers.trace(handlers.seed(guide, key)).get_trace().values()
        start = {site["name"]: site["value"] for site in sites if site["type"] == "param"}
        return jax.value_and_grad(lambda at: Trace_ELBO().loss(key, at, model, guide))(start)

    for seed in range(20):
        assert all(np.isfinite(x).all() for x in jax.tree.leaves(first_step(jax.random.key(seed))))
