"""specgrad.jax.random: the library's draws, and their pathwise derivatives."""

import inspect

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import specgrad
from jax_support import DRAWS, assert_close, assert_same, draw, draw_in_numpy, shapes
from specgrad.jax import random
from specgrad.jax._draws import _advanced


@pytest.fixture
def key():
    return jax.random.key(1)


@pytest.mark.parametrize("name", DRAWS)
def test_a_draw_is_the_librarys_at_the_keys_offset(name, key):
    a = shapes(4, 3, low=1e-3)
    assert_same(draw(name, key, a), draw_in_numpy(name, key, a))
    shape = (5, 4) if "dirichlet" in name else (5, 4, 3)
    assert_same(draw(name, key, a, shape), draw_in_numpy(name, key, a, shape))


@pytest.mark.parametrize("name", ["gamma", "loggamma", "beta", "dirichlet"])
def test_signatures_are_jaxs(name):
    ours, theirs = (inspect.signature(getattr(m, name)).parameters for m in (random, jax.random))
    assert list(ours)[: len(theirs)] == list(theirs)


def test_raw_keys_and_other_generators_work(key):
    assert_same(random.gamma(jax.random.PRNGKey(1), 2), random.gamma(key, 2))
    other = jax.random.key(1, impl="rbg")
    assert_same(random.gamma(other, 2), draw_in_numpy("gamma", other, np.float32(2)))


def test_the_dtype_is_the_one_asked_for(key, x64):
    a = shapes(50, low=1e-3)
    assert_same(random.gamma(key, a), draw_in_numpy("gamma", key, np.float64(a)))
    for dtype in np.float16, np.float32:
        assert_same(random.gamma(key, a, dtype=dtype), draw_in_numpy("gamma", key, a, dtype=dtype))
    x = np.asarray(random.beta(key, a, a, dtype=jnp.bfloat16))
    assert x.dtype == jnp.bfloat16
    assert 0 < x.min() < x.max() < 1


def test_many_axes_and_none_and_empty_arrays(key):
    shape = (2, 3, 1, 2, 1, 1, 2, 1, 2, 3)
    a = shapes(3, *[1] * 7, 3)
    flat = np.broadcast_to(a, shape).reshape(-1, 3)
    for name in "gamma", "dirichlet":
        x = draw(name, key, a, shape if name == "gamma" else shape[:-1])
        assert_same(x, draw_in_numpy(name, key, flat).reshape(shape))
    assert [jax.eval_shape(lambda s=s: random.gamma(key, 1, s)).shape for s in (None, 3)] == [
        (),
        (3,),
    ]
    for shape in (0, 3), (3, 0):
        assert random.dirichlet(key, np.ones(shape)).shape == shape
        assert jax.grad(lambda a, shape=shape: random.gamma(key, a, shape).sum())(1.0) == 0


def test_bad_arguments_are_refused(key):
    for error, match, call in [
        (ValueError, "dtype: ", lambda: random.gamma(key, 1.0, dtype=int)),
        (ValueError, "shape: ", lambda: random.gamma(key, np.ones((2, 3)), (3,))),
        (ValueError, "alpha: ", lambda: random.dirichlet(key, 1.0)),
        (ValueError, "method: ", lambda: random.beta(key, 1.0, 1.0, method="quick")),
        (ValueError, "single key", lambda: random.gamma(jax.random.split(key), 1.0)),
        (TypeError, "real", lambda: random.gamma(key, 1j)),
    ]:
        with pytest.raises(error, match=match):
            call()


def test_offsets_carry_into_the_high_word(rng):
    words = rng.integers(2**32, size=(3, 500), dtype=np.uint32)
    words[:, 0] = 2**32 - 1
    for stride in 1, 2**32 - 1, 0x123456789ABCD:
        low, high = map(np.uint64, jax.jit(_advanced, static_argnums=3)(*words, stride))
        wide = np.uint64(words)
        assert_same(low ^ np.uint32(wide[0] + wide[2] * np.uint64(stride)), 0 * low)
        assert list(high) == list((wide[0] + (wide[1] << 32) + wide[2] * np.uint64(stride)) >> 32)


@pytest.mark.parametrize("name", ["gamma", "logitbeta", "dirichlet"])
def test_vmap_equals_a_loop(name, key):
    keys, a = jax.random.split(key, 3), shapes(4, 2)
    one = jax.jit(lambda key, a: draw(name, key, a))
    looped = np.array([[one(key, a[:, j]) for j in range(2)] for key in keys])
    nested = jax.vmap(jax.vmap(one, (None, 1)), (0, None))
    assert_same(nested(keys, a), looped)


def test_gamma_and_beta_gradients_are_the_librarys(key):
    a, b = shapes(2, 200, low=1e-3)

    def slopes(function, *parameters):
        @jax.jit
        def run(*parameters):
            x, pull = jax.vjp(lambda *p: function(key, *p), *parameters)
            return x, pull(jnp.ones_like(x))

        return jax.device_get(run(*parameters))

    log_x, ours = slopes(random.loggamma, a)
    assert_same(ours, specgrad.gamma_log_grad(log_x, a))
    logit_x, ours = slopes(random.logitbeta, a, b)
    assert_same(ours, specgrad.beta_logit_grad(logit_x, a, b))
    x, ours = slopes(random.gamma, a + 1)
    assert_close(ours, specgrad.gamma_grad(x, a + 1))
    x, ours = slopes(random.beta, a + 2, b + 2)
    assert_close(ours, specgrad.beta_grad(x, a + 2, b + 2))


@pytest.mark.parametrize("length", [2, 7])
def test_dirichlet_gradients_are_the_librarys_in_both_modes(length, key, rng, x64):
    ranges = (0.5, 20), (1e-3, 0.1)
    alpha = np.vstack([shapes(40, length, low=a, high=b, dtype=np.float64) for a, b in ranges])
    g, t = rng.normal(size=(2, *alpha.shape))

    def both_modes(function):
        x, pull = jax.vjp(lambda alpha: function(key, alpha), alpha)
        return x, pull(g)[0], jax.jvp(lambda alpha: function(key, alpha), (alpha,), (t,))[1]

    results = np.array(
        jax.jit(lambda: [*map(both_modes, (random.logdirichlet, random.dirichlet))])()
    )
    log_x, x = results[:, 0]
    for (_, pulled, pushed), in_logs in zip(results, (g, g * x), strict=True):
        assert_close(pulled, specgrad.dirichlet_log_backward(log_x, alpha, in_logs), 1e-10, 1e-280)
        assert_close((pushed * g).sum(-1), (pulled * t).sum(-1), 1e-10, 1e-280)


def test_a_dirichlet_of_one_component_does_not_move(key):
    assert jax.grad(lambda alpha: random.dirichlet(key, alpha)[0])(jnp.ones(1)) == 0


@pytest.mark.parametrize("dtype", [jnp.bfloat16, jnp.float32])
@pytest.mark.parametrize("name", ["gamma", "dirichlet"])
def test_the_log_of_a_clamped_draw_has_the_gradient_of_the_true_log(name, dtype, key):
    a = np.full((200, 3), 0.005, np.float32)
    assert (draw_in_numpy(name, key, a) == 2.0**-100).mean() > 0.3

    def slope(logs_of):
        return jax.jit(jax.grad(lambda a: logs_of(a)[:, 0].sum()))(a)

    ours = slope(lambda a: jnp.log(jnp.float32(draw(name, key, a, dtype=dtype))))
    exact = slope(lambda a: draw(f"log{name}", key, a))
    assert_close(ours, exact, 0.02 if dtype == jnp.bfloat16 else 1e-5)


@pytest.mark.parametrize("name", ["gamma", "beta", "dirichlet"])
def test_a_vanishing_shape_has_a_finite_derivative_in_both_modes(name, key):
    a = jnp.array([1e-30, 1e-20, 1.0])
    jacobians = jax.jit(
        lambda a: [mode(lambda a: draw(name, key, a))(a) for mode in (jax.jacfwd, jax.jacrev)]
    )(a)
    assert np.isfinite(jacobians).all()
    assert_close(*jacobians, atol=1e-20)


@pytest.mark.parametrize("name", DRAWS)
def test_an_unused_bad_draw_adds_nothing_and_a_used_one_is_nan(name, key):
    a = jnp.array([[2.0, 3.0], [-1.0, 0.0]])
    pull = jax.jit(lambda g: jax.vjp(lambda a: draw(name, key, a), a)[1](g)[0])
    unused, used = (np.asarray(pull(np.float32(np.diag([1, g])))) for g in (0, 1))
    assert unused[0, 0] != 0
    assert_same(unused[1], np.zeros(2, np.float32))
    assert np.isnan(used[1, 1])


def test_the_gradient_of_a_mean_is_unbiased(key):
    alpha, count = np.array([0.05, 0.5, 2.0], np.float32), 200_000
    ours = jax.jit(jax.jacfwd(lambda alpha: random.dirichlet(key, alpha, (count,)).mean(0)))(alpha)
    assert_close(ours, (np.eye(3) - alpha[:, None] / alpha.sum()) / alpha.sum(), 0.03)
