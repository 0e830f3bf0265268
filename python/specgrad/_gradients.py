"""Pathwise gradients, on NumPy arrays. A draw x with CDF F and density p has dx/da = -F_a / p."""

from numpy.typing import ArrayLike

from specgrad._arrays import Array, call, several
from specgrad._library import lib


def gamma_grad(x: ArrayLike, a: ArrayLike, *, out: Array | None = None) -> Array:
    """dx/da of a Gamma(a, 1) draw."""
    return call(lib.sg_gamma_grad, (), [x, a], [out])[0]


def gamma_log_grad(log_x: ArrayLike, a: ArrayLike, *, out: Array | None = None) -> Array:
    """d(log x)/da of a Gamma(a, 1) draw."""
    return call(lib.sg_gamma_log_grad, (), [log_x, a], [out])[0]


def beta_grad(
    x: ArrayLike,
    a: ArrayLike,
    b: ArrayLike,
    *,
    out: tuple[Array | None, Array | None] | None = None,
) -> tuple[Array, ...]:
    """dx/da and dx/db of a Beta(a, b) draw."""
    return tuple(call(lib.sg_beta_grad, (), [x, a, b], several(out, 2)))


def beta_logit_grad(
    logit_x: ArrayLike,
    a: ArrayLike,
    b: ArrayLike,
    *,
    out: tuple[Array | None, Array | None] | None = None,
) -> tuple[Array, ...]:
    """d(logit x)/da and d(logit x)/db of a Beta(a, b) draw."""
    return tuple(call(lib.sg_beta_logit_grad, (), [logit_x, a, b], several(out, 2)))


def dirichlet_grad(
    x: ArrayLike, alpha: ArrayLike, total: ArrayLike, *, out: Array | None = None
) -> Array:
    """dx/da / (1 - x) of a Beta(alpha, total - alpha) draw, as torch._dirichlet_grad."""
    return call(lib.sg_dirichlet_grad, (), [x, alpha, total], [out])[0]


def dirichlet_backward(
    x: ArrayLike, alpha: ArrayLike, grad_x: ArrayLike, *, out: Array | None = None
) -> Array:
    """Pulls grad_x back to the concentrations of Dirichlet draws along the last axis."""
    return call(lib.sg_dirichlet_backward, (), [x, alpha, grad_x], [out], rows=True)[0]


def dirichlet_log_backward(
    log_x: ArrayLike, alpha: ArrayLike, grad_log_x: ArrayLike, *, out: Array | None = None
) -> Array:
    """Pulls grad_log_x back to the concentrations of Dirichlet draws along the last axis."""
    return call(lib.sg_dirichlet_log_backward, (), [log_x, alpha, grad_log_x], [out], rows=True)[0]
