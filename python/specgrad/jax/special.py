"""Special functions, differentiable in every argument. Names and orders are jax.scipy.special's."""

import operator

from jax import Array
from jax.typing import ArrayLike

from specgrad._catalogue import Variate, tail, variate_named
from specgrad.jax._functions import graded, lgamma_derivative
from specgrad.jax.nn import activation

__all__ = [
    "betainc", "betaincc", "betainccinv", "betaincinv", "betaln", "digamma", "digamma_difference",
    "expit", "gammainc", "gammaincc", "gammainccinv", "gammaincinv", "gammaln", "logit",
    "polygamma", "trigamma",
]  # fmt: skip


def gammaln(x: ArrayLike) -> Array:
    """log |Gamma(x)|"""
    return lgamma_derivative(0, x)


def digamma(x: ArrayLike) -> Array:
    """The derivative of gammaln."""
    return lgamma_derivative(1, x)


def trigamma(x: ArrayLike) -> Array:
    """The derivative of digamma."""
    return lgamma_derivative(2, x)


def polygamma(n: int, x: ArrayLike) -> Array:
    """The n-th derivative of digamma, for one n from 0 to 2 that is not traced."""
    if operator.index(n) not in (0, 1, 2):
        raise ValueError(f"n: must be 0, 1 or 2, not {n!r}")
    return lgamma_derivative(int(n) + 1, x)


def betaln(a: ArrayLike, b: ArrayLike) -> Array:
    """log |B(a, b)|"""
    return graded("lbeta", a, b)


def digamma_difference(a: ArrayLike, b: ArrayLike) -> Array:
    """digamma(a + b) - digamma(a) without cancellation, for a > 0 and b >= 0."""
    return graded("digamma_difference", a, b)


def gammainc(a: ArrayLike, x: ArrayLike, *, log: bool = False) -> Array:
    """The probability that a Gamma(a, 1) draw lies below x, or its log."""
    return graded("gamma_cdf", x, a, tail=tail(False, log))


def gammaincc(a: ArrayLike, x: ArrayLike, *, log: bool = False) -> Array:
    """The probability that a Gamma(a, 1) draw lies above x, or its log."""
    return graded("gamma_cdf", x, a, tail=tail(True, log))


def betainc(a: ArrayLike, b: ArrayLike, x: ArrayLike, *, log: bool = False) -> Array:
    """The probability that a Beta(a, b) draw lies below x, or its log."""
    return graded("beta_cdf", x, a, b, tail=tail(False, log))


def betaincc(a: ArrayLike, b: ArrayLike, x: ArrayLike, *, log: bool = False) -> Array:
    """The probability that a Beta(a, b) draw lies above x, or its log."""
    return graded("beta_cdf", x, a, b, tail=tail(True, log))


def gammaincinv(a: ArrayLike, y: ArrayLike, *, log: bool = False, variate: Variate = "x") -> Array:
    """The x at which gammainc(a, x, log=log) is y. With variate="log_x", its log."""
    return graded("gamma_quantile", y, a, tail=tail(False, log), variate=variate_named(variate))


def gammainccinv(a: ArrayLike, y: ArrayLike, *, log: bool = False, variate: Variate = "x") -> Array:
    """The x at which gammaincc(a, x, log=log) is y. With variate="log_x", its log."""
    return graded("gamma_quantile", y, a, tail=tail(True, log), variate=variate_named(variate))


def betaincinv(
    a: ArrayLike, b: ArrayLike, y: ArrayLike, *, log: bool = False, variate: Variate = "x"
) -> Array:
    """The x at which betainc(a, b, x, log=log) is y. With variate="log_x", its logit."""
    return graded("beta_quantile", y, a, b, tail=tail(False, log), variate=variate_named(variate))


def betainccinv(
    a: ArrayLike, b: ArrayLike, y: ArrayLike, *, log: bool = False, variate: Variate = "x"
) -> Array:
    """The x at which betaincc(a, b, x, log=log) is y. With variate="log_x", its logit."""
    return graded("beta_quantile", y, a, b, tail=tail(True, log), variate=variate_named(variate))


def expit(x: ArrayLike) -> Array:
    """1 / (1 + e^-x)"""
    return activation("sigmoid", x)


def logit(x: ArrayLike) -> Array:
    """log(x / (1 - x))"""
    return activation("logit", x)
