"""Where the native module runs a call on tensors, and what it refuses."""

import importlib
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import torch

from specgrad import _native
from specgrad.torch import _call, functional

HERE = Path(__file__).parent
RELU = "activation_forward", ("relu", ())


def test_the_thread_count_is_pytorchs(monkeypatch):
    counts = [3, -1]
    monkeypatch.setattr(torch, "get_num_threads", lambda: counts.pop(0))
    try:
        importlib.reload(_call)
        functional.relu(torch.ones(2))
        with pytest.raises(ValueError, match="threads: "):
            functional.relu(torch.ones(2))
    finally:
        monkeypatch.undo()
        importlib.reload(_call)


class OnThirdGpu(torch.Tensor):
    def get_device(self):
        return 2


def test_tensors_on_two_devices_are_refused():
    x = torch.ones(2)
    with pytest.raises(ValueError, match="one device"):
        _call.call(*RELU, [x], [x.as_subclass(OnThirdGpu)])


@pytest.mark.skipif(any(Path(_native.__file__).parent.glob("libspecgrad-cuda*")), reason="has CUDA")
def test_a_build_without_cuda_says_how_to_get_it(monkeypatch):
    asked = []
    monkeypatch.setattr(
        torch._C, "_cuda_getCurrentRawStream", lambda n: asked.append(n) or 0, raising=False
    )
    x = torch.ones(2).as_subclass(OnThirdGpu)
    with pytest.raises(RuntimeError, match="SPECGRAD_CONFIGURE_FLAGS=--with-cuda"):
        _call.call(*RELU, [x], [x])
    assert asked == [2]


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("cc"), reason="needs cc, on Linux")
def test_a_call_runs_on_its_devices_current_stream(tmp_path):
    mock = tmp_path / "mock.so"
    flags = ["-shared", "-fPIC", "-Wl,-soname,libspecgrad-cuda.so.0"]
    subprocess.run(["cc", *flags, HERE / "mock_cuda.c", "-o", mock], check=True)
    subprocess.run([sys.executable, HERE / "on_mock_cuda.py", mock], check=True)


def test_rows_are_a_range_of_the_second_last_axis():
    x, y = torch.randn(2, 5, 3), torch.zeros(2, 4, 3)
    _native.call_on_rows(*RELU, [x], [y], 2, 3, 1)
    assert torch.equal(y, torch.nn.functional.pad(x[:, 3:].relu(), (0, 0, 1, 1)))
    for rows in (2, 4, 0), (2, 0, 3), (2, -1, 0), (-1, 0, 0):
        with pytest.raises(IndexError):
            _native.call_on_rows(*RELU, [x], [y], *rows)


@pytest.mark.parametrize(
    ("error", "arguments"),
    [
        (TypeError, lambda x: (*RELU, [x])),
        (TypeError, lambda x: (*RELU, [x, x], [x])),
        (TypeError, lambda x: (*RELU, [x.int()], [x])),
        (AttributeError, lambda x: (*RELU, [1.0], [x])),
        (ValueError, lambda x: (*RELU, [None], [x])),
        (KeyError, lambda x: ("unknown", (), [x], [x])),
        (ValueError, lambda x: (RELU[0], ("unknown", ()), [x], [x])),
        (TypeError, lambda x: (RELU[0], ("elu", [1.0] * 5), [x], [x])),
        (TypeError, lambda x: (RELU[0], ("elu", ["1"]), [x], [x])),
        (IndexError, lambda x: ("gamma_sample", (1, 2), [x], [x, None])),
    ],
)
def test_a_bad_call_is_refused_and_writes_nothing(error, arguments):
    x = torch.full((2,), -1.0)
    with pytest.raises(error):
        _call.call(*arguments(x))
    assert x.tolist() == [-1, -1]
