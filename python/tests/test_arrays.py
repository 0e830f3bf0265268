"""How NumPy arrays reach the library: dtypes, layouts, out= and refusals."""

import subprocess
import sys
import threading
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import specgrad


def misaligned(array):
    moved = np.empty(array.nbytes + 1, np.uint8)[1:].view(array.dtype).reshape(array.shape)
    moved[...] = array
    assert not moved.flags.aligned
    return moved


@pytest.mark.parametrize(
    ("x", "a", "dtype"),
    [
        (2, 3, np.float64),
        ([1, 2], 3.0, np.float64),
        (np.array([1, 2], np.int8), True, np.float64),
        (np.float32(2), 3.0, np.float32),
        (np.array([2], np.float16), 3, np.float16),
        (np.array([2], np.float32), np.array([3], np.int64), np.float64),
        (np.array([2], np.float16), np.array([3], np.float32), np.float32),
        (np.array([2], ">f4"), 3.0, np.float32),
    ],
)
def test_results_are_promoted_as_in_numpy(x, a, dtype):
    result = specgrad.gamma_grad(x, a)
    assert result.dtype == dtype
    assert isinstance(result, np.ndarray if np.ndim(x) else np.floating)
    exact = specgrad.gamma_grad(np.asarray(x, float), np.asarray(a, float))
    np.testing.assert_allclose(result, exact, rtol=np.finfo(dtype).eps)


def test_a_python_number_does_not_overflow_float16():
    assert np.isfinite(specgrad.beta_grad(np.float16(1e-4), 5, 1e5)[0])


@pytest.mark.parametrize(
    "lay_out",
    [
        lambda x: x[::-1, ::2],
        lambda x: x.T,
        lambda x: np.broadcast_to(x[0], x.shape),
        lambda x: x.reshape((2,) * 10),
        lambda x: x.reshape((2,) * 10).T,
        lambda x: x.reshape((2,) * 10)[::-1, ..., :1],
        lambda x: x[(None,) * 12],
    ],
)
def test_any_strides_are_read(lay_out, rng):
    x = lay_out(rng.uniform(0.1, 5, (32, 32)))
    result = specgrad.gamma_grad(x, 2.0)
    assert_array_equal(result, specgrad.gamma_grad(x.flatten(), 2.0).reshape(x.shape))


def test_a_strided_input_is_not_copied():
    x = np.ones((600, 600))[::-1, ::2].T
    out = np.empty_like(x)
    tracemalloc.start()
    specgrad.gamma_grad(x, 2.0, out=out)
    specgrad.dirichlet_backward(x, 2.0, x, out=out)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < x.nbytes / 4


def test_axes_that_do_not_merge_are_copied(rng):
    x = rng.uniform(0.1, 5, (3,) * 10)[(slice(2),) * 10]
    a = rng.uniform(0.1, 5, (2, 1) * 5)
    expected = specgrad.gamma_grad(x.flatten(), np.broadcast_to(a, x.shape).flatten())
    assert_array_equal(specgrad.gamma_grad(x, a).flatten(), expected)

    whole = np.zeros((3,) * 10)
    specgrad.gamma_grad(x, a, out=whole[(slice(2),) * 10])
    assert_array_equal(whole[whole != 0], expected)


def test_rows_survive_merging(rng):
    alpha = rng.uniform(0.1, 5, (2,) * 9 + (3,))
    x, grad = alpha / alpha.sum(-1, keepdims=True), np.arange(3)
    expected = specgrad.dirichlet_backward(x.reshape(-1, 3), alpha.reshape(-1, 3), grad)
    assert_array_equal(specgrad.dirichlet_backward(x, alpha, grad).reshape(-1, 3), expected)
    entropies = specgrad.dirichlet_entropy(alpha.reshape(-1, 3))
    assert_array_equal(specgrad.dirichlet_entropy(alpha).ravel(), entropies)
    assert_array_equal(specgrad.dirichlet_entropy(alpha[::-1])[::-1].ravel(), entropies)


def test_misaligned_arrays_work(rng):
    x = rng.normal(size=7)
    out = misaligned(np.zeros(7))
    assert specgrad.gelu(misaligned(x), out=out) is out
    assert_array_equal(out, specgrad.gelu(x))


def test_out_may_be_the_input_or_wider_or_larger(rng):
    x = rng.normal(size=5).astype(np.float32)
    wide = specgrad.tanh(x, out=np.empty((2, 5)))
    assert_array_equal(wide, [specgrad.tanh(x.astype(float))] * 2)
    expected = specgrad.tanh(x)
    assert specgrad.tanh(x, out=x) is x
    assert_array_equal(x, expected)


def test_out_of_several_results_is_a_tuple():
    out = np.empty(2)
    d_da, d_db = specgrad.beta_grad([0.2, 0.4], 2, 3, out=(None, out))
    assert d_db is out
    assert_array_equal((d_da, d_db), specgrad.beta_grad([0.2, 0.4], 2, 3))
    with pytest.raises(TypeError, match="tuple of 2"):
        specgrad.beta_grad([0.2, 0.4], 2, 3, out=out)


def test_empty_arrays_work():
    assert specgrad.gamma_grad(np.empty((0, 3)), [1, 2, 3]).shape == (0, 3)
    assert specgrad.relu(np.empty((0,) + (2,) * 9)).size == 0


def test_a_bad_value_is_nan_in_its_own_element():
    assert_array_equal(np.isnan(specgrad.gamma_grad([1, -1, 1], [1, 1, 0])), [False, True, True])


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda x: specgrad.softplus(x, beta=0), ValueError, "beta"),
        (lambda x: specgrad.activation("gleu", x), ValueError, "gleu"),
        (lambda x: specgrad.activation("relu\0", x), ValueError, "relu"),
        (lambda x: specgrad.relu(x[1:], out=x[:-1]), ValueError, "^y: .*x"),
        (lambda x: specgrad.relu(x, out=np.empty(3)), ValueError, "broadcast"),
        (lambda x: specgrad.gamma_grad(x, x[1:]), ValueError, "broadcast"),
        (lambda x: specgrad.relu(x, out=np.broadcast_to(x, x.shape)), ValueError, "read-only"),
        (lambda x: specgrad.relu(x, derivative=3), ValueError, "derivative"),
        (lambda x: specgrad.relu(x, out=x.astype(int)), TypeError, "int64"),
        (lambda x: specgrad.relu(x, out=list(x)), TypeError, "out"),
        (lambda x: specgrad.relu(x * 1j), TypeError, "complex"),
        (lambda x: specgrad.relu("1"), TypeError, "float64"),
        (lambda x: specgrad.relu(None), TypeError, "object"),
        (lambda x: specgrad.relu(x, 1.0), TypeError, "too many"),
        (lambda x: specgrad.elu(x, beta=1.0), TypeError, "no parameter 'beta'"),
    ],
)
def test_bad_calls_are_refused(call, error, message):
    x = -np.ones(4)
    with pytest.raises(error, match=message):
        call(x)
    assert_array_equal(x, -1)


def test_python_runs_during_a_call():
    """Another thread sees the output half written, which it could not if the GIL were held."""
    a = np.full(3_000_000, 2.5)
    out = np.zeros_like(a)
    worker = threading.Thread(
        target=specgrad.beta_grad, args=(0.3, a, a), kwargs={"out": (out, None)}
    )
    seen = set()
    worker.start()
    while worker.is_alive():
        seen.add(tuple(out[:: len(out) - 1] != 0))
    assert (True, False) in seen


def test_numpy_alone_is_imported():
    code = "import sys, specgrad; assert not {'torch', 'jax', 'scipy'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
