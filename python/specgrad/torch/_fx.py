"""Lets torch.fx.symbolic_trace, whose proxies are not tensors, record a call as one node."""

import functools
from collections.abc import Callable
from typing import ParamSpec, TypeVar, cast

from torch import Tensor, nn
from torch.fx import Proxy, Tracer

_P = ParamSpec("_P")
_R = TypeVar("_R")


def leaf(function: Callable[_P, _R]) -> Callable[_P, _R]:
    def call(*args: _P.args, **kwargs: _P.kwargs) -> _R:
        for argument in (*args, *kwargs.values()) if kwargs else args:
            if isinstance(argument, Proxy):
                return cast(_R, argument.tracer.create_proxy("call_function", call, args, kwargs))
        return function(*args, **kwargs)

    # torch.compile allows each code object only a few compilations.
    call.__code__ = call.__code__.replace(co_name=function.__name__)
    return functools.wraps(function)(call)


def is_training(module: nn.Module, input: Tensor | Proxy) -> bool:
    """A traced graph reads the flag as it runs, so that train() and eval() still apply."""
    if not (isinstance(input, Proxy) and isinstance(input.tracer, Tracer)):
        return module.training
    flag = f"{input.tracer.path_of_module(module)}.training".lstrip(".")
    return cast(bool, input.tracer.create_proxy("get_attr", flag, (), {}))
