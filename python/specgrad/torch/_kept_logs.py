"""The unclamped logs of samples, kept for as long as a sample lives and is unmodified.

They are kept beside the tensor, not in it, so that it pickles and copies as any other does.
"""

import weakref
from typing import NamedTuple

import torch
from torch import Tensor

from specgrad.torch import functional
from specgrad.torch._draw_ops import scaled_logs


class _Entry(NamedTuple):
    sample: weakref.ref[Tensor]
    state: tuple[int, int]
    logs: Tensor
    are_logits: bool
    rate: Tensor | None


_entries: dict[int, _Entry] = {}


def _state(x: Tensor) -> tuple[int, int] | None:
    """What changes when x does. Under torch.func, only the innermost tensor's does."""
    x = torch.func.debug_unwrap(x)
    return (x._version, x.data_ptr()) if type(x) is Tensor and not x.is_inference() else None


def keeping_logs(
    logs: Tensor, x: Tensor, *, are_logits: bool = False, rate: Tensor | None = None
) -> Tensor:
    """The sample to return for x. With a `rate`, the logs are those of rate x."""
    if torch.compiler.is_compiling():
        return x
    if torch.is_inference_mode_enabled():
        # An inference tensor does not count its modifications.
        with torch.inference_mode(False):
            x = x.clone()
    if (state := _state(x)) is not None:
        key, forget = id(x), _entries.pop
        sample = weakref.ref(x, lambda _: forget(key, None))
        # An optimizer may change the rate while the sample lives.
        _entries[key] = _Entry(
            sample, state, logs, are_logits, rate if rate is None else rate.clone()
        )
    return x


def kept_logs(x: Tensor, *, as_logits: bool = False) -> Tensor | None:
    """The logs or logits of x, differentiable through it, if it is a sample that has kept them."""
    if torch.compiler.is_compiling():
        return None
    entry = _entries.get(id(x))
    if entry is None or entry.state != _state(x):
        return None

    logs = entry.logs if entry.rate is None else scaled_logs(entry.logs, entry.rate)
    # A gradient passes through x, where a caller's hooks and torch.autograd.grad expect it.
    # In 16 bits it would overflow or cancel there, so it goes straight to the logs.
    if x.itemsize > 2 or x.grad_fn is None:
        wide = x.to(logs.dtype)
        carrier = wide.logit() if entry.are_logits else wide.log()
        logs = logs.detach() + (carrier - carrier.detach())

    if as_logits == entry.are_logits:
        return logs
    return logs - functional.log1mexp(logs) if as_logits else functional.log_sigmoid(logs)
