"""What must hold of an installed wheel that auditwheel has repaired.

pytest runs this file only if it is named. Add `-k 'not cuda'` for a wheel without CUDA.
"""

import ctypes
import importlib.metadata
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import specgrad

PACKAGE = Path(specgrad.__file__).parent

# Each program is a list of these steps, in a process of its own.
STEPS = """
import os, signal, sys
import numpy as np

def threads():
    return len(os.listdir("/proc/self/task"))

def use_torch():
    import torch
    torch.set_num_threads(3)
    before = threads()
    torch.ones(1 << 20).exp()
    return threads() - before

def use_specgrad():
    import specgrad
    x = np.linspace(1, 9, 1 << 16)
    before = threads()
    shared = specgrad.digamma(x)
    started = threads() - before
    alone = [specgrad.digamma(piece) for piece in x.reshape(-1, 64)]
    assert np.array_equal(shared, np.concatenate(alone))
    return started

def use_specgrad_in_child():
    if os.fork() == 0:
        signal.alarm(60)
        os._exit(use_specgrad())
    assert os.wait()[1] == 0
"""


def run(program, folder):
    environment = os.environ | {"OMP_NUM_THREADS": "3"}
    command = [sys.executable, "-c", STEPS + program]
    subprocess.run(command, cwd=folder, env=environment, timeout=300, check=True)


def test_the_wheel_suits_every_python_and_many_systems():
    wheel = importlib.metadata.distribution("specgrad").read_text("WHEEL")
    assert "Tag: cp310-abi3-manylinux" in wheel


def test_get_include_serves_a_c_program(tmp_path):
    source = Path(__file__).parents[2] / "tests" / "header" / "user_macros.c"
    program = tmp_path / "program"
    subprocess.run(["cc", f"-I{specgrad.get_include()}", source, "-lm", "-o", program], check=True)
    subprocess.run([program], check=True)


@pytest.mark.parametrize("imports", ["torch, specgrad", "specgrad, torch"])
def test_it_shares_pytorchs_openmp_and_survives_a_fork(imports, tmp_path):
    steps = "assert use_torch() > 0; assert use_specgrad() == 0; use_specgrad_in_child()"
    run(f"import {imports}; {steps}", tmp_path)


def test_a_child_may_import_it_after_pytorch_has_started_openmp(tmp_path):
    run("assert use_torch() > 0; use_specgrad_in_child()", tmp_path)


def test_its_own_openmp_serves_a_system_that_has_none(tmp_path):
    for folder in ("specgrad", "specgrad.libs"):
        shutil.copytree(PACKAGE.with_name(folder), tmp_path / folder)
    library = tmp_path / "specgrad" / "libspecgrad.so.0"
    library.write_bytes(library.read_bytes().replace(b"libgomp.so.1\0", b"libgone.so.1\0"))
    own = "import specgrad; assert 'libgomp.so' not in open('/proc/self/maps').read()"
    run(f"{own}; assert use_specgrad() == 2; use_specgrad_in_child()", tmp_path)


def test_the_cuda_library_loads_beside_the_one_libspecgrad(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    cuda = ctypes.CDLL(str(PACKAGE / "libspecgrad-cuda.so.0"))
    cuda.sg_last_error.restype = ctypes.c_char_p
    assert cuda.sg_cuda_context_create(0, None, ctypes.byref(ctypes.c_void_p())) != 0
    assert cuda.sg_last_error().startswith(b"device: ")
    mapped = Path("/proc/self/maps").read_text().split()
    assert {Path(word) for word in mapped if "libspecgrad" in word} == {
        PACKAGE.resolve() / f"lib{name}.so.0" for name in ("specgrad", "specgrad-cuda")
    }
