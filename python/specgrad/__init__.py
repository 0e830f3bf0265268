"""Exact pathwise gradients, draws, densities, special functions and activations, for NumPy.

The elementwise functions are ufuncs inside, so they broadcast and keep labels and masks. A bad
value gives NaN in its own element; a bad call raises ValueError. See also `specgrad.torch`,
`specgrad.pyro`, `specgrad.jax` and `specgrad.numpyro`.
"""

from pathlib import Path as _Path

from specgrad import _activations, _native
from specgrad._accumulation import accumulate_in_f32
from specgrad._activations import activation
from specgrad._counts import (
    beta_binomial_log_prob,
    dirichlet_multinomial_log_prob,
    negative_binomial2_cdf,
    negative_binomial2_log_prob,
    negative_binomial_cdf,
    negative_binomial_log_prob,
    poisson_cdf,
    poisson_log_prob,
)
from specgrad._densities import (
    beta_entropy,
    beta_kl,
    beta_log_prob,
    dirichlet_entropy,
    dirichlet_kl,
    dirichlet_log_prob,
    gamma_entropy,
    gamma_kl,
    gamma_log_prob,
)
from specgrad._derivatives import beta_sample_hessian, gamma_sample_hessian, grad, hessian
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
from specgrad._quantiles import betainccinv, betaincinv, gammainccinv, gammaincinv
from specgrad._special import betaln, digamma, digamma_difference, gammaln, polygamma, trigamma
from specgrad._student_t import (
    student_t_cdf,
    student_t_entropy,
    student_t_grad,
    student_t_log_prob,
    student_t_quantile,
    student_t_sample,
)
from specgrad._tails import betainc, betainc_grad, betaincc, gammainc, gammainc_grad, gammaincc
from specgrad._truncated_normal import (
    truncated_normal_cdf,
    truncated_normal_entropy,
    truncated_normal_log_prob,
    truncated_normal_mean,
    truncated_normal_quantile,
    truncated_normal_sample,
    truncated_normal_variance,
)
from specgrad._von_mises import (
    von_mises_cdf,
    von_mises_entropy,
    von_mises_grad,
    von_mises_log_prob,
    von_mises_quantile,
    von_mises_sample,
)

__version__ = _native.version


def get_include() -> str:
    """Return the folder of the C headers, to pass to a compiler's ``-I``.

    It holds ``<specgrad/scalar.h>``, which is header-only, for C, C++, nvcc and NVRTC.

    Returns
    -------
    str
        An absolute path inside the installed package.

    Examples
    --------
    >>> options = ("-std=c++17", f"-I{specgrad.get_include()}")
    """
    return str(_Path(__file__).resolve().with_name("include"))


abs = _activations.named("abs")
acos = _activations.named("acos")
acosh = _activations.named("acosh")
asin = _activations.named("asin")
asinh = _activations.named("asinh")
atan = _activations.named("atan")
atanh = _activations.named("atanh")
ceil = _activations.named("ceil")
celu = _activations.named("celu")
cos = _activations.named("cos")
cosh = _activations.named("cosh")
elu = _activations.named("elu")
exp = _activations.named("exp")
expm1 = _activations.named("expm1")
floor = _activations.named("floor")
gelu = _activations.named("gelu")
gelu_tanh = _activations.named("gelu_tanh")
hardshrink = _activations.named("hardshrink")
hardsigmoid = _activations.named("hardsigmoid")
hardswish = _activations.named("hardswish")
hardtanh = _activations.named("hardtanh")
identity = _activations.named("identity")
inverse_softplus = _activations.named("inverse_softplus")
leaky_relu = _activations.named("leaky_relu")
log = _activations.named("log")
log10 = _activations.named("log10")
log1mexp = _activations.named("log1mexp")
log1p = _activations.named("log1p")
log2 = _activations.named("log2")
log_sigmoid = _activations.named("log_sigmoid")
logit = _activations.named("logit")
mish = _activations.named("mish")
pow = _activations.named("pow")
reciprocal = _activations.named("reciprocal")
relu = _activations.named("relu")
relu6 = _activations.named("relu6")
rint = _activations.named("rint")
round = _activations.named("round")
rsqrt = _activations.named("rsqrt")
selu = _activations.named("selu")
sigmoid = _activations.named("sigmoid")
silu = _activations.named("silu")
sin = _activations.named("sin")
sinh = _activations.named("sinh")
soft_relu = _activations.named("soft_relu")
softplus = _activations.named("softplus")
softshrink = _activations.named("softshrink")
softsign = _activations.named("softsign")
sqrt = _activations.named("sqrt")
square = _activations.named("square")
stanh = _activations.named("stanh")
swish = _activations.named("swish")
tan = _activations.named("tan")
tanh = _activations.named("tanh")
tanhshrink = _activations.named("tanhshrink")
threshold = _activations.named("threshold")

# SciPy's names
expit = sigmoid
log_expit = log_sigmoid

__all__ = [
    "abs", "accumulate_in_f32", "acos", "acosh", "activation", "asin", "asinh", "atan", "atanh",
    "beta_binomial_log_prob", "beta_entropy", "beta_grad", "beta_kl", "beta_log_prob",
    "beta_logit_grad", "beta_sample", "beta_sample_hessian", "betainc", "betainc_grad", "betaincc",
    "betainccinv", "betaincinv", "betaln", "ceil", "celu", "cos", "cosh", "digamma",
    "digamma_difference", "dirichlet_backward", "dirichlet_entropy", "dirichlet_grad",
    "dirichlet_kl", "dirichlet_log_backward", "dirichlet_log_prob",
    "dirichlet_multinomial_log_prob", "dirichlet_sample", "elu", "exp", "expit", "expm1", "floor",
    "gamma_entropy", "gamma_grad", "gamma_kl", "gamma_log_grad", "gamma_log_prob", "gamma_sample",
    "gamma_sample_hessian", "gammainc", "gammainc_grad", "gammaincc", "gammainccinv", "gammaincinv",
    "gammaln", "gelu", "gelu_tanh", "get_include", "grad", "hardshrink", "hardsigmoid", "hardswish",
    "hardtanh", "hessian", "identity", "inverse_softplus", "leaky_relu", "log", "log1mexp", "log1p",
    "log2", "log10", "log_expit", "log_sigmoid", "logit", "mish", "negative_binomial2_cdf",
    "negative_binomial2_log_prob", "negative_binomial_cdf", "negative_binomial_log_prob",
    "poisson_cdf", "poisson_log_prob", "polygamma", "pow", "reciprocal", "relu", "relu6", "rint",
    "round", "rsqrt", "selu", "sigmoid", "silu", "sin", "sinh", "soft_relu", "softplus",
    "softshrink", "softsign", "sqrt", "square", "stanh", "student_t_cdf", "student_t_entropy",
    "student_t_grad", "student_t_log_prob", "student_t_quantile", "student_t_sample", "swish",
    "tan", "tanh", "tanhshrink", "threshold", "trigamma", "truncated_normal_cdf",
    "truncated_normal_entropy", "truncated_normal_log_prob", "truncated_normal_mean",
    "truncated_normal_quantile", "truncated_normal_sample", "truncated_normal_variance",
    "von_mises_cdf", "von_mises_entropy", "von_mises_grad", "von_mises_log_prob",
    "von_mises_quantile", "von_mises_sample",
]  # fmt: skip
