"""The NumPy functions behave as ufuncs do: with labels, masks, chunks, where= and dtype=."""

import itertools
import pickle
import subprocess
import sys

import dask.array as da
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special

import specgrad
from specgrad._catalogue import DEFAULTS

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

A = pd.Series([1.0, 2.0, 3.0], list("pqr"))
X = pd.Series([0.5, 0.25, 0.125], list("rqs"))
ROWS = np.array([[0.25, 0.25, 0.5], [0.125, 0.75, 0.125]])


def test_pandas_aligns_by_label_as_for_scipy():
    pd.testing.assert_series_equal(specgrad.gammainc(A, X), special.gammainc(A, X))
    frames = A.to_frame(), X.to_frame()
    pd.testing.assert_frame_equal(specgrad.betaln(*frames), special.betaln(*frames))
    d_da, d_db = specgrad.beta_grad(X, A, 2)
    assert (d_da["r"], d_db["r"]) == specgrad.beta_grad(0.5, 3, 2)


def test_a_series_lies_along_a_frames_columns():
    frame = pd.DataFrame(ROWS, columns=list("rqp"))
    result = specgrad.gammainc(A, frame)
    assert_array_equal(result[list("rqp")], specgrad.gammainc([3, 2, 1], ROWS))


def test_nullable_dtypes_keep_their_missing_values():
    result = specgrad.gammaln(pd.Series([3, None], dtype="Int64"))
    assert result[0] == specgrad.gammaln(3)
    assert result[1] is pd.NA


def test_xarray_broadcasts_by_name_as_for_scipy():
    a, x = xr.DataArray([1.0, 2.0], dims="group"), xr.DataArray([0.5, 0.25], dims="draw")
    xr.testing.assert_allclose(specgrad.gammainc(a, x), special.gammainc(a, x))
    assert [d.dims for d in specgrad.gammainc_grad(a, x)] == [("group", "draw")] * 2
    both = xr.Dataset({"a": a, "x": x})
    xr.testing.assert_allclose(specgrad.expit(both), special.expit(both))


def test_masks_are_joined():
    x = np.ma.masked_array([0.1, 0.2, 0.3], [True, False, False])
    a = np.ma.masked_array([1, 2, 3], [False, True, False])
    for result in (specgrad.gamma_grad(x, a), *specgrad.beta_grad(x, a, 2)):
        assert result.mask.tolist() == [True, True, False]
    assert specgrad.softplus(x, beta=2, derivative=1).mask.tolist() == [True, False, False]


def test_dask_stays_lazy_and_its_graph_reaches_another_process():
    x = np.float32([0.1, 0.2, 0.3, 0.4])
    lazy = [*specgrad.beta_grad(da.from_array(x, 2), 2, 1e5), specgrad.elu(da.from_array(-x), 2)]
    assert all(isinstance(result, da.Array) and result.dtype == np.float32 for result in lazy)
    code = (
        "import pickle, sys; print([r.compute().tolist() for r in pickle.load(sys.stdin.buffer)])"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], input=pickle.dumps(lazy))
    expected = [*specgrad.beta_grad(x, 2, 1e5), specgrad.elu(-x, 2)]
    assert printed.decode().strip() == str([result.tolist() for result in expected])
    with pytest.raises(ValueError, match="beta"):
        specgrad.softplus(lazy[0], beta=0)


@pytest.mark.parametrize("wrap", [pd.Series, pd.DataFrame, xr.DataArray, da.asarray, np.ma.array])
@pytest.mark.parametrize("dtype", [np.bool_, np.int8, np.int16, np.float16, np.float32])
def test_dtypes_are_those_of_a_plain_array(wrap, dtype):
    x = np.ones(2, dtype)
    result, expected = (np.asarray(specgrad.gamma_grad(v, 1e5)).ravel() for v in (wrap(x), x))
    assert result.dtype == expected.dtype == (dtype if x.dtype.kind == "f" else np.float64)
    assert_allclose(result, specgrad.gamma_grad(1, 1e5), rtol=1e-3)
    assert_array_equal(result, expected)


def test_rows_keep_their_labels():
    alpha = [3.0, 2.0, 1.0]
    values = specgrad.dirichlet_log_prob(ROWS, alpha)
    pulled = specgrad.dirichlet_backward(ROWS, alpha, [1, 0, 0])

    frame = pd.DataFrame(ROWS, ["first", "second"], list("rqp"))
    assert_allclose(specgrad.dirichlet_log_prob(frame, A)[frame.index], values, rtol=1e-14)
    upstream = pd.Series([1, 0, 0], frame.columns)
    assert_allclose(specgrad.dirichlet_backward(frame, A, upstream)[frame.columns], pulled)

    named = xr.DataArray(ROWS, {"draw": [7, 8], "k": list("rqp")})
    result = specgrad.dirichlet_log_prob(named, xr.DataArray(A, dims="k"))
    xr.testing.assert_allclose(result, xr.DataArray(values, {"draw": [7, 8]}))
    assert specgrad.dirichlet_backward(named.chunk(1), alpha, 1).dims == named.dims
    with pytest.raises(ValueError, match="one last dimension"):
        specgrad.dirichlet_log_prob(named.T, xr.DataArray(A, dims="k"))
    with pytest.raises(ValueError, match="components"):
        specgrad.dirichlet_log_prob(named, xr.DataArray(X, dims="k"))


def test_rows_keep_their_chunks_and_masks():
    lazy = specgrad.dirichlet_log_prob(da.from_array(np.float32(ROWS), 1), 2)
    assert isinstance(lazy, da.Array)
    assert_array_equal(
        lazy.compute(), specgrad.dirichlet_log_prob(np.float32(ROWS), 2), strict=True
    )

    masked = np.ma.masked_equal(ROWS, 0.75)
    assert specgrad.dirichlet_entropy(masked).tolist() == [
        specgrad.dirichlet_entropy(ROWS[0]),
        None,
    ]
    assert specgrad.dirichlet_backward(masked, 2, 1).mask.tolist() == [[False] * 3, [True] * 3]
    assert specgrad.dirichlet_entropy(masked[1]) is np.ma.masked


def test_where_leaves_the_rest_of_out():
    x, chosen = np.array([0.1, 0.2, 0.3]), np.array([True, False, True])
    out = specgrad.swish(x, 2.0, out=np.full(3, 7.0), where=chosen)
    assert_array_equal(out, np.where(chosen, specgrad.swish(x, 2.0), 7))
    outs = np.full(3, 7.0), np.full(3, 7.0)
    specgrad.gammainc_grad(2, x, out=outs, where=chosen)
    assert_array_equal(outs, np.where(chosen, specgrad.gammainc_grad(2, x), 7))


def test_dtype_rounds_the_result_and_never_an_input():
    x = np.array([1 + 1e-9])
    assert_array_equal(specgrad.log(x, dtype=np.float32), np.float32(np.log(x)), strict=True)
    narrow = np.float32([0.1])
    assert_array_equal(specgrad.log(narrow, dtype=float), specgrad.log(np.float64(narrow)))
    with pytest.raises(TypeError, match="int64"):
        specgrad.log(x, dtype=np.int64)


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_no_floating_point_warning_is_raised(dtype):
    x = np.array([-np.inf, -6e4, -1, 0, 1e-7, 0.5, 1, 6e4, np.inf, np.nan], dtype)
    with np.errstate(all="raise"):
        for name, order in itertools.product(DEFAULTS, range(3)):
            assert specgrad.activation(name, x, derivative=order).dtype == dtype
        for function in (specgrad.beta_log_prob, specgrad.betainc, specgrad.dirichlet_grad):
            assert function(x[:, None, None], x[:, None], x).dtype == dtype


@pytest.mark.parametrize(
    "types", list(itertools.product([int, float, np.float32, np.float64], repeat=2))
)
def test_scalars_give_what_arrays_do(types):
    a, x = (kind(value) for kind, value in zip(types, (2.1, 1.3), strict=True))
    arrays = [v if type(v) in (int, float) else np.array(v) for v in (a, x)]
    if arrays[0] is a and arrays[1] is x:
        arrays[0] = np.array(a)
    for function in (specgrad.gammainc, specgrad.gammainc_grad):
        assert repr(function(a, x)) == repr(function(*arrays))
    assert repr(specgrad.elu(-x, 0.1)) == repr(specgrad.elu(np.array(-x), 0.1))


def test_a_bad_parameter_leaves_a_buffered_out_alone():
    out = np.ones(3, ">f4")
    with pytest.raises(ValueError, match="beta"):
        specgrad.softplus(np.zeros(3, np.float32), beta=1e-60, out=out)
    assert_array_equal(out, 1)


def test_released_pickles_of_functions_open():
    assert pickle.loads(b"cspecgrad._special\ngammainc\n.") is specgrad.gammainc
    stored = b"ccopyreg\n_reconstructor\n(cspecgrad._activations\nActivation\n"
    stored += b"cbuiltins\nobject\nNtR(dV__name__\nVrelu6\nsb."
    assert pickle.loads(stored)(7.0) == 6
