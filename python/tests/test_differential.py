"""Seeded programs on our classes and on PyTorch's: where its result is finite and accurate, ours
agrees. PyTorch's f64 stands for the truth, to the nine digits of its trigamma."""

import math

import pytest
import torch
from torch import distributions as td
from torch.testing import assert_close

from families import PLAIN, each, ours, theirs

BATCH = (4, 3)


def mixture(d):
    weights = torch.linspace(1, 2, BATCH[-1], dtype=d.mean.dtype).expand(BATCH)
    return td.MixtureSameFamily(td.Categorical(weights), d)


# Each gives a distribution, and how to take a value of the plain one to a value of it.
WRAPPERS = {
    "plain": (lambda d: d, lambda x: x),
    "expanded": (lambda d: d.expand((2, *BATCH)), lambda x: x.unsqueeze(1)),
    "independent": (lambda d: td.Independent(d, 1), lambda x: x),
    "mixture": (mixture, lambda x: x[:, :, 0]),
    "scaled": (lambda d: td.TransformedDistribution(d, td.AffineTransform(0, 4)), lambda x: 4 * x),
    "logged": (lambda d: td.TransformedDistribution(d, td.ExpTransform().inv), torch.log),
}


def random_parameters(name):
    """Some shapes are exactly 1 or 2, where a density's end is a special case."""
    shapes = [(*BATCH, 3)] if name == "Dirichlet" else [BATCH, BATCH[1:]]
    spread = [(torch.rand(shape) * 6 - 2).exp() for shape in shapes]
    return [torch.where(torch.rand(p.shape) < 0.3, torch.randint(1, 3, p.shape), p) for p in spread]


def random_values(name, parameters):
    """A fifth lie at an end of the support. Coarse ones sum exactly to 1, in f32 as in f64."""
    x = theirs(name, *parameters).sample((6,))
    is_end = torch.rand(6, *BATCH) < 0.2
    if name == "Dirichlet":
        x = (x * 2**20).floor() / 2**20
        x[..., 0] *= ~is_end
        x[..., -1] = 1 - x[..., :-1].sum(-1)
        return x
    ends = torch.randint(2 if name == "Beta" else 1, x.shape)
    return torch.where(is_end, ends, x.clamp(1e-6, 1 - 1e-6 if name == "Beta" else None))


def results(space, name, parameters, x, wrapper, mask, dtype):
    """A density, and two derivatives of a sum over those of its finite elements in `mask`."""
    leaves = [t.to(dtype).requires_grad_() for t in (*parameters, x)]
    wrap, convert = WRAPPERS[wrapper]
    log_prob = wrap(space(name, *leaves[:-1])).log_prob(convert(leaves[-1]))
    used = log_prob.isfinite() & mask.flatten()[: log_prob.numel()].view(log_prob.shape)
    first = torch.autograd.grad(torch.where(used, log_prob, 0).sum(), leaves, create_graph=True)
    second = torch.autograd.grad(first[0].sum(), leaves[:-1])
    return [result.double() for result in (log_prob, *first, *second)]


def agreements(got, peer, truth, slack):
    """How many elements could be compared."""
    scale = 1 + truth.abs()
    counts = truth.isfinite() & ((peer - truth).abs() <= slack * scale)
    assert_close((got / scale)[counts], (truth / scale)[counts], rtol=0, atol=4 * slack)
    return counts.sum().item()


@pytest.mark.parametrize(("dtype", "slack"), [(torch.float32, 2e-5), (torch.float64, 1e-9)])
@pytest.mark.parametrize("wrapper", WRAPPERS)
@each(PLAIN)
def test_densities_and_their_derivatives(name, wrapper, dtype, slack):
    compared = 0
    for seed in range(8):
        torch.manual_seed(seed)
        parameters = random_parameters(name)
        x = random_values(name, parameters)
        is_inside = (x > 0) & (x != 1)
        is_inside = is_inside.all(-1) if name == "Dirichlet" else is_inside
        if wrapper == "plain":
            mask = is_inside & (torch.rand(is_inside.shape) < 0.8)
        else:
            mask = torch.rand(2 * is_inside.numel()) < 0.8
        # At a shape of 1 the slope at an end is infinite, where PyTorch's xlogy gives 0.
        if wrapper != "plain":
            parameters = [p + (p == 1) for p in parameters]
        if wrapper == "logged":
            x = x.clamp(min=2.0**-30)
        runs = [(ours, dtype), (theirs, dtype), (theirs, torch.float64)]
        outcomes = [results(s, name, parameters, x, wrapper, mask, d) for s, d in runs]
        compared += sum(agreements(*three, slack) for three in zip(*outcomes, strict=True))
    assert compared > 500


@each(PLAIN)
def test_summaries_and_divergences(name):
    others = {
        "Gamma": [td.Normal(1.0, 2.0), td.Exponential(2.0), td.Gumbel(0.0, 1.0)],
        "Beta": [td.Normal(1.0, 2.0), td.Uniform(0.0, 1.0), td.Gamma(2.0, 3.0)],
        "Dirichlet": [],
    }[name]
    for seed in range(8):
        torch.manual_seed(seed)
        p, q = ([t.double().requires_grad_() for t in random_parameters(name)] for _ in "pq")
        outcomes = []
        for space in ours, theirs:
            d = space(name, *p)
            values = [d.mean, d.variance, d.stddev, d.entropy(), d.perplexity()]
            values += [td.kl_divergence(d, other) for other in (space(name, *q), *others)]
            gradients = [torch.autograd.grad(v.sum(), p, retain_graph=True) for v in values]
            outcomes.append([d.mode, values, gradients])
        assert_close(*outcomes, rtol=1e-7, atol=1e-7, equal_nan=True)


@pytest.mark.parametrize("wrapper", ["plain", "expanded", "independent", "scaled", "logged"])
@each(PLAIN)
def test_draws_and_their_gradients_have_pytorchs_means(name, wrapper):
    parameters = [(p + 0.5).double() for p in random_parameters(name)]
    means, variances = [], []
    for space in ours, theirs:
        leaves = [p.expand(4000, *BATCH, *p.shape[2:]).clone().requires_grad_() for p in parameters]
        d = space(name, *leaves)
        d = d.expand((2, 4000, *BATCH)) if wrapper == "expanded" else WRAPPERS[wrapper][0](d)
        x = d.rsample()
        loss = x.sin()[..., 0].sum() + d.log_prob(x).sum() / 10
        columns = [x[0] if wrapper == "expanded" else x, *torch.autograd.grad(loss, leaves)]
        columns = torch.cat([column.flatten(1) for column in columns], 1)
        means.append(columns.mean(0))
        variances.append(columns.var(0) / 4000)
    # PyTorch's pathwise gradients have about three digits.
    allowed = 5 * sum(variances).sqrt() + 1e-3 * means[1].abs() + 1e-12
    assert ((means[0] - means[1]).abs() <= allowed).all()


def test_gammas_cdf_through_a_transform():
    a, rate = (p.double() for p in random_parameters("Gamma"))
    x = torch.cat([theirs("Gamma", a, rate).sample((5,)), torch.zeros(1, *BATCH)])
    x[0, 0] = math.inf
    outcomes = []
    for space in ours, theirs:
        leaf = rate.clone().requires_grad_()
        cdf = WRAPPERS["scaled"][0](space("Gamma", a, leaf)).cdf(4 * x)
        outcomes.append([cdf, *torch.autograd.grad(cdf[1:-1].sum(), leaf)])
    assert outcomes[0][1].isfinite().all()
    for got, peer in zip(*outcomes, strict=True):
        agreements(got, peer, peer, 1e-8)
