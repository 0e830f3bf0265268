"""`out=`, by PyTorch's rules."""

import torch
from torch import Tensor

from specgrad._native import MAX_DIMS
from specgrad.torch._internals import are_plain


def _is_dense(tensor: Tensor) -> bool:
    if tensor.is_contiguous():
        return True
    reach = sum((n - 1) * step for n, step in zip(tensor.shape, tensor.stride(), strict=True))
    return tensor.numel() == reach + 1


def _overlap_in_part(a: Tensor, b: Tensor) -> bool:
    """Like PyTorch's test, this passes tensors that have gaps."""
    first, second = a.data_ptr(), b.data_ptr()
    if first >= second + b.nbytes or second >= first + a.nbytes:
        return False
    is_same = (first, a.nbytes, a.stride()) == (second, b.nbytes, b.stride())
    return not is_same and _is_dense(a) and _is_dense(b)


def can_overwrite(out: Tensor, x: Tensor) -> bool:
    """Whether an elementwise call on x can fill `out` itself, with nothing to record or refuse."""
    return (
        are_plain((out, x))
        and not (torch.is_grad_enabled() and (out.requires_grad or x.requires_grad))
        and (torch.is_inference_mode_enabled() or not out.is_inference())
        and (out.shape, out.dtype, out.device) == (x.shape, x.dtype, x.device)
        and out.ndim <= MAX_DIMS
        and out.data_ptr() % out.itemsize == 0
        and _is_dense(out)
        and (out is x or (_is_dense(x) and not _overlap_in_part(out, x)))
    )


def _check(out: Tensor, inputs: list[Tensor]) -> None:
    if not isinstance(out, Tensor):
        raise TypeError(f"out: must be a tensor, not {type(out).__name__}")
    if torch.is_grad_enabled() and any(tensor.requires_grad for tensor in (out, *inputs)):
        raise RuntimeError(
            "functions with out= don't support automatic differentiation, "
            "but one of the arguments requires grad"
        )
    if are_plain([out, *inputs]) and any(_overlap_in_part(out, input) for input in inputs):
        raise RuntimeError(
            "out: some of its elements and some of an input's refer to a single memory location"
        )


def delivered(result: Tensor, out: Tensor | None, *inputs: Tensor | float) -> Tensor:
    """The result, in `out` if that is given."""
    if out is None:
        return result
    _check(out, [input for input in inputs if isinstance(input, Tensor)])
    # Unlike copy_, a function of PyTorch's resizes `out`, and checks its dtype and its device.
    return torch.mul(result, 1, out=out)
