"""A sample and its views keep their logs, and where those are lost a warning says so."""

import gc
import warnings
import weakref

import pytest
import torch
from torch.distributions import Categorical, MixtureSameFamily
from torch.testing import assert_close
from torch.utils.checkpoint import checkpoint

from families import DTYPES, LOG_FORM_OF, PLAIN, each, ours, parameters, sparse
from specgrad.torch import Beta, Dirichlet, Gamma, _kept_logs


def wide(tensor):
    return tensor if tensor.itemsize > 2 else tensor.float()


def plain_log_prob(name, arguments, logs):
    """From the log form's density, in f64."""
    logs = logs.double()
    density = ours(LOG_FORM_OF[name], *(p.double() for p in arguments), validate_args=False)
    if name == "Beta":
        return density.log_prob(logs) - (-logs.abs() - 2 * (-logs.abs()).exp().log1p())
    return density.log_prob(logs) - (logs.sum(-1) if name == "Dirichlet" else logs)


@pytest.mark.parametrize("dtype", DTYPES)
@each(PLAIN)
def test_a_priors_log_prob_uses_the_logs(name, dtype):
    guide, prior = (
        sparse(name, dtype, 0.05 if dtype == torch.float16 else 1e-3),
        parameters(name, dtype),
    )
    x = ours(name, *guide).rsample((20,), seed=1)
    logs = ours(LOG_FORM_OF[name], *map(wide, guide)).rsample((20,), seed=1)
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
        for value in x, x.detach().clone().requires_grad_():
            log_prob = ours(name, *prior).log_prob(value).sum()
            (score,) = torch.autograd.grad(log_prob, value, create_graph=True)
            results.append([score, *torch.autograd.grad(score.sin().sum(), [value, *prior])])
        assert_close(*results)


def assign_data(x):
    x.data = torch.full_like(x, 0.25)


@pytest.mark.filterwarnings("ignore:A value lies")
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


@pytest.mark.filterwarnings("ignore:A value lies")
def test_a_sample_modified_under_vmap_loses_its_logs():
    def gaps(a):
        x = Gamma(a, 1.0).rsample((20,))
        before = Gamma(a, 1.0).log_prob(x) - Gamma(a, 1.0).log_prob(x.clone())
        x.add_(1)
        return before, Gamma(a, 1.0).log_prob(x) - Gamma(a, 1.0).log_prob(x.clone())

    before, after = torch.vmap(gaps, randomness="different")(torch.full((3,), 1e-3))
    assert before.max() > 100
    assert after.count_nonzero() == 0


class Subclass(torch.Tensor):
    pass


def hooked(x):
    module = torch.nn.Identity()
    module.register_full_backward_hook(lambda *_: None)
    return module(x)


VIEWS = {
    "reshaped": lambda x: x.view(4, 5, *x.shape[1:]).transpose(0, 1),
    "sliced": lambda x: x[3:17:2],
    "one": lambda x: x[7],
    "split": lambda x: x.chunk(2)[1],
    "expanded": lambda x: x[5:].expand(3, *x[5:].shape),
    "subclass": lambda x: x.as_subclass(Subclass)[1:],
    "hooked": hooked,
}


def log_ratio(name, guide, prior, x):
    return ours(name, *guide).log_prob(x) - ours(name, *prior).log_prob(x)


def with_gradients(ratio, guide):
    ratio = ratio.as_subclass(torch.Tensor)
    return [ratio, *torch.autograd.grad(ratio.mean(), guide)]


def assert_is_the_log_forms(name, dtype, ratio, view=lambda x: x, shape=0.02):
    """`ratio` takes the guide's and the prior's parameters, and a draw of the guide."""
    guide = sparse(name, dtype, shape)
    prior = [p.detach() * 2 for p in guide]
    x = ours(name, *guide).rsample((20,), seed=1)
    form = LOG_FORM_OF[name]
    logs = view(ours(form, *map(wide, guide)).rsample((20,), seed=1)).double()
    exact = [[p.double() for p in arguments] for arguments in (guide, prior)]
    densities = [ours(form, *p, validate_args=False).log_prob(logs) for p in exact]
    expected = with_gradients(densities[0] - densities[1], guide)
    got = ratio(guide, prior, view(x))
    got.mean().backward()
    slack = max(torch.finfo(dtype).eps, 1e-12) / shape
    assert_close(got.as_subclass(torch.Tensor).double(), expected[0], rtol=0, atol=30 * slack)
    for parameter, gradient in zip(guide, expected[1:], strict=True):
        assert_close(parameter.grad, gradient, rtol=0, atol=slack * gradient.abs().max().item())


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("view", VIEWS)
@each(PLAIN)
def test_a_sampled_kl_is_right_through_a_view(name, view, dtype):
    assert_is_the_log_forms(name, dtype, lambda *a: log_ratio(name, *a), VIEWS[view])


@pytest.mark.parametrize("reentrant", [False, True])
@each(PLAIN)
def test_a_sampled_kl_is_right_through_a_checkpoint(name, reentrant):
    def ratio(guide, prior, x):
        def inner(x, *guide):
            return log_ratio(name, guide, prior, x)

        return checkpoint(inner, x, *guide, use_reentrant=reentrant)

    assert_is_the_log_forms(name, torch.float32, ratio, shape=0.005)


def test_a_checkpoint_warns_that_16_bits_cannot_carry_the_gradient():
    guide = Beta(*sparse("Beta", torch.bfloat16))
    log_prob = checkpoint(Beta(2.0, 2.0).log_prob, guide.rsample((20,)), use_reentrant=True)
    with pytest.warns(RuntimeWarning, match="16 bits.*LogitBeta"):
        log_prob.sum().backward()


@each(PLAIN)
def test_a_mixture_uses_the_logs(name):
    guide = sparse(name)
    x = ours(name, *guide).rsample((20,))[:, 0, 0]
    twins = ours(name, *(p[0, :1].expand(2, *p.shape[2:]) if p.ndim > 1 else p[:1] for p in guide))
    mixture = MixtureSameFamily(Categorical(torch.ones(2)), twins)
    assert_close(mixture.log_prob(x), twins.log_prob(x.unsqueeze(1))[:, 0])
    assert mixture.log_prob(x).max() > 500


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float32])
@pytest.mark.parametrize("randomness", ["same", "different"])
@each(PLAIN)
def test_views_have_their_logs_under_vmap_of_grad(name, randomness, dtype):
    first, *others = (p.detach() for p in sparse(name, dtype, 0.02))

    def loss(first, family=name):
        guide = [first, *others] if family == name else [wide(p) for p in (first, *others)]
        x = ours(family, *guide).rsample((20,))[3::2]
        return log_ratio(family, guide, [p.detach() * 2 for p in guide], x).mean()

    results = []
    for family in name, LOG_FORM_OF[name]:
        torch.manual_seed(3)
        gradient = torch.func.grad(lambda first, family=family: loss(first, family))
        results.append(torch.vmap(gradient, randomness=randomness)(torch.stack([first, first * 2])))
    assert_close(*results, rtol=0.03, atol=0.2)


@pytest.mark.parametrize("dtype", DTYPES)
@each(["Gamma", "Beta"])
def test_forward_mode_uses_the_logs(name, dtype):
    def log_prob(a, b):
        return ours(name, 2.0, 3.0).log_prob(ours(name, a, b).rsample((20,), seed=1)[1:]).float()

    arguments = sparse(name, dtype, 0.1 if dtype == torch.float16 else 0.005)
    backward = torch.func.jacrev(log_prob, (0, 1))(*arguments)
    forward = torch.func.jacfwd(log_prob, (0, 1))(*arguments)
    assert_close(forward, backward, check_dtype=False, rtol=0.02, atol=0.01)


@each(PLAIN)
def test_a_detached_sample_has_logs_but_no_gradient(name):
    guide = sparse(name)
    x = ours(name, *guide).rsample((20,))
    prior = ours(name, *(p.detach() for p in guide))
    expected = prior.log_prob(x)
    with torch.no_grad():
        unrecorded = x[:]
    for detached in x.detach(), x.data, x.detach_():
        assert torch.equal(prior.log_prob(detached), expected)
        assert not prior.log_prob(detached).requires_grad
    assert torch.equal(prior.log_prob(unrecorded), expected)


def test_a_gradient_at_a_tiny_shape_reaches_the_logs():
    a = torch.full((50,), 1e-15, requires_grad=True)
    x, logs = (ours(name, a, 1.0).rsample(seed=1) for name in ("Gamma", "LogGamma"))
    gradients = [
        torch.autograd.grad(y.sum(), a) for y in (Gamma(3.0, 1.0).log_prob(x[:]), 2 * logs)
    ]
    assert_close(*gradients)


@pytest.mark.parametrize("tail", ["cdf", "log_cdf", "log_sf"])
@pytest.mark.parametrize("dtype", DTYPES)
@each(["Gamma", "Beta"])
def test_tails_use_the_logs(name, dtype, tail):
    """A draw's quantile stays as its shapes move."""
    arguments = sparse(name, dtype, 0.01 if dtype == torch.float16 else 1e-3)
    distribution, form = ours(name, *arguments), ours(LOG_FORM_OF[name], *map(wide, arguments))
    got, expected = (getattr(d, tail)(d.rsample((20,), seed=1)[1:]) for d in (distribution, form))
    slack = max(1e-4, torch.finfo(dtype).eps)
    assert_close(got, expected, check_dtype=False, rtol=slack, atol=1e-6)
    (gradient,) = torch.autograd.grad(got.mean(), arguments[0])
    assert (gradient * arguments[0]).abs().max() < 4 * slack


def test_a_sample_is_no_less_precise_than_its_copy():
    """At such a shape an f32 log is coarser than the whole distribution."""
    distribution = Gamma(1e12, 1.0)
    x = distribution.sample((1000,))
    assert_close(distribution.log_prob(x), distribution.log_prob(x.clone()), rtol=0, atol=1)
    assert_close(distribution.cdf(x), distribution.cdf(x.clone()), rtol=0, atol=0.1)


@pytest.mark.parametrize("write", [lambda x: x.data.fill_(0.25), lambda x: x.numpy().fill(0.25)])
@each(PLAIN)
def test_an_uncounted_write_is_noticed(name, write):
    distribution = ours(name, *sparse(name))
    x = distribution.sample((20,))
    write(x)
    assert_close(distribution.log_prob(x), distribution.log_prob(x.clone()))


LOSSES = {
    "copy": torch.clone,
    "arithmetic": lambda x: x * 1,
    "indexed": lambda x: x[torch.arange(10)],
    "stacked": lambda x: torch.cat([x, x]),
    "in place": lambda x: x.mul_(1),
}


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("lose", LOSSES)
@each(PLAIN)
def test_lost_logs_are_warned_of_on_validation(name, lose, dtype):
    arguments = sparse(name, dtype)
    x = LOSSES[lose](ours(name, *arguments).sample((20,)))
    for method in ["log_prob"] + ["cdf"] * (name != "Dirichlet"):
        with pytest.warns(RuntimeWarning, match=LOG_FORM_OF[name]):
            getattr(ours(name, *arguments), method)(x)
        getattr(ours(name, *arguments, validate_args=False), method)(x)


def test_a_widened_copy_is_warned_of_but_data_are_not():
    with pytest.warns(RuntimeWarning, match="LogitBeta"):
        Beta(2.0, 0.1).log_prob(Beta(2.0, 0.1).sample((100,)).double())
    with warnings.catch_warnings(record=True) as caught:
        Beta(2.0, 0.1).log_prob(torch.arange(257) / 256)
        Gamma(2.0, 0.1).log_prob(torch.tensor([0, 1e-38, 2.0**-14, 1, 65504]))
    assert not caught


@each(PLAIN)
def test_logs_are_freed_with_their_storage_and_the_graph_with_the_sample(name):
    gc.collect()
    before = len(_kept_logs._by_storage)
    arguments = parameters(name)
    x = ours(name, *arguments).rsample()
    detached, leaf = x.detach(), weakref.ref(arguments[0].untyped_storage())
    del x, arguments
    assert leaf() is None
    assert len(_kept_logs._by_storage) == before + 1
    del detached
    assert len(_kept_logs._by_storage) == before
