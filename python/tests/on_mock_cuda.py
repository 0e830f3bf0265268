"""Calls the native module with mock_cuda.c loaded, which takes a process of its own."""

import ctypes
import itertools
import sys
from types import SimpleNamespace

import numpy as np

import specgrad
from specgrad import _native
from specgrad._catalogue import ENTRIES


class OnGpu(SimpleNamespace):
    """All that the native module reads of a tensor."""

    dtype, is_cpu, is_cuda, is_nested = "f32", False, True, False


def tensor(array, device):
    return OnGpu(
        array=array,
        shape=array.shape,
        stride=lambda: (1,),
        storage_offset=lambda: 0,
        is_neg=lambda: False,
        data_ptr=lambda: array.ctypes.data,
        get_device=lambda: device,
    )


def empty_like(model):
    return tensor(np.zeros_like(model.array), model.get_device())


def into_given(name, options, inputs):
    x = empty_like(inputs[0])
    _native.call_on_tensors(name, options, inputs, [x, None])
    return x


def at_once(name, options, inputs):
    return _native.call_at_once(name, options, inputs, [True, False])[0]


ctypes.CDLL(_native.__file__, ctypes.RTLD_GLOBAL)
mock = ctypes.CDLL(sys.argv[1])
streams = {}
numbers = {name: entry.number for name, entry in ENTRIES.items()}
_native.use_pytorch(
    {"f32": _native.F32}, (OnGpu, OnGpu), empty_like, None, streams.__getitem__, None, numbers
)

a, key = np.full(3, 2, np.float32), np.array(7, np.uint64)
places = (0, 0), (0, 2**40), (1, 2**40), (1, 2**63 + 8), (0, 0)
for route, (device, stream) in itertools.product([into_given, at_once], places):
    streams[device] = stream
    x = route("gamma_sample", (5, 1, key.ctypes.data), [tensor(a, device)]).array
    assert np.array_equal(x, specgrad.gamma_sample(a, seed=5, offset=8))
    assert ctypes.c_int.in_dll(mock, "last_device").value == device
    assert ctypes.c_size_t.in_dll(mock, "last_stream").value == stream
    assert ctypes.c_int.in_dll(mock, "held_gil").value == 0
