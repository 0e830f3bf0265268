"""The activations' third derivatives, composed from the library's values and first two derivatives.

Each is a product in which a factor from the library carries the decay or the pole, so nothing
cancels except beside a root. The second derivative also brings its choice of piece, and its NaN
outside the domain.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

from specgrad.torch._activation_ops import derivative
from specgrad.torch._operator import Operator, Options, Tensors


class _Activation(NamedTuple):
    name: str
    parameters: tuple[float, ...] = ()

    def __call__(self, x: Tensor) -> Tensor:
        return derivative(0, x, self.name, self.parameters)

    def slope(self, x: Tensor) -> Tensor:
        return derivative(1, x, self.name, self.parameters)

    def curvature(self, x: Tensor) -> Tensor:
        return derivative(2, x, self.name, self.parameters)


_Formula = Callable[[_Activation, Tensor], Tensor]

_exp, _log, _sigmoid, _tanh = map(_Activation, ("exp", "log", "sigmoid", "tanh"))
_exact_softplus = _Activation("softplus", (1.0, math.inf))


def _damped(decay: Tensor, growth: Tensor) -> Tensor:
    """An exponential times a polynomial, which may overflow only after the other has vanished."""
    return torch.where(decay == 0, 0, decay * growth)


def _softplus(f: _Activation, x: Tensor, beta: float = 1.0) -> Tensor:
    """The sigmoid s has s'' = -s' tanh(x / 2)."""
    return f.curvature(x) * _tanh(beta / 2 * x) * -beta


def _tanh_third(x: Tensor) -> Tensor:
    sech2 = _tanh.slope(x)
    return sech2 * (4 - 6 * sech2)


def _stanh(x: Tensor, a: float, b: float) -> Tensor:
    """a = 0 makes a constant, even at an infinite x."""
    return _tanh_third(a * x if a else x) * (a * a * a * b)


def _silu(x: Tensor) -> Tensor:
    """(x s)''' = 3 s'' + x s'''"""
    bell = _sigmoid.slope(x)
    return _damped(bell, x * (1 - 6 * bell) - 3 * _tanh(x / 2))


def _gelu(f: _Activation, x: Tensor) -> Tensor:
    """x (x^2 - 4) times the normal density."""
    return _damped(_exp(x * x / -2), x * (x - 2) * (x + 2) / math.sqrt(2 * math.pi))


def _gelu_tanh(f: _Activation, x: Tensor) -> Tensor:
    """With g = s(u), (x g)''' = 3 g'' + x g'''. Both have the factor s'(u)."""
    linear = math.sqrt(8 / math.pi)
    cubic = 0.044715 * linear
    square = x * x
    u = x * (linear + cubic * square)
    u1, u2, u3 = linear + 3 * cubic * square, 6 * cubic * x, 6 * cubic
    bell, t = _sigmoid.slope(u), _tanh(u / 2)
    g2 = u2 - t * u1 * u1
    g3 = u3 + u1 * ((1 - 6 * bell) * u1 * u1 - 3 * t * u2)
    return _damped(bell, 3 * g2 + x * g3)


def _mish(f: _Activation, x: Tensor) -> Tensor:
    """With T = tanh(softplus(x)) and T'' = g T', (x T)''' = T' (3 g + x (g^2 + g'))."""
    softplus, s, one_minus_s = _exact_softplus(x), _sigmoid(x), _sigmoid(-x)
    t, t1 = _tanh(softplus), _tanh.slope(softplus) * s
    g = one_minus_s - 2 * t * s
    g1 = -s * (2 * t1 + (2 * t + 1) * one_minus_s)
    return _damped(t1, 3 * g + x * (g * g + g1))


def _pow(f: _Activation, x: Tensor) -> Tensor:
    """In f64, where 3 less than an f32 exponent is exact."""
    p = torch.tensor(f.parameters[0], dtype=x.dtype, device="cpu").item()
    if p in (0, 1, 2):
        return 0 * f.curvature(x)
    return p * (p - 1) * (p - 2) * _Activation("pow", (p - 3,))(x.double())


def _power_law(exponent: float) -> _Formula:
    """f'' is a multiple of x^exponent, for x >= 0. As in the library, -0 counts as 0."""
    return lambda f, x: f.curvature(x) / x.abs() * exponent


def _of_slope(polynomial: Callable[[Tensor], Tensor]) -> _Formula:
    return lambda f, x: polynomial(f.slope(x))


_PIECEWISE_QUADRATIC = (
    *("abs", "ceil", "floor", "hardshrink", "hardsigmoid", "hardswish", "hardtanh", "identity"),
    *("leaky_relu", "relu", "relu6", "rint", "round", "softshrink", "square", "threshold"),
)

_FORMULAS: dict[str, _Formula] = {
    **dict.fromkeys(_PIECEWISE_QUADRATIC, lambda f, x: 0 * f.curvature(x)),
    **dict.fromkeys(("elu", "exp", "expm1", "selu"), lambda f, x: f.curvature(x)),
    "celu": lambda f, x: f.curvature(x) / f.parameters[0],
    "softplus": lambda f, x: _softplus(f, x, beta=f.parameters[0]),
    **dict.fromkeys(("log_sigmoid", "soft_relu"), _softplus),
    "inverse_softplus": lambda f, x: f.curvature(x) * f.parameters[0] * (1 - 2 * f.slope(x)),
    "log1mexp": lambda f, x: f.curvature(x) * (1 - 2 * f.slope(x)),
    "sigmoid": _of_slope(lambda d: d * (1 - 6 * d)),
    "tanh": lambda f, x: _tanh_third(x),
    "tanhshrink": lambda f, x: -_tanh_third(x),
    "stanh": lambda f, x: _stanh(x, *f.parameters),
    "softsign": _of_slope(lambda d: 6 * d * d),
    "silu": lambda f, x: _silu(x),
    "swish": lambda f, x: _silu(f.parameters[0] * x) * f.parameters[0] * f.parameters[0],
    "gelu": _gelu,
    "gelu_tanh": _gelu_tanh,
    "mish": _mish,
    **dict.fromkeys(("log", "log2", "log10"), _power_law(-2)),
    "log1p": lambda f, x: f.curvature(x) / (1 + x) * -2,
    "logit": lambda f, x: -2 * (_log.curvature(x) / x.abs() + _log.curvature(1 - x) / (1 - x)),
    "sqrt": _power_law(-1.5),
    "rsqrt": _power_law(-2.5),
    "reciprocal": _of_slope(lambda d: -6 * d * d),
    "pow": _pow,
    **dict.fromkeys(("sin", "cos"), _of_slope(torch.neg)),
    **dict.fromkeys(("sinh", "cosh"), lambda f, x: f.slope(x)),
    "tan": _of_slope(lambda d: d * (6 * d - 4)),
    **dict.fromkeys(("asin", "acos"), _of_slope(lambda d: (3 * d * d - 2) * d * d * d)),
    "atan": _of_slope(lambda d: (6 - 8 * d) * d * d),
    "asinh": _of_slope(lambda d: (2 - 3 * d * d) * d * d * d),
    "acosh": _of_slope(lambda d: (2 + 3 * d * d) * d * d * d),
    "atanh": _of_slope(lambda d: (8 * d - 6) * d * d),
}


class _ThirdDerivative(Operator):
    """An operator, so that a fourth derivative raises: that of these formulas could be NaN."""

    def allocate(self, tensors: Tensors, options: Options) -> list[Tensor]:
        if options[0] not in _FORMULAS:
            raise NotImplementedError(f"the third derivative of {options[0]} is not implemented")
        return [torch.empty_like(tensors[0])]

    def fill(self, tensors: Tensors, options: Options, outputs: list[Tensor]) -> None:
        name, parameters = options
        outputs[0].copy_(_FORMULAS[name](_Activation(name, tuple(parameters)), tensors[0].detach()))


_ThirdDerivative("activation_third_derivative", ["x"], ["str name", "float[] parameters"])
