"""Exact pathwise gradients, draws, special functions and activations, for NumPy.

Every function broadcasts, takes any strides, and has `out=`. A bad value gives NaN in its own
element; a bad call raises ValueError. See also `specgrad.torch` and `specgrad.pyro`.
"""

from specgrad import _activations, _library
from specgrad._accumulation import accumulate_in_f32
from specgrad._activations import activation
from specgrad._draws import beta_sample, dirichlet_sample, gamma_sample
from specgrad._gradients import (
    beta_grad,
    beta_logit_grad,
    dirichlet_backward,
    dirichlet_grad,
    dirichlet_log_backward,
    gamma_grad,
    gamma_log_grad,
)
from specgrad._special import (
    betainc,
    betainc_grad,
    betaincc,
    betaln,
    digamma,
    digamma_difference,
    gammainc,
    gammainc_grad,
    gammaincc,
    gammaln,
    polygamma,
    trigamma,
)

__version__ = _library.text(_library.lib.sg_version())

abs = _activations.Activation("abs")
acos = _activations.Activation("acos")
acosh = _activations.Activation("acosh")
asin = _activations.Activation("asin")
asinh = _activations.Activation("asinh")
atan = _activations.Activation("atan")
atanh = _activations.Activation("atanh")
ceil = _activations.Activation("ceil")
celu = _activations.Activation("celu")
cos = _activations.Activation("cos")
cosh = _activations.Activation("cosh")
elu = _activations.Activation("elu")
exp = _activations.Activation("exp")
expm1 = _activations.Activation("expm1")
floor = _activations.Activation("floor")
gelu = _activations.Activation("gelu")
gelu_tanh = _activations.Activation("gelu_tanh")
hardshrink = _activations.Activation("hardshrink")
hardsigmoid = _activations.Activation("hardsigmoid")
hardswish = _activations.Activation("hardswish")
hardtanh = _activations.Activation("hardtanh")
identity = _activations.Activation("identity")
inverse_softplus = _activations.Activation("inverse_softplus")
leaky_relu = _activations.Activation("leaky_relu")
log = _activations.Activation("log")
log10 = _activations.Activation("log10")
log1mexp = _activations.Activation("log1mexp")
log1p = _activations.Activation("log1p")
log2 = _activations.Activation("log2")
log_sigmoid = _activations.Activation("log_sigmoid")
logit = _activations.Activation("logit")
mish = _activations.Activation("mish")
pow = _activations.Activation("pow")
reciprocal = _activations.Activation("reciprocal")
relu = _activations.Activation("relu")
relu6 = _activations.Activation("relu6")
rint = _activations.Activation("rint")
round = _activations.Activation("round")
rsqrt = _activations.Activation("rsqrt")
selu = _activations.Activation("selu")
sigmoid = _activations.Activation("sigmoid")
silu = _activations.Activation("silu")
sin = _activations.Activation("sin")
sinh = _activations.Activation("sinh")
soft_relu = _activations.Activation("soft_relu")
softplus = _activations.Activation("softplus")
softshrink = _activations.Activation("softshrink")
softsign = _activations.Activation("softsign")
sqrt = _activations.Activation("sqrt")
square = _activations.Activation("square")
stanh = _activations.Activation("stanh")
swish = _activations.Activation("swish")
tan = _activations.Activation("tan")
tanh = _activations.Activation("tanh")
tanhshrink = _activations.Activation("tanhshrink")
threshold = _activations.Activation("threshold")

# SciPy's names
expit = sigmoid
log_expit = log_sigmoid

__all__ = [
    "abs", "accumulate_in_f32",
    "acos", "acosh", "activation", "asin", "asinh", "atan", "atanh", "beta_grad",
    "beta_logit_grad", "beta_sample", "betainc", "betainc_grad", "betaincc", "betaln", "ceil",
    "celu", "cos", "cosh", "digamma", "digamma_difference", "dirichlet_backward", "dirichlet_grad",
    "dirichlet_log_backward", "dirichlet_sample", "elu", "exp", "expit", "expm1", "floor",
    "gamma_grad", "gamma_log_grad", "gamma_sample", "gammainc", "gammainc_grad", "gammaincc",
    "gammaln", "gelu", "gelu_tanh", "hardshrink", "hardsigmoid", "hardswish", "hardtanh",
    "identity", "inverse_softplus", "leaky_relu", "log", "log1mexp", "log1p", "log2", "log10",
    "log_expit", "log_sigmoid", "logit", "mish", "polygamma", "pow", "reciprocal", "relu", "relu6",
    "rint", "round", "rsqrt", "selu", "sigmoid", "silu", "sin", "sinh", "soft_relu", "softplus",
    "softshrink", "softsign", "sqrt", "square", "stanh", "swish", "tan", "tanh", "tanhshrink",
    "threshold", "trigamma",
]  # fmt: skip
