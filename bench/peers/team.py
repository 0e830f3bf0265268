"""Starts a worker for each peer that is installed, and has them take turns. Linux only."""

import argparse
import json
import mmap
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from peers.task import ARENA_BYTES, Array, Task, decode, encode

OURS, COPY = "libspecgrad", "copy"
PEERS = ("PyTorch", "JAX", "oneDNN")  # and SciPy, for what none of them has
# dtype: (significant bits, least normal exponent)
FORMATS = {"bf16": (8, -126), "f32": (24, -126), "f64": (53, -1022)}
# Otherwise glibc hands large blocks back, and a peer that allocates is timed on its page faults.
KEEP_FREED_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**30)}


class Worker:
    """It may use only `threads` CPUs, and is stopped between its turns, since an idle thread pool
    spins and would slow the next worker."""

    def __init__(self, command: list[str], threads: int, arena_fd: int) -> None:
        cpus = sorted(os.sched_getaffinity(0))[:threads]
        path = [str(Path(__file__).parents[1]), os.environ.get("PYTHONPATH", "")]
        self._process = subprocess.Popen(
            [*command, str(threads), str(arena_fd)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            pass_fds=[arena_fd],
            preexec_fn=lambda: os.sched_setaffinity(0, cpus),
            env=os.environ
            | KEEP_FREED_MEMORY
            | {"OMP_NUM_THREADS": str(threads), "PYTHONPATH": os.pathsep.join(path)},
        )

    def answer(self) -> Any:  # noqa: ANN401
        assert self._process.stdout
        line = self._process.stdout.readline()
        if not line:
            raise RuntimeError(f"a worker has ended: {self._process.args!r}")
        self._process.send_signal(signal.SIGSTOP)
        return json.loads(line)

    def _ask(self, request: object) -> None:
        print(json.dumps(request), file=self._process.stdin, flush=True)
        self._process.send_signal(signal.SIGCONT)

    def prepare(self, task: Task) -> bool:
        """Runs the task until it is warm, if the peer has it."""
        self._ask(asdict(task))
        return bool(self.answer())

    def take_turn(self) -> tuple[float, float]:
        self._ask("turn")
        seconds, busy_cores = self.answer()
        return seconds, busy_cores

    def close(self) -> None:
        self._process.kill()
        self._process.communicate()


class Team:
    def __init__(self, arena: mmap.mmap) -> None:
        self._arena = arena
        self.versions: dict[str, str] = {}
        self.workers: dict[int, dict[str, Worker]] = {}  # by threads, then by name

    def load(self, task: Task, inputs: list[Array]) -> None:
        """Rounds the inputs, and repeats them to fill the task's operands."""
        for operand, values in zip(task.operands(self._arena)[0], inputs, strict=True):
            pattern = encode(values.ravel()[: operand.size], task.dtype)
            operand.reshape(-1, pattern.size)[:] = pattern

    def run(self, worker: Worker, task: Task, count: int) -> Array | None:
        """The first `count` results, if the peer has the task."""
        output = task.operands(self._arena)[1][0].ravel()[:count]
        output[:] = encode(np.array([np.nan]), task.dtype)
        return decode(output) if worker.prepare(task) else None

    def reference(self, task: Task, inputs: list[Array]) -> Array:
        """The library's f64 result for the rounded inputs. The sweeps hold that path to MPFR."""
        wide = replace(task, dtype="f64")
        self.load(wide, [decode(encode(values, task.dtype)) for values in inputs])
        result = self.run(self.workers[1][OURS], wide, task.count)
        assert result is not None
        return result

    def errors(self, name: str, inputs: list[Array]) -> dict[str, Array]:
        """Each peer's f32 error at each input, in ULPs."""
        task = Task(name, "f32", inputs[0].size)
        reference = self.reference(task, inputs)
        self.load(task, inputs)
        results = {peer: self.run(w, task, task.count) for peer, w in self.workers[1].items()}
        return {
            peer: ulps(result, reference, "f32").reshape(inputs[0].shape)
            for peer, result in results.items()
            if result is not None and peer != COPY
        }


def ulps(result: Array, reference: Array, dtype: str) -> Array:
    digits, least = FORMATS[dtype]
    exponent = np.frexp(np.maximum(np.abs(reference), 2.0**least))[1]
    with np.errstate(over="ignore", invalid="ignore"):
        error = np.abs(result - reference) / np.ldexp(1.0, exponent - digits)
        both_infinite = np.isinf(result) & (result == decode(encode(reference, dtype)))
    return np.where(both_infinite, 0, np.where(np.isnan(error), np.inf, error))


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--quick", action="store_true", help="only dense f32, mostly at one size")
    parser.add_argument("--jax", default=sys.executable, help="a Python that has JAX")
    parser.add_argument("--onednn", default="libdnnl.so.3", help="oneDNN's shared library")


@contextmanager
def assembled(options: argparse.Namespace) -> Iterator[Team]:
    """On one thread, and on two if the machine has them."""
    members = {
        OURS: (sys.executable, "with_specgrad", ""),
        "PyTorch": (sys.executable, "with_pytorch", ""),
        "JAX": (options.jax, "with_jax", ""),
        "oneDNN": (sys.executable, "with_onednn", options.onednn),
        "SciPy": (sys.executable, "with_scipy", ""),
        COPY: (sys.executable, "with_memcpy", ""),
    }
    with ExitStack() as stack:
        file = stack.enter_context(tempfile.TemporaryFile(dir="/dev/shm"))
        file.truncate(ARENA_BYTES)
        team = Team(mmap.mmap(file.fileno(), ARENA_BYTES))
        for threads in (1, 2)[: len(os.sched_getaffinity(0))]:
            team.workers[threads] = {}
            for name, (python, module, option) in list(members.items()):
                command = [python, "-B", "-m", "peers.worker", module, option]
                worker = Worker(command, threads, file.fileno())
                stack.callback(worker.close)
                greeting = worker.answer()
                if "version" in greeting:
                    team.versions[name], team.workers[threads][name] = greeting["version"], worker
                elif name == OURS:
                    sys.exit(greeting["absent"])
                else:
                    print(f"Leaving out {name}: {greeting['absent']}", file=sys.stderr)
                    del members[name]
        yield team
