"""The first and second derivatives of the NumPy functions, which the library has beside them."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from specgrad import _dtypes, _native
from specgrad._arrays import along_rows
from specgrad._catalogue import CALLS, place_of_pair
from specgrad._docstrings import with_common_parameters
from specgrad._dtypes import Array
from specgrad._ufuncs import Posed, derivatives_of, hessian_of

Matrix: TypeAlias = tuple[tuple[Array, ...], ...]


def _posed(function: Callable[..., Any], arguments: Sequence[Any], options: Any) -> Posed:
    name = getattr(function, "__name__", repr(function))
    if "out" in options:
        raise TypeError("out: derivatives are always new arrays")
    if getattr(function, "__module__", None) == "specgrad" and "_sample" not in name:
        posed: Posed = function(*arguments, **options, out=Posed)
        kind = CALLS[posed.name].kind if posed.name in CALLS else None
        if kind in (_native.KIND_GRADED, _native.KIND_ROW_GRADED):
            return posed
    raise TypeError(
        f"function: {name} is none of specgrad's tails, quantiles, densities, entropies or "
        "divergences, nor betaln or digamma_difference"
    )


def _symmetric(pairs: Sequence[Array], inputs: int) -> Matrix:
    return tuple(
        tuple(pairs[place_of_pair(i, j, inputs)] for j in range(inputs)) for i in range(inputs)
    )


def _blocks(name: str, posed: Posed, dtype: DTypeLike | None) -> list[Array]:
    """A matrix over the components, for each pair of inputs."""
    if not all(
        type(operand) is np.ndarray or np.isscalar(operand)
        for operand in map(_dtypes.as_operand, posed.inputs)
    ):
        raise TypeError("a Hessian along rows takes plain arrays: its two axes cannot share labels")
    parts = [
        along_rows(name, posed.inputs, None, dtype, posed.variate, output)[..., None]
        for output in range(len(CALLS[name].outputs))
    ]
    is_diagonal = np.eye(parts[0].shape[-2], dtype=bool)
    return [np.where(is_diagonal, *pair) for pair in zip(parts[::2], parts[1::2], strict=True)]


def grad(function: Callable[..., Array], *arguments: Any, **options: Any) -> tuple[Array, ...]:
    """The partial derivatives of one of specgrad's functions, in each of its array arguments.

    Parameters
    ----------
    function : callable
        A tail, quantile, density, mass, entropy, moment or divergence; or betaln or
        digamma_difference.
    *arguments, **options
        What `function` takes, but for `out`.

    Returns
    -------
    tuple of ndarray
        One for each argument, in the function's order, with the shape that they broadcast to.

    Notes
    -----
    Each has the function's own bound, but a quantile's are within a relative 1e-12 in float64; see
    doc/accuracy.md.

    Examples
    --------
    >>> specgrad.grad(specgrad.gammaincinv, 2.5, [0.975])
    (array([1.6490653]), array([50.03300472]))
    """
    name, tail, variate, inputs = _posed(function, arguments, options)
    dtype = options.get("dtype")
    if CALLS[name].kind == _native.KIND_ROW_GRADED:
        outputs = range(1, len(CALLS[name].outputs))
        return tuple(along_rows(name, inputs, None, dtype, variate, i) for i in outputs)
    slopes = derivatives_of(name, tail, variate)(None, options.get("where", True), dtype, *inputs)
    return slopes if len(inputs) > 1 else (slopes,)  # type: ignore[return-value]


def hessian(function: Callable[..., Array], *arguments: Any, **options: Any) -> Matrix:
    """The second derivatives of one of specgrad's functions, in each pair of its array arguments.

    Parameters
    ----------
    function : callable
        As for `grad`. One that has no second derivatives raises NotImplementedError.
    *arguments, **options
        What `function` takes, but for `out`.

    Returns
    -------
    tuple of tuples of ndarray
        Entry [i][j] is the derivative in arguments i and j. For a function along rows it has one
        more axis, and [..., k, l] is in component k of the first and l of the second.

    Notes
    -----
    For shapes from 1e-8 to 1e9 it is within 2 ULP in float32, and a relative 1e-12 in float64.
    Where it crosses zero the bound is absolute; see doc/accuracy.md.

    Examples
    --------
    >>> specgrad.hessian(specgrad.gammaincc, 2.5, [40.0], log=True)[0]
    (array([-0.48974948]), array([0.02436133]))
    """
    posed = _posed(function, arguments, options)
    name, dtype = f"{posed.name}_hessian", options.get("dtype")
    if name not in CALLS:
        raise NotImplementedError(f"specgrad has no second derivatives of {function.__name__}")
    if CALLS[name].kind == _native.KIND_ROW_HESSIAN:
        return _symmetric(_blocks(name, posed, dtype), len(posed.inputs))
    pairs = hessian_of(name, posed.tail, posed.variate)
    return _symmetric(
        pairs(None, options.get("where", True), dtype, *posed.inputs), len(posed.inputs)
    )


def _of_path(name: str, log: bool, where: Any, dtype: Any, *inputs: ArrayLike) -> Matrix:
    pairs = hessian_of(name, _native.CDF, _native.LOG_X if log else _native.X)
    return _symmetric(pairs(None, where, dtype, *inputs), len(inputs))


@with_common_parameters
def gamma_sample_hessian(
    x: ArrayLike,
    a: ArrayLike,
    *,
    log: bool = False,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Matrix:
    """Second derivatives of a Gamma(a, 1) draw at x, as it moves with a at a fixed probability.

    Parameters
    ----------
    x : array_like
        The draw, at least 0.
    a : array_like
        The shape. Positive and finite.
    log : bool, optional
        Says that x holds the log of the draw, and gives the derivatives of that.

    Returns
    -------
    tuple of tuples of ndarray
        In (x, a), as from `hessian`. Entry [1][1] is d2x/da2 along the draw's path, and [0][1] the
        slope of `gamma_grad` in x.

    Notes
    -----
    For shapes from 1e-8 to 1e9 it is within 2 ULP in float32, and a relative 1e-12 in float64.
    Where it crosses zero the bound is absolute; see doc/accuracy.md.

    Examples
    --------
    >>> specgrad.gamma_sample_hessian([0.5, 4.0], 2.5)[1][1]
    array([ 0.11347767, -0.07566057])
    """
    return _of_path("gamma_sample_hessian", log, where, dtype, x, a)


@with_common_parameters
def beta_sample_hessian(
    x: ArrayLike,
    a: ArrayLike,
    b: ArrayLike,
    *,
    logit: bool = False,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Matrix:
    """Second derivatives of a Beta(a, b) draw at x, as it moves with them at a fixed probability.

    Parameters
    ----------
    x : array_like
        The draw, from 0 to 1.
    a, b : array_like
        The shapes. Positive and finite.
    logit : bool, optional
        Says that x holds the logit of the draw, and gives the derivatives of that.

    Returns
    -------
    tuple of tuples of ndarray
        In (x, a, b), as from `hessian`. Those in two shapes are along the draw's path, and the
        first row has the slopes of `beta_grad` in x.

    Notes
    -----
    For shapes from 1e-8 to 1e9 it is within 2 ULP in float32, and a relative 1e-12 in float64.
    Where it crosses zero the bound is absolute; see doc/accuracy.md.

    Examples
    --------
    >>> specgrad.beta_sample_hessian([0.2, 0.7], 2, 3)[1][2]
    array([-0.02304424,  0.01531715])
    """
    return _of_path("beta_sample_hessian", logit, where, dtype, x, a, b)
