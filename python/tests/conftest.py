import os

import numpy as np
import pytest
import torch

os.environ["JAX_NUM_CPU_DEVICES"] = "2"
os.environ["JAX_DISABLE_MOST_OPTIMIZATIONS"] = "1"  # its tests spend their time compiling
os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"  # PyTorch's tests share the GPU


@pytest.fixture(autouse=True)
def _seeded_and_validating():
    torch.manual_seed(1)
    torch.distributions.Distribution.set_default_validate_args(True)  # torch.compile turns it off


@pytest.fixture
def x64():
    import jax

    jax.config.update("jax_enable_x64", True)
    yield
    jax.config.update("jax_enable_x64", False)


@pytest.fixture
def rng():
    return np.random.default_rng(1)
