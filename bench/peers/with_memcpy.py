"""Copies x to the output, which is the limit for any kernel that memory holds back."""

import ctypes
import platform
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from peers.task import Array, Runner, Task

WORTH_THREADS = 1 << 21  # bytes; waking a Python thread takes tens of microseconds


class Peer:
    def __init__(self, _option: str, threads: int) -> None:
        self._threads = threads
        self._pool = ThreadPoolExecutor(threads)
        self.version = " ".join(platform.libc_ver())

    def prepare(self, _task: Task, inputs: list[Array], outputs: list[Array]) -> Runner | None:
        source, target, size = inputs[0].ctypes.data, outputs[0].ctypes.data, outputs[0].nbytes
        if self._threads == 1 or size < WORTH_THREADS:
            return Runner(partial(ctypes.memmove, target, source, size))
        ends = [size * i // self._threads for i in range(self._threads + 1)]

        def copy_part(i: int) -> None:
            ctypes.memmove(target + ends[i], source + ends[i], ends[i + 1] - ends[i])

        def copy() -> None:
            others = [self._pool.submit(copy_part, i) for i in range(1, self._threads)]
            copy_part(0)
            for other in others:
                other.result()

        return Runner(copy)
