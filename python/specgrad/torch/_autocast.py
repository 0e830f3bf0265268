"""Under autocast, a function takes the dtype that PyTorch gives its own of the same name."""

import torch
from torch import Tensor

# PyTorch's list for CUDA, and the three of ours that its users compose from exp and log.
_IN_F32 = frozenset(
    {
        *("acos", "asin", "cosh", "exp", "expm1", "log", "log10", "log1p", "log2", "pow"),
        *("reciprocal", "rsqrt", "sinh", "softplus", "square", "tan"),
        *("inverse_softplus", "log1mexp", "soft_relu"),
    }
)


def wants_f32(tensor: Tensor) -> bool:
    """The CPU's autocast widens none of these functions."""
    return tensor.is_cuda and torch.is_autocast_enabled("cuda")


def for_activation(name: str, x: Tensor) -> Tensor:
    return x.float() if wants_f32(x) and name in _IN_F32 and x.itemsize == 2 else x


def is_on(tensor: Tensor) -> bool:
    device = tensor.device.type
    return device in ("cpu", "cuda") and torch.is_autocast_enabled(device)


def lowered(tensor: Tensor) -> Tensor:
    if is_on(tensor) and tensor.is_floating_point() and tensor.dtype != torch.float64:
        return tensor.to(torch.get_autocast_dtype(tensor.device.type))
    return tensor


def for_gru(state: Tensor) -> Tensor:
    return lowered(state) if state.is_cuda else state
