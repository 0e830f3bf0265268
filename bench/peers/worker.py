"""usage: python -m peers.worker MODULE OPTION THREADS ARENA_FD

Answers a line of JSON with a line of JSON. MODULE's Peer is made from OPTION and THREADS.
"""

import importlib
import json
import math
import mmap
import sys
import time
from collections.abc import Callable

from peers.task import ARENA_BYTES, Runner, Task

BATCH_SECONDS = 2e-4  # long beside the clock's cost, and short beside a time slice
TURN_SECONDS = 4e-3
WARMING_CALLS, WARMING_SECONDS = 16, 0.15  # PyTorch's heap grows for about ten calls


def warm_up(runner: Runner) -> None:
    end = time.process_time() + WARMING_SECONDS
    for _ in range(WARMING_CALLS):
        runner.call()
        if time.process_time() > end:
            break


def take_turn(runner: Runner, clock: Callable[[], float]) -> tuple[float, float]:
    """The fastest time of a call, and how many cores were busy meanwhile."""
    wall_start, cpu_start, start = time.perf_counter(), time.process_time(), clock()
    call, fastest, repeats = runner.call, math.inf, 1
    while fastest == math.inf or clock() - start < TURN_SECONDS:
        batch_start = clock()
        for _ in range(repeats):
            call()
        fastest = min(fastest, (clock() - batch_start) / repeats)
        repeats = 1 + int(BATCH_SECONDS / fastest)
    return fastest, (time.process_time() - cpu_start) / (time.perf_counter() - wall_start)


def main() -> None:
    module, option, threads, arena_fd = sys.argv[1:]
    arena = mmap.mmap(int(arena_fd), ARENA_BYTES)
    try:
        peer = importlib.import_module(f"peers.{module}").Peer(option, int(threads))
    except (ImportError, OSError) as error:
        print(json.dumps({"absent": str(error)}), flush=True)
        return
    print(json.dumps({"version": peer.version}), flush=True)

    # On one CPU the two clocks agree, except that CPU time leaves out other programs.
    clock = time.process_time if threads == "1" else time.perf_counter
    for request in map(json.loads, sys.stdin):
        if request != "turn":
            runner = None  # so that two results of 10^8 elements are never held at once
            task = Task(**request)
            runner = peer.prepare(task, *task.operands(arena))
            if runner:
                warm_up(runner)
                runner.store()
            print(json.dumps(runner is not None), flush=True)
        elif runner:
            print(json.dumps(take_turn(runner, clock)), flush=True)


if __name__ == "__main__":
    main()
