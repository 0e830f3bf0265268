"""How the logs of a draw move with its shapes, in operators that are differentiable in turn."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor

from specgrad._native import LOG_X
from specgrad.torch._activation_ops import activation
from specgrad.torch._operator import Options, Tensors
from specgrad.torch._partial_ops import (
    Block,
    Blocks,
    Gradient,
    Hessian,
    Pair,
    row_sum,
    sum_of_others,
)
from specgrad.torch._product import product


class PathSlopes(Gradient):
    """Takes a draw and its shapes, and gives its slope in each.

    The library's second derivatives follow the draw as the shapes move it. So the draw's own
    derivative, which would count that twice, is left out.
    """

    def jacobian(self, pairs: Sequence[Pair], tensors: Tensors, options: Options) -> Blocks:
        seconds = self.hessian.at([(i + 1, j) for i, j in pairs if j], tensors, (LOG_X,))
        return {(i - 1, j): block for (i, j), block in seconds.items()}


class _MarginalSlopes(Gradient):
    """The same for a Dirichlet's component, which the other components move off that path."""

    def jacobian(self, pairs: Sequence[Pair], tensors: Tensors, options: Options) -> Blocks:
        seconds = self.hessian.at([(1, j) for j in range(3)], tensors, (LOG_X,))
        in_logit, *along_paths = (seconds[1, j].within for j in range(3))
        slopes = self.op(*tensors, [1, 1])
        at_rest = (a - in_logit * slope for a, slope in zip(along_paths, slopes, strict=True))
        return {(0, j): Block(second) for j, second in enumerate((in_logit, *at_rest))}


_BETA_HESSIAN = Hessian("beta_sample")
_BETA_INPUTS = ["logit_x", "a", "b"]

gamma_log_grad = PathSlopes(
    "gamma_log_grad", Hessian("gamma_sample"), "gamma_log_grad", ["log_x", "a"]
)
beta_logit_grad = PathSlopes("beta_logit_grad", _BETA_HESSIAN, "beta_logit_grad", _BETA_INPUTS)
_marginal_grad = _MarginalSlopes("marginal_grad", _BETA_HESSIAN, "beta_logit_grad", _BETA_INPUTS)


def _log_complements(logs: Tensor) -> Tensor:
    """log(1 - x). For the greatest component, whose log may be 0, it comes from the others."""
    is_greatest = torch.arange(logs.shape[-1], device=logs.device) == logs.argmax(-1, keepdim=True)
    others = logs.masked_fill(is_greatest, -math.inf)
    scale = others.detach().amax(-1, keepdim=True).clamp(min=torch.finfo(logs.dtype).min)
    # Unlike PyTorch's, the library's functions let an unused row add nothing.
    of_others = scale + activation(row_sum(activation(others - scale, "exp", ())), "log", ())
    return torch.where(is_greatest, of_others, activation(logs, "log1mexp", ()))


class DirichletJacobian:
    """d log x_k / d alpha_i = h_i (delta_ik - x_i), in f64.

    Component i moves as its Beta marginal does, whose logit has the slope h_i, and the others keep
    their ratios. That gives d E[f] / d alpha_i = E[g_i] for every smooth f, where g_i is f's slope
    along that motion. g_i is smooth too, so the same motions give the derivatives of its mean:
    the second derivatives are unbiased, though those of one draw are not symmetric.
    """

    def __init__(self, alpha: Tensor, logs: Tensor) -> None:
        alpha, logs = alpha.double(), logs.double()
        alpha = alpha.expand(*alpha.shape[:-1], logs.shape[-1])
        others, log_complements = sum_of_others(alpha), _log_complements(logs)
        (slopes,) = _marginal_grad.op(logs - log_complements, alpha, others, [1, 0])
        self._slopes = slopes.masked_fill(others == 0, 0)  # a lone component is always 1
        self._x = activation(logs, "exp", ())
        self._complements = activation(log_complements, "exp", ())

    def pull_back(self, grad: Tensor) -> Tensor:
        own, others = product(grad, self._complements), sum_of_others(grad.double())
        return product(own - product(others, self._x), self._slopes)

    def push_forward(self, tangent: Tensor) -> Tensor:
        of_logits = product(tangent, self._slopes)
        # Where a slope overflows, x or its complement has underflowed by far more.
        own = product(of_logits, self._complements, are_vectors=True)
        return own - sum_of_others(product(of_logits, self._x, are_vectors=True))
