"""Eager kernels. Activations write into the output; the gradients have no such form."""

from functools import partial

import torch

from activation_contests import FORWARDS
from peers.task import SHAPE_COUNTS, Array, Runner, Task


def as_tensor(array: Array) -> torch.Tensor:
    tensor = torch.from_numpy(array)
    return tensor.view(torch.bfloat16) if tensor.dtype == torch.uint16 else tensor


class Peer:
    def __init__(self, _library: str, threads: int) -> None:
        torch.set_num_threads(threads)
        self.version = f"{torch.__version__}, {torch.backends.cpu.get_cpu_capability()} kernels"

    def prepare(self, task: Task, inputs: list[Array], output: Array) -> Runner | None:
        x, *shapes = torch.broadcast_tensors(*map(as_tensor, inputs))
        if task.name not in SHAPE_COUNTS:
            kept = {"buffer": torch.empty_like(x)} if task.name == "log_sigmoid" else {}
            return Runner(partial(FORWARDS[task.name], x, out=as_tensor(output), **kept))
        if task.dtype == "bf16":
            return None
        if task.name == "gamma_grad":
            call = partial(torch._standard_gamma_grad, *shapes, x)
        else:
            call = partial(torch._dirichlet_grad, x, *shapes)
        return Runner(call, lambda: call().numpy())
