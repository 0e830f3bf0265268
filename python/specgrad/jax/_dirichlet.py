"""The derivatives of a Dirichlet draw (Jankowiak and Obermeyer, 2018).

Component i is a Beta(alpha_i, sum of the other alphas) draw, with h_i = d(logit x_i)/d(alpha_i).
A change of alpha_i moves it so, and the others in proportion:

    d log x_j = (1 - x_j) v_j - sum over i != j of x_i v_i,  where v_i = h_i d alpha_i.

That motion keeps the distribution right, so it gives an unbiased slope of the mean of any smooth
function of x and alpha. A first derivative is such a function, and so the second are unbiased too.
"""

from dataclasses import dataclass

import jax
import jax.numpy as jnp
from jax import Array, lax

from specgrad._native import LOG_X
from specgrad.jax._arithmetic import scaled, sum_of_others, times
from specgrad.jax._call import Call
from specgrad.jax._draws import Draw, unit
from specgrad.jax._hessians import applied, second_derivatives
from specgrad.jax._operation import Arrays, Operation, Tangents


@dataclass(frozen=True)
class DirichletDraw(Draw):
    entry = "dirichlet_sample"

    def moved(
        self, parameters: Arrays, changes: Tangents, logs: Array, x: Array | None
    ) -> Array | None:
        (alpha,), (change,) = parameters, changes
        if change is None or logs.shape[-1] < 2:
            return None
        marginals = _Marginals(self, logs.dtype.name, of_x=x is not None)
        h, shares, complements, *slope = marginals(logs, alpha, *([] if x is None else [x]))
        in_logs = _tangent_of_logs(shares, complements, times(h, change))
        return scaled(slope[0], in_logs) if slope else in_logs


def _tangent_of_logs(shares: Array, complements: Array, v: Array) -> Array:
    return scaled(complements, v) - sum_of_others(scaled(shares, v))


def _finite(logs: Array) -> Array:
    """They overflow at a subnormal shape."""
    return jnp.maximum(logs, jnp.finfo(logs.dtype).min)


@dataclass(frozen=True)
class _Marginals(Operation):
    """From the logs and alpha: h, the unclamped x and 1 - x. From x too: its slope in its log.

    They are differentiated along the draw's path, which alpha's tangent alone decides.
    """

    draw: Draw
    dtype: str
    of_x: bool

    def results_like(self, like: Array) -> Arrays:
        return [like.astype(self.dtype)] * (3 + self.of_x)

    def divisible_axes(self, ndim: int) -> range:
        return range(ndim - 1)

    def compute(self, *arrays: Array) -> Arrays:
        logs, alpha, one = _finite(arrays[0]), arrays[1], unit(arrays[0])

        # The library pulls g back from log x as h_i (g_i - x_i sum g). This g sums to 0.
        length = logs.shape[-1]
        i = lax.expand_dims(jnp.arange(length), range(logs.ndim - 1))
        g = (1 - 2 * (i % 2) - jnp.where(i == 1, length % 2, 0)).astype(self.dtype)
        (pulled,) = self.draw.beside("dirichlet_log_backward", (self.dtype,), logs, alpha, g)
        results = [pulled / g, jnp.exp(logs), -jnp.expm1(logs)]
        if self.of_x:
            # The slope of a clamped x in its log is that of a Gamma draw in a rate of -1.
            inputs = None, -one, None, logs, arrays[2], None, one
            results += self.draw.beside("gamma_pull_back", ("", self.dtype), *inputs)
        return results

    def differentiate(self, primals: Arrays, tangents: Tangents) -> tuple[Arrays, Tangents]:
        results, change = self(*primals), tangents[1]
        if change is None:
            return results, [None] * len(results)
        h, shares, complements = results[:3]
        v = times(h, change)
        d_shares = scaled(shares, _tangent_of_logs(shares, complements, v))
        d_h = _tangent_of_h(_finite(primals[0]), primals[1], shares, complements, v, change)
        if not self.of_x:
            return results, [d_h, d_shares, -d_shares]
        # An x that underflows has its slope raised to a floor, which must not magnify d_h.
        return results, [jnp.where(shares == 0, 0, d_h), d_shares, -d_shares, d_shares]


def _tangent_of_h(
    logs: Array, alpha: Array, shares: Array, complements: Array, v: Array, change: Array
) -> Array:
    """h's change along the marginal Beta's own path, less what the logit's lag behind it adds."""
    # For a component near 1, the complement may have underflowed, but not the others' logs.
    is_top = shares > 2 / 3
    of_rest = jnp.where(is_top, -jnp.inf, logs)
    log_rest = jax.nn.logsumexp(of_rest, -1, keepdims=True)
    beta = logs - jnp.where(is_top, log_rest, jnp.log(complements)), alpha, sum_of_others(alpha)

    logit, a, b = range(3)
    pairs, dtype = [(a, logit), (a, a), (a, b)], logs.dtype.name
    second = second_derivatives("beta_sample", beta, pairs, dtype, variate=LOG_X)
    (slope_in_b,) = Call("beta_logit_grad", ("", dtype))(*beta)

    # The logit falls by the others' v, weighted by their shares of 1 - x.
    fall = jnp.where(
        is_top,
        scaled(jnp.exp(of_rest - log_rest), v).sum(-1, keepdims=True),
        times(1 / complements, sum_of_others(scaled(shares, v))),
    )
    change_of_b = sum_of_others(change)
    lag = fall + times(slope_in_b, change_of_b)
    along_path = applied(second[a, a], change) + applied(second[a, b], change_of_b)
    return along_path - scaled(second[a, logit][0], lag)
