"""The manual's plots. Errors are of f32 results, against the library's f64 path."""

from pathlib import Path

import numpy as np
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

from inputs import draw_at
from manual.performance import CURVES
from peers.task import Array, Task
from peers.team import COPY, OURS, PEERS, Team
from side_by_side import Row

# Okabe and Ito's colours, which stay apart for colour-blind readers.
COLOURS = {OURS: "#000000", "PyTorch": "#D55E00", "JAX": "#0072B2", "oneDNN": "#009E73"}
COLOURS[COPY] = "#999999"

SHAPES = np.geomspace(1e-3, 1e6, 46)
DRAWS_PER_CELL = 100
ERROR_RANGE = (0.3, 1e8)

# name: the range of x
ACTIVATION_RANGES = {
    "softplus": (-30, 30),
    "log_sigmoid": (-30, 30),
    "sigmoid": (-110, 30),
    "tanh": (-10, 10),
    "gelu": (-16, 8),
    "gelu_tanh": (-12, 8),
    "silu": (-110, 30),
    "mish": (-30, 30),
    "elu": (-0.05, 0.01),
}
BINS, POINTS_PER_BIN = 200, 1000


def save(figure: Figure, path: Path) -> None:
    """With one legend above the panels, if any has lines."""
    lines = {line.get_label(): line for axes in figure.axes for line in axes.get_lines()}
    names = [name for name in COLOURS if name in lines]
    if names:
        handles = [lines[name] for name in names]
        figure.legend(handles, names, loc="outside upper center", ncols=len(names), frameon=False)
    figure.savefig(path, dpi=90, metadata={"Software": None})


def worst_by_cell(team: Team, name: str, shapes: list[Array]) -> dict[str, Array]:
    repeated = [np.repeat(shape[..., None], DRAWS_PER_CELL, -1) for shape in shapes]
    inputs = draw_at(np.random.default_rng(1), repeated, repeated[0].shape)
    errors = team.errors(name, inputs)
    return {peer: np.clip(error.max(-1), *ERROR_RANGE) for peer, error in errors.items()}


def gradient_errors(team: Team, path: Path) -> None:
    figure = Figure(figsize=(11, 3.9), layout="constrained")
    *maps, curves = figure.subplots(1, 3)
    beta = worst_by_cell(team, "dirichlet_grad", list(np.meshgrid(SHAPES, SHAPES)))
    for axes, peer in zip(maps, (OURS, "PyTorch"), strict=True):
        mesh = axes.pcolormesh(
            SHAPES, SHAPES, beta[peer], norm=LogNorm(*ERROR_RANGE), cmap="magma_r"
        )
        axes.set(xscale="log", yscale="log", xlabel="a", ylabel="b", title=f"Beta, {peer}")
        axes.set(xlim=SHAPES[[0, -1]], ylim=SHAPES[[0, -1]])
    figure.colorbar(mesh, ax=maps, label="ULP")
    for peer, worst in worst_by_cell(team, "gamma_grad", [SHAPES]).items():
        curves.loglog(SHAPES, worst, color=COLOURS[peer], label=peer)
    curves.set(xlabel="a", title="Gamma", ylim=ERROR_RANGE)
    save(figure, path)


def activation_errors(team: Team, path: Path) -> None:
    figure = Figure(figsize=(11, 7.5), layout="constrained")
    panels = figure.subplots(3, 3, sharey=True).flat
    for axes, (name, ends) in zip(panels, ACTIVATION_RANGES.items(), strict=True):
        x = np.linspace(*ends, BINS * POINTS_PER_BIN).reshape(BINS, -1)
        for peer, error in reversed(team.errors(name, [x]).items()):
            worst = np.clip(error.max(-1), *ERROR_RANGE)
            axes.semilogy(x.mean(-1), worst, color=COLOURS[peer], label=peer, linewidth=1)
        axes.set_title(name)
    figure.supxlabel("x")
    figure.supylabel("ULP")
    save(figure, path)


def throughput(rows: list[Row], path: Path) -> None:
    figure = Figure(figsize=(11, 6.2), layout="constrained")
    panels = figure.subplots(2, len(CURVES), sharex=True, sharey="col")
    for (line, column), axes in np.ndenumerate(panels):
        threads, (name, regime) = line + 1, CURVES[column]
        chosen = [
            row
            for row in rows
            if (row.task, row.regime, row.threads)
            == (Task(name, "f32", row.task.count), regime, threads)
        ]
        for peer in (*PEERS, OURS) if regime else (COPY, *PEERS, OURS):
            rates = {
                r.task.count: 1 / r.entries[peer].nanoseconds for r in chosen if peer in r.entries
            }
            axes.loglog(list(rates), list(rates.values()), ".-", color=COLOURS[peer], label=peer)
        axes.set_title(f"{name}, {('one thread', 'two threads')[line]}")
        axes.grid(alpha=0.3)
    figure.supxlabel("elements")
    figure.supylabel("f32 elements per nanosecond")
    save(figure, path)
