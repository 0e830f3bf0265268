"""Activations and their derivatives, on NumPy arrays."""

from inspect import Parameter, Signature
from typing import Any, Protocol

from numpy.typing import ArrayLike, DTypeLike

from specgrad._activation_docs import docstring
from specgrad._catalogue import DEFAULTS, ordered_parameters
from specgrad._docstrings import with_common_parameters
from specgrad._dtypes import Array
from specgrad._ufuncs import of_activation


@with_common_parameters
def activation(
    name: str,
    x: ArrayLike,
    *,
    derivative: int = 0,
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
    **parameters: float,
) -> Array:
    """The activation called `name` at x, or its first or second derivative.

    Parameters
    ----------
    name : str
        Such as "gelu". The function of that name gives its definition and its domain.
    x : array_like
    derivative : {0, 1, 2}, optional
    **parameters : float
        The activation's own, by name.

    Returns
    -------
    ndarray or scalar

    Notes
    -----
    The bounds, in ULP, are those of the function of that name.

    Examples
    --------
    >>> specgrad.activation("leaky_relu", [-2.0, 3.0], slope=0.25)
    array([-0.5,  3. ])
    """
    inputs = [*ordered_parameters(name, parameters), x, *([1.0] if derivative else [])]
    return of_activation(name, derivative)(out, where, dtype, *inputs)


class NamedActivation(Protocol):
    def __call__(
        self,
        x: ArrayLike,
        *parameters: float,
        derivative: int = 0,
        out: Array | None = None,
        where: ArrayLike = True,
        dtype: DTypeLike | None = None,
        **named: float,
    ) -> Array: ...


def named(name: str) -> NamedActivation:
    """`activation` for one name. Its parameters and their defaults come from the library."""
    by_place, by_name = Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY
    options = {"derivative": 0, "out": None, "where": True, "dtype": None}
    signature = Signature(
        [
            Parameter("x", by_place),
            *(Parameter(p, by_place, default=value) for p, value in DEFAULTS[name].items()),
            *(Parameter(option, by_name, default=value) for option, value in options.items()),
        ]
    )
    value, defaults = of_activation(name, 0), tuple(DEFAULTS[name].values())

    def function(
        x: ArrayLike,
        *parameters: float,
        derivative: int = 0,
        out: Array | None = None,
        where: ArrayLike = True,
        dtype: DTypeLike | None = None,
        **named: float,
    ) -> Array:
        if not (parameters or named) and derivative == 0:
            return (
                value(out, where, dtype, *defaults, x) if defaults else value(out, where, dtype, x)
            )
        if parameters:
            named = signature.bind(x, *parameters, **named).arguments
            del named["x"]
        return activation(
            name, x, derivative=derivative, out=out, where=where, dtype=dtype, **named
        )

    function.__name__ = function.__qualname__ = name
    vars(function)["__signature__"] = signature
    function.__doc__ = docstring(name, DEFAULTS[name], function)
    return with_common_parameters(function)


class Activation:
    """What a pickle of an activation opens as, if it holds the name and is no reference."""

    __name__: str

    def __call__(self, *arguments: Any, **options: Any) -> Array:
        return named(self.__name__)(*arguments, **options)
