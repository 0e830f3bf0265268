"""Seeded fits and estimates in f32, in the cases that PyTorch's own classes get wrong."""

import pytest
import torch
from scipy import special

import sparse_dirichlet
from specgrad.torch import Beta, Gamma


def test_no_beta_draw_has_a_gradient_of_the_wrong_sign():
    a, b = (torch.full((1_000_000,), shape, requires_grad=True) for shape in (5.0, 1e5))
    Beta(a, b).rsample().sum().backward()
    assert a.grad.min() > 0
    assert b.grad.max() < 0


def test_the_gradient_of_the_mean_log_of_a_sparse_gamma_is_unbiased():
    a = torch.full((1_000_000,), 0.01, requires_grad=True)
    Gamma(a, 1.0).rsample().log().sum().backward()
    error = a.grad.double().mean() - float(special.polygamma(1, 0.01))
    standard_error = a.grad.std() / 1000
    assert error.abs() < 4 * standard_error < 0.005 * a.grad.mean()


@pytest.mark.parametrize("name", ["specgrad", "specgrad, log space"])
def test_a_sparse_dirichlet_reaches_its_posterior(name):
    assert sparse_dirichlet.distance(sparse_dirichlet.fit(sparse_dirichlet.ELBOS[name])[-1]) < 0.2


def test_copied_draws_miss_it_and_warn():
    with pytest.warns(RuntimeWarning, match="LogDirichlet"):
        history = sparse_dirichlet.fit(sparse_dirichlet.elbo_of_copies)
    assert sparse_dirichlet.distance(history[-1]) > 2


def test_the_example_draws_its_plot(tmp_path):
    sparse_dirichlet.plot({"fit": [torch.ones(50), torch.rand(50)]}, tmp_path / "fit.png")
    assert (tmp_path / "fit.png").read_bytes().startswith(b"\x89PNG")


def test_a_half_censored_gamma_regression_recovers_its_shape():
    features = torch.stack([torch.ones(8000), torch.randn(8000)], 1)
    shape, weights = 2.5, torch.tensor([0.5, -0.7])
    times = torch.distributions.Gamma(shape, (features @ weights).exp()).sample()
    limit = times.median()
    is_censored, seen = times > limit, times.clamp(max=limit)

    estimate = torch.zeros(3, requires_grad=True)
    optimizer = torch.optim.LBFGS([estimate], max_iter=50, line_search_fn="strong_wolfe")

    def loss():
        optimizer.zero_grad()
        model = Gamma(estimate[0].exp(), (features @ estimate[1:]).exp())
        result = -torch.where(is_censored, model.log_sf(seen), model.log_prob(seen)).mean()
        result.backward()
        return result

    optimizer.step(loss)
    assert estimate[0].exp().item() == pytest.approx(shape, rel=0.05)
    assert estimate[1:].tolist() == pytest.approx(weights.tolist(), abs=0.07)
