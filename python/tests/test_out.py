"""`out=` is taken wherever PyTorch takes it, and follows PyTorch's rules."""

import inspect
import warnings

import pytest
import torch
from torch.autograd import forward_ad
from torch.testing import assert_close

from specgrad.torch import functional, special

LEADING = {"polygamma": (1,), "gammainc": (torch.tensor(2.0),), "gammaincc": (torch.tensor(2.0),)}
LEADING |= dict.fromkeys(("betaln", "digamma_difference", "gammaincinv", "gammainccinv"), (2.0,))
LEADING |= dict.fromkeys(("betainc", "betaincc", "betaincinv", "betainccinv"), (2.0, 3.0))
TRAILING = {"pow": (2.5,), "threshold": (0.5, 3.0)}
FUNCTIONS = {
    name: getattr(space, name)
    for space in (functional, special)
    for name in space.__all__
    if name not in ("activation", "gated")
}


def call(function, name, x, **keywords):
    return function(*LEADING.get(name, ()), x, *TRAILING.get(name, ()), **keywords)


def pytorch_takes_out(name):
    for space in (torch, torch.special, torch.nn.functional):
        try:
            call(getattr(space, name), name, torch.rand(2), out=torch.empty(2))
        except (AttributeError, TypeError):
            continue
        return True
    return False


def test_out_is_taken_and_written_wherever_pytorch_takes_it():
    takers = [name for name, f in FUNCTIONS.items() if "out" in inspect.signature(f).parameters]
    assert {"softplus", "exp", "gammainc"} <= set(filter(pytorch_takes_out, FUNCTIONS)) <= {*takers}
    for name in takers:
        x, out = torch.rand(5), torch.empty(5)
        assert call(FUNCTIONS[name], name, x, out=out) is out
        assert_close(out, call(FUNCTIONS[name], name, x), rtol=0, atol=0, equal_nan=True)


def inference_tensor():
    with torch.inference_mode():
        return torch.zeros(6)


# Each makes the input and `out` from a tensor of 6 elements.
SITUATIONS = {
    "separate": lambda x: (x, torch.zeros(6)),
    "the input itself": lambda x: (x, x),
    "a view of all the input": lambda x: (x, x[:]),
    "shifted": lambda x: (x[1:], x[:-1]),
    "transposed": lambda x: (x[:4].view(2, 2), x[:4].view(2, 2).T),
    "halves": lambda x: (x[:3], x[3:]),
    "interleaved": lambda x: (x[::2], x[1::2]),
    "with gaps over out": lambda x: (x[::2], x[:3]),
    "a row": lambda x: (x.as_strided((1, 6), (9, 1)), x.view(1, 6)),
    "another order": lambda x: (x.view(2, 3), torch.zeros(3, 2).T),
    "strided": lambda x: (x, torch.zeros(12)[::2]),
    "many axes": lambda x: (x.expand((2,) * 9 + (6,)), torch.zeros((6,) + (2,) * 9).movedim(0, -1)),
    "misaligned": lambda x: (x, torch.frombuffer(bytearray(25), dtype=x.dtype, offset=1)),
    "negated": lambda x: (x, torch.zeros(6, dtype=torch.cfloat).conj().imag),
    "expanded": lambda x: (x, torch.zeros(1).expand(6)),
    "empty": lambda x: (x.view(2, 3), torch.zeros(0)),
    "another shape": lambda x: (x, torch.zeros(2, 6)),
    "no elements": lambda x: (x[:0], x[:0]),
    "wider": lambda x: (x, torch.zeros(6).double()),
    "narrower": lambda x: (x, torch.zeros(6).half()),
    "complex": lambda x: (x, torch.zeros(6, dtype=torch.cfloat)),
    "integer": lambda x: (x, torch.zeros(6).long()),
    "integer input": lambda x: (x.long() + 1, torch.zeros(6)),
    "input requires grad": lambda x: (x.requires_grad_(), torch.zeros(6)),
    "out requires grad": lambda x: (x, torch.zeros(6).requires_grad_()),
    "inference": lambda x: (x, inference_tensor()),
}


def outcome(function, situation):
    with warnings.catch_warnings(record=True) as caught:
        x, out = SITUATIONS[situation](torch.linspace(0.1, 0.9, 6))
        warnings.simplefilter("always")
        try:
            assert function(x, out=out) is out
        except RuntimeError:
            return None
    return out.detach(), out.stride(), out._version > 0, len(caught)


@pytest.mark.parametrize("mode", [torch.enable_grad, torch.no_grad])
@pytest.mark.parametrize("situation", SITUATIONS)
@pytest.mark.parametrize("name", ["tanh", "digamma"])
def test_the_rules_are_pytorchs(name, situation, mode):
    with mode():
        ours, theirs = outcome(FUNCTIONS[name], situation), outcome(getattr(torch, name), situation)
    assert_close(ours, theirs, rtol=1e-6, atol=1e-6)


OVERWRITERS = {
    "out": lambda x: functional.softplus(torch.ones_like(x), out=x),
    "inplace": lambda x: functional.elu(x, inplace=True),
}


@pytest.mark.parametrize("way", OVERWRITERS)
def test_the_library_writes_a_dense_target_itself(way):
    x = torch.randn(2, 3, 4, 5).contiguous(memory_format=torch.channels_last)
    with torch.profiler.profile() as profile:
        OVERWRITERS[way](x)
    assert not {"aten::copy_", "aten::mul"} & {event.name for event in profile.events()}


@pytest.mark.parametrize("way", OVERWRITERS)
def test_a_backward_notices_that_what_it_saved_was_overwritten(way):
    weight, saved = torch.ones(3, requires_grad=True), torch.ones(3)
    loss = (weight * saved).sum()
    OVERWRITERS[way](saved)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_forward_mode_refuses_out():
    with forward_ad.dual_level(), pytest.raises(NotImplementedError, match="out="):
        functional.tanh(forward_ad.make_dual(torch.ones(2), torch.ones(2)), out=torch.empty(2))


def test_out_compiles():
    x, out = torch.randn(4), torch.empty(4)
    torch.compile(functional.softplus, fullgraph=True, backend="aot_eager")(x, out=out)
    assert torch.equal(out, functional.softplus(x))


def test_a_refused_call_leaves_out_alone():
    x, out = torch.ones(3), torch.zeros(3)
    with pytest.raises(ValueError, match="beta"):
        functional.softplus(x, beta=0, out=out)
    with pytest.raises(ValueError, match="inplace"):
        functional.threshold(x, 0, 0, inplace=True, out=out)
    with pytest.raises(TypeError, match="out"):
        functional.exp(x, out=out.numpy())
    assert not out.any()
