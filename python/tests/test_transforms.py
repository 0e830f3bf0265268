"""The operators under torch.compile, torch.func, meta tensors, threads and devices."""

import re
from pathlib import Path

import pytest
import torch
from torch.distributions import kl_divergence
from torch.fx.experimental.proxy_tensor import make_fx
from torch.testing import assert_close
from torch.utils.checkpoint import checkpoint

import specgrad
from families import ALL, PLAIN, each, ours, parameters
from specgrad.torch import GRU, Beta, Gamma, GRUCell, functional, special


def everything(name, *arguments):
    """The sample is copied, since compiled code has no kept logs to use."""
    distribution = ours(name, *arguments)
    x = distribution.rsample((2,), seed=3).clone()
    other = ours(name, *(p + 1 for p in arguments))
    result = other.log_prob(x) + distribution.entropy() + kl_divergence(distribution, other)
    return result if "Dirichlet" in name else result + other.log_sf(x) + other.icdf(0.3)


def activations(x, weight):
    y = functional.softplus(x, 2.0) + functional.elu(x * 1, inplace=True) + functional.sin(x)
    y = functional.prelu(y, weight) + functional.activation("swish", x, beta=2.0)
    return functional.glu(y) + special.gammaln(x[..., :2]) + special.betaln(2, x[..., :2].exp())


def with_gradients(function, *inputs):
    result = function(*inputs)
    variables = [x for x in inputs if isinstance(x, torch.Tensor)]
    return [result, *torch.autograd.grad(result.square().sum(), variables)]


def compiled(function, backend="aot_eager", **options):
    torch.compiler.reset()
    return torch.compile(function, fullgraph=True, backend=backend, **options)


@each(ALL)
def test_distributions_compile_to_one_graph(name):
    inputs = (name, *parameters(name))
    assert_close(with_gradients(compiled(everything), *inputs), with_gradients(everything, *inputs))


def test_activations_compile_with_dynamic_shapes():
    function = compiled(activations, dynamic=True)
    for rows in (2, 5):
        inputs = torch.randn(rows, 3, 4, requires_grad=True), torch.rand(3, requires_grad=True)
        assert_close(with_gradients(function, *inputs), with_gradients(activations, *inputs))


def test_a_new_seed_does_not_compile_again():
    def draw(a, seed):
        return Gamma(a, 1.0).rsample(seed=seed, offset=seed)

    function, a = compiled(draw), torch.ones(3)
    for seed in range(torch._dynamo.config.recompile_limit + 2):
        assert torch.equal(function(a, seed), draw(a, seed))


def test_the_gru_compiles_to_one_graph():
    gru = GRU(3, 4, bidirectional=True, activation="selu")
    x = torch.randn(2, 2, 3, requires_grad=True)
    traced = compiled(gru)
    assert_close(with_gradients(lambda x: traced(x)[0], x), with_gradients(lambda x: gru(x)[0], x))


def test_inductor_neither_merges_nor_replays_draws():
    def draws(a):
        return Gamma(a, 1.0).rsample(), Gamma(a, 1.0).rsample(), Beta(a, a).sample()

    function, a = compiled(draws, "inductor"), torch.full((100,), 2.0, requires_grad=True)
    torch.manual_seed(2)
    first, second = function(a), function(a)
    assert torch.cat([*first, *second]).unique().numel() == 600
    torch.manual_seed(2)
    assert_close(function(a), first, rtol=0, atol=0)

    (gradient,) = torch.autograd.grad(first[1].sum(), a)
    x = first[1].detach()
    (d_da,) = torch.autograd.grad(special.gammainc(a, x).sum(), a)
    assert_close(gradient, -d_da / Gamma(a, 1.0).log_prob(x).exp())


def test_a_checkpoint_draws_the_same_again():
    def loss(a):
        return Gamma(a, 1.0).rsample().square().sum()

    a, gradients = torch.rand(5, requires_grad=True), []
    for run in loss, lambda a: checkpoint(loss, a, use_reentrant=False):
        torch.manual_seed(2)
        gradients += torch.autograd.grad(run(a), a)
    assert torch.equal(*gradients)


@each(ALL)
def test_vmap_of_grad_is_a_loop(name):
    first, *others = parameters(name)
    batch = torch.stack([first, first + 1, first + 2], 1).detach()

    def loss(first):
        return everything(name, first, *others).sum()

    members = [member.requires_grad_() for member in batch.unbind(1)]
    expected = torch.stack([torch.autograd.grad(loss(member), member)[0] for member in members])
    assert_close(torch.vmap(torch.func.grad(loss), 1)(batch), expected)


@each(PLAIN)
def test_vmap_obeys_its_randomness(name):
    first, *others = parameters(name)

    def draws(randomness, in_dims):
        def draw(first, _):
            return ours(name, first, *others).rsample()

        batch = first if in_dims[0] is None else first.expand(2, *first.shape)
        return torch.vmap(draw, in_dims, randomness=randomness)(batch, torch.ones(2))

    for in_dims in (0, 0), (None, 0):
        assert torch.equal(*draws("same", in_dims))
        assert torch.ne(*draws("different", in_dims)).all()
        with pytest.raises(RuntimeError, match="randomness"):
            draws("error", in_dims)


def test_activations_and_the_cell_work_under_vmap_of_grad():
    cell = GRUCell(2, 3, activation="selu")

    def loss(x, weight):
        return cell(activations(x, weight)[0]).square().sum()

    x, weights = torch.randn(1, 3, 4), torch.rand(5, 3)
    gradient = torch.func.grad(loss, (0, 1))
    expected = [
        torch.stack(parts) for parts in zip(*(gradient(x, w) for w in weights), strict=True)
    ]
    assert_close(list(torch.vmap(gradient, (None, 0))(x, weights)), expected)


@pytest.mark.parametrize("outer", [torch.func.jacrev, torch.func.jacfwd])
@pytest.mark.parametrize("inner", [torch.func.jacrev, torch.func.jacfwd])
def test_nested_transforms_give_the_hessian(inner, outer):
    def loss(space, gamma):
        return lambda a: (gamma(a, a.flip(0)).log_prob(space.gelu(a))).sum()

    a = torch.tensor([0.7, 2.0], dtype=torch.float64)
    expected = torch.func.hessian(loss(torch.nn.functional, torch.distributions.Gamma))(a)
    assert_close(outer(inner(loss(functional, Gamma)))(a), expected)


@each(ALL)
def test_distributions_work_on_meta_tensors(name):
    real = parameters(name)
    meta = [p.detach().to("meta").requires_grad_() for p in real]
    results = [with_gradients(everything, name, *arguments) for arguments in (meta, real)]
    assert [(r.device.type, r.shape) for r in results[0]] == [("meta", r.shape) for r in results[1]]
    assert ours(name, *meta).rsample().is_meta


def test_layers_work_on_meta_tensors():
    x = torch.empty(5, 2, 4, device="meta", requires_grad=True)
    output, _ = GRU(2, 3, device="meta")(activations(x, torch.empty(2, device="meta")))
    assert output.shape == (5, 2, 3)
    assert torch.autograd.grad(output.sum(), x)[0].shape == x.shape


def test_tensors_on_two_devices_are_refused():
    with pytest.raises(ValueError, match="one device"):
        special.betaln(torch.ones(2), torch.ones(2, device="meta"))


def test_opcheck_passes():
    x = torch.rand(3, 2).t().requires_grad_()
    operators = torch.ops.specgrad
    torch.library.opcheck(operators.activation, (x, "elu", [2.0]))
    torch.library.opcheck(
        operators.gamma_draw, (x, x + 1, torch.ones(4, 2, 3), None, 1, 0, [], False, True)
    )


def test_a_stored_program_may_call_a_draw_with_its_size():
    a = torch.rand(3)
    _, x = torch.ops.specgrad.gamma_sample(a, a + 1, None, (4, 3), 1, 0, True)
    assert torch.equal(x, Gamma(a, a + 1).sample((4,), seed=1))


def test_a_stored_program_gets_gammas_logs_at_rate_1_and_their_gradient():
    a, rate = torch.rand(3, requires_grad=True), torch.full((3,), 5.0)
    (sized,) = torch.ops.specgrad.gamma_sample(a, rate, None, (3,), 1, 0, False)
    like = torch.ops.specgrad.gamma_draw(a, rate, rate, None, 1, 0, [], False, False)[0]
    results = [
        (logs, torch.autograd.grad(logs.sum(), a))
        for logs in (sized, like, ours("LogGamma", a, 1.0).rsample(seed=1))
    ]
    assert_close(results[:2], results[1:], rtol=0, atol=0)


def code_of(path):
    return re.sub(r'(?s)""".*?"""|specgrad\.torch', "", path.read_text())


def test_one_module_holds_pytorchs_private_names():
    private = re.compile(
        r"\b(torch|forward_ad|constraints|distributions)(\.\w+)*\._[A-Za-z]|\b_C\b"
    )
    sources = Path(specgrad.__file__).parent.rglob("*.py")
    texts = {path.name: code_of(path) for path in sources}
    assert [name for name, text in texts.items() if private.search(text)] == ["_internals.py"]


def test_a_mode_sees_the_operators():
    graph = make_fx(lambda x: functional.gelu(x))(torch.ones(2))
    assert torch.ops.specgrad.activation.default in [node.target for node in graph.graph.nodes]


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@each(ALL)
def test_cuda_follows_the_cpu_on_the_current_stream(name):
    arguments = parameters(name)
    with torch.cuda.stream(torch.cuda.Stream()):
        moved = [p.detach().cuda().requires_grad_() for p in arguments]
        results = [result.cpu() for result in with_gradients(everything, name, *moved)]
        distribution = ours(name, *moved)
        assert (distribution.sample() != distribution.sample()).all()
    assert_close(results, with_gradients(everything, name, *arguments))
