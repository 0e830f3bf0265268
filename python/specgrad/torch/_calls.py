"""An operator for each call of the library's catalogue that gives a value and its derivatives."""

from typing import TYPE_CHECKING

from specgrad import _native
from specgrad._catalogue import CALLS, Call
from specgrad.torch._partial_ops import Differentiable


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
            if call.kind in (_native.KIND_GRADED, _native.KIND_ROW_GRADED):
                setattr(self, name, Differentiable(name, autocasts=_autocasts(call)))

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Differentiable: ...


calls = _Calls()
