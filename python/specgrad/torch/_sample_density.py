"""log_prob, at a value that may be a sample with kept logs."""

from collections.abc import Sequence

import torch
from torch import Tensor

from specgrad._library import X_FROM_LOG, X
from specgrad.torch import _internals as internals
from specgrad.torch._call import common_dtype
from specgrad.torch._calls import calls
from specgrad.torch._clamps import Range
from specgrad.torch._kept_logs import kept_logs, logs_of_sample, own_logs
from specgrad.torch._operator import Operator, Options, Tensors, Vectors, may_be_differentiated
from specgrad.torch._partial_ops import Differentiable


class SampleDensity(Operator):
    """The library reads an f32 sample beside its logs, in one call each way.

    Any other sample goes through its logs in f64, which every transform can follow.
    """

    def __init__(self, name: str, parameters: Sequence[str], range: Range) -> None:
        super().__init__(f"{name}_of_sample", ["x", *parameters, "logs"], ["ScalarType dtype"])
        self._density: Differentiable = getattr(calls, name)
        self._range = range

    def __call__(
        self, x: Tensor, parameters: Tensors, dtype: torch.dtype, warn_of: str | None
    ) -> Tensor:
        """If x is validated, `warn_of` names the log-space class."""
        if (
            not torch.compiler.is_compiling()
            and x.dtype == common_dtype(x, *parameters) == torch.float32
            and internals.are_plain((x, *parameters))
            and not internals.is_in_forward_mode()
            and (logs := own_logs(x, self._range)) is not None
        ):
            if torch.is_grad_enabled() and not x.requires_grad:
                x = x.clone()  # a sample that has been scored may be modified before the backward
            value: Tensor = self.op(x, *parameters, logs, self._density.dtype_for(x, dtype))
            return value
        logs = kept_logs(x, parameters[-1].dtype, self._range, warn_of)
        held, variate = (x, X) if logs is None else (logs, X_FROM_LOG)
        return self._density(held, *parameters, variate, dtype)

    def allocate(self, tensors: Tensors, options: Options) -> list[Tensor]:
        return self._density.allocate(tensors[:-1], options)

    def fill(self, tensors: Tensors, options: Options, outputs: list[Tensor]) -> None:
        *inputs, logs = tensors
        self._density.chained(inputs, [X], [*outputs, *[None] * len(inputs)], kept_logs=logs)

    def vjp(
        self, saved: Tensors, options: Options, grads: Vectors, wanted: Sequence[bool]
    ) -> Vectors:
        (x, *parameters, logs), (grad,) = saved, grads
        assert grad is not None
        slopes = [wanted[0] or wanted[-1], *wanted[1:-1]]
        if not may_be_differentiated() and internals.are_plain((*saved, grad)):
            return self._density.pull_back(saved[:-1], [X], grad, slopes, logs, wanted[-1])

        of_logs = (self._range.has_logits,)
        wide = logs_of_sample.op(x, logs, *of_logs)
        in_wide, *rest = self._density.vjp(
            (wide, *parameters), (X_FROM_LOG, *options), grads, slopes
        )
        if in_wide is None:
            return [None, *rest, None]
        in_x, in_logs = logs_of_sample.vjp((x, wide), of_logs, [in_wide], [True, wanted[-1]])
        return [in_x, *rest, in_logs]
