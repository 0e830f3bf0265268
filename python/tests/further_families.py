"""The distributions beyond Gamma, Beta and Dirichlet: everyday parameters, and SciPy's own."""

import numpy as np
from scipy import special, stats


def _truncated(loc, scale, low, high):
    return stats.truncnorm((low - loc) / scale, (high - loc) / scale, loc, scale)


def _with_mean(mean, concentration):
    return stats.nbinom(concentration, concentration / (concentration + mean))


# For each class: its arguments, which broadcast to the batch shape (3,); and SciPy's counterpart.
CONTINUOUS = {
    "StudentT": ({"df": [0.7, 4.5, 60], "loc": 1.5, "scale": [0.5, 2, 3]}, stats.t),
    "TruncatedNormal": (
        {"loc": 0.5, "scale": [1, 2, 0.5], "low": [-np.inf, -1, 2], "high": [1, np.inf, 2.5]},
        _truncated,
    ),
    "VonMises": (
        {"loc": 0.0, "concentration": [0.1, 2, 30]},
        lambda loc, concentration: stats.vonmises(concentration, loc),
    ),
    "Chi2": ({"df": [1, 3.5, 40]}, stats.chi2),
    "InverseGamma": (
        {"concentration": [0.8, 3.5, 20], "rate": 2.0},
        lambda concentration, rate: stats.invgamma(concentration, scale=rate),
    ),
}
UNBOUNDED_COUNTS = {
    "Poisson": ({"rate": [0.3, 4, 900]}, lambda rate: stats.poisson(rate)),
    "NegativeBinomial": (
        {"total_count": [0.4, 3.5, 80], "logits": [2, -1, 0.5]},
        lambda total_count, logits: stats.nbinom(total_count, special.expit(-logits)),
    ),
    "NegativeBinomial(probs)": (
        {"total_count": [0.4, 3.5, 80], "probs": [0.9, 0.25, 0.5]},
        lambda total_count, probs: stats.nbinom(total_count, 1 - probs),
    ),
    "NegativeBinomial2": ({"mean": [0.5, 7, 300], "concentration": [2.5, 0.6, 50]}, _with_mean),
}
BOUNDED_COUNTS = {
    "BetaBinomial": (
        {"concentration1": [0.3, 2, 50], "concentration0": 1.5, "total_count": [1, 12, 400]},
        lambda concentration1, concentration0, total_count: stats.betabinom(
            total_count, concentration1, concentration0
        ),
    ),
    "DirichletMultinomial": (
        {"concentration": [[0.2, 1, 3], [5, 5, 0.5], [40, 2, 9]], "total_count": 30},
        lambda concentration, total_count: stats.dirichlet_multinomial(concentration, total_count),
    ),
}
WITH_TAILS = CONTINUOUS | UNBOUNDED_COUNTS
FAMILIES = WITH_TAILS | BOUNDED_COUNTS


def arguments(name):
    return {label: np.array(value, float) for label, value in FAMILIES[name][0].items()}


def class_in(module, name):
    return getattr(module, name.partition("(")[0], None)


def in_scipy(name):
    return FAMILIES[name][1](**arguments(name))


def values(name, count=5):
    """Seeded draws, of the shape (count, 3) and any event."""
    rng, own = np.random.default_rng(1), arguments(name)
    if name == "DirichletMultinomial":
        shares = np.stack([rng.dirichlet(row, count) for row in own["concentration"]], 1)
        return rng.multinomial(30, shares).astype(float)
    return in_scipy(name).ppf(rng.uniform(size=(count, 3)))


def log_density(name, x):
    peer = in_scipy(name)
    return peer.logpdf(x) if name in CONTINUOUS else peer.logpmf(x)
