"""What the library offers, as data: its calls, its activations and their options."""

import operator
from collections.abc import Mapping
from typing import Literal, NamedTuple, TypeAlias

from specgrad import _native


class Entry(NamedTuple):
    """A function that the native module can run. See python/native/entries.c."""

    number: int
    inputs: int
    outputs: int


class Call(NamedTuple):
    """A row of the catalogue. See sg_impl_call."""

    name: str
    kind: int
    topic: int
    options: int
    support: int  # of a draw; else 0
    inputs: dict[str, int]  # each with its domain
    outputs: list[str]


ENTRIES = {name: Entry(i, *counts) for i, (name, *counts) in enumerate(_native.entries)}

CALLS = {
    name: Call(name, kind, topic, options, support, dict(inputs), outputs)
    for name, kind, topic, options, support, inputs, outputs in _native.calls
}

KINDS = {name: kind for name, kind, _ in _native.activations}

# `lambda` is a keyword, so it is spelled as in PyTorch.
DEFAULTS = {
    name: {label.replace("lambda", "lambd"): default for label, default in parameters}
    for name, _, parameters in _native.activations
}


def ordered_parameters(name: str, named: Mapping[str, float]) -> list[float]:
    """All of an activation's parameters, in the library's order."""
    if name not in DEFAULTS:
        raise ValueError(f"name: there is no activation {name!r}")
    for label in named:
        if label not in DEFAULTS[name]:
            raise TypeError(f"{name} has no parameter {label!r}; it has {list(DEFAULTS[name])}")
    return [named.get(label, default) for label, default in DEFAULTS[name].items()]


def place_of_pair(i: int, j: int, inputs: int) -> int:
    """Among a Hessian's outputs, which are the pairs i <= j in row-major order."""
    i, j = min(i, j), max(i, j)
    return i * inputs - i * (i + 1) // 2 + j


def tail(upper: bool, log: bool) -> int:
    if log:
        return _native.LOG_SF if upper else _native.LOG_CDF
    return _native.SF if upper else _native.CDF


OTHER_TAIL = {
    tail(upper, log): tail(not upper, log) for upper in (False, True) for log in (False, True)
}

Variate: TypeAlias = Literal["x", "x_from_log", "log_x"]

_VARIATES = {"x": _native.X, "x_from_log": _native.X_FROM_LOG, "log_x": _native.LOG_X}


def variate_named(name: Variate) -> int:
    if name not in _VARIATES:
        raise ValueError(f"variate: must be one of {list(_VARIATES)}, not {name!r}")
    return _VARIATES[name]


def checked_uint64(name: str, value: int) -> int:
    if not isinstance(value, int):
        value = operator.index(value)
    if not 0 <= value < 2**64:
        raise ValueError(f"{name}: must be from 0 to 2**64 - 1, not {value}")
    return value
