"""The docstrings of the activations."""

from collections.abc import Callable, Mapping

from specgrad._dtypes import Array

# Each has its f(x), the x for which it is defined, and what its parameters must be.
_DEFINITIONS = {
    "abs": ("``|x|``", "", ""),
    "acos": ("the inverse cosine", "from -1 to 1", ""),
    "acosh": ("the inverse hyperbolic cosine", "at least 1", ""),
    "asin": ("the inverse sine", "from -1 to 1", ""),
    "asinh": ("the inverse hyperbolic sine", "", ""),
    "atan": ("the inverse tangent", "", ""),
    "atanh": ("the inverse hyperbolic tangent", "from -1 to 1", ""),
    "ceil": ("the least whole number that is not below x", "", ""),
    "celu": ("x if x > 0, else alpha expm1(x / alpha)", "", "Finite, and not 0"),
    "cos": ("cos x", "finite", ""),
    "cosh": ("cosh x", "", ""),
    "elu": ("x if x > 0, else alpha expm1(x)", "", "Finite"),
    "exp": ("e^x", "", ""),
    "expm1": ("e^x - 1", "", ""),
    "floor": ("the greatest whole number that is not above x", "", ""),
    "gelu": ("x Phi(x), with Phi the standard normal CDF", "", ""),
    "gelu_tanh": ("x sigmoid(sqrt(8 / pi) (x + 0.044715 x^3))", "", ""),
    "hardshrink": ("x if ``|x|`` > lambd, else 0", "", "Not NaN"),
    "hardsigmoid": ("clamp(x + offset, 0, width) / width", "", "Finite, with width > 0"),
    "hardswish": (
        "x clamp(x + offset, 0, width) / scale",
        "",
        "Finite, with width > 0 and scale not 0",
    ),
    "hardtanh": ("clamp(x, low, high)", "", "In order"),
    "identity": ("x", "", ""),
    "inverse_softplus": ("log(e^(beta x) - 1) / beta", "of beta's sign", "Finite, and not 0"),
    "leaky_relu": ("x if x > 0, else slope x", "", "Finite"),
    "log": ("the natural logarithm", "at least 0", ""),
    "log10": ("the logarithm to base 10", "at least 0", ""),
    "log1mexp": ("log(1 - e^x)", "at most 0", ""),
    "log1p": ("log(1 + x)", "at least -1", ""),
    "log2": ("the logarithm to base 2", "at least 0", ""),
    "log_sigmoid": ("-log(1 + e^-x)", "", ""),
    "logit": ("log(x / (1 - x))", "from 0 to 1", ""),
    "mish": ("x tanh(log(1 + e^x))", "", ""),
    "pow": ("x^exponent", "at least 0, unless the exponent is whole", "Finite"),
    "reciprocal": ("1 / x", "", ""),
    "relu": ("max(x, 0)", "", ""),
    "relu6": ("clamp(x, 0, cap)", "", "At least 0"),
    "rint": ("the nearest whole number, with ties to even", "", ""),
    "round": ("the nearest whole number, with ties away from 0", "", ""),
    "rsqrt": ("1 / sqrt(x)", "at least 0", ""),
    "selu": ("1.0507... elu(x, 1.6732...)", "", ""),
    "sigmoid": ("1 / (1 + e^-x)", "", ""),
    "silu": ("x sigmoid(x)", "", ""),
    "sin": ("sin x", "finite", ""),
    "sinh": ("sinh x", "", ""),
    "soft_relu": ("log(1 + e^clamp(x, -threshold, threshold))", "", "At least 0"),
    "softplus": (
        "x if beta x > threshold, else log(1 + e^(beta x)) / beta",
        "",
        "beta is finite and not 0. An infinite threshold gives the exact function",
    ),
    "softshrink": ("x moved lambd toward 0, or 0", "", "At least 0"),
    "softsign": ("x / (1 + ``|x|``)", "", ""),
    "sqrt": ("the square root", "at least 0", ""),
    "square": ("x^2", "", ""),
    "stanh": ("b tanh(a x)", "", "Finite"),
    "swish": ("x sigmoid(beta x)", "", "Finite, and not 0"),
    "tan": ("tan x", "finite", ""),
    "tanh": ("tanh x", "", ""),
    "tanhshrink": ("x - tanh x", "", ""),
    "threshold": ("x if x > threshold, else fill", "", "Not NaN"),
}

_ZEROS_OF_SLOPES = "For x from -4 to 4, a derivative's error counts against at least 1/8."
_FURTHER_BOUNDS = {
    "softplus": "At beta = 1 the first two bounds are 2 and 4.",
    "log_sigmoid": "Here the first two bounds are in fact 2 and 4.",
    "inverse_softplus": "For beta x from 0.5 to 1, f's error counts against at least 1/(8 beta).",
    "swish": "For beta x from -4 to 4, the errors of f' and f'' count against at least 1/8 and"
    " beta / 8.",
    **dict.fromkeys(("silu", "gelu", "gelu_tanh", "mish"), _ZEROS_OF_SLOPES),
}

_EXAMPLE_AT = {"acosh": 1.5, "log1mexp": -0.75}


def docstring(
    name: str, parameters: Mapping[str, float], function: Callable[[float], Array]
) -> str:
    at = _EXAMPLE_AT.get(name, 0.75)
    definition, domain, rule = _DEFINITIONS[name]
    described = f"\n{', '.join(parameters)} : float, optional\n    {rule}." if parameters else ""
    further = f"\n{_FURTHER_BOUNDS[name]}" if name in _FURTHER_BOUNDS else ""
    return f"""\
f(x) = {definition}; or its first or second derivative.

Parameters
----------
x : array_like
    {f"Must be {domain}; anything else gives NaN" if domain else "Any real number"}.{described}
derivative : {{0, 1, 2}}, optional
    Which of f, f' and f'' to give.

Returns
-------
ndarray or scalar

Notes
-----
In float32 and float64, f, f' and f'' are within 4, 8 and 16 ULP.{further}

Examples
--------
>>> float(specgrad.{name}({at}))
{float(function(at))!r}
"""
