"""Eager kernels. They write into the output wherever PyTorch has such a form."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor
from torch.distributions.dirichlet import _Dirichlet_backward
from torch.nn import functional

from peers.operations import FROM_OUTPUT
from peers.task import Array, Runner, Task

aten = torch.ops.aten


def as_tensor(array: Array) -> Tensor:
    tensor = torch.as_tensor(array)
    return tensor.view(torch.bfloat16) if tensor.dtype == torch.uint16 else tensor


def kernel(name: str, *arguments: object, **options: object) -> Callable[..., object]:
    """PyTorch's `name`, given tensors first. A call through `aten` costs most, so it comes last."""
    function = next(getattr(h, name) for h in (torch._C._nn, torch, aten) if hasattr(h, name))
    return lambda *tensors, **out: function(*tensors, *arguments, **options, **out)


SAME_NAME = (
    "abs acos acosh asin asinh atan atanh ceil cos cosh digamma elu exp expm1 floor gelu "
    "hardshrink hardsigmoid hardswish hardtanh leaky_relu lgamma log log10 log1p log2 logit mish "
    "reciprocal rsqrt sigmoid silu sin sinh softplus softshrink sqrt square tan tanh"
)

# name: kernel(x, out=y)
FORWARDS: dict[str, Callable[..., object]] = {name: kernel(name) for name in SAME_NAME.split()} | {
    "gelu_tanh": kernel("gelu", approximate="tanh"),
    "log_sigmoid": lambda x, out, buffer: aten.log_sigmoid_forward.output(
        x, output=out, buffer=buffer
    ),
    "relu": kernel("clamp_min", 0),
}

# name: kernel(dy, x or y, grad_input=dx)
BACKWARDS: dict[str, Callable[..., object]] = {
    **{n: kernel(f"{n}_backward") for n in ("gelu", "log_sigmoid", "sigmoid", "silu", "tanh")},
    "elu": lambda dy, x, **out: aten.elu_backward.grad_input(dy, 1, 1, 1, False, x, **out),
    "gelu_tanh": kernel("gelu_backward", approximate="tanh"),
    "leaky_relu": kernel("leaky_relu_backward", 0.01, False),
    "relu": kernel("threshold_backward", 0),
    "softplus": kernel("softplus_backward", 1, 20),
}


def in_place(task: Task, inputs: list[Tensor], outputs: list[Tensor]) -> Runner:
    name, x, y = task.function, inputs[0], outputs[-1]
    kept = {"buffer": torch.empty_like(x)} if name == "log_sigmoid" else {}
    forward = partial(FORWARDS[name], x, out=y, **kept)
    if not task.is_step:
        return Runner(forward)
    saved = y if name in FROM_OUTPUT else x
    backward = partial(BACKWARDS[name], inputs[1], saved, grad_input=outputs[0], **kept)
    return Runner(lambda: (forward(), backward()))


def gru_cell(input_gates: Tensor, hidden_gates: Tensor, h: Tensor) -> Tensor:
    """Without biases, which PyTorch adds in its matrix products."""
    input_r, input_z, input_n = input_gates.chunk(3, 1)
    hidden_r, hidden_z, hidden_n = hidden_gates.chunk(3, 1)
    r = (input_r + hidden_r).sigmoid_()
    z = (input_z + hidden_z).sigmoid_()
    n = (r * hidden_n).add_(input_n).tanh_()
    return (h - n).mul_(z).add_(n)


COMPOSITES: dict[str, Callable[..., Tensor]] = {
    "prelu": functional.prelu,
    "gated": lambda a, b: functional.silu(a) * b,
    "gru_cell": gru_cell,
}


def allocating(task: Task, inputs: list[Tensor]) -> Callable[[], Tensor] | None:
    """PyTorch treats a Beta as a Dirichlet of two components."""
    match task.name, inputs:
        case "gamma_grad", [x, a]:
            return partial(torch._standard_gamma_grad, a.expand_as(x), x)
        case "dirichlet_grad", _:
            return partial(torch._dirichlet_grad, *torch.broadcast_tensors(*inputs))
        case "beta_grad", [x, a, b]:
            pair = torch.broadcast_tensors(torch.stack([x, 1 - x]), torch.stack([a, b]), a + b)
            return lambda: (torch._dirichlet_grad(*pair) * torch.stack([1 - x, -x]))[0]
        case "dirichlet_backward", _:
            return partial(_Dirichlet_backward, *inputs)
        case "gamma_sample", _:
            return partial(torch._standard_gamma, *inputs)
        case "beta_sample", _:
            shapes = torch.stack(inputs, -1)
            return lambda: torch._sample_dirichlet(shapes)[..., 0]
        case (("dirichlet_sample" | "dirichlet_sample_of_4"), _):
            return partial(torch._sample_dirichlet, *inputs)
    if (composite := COMPOSITES.get(task.function)) is None:
        return None
    if not task.is_step:
        return partial(composite, *inputs)
    variables = [tensor.requires_grad_() for tensor in inputs[:-1]]
    compared = -1 if composite is gru_cell else 0
    return lambda: torch.autograd.grad(composite(*variables), variables, inputs[-1])[compared]


def rsample(family: type[torch.distributions.Distribution], inputs: list[Array]) -> Runner:
    """A draw and its backward pass, from a distribution that is made in advance."""
    *parameters, upstream = map(as_tensor, inputs)
    distribution = family(*(parameter.requires_grad_() for parameter in parameters))
    return Runner(lambda: torch.autograd.grad(distribution.rsample(), parameters, upstream))


class Peer:
    def __init__(self, _option: str, threads: int) -> None:
        torch.set_num_threads(threads)
        self.version = f"{torch.__version__}, {torch.backends.cpu.get_cpu_capability()} kernels"

    def prepare(self, task: Task, inputs: list[Array], outputs: list[Array]) -> Runner | None:
        if task.operation.family and task.dtype == "bf16":
            return None
        if task.name.endswith(".rsample"):
            return rsample(getattr(torch.distributions, task.function), inputs)
        given, results = list(map(as_tensor, inputs)), list(map(as_tensor, outputs))
        if task.function in FORWARDS:
            return in_place(task, given, results)
        call = allocating(task, given)
        return Runner(call, lambda: results[0].copy_(call())) if call else None
