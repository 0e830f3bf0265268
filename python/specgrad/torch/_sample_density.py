"""log_prob, at a value that may be a sample with kept logs."""

from collections.abc import Sequence

import torch
from torch import Tensor

from specgrad._native import X_FROM_LOG, X
from specgrad.torch import _internals as internals
from specgrad.torch._call import call, common_dtype
from specgrad.torch._calls import calls
from specgrad.torch._clamps import Range
from specgrad.torch._kept_logs import kept_logs, logs_of_sample, own_logs
from specgrad.torch._operator import Operator, Options, Tensors, Vectors, may_be_differentiated
from specgrad.torch._partial_ops import Differentiable


def _is_followed() -> bool:
    """By a compiler, a tracer, a transform or forward mode."""
    return (
        torch.compiler.is_compiling()
        or internals.is_tracing()
        or internals.is_transforming()
        or internals.is_in_forward_mode()
    )


class SampleDensity(Operator):
    """The library reads an f32 sample beside its logs, in one call each way.

    Any other sample goes through its logs in f64, which every transform can follow.
    """

    def __init__(self, name: str, parameters: Sequence[str], range: Range) -> None:
        super().__init__(f"{name}_of_sample", ["x", *parameters, "logs"], ["ScalarType dtype"])
        self._density: Differentiable = getattr(calls, name)
        self._entry = f"{name}_chained"
        self._range = range

    def __call__(
        self, x: Tensor, parameters: Tensors, dtype: torch.dtype, warn_of: str | None
    ) -> Tensor:
        """If x is validated, `warn_of` names the log-space class."""
        is_plain = internals.are_plain((x, *parameters))
        if (
            (is_plain or not _is_followed())
            and x.dtype == common_dtype(x, *parameters) == torch.float32
            and (logs := own_logs(x, self._range, is_plain)) is not None
        ):
            if not x.requires_grad and torch.is_grad_enabled():
                x = x.clone()  # a sample that has been scored may be modified before the backward
            tensors, options = (x, *parameters, logs), (self._density.dtype_for(x, dtype),)
            value: Tensor = (
                self.on_plain(tensors, options) if is_plain else self.op(*tensors, *options)
            )
            return value
        logs = kept_logs(x, parameters[-1].dtype, self._range, warn_of)
        held, variate = (x, X) if logs is None else (logs, X_FROM_LOG)
        return self._density(held, *parameters, variate, dtype)

    def allocate(self, tensors: Tensors, options: Options) -> list[Tensor]:
        return self._density.allocate(tensors[:-1], options)

    def fill(self, tensors: Tensors, options: Options, outputs: list[Tensor]) -> None:
        *inputs, logs = tensors
        places = [*outputs, *[None] * len(tensors)]
        call(self._entry, (X,), (*inputs, None, logs), places, self._density.rows)

    def vjp(
        self, saved: Tensors, options: Options, grads: Vectors, wanted: Sequence[bool]
    ) -> Vectors:
        (x, *parameters, logs), (grad,) = saved, grads
        assert grad is not None
        slopes = [wanted[0] or wanted[-1], *wanted[1:-1]]
        if not may_be_differentiated():
            tensors = (x, *parameters, grad.unsqueeze(-1) if self._density.rows else grad, logs)
            return self._density.pull_back(tensors, (X,), (*slopes, wanted[-1]))

        of_logs = (self._range.has_logits,)
        wide = logs_of_sample.op(x, logs, *of_logs)
        in_wide, *rest = self._density.vjp(
            (wide, *parameters), (X_FROM_LOG, *options), grads, slopes
        )
        if in_wide is None:
            return [None, *rest, None]
        in_x, in_logs = logs_of_sample.vjp((x, wide), of_logs, [in_wide], [True, wanted[-1]])
        return [in_x, *rest, in_logs]
