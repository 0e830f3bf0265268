"""Where draws come from, their gradients, and the logs that they keep."""

import gc
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from torch.testing import assert_close

import specgrad
from families import ALL, LOG_FORMS, PLAIN, UNIVARIATE, each, from_logs, ours, parameters
from specgrad.torch import Beta, Dirichlet, Gamma, LogGamma, _kept_logs

LOG_FORM_OF = {plain: form for form, plain in LOG_FORMS.items()}


def sparse(name, dtype=torch.float32):
    """Most draws are clamped."""
    shapes = [p.detach().fill_(1e-3).requires_grad_() for p in parameters(name, dtype)]
    return [shapes[0], parameters(name, dtype)[1]] if "Gamma" in name else shapes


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


@each(ALL)
def test_a_second_derivative_of_a_draw_raises(name):
    arguments = parameters(name)
    x = ours(name, *arguments).rsample()
    (first,) = torch.autograd.grad(x.square().sum(), arguments[0], create_graph=True)
    with pytest.raises(NotImplementedError, match="derivative of specgrad::"):
        first.sum().backward()


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float32, torch.float64])
@each(PLAIN)
def test_sparse_samples_lie_inside_the_support(name, dtype):
    distribution = ours(name, *sparse(name, dtype))
    x = distribution.sample((100,))
    assert distribution.support.check(x).all()
    assert x.min() >= torch.finfo(dtype).tiny
    assert name != "Beta" or x.max() < 1


@pytest.mark.parametrize("rate", [1e-30, 1e30])
def test_a_gamma_sample_is_clamped_after_it_is_scaled(rate):
    x, logs = (family(0.01, rate).sample((1000,), seed=1) for family in (Gamma, LogGamma))
    assert_close(x, logs.exp().clamp(min=2.0**-100), rtol=2e-5, atol=0)


@each(PLAIN)
def test_a_callers_own_log_of_a_clamped_sample_has_the_exact_gradient(name):
    arguments, weights = sparse(name), torch.rand(20, 1, 1, *[4] * (name == "Dirichlet"))
    x = ours(name, *arguments).rsample((20,), seed=1)
    logs = ours(LOG_FORM_OF[name], *arguments).rsample((20,), seed=1)
    own = x.log() - (-x).log1p() if name == "Beta" else x.log()
    assert (own - logs).abs().max() > 100
    gradients = [torch.autograd.grad((y * weights).sum(), arguments) for y in (own, logs)]
    assert_close(*gradients, rtol=1e-4, atol=0)


def plain_log_prob(name, arguments, logs):
    """From the log form's density, in f64."""
    logs = logs.double()
    density = ours(LOG_FORM_OF[name], *(p.double() for p in arguments), validate_args=False)
    if name == "Beta":
        return density.log_prob(logs) - (-logs.abs() - 2 * (-logs.abs()).exp().log1p())
    return density.log_prob(logs) - (logs.sum(-1) if name == "Dirichlet" else logs)


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float32])
@each(PLAIN)
def test_a_priors_log_prob_uses_the_logs(name, dtype):
    guide, prior = sparse(name, dtype), parameters(name, dtype)
    x = ours(name, *guide).rsample((20,), seed=1)
    logs = ours(LOG_FORM_OF[name], *(p.float() for p in guide)).rsample((20,), seed=1)
    results = [
        [log_prob, *torch.autograd.grad(log_prob.sum(), guide + prior)]
        for log_prob in (ours(name, *prior).log_prob(x), plain_log_prob(name, prior, logs))
    ]
    assert_close(*results, check_dtype=False, rtol=max(1e-4, 4 * torch.finfo(dtype).eps), atol=1e-3)


def test_the_logs_do_not_change_with_the_rate_they_were_drawn_at():
    rate = torch.tensor(2.0)
    x = Gamma(1e-3, rate).sample((20,))
    before = Gamma(2.0, 1.0).log_prob(x)
    rate.mul_(100)
    assert torch.equal(Gamma(2.0, 1.0).log_prob(x), before)


def test_logs_serve_a_prior_of_another_family():
    x = Beta(1e-3, 1.0).sample((50,), seed=1)
    logs = torch.nn.functional.logsigmoid(ours("LogitBeta", 1e-3, 1.0).sample((50,), seed=1))
    assert_close(Gamma(2.0, 1.0).log_prob(x), logs - logs.exp())

    pairs = Dirichlet(torch.tensor([1e-3, 1e-3]))
    x = pairs.sample((50,))
    assert_close(
        Beta(1e-3, 1e-3).log_prob(x).gather(-1, x.argmin(-1, True))[:, 0], pairs.log_prob(x)
    )


@each(PLAIN)
def test_gradients_still_pass_through_a_sample_with_logs(name):
    guide, prior = parameters(name), parameters(name)
    for x in ours(name, *guide).rsample(), ours(name, *guide).sample().requires_grad_():
        results = []
        for value in x, x.detach().requires_grad_():
            log_prob = ours(name, *prior).log_prob(value).sum()
            (score,) = torch.autograd.grad(log_prob, value, create_graph=True)
            results.append([score, *torch.autograd.grad(score.sin().sum(), [value, *prior])])
        assert_close(*results)


def assign_data(x):
    x.data = torch.full_like(x, 0.25)


@pytest.mark.parametrize("mode", [torch.enable_grad, torch.no_grad, torch.inference_mode])
@pytest.mark.parametrize(
    "modify", [lambda x: x.fill_(0.25), lambda x: x[...].detach().fill_(0.25), assign_data]
)
@each(PLAIN)
def test_a_modified_sample_loses_its_logs(name, modify, mode):
    with mode():
        distribution = ours(name, *sparse(name))
        x = distribution.rsample((20,))
        assert (distribution.log_prob(x) - distribution.log_prob(x.clone())).max() > 100
        modify(x)
        assert torch.equal(distribution.log_prob(x), distribution.log_prob(x.clone()))


def test_a_sample_modified_under_vmap_loses_its_logs():
    def gaps(a):
        x = Gamma(a, 1.0).rsample((20,))
        before = Gamma(a, 1.0).log_prob(x) - Gamma(a, 1.0).log_prob(x.clone())
        x.add_(1)
        return before, Gamma(a, 1.0).log_prob(x) - Gamma(a, 1.0).log_prob(x.clone())

    before, after = torch.vmap(gaps, randomness="different")(torch.full((3,), 1e-3))
    assert before.max() > 100
    assert after.count_nonzero() == 0


def test_as_in_pytorch_a_gamma_sample_may_be_modified_before_backward():
    rate = torch.tensor(2.0, requires_grad=True)
    x = Gamma(3.0, rate).rsample().mul_(2)
    assert_close(torch.autograd.grad(x, rate)[0], -x / rate)


@each(PLAIN)
def test_logs_are_freed_with_their_sample(name):
    gc.collect()
    before = len(_kept_logs._entries)
    x = ours(name, *parameters(name)).rsample()
    assert len(_kept_logs._entries) == before + 1
    del x
    assert len(_kept_logs._entries) == before


@each(LOG_FORMS)
def test_log_forms_survive_slicing_and_f16(name):
    arguments = sparse(name, torch.float16)
    logs = ours(name, *arguments).sample((50,))[::2].clone()
    assert from_logs(name, logs.float()).min() == 0
    wide = ours(name, *(p.float() for p in arguments), validate_args=False).log_prob(logs.float())
    assert wide.isfinite().all()
    assert torch.equal(ours(name, *arguments).log_prob(logs), wide.half())
