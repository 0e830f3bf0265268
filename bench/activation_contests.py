"""Each activation at its default parameters, for libspecgrad and for PyTorch's own kernel."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor

from binding import Activation, Library
from contests import Contest, in_turn

aten = torch.ops.aten
SELU = (1.6732632423543772, 1.0507009873554805, 1)  # alpha, scale and input scale of aten.elu
EXPONENT = 2.7  # at the default, 1, PyTorch's pow only copies


def kernel(name: str, *arguments: object, **options: object) -> Callable[..., Tensor]:
    """PyTorch's `name`, given tensors first. It writes into a tensor, as the library does, so that
    neither side pays for allocation. A call through `aten` costs most, so that comes last."""
    function = next(getattr(h, name) for h in (torch._C._nn, torch, aten) if hasattr(h, name))
    return lambda *tensors, **out: function(*tensors, *arguments, **options, **out)


def log_sigmoid_forward(x: Tensor, out: Tensor, buffer: Tensor) -> Tensor:
    return aten.log_sigmoid_forward.output(x, output=out, buffer=buffer)[0]


def elu_backward(dy: Tensor, x: Tensor, grad_input: Tensor) -> Tensor:
    return aten.elu_backward.grad_input(dy, 1, 1, 1, False, x, grad_input=grad_input)


SAME_NAME = (
    "abs acos acosh asin asinh atan atanh ceil cos cosh elu exp expm1 floor gelu hardshrink "
    "hardsigmoid hardswish hardtanh leaky_relu log log10 log1p log2 logit mish reciprocal rsqrt "
    "sigmoid silu sin sinh softplus softshrink sqrt square tan tanh"
)

# name: kernel(x, out=y)
FORWARDS: dict[str, Callable[..., Tensor]] = {name: kernel(name) for name in SAME_NAME.split()} | {
    "celu": kernel("elu"),
    "gelu_tanh": kernel("gelu", approximate="tanh"),
    "identity": lambda x, out: out.copy_(x),
    "log_sigmoid": log_sigmoid_forward,
    "pow": kernel("pow", EXPONENT),
    "relu": kernel("clamp_min", 0),
    "relu6": kernel("hardtanh", 0, 6),
    "rint": kernel("round"),
    "selu": kernel("elu", *SELU),
    "swish": kernel("silu"),
    "threshold": kernel("threshold", 1, 0),
}

# name: (what the backward reads, kernel(dy, that, grad_input=dx))
BACKWARDS: dict[str, tuple[str, Callable[..., Tensor]]] = {
    "elu": ("x", elu_backward),
    "gelu": ("x", kernel("gelu_backward")),
    "gelu_tanh": ("x", kernel("gelu_backward", approximate="tanh")),
    "leaky_relu": ("x", kernel("leaky_relu_backward", 0.01, False)),
    "log_sigmoid": ("x", kernel("log_sigmoid_backward")),
    "relu": ("y", kernel("threshold_backward", 0)),
    "sigmoid": ("y", kernel("sigmoid_backward")),
    "silu": ("x", kernel("silu_backward")),
    "softplus": ("x", kernel("softplus_backward", 1, 20)),
    "tanh": ("y", kernel("tanh_backward")),
}


def descriptor(library: Library, name: str) -> Activation:
    act = library.activation(name)
    if name == "pow":
        act.param[0] = EXPONENT
    return act


def draw_in_domain(
    library: Library, name: str, shape: tuple[int, ...], dtype: torch.dtype
) -> Tensor:
    """Normal(0, 2), under the first of these folds that keeps every value in the domain."""
    x = 2 * torch.randn(shape, dtype=dtype)
    size = x.abs()
    for folded in (x, size, -size, size / (1 + size), 1 + size):
        y = torch.empty_like(x)
        library.bind("activation_forward", descriptor(library, name), folded, y)()
        if not y.isnan().any():
            return folded
    raise ValueError(f"no fold reaches the domain of {name}")


def activation_contests(
    library: Library, name: str, shape: tuple[int, ...], dtype: torch.dtype
) -> dict[str, Contest]:
    x, dy = draw_in_domain(library, name, shape, dtype), torch.randn(shape, dtype=dtype)
    y, dx, their_y, their_dx = (torch.empty_like(x) for _ in range(4))
    # PyTorch's log_sigmoid keeps a buffer between its passes.
    kept = {"buffer": torch.empty_like(x)} if name == "log_sigmoid" else {}
    act = descriptor(library, name)
    forward = library.bind("activation_forward", act, x, y)
    their_forward = partial(FORWARDS[name], x, out=their_y, **kept)
    contests = {"forward": Contest(forward, their_forward, y)}
    if name in BACKWARDS:
        reads, their_kernel = BACKWARDS[name]
        saved, their_saved = ((x, None), x) if reads == "x" else ((None, y), their_y)
        backward = library.bind("activation_backward", act, *saved, dy, dx)
        their_backward = partial(their_kernel, dy, their_saved, grad_input=their_dx, **kept)
        contests["forward + backward"] = Contest(
            in_turn(forward, backward), in_turn(their_forward, their_backward), dx
        )
    return contests


def bf16_against_f32(library: Library, name: str, shape: tuple[int, ...]) -> Contest:
    """The library on both sides: "ours" is f32, and "theirs" the same values in bf16."""
    narrow = draw_in_domain(library, name, shape, torch.bfloat16)
    wide, act = narrow.float(), descriptor(library, name)
    narrow_y, wide_y = torch.empty_like(narrow), torch.empty_like(wide)
    narrow_forward = library.bind("activation_forward", act, narrow, narrow_y)
    return Contest(
        library.bind("activation_forward", act, wide, wide_y),
        in_turn(narrow_forward, lambda: narrow_y),
        wide_y,
    )
