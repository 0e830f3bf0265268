"""The switch for f32 accumulation."""

from collections.abc import Callable

from specgrad import _native

# Each is called with the new setting, whenever that changes.
observers: list[Callable[[bool], object]] = []


def _switch(is_on: bool) -> bool:
    was_on = _native.switch_to_f32(is_on)
    if was_on != is_on:
        for observer in observers:
            observer(is_on)
    return was_on


class accumulate_in_f32:  # noqa: N801
    """Computes the distributions' f32 and 16-bit results in f32 arithmetic, or stops doing so.

    That is faster, above all on GPUs with few f64 units. Gradients are then within 32 ULP, and
    lgamma, digamma, log densities, entropies and divergences within 3e-5, for shapes from 1e-6 to
    1e7. A seed gives other draws.

    Calling it sets the switch for every thread, since PyTorch runs backward passes on threads of
    its own. In a `with` statement, it puts the earlier setting back at the end:

        with specgrad.accumulate_in_f32():
            loss(guide.rsample()).backward()
    """

    def __init__(self, enabled: bool = True) -> None:
        self._was_on = _switch(bool(enabled))

    def __enter__(self) -> None:
        pass

    def __exit__(self, *exception: object) -> None:
        _switch(self._was_on)
