"""Special functions, on NumPy arrays. Names and the order of arguments are SciPy's."""

from numpy.typing import ArrayLike

from specgrad._arrays import Array, call, several
from specgrad._library import X, lib, tail


def gammaln(x: ArrayLike, *, out: Array | None = None) -> Array:
    """log |Gamma(x)|"""
    return call(lib.sg_lgamma, (), [x], [out])[0]


def digamma(x: ArrayLike, *, out: Array | None = None) -> Array:
    """The derivative of gammaln."""
    return call(lib.sg_digamma, (), [x], [out])[0]


def trigamma(x: ArrayLike, *, out: Array | None = None) -> Array:
    """The derivative of digamma."""
    return call(lib.sg_trigamma, (), [x], [out])[0]


def polygamma(n: int, x: ArrayLike, *, out: Array | None = None) -> Array:
    """The n-th derivative of digamma, for n from 0 to 2."""
    if n not in (0, 1, 2):
        raise ValueError(f"n: must be 0, 1 or 2, not {n!r}")
    return call((lib.sg_digamma, lib.sg_trigamma, lib.sg_tetragamma)[n], (), [x], [out])[0]


def betaln(a: ArrayLike, b: ArrayLike, *, out: Array | None = None) -> Array:
    """log |B(a, b)|"""
    return call(lib.sg_lbeta, (), [a, b], [out], nulls=[3, 4])[0]


def digamma_difference(a: ArrayLike, b: ArrayLike, *, out: Array | None = None) -> Array:
    """digamma(a + b) - digamma(a) without cancellation, for a > 0 and b >= 0."""
    return call(lib.sg_digamma_difference, (), [a, b], [out], nulls=[3, 4])[0]


def gammainc(a: ArrayLike, x: ArrayLike, *, log: bool = False, out: Array | None = None) -> Array:
    """The probability that a Gamma(a, 1) draw lies below x, or its log."""
    return call(lib.sg_gamma_cdf, (tail(False, log), X), [x, a], [out], nulls=[3, 4])[0]


def gammaincc(a: ArrayLike, x: ArrayLike, *, log: bool = False, out: Array | None = None) -> Array:
    """The probability that a Gamma(a, 1) draw lies above x, or its log."""
    return call(lib.sg_gamma_cdf, (tail(True, log), X), [x, a], [out], nulls=[3, 4])[0]


def gammainc_grad(
    a: ArrayLike,
    x: ArrayLike,
    *,
    upper: bool = False,
    log: bool = False,
    out: tuple[Array | None, Array | None] | None = None,
) -> tuple[Array, ...]:
    """The partial derivatives in a and x of gammainc, or with `upper` of gammaincc."""
    out_a, out_x = several(out, 2)
    options = (tail(upper, log), X)
    d_dx, d_da = call(lib.sg_gamma_cdf, options, [x, a], [out_x, out_a], nulls=[2])
    return d_da, d_dx


def betainc(
    a: ArrayLike, b: ArrayLike, x: ArrayLike, *, log: bool = False, out: Array | None = None
) -> Array:
    """The probability that a Beta(a, b) draw lies below x, or its log."""
    return call(lib.sg_beta_cdf, (tail(False, log), X), [x, a, b], [out], nulls=[4, 5, 6])[0]


def betaincc(
    a: ArrayLike, b: ArrayLike, x: ArrayLike, *, log: bool = False, out: Array | None = None
) -> Array:
    """The probability that a Beta(a, b) draw lies above x, or its log."""
    return call(lib.sg_beta_cdf, (tail(True, log), X), [x, a, b], [out], nulls=[4, 5, 6])[0]


def betainc_grad(
    a: ArrayLike,
    b: ArrayLike,
    x: ArrayLike,
    *,
    upper: bool = False,
    log: bool = False,
    out: tuple[Array | None, Array | None, Array | None] | None = None,
) -> tuple[Array, ...]:
    """The partial derivatives in a, b and x of betainc, or with `upper` of betaincc."""
    out_a, out_b, out_x = several(out, 3)
    options = (tail(upper, log), X)
    d_dx, d_da, d_db = call(lib.sg_beta_cdf, options, [x, a, b], [out_x, out_a, out_b], nulls=[3])
    return d_da, d_db, d_dx
