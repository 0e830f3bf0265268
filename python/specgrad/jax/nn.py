"""Every activation of the library, with two derivatives.

Names and defaults are those of jax.nn, where it has the function, and else the library's.
"""

import math
from inspect import Parameter, Signature
from typing import Protocol, TypeGuard

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.typing import ArrayLike

from specgrad._catalogue import DEFAULTS
from specgrad.jax._activations import activated
from specgrad.jax._dtypes import all_widened, cast, promoted, real

__all__ = [
    "abs",
    "acos",
    "acosh",
    "activation",
    "asin",
    "asinh",
    "atan",
    "atanh",
    "ceil",
    "celu",
    "cos",
    "cosh",
    "elu",
    "exp",
    "expm1",
    "floor",
    "gated",
    "gelu",
    "gelu_tanh",
    "glu",
    "hard_sigmoid",
    "hard_silu",
    "hard_swish",
    "hard_tanh",
    "hardshrink",
    "hardsigmoid",
    "hardswish",
    "hardtanh",
    "identity",
    "inverse_softplus",
    "leaky_relu",
    "log",
    "log1mexp",
    "log1p",
    "log2",
    "log10",
    "log_sigmoid",
    "logit",
    "mish",
    "pow",
    "reciprocal",
    "relu",
    "relu6",
    "rint",
    "round",
    "rsqrt",
    "selu",
    "sigmoid",
    "silu",
    "sin",
    "sinh",
    "soft_relu",
    "soft_sign",
    "softplus",
    "softshrink",
    "softsign",
    "sqrt",
    "square",
    "stanh",
    "swish",
    "tan",
    "tanh",
    "tanhshrink",
    "threshold",
]  # fmt: skip


def _is_number(parameter: ArrayLike) -> TypeGuard[float]:
    return not isinstance(parameter, jax.core.Tracer) and np.ndim(parameter) == 0


def activation(name: str, x: ArrayLike, **parameters: float) -> Array:
    """The activation that the library calls `name`, with its parameters and defaults."""
    for label, parameter in parameters.items():
        if not _is_number(parameter):
            raise TypeError(f"{label}: must be a number, not an array or a traced value")
    return activated(name, tuple((label, float(value)) for label, value in parameters.items()), x)


class _Activation(Protocol):
    def __call__(self, x: ArrayLike, *parameters: float, **named: float) -> Array: ...


def _as_in_library(name: str, **defaults: float) -> _Activation:
    defaults = {**DEFAULTS[name], **defaults}
    signature = Signature(
        [Parameter("x", Parameter.POSITIONAL_OR_KEYWORD)]
        + [Parameter(p, Parameter.POSITIONAL_OR_KEYWORD, default=d) for p, d in defaults.items()]
    )

    def function(x: ArrayLike, *parameters: float, **named: float) -> Array:
        given = signature.bind(x, *parameters, **named).arguments
        return activation(name, **{**defaults, **given})

    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"The library's {name}, elementwise."
    function.__signature__ = signature  # type: ignore[attr-defined]
    return function


def leaky_relu(x: ArrayLike, negative_slope: ArrayLike = 0.01) -> Array:
    """x if x > 0, else negative_slope x. With an array of slopes, this is PReLU."""
    if _is_number(negative_slope):
        return activation("leaky_relu", x, slope=float(negative_slope))
    (x, slope), dtype = all_widened(x, negative_slope)
    return cast(jnp.where(x > 0, x, slope * jnp.where(x > 0, 0, x)), dtype)


def elu(x: ArrayLike, alpha: ArrayLike = 1.0) -> Array:
    """x if x > 0, else alpha expm1(x)"""
    if _is_number(alpha):
        return activation("elu", x, alpha=float(alpha))
    (x, alpha), dtype = all_widened(x, alpha)
    return cast(jnp.where(x > 0, x, alpha * expm1(jnp.where(x > 0, 0, x))), dtype)


def celu(x: ArrayLike, alpha: ArrayLike = 1.0) -> Array:
    """x if x > 0, else alpha expm1(x / alpha)"""
    if _is_number(alpha):
        return activation("celu", x, alpha=float(alpha))
    (x, alpha), dtype = all_widened(x, alpha)
    return cast(jnp.where(x > 0, x, alpha * expm1(jnp.where(x > 0, 0, x) / alpha)), dtype)


def gelu(x: ArrayLike, approximate: bool = True) -> Array:
    """gelu_tanh(x), or x Phi(x) if not `approximate`."""
    return activation("gelu_tanh" if approximate else "gelu", x)


def log1mexp(x: ArrayLike) -> Array:
    """log(1 - e^-x), for x >= 0. The library's own takes the opposite sign."""
    return activation("log1mexp", -promoted(x)[0][0])


def gated(name: str, a: ArrayLike, b: ArrayLike, **parameters: float) -> Array:
    """activation(name, a) b: SwiGLU with "silu", GEGLU with "gelu"."""
    (a, b), dtype = all_widened(a, b)
    return cast(activation(name, a, **parameters) * b, dtype)


def glu(x: ArrayLike, axis: int = -1) -> Array:
    """The first half of x along `axis`, times the sigmoid of the second."""
    first, second = jnp.split(real(x), 2, axis)
    return gated("sigmoid", second, first)


# As in JAX, it never switches to x.
softplus = _as_in_library("softplus", threshold=math.inf)

abs = _as_in_library("abs")
acos = _as_in_library("acos")
acosh = _as_in_library("acosh")
asin = _as_in_library("asin")
asinh = _as_in_library("asinh")
atan = _as_in_library("atan")
atanh = _as_in_library("atanh")
ceil = _as_in_library("ceil")
cos = _as_in_library("cos")
cosh = _as_in_library("cosh")
exp = _as_in_library("exp")
expm1 = _as_in_library("expm1")
floor = _as_in_library("floor")
gelu_tanh = _as_in_library("gelu_tanh")
hardshrink = _as_in_library("hardshrink")
hardsigmoid = _as_in_library("hardsigmoid")
hardswish = _as_in_library("hardswish")
hardtanh = _as_in_library("hardtanh")
identity = _as_in_library("identity")
inverse_softplus = _as_in_library("inverse_softplus")
log = _as_in_library("log")
log10 = _as_in_library("log10")
log1p = _as_in_library("log1p")
log2 = _as_in_library("log2")
log_sigmoid = _as_in_library("log_sigmoid")
logit = _as_in_library("logit")
mish = _as_in_library("mish")
pow = _as_in_library("pow")
reciprocal = _as_in_library("reciprocal")
relu = _as_in_library("relu")
relu6 = _as_in_library("relu6")
rint = _as_in_library("rint")
round = _as_in_library("round")
rsqrt = _as_in_library("rsqrt")
selu = _as_in_library("selu")
sigmoid = _as_in_library("sigmoid")
silu = _as_in_library("silu")
sin = _as_in_library("sin")
sinh = _as_in_library("sinh")
soft_relu = _as_in_library("soft_relu")
softshrink = _as_in_library("softshrink")
softsign = _as_in_library("softsign")
sqrt = _as_in_library("sqrt")
square = _as_in_library("square")
stanh = _as_in_library("stanh")
swish = _as_in_library("swish")
tan = _as_in_library("tan")
tanh = _as_in_library("tanh")
tanhshrink = _as_in_library("tanhshrink")
threshold = _as_in_library("threshold")

# JAX's names
hard_sigmoid = hardsigmoid
hard_silu = hard_swish = hardswish
hard_tanh = hardtanh
soft_sign = softsign
