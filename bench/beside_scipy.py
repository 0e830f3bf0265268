"""Times the NumPy functions beside SciPy's."""

import time
import timeit

import scipy.special

import specgrad
from manual.pages import figure, table, times

ROUNDS = 30

SCALAR_CALLS = [
    "gammaln(2.5)",
    "digamma(2.5)",
    "betaln(2.5, 3.5)",
    "gammainc(2.5, 1.5)",
    "betainc(2.5, 3.5, 0.4)",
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


if __name__ == "__main__":
    print(scalars())
