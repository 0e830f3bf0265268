"""Eltwise primitives for inference, made in advance, through the C interface of oneDNN 3."""

import ctypes
from ctypes import byref, c_float, c_int, c_int64, c_size_t, c_void_p
from functools import partial

from peers.task import Array, Runner, Task

# From dnnl_types.h and dnnl_common_types.h.
UNIMPLEMENTED, CPU, IN_ORDER, FORWARD_INFERENCE, SOURCE, DESTINATION = 3, 1, 1, 96, 1, 17
DTYPES = {"bf16": 2, "f32": 3, "f64": 7}
# name: (algorithm, alpha)
ALGORITHMS = {
    "relu": (0x20, 0),
    "tanh": (0x21, 0),
    "elu": (0x22, 1),
    "softplus": (0x27, 1),
    "log_sigmoid": (0x27, -1),
    "sigmoid": (0x29, 0),
    "exp": (0x2A, 0),
    "gelu_tanh": (0x2B, 0),
    "silu": (0x2C, 1),
    "gelu": (0x31, 0),
    "mish": (0x33, 0),
}
Dimensions = c_int64 * 12


class ExecutionArgument(ctypes.Structure):
    _fields_ = (("role", c_int), ("memory", c_void_p))


class Peer:
    """A build on OpenMP takes its threads from OMP_NUM_THREADS."""

    def __init__(self, path: str, _threads: int) -> None:
        self._dll = ctypes.CDLL(path)
        self._dll.dnnl_version.restype = ctypes.POINTER(c_int)
        version = self._dll.dnnl_version()[:3]
        self.version = ".".join(map(str, version))
        if version[0] != 3:
            raise OSError(f"{path} is version {self.version}, not 3")
        self._engine = self._make("engine_create", CPU, c_size_t(0))
        self._stream = self._make("stream_create", self._engine, IN_ORDER)

    def _make(self, name: str, *arguments: object) -> c_void_p:
        """NULL if oneDNN has no implementation."""
        handle = c_void_p()
        status = getattr(self._dll, f"dnnl_{name}")(byref(handle), *arguments)
        if status not in (0, UNIMPLEMENTED):
            raise RuntimeError(f"dnnl_{name} gave status {status}")
        return handle

    def prepare(self, task: Task, inputs: list[Array], outputs: list[Array]) -> Runner | None:
        if task.name not in ALGORITHMS:
            return None
        algorithm, alpha = ALGORITHMS[task.name]
        dense = (1, Dimensions(task.count), DTYPES[task.dtype], Dimensions(1))
        layout = self._make("memory_desc_create_with_strides", *dense)
        operation = (FORWARD_INFERENCE, algorithm, layout, layout, c_float(alpha), c_float(0), None)
        descriptor = self._make("eltwise_forward_primitive_desc_create", self._engine, *operation)
        if not descriptor:
            return None

        def argument(role: int, array: Array) -> ExecutionArgument:
            data = c_void_p(array.ctypes.data)
            return ExecutionArgument(role, self._make("memory_create", layout, self._engine, data))

        both = (ExecutionArgument * 2)(argument(SOURCE, *inputs), argument(DESTINATION, *outputs))
        primitive = self._make("primitive_create", descriptor)
        return Runner(partial(self._dll.dnnl_primitive_execute, primitive, self._stream, 2, both))
