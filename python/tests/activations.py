"""The library's activations, with their defaults and with other parameters."""

from specgrad._catalogue import DEFAULTS
from specgrad.torch import functional

INF = float("inf")
OTHER_PARAMETERS = [
    ("celu", {"alpha": 0.25}),
    ("celu", {"alpha": -2.0}),
    ("elu", {"alpha": -0.5}),
    ("hardshrink", {"lambd": 1.25}),
    ("hardsigmoid", {"offset": 2.5, "width": 5.0}),
    ("hardswish", {"offset": 1.0, "width": 4.0, "scale": -2.0}),
    ("hardtanh", {"low": -INF, "high": 2.5}),
    ("inverse_softplus", {"beta": -0.5}),
    ("leaky_relu", {"slope": 3.0}),
    *(("pow", {"exponent": p}) for p in (-1.5, 0.0, 0.5, 2.0, 3.0, 4.0)),
    ("relu6", {"cap": 1.5}),
    ("soft_relu", {"threshold": 2.0}),
    ("softplus", {"beta": 2.0, "threshold": 3.0}),
    ("softplus", {"beta": -0.5, "threshold": INF}),
    ("softshrink", {"lambd": 1.25}),
    ("stanh", {"a": -0.5, "b": 3.0}),
    ("swish", {"beta": -2.0}),
    ("threshold", {"threshold": -0.5, "fill": 7.0}),
]
CASES = [*((name, {}) for name in DEFAULTS), *OTHER_PARAMETERS]


def function_of(name, parameters):
    return lambda x: functional.activation(name, x, **parameters)
