"""Draws, special functions, distributions and activations for JAX, on the CPU and CUDA."""

from specgrad.jax import nn, random, special, stats

__all__ = ["nn", "random", "special", "stats"]
