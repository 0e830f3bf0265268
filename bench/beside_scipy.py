"""Times the NumPy functions beside SciPy's."""

import time
import timeit
from collections.abc import Callable
from functools import partial

import numpy as np
import scipy.special

import specgrad
from inputs import CLASS_REGIMES
from manual.pages import figure, table, times
from specgrad import _native
from specgrad._catalogue import ENTRIES
from specgrad._dtypes import Array

ROUNDS = 30
ELEMENTS = 4096

SCALAR_CALLS = [
    "gammaln(2.5)",
    "digamma(2.5)",
    "betaln(2.5, 3.5)",
    "gammainc(2.5, 1.5)",
    "betainc(2.5, 3.5, 0.4)",
    "gammaincinv(2.5, 0.3)",
    "betaincinv(2.5, 3.5, 0.3)",
    "expit(0.5)",
    "logit(0.3)",
]


def best_seconds(timers: list[timeit.Timer], number: int) -> list[float]:
    """They take turns, so that a slow spell of the machine meets them all."""
    turns = [[timer.timeit(number) / number for timer in timers] for _ in range(ROUNDS)]
    return [min(seconds) for seconds in zip(*turns, strict=True)]


def scalars() -> str:
    rows = []
    for call in SCALAR_CALLS:
        modules = (specgrad, scipy.special)
        timers = [timeit.Timer(call, timer=time.thread_time, globals=vars(m)) for m in modules]
        ours, theirs = best_seconds(timers, 2000)
        rows.append([f"`{call}`", figure(1e6 * ours), figure(1e6 * theirs), times(theirs / ours)])
    return table(["On Python floats", "specgrad, µs", "SciPy, µs", "Speed-up"], rows)


def with_slopes(name: str, inputs: list[Array]) -> Callable[[], object]:
    """The value and every slope in one call, as C and JAX make it."""
    outputs = [np.empty_like(inputs[0]) for _ in range(1 + len(inputs))]
    arrays = (*inputs, *outputs)
    return lambda: _native.call_on_arrays(ENTRIES[name].number, arrays, _native.X, 0, 0)


def race(label: str, name: str, inputs: list[Array], peer: Callable[[], object]) -> list[str]:
    calls = [peer, *(with_slopes(name, [v.astype(dtype) for v in inputs]) for dtype in "df")]
    theirs, *ours = best_seconds([timeit.Timer(call, timer=time.thread_time) for call in calls], 1)
    each = 1e9 / ELEMENTS
    return [label, figure(each * theirs), *(times(theirs / seconds) for seconds in ours)]


def arrays() -> str:
    rng = np.random.default_rng(1)
    p, rows = rng.uniform(size=ELEMENTS), []
    for regime, (low, high) in CLASS_REGIMES.items():
        a, b = np.exp(rng.uniform(np.log(low), np.log(high), (2, ELEMENTS)))
        gamma = partial(scipy.special.gammaincinv, a, p)
        beta = partial(scipy.special.betaincinv, a, b, p)
        rows.append(race(f"Gamma quantile, {regime}", "gamma_quantile", [p, a], gamma))
        rows.append(race(f"Beta quantile, {regime}", "beta_quantile", [p, a, b], beta))
        standard = [a, np.zeros(ELEMENTS), np.ones(ELEMENTS)]
        if regime != "sparse":  # where df is below the bounded range
            x = scipy.special.stdtrit(a, p)
            cdf, quantile = partial(scipy.special.stdtr, a, x), partial(scipy.special.stdtrit, a, p)
            rows.append(race(f"t CDF, {regime}", "student_t_cdf", [x, *standard], cdf))
            rows.append(
                race(f"t quantile, {regime}", "student_t_quantile", [p, *standard], quantile)
            )
    return table(["With every slope", "SciPy's value alone, ns", "f64", "f32"], sorted(rows))


if __name__ == "__main__":
    print(scalars(), arrays(), sep="\n\n")
