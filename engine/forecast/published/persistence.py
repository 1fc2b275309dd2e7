"""`persistence`: nothing will change."""

import numpy as np

from engine.forecast.progress import Report
from engine.forecast.published.model import Model, Task
from engine.samples import Array
from engine.state import Arrays


class Persistence(Model):
    learns = False

    @classmethod
    def fit(cls, task: Task, report: Report) -> Arrays:
        return {"outputs": np.array(task.training.future.shape[-1])}

    def predict(self, past: Array) -> Array:
        return past[:, :, -1] * np.ones(int(self.weights["outputs"]))
