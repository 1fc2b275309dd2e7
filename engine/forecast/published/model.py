"""What a published model is: a map from windows of the past to what follows, in standard scores.

The same models serve the 80 s forecast (50 samples of one feature in, 50 steps out) and the ten-minute outlook (a few
blocks of three features in, those three out).
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from engine.forecast.progress import Report
from engine.samples import Array
from engine.state import Arrays


@dataclass(frozen=True)
class Examples:
    past: Array  # (channels, windows, time, features), oldest first
    future: Array  # (channels, windows, outputs)

    def __len__(self) -> int:
        return self.past.shape[1]

    def __getitem__(self, windows: slice | Array) -> "Examples":
        return Examples(self.past[:, windows], self.future[:, windows])


@dataclass(frozen=True)
class Task:
    training: Examples
    validation: Examples  # only to stop early on
    noise: Array  # (channels,) the sensor's accuracy, in standard scores
    seed: int = 0
    continues: bool = True  # the outputs are later values of the inputs, and not another quantity


class Model(ABC):
    """`fit` gives the weights; an instance forecasts from them, in numpy."""

    learns: ClassVar[bool] = True
    is_network: ClassVar[bool] = False  # it stops early, and `fit` imports torch

    def __init__(self, weights: Arrays) -> None:
        self.weights = weights

    @classmethod
    @abstractmethod
    def fit(cls, task: Task, report: Report) -> Arrays:
        """The same task gives the same weights."""

    @abstractmethod
    def predict(self, past: Array) -> Array:
        """`Examples.past` → `Examples.future`."""

    def predict_band(self, past: Array) -> tuple[Array, Array]:
        """The forecast and the shape of its band, which is 1 throughout unless the model knows its own uncertainty."""
        mean = self.predict(past)
        return mean, np.ones_like(mean)


def flat(past: Array) -> Array:
    """Each window as one row: (channels, windows, time × features)."""
    return past.reshape(*past.shape[:2], past.shape[2] * past.shape[3])
