"""What the operators that draw share.

They are pure functions of a seed and an offset. Fresh randomness comes from a `key`, which
torch.randint draws and the library adds to the offset. So PyTorch's own rules for random
operators hold, in compiled code, under vmap, in checkpoints and in CUDA graphs.
"""

from collections.abc import Sequence
from typing import TypeAlias

import torch
from torch import Tensor

from specgrad._catalogue import checked_uint64
from specgrad.torch._call import call
from specgrad.torch._operator import Axes, Operator, Options, Tensors, Vectors, with_batch_axis

# The generator, the seed and the offset of rsample.
Source: TypeAlias = tuple[torch.Generator | None, int | None, int]


def _signed(name: str, value: int) -> int:
    """An operator's integers are signed."""
    value = checked_uint64(name, value)
    return value - 2**64 if value >= 2**63 else value


def of_shape(shape: Sequence[int], device: torch.device) -> Tensor:
    return torch.empty((), device=device).expand(shape)


def position(source: Source, device: torch.device) -> tuple[Tensor | None, int, int]:
    """The key, the seed and the offset."""
    stream, seed, offset = source
    if seed is None:
        if stream is None:
            key = torch.randint(2**63 - 1, (), device=device)
        else:
            key = torch.randint(2**63 - 1, (), generator=stream, device=stream.device)
            key = key.to(device, non_blocking=key.is_cpu)
    elif stream is None:
        key = None
    else:
        raise ValueError("give a generator or a seed, not both")
    seed = 0 if seed is None else _signed("seed", seed)
    return key, seed, 0 if offset == 0 else _signed("offset", offset)


class Draw(Operator):
    """Its outputs have the shape of `like`.

    torch.jit.trace can record neither a list of symbolic sizes nor, with plain ones, a size that
    varies. Along `shared_axes`, which vmap adds, members are drawn from the same random numbers.
    """

    rows = False

    def __init__(
        self, family: str, parameters: Sequence[str], entry: str, options: Sequence[str] = ()
    ) -> None:
        tensors = [*parameters, "like", "Tensor? key"]
        options = ["SymInt seed", "SymInt offset", "int[] shared_axes", *options]
        super().__init__(f"{family}_draw", tensors, options, "Tensor[]")
        self._entry = entry

    def saved(self, tensors: Tensors, outputs: Tensors) -> Tensors:
        return [*tensors[:-2], *outputs]

    def places(self, outputs: Tensors) -> Vectors:
        """The outputs as the library's function takes them."""
        return outputs

    def draw(self, shapes: Tensors, key: Tensor | None, options: Options, outputs: Tensors) -> None:
        first = outputs[0]
        if key is not None and (key.dtype, key.ndim, key.device) != (torch.int64, 0, first.device):
            raise ValueError("key: must be an int64 scalar, on the parameters' device")
        seed, offset, shared_axes, *rest = options
        if shared_axes:
            *others, axis = shared_axes
            members = [t.expand(first.shape).unbind(axis) for t in (*shapes, *outputs)]
            for member in zip(*members, strict=True):
                inner = (seed, offset, others, *rest)
                self.draw(member[: len(shapes)], key, inner, member[len(shapes) :])
            return
        state, keep_order = (seed, offset, 0 if key is None else key.data_ptr()), True
        call(self._entry, state, shapes, self.places(outputs), self.rows, keep_order)

    def fill(self, tensors: Tensors, options: Options, outputs: list[Tensor]) -> None:
        self.draw(tensors[:-2], tensors[-1], options, outputs)

    def batched(self, tensors: Tensors, options: Options, axes: Axes, size: int) -> object:
        arguments, key = with_batch_axis(tensors[:-1], axes, size), tensors[-1]
        seed, offset, shared_axes, *rest = options
        # Different keys ask only for independent draws, which one key gives the whole batch.
        if (key_axis := axes[len(arguments)]) is not None:
            key = key.select(key_axis, 0)
        shared_axes = [0] * (key_axis is None) + [axis + 1 for axis in shared_axes]
        return self.op(*arguments, key, seed, offset, shared_axes, *rest)
