"""A trained Bayesian network, evaluated in numpy. `bnn_training` fits it."""

import numpy as np

from engine.samples import Array
from engine.state import Arrays

DRAWS = 100
INPUT_CLIP = 6.0  # standard deviations: beyond what it has seen, the network does not extrapolate
LOG_NOISE_RANGE = (-3.0, 2.0)


class BayesianNetwork:
    """Every weight is a Gaussian. The last layer gives a mean and a log noise for each output."""

    def __init__(self, posterior: Arrays) -> None:
        self._posterior = posterior
        layers = range(int(posterior["layers"]))
        self._layers = draw_weights([(posterior[f"mean{layer}"], posterior[f"sigma{layer}"]) for layer in layers])

    def predict(self, inputs: Array) -> tuple[Array, Array]:
        """(rows, inputs) → the mean of the draws, and their deviation with the noise included, each (rows, outputs)."""
        posterior = self._posterior
        values = run_draws(self._layers, standardise(inputs, posterior["x_mean"], posterior["x_scale"]))
        means, log_noises = np.split(values, 2, axis=-1)
        variance = means.var(axis=0) + np.exp(2 * log_noises.mean(axis=0).clip(*LOG_NOISE_RANGE))
        return means.mean(axis=0) * posterior["y_scale"], np.sqrt(variance) * posterior["y_scale"]


def draw_weights(posterior: list[tuple[Array, Array]]) -> list[Array]:
    """Each layer's mean and σ, (..., inputs + 1, outputs) with the bias last → its draws, which come in ± pairs."""
    random, layers = np.random.default_rng(0), []
    for mean, sigma in posterior:
        noise = random.standard_normal((DRAWS // 2, *mean.shape))
        layers.append(mean + sigma * np.concatenate([noise, -noise]))
    return layers


def run_draws(layers: list[Array], values: Array) -> Array:
    """(..., rows, inputs) → (draws, ..., rows, outputs), with tanh between the layers."""
    for layer, weights in enumerate(layers):
        values = (np.tanh(values) if layer else values) @ weights[..., :-1, :] + weights[..., -1:, :]
    return values


def standardise(inputs: Array, mean: Array, scale: Array) -> Array:
    return np.clip((inputs - mean) / scale, -INPUT_CLIP, INPUT_CLIP)


def fit_network(
    inputs: Array, targets: Array, start: Arrays, hidden: tuple[int, ...], steps: int, evidence: float
) -> Arrays:
    """The training process's job; only that process imports torch."""
    from engine.forecast.bnn_training import train

    return train(inputs, targets, start, hidden, steps, evidence)


def load_torch() -> Arrays:
    """A job that gets the slow import done before the first fit is wanted."""
    import engine.forecast.bnn_training  # noqa: F401

    return {}
