"""Special functions, differentiable in every argument. Names and orders are SciPy's."""

from torch import Tensor

from specgrad._library import X, tail
from specgrad.torch._calls import calls
from specgrad.torch._fx import leaf
from specgrad.torch._inputs import promoted
from specgrad.torch._out import delivered
from specgrad.torch._polygamma_ops import lgamma_derivative

__all__ = [
    "betainc",
    "betaincc",
    "betaln",
    "digamma",
    "digamma_difference",
    "gammainc",
    "gammaincc",
    "gammaln",
    "polygamma",
    "trigamma",
]


def _lgamma_derivative(input: Tensor | float, order: int, out: Tensor | None) -> Tensor:
    (x,), dtype = promoted(input)
    return delivered(lgamma_derivative(x, order).to(dtype), out, input)


@leaf
def gammaln(input: Tensor | float, *, out: Tensor | None = None) -> Tensor:
    """log |Gamma(x)|"""
    return _lgamma_derivative(input, 0, out)


@leaf
def digamma(input: Tensor | float, *, out: Tensor | None = None) -> Tensor:
    """The derivative of gammaln."""
    return _lgamma_derivative(input, 1, out)


@leaf
def trigamma(input: Tensor | float, *, out: Tensor | None = None) -> Tensor:
    """The derivative of digamma."""
    return _lgamma_derivative(input, 2, out)


@leaf
def polygamma(n: int, input: Tensor | float, *, out: Tensor | None = None) -> Tensor:
    """The n-th derivative of digamma, for n from 0 to 2."""
    if n not in (0, 1, 2):
        raise ValueError(f"n: must be 0, 1 or 2, not {n!r}")
    return _lgamma_derivative(input, n + 1, out)


@leaf
def betaln(a: Tensor | float, b: Tensor | float, *, out: Tensor | None = None) -> Tensor:
    """log |B(a, b)|"""
    tensors, dtype = promoted(a, b)
    return delivered(calls.lbeta(*tensors, dtype), out, a, b)


@leaf
def digamma_difference(
    a: Tensor | float, b: Tensor | float, *, out: Tensor | None = None
) -> Tensor:
    """digamma(a + b) - digamma(a) without cancellation, for a > 0 and b >= 0."""
    tensors, dtype = promoted(a, b)
    return delivered(calls.digamma_difference(*tensors, dtype), out, a, b)


@leaf
def gammainc(
    a: Tensor | float, x: Tensor | float, *, log: bool = False, out: Tensor | None = None
) -> Tensor:
    """The probability that a Gamma(a, 1) draw lies below x, or its log."""
    tensors, dtype = promoted(x, a)
    return delivered(calls.gamma_cdf(*tensors, tail(False, log), X, dtype), out, x, a)


@leaf
def gammaincc(
    a: Tensor | float, x: Tensor | float, *, log: bool = False, out: Tensor | None = None
) -> Tensor:
    """The probability that a Gamma(a, 1) draw lies above x, or its log."""
    tensors, dtype = promoted(x, a)
    return delivered(calls.gamma_cdf(*tensors, tail(True, log), X, dtype), out, x, a)


@leaf
def betainc(
    a: Tensor | float,
    b: Tensor | float,
    x: Tensor | float,
    *,
    log: bool = False,
    out: Tensor | None = None,
) -> Tensor:
    """The probability that a Beta(a, b) draw lies below x, or its log."""
    tensors, dtype = promoted(x, a, b)
    return delivered(calls.beta_cdf(*tensors, tail(False, log), X, dtype), out, x, a, b)


@leaf
def betaincc(
    a: Tensor | float,
    b: Tensor | float,
    x: Tensor | float,
    *,
    log: bool = False,
    out: Tensor | None = None,
) -> Tensor:
    """The probability that a Beta(a, b) draw lies above x, or its log."""
    tensors, dtype = promoted(x, a, b)
    return delivered(calls.beta_cdf(*tensors, tail(True, log), X, dtype), out, x, a, b)
