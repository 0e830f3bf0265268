"""The parts that the NumPy functions' docstrings share."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

_Function = TypeVar("_Function", bound=Callable[..., Any])

_COMMON_PARAMETERS = {
    "seed": """\
seed : int or numpy.random.Generator, optional
    By default a fresh one.""",
    "offset": """\
offset : int, optional
    The element at row-major index i depends on the seed, on offset + i and on its shapes alone.""",
    "out": """\
out : ndarray, or a tuple of them for several results, optional
    Where the result is written. It is worked out in float64 if any operand is float64.""",
    "where": """\
where : array_like of bool, optional
    As for any ufunc: elsewhere, `out` keeps its value.""",
    "dtype": """\
dtype : float16, float32 or float64, optional
    That of a new result. By default the inputs are promoted as in NumPy, and integers give
    float64.""",
}


def with_common_parameters(function: _Function) -> _Function:
    """Describes the common parameters that a public function has, after its own."""
    parameters = inspect.signature(function).parameters
    common = [text for name, text in _COMMON_PARAMETERS.items() if name in parameters]
    heading = "\n\nReturns\n"
    docstring = inspect.cleandoc(function.__doc__ or "")
    function.__doc__ = docstring.replace(heading, "\n" + "\n".join(common) + heading)
    function.__module__ = "specgrad"
    return function
