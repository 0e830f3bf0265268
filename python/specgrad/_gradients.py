"""Pathwise gradients, on NumPy arrays. A draw x with CDF F and density p has dx/da = -F_a / p."""

from numpy.typing import ArrayLike, DTypeLike

from specgrad._arrays import along_rows
from specgrad._docstrings import with_common_parameters
from specgrad._dtypes import Array
from specgrad._ufuncs import derivatives_of, value_of


@with_common_parameters
def gamma_grad(
    x: ArrayLike,
    a: ArrayLike,
    *,
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """dx/da of a Gamma(a, 1) draw, as it moves with a at a fixed probability.

    Parameters
    ----------
    x : array_like
        The draw, at least 0.
    a : array_like
        The shape. Positive and finite.

    Returns
    -------
    ndarray or scalar

    Notes
    -----
    For shapes from 1e-100 to 1e100 it is within 1 ULP in float32, and 64 ULP in float64.

    Examples
    --------
    >>> specgrad.gamma_grad([0.5, 2.0], 1.5)
    array([0.60771544, 1.28462955])
    """
    return value_of("gamma_grad")(out, where, dtype, x, a)


@with_common_parameters
def gamma_log_grad(
    log_x: ArrayLike,
    a: ArrayLike,
    *,
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """d(log x)/da of a Gamma(a, 1) draw. It holds even where x underflows.

    Parameters
    ----------
    log_x : array_like
        The log of the draw.
    a : array_like
        The shape. Positive and finite.

    Returns
    -------
    ndarray or scalar

    Notes
    -----
    For shapes from 1e-100 to 1e100 it is within 1 ULP in float32, and 64 ULP in float64.

    Examples
    --------
    >>> specgrad.gamma_log_grad([-2000.0, 0.0], 0.001)
    array([1.99942443e+06, 5.97222977e+02])
    """
    return value_of("gamma_log_grad")(out, where, dtype, log_x, a)


@with_common_parameters
def beta_grad(
    x: ArrayLike,
    a: ArrayLike,
    b: ArrayLike,
    *,
    out: tuple[Array | None, Array | None] | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> tuple[Array, ...]:
    """dx/da and dx/db of a Beta(a, b) draw, as it moves with them at a fixed probability.

    Parameters
    ----------
    x : array_like
        The draw, from 0 to 1.
    a, b : array_like
        The shapes. Positive and finite.

    Returns
    -------
    dx_da, dx_db : ndarray or scalar

    Notes
    -----
    For shapes from 1e-100 to 1e100 it is within 1 ULP in float32, and 64 ULP in float64.

    Examples
    --------
    >>> specgrad.beta_grad([0.2, 0.7], 2, 3)
    (array([0.12694425, 0.09202546]), array([-0.05234323, -0.10829699]))
    """
    return derivatives_of("beta_grad")(out, where, dtype, x, a, b)


@with_common_parameters
def beta_logit_grad(
    logit_x: ArrayLike,
    a: ArrayLike,
    b: ArrayLike,
    *,
    out: tuple[Array | None, Array | None] | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> tuple[Array, ...]:
    """d(logit x)/da and d(logit x)/db of a Beta(a, b) draw. They hold where x rounds to 0 or 1.

    Parameters
    ----------
    logit_x : array_like
        The logit of the draw.
    a, b : array_like
        The shapes. Positive and finite.

    Returns
    -------
    dlogit_x_da, dlogit_x_db : ndarray or scalar

    Notes
    -----
    For shapes from 1e-100 to 1e100 it is within 1 ULP in float32, and 64 ULP in float64.

    Examples
    --------
    >>> specgrad.beta_logit_grad([-1.0, 50.0], 2, 0.1)
    (array([1.06515907, 0.62551634]), array([  -6.6294061 , -490.90909091]))
    """
    return derivatives_of("beta_logit_grad")(out, where, dtype, logit_x, a, b)


@with_common_parameters
def dirichlet_grad(
    x: ArrayLike,
    alpha: ArrayLike,
    total: ArrayLike,
    *,
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """dx/da / (1 - x) of a Beta(alpha, total - alpha) draw, as torch._dirichlet_grad.

    Parameters
    ----------
    x : array_like
        A component of a Dirichlet draw, from 0 to 1.
    alpha : array_like
        Its concentration. Positive and finite.
    total : array_like
        The sum of the concentrations, at least alpha.

    Returns
    -------
    ndarray or scalar

    Notes
    -----
    For shapes from 1e-100 to 1e100 it is within 1 ULP in float32, and 64 ULP in float64.

    Examples
    --------
    >>> specgrad.dirichlet_grad([0.2, 0.8], [2, 3], 5)
    array([0.15868032, 0.26171614])
    """
    return value_of("dirichlet_grad")(out, where, dtype, x, alpha, total)


@with_common_parameters
def dirichlet_backward(
    x: ArrayLike,
    alpha: ArrayLike,
    grad_x: ArrayLike,
    *,
    out: Array | None = None,
    dtype: DTypeLike | None = None,
) -> Array:
    """Pulls grad_x back to the concentrations of Dirichlet draws along the last axis.

    Parameters
    ----------
    x : array_like
        The draws, each from 0 to 1.
    alpha : array_like
        The concentrations. Positive and finite.
    grad_x : array_like
        The gradient of a loss in x.

    Returns
    -------
    ndarray
        The gradient of that loss in alpha.

    Notes
    -----
    For shapes from 1e-100 to 1e100 it is within 2 ULP in float32 and 128 ULP in float64, of the sum
    of its terms' sizes. A bad value makes its whole row NaN.

    Examples
    --------
    >>> specgrad.dirichlet_backward([0.2, 0.3, 0.5], [1, 2, 3], [1, 0, 0])
    array([ 0.18147329, -0.03623355, -0.03726903])
    """
    return along_rows("dirichlet_backward", [x, alpha, grad_x], out, dtype)


@with_common_parameters
def dirichlet_log_backward(
    log_x: ArrayLike,
    alpha: ArrayLike,
    grad_log_x: ArrayLike,
    *,
    out: Array | None = None,
    dtype: DTypeLike | None = None,
) -> Array:
    """Pulls grad_log_x back to the concentrations of Dirichlet draws along the last axis.

    Parameters
    ----------
    log_x : array_like
        The logs of the draws: finite, and at most 0.
    alpha : array_like
        The concentrations. Positive and finite.
    grad_log_x : array_like
        The gradient of a loss in log x.

    Returns
    -------
    ndarray
        The gradient of that loss in alpha.

    Notes
    -----
    For shapes from 1e-100 to 1e100 it is within 2 ULP in float32 and 128 ULP in float64, of the sum
    of its terms' sizes. A bad value makes its whole row NaN.

    Examples
    --------
    >>> specgrad.dirichlet_log_backward([-900.0, 0.0], [0.001, 2], [1, 0])
    array([ 8.99000999e+05, -6.44732092e-01])
    """
    return along_rows("dirichlet_log_backward", [log_x, alpha, grad_log_x], out, dtype)
