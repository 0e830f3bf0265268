"""specgrad.torch.nn is torch.nn wherever that has the module, and has every activation."""

import copy
import inspect
import pickle

import pytest
import torch
from torch.fx import symbolic_trace
from torch.testing import assert_close

from specgrad._catalogue import DEFAULTS
from specgrad.torch import functional, nn, special

ARGUMENTS = {
    "Activation": ("swish",),
    "CELU": (0.4, True),
    "ELU": (0.4, True),
    "GELU": ("tanh",),
    "GLU": (0,),
    "Hardshrink": (1.1,),
    "Hardsigmoid": (True,),
    "Hardswish": (True,),
    "Hardtanh": (-0.5, 2.0, True),
    "InverseSoftplus": (-2.0,),
    "LeakyReLU": (0.3, True),
    "Logit": (0.1,),
    "Mish": (True,),
    "PReLU": (6, -0.5),
    "Pow": (3.0,),
    "RReLU": (0.1, 0.5, True),
    "ReLU": (True,),
    "ReLU6": (True,),
    "SELU": (True,),
    "STanh": (2.0, 3.0),
    "SiLU": (True,),
    "SoftReLU": (1.0,),
    "Softplus": (2, 3),
    "Softshrink": (1.1,),
    "Swish": (2.0,),
    "Threshold": (0.2, -3.0, True),
}
REQUIRED = {"Threshold": (1.0, 0.0)}
UNARY = [name for name in nn.__all__ if name not in ("Gated", "GRU", "GRUCell")]
SHARED = [name for name in UNARY if hasattr(torch.nn, name)]
BY_FUNCTION = {name.lower(): name for name in nn.__all__}


def assert_same(actual, expected):
    assert_close(actual, expected, rtol=0, atol=0, equal_nan=True)


class Everything(torch.nn.ModuleList):
    def __init__(self):
        super().__init__(getattr(nn, name)(*ARGUMENTS.get(name, ())) for name in UNARY)
        self.append(nn.Gated("elu", alpha=2.0))

    def forward(self, x):
        *unary, gated = self
        return [*(module(x.clone()) for module in unary), gated(x, x)]


def test_every_function_has_a_module():
    assert {name.replace("_", "") for name in functional.__all__} <= set(BY_FUNCTION)


@pytest.mark.parametrize("name", DEFAULTS)
def test_a_module_is_the_librarys_activation_with_its_defaults(name):
    label = BY_FUNCTION[name.replace("_", "")]
    x = torch.linspace(-50, 50, 801)
    expected = functional.activation(name, x)
    assert_same(getattr(nn, label)(*REQUIRED.get(label, ()))(x), expected)
    assert_same(nn.Activation(name)(x), expected)


@pytest.mark.parametrize("name", [*sorted(set(ARGUMENTS) - {*SHARED, "Activation"})])
def test_the_further_modules_take_their_functions_arguments(name):
    (function,) = (getattr(functional, f) for f in DEFAULTS if f.replace("_", "") == name.lower())
    module, x = getattr(nn, name)(*ARGUMENTS[name]), 3 * torch.randn(20)
    assert_same(module(x), function(x, *ARGUMENTS[name]))
    labels = list(inspect.signature(type(module)).parameters)
    assert labels == [
        p for p in inspect.signature(function).parameters if p not in ("input", "out")
    ]
    assert repr(eval(repr(module), vars(nn))) == repr(module)
    assert tuple(getattr(module, label) for label in labels) == ARGUMENTS[name]


@pytest.mark.parametrize("with_defaults", [True, False])
@pytest.mark.parametrize("name", SHARED)
def test_modules_are_pytorchs(name, with_defaults):
    arguments = (REQUIRED if with_defaults else ARGUMENTS).get(name, ())
    ours, theirs = (getattr(space, name)(*arguments).double().eval() for space in (nn, torch.nn))
    assert isinstance(ours, type(theirs))
    assert inspect.signature(type(ours)) == inspect.signature(type(theirs))
    assert repr(ours) == repr(theirs)
    assert_same(ours.state_dict(), theirs.state_dict())
    x = torch.randn(4, 6, dtype=torch.float64, requires_grad=True)

    def observed(module):
        input = 4 * x
        y = module(input)
        return y, y is input, torch.autograd.grad(y.square().sum(), [x, *module.parameters()])

    assert_close(observed(ours), observed(theirs))


@pytest.mark.filterwarnings("ignore::torch.jit.TracerWarning")
@pytest.mark.parametrize("name", sorted(set(SHARED) - {"Identity"}))
def test_the_library_computes_them(name):
    module = getattr(nn, name)(*REQUIRED.get(name, ()))
    assert "specgrad" in str(torch.jit.trace(module.eval(), torch.ones(2), check_trace=False).graph)


@pytest.mark.parametrize("name", ["Hardtanh", "ReLU", "ReLU6", "Threshold"])
def test_integers_stay_integers_where_pytorchs_do(name):
    x = torch.tensor([-3, 1, 2**40 + 1])
    assert_same(*(getattr(space, name)(*REQUIRED.get(name, ()))(x) for space in (nn, torch.nn)))


@pytest.mark.parametrize(
    "remake",
    [
        copy.deepcopy,
        lambda model: pickle.loads(pickle.dumps(model)),
        lambda model: pickle.loads(pickle.dumps(symbolic_trace(model))),
        lambda model: torch.compile(model, fullgraph=True, backend="eager"),
    ],
    ids=["deepcopy", "pickle", "fx", "compile"],
)
def test_modules_survive(remake):
    model, x = Everything().eval(), 2 * torch.randn(4, 6)
    assert_same(remake(model)(x), model(x))


@pytest.mark.parametrize("is_root", [True, False])
def test_a_traced_rrelu_follows_train_and_eval(is_root):
    traced = symbolic_trace(nn.RReLU() if is_root else torch.nn.Sequential(nn.RReLU()))
    x = -torch.ones(10)
    assert len(traced.eval()(x).unique()) == 1
    assert len(traced.train()(x).unique()) == 10


def test_fx_passes_on_every_argument_of_every_function():
    for function in (
        getattr(space, name) for space in (functional, special) for name in space.__all__
    ):
        if function not in (functional.activation, functional.gated):
            *inputs, call, _ = symbolic_trace(function).graph.nodes
            assert call.target is function
            assert [*call.args, *call.kwargs.values()] == inputs


def test_fx_records_each_function_as_one_node():
    def model(x, weight, out):
        y = functional.softplus(input=x, beta=2)
        return special.gammainc(2.0, functional.prelu(y, weight), out=out)

    traced = symbolic_trace(model)
    targets = [node.target for node in traced.graph.nodes if node.op == "call_function"]
    assert targets == [functional.softplus, functional.prelu, special.gammainc]
    x, weight, out = torch.randn(3), torch.ones(1), torch.empty(3)
    assert traced(x, weight, out) is out
    assert_same(out, model(x, weight, None))


@pytest.mark.filterwarnings("ignore:The PyTorch API of nested tensors")
@pytest.mark.parametrize("is_padded", [False, True])
@pytest.mark.parametrize("activation", [nn.GELU("tanh"), nn.ReLU()], ids=repr)
def test_a_transformer_uses_its_activation_in_inference_too(activation, is_padded):
    layer = torch.nn.TransformerEncoderLayer(8, 2, 16, 0.0, activation, batch_first=True)
    encoder = torch.nn.TransformerEncoder(layer, 2).double()
    x, used = torch.randn(2, 3, 8).double(), torch.tensor([[1, 1, 1], [1, 1, 0]]).bool()
    mask = ~used if is_padded else None
    in_training = encoder(x, src_key_padding_mask=mask)
    with torch.no_grad():
        in_inference = encoder.eval()(x, src_key_padding_mask=mask)
    assert_close(in_inference[used], in_training[used], rtol=0, atol=1e-12)


def test_an_unknown_name_is_refused_at_once():
    with pytest.raises(ValueError, match="gleu"):
        nn.Activation("gleu")
    with pytest.raises(TypeError, match="beta"):
        nn.Gated("gelu", beta=2)
