"""Tables of speed and memory."""

import os
import re
import subprocess
from pathlib import Path
from statistics import geometric_mean

from manual.pages import figure, table, times
from peers.operations import BATCH, GRADIENTS, OPERATIONS, STEP_COUNTS, STEPS
from peers.task import Task
from peers.team import COPY, OURS, PEERS
from side_by_side import (
    ACTIVATION_SIZE,
    ACTIVATIONS,
    GRADIENT_SIZE,
    SIZES,
    SMOOTH,
    Row,
    busy_cores,
    power_of_ten,
    summary,
)

CURVES = [("relu", ""), ("softplus", ""), ("gamma_grad", "everyday")]


def find(rows: list[Row], task: Task, regime: str = "", threads: int = 1) -> Row | None:
    return next((r for r in rows if (r.task, r.regime, r.threads) == (task, regime, threads)), None)


def ratio(row: Row | None, *peers: str) -> float | None:
    return row.ratio(*peers) if row else None


def mean(ratios: list[float | None]) -> float | None:
    """Only if none is missing."""
    known = [each for each in ratios if each is not None]
    return geometric_mean(known) if len(known) == len(ratios) else None


def time_and_error(row: Row | None, name: str) -> str:
    entry = row.entries.get(name) if row else None
    if entry is None:
        return ""
    time = figure(entry.nanoseconds) if entry.nanoseconds < 10 else f"{entry.nanoseconds:,.0f}"
    return f"{time} ({figure(entry.worst_ulps)})"


def machine(versions: dict[str, str], compiler: str) -> str:
    described = dict(re.findall(r"(.*?)\t*: (.*)", Path("/proc/cpuinfo").read_text()))
    processor = described.get("model name", os.uname().machine)
    if "cpu family" in described:
        processor += f" (family {described['cpu family']}, model {described['model']})"
    rows = [("Processor", f"{processor}, {len(os.sched_getaffinity(0))} CPUs")]
    return table(["Part", "Version"], [*rows, ("Compiler", compiler), *versions.items()], labels=2)


def gradients(rows: list[Row]) -> str:
    lines, ratios = [], []
    for name, regime in dict.fromkeys((r.task.name, r.regime) for r in rows):
        if name not in GRADIENTS:
            continue
        tasks = [Task(name, "f32", GRADIENT_SIZE, each) for each in (False, True)]
        forms = [find(rows, t, regime) for t in (*tasks, Task(name, "f64", GRADIENT_SIZE))]
        with_jax = (
            forms[0] if ratio(forms[0], "JAX") else find(rows, Task(name, "f32", 1000), regime)
        )
        cells = [time_and_error(forms[0], each) for each in (OURS, "PyTorch")]
        ratios.append([ratio(form, "PyTorch") for form in forms])
        jax = time_and_error(with_jax, "JAX")
        lines.append([f"`{name}`, {regime}", *cells, jax, *map(times, ratios[-1])])
    means = [times(mean(list(column))) for column in zip(*ratios, strict=True)]
    heading = ["", OURS, "PyTorch", "JAX", "Over PyTorch: f32", "broadcast", "f64"]
    return table(heading, [*lines, ["Geometric mean", "", "", "", *means]])


def activations(rows: list[Row]) -> str:
    def ratios(name: str) -> list[float | None]:
        tasks = (Task(name, dtype, ACTIVATION_SIZE) for dtype in ("f32", "bf16", "f64"))
        return [ratio(find(rows, task), *PEERS) for task in tasks]

    lines = []
    for name in ACTIVATIONS:
        row = find(rows, Task(name, "f32", ACTIVATION_SIZE))
        cells = [time_and_error(row, each) for each in (OURS, *PEERS)]
        lines.append([name, *cells, *map(times, ratios(name))])
    means = [times(mean(list(column))) for column in zip(*map(ratios, SMOOTH), strict=True)]
    lines.append(["Geometric mean, without relu", *[""] * (1 + len(PEERS)), *means])
    return table(["", OURS, *PEERS, "Over the fastest: f32", "bf16", "f64"], lines)


def time_and_ratio(rows: list[Row], name: str, count: int, regime: str = "") -> str:
    row = find(rows, Task(name, "f32", count), regime)
    if row is None:
        return ""
    return f"{figure(row.entries[OURS].nanoseconds)} ns, {times(row.ratio('PyTorch', 'SciPy'))}"


def by_regime(rows: list[Row], names: list[str]) -> str:
    regimes = ["everyday", "sparse", "large", "topic"]
    lines = ([f"`{n}`", *(time_and_ratio(rows, n, BATCH[0], r) for r in regimes)] for n in names)
    return table(["", *regimes], lines)


def training(rows: list[Row]) -> str:
    lines = ([n, *(time_and_ratio(rows, f"{n}.step", c) for c in STEP_COUNTS)] for n in STEPS)
    return table(["Forward and backward", *(f"(128, {c // 128})" for c in STEP_COUNTS)], lines)


def composites(rows: list[Row]) -> str:
    lines = []
    for name, label in (("prelu", "prelu"), ("gated", "gated(silu)"), ("gru_cell", "gru_cell")):
        (count,) = OPERATIONS[name].counts
        shape = Task(name, "f32", count).shape_of("y")
        for suffix, passes in (("", "forward"), (".step", "forward + backward")):
            lines.append([f"{label} {passes} {shape}", time_and_ratio(rows, name + suffix, count)])
    return table(["", "Time, and speed over PyTorch"], lines)


def sizes(rows: list[Row]) -> str:
    lines = []
    for threads, label in ((1, "one thread"), (2, "two threads")):
        for names, peers, what in (
            (SMOOTH, PEERS, "The ten over the fastest peer"),
            (["relu"], (COPY,), "relu over a copy"),
        ):
            tasks = [[Task(name, "f32", size) for name in names] for size in SIZES]
            means = (mean([ratio(find(rows, t, "", threads), *peers) for t in ts]) for ts in tasks)
            lines.append([f"{what}, {label}", *map(times, means)])
    return table(["Elements", *map(power_of_ten, SIZES)], lines)


def threads(rows: list[Row]) -> str:
    def gain(task: Task, regime: str) -> float | None:
        one, two = (find(rows, task, regime, count) for count in (1, 2))
        return (
            one.entries[OURS].nanoseconds / two.entries[OURS].nanoseconds if one and two else None
        )

    lines = (
        [name, *(times(gain(Task(name, "f32", size), regime)) for size in SIZES)]
        for name, regime in [*CURVES, ("dirichlet_grad", "everyday")]
    )
    gains = table(["Elements", *map(power_of_ten, SIZES)], lines)
    return f"{gains}\n\nCPUs kept busy at 1e7 elements, of the two allowed: {busy_cores(rows, 2)}."


def printed_rows(program: Path, pattern: str) -> list[tuple[str, ...]]:
    # A process inherits its parent's peak resident size, so a small shell stands between.
    command = ["sh", "-c", '"$0"; exit', str(program)]
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return re.findall(pattern, printed, re.MULTILINE)


def memory(programs: Path) -> str:
    rows = printed_rows(programs / "memory", r"^(\S+) +(\d+ x \d+) *([\d.]+) MB")
    return table(["Call", "Shape", "Peak so far, MB"], rows, labels=2)


def call_cost(programs: Path) -> str:
    rows = printed_rows(programs / "call_cost", r"^(\S.*?) +(\d+) +(\d+) +(\d+)$")
    return table(["One f32 element, ns", "Call", "Formula", "Beyond the formula"], rows)


def aims(rows: list[Row]) -> str:
    return table(["Dense f32, one thread", "Measured", "Aim"], summary(rows))
