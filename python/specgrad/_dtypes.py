"""Which dtypes a NumPy call takes, computes in and returns."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.floating[Any]]
DType: TypeAlias = np.dtype[Any]


def is_number(value: object) -> bool:
    """Python's own numbers do not count in promotion."""
    return type(value) in (bool, int, float)


def as_operand(value: Any) -> Any:
    """Numbers stay numbers, and what takes part in ufuncs keeps its labels, masks or laziness."""
    if is_number(value) or getattr(value, "__array_ufunc__", None):
        return value
    return np.asarray(value)


def dtype_of(operand: Any) -> DType | None:
    """None for a Python number."""
    if is_number(operand):
        return None
    if isinstance(operand, np.ndarray):
        own: DType = operand.dtype
        return own
    if hasattr(getattr(operand, "dtypes", None), "items"):  # a DataFrame or a Dataset
        parts = [dtype for _, dtype in operand.dtypes.items()]
    else:
        parts = [getattr(operand, "dtype", None)]
    # pandas's nullable dtypes each name the NumPy one that they hold.
    parts = [getattr(dtype, "numpy_dtype", dtype) for dtype in parts]
    if parts and all(isinstance(dtype, np.dtype) for dtype in parts):
        return np.result_type(*parts)
    return np.result_type(np.asarray(operand))


def checked(dtype: DType) -> DType:
    if dtype.char not in "efd":
        raise TypeError(f"specgrad computes in float16, float32 and float64, not {dtype}")
    return np.dtype(dtype.char)


def read_as(own: DType | None, work: DType) -> DType:
    """What has no floating dtype of its own takes the working one."""
    return work if own is None or own.kind in "biu" else checked(own)


def promoted(dtypes: Iterable[DType | None]) -> DType:
    """NumPy's promotion, but integers give float64."""
    own = [read_as(dtype, dtype) for dtype in dtypes if dtype is not None]
    return read_as(np.result_type(*own) if own else None, np.dtype(float))


def working(results: Iterable[DType]) -> DType:
    """At least float32, since a Python number must not overflow float16."""
    return np.result_type(np.float32, *results)


def dtype_of_out(out: object) -> DType | None:
    if out is None:
        return None
    if not isinstance(out, np.ndarray):
        raise TypeError(f"out: must be an array, not {type(out).__name__}")
    if not out.flags.writeable:
        raise ValueError("out: is read-only")
    return checked(out.dtype)


def several(out: Sequence[Array | None] | None, count: int) -> Sequence[Array | None]:
    """The `out` of a function with `count` results."""
    if out is None:
        return (None,) * count
    if not isinstance(out, tuple) or len(out) != count:
        raise TypeError(f"out: must be a tuple of {count} arrays")
    return out
