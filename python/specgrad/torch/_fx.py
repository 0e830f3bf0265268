"""Lets torch.fx.symbolic_trace, whose proxies are not tensors, record a call as one node."""

from collections.abc import Callable
from typing import cast

from torch import Tensor, nn
from torch.fx import Proxy, Tracer


def node(function: Callable[..., Tensor], /, *args: object, **kwargs: object) -> Tensor:
    """Each function calls this itself: a decorator would slow every call, and fx cannot start a
    trace from one."""
    tracer = next(argument.tracer for argument in args if isinstance(argument, Proxy))
    return cast(Tensor, tracer.create_proxy("call_function", function, args, kwargs))


def is_training(module: nn.Module, input: Tensor | Proxy) -> bool:
    """A traced graph reads the flag as it runs, so that train() and eval() still apply."""
    if not (isinstance(input, Proxy) and isinstance(input.tracer, Tracer)):
        return module.training
    flag = f"{input.tracer.path_of_module(module)}.training".lstrip(".")
    return cast(bool, input.tracer.create_proxy("get_attr", flag, (), {}))
