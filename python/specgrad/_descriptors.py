"""The library's activations and their parameters, by name."""

import itertools
from collections.abc import Mapping, Sequence

from specgrad._declarations import ffi
from specgrad._library import CData, check, lib, text

_ACTIVATION = ffi.typeof("sg_activation *")


def descriptor(name: str, parameters: Sequence[float] = ()) -> CData:
    """An activation whose first parameters are given; the rest keep their defaults."""
    activation = ffi.new(_ACTIVATION)
    check(lib.sg_activation_by_name(name.replace("\0", r"\0").encode(), activation))
    for index, parameter in enumerate(parameters):
        activation.param[index] = parameter
    return activation


def _defaults(name: str) -> dict[str, float]:
    """`lambda` is a keyword, so it is spelled as in PyTorch."""
    activation = descriptor(name)
    return {
        text(label).replace("lambda", "lambd"): default
        for index, default in enumerate(activation.param)
        if (label := lib.sg_activation_param_name(activation.kind, index))
    }


_names = itertools.takewhile(bool, map(lib.sg_activation_name, itertools.count(1)))
DEFAULTS = {name: _defaults(name) for name in map(text, _names)}


def ordered_parameters(name: str, named: Mapping[str, float]) -> list[float]:
    """All of an activation's parameters, in the library's order."""
    if name not in DEFAULTS:
        descriptor(name)  # for the library's refusal
    for label in named:
        if label not in DEFAULTS[name]:
            raise TypeError(f"{name} has no parameter {label!r}; it has {list(DEFAULTS[name])}")
    return [named.get(label, default) for label, default in DEFAULTS[name].items()]
