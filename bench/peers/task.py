"""What a worker is asked to compute, and where the operands lie."""

import math
import mmap
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from peers.operations import ACTIVATION, OPERATIONS, Operation

Array: TypeAlias = NDArray[Any]

# NumPy has no bf16, so those arrays hold its bits.
STORAGE = {"bf16": "uint16", "f32": "float32", "f64": "float64"}
BROADCAST_COLUMNS = 100
MOST_ELEMENTS, MOST_OPERANDS = 10**8, 8
SLOT_BYTES = 8 * MOST_ELEMENTS // mmap.PAGESIZE * mmap.PAGESIZE + mmap.PAGESIZE
ARENA_BYTES = MOST_OPERANDS * SLOT_BYTES


@dataclass(frozen=True)
class Task:
    name: str  # of an operation, or of an activation
    dtype: str
    count: int
    is_broadcast: bool = False  # one row of shapes serves every row of x

    @property
    def operation(self) -> Operation:
        return OPERATIONS.get(self.name, ACTIVATION)

    @property
    def function(self) -> str:
        return self.name.partition(".")[0]

    @property
    def is_step(self) -> bool:
        return self.name.endswith(".step")

    @property
    def is_random(self) -> bool:
        return "sample" in self.name

    def shape_of(self, operand: str) -> tuple[int, ...]:
        columns = BROADCAST_COLUMNS if self.is_broadcast else self.operation.columns
        if operand == "slope" or (self.is_broadcast and operand in ("a", "total")):
            return (columns,)
        if not columns:
            return (self.count,)
        return (self.count // columns, 3 * columns if operand == "gates" else columns)

    def operands(self, arena: mmap.mmap) -> tuple[list[Array], list[Array]]:
        """The inputs and the outputs."""
        inputs, outputs = self.operation.inputs.split(), self.operation.outputs.split()
        arrays = [
            np.frombuffer(arena, STORAGE[self.dtype], math.prod(s), i * SLOT_BYTES).reshape(s)
            for i, s in enumerate(map(self.shape_of, outputs + inputs))
        ]
        return arrays[len(outputs) :], arrays[: len(outputs)]


@dataclass(frozen=True)
class Runner:
    call: Callable[[], object]  # what is timed
    store: Callable[[], object] = lambda: None  # fills the first output, if `call` cannot


def encode(values: Array, dtype: str) -> Array:
    if dtype != "bf16":
        return values.astype(STORAGE[dtype])
    bits = values.astype(np.float32).view(np.uint32)
    return ((bits + 0x7FFF + (bits >> 16 & 1)) >> 16).astype(np.uint16)


def decode(stored: Array) -> Array:
    if stored.dtype == np.uint16:
        stored = (stored.astype(np.uint32) << 16).view(np.float32)
    return stored.astype(np.float64)
