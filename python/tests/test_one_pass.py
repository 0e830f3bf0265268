"""A density's backward is one call, and agrees with the one that is composed of operators."""

import ctypes

import pytest
import torch
from torch.autograd import forward_ad
from torch.distributions import kl_divergence
from torch.testing import assert_close

from families import PLAIN, each, ours, parameters, sparse
from specgrad import _native
from specgrad._catalogue import CALLS
from specgrad._native import CDF, X
from specgrad.torch._call import call


def gradients(name, guide, prior, weights, **options):
    x = ours(name, *guide).rsample((40,), seed=1)
    log_prob = ours(name, *prior).log_prob(x)
    return [log_prob, *torch.autograd.grad(log_prob, [*guide, *prior], weights, **options)]


@pytest.mark.parametrize("weight", [1.0, 1e10])
@pytest.mark.parametrize("shape", [1e-6, 1e-2, 0.3, 300.0])
@each(PLAIN)
def test_the_backward_agrees_with_the_differentiable_one(name, shape, weight):
    """At the greater weight, the gradient at a clamp does not fit in x."""
    guide, prior = sparse(name, shape=shape), parameters(name, torch.float32)
    weights = weight * torch.rand(40, 2, 3)
    weights[::3] = 0
    direct = gradients(name, guide, prior, weights)
    composed = gradients(name, guide, prior, weights, create_graph=True)
    for got, want in zip(direct, composed, strict=True):
        assert_close(got, want, rtol=1e-4, atol=1e-5 * want.abs().max().item())


@each(PLAIN)
def test_the_value_agrees_with_the_one_through_logs_in_f64(name):
    x = ours(name, *sparse(name, shape=0.02)).sample((200,), seed=1)
    prior = ours(name, *parameters(name, torch.float32))
    with forward_ad.dual_level():
        composed = prior.log_prob(x)
    assert_close(prior.log_prob(x), composed, rtol=2e-6, atol=2e-6)


@each(PLAIN)
def test_the_logs_survive_hooks_that_copy_what_is_saved(name):
    guide, prior, weights = sparse(name), parameters(name, torch.float32), torch.ones(40, 2, 3)
    for create_graph in (False, True):
        want = gradients(name, guide, prior, weights, create_graph=create_graph)
        with torch.autograd.graph.saved_tensors_hooks(torch.clone, lambda saved: saved):
            got = gradients(name, guide, prior, weights, create_graph=create_graph)
        assert_close(got, want, rtol=0, atol=0)


@each(PLAIN)
def test_a_scored_sample_may_be_modified_before_the_backward(name):
    own = sparse(name, shape=0.05)
    q = ours(name, *own)
    x = q.sample((20,))
    want = torch.autograd.grad(q.log_prob(x).sum(), own)
    score = q.log_prob(x).sum()
    x.clamp_(0.1, 0.9)
    assert_close(torch.autograd.grad(score, own), want, rtol=0, atol=0)


@each(PLAIN)
def test_no_arithmetic_of_pytorchs_surrounds_the_calls(name):
    own = [torch.rand(5, 4).add_(0.5).requires_grad_() for _ in parameters(name)]
    q = ours(name, *own, validate_args=False)
    prior = ours(name, *(p.detach() + 1 for p in own), validate_args=False)
    upstream = torch.ones(q.batch_shape)
    for step in (lambda: q.log_prob(q.sample()), q.entropy, lambda: kl_divergence(q, prior)):
        with torch.profiler.profile() as profile:
            torch.autograd.grad(step(), own, upstream)
        ran = {event.name for event in profile.events()}
        assert "aten::new_empty" in ran
        assert not ran & {f"aten::{op}" for op in ("mul", "log", "where", "sum", "masked_fill_")}


def test_the_private_call_refuses_what_it_would_ignore():
    x, out = torch.ones(3), torch.empty(3)
    density, places = "gamma_log_prob_chained", [None, out, None, None]
    with pytest.raises(ValueError, match="kept_log: "):
        call(density, [X], [x.double(), x, x, None, x], [*places, None])
    with pytest.raises(ValueError, match="kept_log: "):
        call("gamma_entropy_chained", [], [x, x, None, x], places)
    with pytest.raises(ValueError, match="residual: "):
        call(density, [X], [x, x, x, None, None], [*places, torch.empty(3)])
    library = ctypes.CDLL(_native.__file__)
    library.sg_last_error.restype = ctypes.c_char_p
    for call_id in (0, 1 + list(CALLS).index("lgamma")):
        assert library.sg_impl_chained(None, call_id, CDF, X, (ctypes.c_void_p * 8)()) != 0
        assert library.sg_last_error().startswith(b"id: ")
