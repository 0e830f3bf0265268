"""specgrad.jax.special and specgrad.jax.nn."""

import os
import subprocess
import sys

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import specgrad
from activations import CASES
from jax_support import assert_close, assert_same, shapes
from specgrad._catalogue import DEFAULTS
from specgrad.jax import nn, special

A, B = shapes(5, 1, low=0.3, high=5), shapes(3, low=0.3, high=5)
X = np.array([0.1, 0.5, 0.9], np.float32)
SPECIAL = {
    "gammaln": (A,),
    "digamma": (A,),
    "trigamma": (A,),
    "betaln": (A, B),
    "digamma_difference": (A, B),
    "gammainc": (A, X),
    "gammaincc": (A, X),
    "betainc": (A, B, X),
    "betaincc": (A, B, X),
    "gammaincinv": (A, X),
    "gammainccinv": (A, X),
    "betaincinv": (A, B, X),
    "betainccinv": (A, B, X),
}


@pytest.mark.parametrize("name", SPECIAL)
def test_a_special_function_has_numpys_bits_and_a_slope_in_every_argument(name, x64):
    ours, theirs = getattr(special, name), getattr(specgrad, name)
    assert_same(ours(*SPECIAL[name]), theirs(*SPECIAL[name]))

    arguments = [np.float64(argument) for argument in SPECIAL[name]]
    slopes = jax.jit(jax.grad(lambda arguments: ours(*arguments).sum()))(arguments)
    for i, argument in enumerate(arguments):
        step = 1e-6 * argument
        ends = [theirs(*arguments[:i], argument + s, *arguments[i + 1 :]) for s in (step, -step)]
        assert_close((np.asarray(slopes[i]) * step).sum(), (ends[0] - ends[1]).sum() / 2, 1e-6)


def test_the_log_of_a_tail_holds_where_the_tail_underflows():
    value, slope = jax.value_and_grad(lambda a: special.gammaincc(a, 500.0, log=True))(2.0)
    assert_close([value, slope], [np.log(501) - 500, 5.79382])


def test_gammaln_has_three_derivatives_and_no_fourth():
    function = special.gammaln
    for n in range(3):
        function = jax.grad(function)
        assert function(1.5) == special.polygamma(n, 1.5) == specgrad.polygamma(n, np.float32(1.5))
    with pytest.raises(NotImplementedError, match="past the third"):
        jax.grad(function)(1.5)
    with pytest.raises(ValueError, match="n: "):
        special.polygamma(3, 1.5)


def test_a_gradient_can_be_differentiated_in_its_upstream_gradient():
    def pulled(upstream):
        return jax.vjp(special.betaln, 2.0, 3.0)[1](upstream)[0]

    assert jax.grad(pulled)(0.0) == pulled(1.0)


@pytest.mark.parametrize("is_x64", [False, True])
def test_dtypes_are_promoted_as_in_jax(is_x64, request):
    if is_x64:
        request.getfixturevalue("x64")
    kinds = [np.float16, jnp.bfloat16, np.float32, np.float64, np.int8, np.int32, np.int64, bool]
    values = [2, 2.0, *(np.ones(2, kind) for kind in kinds)]
    for pair in [(a, b) for a in values for b in values[:5]]:
        ours, theirs = (jax.eval_shape(m.gammainc, *pair) for m in (special, jax.scipy.special))
        assert ours.dtype == theirs.dtype, pair
    assert (special.betaln(2, 3.0) * jnp.ones(2, jnp.bfloat16)).dtype == jnp.bfloat16
    with pytest.raises(TypeError, match="real"):
        special.gammaln(1j)


@pytest.mark.parametrize("dtype", [jnp.float16, jnp.bfloat16])
def test_a_16_bit_result_is_rounded_once(dtype):
    a = A.astype(dtype)
    function = jax.jit(jax.vmap(jax.value_and_grad(lambda a: special.betaln(a[0], 1e5))))
    assert_same(function(a), [result.astype(dtype) for result in function(np.float32(a))])


def test_many_axes_broadcast_and_empty_arrays_pass():
    a, x = shapes(2, 1, 3, 1, 2, 1, 1, 2, 1, 2), shapes(3, 3, 1, 1, 2, 1, 1, 2, 1)
    assert_same(special.gammainc(a, x), specgrad.gammainc(a, x))
    assert special.gammainc(np.ones((0, 1)), X).shape == (0, 3)
    with pytest.raises(ValueError, match="broadcast"):
        special.gammainc(np.ones(2), X)


def test_an_unused_element_adds_nothing():
    x = np.float32([0.5, 0.0, -1.0, np.nan])
    for function in nn.log, special.digamma, lambda x: special.gammainc(0.5, x):
        slopes = np.asarray(jax.jit(jax.grad(lambda x, f=function: f(x)[0]))(x))
        assert slopes[0] > 0
        assert not slopes[1:].any()
    assert_same(jax.jit(jax.hessian(lambda x: nn.log(x)[0]))(x), np.diag(np.float32([-4, 0, 0, 0])))
    assert jax.grad(lambda x: jnp.sqrt(nn.relu(x)))(-1.0) == 0


def with_derivatives(function, x):
    ones = jnp.ones_like(x)

    def slope(x):
        return jax.vjp(function, x)[1](ones)[0]

    return function(x), *jax.jvp(slope, (x,), (ones,))


def test_every_activation_has_numpys_bits_in_its_value_and_two_derivatives():
    x = np.float32([-9, -2.5, -0.7, 0, 0.3, 1.5, 4, np.nan])

    @jax.jit
    def run(x):
        return [with_derivatives(lambda x, c=c: nn.activation(c[0], x, **c[1]), x) for c in CASES]

    for (name, parameters), ours in zip(CASES, run(x), strict=True):
        theirs = [specgrad.activation(name, x, derivative=n, **parameters) for n in range(3)]
        np.testing.assert_array_equal(ours, theirs, f"{name} {parameters}")


def test_every_activation_is_there_by_name():
    assert set(DEFAULTS) < set(nn.__all__)
    assert all(callable(getattr(nn, name)) for name in nn.__all__)
    assert_same(nn.stanh(X, 2.0, b=3.0), specgrad.stanh(X, 2.0, 3.0))


def test_names_that_jax_has_mean_the_same(x64):
    names = [name for name in nn.__all__ if hasattr(jax.nn, name)]
    x = np.array([-21, -3.5, -0.7, 0.3, 1.5, 21])
    cases = [*((name, ()) for name in names), ("gelu", (False,))]
    cases += [(name, (p,)) for name in ("leaky_relu", "elu", "celu") for p in (0.3, np.abs(x))]

    def run(module, x):
        return [jax.jvp(lambda x, c=c: getattr(module, c[0])(x, *c[1]), (x,), (x,)) for c in cases]

    results = (jax.jit(run, static_argnums=0)(module, x) for module in (nn, jax.nn))
    assert len(names) >= 19
    for case, ours, theirs in zip(cases, *map(jax.device_get, results), strict=True):
        is_defined = ~np.isnan(theirs[0])
        for mine, other in zip(ours, theirs, strict=True):
            np.testing.assert_allclose(
                mine[is_defined], other[is_defined], 1e-11, 1e-13, True, case
            )


def test_a_third_derivative_of_an_activation_raises():
    with pytest.raises(NotImplementedError, match="no third derivative of tanh"):
        jax.grad(jax.grad(jax.grad(nn.tanh)))(0.5)


def test_a_bad_parameter_is_refused_while_tracing():
    with pytest.raises(ValueError, match="beta"):
        jax.eval_shape(lambda x: nn.softplus(x, beta=0.0), X)
    with pytest.raises(TypeError, match="beta: "):
        jax.grad(lambda beta: nn.swish(1.0, beta))(1.0)
    with pytest.raises(ValueError, match="name: "):
        nn.activation("unknown", X)


def test_subnormals_are_not_flushed_on_any_thread():
    code = """if True:
        import numpy as np, specgrad, specgrad.jax
        x = np.linspace(-103, -88, 2_000_000, dtype=np.float32)
        y = specgrad.exp(x)
        assert 0 < y.min() < y.max() < 2.0**-126
        assert np.array_equal(specgrad.jax.nn.exp(x), y)
        assert np.array_equal(specgrad.jax.nn.log(y), specgrad.log(y))
    """
    environment = {**os.environ, "OMP_NUM_THREADS": "2"}
    subprocess.run([sys.executable, "-c", code], env=environment, check=True)
