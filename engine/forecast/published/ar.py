"""`ar`: one ridge regression for each channel and horizon, on that channel's own past, with no intercept."""

import numpy as np

from engine.forecast.progress import Report
from engine.forecast.published.model import Model, Task, flat
from engine.samples import Array
from engine.state import Arrays

ALPHA = 1.0


def ridge_weights(inputs: Array, targets: Array) -> Array:
    """In closed form: (..., rows, inputs) and (..., rows, outputs) → (..., inputs, outputs)."""
    across = inputs.swapaxes(-1, -2)
    return np.linalg.solve(across @ inputs + ALPHA * np.eye(inputs.shape[-1]), across @ targets)


class Autoregression(Model):
    @classmethod
    def fit(cls, task: Task, report: Report) -> Arrays:
        return {"ridge": ridge_weights(flat(task.training.past), task.training.future)}

    def predict(self, past: Array) -> Array:
        return flat(past) @ self.weights["ridge"]
