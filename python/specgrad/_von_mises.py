"""The von Mises distribution, on NumPy arrays. Names and orders are those of C."""

from numpy.typing import ArrayLike, DTypeLike

from specgrad._catalogue import tail
from specgrad._docstrings import of_family
from specgrad._draws import Seed, Size, draw, shape_of
from specgrad._dtypes import Array
from specgrad._ufuncs import value_of

_described = of_family(
    "concentrations from 1e-6 to 1e6",
    x="Any finite angle.",
    loc="The angle of the mode. Finite.",
    concentration="At least 0, and finite.",
)


@_described
def von_mises_log_prob(
    x: ArrayLike,
    loc: ArrayLike,
    concentration: ArrayLike,
    *,
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """The log of von Mises's density, which is proportional to exp(concentration cos(x - loc)).

    Examples
    --------
    >>> specgrad.von_mises_log_prob(0.002, 0, [1, 1e6])
    array([-1.07379342,  3.98881729])
    """
    return value_of("von_mises_log_prob")(out, where, dtype, x, loc, concentration)


@_described
def von_mises_cdf(
    x: ArrayLike,
    loc: ArrayLike,
    concentration: ArrayLike,
    *,
    upper: bool = False,
    log: bool = False,
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """Von Mises's mass from loc - pi to x. As in SciPy, each further turn adds 1.

    Examples
    --------
    >>> specgrad.von_mises_cdf([-1.0, 7.0], 0, 2)
    array([0.11042226, 1.81626397])
    """
    return value_of("von_mises_cdf", tail(upper, log))(out, where, dtype, x, loc, concentration)


@_described
def von_mises_quantile(
    p: ArrayLike,
    loc: ArrayLike,
    concentration: ArrayLike,
    *,
    upper: bool = False,
    log: bool = False,
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """The x from loc - pi to loc + pi at which von_mises_cdf is p.

    Examples
    --------
    >>> specgrad.von_mises_quantile([0.025, 0.975], 0, 2)
    array([-1.79274116,  1.79274116])
    """
    return value_of("von_mises_quantile", tail(upper, log))(
        out, where, dtype, p, loc, concentration
    )


@_described
def von_mises_entropy(
    concentration: ArrayLike,
    *,
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """The entropy of von Mises's distribution, in nats.

    Examples
    --------
    >>> specgrad.von_mises_entropy([0, 1e6])
    array([ 1.83787707, -5.4888165 ])
    """
    return value_of("von_mises_entropy")(out, where, dtype, concentration)


@_described
def von_mises_sample(
    concentration: ArrayLike,
    size: Size = None,
    *,
    seed: Seed = None,
    offset: int = 0,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
) -> Array:
    """Draws of von Mises's distribution about a loc of 0, from -pi to pi.

    Examples
    --------
    >>> specgrad.von_mises_sample(2, size=3, seed=1)
    array([-2.00428091,  0.4267239 , -0.70365847])
    """
    return draw(
        "von_mises_sample", [concentration], shape_of(size), seed, offset, False, dtype, out
    )


@_described
def von_mises_grad(
    x: ArrayLike,
    concentration: ArrayLike,
    *,
    out: Array | None = None,
    where: ArrayLike = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """The pathwise gradient dx/d(concentration) of such a draw, which is at x.

    Examples
    --------
    >>> specgrad.von_mises_grad([0.5, 3.0], 2)
    array([-0.15552632, -0.23674249])
    """
    return value_of("von_mises_grad")(out, where, dtype, x, concentration)
