"""The public C calls, through ctypes, with their views made in advance."""

import ctypes
import importlib
from typing import Any

import specgrad
from peers.operations import FROM_OUTPUT
from peers.task import Array, Runner, Task
from specgrad import _native

# The extension module leads to the library that it is linked with.
lib = ctypes.CDLL(_native.__file__)
lib.sg_last_error.restype = lib.sg_cpu_isa.restype = ctypes.c_char_p
NULL = None
Axes = ctypes.c_int64 * _native.MAX_DIMS
# Room for an sg_activation or an sg_generator. All zeros is the generator of seed 0.
Opaque = ctypes.c_uint64 * 32


class Tensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_void_p),
        ("dtype", ctypes.c_int),
        ("ndim", ctypes.c_int),
        ("shape", Axes),
        ("strides", Axes),
    )


def check(status: int) -> None:
    if status:
        raise ValueError(lib.sg_last_error().decode())


def view(operand: Array, dtype: str) -> object:
    strides = tuple(stride // operand.itemsize for stride in operand.strides)
    layout = getattr(_native, dtype.upper()), operand.ndim, operand.shape, strides
    return ctypes.byref(Tensor(operand.ctypes.data, *layout))


def descriptor(name: str) -> object:
    check(lib.sg_activation_by_name(name.encode(), activation := Opaque()))
    return activation


def calls(task: Task, inputs: list[object], outputs: list[object]) -> list[tuple[Any, ...]]:
    """Each is a function, and its arguments after the context."""
    name = task.function.removesuffix("_of_4")
    if name == "beta_cdf":
        return [(lib.sg_beta_cdf, _native.CDF, _native.X, *inputs, outputs[0], NULL, *outputs[1:])]
    if task.operation.family:
        options = [Opaque()] if task.is_random else []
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
        self._context = ctypes.c_void_p()
        check(lib.sg_cpu_context_create(threads, ctypes.byref(self._context)))
        self.version = f"{specgrad.__version__}, {lib.sg_cpu_isa().decode()} path"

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
                check(function(*arguments))

        return Runner(call)
