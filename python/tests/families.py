"""Parameters for each distribution, all with the batch shape (2, 3)."""

import pytest
import torch

import specgrad.torch

DTYPES = [torch.float16, torch.bfloat16, torch.float32, torch.float64]
LOG_FORMS = {"LogGamma": "Gamma", "LogitBeta": "Beta", "LogDirichlet": "Dirichlet"}
LOG_FORM_OF = {plain: form for form, plain in LOG_FORMS.items()}
PLAIN = list(LOG_FORMS.values())
ALL = [*PLAIN, *LOG_FORMS]
UNIVARIATE = [name for name in ALL if "Dirichlet" not in name]


def each(names):
    return pytest.mark.parametrize("name", names)


def parameters(name, dtype=torch.float64):
    shapes = [(2, 3, 4)] if "Dirichlet" in name else [(2, 1), (3,)]
    return [(0.5 + 3 * torch.rand(shape)).to(dtype).requires_grad_() for shape in shapes]


def ours(name, *arguments, **options):
    return getattr(specgrad.torch, name)(*arguments, **options)


def theirs(name, *arguments, **options):
    return getattr(torch.distributions, name)(*arguments, **options)


def from_logs(name, logs):
    return logs.sigmoid() if "Beta" in name else logs.exp()


def sparse(name, dtype=torch.float32, shape=1e-3):
    """Most draws are clamped."""
    shapes = [p.detach().fill_(shape).requires_grad_() for p in parameters(name, dtype)]
    return [shapes[0], parameters(name, dtype)[1]] if "Gamma" in name else shapes
