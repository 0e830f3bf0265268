"""Calls the library on tensors that hold data, and works out what its results look like."""

from collections.abc import Iterable, Sequence

import torch
from torch import Tensor

from specgrad import _native
from specgrad._axes import merge_axes
from specgrad._catalogue import ENTRIES
from specgrad._native import MAX_DIMS
from specgrad.torch._internals import current_stream

DTYPES = {
    torch.float16: _native.F16,
    torch.bfloat16: _native.BF16,
    torch.float32: _native.F32,
    torch.float64: _native.F64,
}

# Takes the arguments of _call_adapted, all by position.
call = _native.call_on_tensors


def common_shape(*tensors: Tensor) -> torch.Size:
    shape = tensors[0].shape
    for tensor in tensors[1:]:
        if tensor.shape != shape:
            broadcast: torch.Size = torch.broadcast_tensors(*tensors)[0].shape
            return broadcast
    return shape


def common_dtype(*tensors: Tensor) -> torch.dtype:
    dtype = tensors[0].dtype
    for tensor in tensors[1:]:
        if tensor.dtype != dtype:
            dtype = torch.promote_types(dtype, tensor.dtype)
    return dtype


def widened(dtype: torch.dtype) -> torch.dtype:
    """Logs and partial derivatives would overflow 16 bits, or lose too much in them."""
    return dtype if dtype == torch.float64 else torch.float32


def check_one_device(tensors: Iterable[Tensor | None]) -> None:
    if len({tensor.device for tensor in tensors if tensor is not None}) > 1:
        raise ValueError("the tensors are not all on one device")


def _aligned(tensor: Tensor | None) -> Tensor | None:
    return tensor.clone() if tensor is not None and tensor.data_ptr() % tensor.itemsize else tensor


def _call_adapted(
    entry: str,
    options: Sequence[object],
    inputs: Sequence[Tensor | None],
    outputs: Sequence[Tensor | None],
    rows: bool = False,
    keep_order: bool = False,
) -> None:
    """A call whose inputs are misaligned, or have more axes than the library takes.

    With `rows` the last axis is never merged with another. With `keep_order` each element keeps
    its row-major index. The outputs are new and alike in layout, so reshaping one never copies it.
    """
    inputs = [_aligned(tensor) for tensor in inputs]
    ndim = max(tensor.ndim for tensor in (*inputs, *outputs) if tensor is not None)
    if ndim <= MAX_DIMS:
        call(entry, options, inputs, outputs)
        return

    batch = ndim - rows
    shape = next(tensor for tensor in outputs if tensor is not None).shape[:batch]
    operands = [
        None if tensor is None else tensor.expand(*shape, *tensor.shape[tensor.ndim - rows :])
        for tensor in inputs
    ]
    operands += outputs
    strides = [tensor.stride() for tensor in operands if tensor is not None]
    order, extents = merge_axes(shape, strides, MAX_DIMS - rows, keep_order=keep_order)
    merged = [
        None
        if tensor is None
        else tensor.permute(*order, *range(batch, tensor.ndim)).reshape(
            (*extents, *tensor.shape[batch:])
        )
        for tensor in operands
    ]
    call(entry, options, merged[: len(inputs)], merged[len(inputs) :])


_NUMBERS = {name: entry.number for name, entry in ENTRIES.items()}
_native.use_pytorch(
    DTYPES,
    (Tensor, torch.nn.Parameter),
    torch.empty_like,
    torch.get_num_threads,
    current_stream,
    _call_adapted,
    _NUMBERS,
)
