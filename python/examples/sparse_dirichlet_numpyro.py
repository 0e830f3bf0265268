"""A sparse Dirichlet in NumPyro: SVI with specgrad's class and with NumPyro's, and NUTS in logs.

The model is conjugate, so the exact posterior is known.
"""

import argparse

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
from jax import Array
from jax.typing import ArrayLike
from numpyro.distributions import Distribution, kl_divergence
from numpyro.infer import MCMC, NUTS, SVI, Trace_ELBO

from specgrad.numpyro import Dirichlet, LogDirichlet

CATEGORIES = 50
PRIOR = np.full(CATEGORIES, 0.01)
COUNTS = np.pad([40.0, 25, 15, 10, 5, 3, 1, 1], (0, CATEGORIES - 8))
POSTERIOR = PRIOR + COUNTS

STEPS = 1000
DRAWS = 32
FIRST_RATE, LAST_RATE = 0.1, 0.003


def distance(concentration: Array) -> float:
    """The divergence from the exact posterior, in nats."""
    return float(kl_divergence(Dirichlet(concentration), Dirichlet(POSTERIOR)))


def fit(dirichlet: type[Distribution], key: Array) -> Array:
    """Maximises a sampled ELBO in f32, and returns the concentrations."""

    def model() -> None:
        x = numpyro.sample("x", dirichlet(PRIOR))
        numpyro.factor("counts", jnp.log(x) @ COUNTS)

    def guide() -> None:
        numpyro.sample("x", dirichlet(jnp.exp(numpyro.param("logs", jnp.zeros(CATEGORIES)))))

    def rate(step: Array) -> Array:
        return FIRST_RATE * jnp.power(LAST_RATE / FIRST_RATE, step / STEPS)

    inference = SVI(model, guide, numpyro.optim.Adam(rate, b2=0.99), Trace_ELBO(DRAWS))
    return jnp.exp(inference.run(key, STEPS, progress_bar=False).params["logs"])


def sample_logs(prior: ArrayLike, counts: ArrayLike, key: Array) -> Array:
    """Draws the logs of the probabilities from the posterior, by NUTS."""

    def model() -> None:
        logs = numpyro.sample("logs", LogDirichlet(prior))
        numpyro.factor("counts", logs @ counts)

    chain = MCMC(NUTS(model), num_warmup=500, num_samples=1000, progress_bar=False)
    chain.run(key)
    return jnp.asarray(chain.get_samples()["logs"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    key = jax.random.key(parser.parse_args().seed)

    for name, dirichlet in ("specgrad", Dirichlet), ("NumPyro", numpyro.distributions.Dirichlet):
        print(f"{name}: {distance(fit(dirichlet, key)):.3g} nats from the exact posterior")

    exact = LogDirichlet(POSTERIOR)
    errors = (sample_logs(PRIOR, COUNTS, key).mean(0) - exact.mean) / jnp.sqrt(exact.variance)
    print(f"NUTS: every mean log is within {jnp.abs(errors).max():.2g} standard deviations")


if __name__ == "__main__":
    main()
