"""What stands for the library's operators in an ONNX graph: PyTorch's own operations.

An exporter that runs a model meets them in `Operator.op`. One that is given a recorded program
meets them in the autograd kernels, as it decomposes that program.

An activation is PyTorch's function of that name wherever both exporters translate that faithfully.
The rest are written so that nothing overflows before the result does, and infinities give limits.
"""

import math
import sys
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import torch
from torch import Tensor
from torch.nn import functional as stock

import specgrad
from specgrad._catalogue import DEFAULTS
from specgrad.torch._call import common_dtype, widened
from specgrad.torch._internals import is_in_forward_mode


def is_exporting() -> bool:
    """PyTorch imports its exporter on first use, which is slow."""
    return "torch.onnx" in sys.modules and torch.onnx.is_in_onnx_export()


def _expm1(x: Tensor) -> Tensor:
    """ONNX has neither this nor log1p."""
    t = torch.tanh(x / 2)
    return torch.where(x.abs() < 1, 2 * t / (1 - t), x.exp() - 1)


def _log1p(x: Tensor) -> Tensor:
    """Goldberg (1991), "What every computer scientist should know...", theorem 4."""
    u = 1 + x
    near_0 = torch.where(u == 1, x, u.log() * (x / (u - 1)))
    return torch.where(x.abs() < 1, near_0, u.log())


def _softplus(x: Tensor, beta: float = 1.0, threshold: float = math.inf) -> Tensor:
    """ONNX's Softplus has no parameters, and is defined by a formula that overflows."""
    t = beta * x
    curve = torch.where(t > 0, x, 0.0) + _log1p((-t.abs()).exp()) / beta
    return curve if threshold == math.inf else torch.where(t > threshold, x, curve)


def _log1mexp(x: Tensor) -> Tensor:
    return torch.where(x > -math.log(2), (-_expm1(x)).log(), _log1p(-x.exp()))


def _cosh(x: Tensor) -> Tensor:
    root = (x.abs() / 2).exp()
    return root / 2 * root + 0.5 / root / root


def _atanh(x: Tensor) -> Tensor:
    return (_log1p(x) - _log1p(-x)) / 2


def _asinh(x: Tensor) -> Tensor:
    size, square = x.abs(), x * x
    far = size.log() + (1 + (1 + 1 / square).sqrt()).log()
    return torch.where(size < 1, _atanh(x / (1 + square).sqrt()), x.sign() * far)


def _round(x: Tensor) -> Tensor:
    whole = x.abs().floor()
    return x.sign() * torch.where(x.abs() - whole >= 0.5, whole + 1, whole)


def _prelu(x: Tensor, slope: Tensor | float) -> Tensor:
    return torch.where(x > 0, x, slope * x)


def _self_gated(x: Tensor, gate: Tensor) -> Tensor:
    """A shut gate gives 0 at an infinite x too."""
    return torch.where(gate == 0, 0.0, x * gate)


def _gelu_tanh(x: Tensor) -> Tensor:
    return _self_gated(x, (math.sqrt(8 / math.pi) * x * (1 + 0.044715 * x * x)).sigmoid())


def _hardswish(x: Tensor, offset: float, width: float, scale: float) -> Tensor:
    return _self_gated(x, _hard_gate(x, offset, width) / scale)


def _hard_gate(x: Tensor, offset: float, width: float) -> Tensor:
    return stock.hardtanh(x + offset, 0.0, width)


_AS_IN_TORCH = (
    *("abs", "acos", "asin", "atan", "ceil", "cos", "exp", "floor", "log", "pow"),
    *("reciprocal", "relu", "rsqrt", "selu", "sigmoid", "sin", "sqrt", "tan", "tanh"),
)

_ACTIVATIONS: dict[str, Callable[..., Tensor]] = {
    **{name: getattr(torch, name) for name in _AS_IN_TORCH},
    "acosh": lambda x: 2 * _asinh(((x - 1) / 2).sqrt()),
    "asinh": _asinh,
    "atanh": _atanh,
    "celu": lambda x, alpha: torch.where(x > 0, x, alpha * _expm1(x / alpha)),
    "cosh": _cosh,
    "elu": stock.elu,
    "expm1": _expm1,
    "gelu": lambda x: torch.where(x == -math.inf, 0.0, stock.gelu(x)),
    "gelu_tanh": _gelu_tanh,
    "hardshrink": lambda x, lambd: torch.where(x.abs() <= lambd, 0.0, x),
    "hardsigmoid": lambda x, offset, width: _hard_gate(x, offset, width) / width,
    "hardswish": _hardswish,
    "hardtanh": stock.hardtanh,
    "identity": torch.clone,
    "inverse_softplus": lambda x, beta: x + _log1mexp(-beta * x) / beta,
    "leaky_relu": stock.leaky_relu,
    "log1mexp": _log1mexp,
    "log1p": _log1p,
    "log2": lambda x: x.log() / math.log(2),
    "log10": lambda x: x.log() / math.log(10),
    "log_sigmoid": lambda x: -_softplus(-x),
    "logit": lambda x: (x / (1 - x)).log(),
    "mish": lambda x: _self_gated(x, _softplus(x).tanh()),
    "relu6": lambda x, cap: stock.hardtanh(x, 0.0, cap),
    "rint": torch.round,
    "round": _round,
    "silu": lambda x: _self_gated(x, x.sigmoid()),
    "sinh": lambda x: x.tanh() * _cosh(x),
    "soft_relu": lambda x, threshold: _softplus(stock.hardtanh(x, -threshold, threshold)),
    "softplus": _softplus,
    "softshrink": lambda x, lambd: x - stock.hardtanh(x, -lambd, lambd),
    "softsign": lambda x: torch.where(x.abs() == math.inf, x.sign(), stock.softsign(x)),
    "square": lambda x: x * x,
    "stanh": lambda x, a, b: b * (a * x).tanh(),
    "swish": lambda x, beta: _self_gated(x, (beta * x).sigmoid()),
    "tanhshrink": stock.tanhshrink,
    "threshold": lambda x, threshold, fill: torch.where(x <= threshold, fill, x),
}


def _activation(x: Tensor, name: str, parameters: Sequence[float] = ()) -> Tensor:
    given = zip(DEFAULTS[name], map(float, parameters), strict=False)
    named: dict[str, Any] = DEFAULTS[name] | dict(given)
    specgrad.activation(name, 0.0, **named)  # refuses bad parameters
    return _ACTIVATIONS[name](x, *named.values())


def _gru_cell(input_gates: Tensor, hidden_gates: Tensor, h: Tensor, name: str) -> Tensor:
    (i_r, i_z, i_n), (g_r, g_z, g_n) = input_gates.chunk(3, -1), hidden_gates.chunk(3, -1)
    n = _activation(i_n + (i_r + g_r).sigmoid() * g_n, name)
    return n + (i_z + g_z).sigmoid() * (h - n)


_OPERATORS: dict[str, Callable[..., Tensor]] = {
    "activation": _activation,
    "gated": lambda a, b, *options: _activation(a, *options) * b,
    "gru_cell": _gru_cell,
    "prelu": _prelu,
}


def _refuse_derivative(grad: Tensor | None = None) -> NoReturn:
    """That of a `where` above would be NaN wherever the branch that it discards is."""
    raise NotImplementedError("an activation's derivative cannot be exported to ONNX")


def in_stock_operations(name: str, *arguments: object) -> Tensor:
    """As in the library, 16-bit tensors are widened and the result is rounded once."""
    if name not in _OPERATORS:
        raise NotImplementedError(
            f"specgrad::{name} cannot be exported to ONNX; only activations and GRUCell can"
        )
    if is_in_forward_mode():
        _refuse_derivative()
    tensors = [argument for argument in arguments if isinstance(argument, Tensor)]
    common = common_dtype(*tensors)
    wide = [_cast(tensor, widened(common)) for tensor in tensors]
    result = _OPERATORS[name](*wide, *arguments[len(tensors) :])
    if result.requires_grad:
        result.register_hook(_refuse_derivative)
    return _cast(result, tensors[0].dtype if name == "prelu" else common)


def _cast(tensor: Tensor, dtype: torch.dtype) -> Tensor:
    """The tracer would record even a cast that does nothing."""
    return tensor if tensor.dtype == dtype else tensor.to(dtype)
