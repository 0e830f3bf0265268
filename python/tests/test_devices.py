"""What a GPU's user needs, tried on tensors without data so that it runs anywhere."""

import contextlib

import pytest
import torch
from torch._subclasses import FakeTensorMode
from torch.distributions import kl_divergence
from torch.overrides import TorchFunctionMode

from families import UNIVARIATE, each, ours, theirs
from specgrad.torch import GRUCell, functional, special


@contextlib.contextmanager
def autocast(device):
    """torch.autocast turns itself off on a machine that lacks the device."""
    before = torch.get_autocast_dtype(device)
    torch.set_autocast_dtype(device, torch.float16)
    torch.set_autocast_enabled(device, True)
    try:
        with FakeTensorMode():
            yield
    finally:
        torch.set_autocast_enabled(device, False)
        torch.set_autocast_dtype(device, before)


@pytest.mark.parametrize("dtype", [torch.float16, torch.float32, torch.float64])
@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_autocast_gives_pytorchs_dtypes(device, dtype):
    with autocast(device):
        x = torch.empty(4, 4, dtype=dtype, device=device)
        others = {"pow": (2.5,), "threshold": (1.0, 2.0), "prelu": (x.new_empty(1),)}
        for name in functional.__all__:
            peer = getattr(torch.nn.functional, name, getattr(torch, name, None))
            if peer is not None:
                arguments = (x, *others.get(name, ()))
                assert getattr(functional, name)(*arguments).dtype == peer(*arguments).dtype, name

        for name, arguments in ("Gamma", (x, x)), ("Dirichlet", (x,)):
            pair = [space(name, *arguments, validate_args=False) for space in (ours, theirs)]
            results = [(d.log_prob(x), d.entropy(), kl_divergence(d, d)) for d in pair]
            assert [r.dtype for r in results[0]] == [r.dtype for r in results[1]]


def test_under_cudas_autocast_a_cell_is_narrow():
    with autocast("cuda"):
        x = torch.empty(4, 4, device="cuda")
        cell = GRUCell(4, 4, bias=False, device="meta")
        weights = {name: x.new_empty(12, 4) for name in ("weight_ih", "weight_hh")}
        assert torch.func.functional_call(cell, weights, x).dtype == torch.float16


class BlockingCopies(TorchFunctionMode):
    """Records the calls that would make the host wait, if the meta device were a GPU."""

    def __init__(self):
        super().__init__()
        self.seen = []

    def __torch_function__(self, function, types, arguments=(), options=None):
        options = options or {}
        result = function(*arguments, **options)
        if function in (torch.tensor, torch.as_tensor, torch.Tensor.to) and result.is_meta:
            from_host = not (isinstance(arguments[0], torch.Tensor) and arguments[0].is_meta)
            if from_host and not options.get("non_blocking"):
                self.seen.append(function)
        return result


@each(UNIVARIATE)
def test_a_number_beside_a_devices_tensor_does_not_wait(name):
    a = torch.empty(3, device="meta")
    with BlockingCopies() as copies:
        for number in 0.5, 1, 1e300, torch.tensor(0.5):
            distribution = ours(name, a, number)
            assert distribution.cdf(number).is_meta
            assert distribution.icdf(number).is_meta
            assert distribution.log_prob(number).is_meta
            assert special.betainc(number, a, number).is_meta
        assert not copies.seen
        theirs("Gamma", a, 0.5, validate_args=False)
        assert copies.seen
