"""The table of the library's calls that give a value and its partial derivatives."""

from specgrad.torch import _hessians as hessians
from specgrad.torch._partial_ops import Differentiable

lbeta = Differentiable("lbeta", hessians.lbeta, ["a", "b"])
digamma_difference = Differentiable("digamma_difference", hessians.digamma_difference, ["a", "b"])

gamma_cdf = Differentiable("gamma_cdf", hessians.gamma_cdf, ["x", "a"], ["tail", "variate"])
gamma_log_prob = Differentiable(
    "gamma_log_prob", hessians.gamma_log_prob, ["x", "a", "rate"], ["variate"]
)
gamma_entropy = Differentiable(
    "gamma_entropy", hessians.gamma_entropy, ["a", "rate"], autocasts=True
)
gamma_kl = Differentiable(
    "gamma_kl", hessians.gamma_kl, ["p_a", "p_rate", "q_a", "q_rate"], autocasts=True
)

beta_cdf = Differentiable("beta_cdf", hessians.beta_cdf, ["x", "a", "b"], ["tail", "variate"])
beta_log_prob = Differentiable(
    "beta_log_prob", hessians.beta_log_prob, ["x", "a", "b"], ["variate"], autocasts=True
)
beta_entropy = Differentiable("beta_entropy", hessians.beta_entropy, ["a", "b"], autocasts=True)
beta_kl = Differentiable("beta_kl", hessians.beta_kl, ["p_a", "p_b", "q_a", "q_b"], autocasts=True)

dirichlet_log_prob = Differentiable(
    "dirichlet_log_prob",
    hessians.dirichlet_log_prob,
    ["x", "alpha"],
    ["variate"],
    rows=True,
    autocasts=True,
)
dirichlet_entropy = Differentiable(
    "dirichlet_entropy", hessians.dirichlet_entropy, ["alpha"], rows=True, autocasts=True
)
dirichlet_kl = Differentiable(
    "dirichlet_kl", hessians.dirichlet_kl, ["p", "q"], rows=True, autocasts=True
)
