"""Times an installed libspecgrad and PyTorch in turn, on the same tensors."""

import argparse
import itertools
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import geometric_mean, median

import torch

from activation_contests import BACKWARDS, FORWARDS, activation_contests, bf16_against_f32
from binding import Library, dtype_name
from composite_contests import COMPOSITES
from contests import GRADIENTS, Contest, draw_shapes
from distribution_contests import DISTRIBUTIONS
from regimes import Regime, read_regimes

DTYPES = (torch.float16, torch.bfloat16, torch.float32, torch.float64)
SMALL_SHAPE, LARGE_SHAPE = (128, 100), (128, 10000)
LEAST_ROUNDS = 5
LEAST_NANOSECONDS = 5e7


def nanoseconds(call: Callable[[], object], clock: Callable[[], int]) -> int:
    start = clock()
    call()
    return clock() - start


def race(
    contest: Contest, clock: Callable[[], int] = time.perf_counter_ns
) -> tuple[float, float, float]:
    """Our time, their time, and theirs over ours. Pairs in turn cancel a machine's drift."""
    pairs: list[tuple[int, int]] = []
    spent = 0
    while len(pairs) < LEAST_ROUNDS or spent < LEAST_NANOSECONDS:
        pairs.append((nanoseconds(contest.ours, clock), nanoseconds(contest.theirs, clock)))
        spent += sum(pairs[-1])
    ours, theirs = zip(*pairs, strict=True)
    return median(ours), median(theirs), median(b / a for a, b in pairs)


def median_difference(contest: Contest) -> float:
    """Shows that both sides compute the same thing; it is no measure of accuracy."""
    contest.ours()
    ours, theirs = contest.result.double(), contest.theirs().double()
    if contest.is_random:
        ours, theirs = ours.flatten().sort().values, theirs.flatten().sort().values
    return float(((ours - theirs) / ours).abs().nanmedian())


def report(library: Library, label: str, contest: Contest, thread_counts: list[int]) -> float:
    """Prints a row, and returns its ratio on one thread."""
    row = f"{label:<44}{dtype_name(contest.result):<5}{median_difference(contest):>8.0e}"
    count = contest.result.shape[-2:].numel()
    ratios = []
    for threads in thread_counts:
        library.use_threads(threads)
        torch.set_num_threads(threads)
        ours, theirs, ratio = race(contest)
        row += f" | {ours / count:7.2f} {theirs / count:7.2f} {ratio:6.2f}x"
        ratios.append(ratio)
    print(row, flush=True)
    return ratios[0]


def regime_rows(
    library: Library, name: str, regimes: list[Regime], dtype: torch.dtype
) -> Iterator[tuple[str, Contest]]:
    family, make_contest = (GRADIENTS | DISTRIBUTIONS)[name]
    for regime in regimes:
        if regime.family == family:
            yield f"{name} {regime.name}", make_contest(library, *draw_shapes(regime, dtype))


def activation_rows(
    library: Library, name: str, dtype: torch.dtype
) -> Iterator[tuple[str, Contest]]:
    for shape in (SMALL_SHAPE, LARGE_SHAPE) if name in BACKWARDS else (LARGE_SHAPE,):
        for passes, contest in activation_contests(library, name, shape, dtype).items():
            yield f"{name} {passes} {shape}", contest


def report_bf16_costs(library: Library, names: list[str]) -> None:
    library.use_threads(1)
    count = torch.Size(LARGE_SHAPE).numel()
    print(f"\nThe library's forward on {LARGE_SHAPE} and one thread, in ns per element")
    print(f"{'activation':<20}{'f32':>7} {'bf16':>7} {'cost':>7}")
    for name in names:
        f32, bf16, cost = race(bf16_against_f32(library, name, LARGE_SHAPE))
        print(f"{name:<20}{f32 / count:7.2f} {bf16 / count:7.2f} {cost:6.2f}x", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("libdir", type=Path, help="where the shared library is installed")
    others = ", ".join([*DISTRIBUTIONS, *COMPOSITES])
    parser.add_argument(
        "names",
        nargs="*",
        help=f"gradient calls, activations, {others} (default: all)",
    )
    options = parser.parse_args()

    torch.manual_seed(1)
    library = Library(options.libdir)
    regimes = read_regimes()
    thread_counts = sorted({1, torch.get_num_threads()})
    known = [*GRADIENTS, *DISTRIBUTIONS, *library.activation_names(), *COMPOSITES]
    names = options.names or known
    if unknown := [name for name in names if name not in known]:
        parser.error(f"no such operation: {', '.join(unknown)}")

    print(f"libspecgrad, {library.cpu_path()} path, beside PyTorch {torch.__version__}")
    print("Times are ns per element; 'differ' is the results' median relative difference.\n")
    print(" " * 57 + "".join(f" | threads: {threads:<14}" for threads in thread_counts))
    print(f"{'operation':<44}dtype  differ" + " |    ours PyTorch   ratio" * len(thread_counts))

    # PyTorch has no 16-bit gradients.
    for dtype in (torch.float32, torch.float64):
        ratios = [
            report(library, label, contest, thread_counts)
            for name in names
            if name in GRADIENTS
            for label, contest in regime_rows(library, name, regimes, dtype)
        ]
        if ratios:
            print(f"Geometric mean of these on one thread: {geometric_mean(ratios):.2f}x\n")

    if chosen := [name for name in names if name in DISTRIBUTIONS]:
        for name in chosen:
            for label, contest in regime_rows(library, name, regimes, torch.float32):
                report(library, label, contest, [1])
        print("Our draws come with their logs, and are sorted to be compared.")
        print("beta_cdf, with both shapes' gradients, needs SciPy, and runs beside its betainc.\n")

    for name, dtype in itertools.product(names, DTYPES):
        if name in FORWARDS:
            for label, contest in activation_rows(library, name, dtype):
                report(library, label, contest, thread_counts)
        elif name in COMPOSITES:
            for label, contest in COMPOSITES[name](library, dtype).items():
                report(library, label, contest, thread_counts)

    if activations := [name for name in names if name in library.activation_names()]:
        report_bf16_costs(library, activations)
        if missing := [name for name in activations if name not in FORWARDS]:
            print(f"\nPyTorch has no kernel for {', '.join(missing)}")


if __name__ == "__main__":
    main()
