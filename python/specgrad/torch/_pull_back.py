"""A whole backward pass in one call of the library, where it need not be differentiable in turn."""

from collections.abc import Sequence

import torch
from torch import Tensor

from specgrad._catalogue import ENTRIES
from specgrad._native import call_at_once
from specgrad.torch._call import call, common_dtype, common_shape, widened
from specgrad.torch._internals import is_plain_thread
from specgrad.torch._operator import Operator, Options, Tensors, Vectors


def new_derivatives(operands: Tensors, wanted: Sequence[int]) -> list[Tensor | None]:
    """A result in each wanted place. They have the operands' whole shape, and are at least f32."""
    results: list[Tensor | None] = []
    first = None
    for is_wanted in wanted:
        if not is_wanted:
            results.append(None)
        elif first is None:
            dtype = widened(common_dtype(*operands))
            results.append(first := operands[0].new_empty(common_shape(*operands), dtype=dtype))
        else:
            results.append(torch.empty_like(first))  # in half the time
    return results


class PullBack(Operator):
    """Takes `operands`, which decide what the gradients look like, and then `others`, which may be
    None. The gradients are the entry's outputs after the `skipped` ones."""

    def __init__(
        self,
        name: str,
        operands: Sequence[str],
        others: Sequence[str],
        options: Sequence[str] = (),
        *,
        entry: str | None = None,
        skipped: int = 0,
        rows: bool = False,
    ) -> None:
        self._entry = entry or name
        self._operands = len(operands)
        self._skipped = [False] * skipped
        self._rows = rows
        tensors = [*operands, *(f"Tensor? {other}" for other in others)]
        returns = ", ".join(["Tensor"] * (ENTRIES[self._entry].outputs - skipped))
        super().__init__(name, tensors, [*options, "int[] wanted"], f"({returns})")

    def __call__(self, tensors: Vectors, options: Options, wanted: Sequence[bool]) -> Vectors:
        """Gives None for each gradient that is not wanted."""
        # call_at_once gives the tensors' own dtype.
        is_wide = tensors[0] is not None and tensors[0].itemsize > 2
        if is_wide and is_plain_thread() and not torch.is_grad_enabled():
            outputs = call_at_once(self._entry, options, tensors, (*self._skipped, *wanted))
            if outputs is not None:
                return outputs[len(self._skipped) :]
        results = self.op(*tensors, *options, [int(w) for w in wanted])
        return [result if w else None for result, w in zip(results, wanted, strict=True)]

    def allocate(self, tensors: Tensors, options: Options) -> list[Tensor]:
        """An unwanted one is empty, since is_grads_batched cannot take a list of results."""
        operands = tensors[: self._operands]
        return [
            operands[0].new_empty((*common_shape(*operands), 0)) if result is None else result
            for result in new_derivatives(operands, options[-1])
        ]

    def fill(self, tensors: Tensors, options: Options, outputs: list[Tensor]) -> None:
        places = [output if w else None for output, w in zip(outputs, options[-1], strict=True)]
        call(self._entry, options, tensors, [None] * len(self._skipped) + places, self._rows)
