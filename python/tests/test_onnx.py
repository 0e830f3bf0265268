"""Exported graphs give the library's values under onnxruntime, to that runtime's accuracy."""

import onnxruntime
import pytest
import torch
from torch.testing import assert_close

from activations import CASES, INF, function_of
from specgrad.torch import GRU, GRUCell, functional, special

pytestmark = pytest.mark.filterwarnings(
    "ignore::torch.jit.TracerWarning", "ignore::DeprecationWarning", "ignore::FutureWarning"
)
each_exporter = pytest.mark.parametrize("dynamo", [True, False])

SIZES = [0, 1e-30, 1e-9, 1e-3, 0.3, 0.5, 0.9, 1, 1.25, 2.5, 7, 19, 30, 60, 89, 200, 1e4, 1e20, 3e38]
X = torch.tensor([sign * size for size in (*SIZES, INF) for sign in (-1, 1)] + [torch.nan])


class Model(torch.nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function
        self.eval()

    def forward(self, x):
        return self.function(x)


def run_exported(model, example, x, path, **options):
    torch.onnx.export(model, (example,), path / "model.onnx", verbose=False, **options)
    session = onnxruntime.InferenceSession(path / "model.onnx")
    outputs = session.run(None, {session.get_inputs()[0].name: x.numpy()})
    return [torch.from_numpy(output) for output in outputs]


@each_exporter
def test_every_activation_exports_and_nothing_overflows_early(dynamo, tmp_path):
    model = Model(lambda x: [function_of(*case)(x) for case in CASES])
    outputs = run_exported(model, torch.rand_like(X), X, tmp_path, dynamo=dynamo)
    for case, output, expected in zip(CASES, outputs, model(X), strict=True):
        wrong = ~output.isclose(expected, rtol=1e-5, atol=2e-6, equal_nan=True)
        if case[0] == "pow":
            wrong &= X > -INF  # At -inf and NaN, ONNX's follows C's.
        assert not wrong.any(), (case, X[wrong], output[wrong], expected[wrong])


@pytest.mark.parametrize(("dynamo", "dtype"), [(True, torch.float16), (False, torch.float32)])
def test_the_other_forms_export_for_any_batch(dynamo, dtype, tmp_path):
    weight = torch.nn.Parameter(torch.tensor([0.1, -2, 3, 0], dtype=dtype))
    cell = GRUCell(4, 3, activation="softplus", dtype=dtype)
    model = Model(
        lambda x: [
            functional.prelu(x, model.weight),
            functional.rrelu(x),
            functional.glu(x),
            functional.gated("swish", x, x + 1, beta=2),
            functional.logit(x, eps=0.1),
            functional.elu(x * 2, inplace=True),
            model.cell(x),
        ]
    )
    model.weight, model.cell = weight, cell
    if dynamo:
        batch = {"dynamic_shapes": [{0: "batch"}]}
    else:
        batch = {"input_names": ["x"], "dynamic_axes": {"x": {0: "batch"}}}
    example, x = torch.randn(2, 4).to(dtype), torch.randn(5, 4).to(dtype)
    with torch.inference_mode():
        outputs = run_exported(model, example, x, tmp_path, dynamo=dynamo, **batch)
    assert_close(
        outputs, model(x), rtol=4 * torch.finfo(dtype).eps, atol=4 * torch.finfo(dtype).eps
    )


def test_a_program_that_was_exported_beforehand_keeps_the_library_and_converts(tmp_path):
    model, x = Model(lambda x: functional.softplus(x, 2, 5)), 3 * torch.randn(9)
    program = torch.export.export(model, (x,))
    assert_close(run_exported(program, x, x, tmp_path, dynamo=True), [model(x)])
    assert "specgrad" in program.run_decompositions().graph_module.code
    assert torch.equal(program.module()(x), model(x))


def slope_of_softplus(x):
    with torch.enable_grad():
        x = x.detach().requires_grad_()
        return torch.autograd.grad(functional.softplus(x).sum(), x)


@each_exporter
@pytest.mark.parametrize(
    ("function", "message"),
    [
        (special.gammaln, "lgamma cannot be exported to ONNX"),
        (slope_of_softplus, "derivative cannot be exported to ONNX"),
        (
            lambda x: torch.func.jvp(functional.softplus, (x,), (x,)),
            "derivative cannot be exported",
        ),
        (GRU(3, 2), "cannot be exported to ONNX"),
        (lambda x: functional.softplus(x, beta=0), "beta"),
    ],
)
def test_what_cannot_be_exported_says_so(function, message, dynamo, tmp_path):
    with pytest.raises((RuntimeError, ValueError), match=message):
        torch.onnx.export(Model(function), (torch.ones(2, 3),), tmp_path / "m.onnx", dynamo=dynamo)
