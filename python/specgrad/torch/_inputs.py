"""Turns a caller's integers and Python numbers into floating tensors."""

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

    def converted(value: Tensor | float) -> Tensor:
        if not isinstance(value, Tensor):
            return torch.as_tensor(value, dtype=widened(dtype), device=device)
        if value.ndim == 0 and value.device != device:
            value = value.to(device)
        return value.to(widened(dtype)) if is_integral(value) else value

    return [converted(value) for value in values], dtype
