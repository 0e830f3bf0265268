"""Operators that draw Gammas, Betas and Dirichlets, with their logs."""

from collections.abc import Sequence
from typing import Any, cast

import torch
from torch import Tensor

from specgrad.torch._activation_ops import activation
from specgrad.torch._call import common_dtype, widened
from specgrad.torch._clamps import POSITIVE, SIMPLEX, UNIT_INTERVAL, Range
from specgrad.torch._draw import Draw, Source, of_shape, position
from specgrad.torch._draw_slopes import DirichletJacobian, beta_logit_grad, gamma_log_grad
from specgrad.torch._internals import are_plain
from specgrad.torch._kept_logs import keep, keep_graph, may_keep, new_sample
from specgrad.torch._operator import (
    Options,
    Tensors,
    Vectors,
    compose,
    may_be_differentiated,
    total,
)
from specgrad.torch._product import times
from specgrad.torch._pull_back import PullBack


class _Draw(Draw):
    """Gives the unclamped logs (for Beta, logits) in f32 or f64, and then x if `with_x`.

    With `keeps`, x keeps its logs.
    """

    range: Range
    # Which output has the sample's logs
    logs_at = 0

    def __init__(self, family: str, parameters: Sequence[str], entry: str) -> None:
        super().__init__(family, parameters, entry, ["bool keeps", "bool with_x"])
        # Programs that torch.export has stored may call it with a size.
        declared = ", ".join(f"Tensor {parameter}" for parameter in parameters)
        source = "Tensor? key, SymInt[] size, SymInt seed, SymInt offset, bool with_x"
        compose(f"{family}_sample", f"({declared}, {source}) -> Tensor[]", self._as_stored)

    def _as_stored(self, *arguments: Any) -> list[Tensor]:
        *parameters, key, shape, seed, offset, with_x = arguments
        like = of_shape(shape, parameters[0].device)
        outputs = self.op(*parameters, like, key, seed, offset, [], may_keep(), with_x)
        return list(outputs[: 1 + with_x])

    def __call__(
        self, parameters: Sequence[Tensor], shape: Sequence[int], source: Source, with_x: bool
    ) -> Tensor:
        """The sample x if `with_x`, and else its logs."""
        device = parameters[0].device
        key, seed, offset = position(source, device)
        is_plain = are_plain(parameters)
        like = parameters[0]
        if not (is_plain and like.shape == shape):
            like = of_shape(shape, device)
        tensors, options = (
            (*parameters, like, key),
            (seed, offset, (), is_plain or may_keep(), with_x),
        )
        outputs: Tensors = (
            self.on_plain(cast(Tensors, tensors), options)
            if is_plain
            else self.op(*tensors, *options)
        )
        if not with_x:
            return outputs[self.logs_at]
        keep_graph(outputs[1], outputs[self.logs_at], self.range, is_plain)
        return outputs[1]

    def allocate(self, tensors: Tensors, options: Options) -> list[Tensor]:
        *parameters, like, _ = tensors
        dtype = common_dtype(*parameters)
        logs = parameters[0].new_empty(like.shape, dtype=widened(dtype))
        return [logs, new_sample(logs, dtype)] if options[-1] else [logs]

    def places(self, outputs: Tensors) -> Vectors:
        return [outputs[1] if len(outputs) > 1 else None, outputs[0]]

    def fill(self, tensors: Tensors, options: Options, outputs: list[Tensor]) -> None:
        self.draw(tensors[:-2], tensors[-1], options, outputs)
        *_, keeps, with_x = options
        if keeps and with_x:
            keep(outputs[1], outputs[self.logs_at], self.range)

    def times_slope(self, vector: Tensor | None, logs: Tensor, x: Tensor) -> Tensor | None:
        """Takes a gradient from x to its log, or a tangent from the log to x."""
        return None if vector is None else self.range.times_slope(vector, logs, x.dtype, x)


class _Gamma(_Draw):
    """The first logs are those of the draws at rate 1, which the gradient starts from. Those at the
    given rate come last.

    x comes twice. The backward needs it, and PyTorch lets a Gamma sample be modified before that.
    """

    range = POSITIVE
    logs_at = -1

    def allocate(self, tensors: Tensors, options: Options) -> list[Tensor]:
        standard, *plain = super().allocate(tensors, options)
        return [standard, *plain, *map(torch.empty_like, (*plain, standard))]

    def places(self, outputs: Tensors) -> Vectors:
        standard, *plain, logs = outputs
        return [standard, logs, *(plain or (None, None))]

    def saved(self, tensors: Tensors, outputs: Tensors) -> Tensors:
        standard, *plain, logs = outputs
        return [*tensors[:2], standard, *((logs, plain[1]) if plain else ())]

    def vjp(
        self, saved: Tensors, options: Options, grads: Vectors, wanted: Sequence[bool]
    ) -> Vectors:
        a, rate, standard, *sample = saved
        in_standard, *in_plain, in_logs = grads
        in_x = total(*in_plain)
        if in_standard is None and not may_be_differentiated():
            tensors = (a, rate, standard, *(sample or (None, None)), in_logs, in_x)
            return [*_gamma_pull_back(tensors, (), wanted[:2]), None, None]
        grad = total(in_logs, self.times_slope(in_x, *sample) if sample else None)
        slope = gamma_log_grad((standard, a), (), [True])[0] if wanted[0] else None
        grad_rate = times(grad, _log_slope(rate)) if wanted[1] else None
        return [times(total(in_standard, grad), slope), grad_rate, None, None]

    def jvp(self, saved: Tensors, options: Options, tangents: Vectors) -> Vectors:
        (a, rate, standard, *sample), (a_dot, rate_dot, *_) = saved, tangents
        slope = None if a_dot is None else gamma_log_grad((standard, a), (), [True])[0]
        of_standard = torch.zeros_like(standard) if a_dot is None else times(a_dot, slope)
        of_logs = total(of_standard, times(rate_dot, _log_slope(rate)))
        of_plain = [self.times_slope(of_logs, *sample)] * 2 if sample else []
        return [of_standard, *of_plain, of_logs]


def _log_slope(rate: Tensor) -> Tensor:
    """d log x / d rate"""
    return -activation(rate.to(widened(rate.dtype)), "reciprocal", ())


class _Beta(_Draw):
    range = UNIT_INTERVAL

    def vjp(
        self, saved: Tensors, options: Options, grads: Vectors, wanted: Sequence[bool]
    ) -> Vectors:
        a, b, logits, *plain = saved
        x, in_x = (plain[0], grads[1]) if plain else (None, None)
        if not may_be_differentiated():
            return [*_beta_pull_back((a, b, logits, x, grads[0], in_x), (), wanted[:2]), None, None]
        grad = total(grads[0], None if x is None else self.times_slope(in_x, logits, x))
        slopes = beta_logit_grad((logits, a, b), (), wanted[:2])
        return [*(times(grad, slope) for slope in slopes), None, None]

    def jvp(self, saved: Tensors, options: Options, tangents: Vectors) -> Vectors:
        a, b, logits, *plain = saved
        slopes = beta_logit_grad((logits, a, b), (), [dot is not None for dot in tangents[:2]])
        of_logits = total(*map(times, tangents, slopes))
        return [of_logits, *(self.times_slope(of_logits, logits, x) for x in plain)]


class _Dirichlet(_Draw):
    range = SIMPLEX
    rows = True

    def vjp(
        self, saved: Tensors, options: Options, grads: Vectors, wanted: Sequence[bool]
    ) -> Vectors:
        alpha, logs, *plain = saved
        x, in_x = (plain[0], grads[1]) if plain else (None, None)
        if not may_be_differentiated():
            # The library's other two outputs are its scratch.
            gradient, *_ = _dirichlet_pull_back((alpha, logs, x, grads[0], in_x), (), [True] * 3)
            return [gradient, None, None]
        grad = total(grads[0], None if x is None else self.times_slope(in_x, logs, x))
        assert grad is not None
        return [DirichletJacobian(alpha, logs).pull_back(grad), None, None]

    def jvp(self, saved: Tensors, options: Options, tangents: Vectors) -> Vectors:
        (alpha, logs, *plain), alpha_dot = saved, tangents[0]
        if alpha_dot is None:
            return [torch.zeros_like(output) for output in saved[1:]]
        of_logs = DirichletJacobian(alpha, logs).push_forward(alpha_dot)
        return [of_logs, *(self.times_slope(of_logs, logs, x) for x in plain)]


gamma = _Gamma("gamma", ["a", "rate"], "gamma_sample_at_rate")
beta = _Beta("beta", ["a", "b"], "beta_sample")
dirichlet = _Dirichlet("dirichlet", ["alpha"], "dirichlet_sample")

_X_AND_GRADS = ["x", "grad_logs", "grad_x"]
_gamma_pull_back = PullBack("gamma_pull_back", ["a", "rate", "standard"], ["logs", *_X_AND_GRADS])
_beta_pull_back = PullBack("beta_pull_back", ["a", "b", "logits"], _X_AND_GRADS)
_dirichlet_pull_back = PullBack("dirichlet_pull_back", ["alpha", "logs"], _X_AND_GRADS, rows=True)
