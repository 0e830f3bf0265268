"""A traced graph holds nothing of its example: no draw, no logs and no size."""

import pytest
import torch
from torch.fx.experimental.proxy_tensor import make_fx
from torch.testing import assert_close

from families import ALL, PLAIN, each, ours, parameters, sparse
from specgrad.torch import GRUCell, functional, special

pytestmark = pytest.mark.filterwarnings("ignore::torch.jit.TracerWarning")

TRACERS = {
    "jit": lambda function, *example: torch.jit.trace(function, example, check_trace=False),
    "make_fx": lambda function, *example: make_fx(function)(*example),
    "before dispatch": lambda function, *example: make_fx(function, pre_dispatch=True)(*example),
}
WITHOUT_DATA = {
    mode: lambda function, *example, mode=mode: make_fx(function, tracing_mode=mode)(*example)
    for mode in ("fake", "symbolic")
}


def unchecked(name, *arguments):
    return ours(name, *arguments, validate_args=False)


def seeded_with_gradients(function, arguments):
    torch.manual_seed(4)
    result = function(*arguments)
    return [result, *torch.autograd.grad(result.sum(), arguments)]


@pytest.mark.parametrize("tracer", [*TRACERS, *WITHOUT_DATA])
@each(ALL)
def test_a_traced_sampled_kl_is_the_eager_one(name, tracer):
    def ratio(*arguments):
        guide, prior = unchecked(name, *arguments), unchecked(name, *(2 * p for p in arguments))
        x = guide.rsample((5,))[1:]
        return guide.log_prob(x) - prior.log_prob(x)

    traced = {**TRACERS, **WITHOUT_DATA}[tracer](ratio, *parameters(name, torch.float32))
    arguments = sparse(name, shape=0.01)
    results = [seeded_with_gradients(function, arguments) for function in (traced, ratio)]
    assert_close(*results, rtol=1e-3, atol=1e-2)
    assert (traced(*arguments) != traced(*arguments)).all()


@pytest.mark.parametrize("tracer", TRACERS)
@each(PLAIN)
def test_an_examples_logs_stay_out_of_the_graph(name, tracer):
    distribution = unchecked(name, *(p.detach() for p in sparse(name)))
    traced = TRACERS[tracer](lambda x: distribution.log_prob(x), distribution.rsample((3,)))
    for x in distribution.sample((3,)), unchecked(name, *parameters(name)).sample((3,)).float():
        assert_close(traced(x), distribution.log_prob(x))


@pytest.mark.parametrize("tracer", ["jit", "symbolic", "compile"])
@each(ALL)
def test_a_traced_draw_follows_the_size_of_its_parameters(name, tracer):
    def draw(a):
        return unchecked(name, *[a] * (2 - ("Dirichlet" in name))).rsample((2,), seed=1)

    example = torch.rand(3, 4)
    if tracer == "compile":
        torch.compiler.reset()
        traced = torch.compile(draw, fullgraph=True, dynamic=True, backend="aot_eager")
        traced(example)
    elif tracer == "symbolic":
        traced = make_fx(draw, tracing_mode="symbolic")(example)
    else:
        traced = TRACERS[tracer](draw, example)
    a = torch.rand(5, 7)
    with torch.compiler.set_stance("fail_on_recompile"):
        assert torch.equal(traced(a), draw(a))


@pytest.mark.parametrize("tracer", TRACERS)
def test_a_traced_backward_is_right_where_its_example_was_not_masked(tracer):
    cell = GRUCell(2, 2).requires_grad_(False)

    def gradient(x):
        y = functional.sqrt(x) + special.betaln(x, x + 1) + functional.glu(cell(x.nan_to_num()))
        return torch.autograd.grad(torch.where(x > 0, y, 0).sum(), x)[0]

    traced = TRACERS[tracer](gradient, torch.ones(2, requires_grad=True))
    x = torch.tensor([0.0, 2.0], requires_grad=True)
    assert_close(traced(x), gradient(x))
