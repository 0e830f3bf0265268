"""Tables of what only PyTorch runs beside the library: f32, on one thread."""

import time
from pathlib import Path

import torch

from activation_contests import BACKWARDS, activation_contests
from binding import Library
from composite_contests import COMPOSITES
from contests import Contest
from distribution_contests import DISTRIBUTIONS
from manual.pages import figure, table, times
from regimes import read_regimes
from versus_pytorch import LARGE_SHAPE, SMALL_SHAPE, race, regime_rows


def time_and_ratio(contest: Contest) -> str:
    ours, _, ratio = race(contest, time.process_time_ns)
    return f"{figure(ours / contest.result.shape[-2:].numel())} ns, {times(ratio)}"


def training_steps(library: Library) -> str:
    def cell(name: str, shape: tuple[int, int]) -> str:
        contests = activation_contests(library, name, shape, torch.float32)
        return time_and_ratio(contests["forward + backward"])

    shapes = (SMALL_SHAPE, LARGE_SHAPE)
    rows = ([name, *(cell(name, shape) for shape in shapes)] for name in BACKWARDS)
    return table(["Forward and backward", *map(str, shapes)], rows)


def by_regime(library: Library, names: list[str]) -> str:
    regimes = read_regimes()
    columns = list(dict.fromkeys(regime.name for regime in regimes))
    rows = []
    for name in names:
        contests = regime_rows(library, name, regimes, torch.float32)
        cells = {label.split()[-1]: time_and_ratio(contest) for label, contest in contests}
        rows.append([f"`{name}`", *(cells.get(column, "") for column in columns)])
    return table(["", *columns], rows)


def composites(library: Library) -> str:
    rows = (
        [label, time_and_ratio(contest)]
        for make in COMPOSITES.values()
        for label, contest in make(library, torch.float32).items()
    )
    return table(["", "Time, and speed over PyTorch"], rows)


def tables(libdir: Path) -> dict[str, str]:
    torch.manual_seed(1)
    torch.set_num_threads(1)
    library = Library(libdir)
    return {
        "pairs and rows": by_regime(library, ["beta_grad", "dirichlet_backward"]),
        "training": training_steps(library),
        "distributions": by_regime(library, list(DISTRIBUTIONS)),
        "composites": composites(library),
    }
