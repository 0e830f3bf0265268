"""Every call of the catalogue, with inputs that follow from its arguments' domains."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import torch
from torch import Tensor, distributions
from torch.distributions.dirichlet import _Dirichlet_backward

from gpu.row import NAMES, Row, c_call, normal
from inputs import Ranges, regimes_of
from specgrad import _native
from specgrad._catalogue import CALLS, Call

ROW_LENGTHS = (4, 50, 1000, 50_000)
RATES = (0.5, 2.0)
ON_ROWS = (_native.KIND_ROW_SINGLE, _native.KIND_ROW_GRADED, _native.KIND_ROW_DRAW)
GRADED = (_native.KIND_GRADED, _native.KIND_ROW_GRADED)
HESSIANS = (_native.KIND_HESSIAN, _native.KIND_ROW_HESSIAN)
# How these fare depends most on the regime. The rest are timed at everyday shapes.
IN_EVERY_REGIME = (_native.TOPIC_GRADIENT, _native.TOPIC_DRAW)
OPTIONS = {
    _native.OPTIONS_NONE: [],
    _native.OPTIONS_VARIATE: [_native.X],
    _native.OPTIONS_TAIL: [_native.CDF, _native.X],
    _native.OPTIONS_PLAIN_TAIL: [_native.CDF],
    _native.OPTIONS_GENERATOR: [1, 0, 0],
}


def beta_grad(x: Tensor, a: Tensor, b: Tensor) -> tuple[Tensor, Tensor]:
    return torch._dirichlet_grad(x, a, a + b), torch._dirichlet_grad(1 - x, b, a + b)


# Each takes the call's inputs, but always the draw itself in place of its log or logit.
PEERS: dict[str, Callable[..., object]] = {
    **dict.fromkeys(
        ("gamma_grad", "gamma_log_grad"), lambda x, a: torch._standard_gamma_grad(a, x)
    ),
    **dict.fromkeys(("beta_grad", "beta_logit_grad"), beta_grad),
    **dict.fromkeys(("dirichlet_backward", "dirichlet_log_backward"), _Dirichlet_backward),
    "dirichlet_grad": torch._dirichlet_grad,
    "lgamma": torch.lgamma,
    "digamma": torch.digamma,
    "trigamma": lambda x: x.polygamma(1),
    "tetragamma": lambda x: x.polygamma(2),
    "lbeta": lambda a, b: a.lgamma() + b.lgamma() - (a + b).lgamma(),
    "digamma_difference": lambda a, b: (a + b).digamma() - a.digamma(),
    "gamma_cdf": lambda x, a: torch.special.gammainc(a, x),
    "gamma_sample": torch._standard_gamma,
    "beta_sample": lambda a, b: torch._sample_dirichlet(torch.stack([a, b], -1)),
    "dirichlet_sample": torch._sample_dirichlet,
}


def peer_of(call: Call) -> Callable[..., object] | None:
    name = call.name
    family = getattr(distributions, name.partition("_")[0].title(), None)
    if name in PEERS or family is None:
        return PEERS.get(name)

    def make(*parameters: Tensor) -> distributions.Distribution:
        made: distributions.Distribution = family(*parameters, validate_args=False)
        return made

    half = len(call.inputs) // 2
    return {
        _native.TOPIC_DENSITY: lambda x, *rest: make(*rest).log_prob(x),
        _native.TOPIC_ENTROPY: lambda *given: make(*given).entropy(),
        _native.TOPIC_KL: lambda *both: distributions.kl_divergence(
            make(*both[:half]), make(*both[half:])
        ),
    }.get(call.topic)


def is_like_beta(call: Call) -> bool:
    return _native.DOMAIN_UNIT_DRAW in (call.support, *call.inputs.values())


def draw_inputs(call: Call, ranges: Ranges, shape: tuple[int, ...]) -> tuple[list[Tensor], Tensor]:
    """In f64. Also the first input as the call takes it, which may be a log or a logit."""

    def log_uniform(ends: tuple[float, float]) -> Tensor:
        return torch.empty(shape, dtype=torch.float64).uniform_(*map(math.log, ends)).exp_()

    shapes = [log_uniform(ranges[i % len(ranges)]) for i in range(max(2, len(call.inputs)))]
    first, second = (torch._standard_gamma(a).clamp_min(2.0**-126) for a in shapes[:2])
    draws = {
        _native.DOMAIN_POSITIVE_DRAW: first,
        _native.DOMAIN_UNIT_DRAW: (first / (first + second)).clamp(2.0**-126, 1 - 2.0**-24),
        _native.DOMAIN_SIMPLEX_DRAW: first / first.sum(-1, keepdim=True),
    }
    others = draws | {
        _native.DOMAIN_RATE: log_uniform(RATES),
        _native.DOMAIN_TOTAL: shapes[0] + shapes[1],
        _native.DOMAIN_UPSTREAM: normal(*shape, dtype=torch.float64),
    }
    domains = call.inputs.values()
    inputs = [others[domain] if domain in others else shapes.pop(0) for domain in domains]
    if call.topic != _native.TOPIC_LOG_GRADIENT:
        return inputs, inputs[0]
    return inputs, (first / second if is_like_beta(call) else inputs[0]).log()


def rows_of(
    call: Call, label: str, ranges: Ranges, shape: tuple[int, ...], dtype: torch.dtype
) -> Iterator[Row]:
    drawn, first = draw_inputs(call, ranges, shape)
    inputs = [tensor.to(dtype) for tensor in drawn]
    ours = partial(c_call, call.name, OPTIONS[call.options], first.to(dtype), *inputs[1:])
    outputs = [torch.empty_like(inputs[0]) for _ in call.outputs]
    peer, is_narrow = peer_of(call), dtype != torch.float64
    if call.kind not in GRADED:
        yield Row(label, *ours(*outputs), peer, inputs, has_accumulation=is_narrow)
        return

    value = outputs[0].new_empty(shape[:-1]) if call.kind in ON_ROWS else outputs[0]
    alone = ours(value, *[None] * len(outputs[1:]))
    yield Row(label, *alone, peer, inputs, has_accumulation=is_narrow)
    # PyTorch's CDFs have no derivative in a shape.
    peer = None if call.topic == _native.TOPIC_TAIL else peer
    whole = ours(value, *outputs[1:])
    yield Row(f"{label} with derivatives", *whole, peer, inputs, True, is_narrow)


def rows(scale: int, is_chosen: Callable[[str], bool]) -> Iterator[tuple[str, Row]]:
    for name, call in CALLS.items():
        if not is_chosen(name) or call.kind in HESSIANS:
            continue
        regimes = regimes_of("beta" if is_like_beta(call) else "gamma")
        cases: list[tuple[str, Ranges, tuple[int, ...]]] = [(name, regimes["everyday"], (scale,))]
        if call.kind in ON_ROWS:
            cases = [
                (f"{name} of {length}", regimes["everyday"], (max(1, scale // length), length))
                for length in ROW_LENGTHS
            ]
        elif call.topic in IN_EVERY_REGIME:
            cases = [(f"{name} {regime}", ranges, (scale,)) for regime, ranges in regimes.items()]
        for dtype in (torch.float32, torch.float64):
            for case in cases if dtype == torch.float32 else cases[:1]:
                for row in rows_of(call, *case, dtype):
                    yield NAMES[dtype], row
