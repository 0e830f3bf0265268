import pickle

import pyro
import pytest
import torch
from pyro.infer import (
    SVI,
    JitTrace_ELBO,
    Trace_ELBO,
    TraceGraph_ELBO,
    TraceMeanField_ELBO,
    autoguide,
)
from torch.distributions import biject_to, constraints, kl_divergence
from torch.testing import assert_close

import sparse_dirichlet as example
import specgrad.pyro
from families import ALL, PLAIN, each, parameters
from specgrad.pyro import Dirichlet


@pytest.fixture(autouse=True)
def _fresh_parameters():
    pyro.clear_param_store()


@each(ALL)
def test_distributions_work_in_plates_and_guides(name):
    family, arguments = getattr(specgrad.pyro, name), parameters(name, torch.float32)
    prior = family(*(p.detach() for p in arguments))
    assert isinstance(
        prior, getattr(pyro.distributions, name, pyro.distributions.TorchDistribution)
    )
    assert type(pickle.loads(pickle.dumps(prior.expand((2, 3))))) is family
    shapes = {label: p.shape for label, p in zip(prior.arg_constraints, arguments, strict=True)}
    assert family.infer_shapes(**shapes) == (prior.batch_shape, prior.event_shape)

    def program(distribution):
        with pyro.plate("data", 5):
            return pyro.sample("x", distribution.to_event(2))

    def model():
        return program(prior)

    assert model().shape == (5, 2, 3, *prior.event_shape)
    for elbo in Trace_ELBO(), TraceMeanField_ELBO():
        assert elbo.loss(model, lambda: program(family(*arguments))) == 0
    assert TraceMeanField_ELBO().loss(model, lambda: program(family(*parameters(name)))) > 0
    assert Trace_ELBO().differentiable_loss(model, autoguide.AutoNormal(model)).isfinite()


@each(PLAIN)
def test_a_conjugate_update_keeps_the_class(name):
    arguments = [p + 1 for p in parameters(name)]
    ours, theirs = (
        getattr(space, name)(*arguments) for space in (specgrad.pyro, pyro.distributions)
    )
    (updated, normalizer), expected = ours.conjugate_update(theirs), theirs.conjugate_update(theirs)
    assert type(updated) is type(ours)
    assert_close((updated.mean, normalizer), (expected[0].mean, expected[1]))


def test_a_sparse_dirichlet_reaches_its_posterior():
    def model():
        x = pyro.sample("x", Dirichlet(example.PRIOR))
        pyro.factor("counts", (example.COUNTS * x.log()).sum(-1))

    def guide():
        pyro.sample("x", Dirichlet(pyro.param("log", torch.zeros(example.CATEGORIES)).exp()))

    decay = (example.LAST_RATE / example.FIRST_RATE) ** (1 / example.STEPS)
    adam = pyro.optim.ClippedAdam({"lr": example.FIRST_RATE, "lrd": decay, "clip_norm": 1e9})
    elbo = Trace_ELBO(example.DRAWS, max_plate_nesting=0, vectorize_particles=True)
    inference = SVI(model, guide, adam, elbo)
    for _ in range(example.STEPS):
        inference.step()
    assert example.distance(pyro.param("log").exp()) < 0.2


@each(PLAIN)
def test_a_conjugate_updates_normaliser_does_not_cancel(name):
    """In f64, Pyro's own has digits enough at these shapes."""
    shapes = [[(1e5 * (1 + p.detach() / 1e3)).float() for p in parameters(name)] for _ in "pq"]
    shapes = [[s.requires_grad_() for s in arguments] for arguments in shapes]
    results = []
    for space, dtype in (specgrad.pyro, torch.float32), (pyro.distributions, torch.float64):
        p, q = (getattr(space, name)(*(s.to(dtype) for s in arguments)) for arguments in shapes)
        log_z = p.conjugate_update(q)[1]
        results.append([log_z.float(), *torch.autograd.grad(log_z.sum(), shapes[0] + shapes[1])])
    assert_close(*results, rtol=1e-6, atol=1e-8)


@pytest.mark.parametrize("guide", [autoguide.AutoNormal, autoguide.AutoDiagonalNormal])
def test_an_autoguide_starts_finite_from_a_sparse_draw(guide):
    def model():
        pyro.sample("x", Dirichlet(torch.full((20,), 0.01)))

    for seed in range(40):
        pyro.clear_param_store()
        pyro.set_rng_seed(seed)
        fitted = guide(model, init_loc_fn=autoguide.init_to_sample)
        loss = Trace_ELBO().differentiable_loss(model, fitted)
        assert loss.isfinite()
        assert all(g.isfinite().all() for g in torch.autograd.grad(loss, list(fitted.parameters())))


def test_the_simplex_has_pytorchs_coordinates_and_the_true_density_in_them():
    alpha = torch.tensor([0.01, 0.02, 0.5, 0.01], dtype=torch.float64)
    ours, theirs = biject_to(Dirichlet(alpha).support), biject_to(constraints.simplex)
    z = torch.randn(5, 3, dtype=torch.float64, requires_grad=True)
    x = ours(z)
    assert_close(x, theirs(z))
    assert_close(ours.inv(x), z)
    assert_close(ours.log_abs_det_jacobian(z, x), theirs.log_abs_det_jacobian(z, x))
    assert torch.autograd.gradcheck(ours, z, check_forward_ad=True)

    # Far past the clamp, the log density falls as the first shape times the first coordinate.
    z = torch.tensor([-5000.0, 0, 0], dtype=torch.float64, requires_grad=True)
    x = ours(z)
    log_density = Dirichlet(alpha).log_prob(x) + ours.log_abs_det_jacobian(z, x)
    assert torch.autograd.grad(log_density, z)[0][0].item() == pytest.approx(0.01)


@pytest.mark.parametrize(
    "elbo", [TraceGraph_ELBO, lambda: JitTrace_ELBO(ignore_jit_warnings=True), Trace_ELBO]
)
@each(PLAIN)
def test_every_elbo_gives_the_kl_of_sparse_draws(name, elbo):
    family = getattr(specgrad.pyro, name)

    def distribution(shape, coin):
        pair = torch.stack([shape + 0 * coin, 0.5 + coin], -1)
        return family(*([pair] if name == "Dirichlet" else pair.unbind(-1)))

    def program(shape):
        with pyro.plate("draws", 100_000):
            coin = pyro.sample("coin", pyro.distributions.Bernoulli(0.5))
            pyro.sample("x", distribution(shape, coin))

    def model():
        program(torch.tensor(0.02))

    def guide():
        program(pyro.param("shape", torch.tensor(0.01)))

    objective = elbo()
    losses = [objective.loss_and_grads(model, guide) / 100_000 for _ in range(3)]
    shape, coins = torch.tensor(0.01, requires_grad=True), torch.tensor([0.0, 1.0])
    exact = kl_divergence(
        distribution(shape, coins), distribution(2 * shape.detach(), coins)
    ).mean()
    assert len(set(losses)) == 3
    assert sum(losses) / 3 == pytest.approx(exact.item(), rel=0.03)
    slope = pyro.param("shape").unconstrained().grad.item() / 300_000
    assert slope == pytest.approx(torch.autograd.grad(exact, shape)[0].item(), rel=0.03)


def test_masked_padding_adds_no_gradient():
    data, gradients = torch.tensor([0.3, 0.0, 0.6, 0.0]), []
    for space in specgrad.pyro, pyro.distributions:
        a = torch.tensor(3.0, requires_grad=True)
        masked = [family(a, 2.0).mask(data > 0) for family in (space.Gamma, space.Beta)]
        gradients += torch.autograd.grad(sum(d.log_prob(data).sum() for d in masked), a)
    assert_close(*gradients)
