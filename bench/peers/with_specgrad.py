from pathlib import Path

from binding import Library, View
from peers.task import SHAPE_COUNTS, Array, Runner, Task


class Peer:
    def __init__(self, libdir: str, threads: int) -> None:
        self._library = Library(Path(libdir))
        self._library.use_threads(threads)
        self.version = f"{self._library.version()}, {self._library.cpu_path()} path"

    def prepare(self, task: Task, inputs: list[Array], output: Array) -> Runner | None:
        views = [
            View.of(a.ctypes.data, task.dtype, a.shape, [s // a.itemsize for s in a.strides])
            for a in (*inputs, output)
        ]
        if task.name in SHAPE_COUNTS:
            return Runner(self._library.bind(task.name, *views))
        act = self._library.activation(task.name)
        return Runner(self._library.bind("activation_forward", act, *views))
