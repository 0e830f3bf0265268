"""Special functions, differentiable in every argument. Names and orders are SciPy's."""

from torch import Tensor
from torch.fx import Proxy

from specgrad._catalogue import Variate, tail, variate_named
from specgrad._native import X
from specgrad.torch._calls import calls
from specgrad.torch._fx import node
from specgrad.torch._inputs import promoted
from specgrad.torch._out import delivered
from specgrad.torch._polygamma_ops import lgamma_derivative

__all__ = [
    "betainc",
    "betaincc",
    "betainccinv",
    "betaincinv",
    "betaln",
    "digamma",
    "digamma_difference",
    "gammainc",
    "gammaincc",
    "gammainccinv",
    "gammaincinv",
    "gammaln",
    "polygamma",
    "trigamma",
]


def _lgamma_derivative(input: Tensor | float, order: int, out: Tensor | None) -> Tensor:
    (x,), dtype = promoted(input)
    return delivered(lgamma_derivative(x, order).to(dtype), out, input)


def gammaln(input: Tensor | float, *, out: Tensor | None = None) -> Tensor:
    """log |Gamma(x)|"""
    if isinstance(input, Proxy):
        return node(gammaln, input, out=out)
    return _lgamma_derivative(input, 0, out)


def digamma(input: Tensor | float, *, out: Tensor | None = None) -> Tensor:
    """The derivative of gammaln."""
    if isinstance(input, Proxy):
        return node(digamma, input, out=out)
    return _lgamma_derivative(input, 1, out)


def trigamma(input: Tensor | float, *, out: Tensor | None = None) -> Tensor:
    """The derivative of digamma."""
    if isinstance(input, Proxy):
        return node(trigamma, input, out=out)
    return _lgamma_derivative(input, 2, out)


def polygamma(n: int, input: Tensor | float, *, out: Tensor | None = None) -> Tensor:
    """The n-th derivative of digamma, for n from 0 to 2."""
    if isinstance(input, Proxy):
        return node(polygamma, n, input, out=out)
    if n not in (0, 1, 2):
        raise ValueError(f"n: must be 0, 1 or 2, not {n!r}")
    return _lgamma_derivative(input, n + 1, out)


def betaln(a: Tensor | float, b: Tensor | float, *, out: Tensor | None = None) -> Tensor:
    """log |B(a, b)|"""
    if isinstance(a, Proxy) or isinstance(b, Proxy):
        return node(betaln, a, b, out=out)
    tensors, dtype = promoted(a, b)
    return delivered(calls.lbeta(*tensors, dtype), out, a, b)


def digamma_difference(
    a: Tensor | float, b: Tensor | float, *, out: Tensor | None = None
) -> Tensor:
    """digamma(a + b) - digamma(a) without cancellation, for a > 0 and b >= 0."""
    if isinstance(a, Proxy) or isinstance(b, Proxy):
        return node(digamma_difference, a, b, out=out)
    tensors, dtype = promoted(a, b)
    return delivered(calls.digamma_difference(*tensors, dtype), out, a, b)


def gammainc(
    a: Tensor | float, x: Tensor | float, *, log: bool = False, out: Tensor | None = None
) -> Tensor:
    """The probability that a Gamma(a, 1) draw lies below x, or its log."""
    if isinstance(a, Proxy) or isinstance(x, Proxy):
        return node(gammainc, a, x, log=log, out=out)
    tensors, dtype = promoted(x, a)
    return delivered(calls.gamma_cdf(*tensors, tail(False, log), X, dtype), out, x, a)


def gammaincc(
    a: Tensor | float, x: Tensor | float, *, log: bool = False, out: Tensor | None = None
) -> Tensor:
    """The probability that a Gamma(a, 1) draw lies above x, or its log."""
    if isinstance(a, Proxy) or isinstance(x, Proxy):
        return node(gammaincc, a, x, log=log, out=out)
    tensors, dtype = promoted(x, a)
    return delivered(calls.gamma_cdf(*tensors, tail(True, log), X, dtype), out, x, a)


def betainc(
    a: Tensor | float,
    b: Tensor | float,
    x: Tensor | float,
    *,
    log: bool = False,
    out: Tensor | None = None,
) -> Tensor:
    """The probability that a Beta(a, b) draw lies below x, or its log."""
    if isinstance(a, Proxy) or isinstance(b, Proxy) or isinstance(x, Proxy):
        return node(betainc, a, b, x, log=log, out=out)
    tensors, dtype = promoted(x, a, b)
    return delivered(calls.beta_cdf(*tensors, tail(False, log), X, dtype), out, x, a, b)


def betaincc(
    a: Tensor | float,
    b: Tensor | float,
    x: Tensor | float,
    *,
    log: bool = False,
    out: Tensor | None = None,
) -> Tensor:
    """The probability that a Beta(a, b) draw lies above x, or its log."""
    if isinstance(a, Proxy) or isinstance(b, Proxy) or isinstance(x, Proxy):
        return node(betaincc, a, b, x, log=log, out=out)
    tensors, dtype = promoted(x, a, b)
    return delivered(calls.beta_cdf(*tensors, tail(True, log), X, dtype), out, x, a, b)


def gammaincinv(
    a: Tensor | float,
    y: Tensor | float,
    *,
    log: bool = False,
    variate: Variate = "x",
    out: Tensor | None = None,
) -> Tensor:
    """The x that a Gamma(a, 1) draw lies below with probability y, or with `log` e^y.

    With variate="log_x" it is the log of x.
    """
    if isinstance(a, Proxy) or isinstance(y, Proxy):
        return node(gammaincinv, a, y, log=log, variate=variate, out=out)
    tensors, dtype = promoted(y, a)
    x = calls.gamma_quantile(*tensors, tail(False, log), variate_named(variate), dtype)
    return delivered(x, out, y, a)


def gammainccinv(
    a: Tensor | float,
    y: Tensor | float,
    *,
    log: bool = False,
    variate: Variate = "x",
    out: Tensor | None = None,
) -> Tensor:
    """The x that a Gamma(a, 1) draw lies above with probability y, or with `log` e^y.

    With variate="log_x" it is the log of x.
    """
    if isinstance(a, Proxy) or isinstance(y, Proxy):
        return node(gammainccinv, a, y, log=log, variate=variate, out=out)
    tensors, dtype = promoted(y, a)
    x = calls.gamma_quantile(*tensors, tail(True, log), variate_named(variate), dtype)
    return delivered(x, out, y, a)


def betaincinv(
    a: Tensor | float,
    b: Tensor | float,
    y: Tensor | float,
    *,
    log: bool = False,
    variate: Variate = "x",
    out: Tensor | None = None,
) -> Tensor:
    """The x that a Beta(a, b) draw lies below with probability y, or with `log` e^y.

    With variate="log_x" it is the logit of x.
    """
    if isinstance(a, Proxy) or isinstance(b, Proxy) or isinstance(y, Proxy):
        return node(betaincinv, a, b, y, log=log, variate=variate, out=out)
    tensors, dtype = promoted(y, a, b)
    x = calls.beta_quantile(*tensors, tail(False, log), variate_named(variate), dtype)
    return delivered(x, out, y, a, b)


def betainccinv(
    a: Tensor | float,
    b: Tensor | float,
    y: Tensor | float,
    *,
    log: bool = False,
    variate: Variate = "x",
    out: Tensor | None = None,
) -> Tensor:
    """The x that a Beta(a, b) draw lies above with probability y, or with `log` e^y.

    With variate="log_x" it is the logit of x.
    """
    if isinstance(a, Proxy) or isinstance(b, Proxy) or isinstance(y, Proxy):
        return node(betainccinv, a, b, y, log=log, variate=variate, out=out)
    tensors, dtype = promoted(y, a, b)
    x = calls.beta_quantile(*tensors, tail(True, log), variate_named(variate), dtype)
    return delivered(x, out, y, a, b)
