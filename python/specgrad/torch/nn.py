"""A module for each function of `specgrad.torch.functional`.

Where torch.nn has the module, this one is a subclass that replaces only what it computes.
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from specgrad._catalogue import ordered_parameters
from specgrad.torch import functional
from specgrad.torch._fx import is_training
from specgrad.torch._gru import GRU, GRUCell
from specgrad.torch._inputs import is_integral

__all__ = [
    "CELU", "ELU", "GELU", "GLU", "GRU", "SELU", "Abs", "Acos", "Acosh", "Activation", "Asin",
    "Asinh", "Atan", "Atanh", "Ceil", "Cos", "Cosh", "Exp", "Expm1", "Floor", "GELUTanh", "GRUCell",
    "Gated", "Hardshrink", "Hardsigmoid", "Hardswish", "Hardtanh", "Identity", "InverseSoftplus",
    "LeakyReLU", "Log", "Log1mexp", "Log1p", "Log2", "Log10", "LogSigmoid", "Logit", "Mish",
    "PReLU", "Pow", "RReLU", "ReLU", "ReLU6", "Reciprocal", "Rint", "Round", "Rsqrt", "STanh",
    "SiLU", "Sigmoid", "Sin", "Sinh", "SoftReLU", "Softplus", "Softshrink", "Softsign", "Sqrt",
    "Square", "Swish", "Tan", "Tanh", "Tanhshrink", "Threshold",
]  # fmt: skip


class CELU(nn.CELU):
    def forward(self, input: Tensor) -> Tensor:
        return functional.celu(input, self.alpha, self.inplace)


class ELU(nn.ELU):
    def forward(self, input: Tensor) -> Tensor:
        return functional.elu(input, self.alpha, self.inplace)


class GLU(nn.GLU):
    def forward(self, input: Tensor) -> Tensor:
        return functional.glu(input, self.dim)


class Hardshrink(nn.Hardshrink):
    def forward(self, input: Tensor) -> Tensor:
        return functional.hardshrink(input, self.lambd)


class Hardsigmoid(nn.Hardsigmoid):
    def forward(self, input: Tensor) -> Tensor:
        return functional.hardsigmoid(input, self.inplace)


class Hardswish(nn.Hardswish):
    def forward(self, input: Tensor) -> Tensor:
        return functional.hardswish(input, self.inplace)


class LeakyReLU(nn.LeakyReLU):
    def forward(self, input: Tensor) -> Tensor:
        return functional.leaky_relu(input, self.negative_slope, self.inplace)


class LogSigmoid(nn.LogSigmoid):
    def forward(self, input: Tensor) -> Tensor:
        return functional.log_sigmoid(input)


class Mish(nn.Mish):
    def forward(self, input: Tensor) -> Tensor:
        return functional.mish(input, self.inplace)


class PReLU(nn.PReLU):
    def forward(self, input: Tensor) -> Tensor:
        return functional.prelu(input, self.weight)


class RReLU(nn.RReLU):
    def forward(self, input: Tensor) -> Tensor:
        return functional.rrelu(
            input, self.lower, self.upper, is_training(self, input), self.inplace
        )


class SELU(nn.SELU):
    def forward(self, input: Tensor) -> Tensor:
        return functional.selu(input, self.inplace)


class SiLU(nn.SiLU):
    def forward(self, input: Tensor) -> Tensor:
        return functional.silu(input, self.inplace)


class Sigmoid(nn.Sigmoid):
    def forward(self, input: Tensor) -> Tensor:
        return functional.sigmoid(input)


class Softplus(nn.Softplus):
    def forward(self, input: Tensor) -> Tensor:
        return functional.softplus(input, self.beta, self.threshold)


class Softshrink(nn.Softshrink):
    def forward(self, input: Tensor) -> Tensor:
        return functional.softshrink(input, self.lambd)


class Softsign(nn.Softsign):
    def forward(self, input: Tensor) -> Tensor:
        return functional.softsign(input)


class Tanh(nn.Tanh):
    def forward(self, input: Tensor) -> Tensor:
        return functional.tanh(input)


class Tanhshrink(nn.Tanhshrink):
    def forward(self, input: Tensor) -> Tensor:
        return functional.tanhshrink(input)


class Identity(nn.Identity):
    """Returns its input itself, as PyTorch's does."""


def _forbid_fusing(module: nn.Module, inputs: tuple[Tensor, ...]) -> None:
    """In inference, TransformerEncoderLayer runs its own exact GELU in place of any instance of
    nn.GELU, unless one of its modules has a hook."""


class GELU(nn.GELU):
    def __init__(self, approximate: str = "none") -> None:
        super().__init__(approximate)
        self.register_forward_pre_hook(_forbid_fusing)

    def forward(self, input: Tensor) -> Tensor:
        # TransformerEncoder nests a padded batch in inference.
        if isinstance(input, Tensor) and input.is_nested and input.layout == torch.strided:
            parts = [functional.gelu(part, self.approximate) for part in input.unbind()]
            return torch.nested.as_nested_tensor(parts)
        return functional.gelu(input, self.approximate)


def _is_left_to_pytorch(input: Tensor) -> bool:
    """The next four only select, so PyTorch's are exact too. They keep integers as integers, which
    `functional` would round to floats, and TransformerEncoder gives ReLU nested tensors."""
    return isinstance(input, Tensor) and (is_integral(input) or input.is_nested)


class Hardtanh(nn.Hardtanh):
    def forward(self, input: Tensor) -> Tensor:
        if _is_left_to_pytorch(input):
            return super().forward(input)
        return functional.hardtanh(input, self.min_val, self.max_val, self.inplace)


class ReLU(nn.ReLU):
    def forward(self, input: Tensor) -> Tensor:
        if _is_left_to_pytorch(input):
            return super().forward(input)
        return functional.relu(input, self.inplace)


class ReLU6(nn.ReLU6):
    def forward(self, input: Tensor) -> Tensor:
        if _is_left_to_pytorch(input):
            return super().forward(input)
        return functional.hardtanh(input, self.min_val, self.max_val, self.inplace)


class Threshold(nn.Threshold):
    def forward(self, input: Tensor) -> Tensor:
        if _is_left_to_pytorch(input):
            return super().forward(input)
        return functional.threshold(input, self.threshold, self.value, self.inplace)


class _Named(nn.Module):
    def __init__(self, name: str, **parameters: float) -> None:
        super().__init__()
        ordered_parameters(name, parameters)  # refuses an unknown name
        self.name = name
        self.arguments = parameters

    def extra_repr(self) -> str:
        return ", ".join([repr(self.name), *(f"{k}={v}" for k, v in self.arguments.items())])


class Activation(_Named):
    """The activation that the library calls `name`, with its names for the parameters."""

    def forward(self, input: Tensor) -> Tensor:
        return functional.activation(self.name, input, **self.arguments)


class Gated(_Named):
    """Activation(name)(a) b in one pass: SwiGLU with "silu", GEGLU with "gelu"."""

    def forward(self, a: Tensor, b: Tensor) -> Tensor:
        return functional.gated(self.name, a, b, **self.arguments)


class _Elementwise(nn.Module):
    """Calls `_function` with the attributes that `__constants__` names."""

    __constants__: tuple[str, ...] = ()
    _function: Callable[..., Tensor]

    def forward(self, input: Tensor) -> Tensor:
        return type(self)._function(input, *[getattr(self, name) for name in self.__constants__])

    def extra_repr(self) -> str:
        return ", ".join(f"{name}={getattr(self, name)}" for name in self.__constants__)


class InverseSoftplus(_Elementwise):
    __constants__ = ("beta",)
    _function = functional.inverse_softplus

    def __init__(self, beta: float = 1.0) -> None:
        super().__init__()
        self.beta = beta


class Logit(_Elementwise):
    __constants__ = ("eps",)
    _function = functional.logit

    def __init__(self, eps: float | None = None) -> None:
        super().__init__()
        self.eps = eps


class Pow(_Elementwise):
    __constants__ = ("exponent",)
    _function = functional.pow

    def __init__(self, exponent: float = 1.0) -> None:
        super().__init__()
        self.exponent = exponent


class STanh(_Elementwise):
    __constants__ = ("a", "b")
    _function = functional.stanh

    def __init__(self, a: float = 0.67, b: float = 1.7159) -> None:
        super().__init__()
        self.a = a
        self.b = b


class SoftReLU(_Elementwise):
    __constants__ = ("threshold",)
    _function = functional.soft_relu

    def __init__(self, threshold: float = 40.0) -> None:
        super().__init__()
        self.threshold = threshold


class Swish(_Elementwise):
    __constants__ = ("beta",)
    _function = functional.swish

    def __init__(self, beta: float = 1.0) -> None:
        super().__init__()
        self.beta = beta


class Abs(_Elementwise):
    _function = functional.abs


class Acos(_Elementwise):
    _function = functional.acos


class Acosh(_Elementwise):
    _function = functional.acosh


class Asin(_Elementwise):
    _function = functional.asin


class Asinh(_Elementwise):
    _function = functional.asinh


class Atan(_Elementwise):
    _function = functional.atan


class Atanh(_Elementwise):
    _function = functional.atanh


class Ceil(_Elementwise):
    _function = functional.ceil


class Cos(_Elementwise):
    _function = functional.cos


class Cosh(_Elementwise):
    _function = functional.cosh


class Exp(_Elementwise):
    _function = functional.exp


class Expm1(_Elementwise):
    _function = functional.expm1


class Floor(_Elementwise):
    _function = functional.floor


class GELUTanh(_Elementwise):
    _function = functional.gelu_tanh


class Log(_Elementwise):
    _function = functional.log


class Log10(_Elementwise):
    _function = functional.log10


class Log1mexp(_Elementwise):
    _function = functional.log1mexp


class Log1p(_Elementwise):
    _function = functional.log1p


class Log2(_Elementwise):
    _function = functional.log2


class Reciprocal(_Elementwise):
    _function = functional.reciprocal


class Rint(_Elementwise):
    _function = functional.rint


class Round(_Elementwise):
    _function = functional.round


class Rsqrt(_Elementwise):
    _function = functional.rsqrt


class Sin(_Elementwise):
    _function = functional.sin


class Sinh(_Elementwise):
    _function = functional.sinh


class Sqrt(_Elementwise):
    _function = functional.sqrt


class Square(_Elementwise):
    _function = functional.square


class Tan(_Elementwise):
    _function = functional.tan
