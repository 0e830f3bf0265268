"""Every activation of the library, with three derivatives.

Signatures are those of torch.nn.functional, or of torch, where it has the function. The library's
further parameters are keywords.
"""

from collections.abc import Sequence
from typing import Protocol

import torch
from torch import Tensor
from torch.fx import Proxy

from specgrad._catalogue import ordered_parameters
from specgrad.torch import _activation_ops as _ops
from specgrad.torch import _autocast as autocast
from specgrad.torch._call import call
from specgrad.torch._fx import node
from specgrad.torch._inputs import floating, promoted
from specgrad.torch._internals import is_transforming
from specgrad.torch._out import can_overwrite, delivered

__all__ = [
    "abs", "acos", "acosh", "activation", "asin", "asinh", "atan", "atanh", "ceil", "celu", "cos",
    "cosh", "elu", "exp", "expm1", "floor", "gated", "gelu", "gelu_tanh", "glu", "hardshrink",
    "hardsigmoid", "hardswish", "hardtanh", "identity", "inverse_softplus", "leaky_relu", "log",
    "log1mexp", "log1p", "log2", "log10", "log_sigmoid", "logit", "logsigmoid", "mish", "pow",
    "prelu", "reciprocal", "relu", "relu6", "rint", "round", "rrelu", "rsqrt", "selu", "sigmoid",
    "silu", "sin", "sinh", "soft_relu", "softplus", "softshrink", "softsign", "sqrt", "square",
    "stanh", "swish", "tan", "tanh", "tanhshrink", "threshold",
]  # fmt: skip

# These need no cast, even under autocast.
_WIDE = torch.float32, torch.float64


def _source(input: Tensor, inplace: bool) -> Tensor:
    """What an operator reads. In place, its backward needs the input as it was."""
    if not inplace:
        return floating(input)
    if not input.is_floating_point():
        raise TypeError(f"inplace needs a floating tensor, not {input.dtype}")
    is_recorded = input.requires_grad or is_transforming()
    return input.clone() if is_recorded and torch.is_grad_enabled() else input


def _numbers(parameters: Sequence[float]) -> Sequence[float]:
    """The dispatcher would take a tensor for its value, and silently drop its gradient."""
    for parameter in parameters:
        if isinstance(parameter, Tensor):
            raise TypeError("an activation's parameters are numbers, not tensors")
    return parameters


def _apply(
    name: str, input: Tensor, *parameters: float, inplace: bool = False, out: Tensor | None = None
) -> Tensor:
    is_ready = isinstance(input, Tensor) and not inplace and input.dtype in _WIDE
    x = input if is_ready else autocast.for_activation(name, _source(input, inplace))
    target = input if inplace else out
    if target is not None and can_overwrite(target, x):
        call("activation_forward", (name, _numbers(parameters)), [x], [target])
        torch.autograd.graph.increment_version(target)
        return target
    result: Tensor = _ops.activation(x, name, _numbers(parameters))
    if target is None:
        return result
    return input.copy_(result) if inplace else delivered(result, out, input)


class _Unary(Protocol):
    def __call__(self, input: Tensor, *, out: Tensor | None = None) -> Tensor: ...


def _unary(name: str) -> _Unary:
    def function(input: Tensor, *, out: Tensor | None = None) -> Tensor:
        if isinstance(input, Proxy):
            return node(function, input, out=out)
        return _apply(name, input, out=out)

    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"{name}(input), elementwise."
    return function


def activation(name: str, input: Tensor, **parameters: float) -> Tensor:
    """The activation that the library calls `name`, with its names for the parameters."""
    if isinstance(input, Proxy):
        return node(activation, name, input, **parameters)
    return _apply(name, input, *ordered_parameters(name, parameters))


def relu(input: Tensor, inplace: bool = False) -> Tensor:
    """max(x, 0)"""
    if isinstance(input, Proxy):
        return node(relu, input, inplace)
    return _apply("relu", input, inplace=inplace)


def relu6(input: Tensor, inplace: bool = False, *, cap: float = 6.0) -> Tensor:
    """clamp(x, 0, cap)"""
    if isinstance(input, Proxy):
        return node(relu6, input, inplace, cap=cap)
    return _apply("relu6", input, cap, inplace=inplace)


def leaky_relu(input: Tensor, negative_slope: float = 0.01, inplace: bool = False) -> Tensor:
    """x if x > 0, else negative_slope x"""
    if isinstance(input, Proxy):
        return node(leaky_relu, input, negative_slope, inplace)
    return _apply("leaky_relu", input, negative_slope, inplace=inplace)


def threshold(
    input: Tensor,
    threshold: float,
    value: float,
    inplace: bool = False,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """x if x > threshold, else value"""
    if isinstance(input, Proxy):
        return node(_threshold, input, threshold, value, inplace, out=out)
    if inplace and out is not None:
        raise ValueError("out: cannot be given with inplace")
    return _apply("threshold", input, threshold, value, inplace=inplace, out=out)


_threshold = threshold  # Its own parameter hides its name.


def hardtanh(
    input: Tensor, min_val: float = -1.0, max_val: float = 1.0, inplace: bool = False
) -> Tensor:
    """clamp(x, min_val, max_val)"""
    if isinstance(input, Proxy):
        return node(hardtanh, input, min_val, max_val, inplace)
    return _apply("hardtanh", input, min_val, max_val, inplace=inplace)


def hardsigmoid(
    input: Tensor, inplace: bool = False, *, offset: float = 3.0, width: float = 6.0
) -> Tensor:
    """clamp(x + offset, 0, width) / width"""
    if isinstance(input, Proxy):
        return node(hardsigmoid, input, inplace, offset=offset, width=width)
    return _apply("hardsigmoid", input, offset, width, inplace=inplace)


def hardswish(
    input: Tensor,
    inplace: bool = False,
    *,
    offset: float = 3.0,
    width: float = 6.0,
    scale: float = 6.0,
) -> Tensor:
    """x clamp(x + offset, 0, width) / scale"""
    if isinstance(input, Proxy):
        return node(hardswish, input, inplace, offset=offset, width=width, scale=scale)
    return _apply("hardswish", input, offset, width, scale, inplace=inplace)


def hardshrink(input: Tensor, lambd: float = 0.5, *, out: Tensor | None = None) -> Tensor:
    """x if |x| > lambd, else 0"""
    if isinstance(input, Proxy):
        return node(hardshrink, input, lambd, out=out)
    return _apply("hardshrink", input, lambd, out=out)


def softshrink(input: Tensor, lambd: float = 0.5, *, out: Tensor | None = None) -> Tensor:
    """x moved lambd toward 0, or 0"""
    if isinstance(input, Proxy):
        return node(softshrink, input, lambd, out=out)
    return _apply("softshrink", input, lambd, out=out)


def elu(input: Tensor, alpha: float = 1.0, inplace: bool = False) -> Tensor:
    """x if x > 0, else alpha expm1(x)"""
    if isinstance(input, Proxy):
        return node(elu, input, alpha, inplace)
    return _apply("elu", input, alpha, inplace=inplace)


def selu(input: Tensor, inplace: bool = False) -> Tensor:
    """1.0507... elu(x, 1.6732...)"""
    if isinstance(input, Proxy):
        return node(selu, input, inplace)
    return _apply("selu", input, inplace=inplace)


def celu(input: Tensor, alpha: float = 1.0, inplace: bool = False) -> Tensor:
    """x if x > 0, else alpha expm1(x / alpha)"""
    if isinstance(input, Proxy):
        return node(celu, input, alpha, inplace)
    return _apply("celu", input, alpha, inplace=inplace)


def silu(input: Tensor, inplace: bool = False) -> Tensor:
    """x sigmoid(x)"""
    if isinstance(input, Proxy):
        return node(silu, input, inplace)
    return _apply("silu", input, inplace=inplace)


def swish(input: Tensor, beta: float = 1.0) -> Tensor:
    """x sigmoid(beta x)"""
    if isinstance(input, Proxy):
        return node(swish, input, beta)
    return _apply("swish", input, beta)


def mish(input: Tensor, inplace: bool = False) -> Tensor:
    """x tanh(log(1 + e^x))"""
    if isinstance(input, Proxy):
        return node(mish, input, inplace)
    return _apply("mish", input, inplace=inplace)


def stanh(input: Tensor, a: float = 0.67, b: float = 1.7159) -> Tensor:
    """b tanh(a x)"""
    if isinstance(input, Proxy):
        return node(stanh, input, a, b)
    return _apply("stanh", input, a, b)


def softplus(
    input: Tensor, beta: float = 1.0, threshold: float = 20.0, *, out: Tensor | None = None
) -> Tensor:
    """x if beta x > threshold, else log(1 + e^(beta x)) / beta"""
    if isinstance(input, Proxy):
        return node(softplus, input, beta, threshold, out=out)
    return _apply("softplus", input, beta, threshold, out=out)


def soft_relu(input: Tensor, threshold: float = 40.0) -> Tensor:
    """log(1 + e^clamp(x, -threshold, threshold))"""
    if isinstance(input, Proxy):
        return node(soft_relu, input, threshold)
    return _apply("soft_relu", input, threshold)


def inverse_softplus(input: Tensor, beta: float = 1.0) -> Tensor:
    """log(e^(beta x) - 1) / beta"""
    if isinstance(input, Proxy):
        return node(inverse_softplus, input, beta)
    return _apply("inverse_softplus", input, beta)


def pow(input: Tensor, exponent: float = 1.0, *, out: Tensor | None = None) -> Tensor:
    """x to a power that is a number."""
    if isinstance(input, Proxy):
        return node(pow, input, exponent, out=out)
    return _apply("pow", input, exponent, out=out)


def gelu(input: Tensor, approximate: str = "none", *, out: Tensor | None = None) -> Tensor:
    """x Phi(x), or gelu_tanh(x) if `approximate` is "tanh"."""
    if isinstance(input, Proxy):
        return node(gelu, input, approximate, out=out)
    if approximate not in ("none", "tanh"):
        raise ValueError(f"approximate: must be 'none' or 'tanh', not {approximate!r}")
    return _apply("gelu_tanh" if approximate == "tanh" else "gelu", input, out=out)


def logit(input: Tensor, eps: float | None = None, *, out: Tensor | None = None) -> Tensor:
    """log(x / (1 - x)), of x clamped to [eps, 1 - eps] if eps is given."""
    if isinstance(input, Proxy):
        return node(logit, input, eps, out=out)
    if eps is None:
        return _apply("logit", input, out=out)
    return delivered(_apply("logit", input.clamp(eps, 1 - eps)), out, input)


def prelu(input: Tensor, weight: Tensor) -> Tensor:
    """x if x > 0, else weight x. There is one weight, or one for each index of axis 1."""
    if isinstance(input, Proxy) or isinstance(weight, Proxy):
        return node(prelu, input, weight)
    channels = input.shape[1] if input.ndim > 1 else 1
    if weight.ndim > 1 or weight.numel() not in (1, channels):
        raise ValueError(f"weight: must have 1 or {channels} elements, not {tuple(weight.shape)}")
    shape = [weight.numel() if axis == 1 else 1 for axis in range(input.ndim)]
    x, slope = autocast.lowered(floating(input)), autocast.lowered(floating(weight))
    result: Tensor = _ops.prelu(x, slope.reshape(shape))
    return result


def rrelu(
    input: Tensor,
    lower: float = 1.0 / 8,
    upper: float = 1.0 / 3,
    training: bool = False,
    inplace: bool = False,
) -> Tensor:
    """leaky_relu with slopes uniform from lower to upper in training, and else their mean."""
    if isinstance(input, Proxy):
        return node(rrelu, input, lower, upper, training, inplace)
    if lower > upper:
        raise ValueError(f"lower: is {lower}, above upper, {upper}")
    if not training:
        return leaky_relu(input, (lower + upper) / 2, inplace)
    x = _source(input, inplace)
    result: Tensor = _ops.prelu(x, lower + (upper - lower) * torch.rand_like(x))
    return input.copy_(result) if inplace else result


def gated(name: str, a: Tensor, b: Tensor, **parameters: float) -> Tensor:
    """activation(name, a) b in one pass: SwiGLU with "silu", GEGLU with "gelu"."""
    if isinstance(a, Proxy) or isinstance(b, Proxy):
        return node(gated, name, a, b, **parameters)
    tensors, dtype = promoted(a, b)
    result: Tensor = _ops.gated(*tensors, name, _numbers(ordered_parameters(name, parameters)))
    return result.to(dtype)


def glu(input: Tensor, dim: int = -1) -> Tensor:
    """The first half of `input` along `dim`, times the sigmoid of the second."""
    if isinstance(input, Proxy):
        return node(glu, input, dim)
    if input.ndim == 0 or input.shape[dim] % 2:
        raise ValueError(f"input: needs an even extent along {dim}, but is {tuple(input.shape)}")
    first, second = input.tensor_split(2, dim)
    return gated("sigmoid", second, first)


abs = _unary("abs")
acos = _unary("acos")
acosh = _unary("acosh")
asin = _unary("asin")
asinh = _unary("asinh")
atan = _unary("atan")
atanh = _unary("atanh")
ceil = _unary("ceil")
cos = _unary("cos")
cosh = _unary("cosh")
exp = _unary("exp")
expm1 = _unary("expm1")
floor = _unary("floor")
gelu_tanh = _unary("gelu_tanh")
identity = _unary("identity")
log = _unary("log")
log10 = _unary("log10")
log1mexp = _unary("log1mexp")
log1p = _unary("log1p")
log2 = _unary("log2")
log_sigmoid = _unary("log_sigmoid")
reciprocal = _unary("reciprocal")
rint = _unary("rint")
round = _unary("round")
rsqrt = _unary("rsqrt")
sigmoid = _unary("sigmoid")
sin = _unary("sin")
sinh = _unary("sinh")
softsign = _unary("softsign")
sqrt = _unary("sqrt")
square = _unary("square")
tan = _unary("tan")
tanh = _unary("tanh")
tanhshrink = _unary("tanhshrink")

# PyTorch's name
logsigmoid = log_sigmoid
