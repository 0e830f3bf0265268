"""Every private name of PyTorch that the package uses, but for those meant for subclasses."""

import functools
from collections.abc import Iterable, Sequence
from operator import or_
from typing import Any

import torch
from torch import _C, Tensor, distributions
from torch._functorch.utils import enable_single_level_autograd_function
from torch.autograd import forward_ad
from torch.autograd.function import _SingleLevelFunction

# Like a native operator's derivative, such a Function serves one level of torch.func at a time.
SingleLevelFunction = _SingleLevelFunction
single_level_functions = enable_single_level_autograd_function

# Unlike bool(tensor.all()), this works under vmap.
is_all_true = torch._is_all_true
is_transforming = _C._are_functorch_transforms_active
without_subclasses = _C.DisableTorchFunctionSubclass


def _keys(*names: str) -> Any:
    return functools.reduce(or_, (_C.DispatchKeySet(getattr(_C.DispatchKey, n)) for n in names))


_PLAIN_TENSORS = [
    _keys(device, "ADInplaceOrView", f"Autograd{device}", f"Autocast{device}")
    for device in ("CPU", "CUDA")
]
_PLAIN_THREAD = _keys("BackendSelect", "ADInplaceOrView")
BELOW_AUTOGRAD = _C._after_autograd_keyset


def are_plain(tensors: Sequence[Tensor | None]) -> bool:
    """Ordinary CPU or CUDA tensors, under no mode, transform or tracer."""
    if _C._has_torch_function(tensors) or _C._dispatch_tls_local_include_set() != _PLAIN_THREAD:
        return False
    for tensor in tensors:
        if tensor is not None and _C._dispatch_keys(tensor) not in _PLAIN_TENSORS:
            return False
    return True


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
