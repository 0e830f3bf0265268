"""Times an installed libspecgrad and PyTorch in turn, on the same tensors."""

import argparse
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import geometric_mean, median

import torch

from binding import Library
from contests import ACTIVATIONS, GRADIENTS, Contest, Regime, activation_contests, read_regimes

DTYPE_NAMES = {
    torch.float16: "f16",
    torch.bfloat16: "bf16",
    torch.float32: "f32",
    torch.float64: "f64",
}
ACTIVATION_SHAPES = ((128, 100), (128, 10000))
LEAST_ROUNDS = 5
LEAST_NANOSECONDS = 1e8


def nanoseconds(call: Callable[[], object]) -> int:
    start = time.perf_counter_ns()
    call()
    return time.perf_counter_ns() - start


def race(contest: Contest) -> tuple[float, float, float]:
    """Our time, their time, and theirs over ours. Pairs in turn cancel a machine's drift."""
    pairs: list[tuple[int, int]] = []
    spent = 0
    while len(pairs) < LEAST_ROUNDS or spent < LEAST_NANOSECONDS:
        pairs.append((nanoseconds(contest.ours), nanoseconds(contest.theirs)))
        spent += sum(pairs[-1])
    ours, theirs = zip(*pairs, strict=True)
    return median(ours), median(theirs), median(b / a for a, b in pairs)


def median_difference(contest: Contest) -> float:
    """Shows that both sides compute the same thing; it is no measure of accuracy."""
    contest.ours()
    ours, theirs = contest.result.double(), contest.theirs().double()
    return float(((ours - theirs) / ours).abs().nanmedian())


def report(library: Library, label: str, contest: Contest, thread_counts: list[int]) -> float:
    """Prints a row, and returns its ratio on one thread."""
    row = f"{label:<44}{DTYPE_NAMES[contest.result.dtype]:<5}{median_difference(contest):>8.0e}"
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


def gradient_rows(
    library: Library, name: str, regimes: list[Regime], dtype: torch.dtype
) -> Iterator[tuple[str, Contest]]:
    family, make_contest = GRADIENTS[name]
    for regime in regimes:
        if regime.family == family:
            yield f"{name} {regime.name}", make_contest(library, *regime.draw_shapes(dtype))


def activation_rows(
    library: Library, name: str, dtype: torch.dtype
) -> Iterator[tuple[str, Contest]]:
    for shape in ACTIVATION_SHAPES:
        x = 2 * torch.randn(shape, dtype=dtype)
        for passes, contest in activation_contests(library, name, x).items():
            yield f"{name} {passes} {shape}", contest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("libdir", type=Path, help="where the shared library is installed")
    parser.add_argument("regimes", type=Path, help="the table of regimes")
    parser.add_argument("names", nargs="*", help="gradient calls and activations (default: all)")
    options = parser.parse_args()

    torch.manual_seed(1)
    library = Library(options.libdir)
    regimes = read_regimes(options.regimes)
    thread_counts = sorted({1, torch.get_num_threads()})
    names = options.names or [*GRADIENTS, *library.activation_names()]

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
            for label, contest in gradient_rows(library, name, regimes, dtype)
        ]
        if ratios:
            print(f"Geometric mean of these on one thread: {geometric_mean(ratios):.2f}x\n")

    for name in names:
        if name in ACTIVATIONS:
            for dtype in DTYPE_NAMES:
                for label, contest in activation_rows(library, name, dtype):
                    report(library, label, contest, thread_counts)
        elif name not in GRADIENTS:
            print(f"{name}: contests.py names no PyTorch kernel for it")


if __name__ == "__main__":
    main()
