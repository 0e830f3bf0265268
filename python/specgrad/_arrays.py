"""The calls that no ufunc can make, on whole arrays: draws, and calls along rows."""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from specgrad import _dtypes, _labelled, _native
from specgrad._axes import merge_axes
from specgrad._catalogue import CALLS, ENTRIES
from specgrad._dtypes import Array, DType
from specgrad._ufuncs import Posed


def _is_viewable(array: Array) -> bool:
    return array.flags.aligned and array.dtype.isnative


def _as_input(operand: Any, work: DType) -> Array:
    array = np.asarray(operand, _dtypes.read_as(_dtypes.dtype_of(operand), work))
    return array if _is_viewable(array) else array.copy()


def _merged(arrays: list[Array], rows: bool, keep_order: bool) -> tuple[Array, list[Array]]:
    """The last array, with its axes reordered; and all of them, reshaped to fit the library."""
    batch = arrays[-1].shape[: arrays[-1].ndim - rows]
    strides = [array.strides for array in arrays]
    order, extents = merge_axes(batch, strides, _native.MAX_DIMS - rows, keep_order=keep_order)
    ordered = [array.transpose(*order, *range(len(batch), array.ndim)) for array in arrays]
    return ordered[-1], [array.reshape((*extents, *array.shape[len(batch) :])) for array in ordered]


def _reduces(name: str, output: int) -> bool:
    return CALLS[name].kind == _native.KIND_ROW_GRADED and output == 0


def call(
    name: str,
    inputs: Sequence[ArrayLike],
    out: Array | None,
    dtype: DTypeLike | None,
    *,
    output: int = 0,
    shape: tuple[int, ...] | None = None,
    variate: int = _native.X,
    seed: int = 0,
    offset: int = 0,
) -> Array:
    """One output of a call of the catalogue. It is written to `out`, if that is given."""
    kind = CALLS[name].kind
    rows, reduces = kind != _native.KIND_DRAW, _reduces(name, output)
    # A draw depends on its element's row-major index.
    keep_order = kind in (_native.KIND_DRAW, _native.KIND_ROW_DRAW)

    operands = [_dtypes.as_operand(value) for value in inputs]
    promoted = _dtypes.promoted(map(_dtypes.dtype_of, operands))
    result_dtype = promoted if dtype is None else _dtypes.checked(np.dtype(dtype))
    out_dtype = _dtypes.dtype_of_out(out)
    work = _dtypes.working([result_dtype] if out_dtype is None else [result_dtype, out_dtype])
    arrays = [_as_input(operand, work) for operand in operands]

    if shape is None:
        shape = np.broadcast_shapes(*(array.shape for array in arrays))
        if out is not None:
            shape = out.shape + shape[-1:] if reduces else out.shape
    result_shape = shape[:-1] if reduces else shape
    if out is not None and out.shape != result_shape:
        raise ValueError(f"out: must have the shape {result_shape}")
    if out is not None:
        result = out
    elif arrays[0].shape == result_shape and not keep_order:
        result = np.empty_like(arrays[0], result_dtype)  # laid out as by a ufunc
    else:
        result = np.empty(result_shape, result_dtype)

    target = written = np.asarray(result)
    if max(len(shape), *(array.ndim for array in arrays)) > _native.MAX_DIMS:
        arrays = [np.broadcast_to(array, shape) for array in arrays]
        whole = target[..., None] if reduces else target
        target, (*arrays, written) = _merged([*arrays, whole], rows, keep_order)
        written = written[..., 0] if reduces else written
    if not _is_viewable(written):
        written = np.empty(written.shape, written.dtype.char)

    outputs = [written if i == output else None for i in range(ENTRIES[name].outputs)]
    _native.call_on_arrays(ENTRIES[name].number, (*arrays, *outputs), variate, seed, offset)
    if written is not target and not np.may_share_memory(target, written):
        target[...] = written.reshape(target.shape)
    # As from a ufunc, a new result without dimensions is a scalar.
    return result if result.ndim or out is not None else result[()]


def along_rows(
    name: str,
    inputs: Sequence[ArrayLike],
    out: Array | None,
    dtype: DTypeLike | None,
    variate: int = _native.X,
    output: int = 0,
) -> Array:
    """One output of a call along rows, with the inputs' labels and masks."""
    if cast(object, out) is Posed:
        return cast(Array, Posed(name, _native.CDF, variate, inputs))
    operands = [_dtypes.as_operand(value) for value in inputs]
    if all(type(operand) is np.ndarray or _dtypes.is_number(operand) for operand in operands):
        return call(name, operands, out, dtype, output=output, variate=variate)

    if dtype is None:
        dtype = _dtypes.promoted(map(_dtypes.dtype_of, operands))
    out_dtype = _dtypes.dtype_of_out(out)
    result_dtype = _dtypes.checked(np.dtype(dtype)) if out_dtype is None else out_dtype
    work = _dtypes.working([np.dtype(dtype), result_dtype])
    result: Array = _labelled.along_rows(
        lambda *arrays: call(name, arrays, None, result_dtype, output=output, variate=variate),
        _reduces(name, output),
        result_dtype,
        *[work.type(v) if _dtypes.is_number(v) else v for v in operands],
    )
    if out is None:
        return result
    out[...] = result
    return out
