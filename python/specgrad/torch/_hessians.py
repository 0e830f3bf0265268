"""Second derivatives of the library's values, composed from trigamma and first derivatives.

Each function gives the blocks (i, j), i <= j, of a Hessian that are not zero, as functions that
multiply a vector. So a block is computed only if it is used.
"""

from typing import TypeAlias

import torch
from torch import Tensor

from specgrad._native import LOG_CDF, LOG_SF, LOG_X, X
from specgrad.torch._activation_ops import activation
from specgrad.torch._partial_ops import Block
from specgrad.torch._polygamma_ops import lgamma_derivative
from specgrad.torch._product import product

Blocks: TypeAlias = dict[tuple[int, int], Block]


def _trigamma(x: Tensor) -> Tensor:
    return lgamma_derivative(x, 2)


def _tetragamma(x: Tensor) -> Tensor:
    return lgamma_derivative(x, 3)


def _sigmoid(x: Tensor) -> Tensor:
    result: Tensor = activation(x, "sigmoid", [])
    return result


def _partial(name: str, place: int, tensors: tuple[Tensor, ...], *options: int) -> Tensor:
    gradient = getattr(torch.ops.specgrad, f"{name}_gradient").default
    result: Tensor = gradient(*tensors, *options, [int(i == place) for i in range(len(tensors))])[0]
    return result


def _trigamma_drop(a: Tensor, b: Tensor) -> Tensor:
    """trigamma(a) - trigamma(a + b), without cancellation."""
    return -_partial("digamma_difference", 0, (a, b))


def _over_square(numerator: Tensor, x: Tensor) -> Tensor:
    """With 0 / 0 = 0, as in the density's 0 log 0."""
    x = torch.where((numerator == 0) & (x == 0), 1, x)
    return numerator / x / x


def _row_sum(x: Tensor) -> Tensor:
    return x.sum(-1, keepdim=True)


def _log_multibeta(alpha: Tensor, v: Tensor) -> Tensor:
    """The Hessian of log B(alpha), times v."""
    alpha = alpha.expand_as(v)
    return product(v, _trigamma(alpha)) - product(_row_sum(v), _trigamma(_row_sum(alpha)))


def _log_multibeta_third(alpha: Tensor, u: Tensor, v: Tensor) -> Tensor:
    """The third derivative of log B(alpha), times u and v."""
    alpha, u = alpha.expand_as(v), u.expand_as(v)
    shared = product(_row_sum(v), _tetragamma(_row_sum(alpha)) * _row_sum(u))
    return product(v, _tetragamma(alpha) * u) - shared


def _negated(block: Block) -> Block:
    return lambda v: -block(v)


def missing(*arguments: object) -> Blocks:
    raise NotImplementedError("the second derivatives of this function are not implemented")


def lbeta(a: Tensor, b: Tensor) -> Blocks:
    return {
        (0, 0): lambda v: v * _trigamma_drop(a, b),
        (0, 1): lambda v: -v * _trigamma(a + b),
        (1, 1): lambda v: v * _trigamma_drop(b, a),
    }


def digamma_difference(a: Tensor, b: Tensor) -> Blocks:
    return {
        (0, 0): lambda v: v * (_tetragamma(a + b) - _tetragamma(a)),
        (0, 1): lambda v: v * _tetragamma(a + b),
        (1, 1): lambda v: v * _tetragamma(a + b),
    }


def gamma_log_prob(x: Tensor, a: Tensor, rate: Tensor, variate: int) -> Blocks:
    blocks: Blocks = {
        (1, 1): lambda v: -v * _trigamma(a),
        (1, 2): lambda v: v / rate,
        (2, 2): lambda v: -v * _over_square(a, rate),
    }
    if variate == X:
        blocks[0, 0] = lambda v: v * _over_square(1 - a, x)
        blocks[0, 1] = lambda v: v / x
        blocks[0, 2] = lambda v: -v
    else:
        blocks[0, 0] = lambda v: -v * rate * x.exp()
        blocks[0, 1] = lambda v: v
        blocks[0, 2] = lambda v: -v * x.exp()
    return blocks


def beta_log_prob(x: Tensor, a: Tensor, b: Tensor, variate: int) -> Blocks:
    blocks = {(i + 1, j + 1): _negated(block) for (i, j), block in lbeta(a, b).items()}
    if variate == X:
        blocks[0, 0] = lambda v: v * (_over_square(1 - a, x) + _over_square(1 - b, 1 - x))
        blocks[0, 1] = lambda v: v / x
        blocks[0, 2] = lambda v: v / (x - 1)
    else:
        jacobian = 0 if variate == LOG_X else 2
        blocks[0, 0] = lambda v: v * (jacobian - a - b) * _sigmoid(x) * _sigmoid(-x)
        blocks[0, 1] = lambda v: v * _sigmoid(-x)
        blocks[0, 2] = lambda v: -v * _sigmoid(x)
    return blocks


def dirichlet_log_prob(x: Tensor, alpha: Tensor, variate: int) -> Blocks:
    blocks: Blocks = {(1, 1): lambda v: -_log_multibeta(alpha, v)}
    if variate == X:
        blocks[0, 0] = lambda v: product(v, _over_square(1 - alpha, x))
        blocks[0, 1] = lambda v: product(v, 1 / x)
    else:
        blocks[0, 1] = lambda v: v
    return blocks


def _cdf(
    family: str, tensors: tuple[Tensor, ...], rate: tuple[Tensor, ...], *options: int
) -> Blocks:
    """A tail's derivative in x is a density, so its own derivatives follow from log_prob's."""
    tail, variate = options

    def mixed(place: int) -> Block:
        def block(v: Tensor) -> Tensor:
            score = _partial(
                f"{family}_log_prob", place, tensors + rate, X if variate == X else LOG_X
            )
            if tail in (LOG_CDF, LOG_SF):
                score = score - _partial(f"{family}_cdf", place, tensors, *options)
            return v * _partial(f"{family}_cdf", 0, tensors, *options) * score

        return block

    def missing(v: Tensor) -> Tensor:
        raise NotImplementedError("the second derivative of a CDF in its shapes is not implemented")

    places = range(len(tensors))
    return {(i, j): missing if i else mixed(j) for i in places for j in places[i:]}


def gamma_cdf(x: Tensor, a: Tensor, tail: int, variate: int) -> Blocks:
    return _cdf("gamma", (x, a), (a.new_ones(()),), tail, variate)


def beta_cdf(x: Tensor, a: Tensor, b: Tensor, tail: int, variate: int) -> Blocks:
    return _cdf("beta", (x, a, b), (), tail, variate)


def gamma_entropy(a: Tensor, rate: Tensor) -> Blocks:
    return {
        (0, 0): lambda v: v * ((1 - a) * _tetragamma(a) - _trigamma(a)),
        (1, 1): lambda v: v / rate / rate,
    }


def gamma_kl(p_a: Tensor, p_rate: Tensor, q_a: Tensor, q_rate: Tensor) -> Blocks:
    return {
        (0, 0): lambda v: v * (_trigamma(p_a) + (p_a - q_a) * _tetragamma(p_a)),
        (0, 1): lambda v: -v * q_rate / p_rate / p_rate,
        (0, 2): lambda v: -v * _trigamma(p_a),
        (0, 3): lambda v: v / p_rate,
        (1, 1): lambda v: v * (2 * p_a * q_rate / p_rate - q_a) / p_rate / p_rate,
        (1, 2): lambda v: v / p_rate,
        (1, 3): lambda v: -v * p_a / p_rate / p_rate,
        (2, 2): lambda v: v * _trigamma(q_a),
        (2, 3): lambda v: -v / q_rate,
        (3, 3): lambda v: v * q_a / q_rate / q_rate,
    }


def dirichlet_kl(p: Tensor, q: Tensor) -> Blocks:
    return {
        (0, 0): lambda v: _log_multibeta(p, v) + _log_multibeta_third(p, p - q, v),
        (0, 1): lambda v: -_log_multibeta(p, v),
        (1, 1): lambda v: _log_multibeta(q, v),
    }


def dirichlet_entropy(alpha: Tensor) -> Blocks:
    """The entropy is a constant, less the divergence from the uniform distribution."""
    return {(0, 0): _negated(dirichlet_kl(alpha, alpha.new_ones(()))[0, 0])}


def beta_kl(p_a: Tensor, p_b: Tensor, q_a: Tensor, q_b: Tensor) -> Blocks:
    of_p = lbeta(p_a, p_b)

    def shared(v: Tensor) -> Tensor:
        return v * (p_a - q_a + p_b - q_b) * _tetragamma(p_a + p_b)

    return {
        (0, 0): lambda v: of_p[0, 0](v) + v * (p_a - q_a) * _tetragamma(p_a) - shared(v),
        (0, 1): lambda v: of_p[0, 1](v) - shared(v),
        (1, 1): lambda v: of_p[1, 1](v) + v * (p_b - q_b) * _tetragamma(p_b) - shared(v),
        (0, 2): _negated(of_p[0, 0]),
        (0, 3): _negated(of_p[0, 1]),
        (1, 2): _negated(of_p[0, 1]),
        (1, 3): _negated(of_p[1, 1]),
        **{(i + 2, j + 2): block for (i, j), block in lbeta(q_a, q_b).items()},
    }


def beta_entropy(a: Tensor, b: Tensor) -> Blocks:
    """The entropy is minus the divergence from the uniform distribution."""
    one = a.new_ones(())
    return {at: _negated(block) for at, block in beta_kl(a, b, one, one).items() if at[1] < 2}
