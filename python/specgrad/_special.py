"""Special functions, on NumPy arrays. Names and the order of arguments are SciPy's."""

from numpy.typing import ArrayLike, DTypeLike

from specgrad._docstrings import with_common_parameters
from specgrad._dtypes import Array

# Pickles may name these by this module.
from specgrad._tails import (  # noqa: F401
    betainc,
    betainc_grad,
    betaincc,
    gammainc,
    gammainc_grad,
    gammaincc,
)
from specgrad._ufuncs import value_of

# Looked up once, since that would be a large share of a call on a scalar.
_lgamma = value_of("lgamma")
_digamma = value_of("digamma")
_trigamma = value_of("trigamma")
_tetragamma = value_of("tetragamma")
_lbeta = value_of("lbeta")


@with_common_parameters
def gammaln(
    x: ArrayLike,
    *,
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """The log of the absolute value of the gamma function. It is +inf at the poles.

    Parameters
    ----------
    x : array_like
        Any real number.

    Returns
    -------
    ndarray or scalar

    Notes
    -----
    It is within 2 ULP in float32, and 8 ULP in float64. Near its zeros at negative x the bound is
    absolute; see doc/accuracy.md.

    Examples
    --------
    >>> specgrad.gammaln([0.5, 10.0])
    array([ 0.57236494, 12.80182748])
    """
    return _lgamma(out, where, dtype, x)


@with_common_parameters
def digamma(
    x: ArrayLike,
    *,
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """The derivative of gammaln. It is NaN at negative whole numbers.

    Parameters
    ----------
    x : array_like
        Any real number.

    Returns
    -------
    ndarray or scalar

    Notes
    -----
    It is within 2 ULP in float32, and 8 ULP in float64. Near its zeros at negative x the bound is
    absolute; see doc/accuracy.md.

    Examples
    --------
    >>> specgrad.digamma([1.0, 10.0])
    array([-0.57721566,  2.25175259])
    """
    return _digamma(out, where, dtype, x)


@with_common_parameters
def trigamma(
    x: ArrayLike,
    *,
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """The derivative of digamma. It is +inf at the poles.

    Parameters
    ----------
    x : array_like
        Any real number.

    Returns
    -------
    ndarray or scalar

    Notes
    -----
    It is within 2 ULP in float32, and 8 ULP in float64.

    Examples
    --------
    >>> specgrad.trigamma([1.0, 10.0])
    array([1.64493407, 0.10516634])
    """
    return _trigamma(out, where, dtype, x)


@with_common_parameters
def polygamma(
    n: int,
    x: ArrayLike,
    *,
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """The n-th derivative of digamma.

    Parameters
    ----------
    n : {0, 1, 2}
    x : array_like
        Any real number.

    Returns
    -------
    ndarray or scalar

    Notes
    -----
    It is within 2 ULP in float32, and 8 ULP in float64. Near its zeros at negative x the bound is
    absolute; see doc/accuracy.md.

    Examples
    --------
    >>> specgrad.polygamma(2, [1.0, 10.0])
    array([-2.40411381, -0.01104983])
    """
    if n not in (0, 1, 2):
        raise ValueError(f"n: must be 0, 1 or 2, not {n!r}")
    return (_digamma, _trigamma, _tetragamma)[n](out, where, dtype, x)


@with_common_parameters
def betaln(
    a: ArrayLike,
    b: ArrayLike,
    *,
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """The log of the absolute value of the beta function, Gamma(a) Gamma(b) / Gamma(a + b).

    Parameters
    ----------
    a, b : array_like
        Any real numbers.

    Returns
    -------
    ndarray or scalar

    Notes
    -----
    For arguments from 1e-8 to 1e9 in size it is within 2 ULP in float32, and 8 ULP in float64.
    Where it crosses zero the bound is absolute; see doc/accuracy.md.

    Examples
    --------
    >>> specgrad.betaln([0.5, 1e9], 1e-3)
    array([6.90913993, 6.88645562])
    """
    return _lbeta(out, where, dtype, a, b)


@with_common_parameters
def digamma_difference(
    a: ArrayLike,
    b: ArrayLike,
    *,
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """digamma(a + b) - digamma(a), without cancellation.

    Parameters
    ----------
    a : array_like
        Positive and finite.
    b : array_like
        Finite, and at least 0.

    Returns
    -------
    ndarray or scalar

    Notes
    -----
    For arguments from 1e-8 to 1e9 in size it is within 2 ULP in float32, and 8 ULP in float64.

    Examples
    --------
    >>> specgrad.digamma_difference([1.0, 1e15], 1)
    array([1.e+00, 1.e-15])
    """
    return value_of("digamma_difference")(out, where, dtype, a, b)
