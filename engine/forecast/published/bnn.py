"""`bnn`: the platform study's Bayesian network. Its likelihood is Gaussian, with the sensor's accuracy as its σ."""

from itertools import pairwise

import numpy as np

from engine.forecast.bnn import draw_weights, run_draws
from engine.forecast.published.ann import layer_sizes
from engine.forecast.published.model import Task, flat
from engine.forecast.published.network import FIXED, ChannelNetworks
from engine.forecast.published.operations import Operations, Tensor, Weights
from engine.samples import Array
from engine.state import Arrays

LAYERS = ("hidden", "output")
FIRST_SIGMA = 0.02  # of the prior's
WINDOWS_AT_ONCE = 256  # each is run through every draw


class BayesianModel(ChannelNetworks):
    """A layer is its weights' means and their ρ, with σ = softplus(ρ). The last row is the bias."""

    def __init__(self, weights: Arrays) -> None:
        super().__init__(weights)
        posterior = [(weights[name], np.logaddexp(0, weights[f"{name}.rho"])) for name in LAYERS]
        self._draws = [layer.astype(np.float32) for layer in draw_weights(posterior)]

    @classmethod
    def first_layers(cls, task: Task, random: np.random.Generator) -> Arrays:
        members = len(task.noise)
        weights = {
            f"{FIXED}noise": task.noise.reshape(members, 1, 1),
            f"{FIXED}examples": np.full(members, float(len(task.training))),
        }
        for name, (inputs, outputs) in zip(LAYERS, pairwise(layer_sizes(task)), strict=True):
            shape, bound = (members, inputs + 1, outputs), inputs**-0.5
            weights[name] = random.uniform(-bound, bound, shape)
            weights[f"{name}.rho"] = np.full(shape, np.log(np.expm1(FIRST_SIGMA * bound)))
        return weights

    @classmethod
    def forward(cls, do: Operations, weights: Weights, inputs: Tensor) -> Tensor:
        return _sample(do, weights, inputs)[0]

    @classmethod
    def losses(cls, do: Operations, weights: Weights, inputs: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
        """KL(posterior ‖ prior) minus the expected log-likelihood, for each example, less its constant."""
        outputs, divergence = _sample(do, weights, inputs)
        squares = ((outputs - targets) ** 2).mean(1)
        precision = (weights[f"{FIXED}output_size"] / weights[f"{FIXED}noise"])[:, 0] ** 2
        return (squares * precision).sum(1) / 2 + divergence / weights[f"{FIXED}examples"], squares.mean(1)

    def predict(self, past: Array) -> Array:
        return self.predict_band(past)[0]

    def predict_band(self, past: Array) -> tuple[Array, Array]:
        """The mean of the draws, and their deviation with the likelihood's noise included."""
        inputs, means, variances = flat(self.inputs(past)), [], []
        for start in range(0, inputs.shape[1], WINDOWS_AT_ONCE):
            draws = run_draws(self._draws, inputs[:, start : start + WINDOWS_AT_ONCE])
            means.append(draws.mean(axis=0))
            variances.append(draws.var(axis=0))
        spread = np.sqrt(np.concatenate(variances, axis=1)) * self.weights[f"{FIXED}output_size"]
        return self._restore(past, np.concatenate(means, axis=1)), np.hypot(spread, self.weights[f"{FIXED}noise"])


def _sample(do: Operations, weights: Weights, inputs: Tensor) -> tuple[Tensor, Tensor]:
    hidden, hidden_divergence = do.gaussian_linear(flat(inputs), weights, "hidden")
    outputs, output_divergence = do.gaussian_linear(do.tanh(hidden), weights, "output")
    return outputs, hidden_divergence + output_divergence
