"""Where draws come from, and their gradients."""

import math
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from torch.testing import assert_close
from torch.utils._python_dispatch import TorchDispatchMode

import specgrad
from families import (
    ALL,
    DTYPES,
    LOG_FORM_OF,
    LOG_FORMS,
    PLAIN,
    UNIVARIATE,
    each,
    from_logs,
    ours,
    parameters,
    sparse,
)
from specgrad.torch import Beta, Dirichlet, Gamma, LogGamma


@each(ALL)
def test_draws_follow_pytorchs_generators(name):
    distribution = ours(name, *parameters(name))
    torch.manual_seed(5)
    first, second = distribution.sample(), distribution.sample()
    assert (first != second).all()

    state, stream = torch.get_rng_state(), torch.Generator().manual_seed(5)
    assert torch.equal(distribution.rsample(generator=stream), first)
    assert torch.equal(distribution.sample(generator=stream), second)
    distribution.sample(seed=1)
    assert torch.equal(torch.get_rng_state(), state)


def test_a_seed_gives_numpys_draws():
    a, options = torch.rand(50) + 0.1, {"seed": 2**64 - 1, "offset": 2**64 - 20}
    assert (Gamma(a, 1).sample(**options).numpy() == specgrad.gamma_sample(a, **options)).all()
    assert (Beta(a, 2).sample(**options).numpy() == specgrad.beta_sample(a, 2, **options)).all()
    assert (Dirichlet(a).sample(**options).numpy() == specgrad.dirichlet_sample(a, **options)).all()


@pytest.mark.parametrize(
    "options", [{"seed": -1}, {"offset": 2**64}, {"seed": 1, "generator": torch.Generator()}]
)
def test_bad_sources_are_refused(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        Gamma(1.0, 1.0).sample(**options)


def test_two_ranks_at_their_offsets_reproduce_one_process(tmp_path):
    script = Path(__file__).with_name("draw_shards.py")
    ranks = [subprocess.Popen([sys.executable, script, str(rank), tmp_path]) for rank in (0, 1)]
    try:
        assert [rank.wait(timeout=120) for rank in ranks] == [0, 0]
    finally:
        for rank in ranks:
            rank.kill()

    from draw_shards import draw

    assert_close(torch.load(tmp_path / "gathered"), draw(0, 1), rtol=0, atol=0)


@each(ALL)
def test_gradients_of_means_match_their_closed_forms(name):
    arguments = parameters(name)
    distribution = ours(name, *arguments)
    weights = torch.rand(distribution.mean.shape)
    sampled = torch.autograd.grad(
        (distribution.rsample((40000,)).mean(0) * weights).sum(), arguments
    )
    exact = torch.autograd.grad((ours(name, *arguments).mean * weights).sum(), arguments)
    assert_close(sampled, exact, rtol=0.03, atol=0.005)


@each(UNIVARIATE)
def test_forward_mode_agrees_with_backward(name):
    def draw(*arguments):
        return ours(name, *arguments).rsample((2,), seed=1)

    arguments = parameters(name)
    backward = torch.func.jacrev(draw, (0, 1))(*arguments)
    assert_close(torch.func.jacfwd(draw, (0, 1))(*arguments), backward)


@each(ALL)
def test_a_backward_overwrites_nothing_that_a_later_one_needs(name):
    arguments = parameters(name)
    x = ours(name, *arguments).rsample((2,))
    upstream = torch.rand(3, *x.shape)
    kept = upstream.clone()
    batched = torch.autograd.grad(x, arguments, upstream, retain_graph=True, is_grads_batched=True)
    for records in (False, True, False):
        in_turn = [
            torch.autograd.grad(x, arguments, row, retain_graph=True, create_graph=records)
            for row in upstream
        ]
        assert_close(batched, tuple(map(torch.stack, zip(*in_turn, strict=True))))
    assert torch.equal(upstream, kept)


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("wanted", [(0,), (1,), (0, 1)])
@each(UNIVARIATE)
def test_the_one_call_and_the_differentiable_backward_agree(name, wanted, dtype):
    shapes = torch.tensor([1e-30, 1e-14, 1e-3, 0.1, 3, 1e4], dtype=dtype).clamp(
        min=1e-4 * (dtype == torch.float16)
    )
    arguments = [shapes[:, None].repeat(200, 6), shapes.repeat(1200, 1)]
    leaves = [arguments[i].requires_grad_() for i in wanted]
    x = ours(name, *arguments).rsample(seed=1)
    upstream = torch.randint(-2, 3, x.shape).to(dtype)
    results = [
        torch.autograd.grad(x, leaves, upstream, retain_graph=True, create_graph=records)
        for records in (False, True)
    ]
    assert_close(*results, rtol=8 * torch.finfo(dtype).eps, atol=torch.finfo(dtype).tiny)


@pytest.mark.parametrize("poison", [0.0, -1.0, math.inf, math.nan, 1e-44])
@each(ALL)
def test_an_unused_draw_adds_nothing_and_a_used_bad_one_is_nan(name, poison):
    pairs = torch.tensor([[0.7, 2.0], [poison, 2.0], [-1.0, 2.0]], requires_grad=True)
    arguments = [pairs] if "Dirichlet" in name else pairs.unbind(-1)
    x = ours(name, *arguments, validate_args=False).rsample(seed=1).reshape(3, -1)
    (gradient,) = torch.autograd.grad(x[0, 0] + x[2, 0], pairs)
    assert gradient[0].isfinite().all()
    assert gradient[0].count_nonzero() == 2
    assert gradient[1].count_nonzero() == 0
    assert gradient[2, 0].isnan()


class Operations(TorchDispatchMode):
    """Records those that compute."""

    def __init__(self):
        super().__init__()
        self.seen = []

    def __torch_dispatch__(self, function, types, arguments=(), options=None):
        if not (function.is_view or "empty" in function.name()):
            self.seen.append(function.name())
        return function(*arguments, **(options or {}))


@each(ALL)
def test_a_draw_is_one_operation_each_way(name):
    arguments = [torch.ones(2, 3, requires_grad=True) for _ in parameters(name)]
    distribution, upstream = ours(name, *arguments), torch.ones(2, 3)
    with Operations() as operations:
        torch.autograd.grad(distribution.rsample(seed=1), arguments, upstream)
    family = name.removeprefix("Logit").removeprefix("Log").lower()
    assert operations.seen == [f"specgrad::{family}_draw", f"specgrad::{family}_pull_back"]


@pytest.mark.parametrize("dtype", DTYPES)
@each(PLAIN)
def test_sparse_samples_lie_inside_the_support(name, dtype):
    distribution = ours(name, *sparse(name, dtype))
    x = distribution.sample((100,))
    assert distribution.support.check(x).all()
    assert x.min() >= torch.finfo(dtype).tiny
    assert name != "Beta" or x.max() < 1


@pytest.mark.parametrize("rate", [1e-44, 1e-30, 0.5, 1e30])
def test_a_gamma_sample_is_clamped_after_it_is_scaled(rate):
    x, logs = (family(0.01, rate).sample((1000,), seed=1) for family in (Gamma, LogGamma))
    assert_close(x, logs.exp().clamp(2.0**-100, torch.finfo(x.dtype).max), rtol=2e-5, atol=0)


@each(PLAIN)
def test_a_callers_own_log_of_a_clamped_sample_has_the_exact_gradient(name):
    arguments, weights = sparse(name), torch.rand(20, 1, 1, *[4] * (name == "Dirichlet"))
    x = ours(name, *arguments).rsample((20,), seed=1)
    logs = ours(LOG_FORM_OF[name], *arguments).rsample((20,), seed=1)
    own, logs = x.log(), torch.nn.functional.logsigmoid(logs) if name == "Beta" else logs
    assert (own - logs).abs().max() > 100
    gradients = [torch.autograd.grad((y * weights).sum(), arguments) for y in (own, logs)]
    assert_close(*gradients, rtol=1e-4, atol=0)


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("shape", [1e-3, 0.1])
@pytest.mark.parametrize(
    ("name", "first"), [("Gamma", 0), ("Beta", 0), ("Beta", 1), ("Dirichlet", 0)]
)
def test_a_clamped_sample_has_the_slope_of_its_true_draw(name, first, shape, dtype):
    """So the gradient of any smooth function is unbiased."""
    pair = torch.tensor([shape, 1.0], dtype=dtype).roll(first).repeat(2000, 1).requires_grad_()

    def gradient(family, pair, plain):
        distribution = ours(family, *([pair] if name == "Dirichlet" else pair.unbind(-1)))
        x = plain(distribution.rsample(seed=1))
        return torch.autograd.grad(x[:, 0].sum() if name == "Dirichlet" else x.sum(), pair)[0]

    got = gradient(name, pair, lambda x: x)
    wide = pair if dtype == torch.float64 else pair.float()
    expected = gradient(LOG_FORM_OF[name], wide, lambda logs: from_logs(name, logs.double()))
    assert_close(got, expected.to(dtype), rtol=max(1e-5, 2 * torch.finfo(dtype).eps), atol=1e-6)


@pytest.mark.parametrize("dtype", DTYPES[1:])
@pytest.mark.parametrize("shape", [1e-12, 1e-13, 1e-14, 1e-16, 1e-20, 1e-30, 1e-38, 1e-40])
@each(PLAIN)
def test_the_floor_biases_nothing_at_tiny_shapes(name, shape, dtype):
    """No draw leaves the floor, so every true slope vanishes."""
    pair = torch.tensor([shape, 1.0], dtype=dtype).repeat(20000, 1).requires_grad_()
    x = ours(name, *([pair] if name == "Dirichlet" else pair.unbind(-1))).rsample()
    (gradient,) = torch.autograd.grad(x[:, 0].sum() if name == "Dirichlet" else x.sum(), pair)
    assert gradient.double().mean(0).abs().max() < 1e-4


def test_a_gamma_sample_clamped_at_the_top_has_its_true_slope():
    a = torch.full((100,), 1e3, dtype=torch.float16, requires_grad=True)
    x = Gamma(a, 2.0**-8).rsample()
    assert (x == 65504).all()
    assert torch.autograd.grad(x, a, torch.ones_like(x))[0].mean() == pytest.approx(256, rel=0.01)


def test_as_in_pytorch_a_gamma_sample_may_be_modified_before_backward():
    rate = torch.tensor(2.0, requires_grad=True)
    x = Gamma(3.0, rate).rsample().mul_(2)
    assert_close(torch.autograd.grad(x, rate)[0], -x / rate)


@each(LOG_FORMS)
def test_log_forms_survive_slicing_and_f16(name):
    arguments = sparse(name, torch.float16)
    logs = ours(name, *arguments).sample((50,))[::2].clone()
    assert from_logs(name, logs.float()).min() == 0
    wide = ours(name, *(p.float() for p in arguments), validate_args=False).log_prob(logs.float())
    assert wide.isfinite().all()
    assert torch.equal(ours(name, *arguments).log_prob(logs), wide.half())
