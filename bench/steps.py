"""Times what a model does with specgrad.torch's distributions beside PyTorch's, on one thread."""

import argparse
import math
import time
import timeit
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from types import ModuleType

import torch
from torch import Tensor
from torch.distributions import Distribution, kl_divergence

import specgrad
import specgrad.torch
from manual.pages import figure, table, times

COUNT, ROUNDS = 200_000, 9
SMALL_COUNT, SMALL_ROUNDS, SMALL_REPEATS = 100, 40, 25
FAMILIES = [("Gamma", 50), ("Beta", 50), *(("Dirichlet", n) for n in (4, 50, 1000, 50_000))]
SIDES = specgrad.torch, torch.distributions


@dataclass(frozen=True)
class Model:
    """A guide and a prior of one family, whose parameters are log-uniform from 0.5 to 20."""

    family: Callable[..., Distribution]
    own: list[Tensor]
    others: list[Tensor]
    x: Tensor

    def elbo(self) -> Tensor:
        guide, prior = self.family(*self.own), self.family(*self.others)
        x = guide.rsample()
        elbo: Tensor = prior.log_prob(x) - guide.log_prob(x)
        return elbo

    def elbo_of_samples(self) -> Tensor:
        """One row of parameters serves every row of the sample."""
        guide = self.family(*(parameter[0] for parameter in self.own))
        prior = self.family(*(parameter[0] for parameter in self.others))
        x = guide.rsample(self.x.shape[:1])
        elbo: Tensor = prior.log_prob(x) - guide.log_prob(x)
        return elbo

    def log_prob(self) -> Tensor:
        return self.family(*self.own).log_prob(self.x)

    def entropy(self) -> Tensor:
        return self.family(*self.own).entropy()

    def divergence(self) -> Tensor:
        return kl_divergence(self.family(*self.own), self.family(*self.others))


STEPS = {
    "ELBO": (Model.elbo, True),
    "ELBO of `rsample((n,))`": (Model.elbo_of_samples, True),
    "`log_prob`": (Model.log_prob, False),
    "`log_prob`, backward": (Model.log_prob, True),
    "`entropy`": (Model.entropy, False),
    "`entropy`, backward": (Model.entropy, True),
    "KL": (Model.divergence, False),
    "KL, backward": (Model.divergence, True),
}


def model_of(module: ModuleType, name: str, width: int, validates: bool, count: int) -> Model:
    torch.manual_seed(1)
    shape = (2, 1 if name == "Dirichlet" else 2, count // width, width)
    own, others = torch.empty(shape).uniform_(math.log(0.5), math.log(20)).exp()
    x = getattr(torch.distributions, name)(*own).sample()
    family = partial(getattr(module, name), validate_args=validates)
    return Model(
        family, [parameter.requires_grad_() for parameter in own.unbind()], list(others), x
    )


def seconds(step: Callable[[Model], Tensor], with_backward: bool, model: Model) -> float:
    start = time.process_time()
    with torch.set_grad_enabled(with_backward):
        result = step(model)
        if with_backward:
            torch.autograd.grad(result.sum(), model.own)
    return time.process_time() - start


def cells(step: Callable[[Model], Tensor], with_backward: bool, validates: bool) -> Iterator[str]:
    for name, width in FAMILIES:
        models = [model_of(side, name, width, validates, COUNT) for side in SIDES]
        turns = [[seconds(step, with_backward, model) for model in models] for _ in range(ROUNDS)]
        ours, theirs = map(min, zip(*turns, strict=True))
        yield f"{figure(1e9 * ours / COUNT)} ns, {times(theirs / ours)}"


def measure(validates: bool = False) -> str:
    torch.set_num_threads(1)
    rows = [[label, *cells(*step, validates)] for label, step in STEPS.items()]
    with specgrad.accumulate_in_f32():
        rows.append(["ELBO, accumulated in f32", *cells(*STEPS["ELBO"], validates)])
    names = (f"{name}, rows of {n:,}" if name == "Dirichlet" else name for name, n in FAMILIES)
    return table(["", *names], rows)


def small_cell(steps: list[Callable[[], Tensor]], variables: list[list[Tensor]]) -> str:
    """Ours and PyTorch's, each with its backward. One step is too brief for the clock."""
    timers = [
        timeit.Timer(partial(differentiate, *pair), timer=time.process_time)
        for pair in zip(steps, variables, strict=True)
    ]
    turns = [[timer.timeit(SMALL_REPEATS) for timer in timers] for _ in range(SMALL_ROUNDS)]
    ours, theirs = map(min, zip(*turns, strict=True))
    return f"{figure(1e6 * ours / SMALL_REPEATS)} µs, {times(theirs / ours)}"


def differentiate(step: Callable[[], Tensor], variables: list[Tensor]) -> None:
    torch.autograd.grad(step().sum(), variables)


def measure_small(validates: bool = False) -> str:
    torch.set_num_threads(1)
    results = {}
    for name in ("Gamma", "Beta", "Dirichlet"):
        models = [model_of(side, name, 50, validates, SMALL_COUNT) for side in SIDES]
        results[f"{name} ELBO"] = small_cell([m.elbo for m in models], [m.own for m in models])
    x = torch.randn(SMALL_COUNT, requires_grad=True)
    functions = specgrad.torch.functional.softplus, torch.nn.functional.softplus
    results["softplus"] = small_cell([partial(f, x) for f in functions], [[x], [x]])
    return table(["", *results], [[f"{SMALL_COUNT} elements, with backward", *results.values()]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--validate", action="store_true", help="both sides check their arguments")
    parser.add_argument("--small", action="store_true", help="only the steps on 100 elements")
    options = parser.parse_args()
    print(measure_small(options.validate))
    if not options.small:
        print(measure(options.validate))


if __name__ == "__main__":
    main()
