"""The extension module, which python/native holds the source of."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

version: str

# The tables that _catalogue.py gives names to.
entries: list[tuple[str, int, int]]
calls: list[tuple[str, int, int, int, int, list[tuple[str, int]], list[str]]]
activations: list[tuple[str, int, list[tuple[str, float]]]]

MAX_DIMS: int

# Capsules for jax.ffi, by platform.
xla_handlers: dict[str, object]

# The library's enumerators, without SG_ or SG_IMPL_.
F16: int
BF16: int
F32: int
F64: int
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
KIND_HESSIAN: int
KIND_ROW_HESSIAN: int
TOPIC_GRADIENT: int
TOPIC_LOG_GRADIENT: int
TOPIC_TAIL: int
TOPIC_DRAW: int
TOPIC_DENSITY: int
TOPIC_ENTROPY: int
TOPIC_KL: int
OPTIONS_NONE: int
OPTIONS_VARIATE: int
OPTIONS_TAIL: int
OPTIONS_PLAIN_TAIL: int
OPTIONS_GENERATOR: int
DOMAIN_POSITIVE_DRAW: int
DOMAIN_UNIT_DRAW: int
DOMAIN_SIMPLEX_DRAW: int
DOMAIN_RATE: int
DOMAIN_TOTAL: int
DOMAIN_UPSTREAM: int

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
def use_pytorch(
    dtypes: dict[Any, int],
    plain_types: tuple[type, type],
    empty_like: Callable[[Any], object],
    thread_count: Callable[[], int],
    current_stream: Callable[[int], int],
    adapt: Callable[..., None],
    entries: Mapping[str, int],
    /,
) -> None:
    """Comes before the functions below. `adapt` takes the arguments of a call_on_tensors that has a
    misaligned tensor, or one of more than MAX_DIMS axes."""

def call_on_tensors(
    entry: str,
    options: Sequence[object],
    inputs: Sequence[object],
    outputs: Sequence[object],
    /,
    *rest: bool,
) -> None:
    """Runs on the tensors' device, with NULL for None. The rest is for `adapt`.

    By the entry, `options` begins with: nothing; the variate; the tail and the variate; the seed,
    the offset and the address of the extra offset, or 0; an activation's name and parameters.
    """

def call_on_rows(
    entry: str,
    options: Sequence[object],
    inputs: Sequence[object],
    outputs: Sequence[object],
    count: int,
    /,
    *first_rows: int,
) -> None:
    """The same on a range of the second last axis, in each tensor that is not None."""

def call_at_once(
    entry: str, options: Sequence[object], inputs: Sequence[object], wanted: Sequence[int], /
) -> list[Any] | None:
    """The entry's outputs, new where they are wanted and else None.

    It does nothing and gives None unless the inputs are plain, have one dtype, and broadcast to the
    shape of one of them. The outputs are like that one.
    """

def are_plain_tensors(tensors: Sequence[object], /) -> bool:
    """Each is None, or is of a plain type and has its values in CPU or CUDA memory."""

def is_tiny_and_between(tensor: object, low: float, high: float, /) -> bool:
    """Strictly. It is False of any but a plain, contiguous CPU tensor in f32 or f64."""
