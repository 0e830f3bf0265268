"""Calls the library on tensors that hold data, and works out what its results look like."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import torch
from torch import Tensor

from specgrad._accumulation import as_switched
from specgrad._axes import merge_axes
from specgrad._declarations import ffi
from specgrad._library import MAX_DIMS, NULL, CData, check, cpu_context, cuda_context, lib, view

_Device = TypeVar("_Device", int, torch.device)

DTYPES = {
    torch.float16: lib.SG_F16,
    torch.bfloat16: lib.SG_BF16,
    torch.float32: lib.SG_F32,
    torch.float64: lib.SG_F64,
}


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


def only_device(devices: set[_Device]) -> _Device:
    if len(devices) > 1:
        raise ValueError("the tensors are not all on one device")
    return devices.pop()


def _context(device: int) -> CData:
    if device < 0:
        return cpu_context(torch.get_num_threads())
    return cuda_context(device, torch.cuda.current_stream(device).cuda_stream)


def _call_merged(
    function: CData,
    options: Sequence[object],
    inputs: Sequence[Tensor | None],
    outputs: Sequence[Tensor | None],
    rows: bool,
    keep_order: bool,
) -> None:
    """The outputs are new and alike in layout, so reshaping one never copies it."""
    batch = max(tensor.ndim for tensor in (*inputs, *outputs) if tensor is not None) - rows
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
    call(function, options, merged[: len(inputs)], merged[len(inputs) :])


def call(
    function: CData,
    options: Sequence[object],
    inputs: Sequence[Tensor | None],
    outputs: Sequence[Tensor | None],
    rows: bool = False,
    keep_order: bool = False,
) -> None:
    """function(context, *options, *inputs, *outputs), with NULL for None.

    With `rows` the last axis is never merged with another. With `keep_order` each element keeps
    its row-major index.
    """
    devices = set()
    views = []
    copies = []
    for tensor in (*inputs, *outputs):
        if tensor is None:
            views.append(NULL)
            continue
        shape = tensor.shape
        if len(shape) > MAX_DIMS:
            _call_merged(function, options, inputs, outputs, rows, keep_order)
            return
        devices.add(tensor.get_device())
        dtype = DTYPES.get(tensor.dtype)
        if dtype is None:
            raise TypeError(f"specgrad computes in f16, bf16, f32 and f64, not {tensor.dtype}")
        address = tensor.data_ptr()
        if address % tensor.itemsize:
            copies.append(tensor := tensor.clone())
            address = tensor.data_ptr()
        views.append(view(address, dtype, shape, tensor.stride()))
    check(function(as_switched(_context(only_device(devices))), *options, *views))


def call_on_rows(
    function: CData, options: Sequence[object], operands: Sequence[Tensor | None]
) -> Callable[..., None]:
    """Prepares a loop of calls on ranges of the second last axis, in tensors of one device.

    The result takes the count of rows, and then the first row of each operand that is not None.
    """
    tensors = [tensor for tensor in operands if tensor is not None]
    for tensor in tensors:
        if tensor.dtype not in DTYPES:
            raise TypeError(f"specgrad computes in f16, bf16, f32 and f64, not {tensor.dtype}")
    views = [view(t.data_ptr(), DTYPES[t.dtype], t.shape, t.stride()) for t in tensors]
    places = [
        (moved, moved.shape, ffi.cast("char *", moved.data), tensor.stride(-2) * tensor.itemsize)
        for moved, tensor in zip(views, tensors, strict=True)
    ]
    remaining = iter(views)
    arguments = [_context(tensors[0].get_device()), *options]
    arguments += [NULL if tensor is None else next(remaining) for tensor in operands]
    axis = tensors[0].ndim - 2

    def run(count: int, *rows: int) -> None:
        for (moved, shape, base, pitch), row in zip(places, rows, strict=True):
            moved.data = base + row * pitch
            shape[axis] = count
        check(function(*arguments))

    return run
