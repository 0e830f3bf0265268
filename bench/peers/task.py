"""What a worker is asked to compute, and where the operands lie."""

import mmap
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

# NumPy has no bf16, so those arrays hold its bits.
STORAGE = {"bf16": "uint16", "f32": "float32", "f64": "float64"}
SHAPE_COUNTS = {"gamma_grad": 1, "dirichlet_grad": 2}
COLUMNS = 100
MOST_ELEMENTS = 10**8
SLOT_BYTES = 8 * MOST_ELEMENTS // mmap.PAGESIZE * mmap.PAGESIZE + mmap.PAGESIZE
ARENA_BYTES = (2 + max(SHAPE_COUNTS.values())) * SLOT_BYTES


@dataclass(frozen=True)
class Task:
    """An activation's value at x, gamma_grad(x, a) or dirichlet_grad(x, alpha, total)."""

    name: str
    dtype: str
    count: int
    is_broadcast: bool = False  # one row of shapes serves every row of x

    def operands(self, arena: mmap.mmap) -> tuple[list[Array], Array]:
        """The inputs and the output."""

        def slot(index: int, count: int) -> Array:
            return np.frombuffer(arena, STORAGE[self.dtype], count, index * SLOT_BYTES)

        output, x = slot(0, self.count), slot(1, self.count)
        if self.is_broadcast:
            output, x = output.reshape(-1, COLUMNS), x.reshape(-1, COLUMNS)
        shapes = [slot(2 + i, x.shape[-1]) for i in range(SHAPE_COUNTS.get(self.name, 0))]
        return [x, *shapes], output


@dataclass(frozen=True)
class Runner:
    """`call` is timed. A peer that cannot write into the output gives its `result` afterwards."""

    call: Callable[[], object]
    result: Callable[[], Array] | None = None


def encode(values: Array, dtype: str) -> Array:
    if dtype != "bf16":
        return values.astype(STORAGE[dtype])
    bits = values.astype(np.float32).view(np.uint32)
    return ((bits + 0x7FFF + (bits >> 16 & 1)) >> 16).astype(np.uint16)


def decode(stored: Array) -> Array:
    if stored.dtype == np.uint16:
        stored = (stored.astype(np.uint32) << 16).view(np.float32)
    return stored.astype(np.float64)
