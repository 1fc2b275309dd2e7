"""`sl-nn`: one network, 50 → 64 → 32 → 1, for each channel and each of the five horizons.

Five points are no path: a straight line from 16 s to 32 s would cut through a whole wave. So the path is that of `ar`,
moved to pass exactly through the networks' five values, by an amount that changes linearly between them.
"""

from itertools import pairwise

import numpy as np

from engine.forecast.progress import Report
from engine.forecast.protocol import HORIZONS_S, between_steps, step_of
from engine.forecast.published.ar import Autoregression
from engine.forecast.published.model import Examples, Task, flat
from engine.forecast.published.network import Network, Recipe
from engine.forecast.published.operations import NUMPY, Operations, Tensor, Weights, first_linear
from engine.samples import Array
from engine.state import Arrays

HIDDEN = (64, 32)
KNOTS = [step_of(horizon) for horizon in HORIZONS_S]

_BETWEEN_KNOTS = between_steps(KNOTS)


class SingleOutputNetworks(Network):
    """Members run through the horizons of the first channel, then those of the next."""

    recipe = Recipe(learning_rate=1e-3, batch=200, most_epochs=200, patience=20, least_gain=3e-4)

    @classmethod
    def first_weights(cls, task: Task, random: np.random.Generator) -> Arrays:
        weights: Arrays = {}
        for layer, sizes in enumerate(pairwise((task.training.past.shape[2], *HIDDEN, 1))):
            weights |= first_linear(f"layer{layer}", random, len(task.noise) * len(KNOTS), *sizes)
        return weights

    @classmethod
    def fit(cls, task: Task, report: Report) -> Arrays:
        return super().fit(task, report) | Autoregression.fit(task, report)

    def inputs(self, past: Array) -> Array:
        return flat(past)

    def targets(self, examples: Examples) -> Array:
        return examples.future[..., KNOTS].swapaxes(1, 2).reshape(-1, len(examples), 1)

    @classmethod
    def forward(cls, do: Operations, weights: Weights, inputs: Tensor) -> Tensor:
        for layer in range(len(HIDDEN)):
            inputs = do.relu(do.linear(inputs, weights, f"layer{layer}"))
        return do.linear(inputs, weights, f"layer{len(HIDDEN)}")

    def predict(self, past: Array) -> Array:
        outputs = self.forward(NUMPY, self.weights, self.inputs(past).repeat(len(KNOTS), axis=0))
        at_knots = outputs.reshape(len(past), len(KNOTS), -1).swapaxes(1, 2)
        path = Autoregression(self.weights).predict(past)
        return path + (at_knots - path[..., KNOTS]) @ _BETWEEN_KNOTS
