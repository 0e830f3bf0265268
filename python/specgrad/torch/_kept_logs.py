"""The unclamped logs or logits of samples, which every view of a sample finds by its storage.

They are kept beside the tensor, not in it, so that it pickles and copies as any other does. Their
values are stored and read inside operators, so a traced graph holds no example's logs.
"""

import functools
import math
import warnings
import weakref
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias, TypeVar

import torch
from torch import Tensor

from specgrad.torch import _internals as internals
from specgrad.torch import functional
from specgrad.torch._call import widened
from specgrad.torch._clamps import FLOORS, POSITIVE, UNIT_INTERVAL, Range
from specgrad.torch._operator import Operator, Options, Tensors, Vectors, may_be_differentiated


class _Kept(NamedTuple):
    """It holds no graph, which a detached sample would otherwise keep alive."""

    logs: Tensor
    range: Range
    dtype: torch.dtype


_Value = TypeVar("_Value")
# A value for each owner's id. The standard weak dictionaries would take a tenth of a small step.
_Table: TypeAlias = dict[int, tuple[_Value, object]]


def _attach(table: _Table[_Value], owner: object, value: _Value) -> None:
    """For as long as the owner lives."""
    table[id(owner)] = value, weakref.ref(owner, functools.partial(table.pop, id(owner)))


_by_storage: _Table[_Kept] = {}
# The logs as autograd knows them, for as long as a sample or its views live.
_graphs: _Table[Tensor] = {}
_ABSENT = None, None
_NOT_YET_DRAWN = torch.empty(0)


def new_sample(logs: Tensor, dtype: torch.dtype) -> Tensor:
    """An inference tensor would not count its modifications."""
    if not torch.is_inference_mode_enabled():
        return torch.empty_like(logs, dtype=dtype)
    with torch.inference_mode(False):
        return torch.empty_like(logs, dtype=dtype)


def may_keep() -> bool:
    """Compiled code reuses its buffers, and counts no modification."""
    return not torch.compiler.is_compiling()


def keep(x: Tensor, logs: Tensor, range: Range) -> None:
    """For the operator that has filled x.data."""
    _attach(_by_storage, x.untyped_storage(), _Kept(logs.data, range, x.dtype))


def keep_graph(x: Tensor, logs: Tensor, range: Range, is_plain: bool) -> None:
    """Lets x's log_prob send gradients straight to the logs."""
    if is_plain:
        if logs.requires_grad:
            _attach(_graphs, x, logs)
    elif may_keep():
        with internals.without_subclasses():
            if internals.is_tracing():
                # No operator has run on a fake tensor, but one will have when the graph reads it.
                storage = torch.func.debug_unwrap(x).untyped_storage()
                if id(storage) not in _by_storage:
                    _attach(_by_storage, storage, _Kept(_NOT_YET_DRAWN, range, x.dtype))
            elif may_be_differentiated():
                _attach(_graphs, internals.viewed(x), logs)


def _find_plain(x: Tensor) -> _Kept | None:
    kept, _ = _by_storage.get(id(x.untyped_storage()), _ABSENT)
    if kept is None or kept.dtype != x.dtype or x.is_inference() or internals.version(x) > 0:
        return None
    return kept


def _find(x: Tensor) -> _Kept | None:
    """Under torch.func, only the innermost tensor has a storage and a version."""
    with internals.without_subclasses():
        return _find_plain(torch.func.debug_unwrap(x))


def _viewed_as(logs: Tensor, x: Tensor) -> Tensor:
    return logs.as_strided(x.shape, x.stride(), x.storage_offset())


def _graph_of_plain(x: Tensor) -> Tensor | None:
    """The logs, if autograd knows x as their sample or as a view of it."""
    sample = internals.viewed(x)
    logs, _ = _graphs.get(id(sample), _ABSENT)
    if logs is None or (logs.requires_grad and x.grad_fn is None):
        return None
    return logs if x is sample else _viewed_as(logs, x)


def _graph_of(x: Tensor) -> Tensor | None:
    with internals.without_subclasses():
        return None if internals.is_tracing() else _graph_of_plain(x)


def own_logs(x: Tensor, range: Range, is_plain: bool) -> Tensor | None:
    """The logs that x has kept, with any graph, if they are of the range's kind."""
    kept = _find_plain(x) if is_plain else _find(x)
    if kept is None or kept.range.has_logits != range.has_logits or kept.logs is _NOT_YET_DRAWN:
        return None
    graph = _graph_of_plain(x) if is_plain else _graph_of(x)
    return _viewed_as(kept.logs, x) if graph is None else graph


class _Logs(Operator):
    """The logs or logits of x in f64. The kept ones count wherever they give x back.

    Elsewhere x is the more precise, or was overwritten through `.data` or NumPy.
    """

    def allocate(self, tensors: Tensors, options: Options) -> list[Tensor]:
        return [tensors[0].new_empty(tensors[0].shape, dtype=torch.float64)]

    def fill(self, tensors: Tensors, options: Options, outputs: list[Tensor]) -> None:
        (x, own), (has_logits,), (logs,) = tensors, options, outputs
        (Tensor.logit_ if has_logits else Tensor.log_)(logs.copy_(x))
        range = UNIT_INTERVAL if has_logits else POSITIVE
        kept = _find(x)
        if kept is not None and kept.range.has_logits == has_logits:
            own, range = _viewed_as(kept.logs, x), kept.range
        if own is not None:
            back = range.from_logs(own).clamp_(*range.clamps(x.dtype))
            agrees = back.div_(x).sub_(1).abs_() <= 2 * torch.finfo(x.dtype).eps
            torch.where(agrees, own, logs, out=logs)

    def saved(self, tensors: Tensors, outputs: Tensors) -> Tensors:
        return [tensors[0].new_empty(0), *outputs]

    def _times_slope(self, vector: Tensor, power: int, saved: Tensors, options: Options) -> Tensor:
        like_x, logs = saved
        range = UNIT_INTERVAL if options[0] else POSITIVE
        return range.times_slope(vector, logs, like_x.dtype, power=power)

    def vjp(
        self, saved: Tensors, options: Options, grads: Vectors, wanted: Sequence[bool]
    ) -> Vectors:
        """The gradient passes through x, where hooks, checkpoints and torch.autograd.grad expect
        it. What x's dtype rounds away or cannot hold goes straight to the logs."""
        (grad,), dtype = grads, saved[0].dtype
        assert grad is not None
        through_x = self._times_slope(grad, -1, saved, options)
        if not wanted[1]:
            return [through_x, None]
        room = torch.finfo(dtype).max / 16  # for the sum with other densities' gradients
        through_x = through_x.clamp(-room, room).to(dtype)
        return [through_x, grad - self._times_slope(through_x, 1, saved, options)]

    def jvp(self, saved: Tensors, options: Options, tangents: Vectors) -> Vectors:
        x_dot, logs_dot = tangents
        if logs_dot is not None or x_dot is None:
            return [logs_dot]
        return [self._times_slope(x_dot, -1, saved, options)]


logs_of_sample = _Logs("logs_of_sample", ["x", "Tensor? graph"], ["bool logits"])


def _warn_at_clamps(x: Tensor, dtype: torch.dtype, range: Range, trouble: str, form: str) -> None:
    """x may have been drawn in its own dtype, in the distribution's, or in f32."""
    drawn_in = {dtype, x.dtype, widened(dtype), torch.float32} & FLOORS.keys()
    clamps = {clamp for d in drawn_in if d.itemsize <= x.itemsize for clamp in range.clamps(d)}
    limits, values = torch.finfo(x.dtype), x.detach()
    held = [c for c in clamps if limits.tiny <= c <= limits.max and not 1 - limits.eps / 2 < c < 1]
    if internals.are_plain((x,)) and x.numel() > 0:
        least, greatest = torch.stack(values.aminmax()).tolist()
        if not any(least <= c <= greatest for c in held) and not math.isnan(least):
            return
    if not internals.is_all_true(functools.reduce(torch.logical_and, [values != c for c in held])):
        warnings.warn(
            f"A value lies exactly where draws are clamped, and {trouble}. Use specgrad's {form}, "
            "whose samples are the logs or logits themselves.",
            RuntimeWarning,
            stacklevel=2,
        )


def kept_logs(x: Tensor, dtype: torch.dtype, range: Range, warn_of: str | None) -> Tensor | None:
    """The logs or logits of x, as `range` has them, if it is a view of an unmodified sample.

    `dtype` is the distribution's. If x is validated, `warn_of` names the log-space class.
    """
    if not may_keep():
        return None
    kept = _find(x)
    if kept is None:
        if warn_of:
            trouble = "if it is a copied or modified draw, its true log is lost"
            _warn_at_clamps(x, dtype, range, trouble, warn_of)
        return None

    graph = _graph_of(x)
    if warn_of and graph is None and x.itemsize == 2 and x.requires_grad:
        _warn_at_clamps(x, dtype, range, "16 bits cannot carry its gradient", warn_of)
    logs: Tensor = logs_of_sample.op(x, graph, kept.range.has_logits)
    if range.has_logits == kept.range.has_logits:
        return logs
    return logs - functional.log1mexp(logs) if range.has_logits else functional.log_sigmoid(logs)
