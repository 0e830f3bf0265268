"""Times the library, its peers and a copy in turn, on the same memory."""

import argparse
import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import geometric_mean

import numpy as np

from inputs import Ranges, draw_inputs, regimes_of
from peers.operations import GRADIENTS, OPERATIONS
from peers.task import STORAGE, Array, Task
from peers.team import COPY, OURS, PEERS, Team, add_options, assembled, ulps
from specgrad._catalogue import DEFAULTS

SMOOTH = "softplus log_sigmoid sigmoid tanh exp gelu gelu_tanh silu mish elu".split()  # noqa: SIM905
ACTIVATIONS = [*SMOOTH, "relu"]

SIZES = [10**power for power in range(2, 9)]
ACTIVATION_SIZE, GRADIENT_SIZE = 10**6, 10**5
DRAWN = 10**5  # these repeat; they are too many for a branch predictor to learn
MOST_ROUNDS, LEAST_ROUNDS = 7, 2
ENOUGH_SECONDS = 0.25  # of rounds, for one row
SLOWEST_PEER_SECONDS = 1  # a peer whose call would take longer is left out of a range of sizes


@dataclass(frozen=True)
class Entry:
    nanoseconds: float  # per element
    worst_ulps: float  # NaN for draws
    busy_cores: float


@dataclass(frozen=True)
class Row:
    task: Task
    regime: str  # empty where there are no shapes
    threads: int
    entries: dict[str, Entry]

    def ratio(self, *peers: str) -> float | None:
        """The time of the fastest of these peers over the library's."""
        times = [self.entries[peer].nanoseconds for peer in peers if peer in self.entries]
        return min(times) / self.entries[OURS].nanoseconds if times else None


def race(team: Team, task: Task, threads: int, reference: Array, out: set[str]) -> dict[str, Entry]:
    """Each time is the fastest of its turns, since other work on the machine only adds to it."""
    errors = {}
    for name, worker in team.workers[threads].items():
        result = None if name in out else team.run(worker, task, reference.size)
        if result is not None:
            errors[name] = math.nan if task.is_random else ulps(result, reference, task.dtype).max()

    turns: dict[str, list[tuple[float, float]]] = {name: [] for name in errors}
    for finished in range(1, MOST_ROUNDS + 1):
        for name, taken in turns.items():
            taken.append(team.workers[threads][name].take_turn())
        spent = sum(seconds for taken in turns.values() for seconds, _ in taken)
        if finished >= LEAST_ROUNDS and spent > ENOUGH_SECONDS:
            break
    fastest = {name: min(taken) for name, taken in turns.items()}
    return {
        name: Entry(1e9 * seconds / task.count, errors[name], busy_cores)
        for name, (seconds, busy_cores) in fastest.items()
    }


def series(team: Team, task: Task, regime: str, ranges: Ranges, sizes: list[int]) -> Iterator[Row]:
    latest: dict[str, Entry] = {}
    for sized in (replace(task, count=size) for size in sizes):
        drawn = sized if sized.count % DRAWN else replace(sized, count=DRAWN)
        inputs = draw_inputs(drawn, ranges)
        reference = team.reference(drawn, inputs)
        team.load(sized, inputs)
        too_slow = {
            name
            for name, entry in latest.items()
            if name in PEERS and 1e-9 * entry.nanoseconds * sized.count > SLOWEST_PEER_SECONDS
        }
        for threads in team.workers:
            entries = race(team, sized, threads, reference, too_slow)
            if threads == 1 and not task.operation.counts:
                latest |= entries
            yield Row(sized, regime, threads, entries)


def sizes_for(task: Task, regime: str, is_quick: bool) -> list[int]:
    """Everything runs at one size, and enough at all sizes to show each kind of curve."""
    is_plain = task.dtype == "f32" and not task.is_broadcast
    if task.operation.counts:
        is_left_out = is_quick or (regime and task.dtype == "bf16")
        return list(task.operation.counts) if is_plain or not is_left_out else []
    # The small size finds out the peers that are too slow for the other.
    usual = [SIZES[1], GRADIENT_SIZE] if regime else [ACTIVATION_SIZE]
    is_sample = regime == "everyday" if regime else task.name in ("softplus", "relu")
    if is_quick:
        return [] if not is_plain else SIZES if is_sample and not regime else usual
    at_all_sizes = (is_plain and is_sample) if regime else (is_plain or is_sample)
    return SIZES if at_all_sizes else usual


def measure(team: Team, names: list[str], is_quick: bool) -> list[Row]:
    """Prints the rows as they come."""
    for name, version in team.versions.items():
        print(f"{name} {version}")
    print("\nNanoseconds per element (worst distance in ULPs from the library's f64 result)")
    print(f"{'operation':<35}dtype elements threads  speed over the fastest peer")

    rows = []
    for name, dtype in itertools.product(names, STORAGE):
        regimes = regimes_of(Task(name, dtype, 0).operation.family) or {"": []}
        forms = (False, True) if name in GRADIENTS else (False,)
        for (regime, ranges), is_broadcast in itertools.product(regimes.items(), forms):
            task = Task(name, dtype, 0, is_broadcast)
            for row in series(team, task, regime, ranges, sizes_for(task, regime, is_quick)):
                print(line_of(row), flush=True)
                rows.append(row)
    return rows


def power_of_ten(count: int) -> str:
    return f"1e{len(str(count)) - 1}"


def line_of(row: Row) -> str:
    task = row.task
    label = f"{task.name} {row.regime}{' broadcast' if task.is_broadcast else ''}"
    ratio = row.ratio(*PEERS, "SciPy")
    line = f"{label:<35}{task.dtype:<5}{task.count:>9}{row.threads:>8}"
    line += f"{ratio:7.2f}x" if ratio else " " * 8
    for name, entry in row.entries.items():
        error = "" if name == COPY or task.is_random else f" ({entry.worst_ulps:.2g})"
        line += f" | {name} {entry.nanoseconds:.3f}{error}"
    return line


def plain_rows(rows: list[Row], count: int, threads: int = 1) -> list[Row]:
    return [r for r in rows if r.threads == threads and r.task == Task(r.task.name, "f32", count)]


def summary(rows: list[Row]) -> Iterator[tuple[str, str, str]]:
    """(figure, measured, aim), for dense f32 on one thread."""
    usual = plain_rows(rows, ACTIVATION_SIZE)
    ratios = {r.task.name: q for r in usual if r.task.name in SMOOTH and (q := r.ratio(*PEERS))}
    if ratios:
        what = f"Speed over the fastest peer, {len(ratios)} activations at 1e6"
        least = min(ratios, key=ratios.__getitem__)
        yield f"{what}: geometric mean", f"{geometric_mean(ratios.values()):.2f}x", "1.25x"
        yield f"{what}: least ({least})", f"{ratios[least]:.2f}x", "0.8x"
    for count in SIZES[-3:]:
        for row in plain_rows(rows, count):
            if row.task.name == "relu" and COPY in row.entries:
                what = f"relu's share of copy bandwidth at {power_of_ten(count)}"
                yield what, f"{row.ratio(COPY):.0%}", "90%"
    before = {r.task.name: r.entries[OURS].nanoseconds for r in plain_rows(rows, SIZES[-2])}
    growth = {
        row.task.name: row.entries[OURS].nanoseconds / before[row.task.name]
        for row in plain_rows(rows, SIZES[-1])
    }
    if growth:
        most = max(growth, key=growth.__getitem__)
        what = f"Time per element at 1e8 over 1e7, greatest of {len(growth)} ({most})"
        yield what, f"{growth[most]:.2f}x", "at most 1.3x"


def busy_cores(rows: list[Row], threads: int) -> str:
    """Shows that each peer used the threads that it was given."""
    large = [r for r in plain_rows(rows, SIZES[-2], threads) if r.task.name not in GRADIENTS]
    return ", ".join(
        f"{name} {np.median([row.entries[name].busy_cores for row in large]):.1f}"
        for name in (OURS, *PEERS, COPY)
        if large and all(name in row.entries for row in large)
    )


def main() -> None:
    usual = [*ACTIVATIONS, *OPERATIONS]
    parser = argparse.ArgumentParser(description=__doc__)
    add_options(parser)
    parser.add_argument("names", nargs="*", help=f"any activation, or {', '.join(OPERATIONS)}")
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in (*DEFAULTS, *OPERATIONS)]:
        parser.error(f"no such operation: {', '.join(unknown)}")

    with assembled(options) as team:
        if "PyTorch" not in team.versions:
            usual = [name for name in usual if not name.endswith(".rsample")]
        rows = measure(team, options.names or usual, options.quick)
    print()
    for threads in team.workers:
        if busy := busy_cores(rows, threads):
            print(f"Busy cores at 1e7 with {threads} allowed: {busy}")
    print("\nDense f32 on one thread")
    for figure, measured, aim in summary(rows):
        print(f"{figure:<75}{measured:>6}   aim: {aim}")


if __name__ == "__main__":
    main()
