"""The truncated normal distribution, on NumPy arrays. Names and orders are those of C."""

import math

from numpy.typing import ArrayLike, DTypeLike

from specgrad._catalogue import tail
from specgrad._docstrings import of_family
from specgrad._draws import Seed, Size, draw, shape_of
from specgrad._dtypes import Array
from specgrad._ufuncs import value_of

_described = of_family(
    "a scale from 1e-46 to 1e39 and an interval down to 1e-24 of it",
    x="Any number. Outside the interval there is no mass.",
    loc="The mean before truncation. Finite.",
    scale="The standard deviation before truncation. Positive and finite.",
    low="The lower end, in x's units. It may be infinite.",
    high="The upper end, which is above the lower. It may be infinite.",
)


@_described
def truncated_normal_log_prob(
    x: ArrayLike,
    loc: ArrayLike,
    scale: ArrayLike,
    low: ArrayLike = -math.inf,
    high: ArrayLike = math.inf,
    *,
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """The log of the density of a normal distribution that is confined to [low, high].

    Examples
    --------
    >>> specgrad.truncated_normal_log_prob([1000.001, 999], 0, 1, low=1000)
    array([5.90775578,       -inf])
    """
    return value_of("truncated_normal_log_prob")(out, where, dtype, x, loc, scale, low, high)


@_described
def truncated_normal_cdf(
    x: ArrayLike,
    loc: ArrayLike,
    scale: ArrayLike,
    low: ArrayLike = -math.inf,
    high: ArrayLike = math.inf,
    *,
    upper: bool = False,
    log: bool = False,
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """The probability that a draw of the truncated normal lies below x.

    Examples
    --------
    >>> specgrad.truncated_normal_cdf([40.1, 45], 0, 1, 40, 50, upper=True, log=True)
    array([  -4.00749378, -212.61765223])
    """
    return value_of("truncated_normal_cdf", tail(upper, log))(
        out, where, dtype, x, loc, scale, low, high
    )


@_described
def truncated_normal_quantile(
    p: ArrayLike,
    loc: ArrayLike,
    scale: ArrayLike,
    low: ArrayLike = -math.inf,
    high: ArrayLike = math.inf,
    *,
    upper: bool = False,
    log: bool = False,
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """The x that a draw of the truncated normal lies below with probability p.

    Examples
    --------
    >>> specgrad.truncated_normal_quantile([0.25, 0.75], -1000, 1, 0, 1)
    array([0.00028768, 0.00138629])
    """
    return value_of("truncated_normal_quantile", tail(upper, log))(
        out, where, dtype, p, loc, scale, low, high
    )


@_described
def truncated_normal_entropy(
    loc: ArrayLike,
    scale: ArrayLike,
    low: ArrayLike = -math.inf,
    high: ArrayLike = math.inf,
    *,
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """The entropy of the truncated normal, in nats.

    Examples
    --------
    >>> specgrad.truncated_normal_entropy(0, 1, low=[0, 1000])
    array([ 0.72579135, -5.90775728])
    """
    return value_of("truncated_normal_entropy")(out, where, dtype, loc, scale, low, high)


@_described
def truncated_normal_mean(
    loc: ArrayLike,
    scale: ArrayLike,
    low: ArrayLike = -math.inf,
    high: ArrayLike = math.inf,
    *,
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """The mean of the truncated normal.

    Examples
    --------
    >>> specgrad.truncated_normal_mean([0, -10], 1, low=0)
    array([0.79788456, 0.09809323])
    """
    return value_of("truncated_normal_mean")(out, where, dtype, loc, scale, low, high)


@_described
def truncated_normal_variance(
    loc: ArrayLike,
    scale: ArrayLike,
    low: ArrayLike = -math.inf,
    high: ArrayLike = math.inf,
    *,
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """The variance of the truncated normal.

    Examples
    --------
    >>> specgrad.truncated_normal_variance([0, -10], 1, low=0)
    array([0.36338023, 0.00944538])
    """
    return value_of("truncated_normal_variance")(out, where, dtype, loc, scale, low, high)


@_described
def truncated_normal_sample(
    loc: ArrayLike,
    scale: ArrayLike,
    low: ArrayLike = -math.inf,
    high: ArrayLike = math.inf,
    size: Size = None,
    *,
    seed: Seed = None,
    offset: int = 0,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
) -> Array:
    """Draws of the truncated normal, by inversion.

    Examples
    --------
    >>> specgrad.truncated_normal_sample(0, 1, 40, 50, size=3, seed=1)
    array([40.02009319, 40.02067411, 40.008146  ])
    """
    return draw(
        "truncated_normal_sample",
        [loc, scale, low, high],
        shape_of(size),
        seed,
        offset,
        False,
        dtype,
        out,
    )
