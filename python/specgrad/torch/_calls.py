"""An operator for each call of the library's catalogue that gives a value and its derivatives."""

from typing import TYPE_CHECKING

from specgrad._library import CData, catalogue, lib, text
from specgrad.torch import _hessians as hessians
from specgrad.torch._partial_ops import Differentiable

_OPTIONS = {
    lib.SG_IMPL_OPTIONS_NONE: [],
    lib.SG_IMPL_OPTIONS_VARIATE: ["variate"],
    lib.SG_IMPL_OPTIONS_TAIL: ["tail", "variate"],
}
_IS_ON_ROWS = {lib.SG_IMPL_KIND_GRADED: False, lib.SG_IMPL_KIND_ROW_GRADED: True}


def _autocasts(call: CData) -> bool:
    """PyTorch's entropies and divergences have a log or a sum, which autocast widens. So have its
    densities, but for Gamma's."""
    if call.topic == lib.SG_IMPL_TOPIC_DENSITY:
        return bool(call.inputs[0].domain != lib.SG_IMPL_DOMAIN_POSITIVE_DRAW)
    return call.topic in (lib.SG_IMPL_TOPIC_ENTROPY, lib.SG_IMPL_TOPIC_KL)


class _Calls:
    """Has each operator under the call's name."""

    def __init__(self) -> None:
        for call_id, call in enumerate(catalogue(), 1):
            if call.kind in _IS_ON_ROWS:
                name = text(call.name)
                operator = Differentiable(
                    name,
                    call_id,
                    getattr(hessians, name, hessians.missing),
                    [text(call.inputs[i].name) for i in range(call.input_count)],
                    _OPTIONS[call.options],
                    rows=_IS_ON_ROWS[call.kind],
                    autocasts=_autocasts(call),
                )
                setattr(self, name, operator)

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Differentiable: ...


calls = _Calls()
