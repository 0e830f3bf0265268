"""Functions under jit. Each call donates the last result, so that nothing is allocated."""

from functools import partial

import jax
import numpy as np
from jax import numpy as jnp

from peers.task import Array, Runner, Task

SAME_NAME = "elu log_sigmoid mish relu sigmoid silu softplus tanh"
FUNCTIONS = {name: getattr(jax.nn, name) for name in SAME_NAME.split()} | {
    "exp": jnp.exp,
    "gelu": partial(jax.nn.gelu, approximate=False),
    "gelu_tanh": partial(jax.nn.gelu, approximate=True),
    "gamma_grad": lambda x, a: jax.lax.random_gamma_grad(jnp.broadcast_to(a, x.shape), x),
}


class Peer:
    """XLA starts a thread for each CPU that the process may use."""

    def __init__(self, _option: str, _threads: int) -> None:
        jax.config.update("jax_platforms", "cpu")
        jax.config.update("jax_enable_x64", True)
        jax.config.update("jax_cpu_enable_async_dispatch", False)
        self.version = jax.__version__

    def prepare(self, task: Task, inputs: list[Array], outputs: list[Array]) -> Runner | None:
        if task.name not in FUNCTIONS:
            return None
        function, (output,) = FUNCTIONS[task.name], outputs
        dtype = jnp.bfloat16 if task.dtype == "bf16" else output.dtype
        arguments = [jax.device_put(array.view(dtype), may_alias=True) for array in inputs]
        compiled = jax.jit(lambda _, *given: function(*given), donate_argnums=0, keep_unused=True)
        result = jnp.zeros(output.shape, dtype)

        def call() -> None:
            nonlocal result
            result = compiled(result, *arguments).block_until_ready()

        return Runner(call, lambda: np.copyto(output, np.asarray(result).view(output.dtype)))
