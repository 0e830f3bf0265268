"""Student's t distribution, on NumPy arrays. Names and orders are those of C."""

from numpy.typing import ArrayLike, DTypeLike

from specgrad._catalogue import tail
from specgrad._docstrings import of_family
from specgrad._draws import Seed, Size, draw, shape_of
from specgrad._dtypes import Array
from specgrad._ufuncs import value_of

_described = of_family(
    "df from 0.05 to 1e15",
    x="Any number. The infinities give limits.",
    df="The degrees of freedom. Positive; infinity gives the normal distribution.",
    loc="Finite.",
    scale="Positive and finite.",
)


@_described
def student_t_log_prob(
    x: ArrayLike,
    df: ArrayLike,
    loc: ArrayLike = 0,
    scale: ArrayLike = 1,
    *,
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """The log of the density of Student's t, which falls as (1 + z^2 / df)^(-(df + 1) / 2).

    Examples
    --------
    >>> specgrad.student_t_log_prob(3.0, [2.5, 1e12])
    array([-3.68723812, -5.41893853])
    """
    return value_of("student_t_log_prob")(out, where, dtype, x, df, loc, scale)


@_described
def student_t_cdf(
    x: ArrayLike,
    df: ArrayLike,
    loc: ArrayLike = 0,
    scale: ArrayLike = 1,
    *,
    upper: bool = False,
    log: bool = False,
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """The probability that a draw of Student's t lies below x.

    Examples
    --------
    >>> specgrad.student_t_cdf([2.0, 1e200], 2.5, upper=True, log=True)
    array([   -2.54216615, -1151.62196804])
    """
    return value_of("student_t_cdf", tail(upper, log))(out, where, dtype, x, df, loc, scale)


@_described
def student_t_quantile(
    p: ArrayLike,
    df: ArrayLike,
    loc: ArrayLike = 0,
    scale: ArrayLike = 1,
    *,
    upper: bool = False,
    log: bool = False,
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """The x that a draw of Student's t lies below with probability p.

    Examples
    --------
    >>> specgrad.student_t_quantile(0.975, [1, 30])
    array([12.70620474,  2.04227246])
    """
    return value_of("student_t_quantile", tail(upper, log))(out, where, dtype, p, df, loc, scale)


@_described
def student_t_entropy(
    df: ArrayLike,
    scale: ArrayLike = 1,
    *,
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """The entropy of Student's t, in nats.

    Examples
    --------
    >>> specgrad.student_t_entropy([1, 1e12])
    array([2.53102425, 1.41893853])
    """
    return value_of("student_t_entropy")(out, where, dtype, df, scale)


@_described
def student_t_sample(
    df: ArrayLike,
    size: Size = None,
    *,
    seed: Seed = None,
    offset: int = 0,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
) -> Array:
    """Draws of Student's t at a loc of 0 and a scale of 1, clamped to be finite.

    Examples
    --------
    >>> specgrad.student_t_sample(3, size=3, seed=1)
    array([ 0.45237405,  0.2729567 , -0.85368935])
    """
    return draw("student_t_sample", [df], shape_of(size), seed, offset, False, dtype, out)


@_described
def student_t_grad(
    x: ArrayLike,
    df: ArrayLike,
    *,
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """The pathwise gradient dx/d(df) of such a draw, which is at x.

    Examples
    --------
    >>> specgrad.student_t_grad(2.0, [3, 1e6])
    array([-2.25974792e-01, -2.49999800e-12])
    """
    return value_of("student_t_grad")(out, where, dtype, x, df)
