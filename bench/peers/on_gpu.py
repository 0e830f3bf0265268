"""Runs a peer on copies of the operands on GPU 0."""

from collections.abc import Callable

import torch

from peers.task import Array, Runner, Task
from peers.with_pytorch import as_tensor


def prepare(
    peer_prepare: Callable[..., Runner | None], task: Task, *operands: list[Array]
) -> Runner | None:
    inputs, outputs = ([as_tensor(array).cuda() for array in arrays] for arrays in operands)
    if (runner := peer_prepare(task, inputs, outputs)) is None:
        return None

    def store(_keep_alive: object = inputs) -> None:
        runner.store()
        as_tensor(operands[1][0]).copy_(outputs[0])

    return Runner(runner.call, store, torch.cuda.synchronize)
