"""Times jitted f32 draws with their gradients beside jax.random's, on one core."""

import argparse
import math
import os
import time
from collections.abc import Callable
from types import ModuleType

from manual.pages import table, times

os.environ["OMP_NUM_THREADS"] = "1"  # read when the library is loaded

import jax
import numpy as np

import specgrad.jax

SIZES, ROW, ROUNDS, LEAST_SECONDS = (10, 100, 1000, 10_000, 100_000), 10, 5, 0.01
FAMILIES = ("gamma", "beta", "dirichlet")


def step_of(module: ModuleType, family: str, size: int) -> Callable[[], object]:
    """The sum of the squares of a draw, and its gradient. Shapes are log-uniform from 0.5 to 20."""
    shape = (2 if family == "beta" else 1, size // ROW, ROW)
    logs = np.random.default_rng(1).uniform(math.log(0.5), math.log(20), shape)
    arguments = jax.device_put(list(np.exp(logs, dtype=np.float32))), jax.random.key(1)
    draw = getattr(module, family)
    step = jax.jit(jax.value_and_grad(lambda shapes, key: (draw(key, *shapes) ** 2).sum()))
    step(*arguments)
    return lambda: step(*arguments)[0].block_until_ready()


def seconds(step: Callable[[], object]) -> float:
    calls, start = 0, time.process_time()
    while (elapsed := time.process_time() - start) < LEAST_SECONDS:
        step()
        calls += 1
    return elapsed / calls


def cell(family: str, size: int) -> str:
    steps = [step_of(module, family, size) for module in (specgrad.jax.random, jax.random)]
    turns = [[seconds(step) for step in steps] for _ in range(ROUNDS)]
    ours, theirs = map(min, zip(*turns, strict=True))
    return f"{1e6 * ours:,.0f} µs, {times(theirs / ours)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--family", choices=FAMILIES, action="append", help="by default, all")
    families = parser.parse_args().family or FAMILIES
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})  # XLA counts the cores at its first use
    rows = ([f"`{family}`", *(cell(family, size) for size in SIZES)] for family in families)
    print(table(["Elements", *(f"{size:,}" for size in SIZES)], rows))


if __name__ == "__main__":
    main()
