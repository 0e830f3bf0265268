"""The tails of Gamma and Beta, on NumPy arrays. Names and the order of arguments are SciPy's."""

from numpy.typing import ArrayLike, DTypeLike

from specgrad._catalogue import tail
from specgrad._docstrings import with_common_parameters
from specgrad._dtypes import Array
from specgrad._native import CDF, LOG_CDF, LOG_SF, SF
from specgrad._ufuncs import derivatives_of, value_of


@with_common_parameters
def gammainc(
    a: ArrayLike,
    x: ArrayLike,
    *,
    log: bool = False,
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """The probability that a Gamma(a, 1) draw lies below x.

    Parameters
    ----------
    a : array_like
        The shape, at least 0. As in SciPy, 0 and infinity give limits.
    x : array_like
        At least 0.
    log : bool, optional
        Gives the log of the probability, which holds where that underflows.

    Returns
    -------
    ndarray or scalar

    Notes
    -----
    For shapes from 1e-8 to 1e9 it is within 2 ULP in float32, and a relative 1e-13 in float64. In
    far tails that grows by a factor of up to 150; see doc/accuracy.md.

    Examples
    --------
    >>> specgrad.gammainc(2.5, [1.0, 40.0])
    array([0.15085496, 1.        ])
    """
    return value_of("gamma_cdf", LOG_CDF if log else CDF)(out, where, dtype, a, x)


@with_common_parameters
def gammaincc(
    a: ArrayLike,
    x: ArrayLike,
    *,
    log: bool = False,
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """The probability that a Gamma(a, 1) draw lies above x.

    Parameters
    ----------
    a : array_like
        The shape, at least 0. As in SciPy, 0 and infinity give limits.
    x : array_like
        At least 0.
    log : bool, optional
        Gives the log of the probability, which holds where that underflows.

    Returns
    -------
    ndarray or scalar

    Notes
    -----
    For shapes from 1e-8 to 1e9 it is within 2 ULP in float32, and a relative 1e-13 in float64. In
    far tails that grows by a factor of up to 150; see doc/accuracy.md.

    Examples
    --------
    >>> specgrad.gammaincc(2.5, [1.0, 40.0], log=True)
    array([ -0.16352528, -34.71410346])
    """
    return value_of("gamma_cdf", LOG_SF if log else SF)(out, where, dtype, a, x)


@with_common_parameters
def gammainc_grad(
    a: ArrayLike,
    x: ArrayLike,
    *,
    upper: bool = False,
    log: bool = False,
    out: tuple[Array | None, Array | None] | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> tuple[Array, ...]:
    """The partial derivatives of gammainc, in each of its arguments.

    Parameters
    ----------
    a : array_like
        The shape, at least 0. As in SciPy, 0 and infinity give limits.
    x : array_like
        At least 0.
    upper : bool, optional
        Gives those of gammaincc.
    log : bool, optional
        Gives those of the log.

    Returns
    -------
    d_da, d_dx : ndarray or scalar

    Notes
    -----
    For shapes from 1e-8 to 1e9 it is within 2 ULP in float32, and a relative 1e-13 in float64. In
    far tails that grows by a factor of up to 150; see doc/accuracy.md.

    Examples
    --------
    >>> specgrad.gammainc_grad(2.5, [0.25])
    (array([-0.01977384]), array([0.07323188]))
    """
    return derivatives_of("gamma_cdf", tail(upper, log))(out, where, dtype, a, x)


@with_common_parameters
def betainc(
    a: ArrayLike,
    b: ArrayLike,
    x: ArrayLike,
    *,
    log: bool = False,
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """The probability that a Beta(a, b) draw lies below x.

    Parameters
    ----------
    a, b : array_like
        The shapes, at least 0. As in SciPy, 0 and infinity give limits.
    x : array_like
        From 0 to 1.
    log : bool, optional
        Gives the log of the probability, which holds where that underflows.

    Returns
    -------
    ndarray or scalar

    Notes
    -----
    For shapes from 1e-8 to 1e9 it is within 2 ULP in float32, and a relative 1e-13 in float64. In
    far tails that grows by a factor of up to 150; see doc/accuracy.md.

    Examples
    --------
    >>> specgrad.betainc(2, 30, [0.1, 0.9])
    array([0.83043537, 1.        ])
    """
    return value_of("beta_cdf", LOG_CDF if log else CDF)(out, where, dtype, a, b, x)


@with_common_parameters
def betaincc(
    a: ArrayLike,
    b: ArrayLike,
    x: ArrayLike,
    *,
    log: bool = False,
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """The probability that a Beta(a, b) draw lies above x.

    Parameters
    ----------
    a, b : array_like
        The shapes, at least 0. As in SciPy, 0 and infinity give limits.
    x : array_like
        From 0 to 1.
    log : bool, optional
        Gives the log of the probability, which holds where that underflows.

    Returns
    -------
    ndarray or scalar

    Notes
    -----
    For shapes from 1e-8 to 1e9 it is within 2 ULP in float32, and a relative 1e-13 in float64. In
    far tails that grows by a factor of up to 150; see doc/accuracy.md.

    Examples
    --------
    >>> specgrad.betaincc(2, 30, [0.1, 0.9], log=True)
    array([ -1.77452111, -65.74534828])
    """
    return value_of("beta_cdf", LOG_SF if log else SF)(out, where, dtype, a, b, x)


@with_common_parameters
def betainc_grad(
    a: ArrayLike,
    b: ArrayLike,
    x: ArrayLike,
    *,
    upper: bool = False,
    log: bool = False,
    out: tuple[Array | None, Array | None, Array | None] | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> tuple[Array, ...]:
    """The partial derivatives of betainc, in each of its arguments.

    Parameters
    ----------
    a, b : array_like
        The shapes, at least 0. As in SciPy, 0 and infinity give limits.
    x : array_like
        From 0 to 1.
    upper : bool, optional
        Gives those of betaincc.
    log : bool, optional
        Gives those of the log.

    Returns
    -------
    d_da, d_db, d_dx : ndarray or scalar

    Notes
    -----
    For shapes from 1e-8 to 1e9 it is within 2 ULP in float32, and a relative 1e-13 in float64. In
    far tails that grows by a factor of up to 150; see doc/accuracy.md.

    Examples
    --------
    >>> specgrad.betainc_grad(2, 30, [0.25])
    (array([-0.00263639]), array([0.00039204]), array([0.05536045]))
    """
    return derivatives_of("beta_cdf", tail(upper, log))(out, where, dtype, a, b, x)
