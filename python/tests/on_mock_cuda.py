"""Calls the native module with mock_cuda.c loaded, which takes a process of its own."""

import ctypes
import sys
from types import SimpleNamespace

import numpy as np

import specgrad
from specgrad import _native
from specgrad._catalogue import ENTRIES


def tensor(array, device):
    return SimpleNamespace(
        dtype="f32",
        shape=array.shape,
        stride=lambda: (1,),
        data_ptr=lambda: array.ctypes.data,
        get_device=lambda: device,
    )


ctypes.CDLL(_native.__file__, ctypes.RTLD_GLOBAL)
mock = ctypes.CDLL(sys.argv[1])
streams = {}
numbers = {name: entry.number for name, entry in ENTRIES.items()}
_native.use_pytorch({"f32": _native.F32}, (), None, None, streams.__getitem__, None, numbers)

a, key = np.full(3, 2, np.float32), np.array(7, np.uint64)
for device, stream in (0, 0), (0, 2**40), (1, 2**40), (1, 2**63 + 8), (0, 0):
    streams[device], x = stream, np.zeros_like(a)
    generator = 5, 1, key.ctypes.data
    _native.call_on_tensors(
        "gamma_sample", generator, [tensor(a, device)], [tensor(x, device), None]
    )
    assert np.array_equal(x, specgrad.gamma_sample(a, seed=5, offset=8))
    assert ctypes.c_int.in_dll(mock, "last_device").value == device
    assert ctypes.c_size_t.in_dll(mock, "last_stream").value == stream
    assert ctypes.c_int.in_dll(mock, "held_gil").value == 0
