import copy
import math

import pytest
import torch
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence
from torch.testing import assert_close

from specgrad.torch import GRU, GRUCell


def pair(ours, theirs, *arguments, **options):
    modules = ours(*arguments, **options).double(), theirs(*arguments, **options).double()
    modules[0].load_state_dict(modules[1].state_dict())
    return modules


def assert_alike(modules, run, *inputs):
    """Outputs, and the gradients of the inputs and of every parameter."""
    results = []
    for module in modules:
        torch.manual_seed(2)
        outputs = run(module, *inputs)
        loss = sum(output.sin().sum() for output in outputs)
        results.append([*outputs, *torch.autograd.grad(loss, [*inputs, *module.parameters()])])
    assert_close(*results, rtol=1e-10, atol=1e-12)


def variable(*shape):
    return torch.randn(*shape, dtype=torch.float64, requires_grad=True)


@pytest.mark.parametrize("batch_first", [False, True])
@pytest.mark.parametrize("bidirectional", [False, True])
@pytest.mark.parametrize(
    ("layers", "bias", "dropout"), [(1, True, 0), (2, False, 0), (3, True, 0.4)]
)
def test_with_tanh_the_gru_is_pytorchs(layers, bias, dropout, bidirectional, batch_first):
    modules = pair(GRU, nn.GRU, 3, 4, layers, bias, batch_first, dropout, bidirectional)
    states = layers * (1 + bidirectional)
    x = variable(2, 5, 3) if batch_first else variable(5, 2, 3)
    assert_alike(modules, nn.Module.__call__, x)
    assert_alike(modules, nn.Module.__call__, x, variable(states, 2, 4))
    assert_alike(modules, nn.Module.__call__, variable(5, 3), variable(states, 4))
    assert_alike([module.eval() for module in modules], nn.Module.__call__, x)


@pytest.mark.parametrize("lengths", [[2, 5, 1, 4], [5, 5, 5, 5], [2, 5, 2, 5], [1, 1, 1, 1]])
def test_packed_sequences_are_run_as_pytorch_runs_them(lengths):
    def run(module, x, h):
        output, h_n = module(pack_padded_sequence(x, lengths, enforce_sorted=False), h)
        return nn.utils.rnn.pad_packed_sequence(output)[0], h_n

    modules = pair(GRU, nn.GRU, 3, 4, num_layers=2, bidirectional=True)
    assert_alike(modules, run, variable(5, 4, 3), variable(4, 4, 4))


@pytest.mark.parametrize("bias", [False, True])
@pytest.mark.parametrize("batch", [(), (2,)])
def test_with_tanh_the_cell_is_pytorchs(batch, bias):
    modules = pair(GRUCell, nn.GRUCell, 3, 4, bias)
    x, h = variable(*batch, 3), variable(*batch, 4)
    assert_alike(modules, lambda module, x: [module(x)], x)
    assert_alike(modules, lambda module, x, h: [module(x, h)], x, h)


def test_the_graph_does_not_grow_with_the_sequence():
    def nodes(node):
        return 0 if node is None else 1 + sum(nodes(after) for after, _ in node.next_functions)

    gru = GRU(3, 4)
    assert len({nodes(gru(torch.ones(length, 2, 3))[0].grad_fn) for length in (2, 9)}) == 1


def test_the_outputs_may_be_modified_and_the_batch_empty():
    modules = pair(GRU, nn.GRU, 3, 4)
    assert_alike(modules, lambda module, x: [y.relu_() for y in module(x)], variable(5, 2, 3))
    assert_alike(modules, nn.Module.__call__, variable(5, 0, 3))


def test_the_gru_works_under_nested_vmap_over_weights_and_inputs():
    gru = GRU(3, 4, bidirectional=True, activation="selu", dtype=torch.float64)

    def loss(weights, x):
        return sum(y.sin().sum() for y in torch.func.functional_call(gru, weights, x))

    gradient = torch.func.grad(loss)
    weights = {name: torch.stack([w, -w]).detach() for name, w in gru.named_parameters()}
    xs = variable(3, 5, 2, 3).detach()
    together = torch.vmap(torch.vmap(gradient, (None, 0)), (0, None))(weights, xs)
    alone = gradient({name: w[1] for name, w in weights.items()}, xs[2])
    assert_close({name: g[1, 2] for name, g in together.items()}, alone)
    assert torch.autograd.gradcheck(gru, variable(2, 1, 3), check_batched_grad=True)


def test_unused_steps_of_nan_leave_the_others_gradients_alone():
    gru, x = GRU(3, 4, dtype=torch.float64), variable(5, 2, 3)
    padded = torch.cat([x, x.new_full((2, 2, 3), math.nan)])
    assert_close(*(torch.autograd.grad(gru(steps)[0][:5].sum(), x) for steps in (padded, x)))


def test_the_activation_is_the_candidates():
    cell = copy.deepcopy(GRUCell(3, 4, activation="selu", dtype=torch.float64))
    x, h = variable(2, 3), variable(2, 4)
    i_r, i_z, i_n = (x @ cell.weight_ih.T + cell.bias_ih).chunk(3, 1)
    g_r, g_z, g_n = (h @ cell.weight_hh.T + cell.bias_hh).chunk(3, 1)
    candidate = torch.selu(i_n + torch.sigmoid(i_r + g_r) * g_n)
    assert_close(cell(x, h), torch.lerp(candidate, h, torch.sigmoid(i_z + g_z)))
    assert torch.autograd.gradcheck(cell, (x, h), check_batched_grad=True)


def test_with_selu_the_gru_learns_to_add_the_marked_elements():
    gru, head = GRU(2, 16, activation="selu"), nn.Linear(16, 1)
    optimizer = torch.optim.Adam([*gru.parameters(), *head.parameters()], lr=0.02)
    for _ in range(200):
        numbers, marks = torch.randn(6, 64), torch.rand(6, 64).argsort(0) < 2
        _, h_n = gru(torch.stack([numbers, marks], -1))
        loss = (head(h_n).squeeze() - (numbers * marks).sum(0)).square().mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    assert loss < 0.05  # the sum's variance is 2


def test_autocast_works():
    gru, x = GRU(3, 4, 2), torch.randn(5, 2, 3)
    with torch.autocast("cpu", torch.bfloat16):
        output, _ = gru(x)
    assert_close(output.float(), gru(x)[0], atol=0.02, rtol=0)
    output.sum().backward()
    assert gru.weight_ih_l0.grad.abs().min() > 0


def test_what_is_not_implemented_raises():
    cell, x = GRUCell(3, 4, dtype=torch.float64), variable(3)
    (first,) = torch.autograd.grad(cell(x).sum(), x, create_graph=True)
    with pytest.raises(NotImplementedError, match="gru_cell_backward"):
        first.sum().backward()
    with pytest.raises(NotImplementedError, match="forward mode"):
        torch.func.jacfwd(cell)(x)

    gru, x = GRU(3, 4, dtype=torch.float64), variable(2, 3)
    (first,) = torch.autograd.grad(gru(x)[0].sum(), x, create_graph=True)
    with pytest.raises(NotImplementedError, match="gru_sweep_backward"):
        first.sum().backward()
    with pytest.raises(NotImplementedError, match="forward mode"):
        torch.func.jacfwd(gru)(x)


def test_bad_arguments_are_refused():
    for layer in (GRU, GRUCell):
        with pytest.raises(ValueError, match="sleu"):
            layer(3, 4, activation="sleu")
        with pytest.raises(ValueError, match="dimensions"):
            layer(3, 4)(torch.ones(1, 1, 1, 3))
        with pytest.raises(RuntimeError, match="hidden size"):
            layer(3, 4)(torch.ones(2, 3), torch.ones(1, 5))
    with pytest.raises(RuntimeError, match="dtype"):
        GRU(3, 4)(torch.ones(5, 2, 3), torch.ones(1, 2, 4, dtype=torch.float64))
    with pytest.raises(RuntimeError, match="length"):
        GRU(3, 4)(torch.ones(0, 2, 3))
