"""What is timed, and what the rows are made with."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor

from specgrad._catalogue import ENTRIES
from specgrad.torch._call import call

NAMES = {torch.bfloat16: "bf16", torch.float32: "f32", torch.float64: "f64"}


@dataclass(frozen=True)
class Row:
    label: str
    call: Callable[[], object]
    operands: Sequence[Tensor]  # each counts once towards the bandwidth
    peer: Callable[..., object] | None
    peer_inputs: Sequence[Tensor]
    differentiates: bool = False  # the peer's result, in each input
    has_accumulation: bool = False


def c_call(
    name: str, options: Sequence[object], *operands: Tensor | None
) -> tuple[Callable[[], None], list[Tensor]]:
    """sg_NAME with its outputs made in advance, and its tensors."""
    inputs = ENTRIES[name].inputs
    bound = partial(call, name, options, operands[:inputs], operands[inputs:])
    return bound, [operand for operand in operands if operand is not None]


def normal(*shape: int, dtype: torch.dtype) -> Tensor:
    return (2 * torch.randn(shape)).to(dtype)
