"""Every private name of PyTorch that the package uses, but for those meant for subclasses."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import torch
from torch import _C, Tensor, distributions
from torch._functorch.utils import enable_single_level_autograd_function
from torch.autograd import forward_ad
from torch.autograd.function import _SingleLevelFunction
from torch.compiler import is_dynamo_compiling

# Like a native operator's derivative, such a Function serves one level of torch.func at a time.
SingleLevelFunction = _SingleLevelFunction
single_level_functions = enable_single_level_autograd_function

# Unlike bool(tensor.all()), this works under vmap.
is_all_true = torch._is_all_true
is_transforming = _C._are_functorch_transforms_active
without_subclasses = _C.DisableTorchFunctionSubclass
any_requires_grad = _C._any_requires_grad
BELOW_AUTOGRAD = _C._after_autograd_keyset

_thread_keys = _C._dispatch_tls_local_include_set
_is_under_function_mode = _C._is_torch_function_mode_enabled
_IN_INFERENCE = _C.DispatchKeySet(_C.DispatchKey.BackendSelect).raw_repr()
_PLAIN_THREAD = _IN_INFERENCE | _C.DispatchKeySet(_C.DispatchKey.ADInplaceOrView).raw_repr()
_PLAIN_TYPES = (Tensor, torch.nn.Parameter)


def are_plain(tensors: Sequence[Tensor | None]) -> bool:
    """CPU or CUDA tensors whose memory holds their values, under no mode, transform or tracer.

    A tensor's dispatch keys would tell as much, but take three times as long to read.
    """
    if is_dynamo_compiling() or _is_under_function_mode() or forward_ad._current_level >= 0:
        return False
    keys = _thread_keys().raw_repr()
    if keys != _PLAIN_THREAD and (keys != _IN_INFERENCE or torch.is_grad_enabled()):
        return False
    try:
        for tensor in tensors:
            if tensor is not None and not (
                type(tensor) in _PLAIN_TYPES
                and (tensor.is_cpu or tensor.is_cuda)
                and not (tensor.is_nested or tensor.is_neg())
                # Without memory, as in a zero or functional tensor, an address is only an offset.
                and tensor.data_ptr() > 8 * tensor.storage_offset()
            ):
                return False
    except RuntimeError:  # sparse and batched tensors have no address at all
        return False
    return True


def plain_function(name: str, forward: Callable[..., Any], backward: Callable[..., Any]) -> Any:
    """The `apply` of an autograd.Function for plain tensors, whose node skips Python's wrappers."""
    methods = {"forward": staticmethod(forward), "backward": staticmethod(backward)}
    function: Any = type(name, (SingleLevelFunction,), methods)
    function._backward_cls.apply = lambda ctx, *grads: backward(ctx, *grads)
    return function.apply


def current_stream(device: int) -> int:
    """torch.cuda.current_stream would take longer than the rest of a call."""
    return _C._cuda_getCurrentRawStream(device)


def is_tracing() -> bool:
    """Whether a tensor from elsewhere would become a constant of a recorded graph."""
    proxies = _C._get_dispatch_mode(_C._TorchDispatchModeKey.PROXY)
    before_dispatch = _C._dispatch_tls_is_dispatch_key_included(_C.DispatchKey.PreDispatch)
    return proxies is not None or before_dispatch or _C._is_tracing()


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
