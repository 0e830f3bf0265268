"""Times every kind of C call on GPU 0, beside PyTorch eager and compiled, and then the GRU."""

import argparse
import statistics
import time
from collections.abc import Callable
from functools import partial
from itertools import chain

import torch

from gpu import calls, layers
from gpu.row import Row, normal
from specgrad import accumulate_in_f32
from specgrad.torch import GRU

ELEMENTS, REHEARSED_ELEMENTS = 2**24, 2**12  # of a distribution's call; the layers' are multiples
ROUNDS, CALLS_PER_ROUND = 5, 4


def microseconds(call: Callable[[], object]) -> float:
    """The median round. On a GPU one more call keeps it busy while the timed ones are queued."""
    call()
    if torch.get_default_device().type == "cpu":
        start = time.perf_counter()
        call()
        return 1e6 * (time.perf_counter() - start)
    times: list[float] = []
    for _ in range(ROUNDS):
        begin, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        call()
        begin.record()
        for _ in range(CALLS_PER_ROUND):
            call()
        end.record()
        end.synchronize()
        times.append(1e3 * begin.elapsed_time(end) / CALLS_PER_ROUND)
    return statistics.median(times)


def time_peer(row: Row, *, compiles: bool) -> float | None:
    if (eager := row.peer) is None:
        return None
    peer = eager
    if compiles:
        torch.compiler.reset()
        peer = torch.compile(lambda *inputs: eager(*inputs), dynamic=False)
    if not row.differentiates:
        return microseconds(partial(peer, *row.peer_inputs))
    leaves = [tensor.detach().requires_grad_() for tensor in row.peer_inputs]
    upstream = torch.ones_like(peer(*leaves))
    return microseconds(lambda: torch.autograd.grad(peer(*leaves), leaves, upstream))


def cells(times: list[float | None], peers: list[float | None]) -> str:
    """Each time, and then each peer's over the library's by default."""
    ratios = [peer and times[0] and peer / times[0] for peer in peers]
    line = "".join(f"{t:9.0f}" if t else " " * 9 for t in (*times, *peers))
    return line + "".join(f"{ratio:8.2f}x" if ratio else " " * 9 for ratio in ratios)


def time_gru(length: int) -> str:
    steps = normal(length, 64, 512, dtype=torch.float32)

    def step(gru: torch.nn.Module) -> object:
        return torch.autograd.grad(gru(steps)[0].sum(), list(gru.parameters()))

    ours, theirs = (microseconds(partial(step, make(512, 512))) for make in (GRU, torch.nn.GRU))
    label = f"GRU with backward, {length} steps of 64 x 512"
    return f"{label:<48}{'f32':<5}{cells([ours, None], [theirs, None])}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only the rows that begin with one of these")
    parser.add_argument("--quick", action="store_true", help="without torch.compile")
    parser.add_argument("--rehearse", action="store_true", help="on the CPU, and small arrays")
    options = parser.parse_args()

    def is_chosen(label: str) -> bool:
        return label.startswith(tuple(options.names)) or not options.names

    torch.manual_seed(1)
    torch.set_default_device("cpu" if options.rehearse else "cuda")
    scale = REHEARSED_ELEMENTS if options.rehearse else ELEMENTS
    torch.set_num_threads(1)
    source = normal(8 * scale, dtype=torch.float32)
    bandwidth = 2 * source.nbytes / microseconds(partial(torch.empty_like(source).copy_, source))

    device = "A rehearsal" if options.rehearse else torch.cuda.get_device_name()
    print(f"{device}, PyTorch {torch.__version__}. A copy moves {bandwidth / 1e6:.2f} TB/s.")
    print(f"Microseconds, and speed over PyTorch's. Distributions have {scale} elements.")
    headings = ("default", "in f32", "eager", "compiled", "eager", "compiled", "copy")
    print(" " * 53 + "".join(f"{heading:>9}" for heading in headings))
    for dtype, row in chain(layers.rows(scale), calls.rows(scale, is_chosen)):
        if not is_chosen(row.label):
            continue
        took = microseconds(row.call)
        with accumulate_in_f32():
            narrow = microseconds(row.call) if row.has_accumulation else None
        eager = time_peer(row, compiles=False)
        compiled = None if options.quick else time_peer(row, compiles=True)
        share = sum(tensor.nbytes for tensor in row.operands) / bandwidth / took
        line = f"{row.label:<48}{dtype:<5}{cells([took, narrow], [eager, compiled])}{share:9.0%}"
        print(line, flush=True)
    if is_chosen("GRU"):
        print(time_gru(3 if options.rehearse else 100))


if __name__ == "__main__":
    main()
