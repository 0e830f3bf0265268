"""The Beta CDF, which PyTorch lacks."""

from functools import partial

import scipy.special

from peers.task import Array, Runner, Task


class Peer:
    def __init__(self, _option: str, _threads: int) -> None:
        self.version = scipy.__version__

    def prepare(self, task: Task, inputs: list[Array], outputs: list[Array]) -> Runner | None:
        if task.name != "beta_cdf":
            return None
        x, a, b = inputs
        return Runner(partial(scipy.special.betainc, a, b, x, out=outputs[0]))
