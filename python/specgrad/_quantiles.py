"""The quantiles of Gamma and Beta, on NumPy arrays. Names and orders are SciPy's."""

from numpy.typing import ArrayLike, DTypeLike

from specgrad._catalogue import Variate, tail, variate_named
from specgrad._docstrings import with_common_parameters
from specgrad._dtypes import Array
from specgrad._ufuncs import value_of


@with_common_parameters
def gammaincinv(
    a: ArrayLike,
    y: ArrayLike,
    *,
    log: bool = False,
    variate: Variate = "x",
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """The x that a Gamma(a, 1) draw lies below with probability y.

    Parameters
    ----------
    a : array_like
        The shape. Positive and finite.
    y : array_like
        From 0 to 1. The ends give those of the support.
    log : bool, optional
        Says that y holds the log of the probability.
    variate : {"x", "log_x"}, optional
        With "log_x" the result is the log of x, which holds where x underflows.

    Returns
    -------
    ndarray or scalar

    Notes
    -----
    For shapes from 1e-8 to 1e9 it is within 2 ULP in float32, and a relative 5e-14 in float64. The
    latter grows by the size of the log of x, if that is above 1; see
    doc/accuracy.md.

    Examples
    --------
    >>> specgrad.gammaincinv(2.5, [0.025, 0.975])
    array([0.41560581, 6.416251  ])
    """
    quantile = value_of("gamma_quantile", tail(False, log), variate_named(variate))
    return quantile(out, where, dtype, a, y)


@with_common_parameters
def gammainccinv(
    a: ArrayLike,
    y: ArrayLike,
    *,
    log: bool = False,
    variate: Variate = "x",
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """The x that a Gamma(a, 1) draw lies above with probability y.

    Parameters
    ----------
    a : array_like
        The shape. Positive and finite.
    y : array_like
        From 0 to 1. The ends give those of the support.
    log : bool, optional
        Says that y holds the log of the probability.
    variate : {"x", "log_x"}, optional
        With "log_x" the result is the log of x, which holds where x underflows.

    Returns
    -------
    ndarray or scalar

    Notes
    -----
    For shapes from 1e-8 to 1e9 it is within 2 ULP in float32, and a relative 5e-14 in float64. The
    latter grows by the size of the log of x, if that is above 1; see
    doc/accuracy.md.

    Examples
    --------
    >>> specgrad.gammainccinv(2.5, [-1.0, -1000.0], log=True)
    array([   2.70516182, 1010.09349904])
    """
    quantile = value_of("gamma_quantile", tail(True, log), variate_named(variate))
    return quantile(out, where, dtype, a, y)


@with_common_parameters
def betaincinv(
    a: ArrayLike,
    b: ArrayLike,
    y: ArrayLike,
    *,
    log: bool = False,
    variate: Variate = "x",
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """The x that a Beta(a, b) draw lies below with probability y.

    Parameters
    ----------
    a, b : array_like
        The shapes. Positive and finite.
    y : array_like
        From 0 to 1. The ends give those of the support.
    log : bool, optional
        Says that y holds the log of the probability.
    variate : {"x", "log_x"}, optional
        With "log_x" the result is the logit of x, which holds where x rounds to 0 or 1.

    Returns
    -------
    ndarray or scalar

    Notes
    -----
    For shapes from 1e-8 to 1e9 it is within 2 ULP in float32, and a relative 5e-14 in float64. The
    latter grows by the size of the logit of x, if that is above 1; see
    doc/accuracy.md.

    Examples
    --------
    >>> specgrad.betaincinv(0.001, 5, [0.1, 0.9], variate="log_x")
    array([-2304.66771491,  -107.44313758])
    """
    quantile = value_of("beta_quantile", tail(False, log), variate_named(variate))
    return quantile(out, where, dtype, a, b, y)


@with_common_parameters
def betainccinv(
    a: ArrayLike,
    b: ArrayLike,
    y: ArrayLike,
    *,
    log: bool = False,
    variate: Variate = "x",
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """The x that a Beta(a, b) draw lies above with probability y.

    Parameters
    ----------
    a, b : array_like
        The shapes. Positive and finite.
    y : array_like
        From 0 to 1. The ends give those of the support.
    log : bool, optional
        Says that y holds the log of the probability.
    variate : {"x", "log_x"}, optional
        With "log_x" the result is the logit of x, which holds where x rounds to 0 or 1.

    Returns
    -------
    ndarray or scalar

    Notes
    -----
    For shapes from 1e-8 to 1e9 it is within 2 ULP in float32, and a relative 5e-14 in float64. The
    latter grows by the size of the logit of x, if that is above 1; see
    doc/accuracy.md.

    Examples
    --------
    >>> specgrad.betainccinv(2, 30, [0.5, 1e-30])
    array([0.05355205, 0.91054621])
    """
    quantile = value_of("beta_quantile", tail(True, log), variate_named(variate))
    return quantile(out, where, dtype, a, b, y)
