"""Times libspecgrad-cuda and PyTorch in turn, on the same tensors on GPU 0."""

import argparse
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import torch

from activation_contests import FORWARDS
from binding import Library, dtype_name
from contests import GRADIENTS, Contest
from regimes import read_regimes
from versus_pytorch import activation_rows, median_difference, race, regime_rows

CALLS_PER_BATCH = 50


def batched(call: Callable[[], object], result: torch.Tensor) -> Callable[[], torch.Tensor]:
    """Calls return before the GPU has finished, so a batch of them is timed to its end."""

    def batch() -> torch.Tensor:
        for _ in range(CALLS_PER_BATCH):
            call()
        torch.cuda.synchronize()
        return result

    return batch


def report(label: str, contest: Contest) -> None:
    result = contest.result
    difference = median_difference(contest)
    ours, theirs, ratio = race(
        replace(contest, ours=batched(contest.ours, result), theirs=batched(contest.theirs, result))
    )
    scale = 1e-3 / CALLS_PER_BATCH
    print(
        f"{label:<44}{dtype_name(result):<5}{difference:>8.0e}"
        f" {ours * scale:8.2f} {theirs * scale:8.2f} {ratio:6.2f}x",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("libdir", type=Path, help="where the shared libraries are")
    parser.add_argument("names", nargs="*", help="gradient calls and activations (default: all)")
    options = parser.parse_args()

    torch.manual_seed(1)
    torch.set_default_device("cuda:0")
    library = Library(options.libdir)
    library.use_cuda(0, torch.cuda.current_stream().cuda_stream)
    regimes = read_regimes()

    print(f"libspecgrad beside PyTorch {torch.__version__}, on {torch.cuda.get_device_name()}")
    print("Times are microseconds per call from Python; 'differ' is a median relative difference.")
    print(f"\n{'operation':<44}dtype  differ     ours  PyTorch   ratio")
    for name in options.names or [*GRADIENTS, *FORWARDS]:
        if name in GRADIENTS:
            for dtype in (torch.float32, torch.float64):
                for label, contest in regime_rows(library, name, regimes, dtype):
                    report(label, contest)
        elif name in FORWARDS:
            for dtype in (torch.float16, torch.bfloat16, torch.float32):
                for label, contest in activation_rows(library, name, dtype):
                    report(label, contest)
        else:
            print(f"{name}: PyTorch has no kernel for it")


if __name__ == "__main__":
    main()
