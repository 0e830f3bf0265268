"""The bundled C library: loading it, its structs, and its refusals. cffi releases the GIL."""

import functools
import itertools
import operator
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from specgrad._declarations import ffi

CData: TypeAlias = Any


def _path(name: str) -> Path:
    return Path(__file__).with_name(name + (".dylib" if sys.platform == "darwin" else ".so"))


lib = ffi.dlopen(str(_path("libspecgrad")))
NULL: CData = ffi.NULL
MAX_DIMS: int = dict(ffi.typeof("sg_tensor").fields)["shape"].type.length

# What the x of a density or a CDF holds; see sg_variate.
X: int = lib.SG_X
X_FROM_LOG: int = lib.SG_X_FROM_LOG
LOG_X: int = lib.SG_LOG_X

_POINTER = ffi.typeof("void *")
_TENSOR = ffi.typeof("sg_tensor *")
_GENERATOR = ffi.typeof("sg_generator *")

_TAILS: dict[tuple[bool, bool], int] = {
    (False, False): lib.SG_CDF,
    (True, False): lib.SG_SF,
    (False, True): lib.SG_LOG_CDF,
    (True, True): lib.SG_LOG_SF,
}

# Any other status is the refusal of a bad call.
_FAILURES = {
    lib.SG_NO_MEMORY: MemoryError,
    lib.SG_NO_DEVICE: RuntimeError,
    lib.SG_DEVICE_ERROR: RuntimeError,
}


def text(string: CData) -> str:
    return str(ffi.string(string), errors="replace")


def catalogue() -> Iterator[CData]:
    """The sg_impl_call of each call of a special function or a distribution."""
    return itertools.takewhile(bool, map(lib.sg_impl_describe, itertools.count(1)))


def check(status: int) -> None:
    if status:
        raise _FAILURES.get(status, ValueError)(text(lib.sg_last_error()))


def view(address: int, dtype: int, shape: Sequence[int], strides: Sequence[int]) -> CData:
    return ffi.new(_TENSOR, (ffi.cast(_POINTER, address), dtype, len(shape), shape, strides))


def generator(seed: int, offset: int, extra_offset_address: int = 0) -> CData:
    return ffi.new(_GENERATOR, (seed, offset, ffi.cast(_POINTER, extra_offset_address)))


def checked_uint64(name: str, value: int) -> int:
    if not isinstance(value, int):
        value = operator.index(value)
    if not 0 <= value < 2**64:
        raise ValueError(f"{name}: must be from 0 to 2**64 - 1, not {value}")
    return value


def tail(upper: bool, log: bool) -> int:
    return _TAILS[bool(upper), bool(log)]


def new_context(create: CData, *arguments: object) -> CData:
    created = ffi.new("sg_context **")
    check(create(*arguments, created))
    return ffi.gc(created[0], lib.sg_context_destroy)


@functools.cache
def cpu_context(threads: int) -> CData:
    return new_context(lib.sg_cpu_context_create, threads)


@functools.cache
def _cuda_library() -> CData:
    path = _path("libspecgrad-cuda")
    if not path.exists():
        raise RuntimeError(
            "specgrad was built without CUDA. With nvcc on PATH, build it again from its source: "
            "SPECGRAD_CONFIGURE_FLAGS=--with-cuda "
            "pip install --no-cache-dir --force-reinstall --no-deps SOURCE"
        )
    return ffi.dlopen(str(path))


@functools.lru_cache(maxsize=256)
def cuda_context(device: int, stream: int) -> CData:
    return new_context(_cuda_library().sg_cuda_context_create, device, ffi.cast(_POINTER, stream))
