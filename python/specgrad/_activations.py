"""Activations and their derivatives, on NumPy arrays."""

from inspect import Parameter, Signature

from numpy.typing import ArrayLike

from specgrad._arrays import Array, call
from specgrad._descriptors import DEFAULTS, descriptor, ordered_parameters
from specgrad._library import lib


def activation(
    name: str,
    x: ArrayLike,
    *,
    derivative: int = 0,
    out: Array | None = None,
    **parameters: float,
) -> Array:
    """The activation called `name` at x, or its first or second derivative."""
    options = [descriptor(name, ordered_parameters(name, parameters))]
    if derivative == 0:
        return call(lib.sg_activation_forward, options, [x], [out])[0]
    if derivative == 1:
        return call(lib.sg_activation_backward, options, [x, 1], [out], nulls=[1])[0]
    if derivative == 2:
        return call(lib.sg_activation_backward2, options, [x, 1], [out])[0]
    raise ValueError(f"derivative: must be 0, 1 or 2, not {derivative!r}")


class Activation:
    """`activation` for one name. Its parameters and their defaults come from the library."""

    def __init__(self, name: str) -> None:
        self.__name__ = name
        self.__doc__ = f"{name}(x), or its first or second derivative."
        by_place, by_name = Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY
        self.__signature__ = Signature(
            [
                Parameter("x", by_place),
                *(Parameter(p, by_place, default=value) for p, value in DEFAULTS[name].items()),
                Parameter("derivative", by_name, default=0),
                Parameter("out", by_name, default=None),
            ]
        )

    def __call__(
        self,
        x: ArrayLike,
        *parameters: float,
        derivative: int = 0,
        out: Array | None = None,
        **named: float,
    ) -> Array:
        if parameters:
            named = self.__signature__.bind(x, *parameters, **named).arguments
            del named["x"]
        return activation(self.__name__, x, derivative=derivative, out=out, **named)

    def __repr__(self) -> str:
        return f"specgrad.{self.__name__}{self.__signature__}"
