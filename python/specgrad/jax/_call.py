"""An entry of the native module as an operation. python/native/xla.c is the other side."""

from dataclasses import dataclass, field

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from specgrad import _accumulation, _native
from specgrad._catalogue import CALLS, ENTRIES
from specgrad.jax._operation import Arrays, Operation, Tangents

if not hasattr(_native, "xla_handlers"):
    raise ImportError("specgrad was built without jaxlib's headers; with JAX installed, rebuild it")

_TARGET = "specgrad"
for _platform, _handler in _native.xla_handlers.items():
    jax.ffi.register_ffi_target(_TARGET, _handler, platform=_platform)

# A program keeps the accumulation that it was traced with, so the switch must not find an old one.
try:
    _accumulation.observers.append(jax.make_user_context(_native.is_switched_to_f32()).set_global)
except AttributeError:  # an older JAX, whose caches take no key of ours
    _accumulation.observers.append(lambda _: jax.clear_caches())

_ROW_KINDS = (
    _native.KIND_ROW_SINGLE,
    _native.KIND_ROW_GRADED,
    _native.KIND_ROW_DRAW,
    _native.KIND_ROW_HESSIAN,
)


@dataclass(frozen=True)
class Call(Operation):
    """It has no derivative, unless a subclass gives one."""

    name: str
    dtypes: tuple[str, ...]  # of the entry's outputs; "" for one that is not wanted
    absent: tuple[int, ...] = ()  # the inputs that are NULL
    tail: int = _native.CDF
    variate: int = _native.X
    in_f32: bool = field(default_factory=_native.is_switched_to_f32)

    @property
    def kind(self) -> int | None:
        return CALLS[self.name].kind if self.name in CALLS else None

    @property
    def is_on_rows(self) -> bool:
        return self.kind in _ROW_KINDS

    def _outputs(self) -> list[tuple[str, bool]]:
        """The dtype of each that is wanted, and whether it has one element for a whole row."""
        has_row_values = self.kind == _native.KIND_ROW_GRADED
        return [(dtype, has_row_values and i == 0) for i, dtype in enumerate(self.dtypes) if dtype]

    def results_like(self, like: Array) -> Arrays:
        return [(like.sum(-1) if of_row else like).astype(d) for d, of_row in self._outputs()]

    def divisible_axes(self, ndim: int) -> range:
        return range(ndim - self.is_on_rows)

    def compute(self, *arrays: Array) -> Arrays:
        return self.invoke(arrays, jnp.broadcast_shapes(*(array.shape for array in arrays)))

    def invoke(self, arrays: Arrays, shape: tuple[int, ...], **attributes: np.generic) -> Arrays:
        results = [
            jax.ShapeDtypeStruct(shape[:-1] if of_row else shape, dtype)
            for dtype, of_row in self._outputs()
        ]
        entry = ENTRIES[self.name]
        is_present = [*(i not in self.absent for i in range(entry.inputs)), *map(bool, self.dtypes)]
        outputs = jax.ffi.ffi_call(_TARGET, results)(
            *arrays,
            entry=np.int32(entry.number),
            present=np.int32(sum(bit << i for i, bit in enumerate(is_present))),
            tail=np.int32(self.tail),
            variate=np.int32(self.variate),
            in_f32=np.int32(self.in_f32),
            **attributes,
        )
        return list(outputs)

    def differentiate(self, primals: Arrays, tangents: Tangents) -> tuple[Arrays, Tangents]:
        raise NotImplementedError(f"specgrad has no second derivative through {self.name}")

    def beside(self, name: str, dtypes: tuple[str, ...], *inputs: Array | None) -> Arrays:
        """For a `compute`: another entry's outputs, in this one's accumulation."""
        absent = tuple(i for i, array in enumerate(inputs) if array is None)
        call = Call(name, dtypes, absent, in_f32=self.in_f32)
        return call.compute(*(array for array in inputs if array is not None))
