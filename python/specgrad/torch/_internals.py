"""Every private name of PyTorch that the package uses, but for those meant for subclasses."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import torch
from torch import _C, Tensor, distributions
from torch._functorch.utils import enable_single_level_autograd_function
from torch.autograd import forward_ad
from torch.autograd.function import _SingleLevelFunction
from torch.compiler import is_dynamo_compiling
from torch.utils import _python_dispatch

from specgrad._native import are_plain_tensors

single_level_functions = enable_single_level_autograd_function

# Unlike bool(tensor.all()), this works under vmap.
is_all_true = torch._is_all_true
is_transforming = _C._are_functorch_transforms_active
without_subclasses = _C.DisableTorchFunctionSubclass
any_requires_grad = _C._any_requires_grad
BELOW_AUTOGRAD = _C._after_autograd_keyset

_is_under_function_mode = _C._is_torch_function_mode_enabled
_dispatch_mode_count = _C._len_torch_dispatch_stack
_is_jit_tracing = _C._is_tracing
_thread_has_key = _C._dispatch_tls_is_dispatch_key_included
_PRE_DISPATCH = _C.DispatchKey.PreDispatch


def is_plain_thread() -> bool:
    """Under no compiler, mode, transform or tracer.

    The thread's set of dispatch keys would tell as much, but to make that object would add a tenth
    to a small step.
    """
    return not (
        is_dynamo_compiling()
        or _is_under_function_mode()
        or forward_ad._current_level >= 0
        or _dispatch_mode_count()
        or is_transforming()
        or _is_jit_tracing()
        # A mode before dispatch is not counted. The flag is shared by all threads, but far quicker.
        or (_python_dispatch._is_in_torch_dispatch_mode and _thread_has_key(_PRE_DISPATCH))
        or (torch.is_inference_mode_enabled() and torch.is_grad_enabled())
    )


def are_plain(tensors: Sequence[Tensor | None]) -> bool:
    """Whether the dispatcher would have nothing to decide but for autograd."""
    return is_plain_thread() and are_plain_tensors(tensors)


def autograd_function(name: str, **methods: Callable[..., Any]) -> Any:
    """The `apply` of an autograd.Function, without the Python that wraps it and its backward.

    Like a native operator's derivative, it serves one level of torch.func at a time.
    """
    static = {label: staticmethod(method) for label, method in methods.items()}
    function: Any = type(name, (_SingleLevelFunction,), static)
    function._backward_cls.apply = methods["backward"]
    return function.apply


def current_stream(device: int) -> int:
    """torch.cuda.current_stream would take longer than the rest of a call."""
    return _C._cuda_getCurrentRawStream(device)


def is_tracing() -> bool:
    """Whether a tensor from elsewhere would become a constant of a recorded graph."""
    proxies = _C._get_dispatch_mode(_C._TorchDispatchModeKey.PROXY)
    return proxies is not None or _thread_has_key(_PRE_DISPATCH) or _is_jit_tracing()


def is_in_forward_mode() -> bool:
    return forward_ad._current_level >= 0


def forward_mode_enabled() -> Any:
    return forward_ad._set_fwd_grad_enabled(True)


def primal(tensor: Tensor) -> Tensor:
    return torch._unpack_dual(tensor, 0)[0]


def redispatch(operator: Any, keys: Any, arguments: Sequence[Any]) -> Any:
    with _C._AutoDispatchBelowAutograd():
        return operator.redispatch(keys, *arguments)


def version(tensor: Tensor) -> int:
    """How often it or a view of it has been modified in place."""
    return tensor._version


def viewed(tensor: Tensor) -> Tensor:
    """The tensor that autograd knows this one as a view of, or else itself."""
    return tensor if tensor._base is None else tensor._base


def cache_divergences(pairs: Iterable[tuple[type, type]]) -> None:
    for pair in pairs:
        distributions.kl._KL_MEMOIZE[pair] = distributions.kl._dispatch_kl(*pair)
