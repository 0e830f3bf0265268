"""The library's elementwise calls, as NumPy's ufuncs.

A bare ufunc would give float16 for int8, and round a Python number to it. So the dtypes are chosen
here, and each choice has a ufunc of its own, with one loop. That holds through pandas, xarray and
dask, which would not all pass on a `signature=`.
"""

import functools
import itertools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from specgrad import _dtypes, _labelled, _native
from specgrad._catalogue import CALLS, DEFAULTS, ENTRIES, KINDS, place_of_pair
from specgrad._dtypes import Array, DType

# These take out, where, dtype, and then an activation's parameters and the inputs.
Function: TypeAlias = Callable[..., Array]
FunctionOfSeveral: TypeAlias = Callable[..., tuple[Array, ...]]

_NUMPYS_OWN = (np.ndarray, np.generic)


class Posed(NamedTuple):
    """The call that a public function would make. It returns this if given it as `out`."""

    name: str
    tail: int
    variate: int
    inputs: Sequence[Any]


@functools.cache
def _ufunc(name: str) -> np.ufunc:
    entry, activation, tail, variate, places, types = name.split("-")
    return _native.ufunc(
        name,
        ENTRIES[entry].number,
        int(tail),
        int(variate),
        KINDS.get(activation, 0),
        bytes.fromhex(places),
        bytes(np.dtype(char).num for char in types),
    )


def __getattr__(name: str) -> np.ufunc:
    """A ufunc is pickled by its name, as dask does to reach other processes."""
    if name.count("-") != 5 or name.partition("-")[0] not in ENTRIES:
        raise AttributeError(name)
    return _ufunc(name)


class _Elementwise:
    """An entry with fixed options, and only the tensors at the places `inputs` and `outputs`."""

    def __init__(
        self,
        entry: str,
        inputs: Sequence[int],
        outputs: Sequence[int],
        tail: int = _native.CDF,
        variate: int = _native.X,
        activation: str = "",
    ) -> None:
        self._name = f"{entry}-{activation}-{tail}-{variate}"
        self._posed = functools.partial(Posed, entry, tail, variate)
        self._inputs, self._outputs = inputs, outputs
        self._parameters = len(DEFAULTS.get(activation, ()))
        # np.dtype(None) is float64, so an untyped cache could take one for the other.
        self._plan = functools.lru_cache(maxsize=None, typed=True)(self._planned)
        in_f64 = self._ufunc("d" * len(inputs), outputs, "d" * len(outputs))
        self.function = _native.shortcut(in_f64, self._call)

    def _ufunc(self, input_types: str, outputs: Sequence[int], output_types: str) -> np.ufunc:
        places = bytes([*self._inputs, *outputs]).hex()
        return _ufunc(f"{self._name}-{places}-{'d' * self._parameters}{input_types}{output_types}")

    def _planned(
        self, dtype: DType | None, *operands: DType | None
    ) -> tuple[DType, np.ufunc, list[np.ufunc]]:
        """The working dtype, the ufunc, and a ufunc for each output alone."""
        inputs, outs = operands[: len(self._inputs)], operands[len(self._inputs) :]
        promoted = _dtypes.promoted(inputs)
        result = promoted if dtype is None else _dtypes.checked(dtype)
        results = [result if out is None else out for out in outs]
        work = _dtypes.working([promoted, *results])
        types = "".join(_dtypes.read_as(own, work).char for own in inputs)
        return (
            work,
            self._ufunc(types, self._outputs, "".join(out.char for out in results)),
            [self._ufunc(types, [place], result.char) for place in self._outputs],
        )

    def _call(self, out: Any, where: Any, dtype: DTypeLike | None, *inputs: Any) -> Any:
        if out is Posed:
            return self._posed(inputs)
        outs = (out,) if len(self._outputs) == 1 else _dtypes.several(out, len(self._outputs))
        operands = [_dtypes.as_operand(value) for value in inputs[self._parameters :]]
        work, ufunc, singles = self._plan(
            None if dtype is None else np.dtype(dtype),
            *[_dtypes.dtype_of(operand) for operand in operands],
            *[_dtypes.dtype_of_out(given) for given in outs],
        )
        parameters = [np.float64(float(value)) for value in inputs[: self._parameters]]
        if parameters:
            # Has them checked. Inside a ufunc that would come too late for dask, and for an `out`
            # that NumPy writes through a buffer.
            self.function(None, True, None, *parameters, *[work.type(1)] * len(operands))

        operands = [work.type(v) if _dtypes.is_number(v) else v for v in operands]
        options: dict[str, Any] = {} if where is True else {"where": where}
        if out is not None:
            options["out"] = outs
        if not all(isinstance(operand, _NUMPYS_OWN) for operand in operands):
            operands = _labelled.for_ufunc(operands)
            if len(singles) > 1 and out is None:  # dask refuses a ufunc with several outputs
                return tuple(single(*parameters, *operands, **options) for single in singles)
        return ufunc(*parameters, *operands, **options)


def _order(name: str) -> list[int]:
    """The places of a call's inputs. Those of an incomplete function or its inverse are in
    SciPy's order, which xarray's dims follow."""
    first, *others = range(ENTRIES[name].inputs)
    return [*others, first] if CALLS[name].options == _native.OPTIONS_TAIL else [first, *others]


@functools.cache
def value_of(name: str, tail: int = _native.CDF, variate: int = _native.X) -> Function:
    """The first output of a call of the catalogue."""
    return _Elementwise(name, _order(name), [ENTRIES[name].inputs], tail, variate).function


@functools.cache
def derivatives_of(
    name: str, tail: int = _native.CDF, variate: int = _native.X
) -> FunctionOfSeveral:
    """The outputs of a call of the catalogue, but for any value."""
    inputs, outputs = _order(name), range(ENTRIES[name].outputs)
    slopes = [1 + i for i in inputs] if CALLS[name].kind == _native.KIND_GRADED else outputs
    return _Elementwise(name, inputs, [len(inputs) + i for i in slopes], tail, variate).function


@functools.cache
def hessian_of(name: str, tail: int, variate: int) -> FunctionOfSeveral:
    """The outputs of NAME_hessian, with the pairs in the order of the Python function's inputs."""
    inputs = _order(name)
    pairs = itertools.combinations_with_replacement(inputs, 2)
    outputs = [len(inputs) + place_of_pair(i, j, len(inputs)) for i, j in pairs]
    return _Elementwise(name, inputs, outputs, tail, variate).function


@functools.cache
def of_activation(name: str, derivative: int) -> Function:
    """A derivative takes dy after x."""
    if derivative not in (0, 1, 2):
        raise ValueError(f"derivative: must be 0, 1 or 2, not {derivative!r}")
    entry, inputs, output = {
        0: ("activation_forward", [0], 1),
        1: ("activation_backward", [0, 2], 3),
        2: ("activation_backward2", [0, 1], 2),
    }[derivative]
    return _Elementwise(entry, inputs, [output], activation=name).function
