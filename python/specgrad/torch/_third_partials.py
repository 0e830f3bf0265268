"""Third partial derivatives of the library's values. It has none, so they are composed, in f64.

Each function gives those that are not zero, under the sorted places of the three arguments.
"""

import itertools
import operator
from collections.abc import Callable
from functools import partial
from typing import Any, cast

import torch
from torch import Tensor

from specgrad._native import LOG_CDF, LOG_SF, LOG_X, X
from specgrad.torch._calls import calls
from specgrad.torch._operator import Tensors
from specgrad.torch._partial_ops import Differentiable, Thirds, row_sum
from specgrad.torch._polygamma_ops import lgamma_derivative


def _tetragamma(x: Tensor) -> Tensor:
    return lgamma_derivative(x, 3)


def _of_power(exponent: Tensor, x: Tensor) -> Tensor:
    """The third derivative of exponent log x in x, with 0 log 0 = 0."""
    return 2 * exponent / torch.where((exponent == 0) & (x == 0), 1, x) ** 3


# The normalizer log B, and so an entropy or a divergence, is a sum of one term at each component,
# less the same term at their sum. These three give that term's derivatives.


def _normalizer(alpha: Tensor) -> Thirds:
    return {(0, 0, 0): _tetragamma(alpha)}


def _divergence(p: Tensor, q: Tensor) -> Thirds:
    """Of lgamma(q) - lgamma(p) + (p - q) digamma(p)."""
    of_p = _tetragamma(p)
    in_p = 2 * of_p + (p - q) * torch.polygamma(3, p)
    return {(0, 0, 0): in_p, (0, 0, 1): -of_p, (1, 1, 1): _tetragamma(q)}


def _entropy(alpha: Tensor, count: float | int = 1) -> Thirds:
    """An entropy is a constant, less the divergence from the uniform distribution."""
    return {(0, 0, 0): (count - alpha) * torch.polygamma(3, alpha) - 2 * _tetragamma(alpha)}


def _negated(thirds: Thirds, shift: int = 0) -> Thirds:
    return {tuple(place + shift for place in places): -third for places, third in thirds.items()}


def _of_beta(of_a: Thirds, of_b: Thirds, of_sum: Thirds) -> Thirds:
    """Each argument of the term becomes two: its a, and then its b."""
    thirds = {}
    for places, shared in of_sum.items():
        for sides in itertools.product((0, 1), repeat=3):
            own = (of_a, of_b)[sides[0]][places] if len(set(sides)) == 1 else 0
            moved = (2 * place + side for place, side in zip(places, sides, strict=True))
            thirds[tuple(sorted(moved))] = own - shared
    return thirds


def _beta_from(term: Callable[..., Thirds], *shapes: Tensor) -> Thirds:
    a, b = shapes[::2], shapes[1::2]
    return _of_beta(term(*a), term(*b), term(*map(operator.add, a, b)))


def _beta_entropy(a: Tensor, b: Tensor) -> Thirds:
    return _of_beta(_entropy(a), _entropy(b), _entropy(a + b, 2))


def _beta_log_prob(x: Tensor, a: Tensor, b: Tensor, variate: int) -> Thirds:
    thirds = _negated(_beta_from(_normalizer, a, b), shift=1)
    if variate == X:
        in_x = _of_power(a - 1, x) - _of_power(b - 1, 1 - x)
        return thirds | {(0, 0, 0): in_x, (0, 0, 1): -(x**-2), (0, 0, 2): -((1 - x) ** -2)}
    slope = x.sigmoid() * (-x).sigmoid()
    in_x = (a + b - (0 if variate == LOG_X else 2)) * slope * (x / 2).tanh()
    return thirds | {(0, 0, 0): in_x, (0, 0, 1): -slope, (0, 0, 2): -slope}


def _dirichlet_log_prob(x: Tensor, alpha: Tensor, variate: int) -> Thirds:
    thirds = _negated(_normalizer(alpha), shift=1)
    if variate == X:
        thirds |= {(0, 0, 0): _of_power(alpha - 1, x), (0, 0, 1): -(x**-2)}
    return thirds


def _gamma_log_prob(x: Tensor, a: Tensor, rate: Tensor, variate: int) -> Thirds:
    thirds: Thirds = {
        (1, 1, 1): -_tetragamma(a),
        (1, 2, 2): -(rate**-2),
        (2, 2, 2): _of_power(a, rate),
    }
    if variate == X:
        return thirds | {(0, 0, 0): _of_power(a - 1, x), (0, 0, 1): -(x**-2)}
    return thirds | {(0, 0, 0): -rate * x.exp(), (0, 0, 2): -x.exp()}


def _gamma_entropy(a: Tensor, rate: Tensor) -> Thirds:
    return _entropy(a) | {(1, 1, 1): -2 * rate**-3}


def _gamma_kl(p_a: Tensor, p_rate: Tensor, q_a: Tensor, q_rate: Tensor) -> Thirds:
    in_shapes = {tuple(2 * i for i in at): third for at, third in _divergence(p_a, q_a).items()}
    return in_shapes | {
        (0, 1, 1): _of_power(q_rate, p_rate),
        (0, 1, 3): -(p_rate**-2),
        (1, 1, 1): _of_power(q_a - 3 * p_a * q_rate / p_rate, p_rate),
        (1, 1, 2): -(p_rate**-2),
        (1, 1, 3): _of_power(p_a, p_rate),
        (2, 3, 3): q_rate**-2,
        (3, 3, 3): -_of_power(q_a, q_rate),
    }


def _tail(cdf: Differentiable, log_prob: Differentiable, *arguments: Any) -> Thirds:  # noqa: ANN401
    """Those with x among the three. A tail's slope in x is e^s, but for its sign, where s is a log
    density, less the log of the tail if that is what is differentiated."""
    *tensors, tail, variate = arguments
    places = range(len(tensors))
    pairs = list(itertools.combinations_with_replacement(places, 2))
    slopes = cast(Tensors, cdf.gradient(tensors, (tail, variate), [True] * len(tensors)))
    seconds = cdf.hessian.at(pairs, tensors, (tail, variate))

    # A Gamma's CDF has no rate.
    at_rate_1 = [*tensors, tensors[0].new_ones(())][:3]
    of_same_variate = (X if variate == X else LOG_X,)
    wanted = [i in places for i in range(3)]
    s_slopes = cast(Tensors, log_prob.gradient(at_rate_1, of_same_variate, wanted))
    s_seconds = log_prob.hessian.at(pairs, at_rate_1, of_same_variate)

    thirds: Thirds = {}
    for j, k in pairs:
        s_slope, s_second = s_slopes[j], s_seconds[j, k].within
        if tail in (LOG_CDF, LOG_SF):
            s_slope, s_second = s_slope - slopes[j], s_second - seconds[j, k].within
        thirds[0, j, k] = seconds[0, k].within * s_slope + slopes[0] * s_second
    return thirds


calls.lbeta.hessian.thirds = partial(_beta_from, _normalizer)
calls.gamma_log_prob.hessian.thirds = _gamma_log_prob
calls.gamma_entropy.hessian.thirds = _gamma_entropy
calls.gamma_kl.hessian.thirds = _gamma_kl
calls.beta_log_prob.hessian.thirds = _beta_log_prob
calls.beta_entropy.hessian.thirds = _beta_entropy
calls.beta_kl.hessian.thirds = partial(_beta_from, _divergence)

calls.dirichlet_log_prob.hessian.thirds = _dirichlet_log_prob
calls.dirichlet_log_prob.hessian.shared_thirds = lambda x, alpha, variate: {
    (1, 1, 1): _tetragamma(row_sum(alpha))
}
calls.dirichlet_entropy.hessian.thirds = _entropy
calls.dirichlet_entropy.hessian.shared_thirds = lambda alpha: _negated(
    _entropy(row_sum(alpha), alpha.shape[-1])
)
calls.dirichlet_kl.hessian.thirds = _divergence
calls.dirichlet_kl.hessian.shared_thirds = lambda p, q: _negated(
    _divergence(row_sum(p), row_sum(q))
)

for _cdf, _density in (
    (calls.gamma_cdf, calls.gamma_log_prob),
    (calls.beta_cdf, calls.beta_log_prob),
):
    _cdf.hessian.thirds = partial(_tail, _cdf, _density)
    _cdf.hessian.has_thirds_without_x = False
