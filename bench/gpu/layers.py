"""Activations, dense and sliced, and what is built on them."""

from collections.abc import Callable, Iterator
from functools import partial

import torch
from torch import Tensor, empty_like
from torch.nn import functional

from gpu.row import NAMES, Row, c_call, normal

aten = torch.ops.aten
Peer = Callable[..., object]

# name: (forward(x), backward(dy, x)). Only the time counts, so x may stand in for the output.
ACTIVATIONS: dict[str, tuple[Peer, Peer]] = {
    "relu": (functional.relu, lambda dy, x: aten.threshold_backward(dy, x, 0)),
    "softplus": (functional.softplus, lambda dy, x: aten.softplus_backward(dy, x, 1, 20)),
    "log_sigmoid": (functional.logsigmoid, lambda dy, x: aten.log_sigmoid_backward(dy, x, x)),
    "sigmoid": (torch.sigmoid, aten.sigmoid_backward),
    "tanh": (torch.tanh, aten.tanh_backward),
    "gelu": (functional.gelu, aten.gelu_backward),
    "gelu_tanh": (
        partial(functional.gelu, approximate="tanh"),
        partial(aten.gelu_backward, approximate="tanh"),
    ),
    "silu": (functional.silu, aten.silu_backward),
    "mish": (functional.mish, aten.mish_backward),
    "elu": (functional.elu, lambda dy, x: aten.elu_backward(dy, 1, 1, 1, False, x)),
}


def activations(scale: int, dtype: torch.dtype) -> Iterator[Row]:
    x, dy = (normal(8 * scale, dtype=dtype) for _ in range(2))
    out = empty_like(x)
    for name, (forward, backward) in ACTIVATIONS.items():
        act = (name, ())
        yield Row(name, *c_call("activation_forward", act, x, out), forward, [x])
        ours = c_call("activation_backward", act, x, None, dy, out)
        yield Row(f"{name} backward", *ours, backward, [dy, x])


def gated(scale: int, dtype: torch.dtype) -> Iterator[Row]:
    a, b = normal(scale // 2048, 8192, dtype=dtype).chunk(2, 1)
    dy = normal(*a.shape, dtype=dtype)
    y, db = empty_like(dy), empty_like(dy)
    ours = c_call("activation_forward", ("silu", ()), a, y)
    yield Row("silu of half of each row", *ours, functional.silu, [a])
    for name in ("silu", "gelu"):
        act, (f, pull) = (name, ()), ACTIVATIONS[name]
        ours = c_call("gated_forward", act, a, b, y)
        yield Row(f"gated {name}", *ours, lambda a, b, f=f: f(a) * b, [a, b])
        yield Row(
            f"gated {name} backward",
            *c_call("gated_backward", act, a, b, dy, y, db),
            lambda a, b, dy, f=f, pull=pull: (pull(dy * b, a), dy * f(a)),
            [a, b, dy],
        )


def prelu_backward(x: Tensor, slope: Tensor, dy: Tensor) -> tuple[Tensor, Tensor]:
    dx, terms = aten._prelu_kernel_backward(dy, x, slope[None])
    return dx, terms.sum((0, 2, 3))


def prelu(scale: int, dtype: torch.dtype) -> Iterator[Row]:
    slope = normal(64, 1, 1, dtype=dtype)
    for order, form in (("NCHW", torch.contiguous_format), ("NHWC", torch.channels_last)):
        x = normal(max(1, scale >> 17), 64, 56, 56, dtype=dtype).contiguous(memory_format=form)
        dy, out = torch.randn_like(x), empty_like(x)
        ours = c_call("prelu_forward", (), x, slope, out)
        yield Row(f"prelu {order}", *ours, functional.prelu, [x, slope.flatten()])
        ours = c_call("prelu_backward", (), x, slope, dy, out, empty_like(slope))
        yield Row(f"prelu {order} backward", *ours, prelu_backward, [x, slope, dy])


def gru_cell(scale: int, dtype: torch.dtype) -> Iterator[Row]:
    """PyTorch has its fused cell only on GPUs."""
    gates = [normal(scale // 2048, 3072, dtype=dtype) for _ in range(2)]
    biases = [normal(3072, dtype=dtype) for _ in range(2)]
    h, dh = (normal(scale // 2048, 1024, dtype=dtype) for _ in range(2))
    cell = aten._thnn_fused_gru_cell if h.is_cuda else None
    ours = c_call("gru_cell_forward", ("tanh", ()), *gates, *biases, h, empty_like(h))
    yield Row("gru_cell", *ours, cell, [*gates, h, *biases])

    saved = cell(*gates, h, *biases)[1] if cell else h
    for label, sums in (("", False), (" with biases", True)):
        of_biases = [empty_like(bias) if sums else None for bias in biases]
        outputs = [*map(empty_like, gates), *of_biases, empty_like(h)]
        ours = c_call("gru_cell_backward", ("tanh", ()), *gates, *biases, h, dh, *outputs)
        peer = partial(aten._thnn_fused_gru_cell_backward, has_bias=sums) if cell else None
        yield Row(f"gru_cell backward{label}", *ours, peer, [dh, saved])


def rows(scale: int) -> Iterator[tuple[str, Row]]:
    for group in (activations, gated, prelu, gru_cell):
        for dtype in (torch.float32, torch.bfloat16):
            for row in group(scale, dtype):
                yield NAMES[dtype], row
