"""Calls the library on NumPy arrays."""

from collections.abc import Sequence
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from specgrad._accumulation import as_switched
from specgrad._axes import merge_axes
from specgrad._library import MAX_DIMS, NULL, CData, check, lib, view

Array: TypeAlias = NDArray[np.floating[Any]]

_DTYPES = {"e": lib.SG_F16, "f": lib.SG_F32, "d": lib.SG_F64}


def _checked(dtype: np.dtype[Any]) -> np.dtype[Any]:
    if dtype.char not in _DTYPES:
        raise TypeError(f"specgrad computes in float16, float32 and float64, not {dtype}")
    return dtype


def _is_viewable(array: Array) -> bool:
    return array.flags.aligned and array.dtype.isnative


def _view(array: Array) -> CData:
    strides = [stride // array.itemsize for stride in array.strides]
    return view(array.ctypes.data, _DTYPES[array.dtype.char], array.shape, strides)


def _as_input(value: object, dtype: np.dtype[Any]) -> Array:
    """What has no floating dtype of its own takes `dtype`."""
    if not isinstance(value, np.ndarray) or value.dtype.kind in "biu":
        return np.asarray(value, dtype)
    _checked(value.dtype)
    return value if _is_viewable(value) else value.astype(value.dtype.char)


def _result_dtype(values: Sequence[object]) -> np.dtype[Any]:
    """NumPy's promotion, in which Python's numbers do not count; integers give float64."""
    dtypes = [value.dtype for value in values if isinstance(value, np.ndarray)]
    dtype = np.result_type(*dtypes) if dtypes else np.dtype(float)
    return np.dtype(float) if dtype.kind in "biu" else _checked(dtype)


def _check_out(out: object) -> None:
    if not isinstance(out, np.ndarray):
        raise TypeError(f"out: must be an array, not {type(out).__name__}")
    _checked(out.dtype)
    if not out.flags.writeable:
        raise ValueError("out: is read-only")


def several(out: Sequence[Array | None] | None, count: int) -> Sequence[Array | None]:
    """The `out` of a function with `count` results."""
    if out is None:
        return [None] * count
    if not isinstance(out, tuple) or len(out) != count:
        raise TypeError(f"out: must be a tuple of {count} arrays")
    return out


def _merged(arrays: list[Array], rows: bool, keep_order: bool) -> tuple[list[Array], list[Array]]:
    """The arrays, all of one shape, with their axes reordered; and those reshaped to fit."""
    shape = arrays[-1].shape
    batch = len(shape) - rows
    strides = [array.strides for array in arrays]
    order, extents = merge_axes(shape[:batch], strides, MAX_DIMS - rows, keep_order=keep_order)
    ordered = [array.transpose(*order, *range(batch, len(shape))) for array in arrays]
    return ordered, [array.reshape((*extents, *shape[batch:])) for array in ordered]


def call(
    function: CData,
    options: Sequence[object],
    inputs: Sequence[ArrayLike],
    outs: Sequence[Array | None],
    *,
    nulls: Sequence[int] = (),
    shape: Sequence[int] | None = None,
    dtype: DTypeLike | None = None,
    rows: bool = False,
    keep_order: bool = False,
) -> list[Array]:
    """Calls function(context, *options, *inputs, *outs), and returns the outs, allocating any None.

    NULL is put in at the places `nulls` among the tensors. With `rows` the last axis is never
    merged with another. With `keep_order` each element keeps its row-major index.
    """
    given = [out for out in outs if out is not None]
    for out in given:
        _check_out(out)
    values = [value if type(value) in (bool, int, float) else np.asarray(value) for value in inputs]
    dtype = _result_dtype(values) if dtype is None else _checked(np.dtype(dtype))
    arrays = [_as_input(value, np.result_type(np.float32, dtype, *given)) for value in values]
    if shape is None:
        shape = given[0].shape if given else np.broadcast_shapes(*(a.shape for a in arrays))
    if any(out.shape != tuple(shape) for out in given):
        raise ValueError(f"out: must have the shape {tuple(shape)}")
    # As from a ufunc, a new result is laid out like the input.
    like_input = arrays[0].shape == tuple(shape) and not keep_order
    new = partial(np.empty_like, arrays[0]) if like_input else partial(np.empty, shape)
    results = [new(dtype) if out is None else out for out in outs]

    targets = operands = arrays + results
    if max(array.ndim for array in operands) > MAX_DIMS:
        arrays = [np.broadcast_to(array, shape) for array in arrays]
        targets, operands = _merged(arrays + results, rows, keep_order)
    operands = [a if _is_viewable(a) else np.empty(a.shape, a.dtype.char) for a in operands]

    views = [_view(array) for array in operands]
    for place in nulls:
        views.insert(place, NULL)
    check(function(as_switched(NULL), *options, *views))

    for target, written in zip(targets[len(arrays) :], operands[len(arrays) :], strict=True):
        if written is not target and not np.may_share_memory(target, written):
            target[...] = written.reshape(target.shape)
    # As from a ufunc, a new result without dimensions is a scalar.
    return [
        result if result.ndim or out is not None else result[()]
        for result, out in zip(results, outs, strict=True)
    ]
