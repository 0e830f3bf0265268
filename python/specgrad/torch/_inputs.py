"""Turns a caller's integers and Python numbers into floating tensors."""

import numbers

import torch
from torch import Tensor

from specgrad.torch._call import common_dtype, widened


def is_integral(tensor: Tensor) -> bool:
    """Any other dtype that the library lacks is left as it is, to be refused."""
    return not (tensor.is_floating_point() or tensor.is_complex())


def floating(tensor: Tensor) -> Tensor:
    if not isinstance(tensor, Tensor):
        raise TypeError(f"expected a tensor, not {type(tensor).__name__}")
    return tensor.to(torch.get_default_dtype()) if is_integral(tensor) else tensor


def on_device(value: Tensor | float, dtype: torch.dtype, device: torch.device | None) -> Tensor:
    """A number as a tensor of `dtype`, or a tensor moved, without waiting for a GPU."""
    is_elsewhere = device is not None and device.type != "cpu"
    if isinstance(value, Tensor):
        if is_elsewhere and value.is_cpu and value.ndim == 0:
            # A clone is never pinned, so the copy cannot race with the caller's next write.
            moved = value.clone().to(device, non_blocking=True)
        else:
            moved = value if value.device == device else value.to(device)
        return moved.to(dtype) if is_integral(moved) else moved
    if is_elsewhere and isinstance(value, numbers.Real):
        # torch.full refuses a number that overflows its dtype.
        return torch.full((), float(value), dtype=torch.float64, device=device).to(dtype)
    return torch.as_tensor(value, dtype=dtype, device=device)


def promoted(*values: Tensor | float) -> tuple[list[Tensor], torch.dtype]:
    """The values as floating tensors on one device, and the dtype that PyTorch would give a result.

    Floating tensors keep their dtypes. The others become at least f32, so as not to overflow.
    """
    tensors = [value for value in values if isinstance(value, Tensor)]
    floats = [tensor for tensor in tensors if not is_integral(tensor)]
    deciding = [tensor for tensor in floats if tensor.ndim > 0] or floats
    dtype = common_dtype(*deciding) if deciding else torch.get_default_dtype()
    elsewhere = [tensor for tensor in tensors if not tensor.is_cpu] or tensors
    device = elsewhere[0].device if elsewhere else None

    places = [v.device if isinstance(v, Tensor) and v.ndim > 0 else device for v in values]
    return [on_device(v, widened(dtype), at) for v, at in zip(values, places, strict=True)], dtype
