"""Times what a model does with specgrad.torch's distributions beside PyTorch's, on one thread."""

import argparse
import math
import time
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
FAMILIES = [("Gamma", 50), ("Beta", 50), *(("Dirichlet", n) for n in (4, 50, 1000, 50_000))]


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


def model_of(module: ModuleType, name: str, width: int, validates: bool) -> Model:
    torch.manual_seed(1)
    shape = (2, 1 if name == "Dirichlet" else 2, COUNT // width, width)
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
        models = [
            model_of(m, name, width, validates) for m in (specgrad.torch, torch.distributions)
        ]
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--validate", action="store_true", help="both sides check their arguments")
    print(measure(parser.parse_args().validate))


if __name__ == "__main__":
    main()
