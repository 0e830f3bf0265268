"""The parts that the NumPy functions' docstrings share."""

import inspect
import textwrap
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


_OF_ANY_FAMILY = {
    "p": "p : array_like\n    From 0 to 1. The ends give those of the support.",
    "upper": "upper : bool, optional\n    The probability is that of a draw above the point.",
    "log": "log : bool, optional\n    The probability is held as its log, which cannot underflow.",
    "size": "size : int or tuple of int, optional\n    By default, the parameters' common shape.",
}


def _notes(name: str, bounded: str) -> str:
    if name.endswith("_sample"):
        return "The method is exact but for rounding. A parameter outside its domain gives NaN."
    in_f64 = "5e-14" if name.endswith("_quantile") else "1e-13"
    return textwrap.fill(
        f"For {bounded} it is within 2 ULP in float32, and a relative {in_f64} in float64. That "
        "grows in far tails, and is absolute near some zeros; see doc/accuracy.md.",
        96,
        break_on_hyphens=False,
    )


def of_family(bounded: str, **domains: str) -> Callable[[_Function], _Function]:
    """Completes a summary and an example, for functions that share their parameters."""
    entries = _OF_ANY_FAMILY | {n: f"{n} : array_like\n    {text}" for n, text in domains.items()}

    def completed(function: _Function) -> _Function:
        summary, examples = inspect.cleandoc(function.__doc__ or "").partition("\n\n")[::2]
        own = (entries[name] for name in inspect.signature(function).parameters if name in entries)
        function.__doc__ = "\n\n".join(
            [
                summary,
                "\n".join(["Parameters\n----------", *own]),
                "Returns\n-------\nndarray or scalar",
                f"Notes\n-----\n{_notes(function.__name__, bounded)}",
                examples,
            ]
        )
        return with_common_parameters(function)

    return completed
