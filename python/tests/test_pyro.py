import pickle

import pyro
import pytest
import torch
from pyro.infer import SVI, Trace_ELBO, TraceMeanField_ELBO, autoguide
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
