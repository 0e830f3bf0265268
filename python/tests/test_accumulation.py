"""The switch for f32 accumulation."""

import threading

import numpy as np
import pytest
import torch
from torch.distributions import kl_divergence
from torch.testing import assert_close

import specgrad
from families import PLAIN, each, ours, parameters

SHAPES = np.geomspace(1e-3, 1e4, 500, dtype=np.float32)


def is_on():
    exact = specgrad.gamma_grad(SHAPES.astype(float), SHAPES.astype(float))
    ulps = abs(specgrad.gamma_grad(SHAPES, SHAPES) - exact) / np.spacing(exact.astype(np.float32))
    assert ulps.max() <= 32
    return ulps.max() > 1


def test_a_with_statement_puts_the_setting_back():
    assert not is_on()
    with pytest.raises(KeyError), specgrad.accumulate_in_f32():
        assert is_on()
        with specgrad.accumulate_in_f32(False):
            assert not is_on()
        assert is_on()
        raise KeyError
    assert not is_on()


def test_a_call_sets_it_for_every_thread():
    seen = []
    specgrad.accumulate_in_f32()
    try:
        thread = threading.Thread(target=lambda: seen.append(is_on()))
        thread.start()
        thread.join()
    finally:
        specgrad.accumulate_in_f32(enabled=False)
    assert seen == [True]
    assert not is_on()


def results(name, own, others, x):
    q, p = ours(name, *own), ours(name, *others)
    values = [q.log_prob(x), q.entropy(), kl_divergence(q, p)]
    return [*values, *(g for value in values for g in torch.autograd.grad(value.sum(), own))]


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
@each(PLAIN)
def test_it_reaches_pytorchs_f32_calls_and_no_f64_one(name, dtype):
    own, others = parameters(name, dtype), parameters(name, dtype)
    arguments = name, own, others, ours(name, *own).sample((20,))
    usual = results(*arguments)
    with specgrad.accumulate_in_f32():
        narrow = results(*arguments)
    assert_close(narrow, usual, rtol=3e-5, atol=1e-4)
    assert all(map(torch.equal, narrow, usual)) == (dtype == torch.float64)


@each(PLAIN)
def test_sparse_draws_keep_unbiased_gradients(name):
    """That of E[log x] in its own shape a is trigamma(a), less that of the sum of the shapes."""
    a = torch.tensor(0.01, requires_grad=True)
    shapes = [torch.stack([a, torch.tensor(1.0)])] if name == "Dirichlet" else [a, 1.0]
    with specgrad.accumulate_in_f32():
        x = ours(name, *shapes).rsample((100_000,), seed=1)
        (x[:, 0] if name == "Dirichlet" else x).log().mean().backward()
    assert a.grad.item() == pytest.approx(10_001, rel=0.02)
