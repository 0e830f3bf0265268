import numpy as np
import pytest
import torch


@pytest.fixture(autouse=True)
def _seeded():
    torch.manual_seed(1)


@pytest.fixture
def rng():
    return np.random.default_rng(1)


@pytest.fixture
def addresses(monkeypatch):
    """The addresses of all the tensors that the library is given."""
    from specgrad import _library
    from specgrad.torch import _call

    seen = []

    def view(address, *layout):
        seen.append(address)
        return _library.view(address, *layout)

    monkeypatch.setattr(_call, "view", view)
    return seen
