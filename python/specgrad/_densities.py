"""Log densities, entropies and KL divergences, on NumPy arrays. Names and orders are those of C."""

from numpy.typing import ArrayLike, DTypeLike

from specgrad._arrays import along_rows
from specgrad._catalogue import Variate, variate_named
from specgrad._docstrings import with_common_parameters
from specgrad._dtypes import Array
from specgrad._native import CDF
from specgrad._ufuncs import value_of


@with_common_parameters
def gamma_log_prob(
    x: ArrayLike,
    a: ArrayLike,
    rate: ArrayLike = 1,
    *,
    variate: Variate = "x",
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """The log of Gamma's density, rate^a x^(a - 1) e^(-rate x) / Gamma(a).

    Parameters
    ----------
    x : array_like
        The draw, at least 0. The ends give limits.
    a, rate : array_like
        The shape and the rate. Positive and finite.
    variate : {"x", "x_from_log", "log_x"}, optional
        With "x_from_log", x holds the log of the draw, and the density is still that of the draw.
        With "log_x" it holds the log, and the density is that of the log.

    Returns
    -------
    ndarray or scalar

    Notes
    -----
    For shapes from 1e-8 to 1e9 it is within 2 ULP in float32, and a relative 1e-13 in float64.
    Where it crosses zero the bound is absolute; see doc/accuracy.md.

    Examples
    --------
    >>> specgrad.gamma_log_prob([0.5, 2.0], 3, 2)
    array([-1.        , -1.22741128])
    """
    return value_of("gamma_log_prob", CDF, variate_named(variate))(out, where, dtype, x, a, rate)


@with_common_parameters
def beta_log_prob(
    x: ArrayLike,
    a: ArrayLike,
    b: ArrayLike,
    *,
    variate: Variate = "x",
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """The log of Beta's density, x^(a - 1) (1 - x)^(b - 1) / B(a, b).

    Parameters
    ----------
    x : array_like
        The draw, from 0 to 1. The ends give limits.
    a, b : array_like
        The shapes. Positive and finite.
    variate : {"x", "x_from_log", "log_x"}, optional
        With "x_from_log", x holds the logit of the draw, and the density is still that of the draw.
        With "log_x" it holds the logit, and the density is that of the logit.

    Returns
    -------
    ndarray or scalar

    Notes
    -----
    For shapes from 1e-8 to 1e9 it is within 2 ULP in float32, and a relative 1e-13 in float64.
    Where it crosses zero the bound is absolute; see doc/accuracy.md.

    Examples
    --------
    >>> specgrad.beta_log_prob([0.25, 0.2501], 1e8, 3e8)
    array([ 9.82153724, -0.84350038])
    """
    return value_of("beta_log_prob", CDF, variate_named(variate))(out, where, dtype, x, a, b)


@with_common_parameters
def dirichlet_log_prob(
    x: ArrayLike,
    alpha: ArrayLike,
    *,
    variate: Variate = "x",
    out: Array | None = None,
    dtype: DTypeLike | None = None,
) -> Array:
    """The log of Dirichlet's density along the last axis: sum((alpha - 1) log x) - log B(alpha).

    Parameters
    ----------
    x : array_like
        The draws, each from 0 to 1. They are not normalised, nor is their sum checked.
    alpha : array_like
        The concentrations. Positive and finite.
    variate : {"x", "x_from_log", "log_x"}, optional
        With "x_from_log", x holds the log of the draw, and the density is still that of the draw.
        With "log_x" it holds the log, and the density is that of the logs of the ratios to any one
        component.

    Returns
    -------
    ndarray or scalar
        One value for each row.

    Notes
    -----
    For shapes from 1e-8 to 1e9 it is within 2 ULP in float32, and a relative 1e-13 in float64.
    Where it crosses zero the bound is absolute; see doc/accuracy.md. A bad value
    makes its row NaN.

    Examples
    --------
    >>> specgrad.dirichlet_log_prob([[0.2, 0.8], [0.5, 0.5]], [2, 3])
    array([0.42918163, 0.40546511])
    """
    return along_rows("dirichlet_log_prob", [x, alpha], out, dtype, variate_named(variate))


@with_common_parameters
def gamma_entropy(
    a: ArrayLike,
    rate: ArrayLike = 1,
    *,
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """The entropy of Gamma(a, rate), in nats.

    Parameters
    ----------
    a, rate : array_like
        The shape and the rate. Positive and finite.

    Returns
    -------
    ndarray or scalar

    Notes
    -----
    For shapes from 1e-8 to 1e9 it is within 2 ULP in float32, and a relative 1e-13 in float64.
    Where it crosses zero the bound is absolute; see doc/accuracy.md.

    Examples
    --------
    >>> specgrad.gamma_entropy([1.0, 1e9], 2)
    array([ 0.30685282, 11.08742427])
    """
    return value_of("gamma_entropy")(out, where, dtype, a, rate)


@with_common_parameters
def beta_entropy(
    a: ArrayLike,
    b: ArrayLike,
    *,
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """The entropy of Beta(a, b), in nats.

    Parameters
    ----------
    a, b : array_like
        The shapes. Positive and finite.

    Returns
    -------
    ndarray or scalar

    Notes
    -----
    For shapes from 1e-8 to 1e9 it is within 2 ULP in float32, and a relative 1e-13 in float64.

    Examples
    --------
    >>> specgrad.beta_entropy([2.0, 1e9], 3)
    array([ -0.23490665, -18.87568733])
    """
    return value_of("beta_entropy")(out, where, dtype, a, b)


@with_common_parameters
def dirichlet_entropy(
    alpha: ArrayLike, *, out: Array | None = None, dtype: DTypeLike | None = None
) -> Array:
    """The entropy of Dirichlet(alpha) along the last axis, in nats.

    Parameters
    ----------
    alpha : array_like
        The concentrations. Positive and finite.

    Returns
    -------
    ndarray or scalar
        One value for each row.

    Notes
    -----
    For shapes from 1e-8 to 1e9 it is within 2 ULP in float32, and a relative 1e-13 in float64. A
    bad value makes its row NaN.

    Examples
    --------
    >>> specgrad.dirichlet_entropy([[1, 1, 1], [1, 2, 3]])
    array([-0.69314718, -1.24434456])
    """
    return along_rows("dirichlet_entropy", [alpha], out, dtype)


@with_common_parameters
def gamma_kl(
    p_a: ArrayLike,
    p_rate: ArrayLike,
    q_a: ArrayLike,
    q_rate: ArrayLike,
    *,
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """KL(p || q), the mean of log p - log q under p, for two Gamma distributions.

    Parameters
    ----------
    p_a, p_rate, q_a, q_rate : array_like
        Their shapes and rates. Positive and finite.

    Returns
    -------
    ndarray or scalar

    Notes
    -----
    For shapes from 1e-8 to 1e9 it is within 2 ULP in float32, and a relative 1e-13 in float64. It
    is never negative, and exactly 0 where p and q are equal.

    Examples
    --------
    >>> specgrad.gamma_kl(2, 1, [2.0, 3.0], 1)
    array([0.        , 0.27036285])
    """
    return value_of("gamma_kl")(out, where, dtype, p_a, p_rate, q_a, q_rate)


@with_common_parameters
def beta_kl(
    p_a: ArrayLike,
    p_b: ArrayLike,
    q_a: ArrayLike,
    q_b: ArrayLike,
    *,
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """KL(p || q), the mean of log p - log q under p, for two Beta distributions.

    Parameters
    ----------
    p_a, p_b, q_a, q_b : array_like
        Their shapes. Positive and finite.

    Returns
    -------
    ndarray or scalar

    Notes
    -----
    For shapes from 1e-8 to 1e9 it is within 2 ULP in float32, and a relative 1e-13 in float64. It
    is never negative, and exactly 0 where p and q are equal.

    Examples
    --------
    >>> specgrad.beta_kl(2, 3, [1.0, 2.0], 3)
    array([0.30296103, 0.        ])
    """
    return value_of("beta_kl")(out, where, dtype, p_a, p_b, q_a, q_b)


@with_common_parameters
def dirichlet_kl(
    p_alpha: ArrayLike,
    q_alpha: ArrayLike,
    *,
    out: Array | None = None,
    dtype: DTypeLike | None = None,
) -> Array:
    """KL(p || q), the mean of log p - log q under p, for two Dirichlets along the last axis.

    Parameters
    ----------
    p_alpha, q_alpha : array_like
        Their concentrations. Positive and finite.

    Returns
    -------
    ndarray or scalar
        One value for each row.

    Notes
    -----
    For shapes from 1e-8 to 1e9 it is within 2 ULP in float32, and a relative 1e-13 in float64. It
    is never negative, and exactly 0 where p and q are equal. A bad value makes its row NaN.

    Examples
    --------
    >>> specgrad.dirichlet_kl([[1, 2, 3], [1, 1, 1]], [1, 1, 1])
    array([0.55119738, 0.        ])
    """
    return along_rows("dirichlet_kl", [p_alpha, q_alpha], out, dtype)
