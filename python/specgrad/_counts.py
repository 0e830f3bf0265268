"""The distributions of counts, on NumPy arrays. Names and orders are those of C."""

from numpy.typing import ArrayLike, DTypeLike

from specgrad._arrays import along_rows
from specgrad._catalogue import tail
from specgrad._docstrings import of_family
from specgrad._dtypes import Array
from specgrad._ufuncs import value_of

_described = of_family(
    "parameters from 1e-8 to 1e15",
    k="The count. It is not floored: between whole numbers the formula is continued.",
    rate="The mean, at least 0.",
    total_count="At least 0, and finite.",
    logits="The log odds of a success. The infinities give limits.",
    mean="At least 0, and finite.",
    concentration="The dispersion. Positive and finite.",
    a="Positive and finite.",
    b="Positive and finite.",
    alpha="The concentrations. Positive and finite.",
)


@_described
def poisson_log_prob(
    k: ArrayLike,
    rate: ArrayLike,
    *,
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """The log of Poisson's mass, rate^k e^-rate / k!.

    Examples
    --------
    >>> specgrad.poisson_log_prob([3, 1e15], [2, 1e15])
    array([ -1.71231793, -18.18832673])
    """
    return value_of("poisson_log_prob")(out, where, dtype, k, rate)


@_described
def poisson_cdf(
    k: ArrayLike,
    rate: ArrayLike,
    *,
    upper: bool = False,
    log: bool = False,
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """The probability that a Poisson count is at most k.

    Examples
    --------
    >>> specgrad.poisson_cdf([3, 1000], 2, upper=True, log=True)
    array([-1.94577438e+00, -5.22719461e+03])
    """
    return value_of("poisson_cdf", tail(upper, log))(out, where, dtype, k, rate)


@_described
def negative_binomial_log_prob(
    k: ArrayLike,
    total_count: ArrayLike,
    logits: ArrayLike,
    *,
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """The log of the chance of k successes before `total_count` failures.

    Examples
    --------
    >>> specgrad.negative_binomial_log_prob(20, [5, 1e12], [1, -25])
    array([-3.56048308, -3.60313801])
    """
    return value_of("negative_binomial_log_prob")(out, where, dtype, k, total_count, logits)


@_described
def negative_binomial_cdf(
    k: ArrayLike,
    total_count: ArrayLike,
    logits: ArrayLike,
    *,
    upper: bool = False,
    log: bool = False,
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """The probability of at most k successes before `total_count` failures.

    Examples
    --------
    >>> specgrad.negative_binomial_cdf([0, 20], 5, 1)
    array([0.00140698, 0.84238568])
    """
    return value_of("negative_binomial_cdf", tail(upper, log))(
        out, where, dtype, k, total_count, logits
    )


@_described
def negative_binomial2_log_prob(
    k: ArrayLike,
    mean: ArrayLike,
    concentration: ArrayLike,
    *,
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """The log of a negative binomial's mass, at a variance of mean + mean^2 / concentration.

    Examples
    --------
    >>> specgrad.negative_binomial2_log_prob(3, 2.5, [1, 1e12])
    array([-2.26217968, -1.54288727])
    """
    return value_of("negative_binomial2_log_prob")(out, where, dtype, k, mean, concentration)


@_described
def negative_binomial2_cdf(
    k: ArrayLike,
    mean: ArrayLike,
    concentration: ArrayLike,
    *,
    upper: bool = False,
    log: bool = False,
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """The probability that such a count is at most k.

    Examples
    --------
    >>> specgrad.negative_binomial2_cdf(3, 2.5, [1, 1e12])
    array([0.7396918 , 0.75757613])
    """
    return value_of("negative_binomial2_cdf", tail(upper, log))(
        out, where, dtype, k, mean, concentration
    )


@_described
def beta_binomial_log_prob(
    k: ArrayLike,
    total_count: ArrayLike,
    a: ArrayLike,
    b: ArrayLike,
    *,
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """The log of the chance of k successes in `total_count` trials that share a Beta(a, b) chance.

    Examples
    --------
    >>> specgrad.beta_binomial_log_prob(280, 1000, [1, 1e12], [3, 3e12])
    array([-6.46798228, -5.91260716])
    """
    return value_of("beta_binomial_log_prob")(out, where, dtype, k, total_count, a, b)


@_described
def dirichlet_multinomial_log_prob(
    k: ArrayLike, alpha: ArrayLike, *, out: Array | None = None, dtype: DTypeLike | None = None
) -> Array:
    """The log of the chance of the counts along the last axis, given their sum.

    Examples
    --------
    >>> specgrad.dirichlet_multinomial_log_prob([[9, 23, 48], [0, 0, 80]], [1e10, 2e10, 5e10])
    array([ -4.5692208 , -37.60029032])
    """
    return along_rows("dirichlet_multinomial_log_prob", [k, alpha], out, dtype)
