"""The extension module, which python/native holds the source of."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

version: str

# The tables that _catalogue.py gives names to.
entries: list[tuple[str, int, int]]
calls: list[tuple[str, int, int, int, list[tuple[str, int]], list[str]]]
activations: list[tuple[str, int, list[tuple[str, float]]]]

MAX_DIMS: int

# The library's enumerators, without SG_ or SG_IMPL_.
CDF: int
SF: int
LOG_CDF: int
LOG_SF: int
X: int
X_FROM_LOG: int
LOG_X: int
KIND_SINGLE: int
KIND_TWIN: int
KIND_GRADED: int
KIND_DRAW: int
KIND_ROW_SINGLE: int
KIND_ROW_GRADED: int
KIND_ROW_DRAW: int
TOPIC_DENSITY: int
TOPIC_ENTROPY: int
TOPIC_KL: int
OPTIONS_NONE: int
OPTIONS_VARIATE: int
OPTIONS_TAIL: int
DOMAIN_POSITIVE_DRAW: int

def switch_to_f32(is_on: bool, /) -> bool:
    """Returns the earlier setting."""

def is_switched_to_f32() -> bool: ...
def ufunc(
    name: str, entry: int, tail: int, variate: int, activation: int, places: bytes, types: bytes, /
) -> np.ufunc:
    """A ufunc of an activation's parameters, and of the tensors at `places` among the entry's."""

def shortcut(ufunc: np.ufunc, general: Callable[..., Any], /) -> Callable[..., Any]:
    """Is general(out, where, dtype, *inputs), but spares it scalars and plain f64 arrays."""

def call_on_arrays(
    entry: int, arrays: tuple[NDArray[Any] | None, ...], variate: int, seed: int, offset: int, /
) -> None: ...
