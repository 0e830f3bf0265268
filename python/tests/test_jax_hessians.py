"""Second derivatives in specgrad.jax."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax.flatten_util import ravel_pytree

import specgrad
from jax_support import DRAWS, assert_close, draw
from specgrad import _native
from specgrad._catalogue import CALLS
from specgrad.jax import random, special, stats
from specgrad.jax._functions import graded

pytestmark = pytest.mark.usefixtures("x64")

GRADED = [
    name
    for name, call in CALLS.items()
    if call.kind in (_native.KIND_GRADED, _native.KIND_ROW_GRADED) and f"{name}_hessian" in CALLS
]


@pytest.fixture
def key():
    return jax.random.key(1)


def assert_is_slope_of_gradient(loss, arguments, rng):
    """The Hessian's product with a random vector, against central differences."""
    point, unravel = ravel_pytree(arguments)
    point, gradient = np.asarray(point), jax.grad(lambda point: loss(unravel(point)))
    step = 1e-6 * rng.uniform(0.5, 1, point.shape)
    run = jax.jit(lambda point: jax.jvp(gradient, (point,), (step,)))
    above, below = (np.asarray(run(point + s)[0]) for s in (step, -step))
    assert_close(run(point)[1], (above - below) / 2, 1e-6, 1e-13)


@pytest.mark.parametrize("name", GRADED)
def test_every_hessian_is_the_slope_of_its_gradient(name, rng):
    count = len(CALLS[name].inputs)
    # Each input exceeds the one before, and the last is shared by the rows.
    inputs = [rng.uniform(0.2, 0.3, (2, 3) if i < count - 1 else 3) + i for i in range(count)]
    if "high" in CALLS[name].inputs:
        inputs[-2] = -inputs[-2]

    def loss(inputs):
        return (graded(name, *inputs, tail=_native.SF) ** 2).sum()

    assert np.isfinite(jax.jit(loss)(inputs))
    assert_is_slope_of_gradient(loss, inputs, rng)


@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        (stats.logitbeta.logpdf, (0.5, 2.0, 3.0, 0.5, 2.0)),  # x is at the location
        (stats.gamma.pdf, (1.5, 2.0, 0.5, 2.0)),
        (stats.gamma.ppf, (0.3, 2.0, 0.5, 2.0)),
        (lambda *a: stats.loggamma.isf(*a, log=True), (-3.0, 2.0, 0.5, 2.0)),
    ],
)
def test_a_location_and_a_scale_have_second_derivatives(function, arguments, rng):
    assert_is_slope_of_gradient(lambda arguments: function(*arguments), arguments, rng)


def test_the_four_mixes_of_modes_agree(key):
    def loss(t):
        draws = random.beta(key, t, 2 * t) * random.dirichlet(key, jnp.stack([t, 1, t]))[0]
        return special.gammainc(t, draws)

    def forward(function):
        return lambda t: jax.jvp(function, (t,), (1.0,))[1]

    modes = forward, jax.grad
    first, *others = jax.jit(lambda t: [f(g(loss))(t) for f in modes for g in modes])(0.7)
    assert float(first) != 0
    assert_close(others, [first] * 3, 1e-11)


def test_a_second_derivative_passes_through_scan_vmap_and_a_checkpoint(key):
    keys = jax.random.split(key, 3)

    def one(key, a):
        return special.gammaincc(a, random.gamma(key, 2 * a), log=True)

    def scanned(a):
        return jax.lax.scan(lambda s, k: (s + jax.checkpoint(one)(k, a), None), 0.0, keys)[0]

    ours = jax.jit(jax.grad(jax.grad(scanned)))(1.5)
    assert_close(ours, jax.jit(jax.vmap(jax.hessian(one, 1), (0, None)))(keys, 1.5).sum(), 1e-12)


def test_hard_cases_have_mpmaths_values():
    def twice(function):
        return jax.jit(jax.grad(jax.grad(function)))

    for ours, right in [
        (special.gammaincinv(0.05, 0.25), 5.3156618899169803e-13),
        (special.gammaincinv(1e9, 1e-10), 9.9979884989312180e8),
        (special.gammainccinv(1e-8, 1e-9), 1.5001316667965396),
        (special.betaincinv(5.0, 1e5, 1e-100), 2.6051189825782070e-25),
        (special.betaincinv(1e9, 1e9, 1e-20), 4.9989644389074002e-1),
        (special.betainccinv(1e-6, 1e6, 1e-12), 1.1310771090392624e-5),
        (special.betainccinv(0.5, 1e9, 1e-200), 4.5688124613689225e-7),
        (jax.grad(stats.gamma.ppf, 1)(1e-10, 1e8), 9.9968193295783728e-1),
        (twice(lambda a: stats.gamma.cdf(0.5, a))(1e-8), -5.8675956468049429e-1),
        (twice(lambda a: stats.gamma.logsf(1e9, a))(1000.0), -1.0005001666666323e-3),
    ]:
        assert_close(ours, right, 1e-12)


def test_a_rows_greatest_component_does_not_swamp_the_others():
    alpha, x = np.array([1e9, 1e-8]), np.array([0.5, 0.5])

    def product(loss):
        return jax.jit(lambda a: jax.jvp(jax.grad(loss), (a,), (a * np.array([1, 3]),))[1])(alpha)

    ours = product(lambda alpha: stats.dirichlet.logpdf(x, alpha))
    assert_close(ours, product(lambda alpha: -special.betaln(*alpha)), 1e-12)


def closed_forms(p):
    """The first component's E[x^2] and E[log x]."""
    if len(p) == 1:
        return jnp.stack([p[0] * (p[0] + 1), special.digamma(p[0])])
    n = p.sum()
    return jnp.stack(
        [p[0] * (p[0] + 1) / (n * (n + 1)), special.digamma(p[0]) - special.digamma(n)]
    )


@pytest.mark.parametrize("length", [1, 2, 3], ids=["gamma", "beta", "dirichlet"])
def test_mean_second_derivatives_match_closed_forms(length, key):
    count, p = 5000, np.array([0.8, 2.5, 1.2][:length])

    def moments(p):
        if length == 3:
            x = random.dirichlet(key, p, (count,))[:, 0]
        else:
            x = (random.gamma, random.beta)[length - 1](key, *p, (count,))
        return jnp.stack([x**2, jnp.log(x)], -1)

    each = np.asarray(jax.jit(jax.jacfwd(jax.jacfwd(moments)))(p))
    right = np.asarray(jax.jit(jax.hessian(closed_forms))(p))
    error = each.std(0) / np.sqrt(count)
    assert (np.abs(each.mean(0) - right) < 4 * error).all()
    assert (error < 0.05 * np.abs(right).max((1, 2), keepdims=True)).all()


def test_a_draws_hessian_is_that_of_the_quantile_at_its_probability(key):
    def draws(a, b):
        return [
            *(function(key, a) for function in (random.loggamma, random.gamma)),
            *(function(key, a, b) for function in (random.logitbeta, random.beta)),
        ]

    @jax.jit
    def run(a, b):
        log_x, _, logit_x, _ = draws(a, b)
        p, q = stats.loggamma.cdf(log_x, a), stats.logitbeta.cdf(logit_x, a, b)

        def both(shift):
            shapes = a * (1 + shift[0]), b * (1 + shift[1])
            return draws(*shapes), [
                *(family.ppf(p, shapes[0]) for family in (stats.loggamma, stats.gamma)),
                *(family.ppf(q, *shapes) for family in (stats.logitbeta, stats.beta)),
            ]

        return jax.jacfwd(jax.jacfwd(both))(np.zeros(2))

    a, b = np.repeat([[0.7, 1e-3, 3e3, 0.02], [2.5, 2e-3, 1e3, 50]], 4, axis=1)
    assert_close(*run(a, b), 1e-8, 1e-290)


def test_a_dirichlets_second_derivative_is_the_slope_of_the_first_along_its_path(key, rng):
    alpha = np.repeat([[0.7, 2.5, 1.2, 9], [4e-4, 2e-4, 6e-4, 2e-4], [0.05, 30, 0.1, 1]], 4, axis=0)
    g, step = rng.normal(size=alpha.shape), 1e-7 * alpha * rng.normal(size=alpha.shape)

    def with_gradient(alpha):
        logs, pull = jax.vjp(lambda alpha: random.logdirichlet(key, alpha), alpha)
        return logs, pull(g)[0]

    (logs, _), (moved, ours) = jax.jit(lambda a: jax.jvp(with_gradient, (a,), (step,)))(alpha)
    logs, moved = np.asarray(logs), np.asarray(moved)
    ends = [specgrad.dirichlet_log_backward(logs + s * moved, alpha + s * step, g) for s in (1, -1)]
    assert (logs.max(-1) == 0).any()  # where the other components underflow
    assert_close(ours, (ends[0] - ends[1]) / 2, 1e-5)


@pytest.mark.parametrize("name", ["gamma", "beta", "dirichlet"])
def test_a_clamped_draw_does_not_bend(name, key):
    def slopes(a):
        return jax.grad(lambda a: draw(name, key, a, dtype=np.float32)[0])(a)

    a = np.float32([[1e-11, 1], [1e-30, 1]])
    bends = jax.jit(jax.vmap(lambda a: jax.jvp(slopes, (a,), (jnp.ones_like(a),))[1]))(a)
    assert np.abs(bends).max() < 1e-6


def test_an_unused_element_adds_nothing(key):
    x, q = np.array([0.5, 0, np.inf, np.nan]), np.array([0.5, 0, 1, np.nan])

    def loss(p, x, q, offsets):
        a, scale = p
        terms = stats.gamma.pdf(x, a, scale=scale) + stats.gamma.ppf(q, a, scale=scale)
        return (terms + random.dirichlet(key, offsets[:, None] + p)[:, 0])[0]

    p, offsets = np.array([0.5, 2.0]), np.array([0.0, 1, -9, np.nan])
    run = jax.jit(jax.jacrev(jax.grad(loss)))
    ours = run(p, x, q, offsets)
    assert np.isfinite(ours).all()
    assert_close(ours, run(p, *(np.full(4, v[0]) for v in (x, q, offsets))), 1e-13)


def test_a_third_derivative_raises(key):
    functions = [lambda a, name=name: draw(name, key, a)[0] for name in DRAWS]
    functions += [stats.dirichlet.entropy, lambda a: special.gammaincinv(a[0], 0.5)]
    for function in functions:
        with pytest.raises(NotImplementedError, match="no third derivative"):
            jax.eval_shape(jax.jacfwd(jax.hessian(function)), np.ones(2))


def test_a_call_without_a_hessian_says_so(monkeypatch):
    monkeypatch.delitem(CALLS, "lbeta_hessian")
    with pytest.raises(NotImplementedError, match="no second derivative of lbeta"):
        jax.eval_shape(jax.hessian(special.betaln), np.ones(7), 2.0)
