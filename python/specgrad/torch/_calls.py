"""An operator for each call of the library's catalogue that gives a value and its derivatives."""

from typing import TYPE_CHECKING

from specgrad import _native
from specgrad._catalogue import CALLS, Call
from specgrad.torch import _hessians as hessians
from specgrad.torch._partial_ops import Differentiable

_OPTIONS = {
    _native.OPTIONS_NONE: [],
    _native.OPTIONS_VARIATE: ["variate"],
    _native.OPTIONS_TAIL: ["tail", "variate"],
}
_IS_ON_ROWS = {_native.KIND_GRADED: False, _native.KIND_ROW_GRADED: True}


def _autocasts(call: Call) -> bool:
    """PyTorch's entropies and divergences have a log or a sum, which autocast widens. So have its
    densities, but for Gamma's."""
    if call.topic == _native.TOPIC_DENSITY:
        return _native.DOMAIN_POSITIVE_DRAW not in call.inputs.values()
    return call.topic in (_native.TOPIC_ENTROPY, _native.TOPIC_KL)


class _Calls:
    """Has each operator under the call's name."""

    def __init__(self) -> None:
        for name, call in CALLS.items():
            if call.kind in _IS_ON_ROWS:
                operator = Differentiable(
                    name,
                    getattr(hessians, name, hessians.missing),
                    list(call.inputs),
                    _OPTIONS[call.options],
                    rows=_IS_ON_ROWS[call.kind],
                    autocasts=_autocasts(call),
                )
                setattr(self, name, operator)

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Differentiable: ...


calls = _Calls()
