"""What the tests of specgrad.jax share."""

import jax
import numpy as np

import specgrad
from specgrad.jax import random

# Each draw, with the NumPy function and options that give it, and its number of parameters.
DRAWS = {
    "gamma": (specgrad.gamma_sample, {}, 1),
    "loggamma": (specgrad.gamma_sample, {"log": True}, 1),
    "beta": (specgrad.beta_sample, {}, 2),
    "logitbeta": (specgrad.beta_sample, {"logit": True}, 2),
    "dirichlet": (specgrad.dirichlet_sample, {}, 1),
    "logdirichlet": (specgrad.dirichlet_sample, {"log": True}, 1),
}


def shapes(*shape, low=0.05, high=20, dtype=np.float32):
    logs = np.random.default_rng(shape).uniform(np.log(low), np.log(high), shape)
    return np.exp(logs).astype(dtype)


def draw(name, key, a, *rest, **options):
    """A Beta's second shape follows from its first."""
    return getattr(random, name)(key, *[a, 2 * a][: DRAWS[name][2]], *rest, **options)


def draw_in_numpy(name, key, a, size=None, **options):
    low, high = map(int, jax.random.bits(key, (2,), np.uint32))
    function, own, count = DRAWS[name]
    return function(*[a, 2 * a][:count], size, seed=0, offset=low + (high << 32), **own, **options)


def assert_same(actual, expected):
    """Bit for bit, in dtype and shape too, but for the payload of a NaN."""
    for ours, theirs in zip(jax.tree.leaves(actual), jax.tree.leaves(expected), strict=True):
        ours, theirs = np.asarray(ours), np.asarray(theirs)
        assert (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape)
        np.testing.assert_array_equal(ours.astype(np.float64), theirs.astype(np.float64))


def assert_close(actual, expected, rtol=1e-5, atol=0):
    for ours, theirs in zip(jax.tree.leaves(actual), jax.tree.leaves(expected), strict=True):
        assert np.shape(ours) == np.shape(theirs)
        np.testing.assert_allclose(np.float64(ours), np.float64(theirs), rtol, atol)
