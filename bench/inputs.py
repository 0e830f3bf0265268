"""The regimes of shapes, and the inputs that are drawn in them."""

from pathlib import Path
from typing import TypeAlias

import numpy as np

import specgrad
from peers.task import Array, Task, decode, encode
from peers.team import FORMATS

Ranges: TypeAlias = list[tuple[float, float]]  # one for each shape

TINY = 2.0**-126
CLASS_REGIMES = {"everyday": (0.5, 20.0), "sparse": (1e-3, 1.0), "large": (20.0, 1e5)}


def regimes_of(family: str) -> dict[str, Ranges]:
    if family == "classes":
        return {name: [ends, ends] for name, ends in CLASS_REGIMES.items()}
    rows = map(str.split, Path(__file__).with_name("regimes.tsv").read_text().splitlines())
    return {
        name: list(zip(map(float, ends[::2]), map(float, ends[1::2]), strict=True))
        for own_family, name, *ends in rows
        if own_family == family
    }


def draw_at(rng: np.random.Generator, shapes: list[Array], size: tuple[int, ...]) -> list[Array]:
    """A gradient's inputs. As samplers do, this keeps a draw off the ends of its support."""
    if len(shapes) == 1:
        return [np.maximum(rng.gamma(shapes[0], size=size), TINY), shapes[0]]
    a, b = shapes
    return [np.clip(rng.beta(a, b, size), TINY, 1 - 2.0**-24), a, a + b]


def fold_into_domain(activation: str, x: Array) -> Array:
    folds = (x, abs(x), -abs(x), abs(x) / (1 + abs(x)), 1 + abs(x))
    return next(f for f in folds if not np.isnan(specgrad.activation(activation, f)).any())


def draw_inputs(task: Task, ranges: Ranges) -> list[Array]:
    rng = np.random.default_rng(1)

    def log_uniform(low: float, high: float) -> Array:
        return np.exp(rng.uniform(np.log(low), np.log(high), task.shape_of("a")))

    shapes = [log_uniform(*ends) for ends in ranges]

    def draw(name: str, size: tuple[int, ...]) -> Array:
        match name:
            case "a" | "b":
                return shapes["ab".index(name)]
            case "total":
                return shapes[0] + shapes[1]
            case "rate" | "slope":
                return log_uniform(0.5, 2) if name == "rate" else rng.uniform(size=size)
            case "x":
                x = decode(encode(draw_at(rng, shapes, size)[0], task.dtype))
                return np.minimum(x, 1 - 2.0 ** -FORMATS[task.dtype][0]) if shapes[1:] else x
            case "simplex":
                x = draw_at(rng, shapes[:1], size)[0]
                return np.maximum(x / x.sum(-1, keepdims=True), TINY)
            case "in_domain":
                return fold_into_domain(task.function, 2 * rng.standard_normal(size))
        return rng.standard_normal(size)

    return [draw(name, task.shape_of(name)) for name in task.operation.inputs.split()]
