"""What is timed, and what the rows are made with."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from specgrad._library import CData, check, lib, view
from specgrad.torch._call import DTYPES

NAMES = {torch.bfloat16: "bf16", torch.float32: "f32", torch.float64: "f64"}


@dataclass(frozen=True)
class Row:
    label: str
    call: Callable[[CData], object]  # takes the context
    operands: Sequence[Tensor]  # each counts once towards the bandwidth
    peer: Callable[..., object] | None
    peer_inputs: Sequence[Tensor]
    differentiates: bool = False  # the peer's result, in each input
    has_accumulation: bool = False


def c_call(name: str, *arguments: object) -> tuple[Callable[[CData], None], list[Tensor]]:
    """sg_NAME with its views made in advance, and its tensors."""
    function = getattr(lib, f"sg_{name}")
    passed = [
        view(a.data_ptr(), DTYPES[a.dtype], a.shape, a.stride()) if isinstance(a, Tensor) else a
        for a in arguments
    ]
    tensors = [argument for argument in arguments if isinstance(argument, Tensor)]
    return lambda context: check(function(context, *passed)), tensors


def normal(*shape: int, dtype: torch.dtype) -> Tensor:
    return (2 * torch.randn(shape)).to(dtype)
