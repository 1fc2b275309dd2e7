"""A trained Bayesian network, evaluated in numpy. `bnn_training` fits it."""

import numpy as np

from engine.samples import Array
from engine.state import Arrays

DRAWS = 100
INPUT_CLIP = 6.0  # standard deviations: beyond what it has seen, the network does not extrapolate
LOG_NOISE_RANGE = (-3.0, 2.0)


class BayesianNetwork:
    """Every weight is a Gaussian. The last layer gives a mean and a log noise for each output.

    The hidden layers' weights are drawn. The last layer is linear, so its share of the spread is exact.
    """

    def __init__(self, posterior: Arrays) -> None:
        self._posterior = posterior
        layers = [(posterior[f"mean{layer}"], posterior[f"sigma{layer}"]) for layer in range(int(posterior["layers"]))]
        self._hidden = draw_weights(layers[:-1])
        mean, sigma = (part.astype(float) for part in layers[-1])
        self._to_mean, self._to_log_noise = np.split(mean, 2, axis=1)
        self._to_variance = np.square(np.split(sigma, 2, axis=1)[0])

    def predict(self, inputs: Array) -> tuple[Array, Array]:
        """(rows, inputs) → the mean of the draws, and their deviation with the noise included, each (rows, outputs)."""
        posterior = self._posterior
        draws = run_draws(self._hidden, standardise(inputs, posterior["x_mean"], posterior["x_scale"]))
        draws[:] = np.tanh(draws, dtype=np.float32)  # the precision that it was trained in, and five times as quick
        centre = draws.mean(axis=0)
        scatter = (draws - centre).transpose(1, 0, 2)
        covariance = scatter.transpose(0, 2, 1) @ scatter / DRAWS  # of the hidden units: (rows, units, units)
        mean, log_noise = (centre @ weights[:-1] + weights[-1] for weights in (self._to_mean, self._to_log_noise))
        from_hidden = (covariance @ self._to_mean[:-1] * self._to_mean[:-1]).sum(axis=1)
        from_last = (np.einsum("ruu->ru", covariance) + centre**2) @ self._to_variance[:-1] + self._to_variance[-1]
        variance = from_hidden + from_last + np.exp(2 * log_noise.clip(*LOG_NOISE_RANGE))
        return mean * posterior["y_scale"], np.sqrt(variance) * posterior["y_scale"]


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
        values = np.concatenate([np.tanh(values) if layer else values, np.ones_like(values[..., :1])], -1) @ weights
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
