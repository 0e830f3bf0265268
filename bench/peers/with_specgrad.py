"""The C calls, through the Python package's binding, with their views made in advance."""

import importlib
from typing import Any

import specgrad
from peers.operations import FROM_OUTPUT
from peers.task import Array, Runner, Task
from specgrad import _library
from specgrad._descriptors import descriptor
from specgrad._library import NULL, lib


def view(operand: Array, dtype: str) -> object:
    address, strides = operand.ctypes.data, [s // operand.itemsize for s in operand.strides]
    return _library.view(address, getattr(lib, f"SG_{dtype.upper()}"), operand.shape, strides)


def calls(task: Task, inputs: list[object], outputs: list[object]) -> list[tuple[Any, ...]]:
    """Each is a function, and its arguments after the context."""
    name = task.function.removesuffix("_of_4")
    if name == "beta_cdf":
        return [(lib.sg_beta_cdf, lib.SG_CDF, lib.SG_X, *inputs, outputs[0], NULL, *outputs[1:])]
    if task.operation.family:
        options = [_library.generator(0, 0)] if task.is_random else []
        return [(getattr(lib, f"sg_{name}"), *options, *inputs, *outputs)]

    dy, y = (inputs.pop(), outputs.pop(1)) if task.is_step else (None, outputs[0])
    if name == "prelu":
        given = saved = inputs
    elif name == "gated":
        given = saved = [descriptor("silu"), *inputs]
    elif name == "gru_cell":
        given = saved = [NULL, *inputs[:2], NULL, NULL, inputs[2]]
        outputs = [*outputs[1:], NULL, NULL, outputs[0]]
    else:
        given = [descriptor(name), *inputs]
        saved = [given[0], NULL, y] if name in FROM_OUTPUT else [*given, NULL]
        name = "activation"
    forward = (getattr(lib, f"sg_{name}_forward"), *given, y)
    backward = (getattr(lib, f"sg_{name}_backward"), *saved, dy, *outputs)
    return [forward, backward] if task.is_step else [forward]


class Peer:
    def __init__(self, _option: str, threads: int) -> None:
        self._context = _library.cpu_context(threads)
        self.version = f"{specgrad.__version__}, {_library.text(lib.sg_cpu_isa())} path"

    def prepare(self, task: Task, inputs: list[Array], outputs: list[Array]) -> Runner | None:
        if task.name.endswith(".rsample"):
            from peers.with_pytorch import rsample  # only these tasks need PyTorch

            return rsample(
                getattr(importlib.import_module("specgrad.torch"), task.function), inputs
            )
        views = ([view(operand, task.dtype) for operand in each] for each in (inputs, outputs))
        bound = [(function, (self._context, *rest)) for function, *rest in calls(task, *views)]

        def call() -> None:
            for function, arguments in bound:
                _library.check(function(*arguments))

        return Runner(call)
