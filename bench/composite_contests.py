"""PReLU, a gated product and the GRU cell, beside PyTorch's operations under its autograd."""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import functional

from binding import Library
from contests import Contest, in_turn

LAYER_SHAPE = (1024, 1024)
BATCH, HIDDEN = 64, 512


def both_passes(
    label: str,
    ours: tuple[Callable[[], None], Callable[[], None]],
    results: tuple[Tensor, Tensor],
    theirs: Callable[..., Tensor],
    inputs: tuple[Tensor, ...],
    upstream: Tensor,
) -> dict[str, Contest]:
    """`results` are where ours put the output, and the leading columns of the first gradient."""
    variables = [tensor.detach().requires_grad_() for tensor in inputs]
    output, gradient = results

    def their_step() -> Tensor:
        return torch.autograd.grad(theirs(*variables), variables, upstream)[0][:, : output.shape[1]]

    shape = tuple(output.shape)
    return {
        f"{label} forward {shape}": Contest(ours[0], lambda: theirs(*inputs), output),
        f"{label} forward + backward {shape}": Contest(in_turn(*ours), their_step, gradient),
    }


def prelu(library: Library, dtype: torch.dtype) -> dict[str, Contest]:
    """One slope for each column."""
    x, dy = torch.randn(2, *LAYER_SHAPE, dtype=dtype)
    slope = torch.rand(LAYER_SHAPE[1], dtype=dtype)
    y, dx, dslope = map(torch.empty_like, (x, x, slope))
    ours = (
        library.bind("prelu_forward", x, slope, y),
        library.bind("prelu_backward", x, slope, dy, dx, dslope),
    )
    return both_passes("prelu", ours, (y, dx), functional.prelu, (x, slope), dy)


def swiglu(a: Tensor, b: Tensor) -> Tensor:
    return functional.silu(a) * b


def gated(library: Library, dtype: torch.dtype) -> dict[str, Contest]:
    a, b, dy, y, da, db = torch.randn(6, *LAYER_SHAPE, dtype=dtype)
    act = library.activation("silu")
    ours = (
        library.bind("gated_forward", act, a, b, y),
        library.bind("gated_backward", act, a, b, dy, da, db),
    )
    return both_passes("gated(silu)", ours, (y, da), swiglu, (a, b), dy)


def separate_gru_cell(input_gates: Tensor, hidden_gates: Tensor, h: Tensor) -> Tensor:
    input_r, input_z, input_n = input_gates.chunk(3, 1)
    hidden_r, hidden_z, hidden_n = hidden_gates.chunk(3, 1)
    r = (input_r + hidden_r).sigmoid_()
    z = (input_z + hidden_z).sigmoid_()
    n = (r * hidden_n).add_(input_n).tanh_()
    return (h - n).mul_(z).add_(n)


def gru_cell(library: Library, dtype: torch.dtype) -> dict[str, Contest]:
    """Without biases, which PyTorch adds in its matrix products."""
    input_gates, hidden_gates, dinput, dhidden = torch.randn(4, BATCH, 3 * HIDDEN, dtype=dtype)
    h, dh_next, h_next, dh = torch.randn(4, BATCH, HIDDEN, dtype=dtype)
    saved = (None, input_gates, hidden_gates, None, None, h)
    ours = (
        library.bind("gru_cell_forward", *saved, h_next),
        library.bind("gru_cell_backward", *saved, dh_next, dinput, dhidden, None, None, dh),
    )
    inputs, results = (input_gates, hidden_gates, h), (h_next, dinput[:, :HIDDEN])
    return both_passes("gru_cell", ours, results, separate_gru_cell, inputs, dh_next)


COMPOSITES = {"prelu": prelu, "gated": gated, "gru_cell": gru_cell}
