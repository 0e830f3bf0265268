"""Calls an installed libspecgrad through ctypes, on views or PyTorch tensors."""

import ctypes
import itertools
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    import torch

DTYPES = {"f16": 1, "bf16": 2, "f32": 3, "f64": 4}
Dimensions = ctypes.c_int64 * 8


class View(ctypes.Structure):
    """sg_tensor"""

    _fields_ = (
        ("data", ctypes.c_void_p),
        ("dtype", ctypes.c_int),
        ("ndim", ctypes.c_int),
        ("shape", Dimensions),
        ("strides", Dimensions),
    )

    @staticmethod
    def of(address: int, dtype: str, shape: Sequence[int], strides: Sequence[int]) -> "View":
        return View(address, DTYPES[dtype], len(shape), Dimensions(*shape), Dimensions(*strides))


class Activation(ctypes.Structure):
    """sg_activation"""

    _fields_ = (
        ("kind", ctypes.c_int),
        ("nan_policy", ctypes.c_int),
        ("accumulate", ctypes.c_int),
        ("param", ctypes.c_double * 4),
        ("result_scale", ctypes.c_double),
        ("prior_scale", ctypes.c_double),
        ("reserved", ctypes.c_uint64 * 4),
    )


class Generator(ctypes.Structure):
    """sg_generator"""

    _fields_ = (
        ("seed", ctypes.c_uint64),
        ("offset", ctypes.c_uint64),
        ("extra_offset", ctypes.c_void_p),
        ("reserved", ctypes.c_uint64 * 2),
    )


Argument: TypeAlias = "torch.Tensor | View | Activation | Generator | int | None"


def dtype_name(tensor: "torch.Tensor") -> str:
    return str(tensor.dtype).removeprefix("torch.").replace("float", "f")


def as_c_argument(argument: Argument) -> object:
    if argument is None or isinstance(argument, int):
        return argument
    if not isinstance(argument, ctypes.Structure):
        where = argument.data_ptr()
        argument = View.of(where, dtype_name(argument), argument.shape, argument.stride())
    return ctypes.pointer(argument)


class Library:
    """The shared library in `libdir`, on one thread until told otherwise."""

    def __init__(self, libdir: Path) -> None:
        suffix = "dylib" if sys.platform == "darwin" else "so"
        self._libdir = libdir
        self._dll = ctypes.CDLL(str(libdir / f"libspecgrad.{suffix}"))
        for name in ("sg_activation_name", "sg_cpu_isa", "sg_last_error", "sg_version"):
            getattr(self._dll, name).restype = ctypes.c_char_p
        self._context = ctypes.c_void_p()
        self.use_threads(1)

    def _check(self, status: int) -> None:
        if status:
            raise RuntimeError(self._dll.sg_last_error().decode())

    def use_threads(self, threads: int) -> None:
        self._dll.sg_context_destroy(self._context)
        self._check(self._dll.sg_cpu_context_create(threads, ctypes.byref(self._context)))

    def use_cuda(self, device: int, stream: int) -> None:
        create = ctypes.CDLL(str(self._libdir / "libspecgrad-cuda.so")).sg_cuda_context_create
        self._dll.sg_context_destroy(self._context)
        self._context = ctypes.c_void_p()
        self._check(create(device, ctypes.c_void_p(stream), ctypes.byref(self._context)))

    def version(self) -> str:
        return str(self._dll.sg_version().decode())

    def cpu_path(self) -> str:
        return str(self._dll.sg_cpu_isa().decode())

    def activation_names(self) -> list[str]:
        names = map(self._dll.sg_activation_name, itertools.count(1))
        return [name.decode() for name in itertools.takewhile(bool, names)]

    def activation(self, name: str) -> Activation:
        act = Activation()
        self._check(self._dll.sg_activation_by_name(name.encode(), ctypes.byref(act)))
        return act

    def bind(self, name: str, *arguments: Argument) -> Callable[[], None]:
        """sg_NAME with its views made in advance, so that timing the call times the library."""
        function = getattr(self._dll, f"sg_{name}")
        converted = [as_c_argument(argument) for argument in arguments]

        def call(_keep_alive: object = arguments) -> None:
            self._check(function(self._context, *converted))

        return call
