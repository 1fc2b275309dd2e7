"""What the neural networks share. `training.py` fits them.

A network is a batch of independent members, such as one for each channel. Every weight's first axis is the member, so
they train together, yet each stops early by itself.
"""

from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from engine.forecast.bnn import standardise
from engine.forecast.progress import Report
from engine.forecast.published.model import Examples, Model, Task
from engine.forecast.published.operations import NUMPY, Operations, Tensor, Weights
from engine.samples import Array
from engine.state import Arrays

FIXED = "fixed."  # begins the name of a weight that is not trained


@dataclass(frozen=True)
class Recipe:
    learning_rate: float
    batch: int
    most_epochs: int
    patience: int  # epochs without a gain in the validation loss
    least_gain: float = 1e-4  # that counts, in standard scores squared
    weight_decay: float = 0.0  # decoupled, as in AdamW
    cosine: bool = False  # the rate falls to zero over `most_epochs`


class Network(Model):
    is_network = True
    recipe: ClassVar[Recipe]

    @classmethod
    @abstractmethod
    def first_weights(cls, task: Task, random: np.random.Generator) -> Arrays: ...

    @abstractmethod
    def inputs(self, past: Array) -> Array:
        """(groups, windows, ...). Where members outnumber groups, neighbouring members share one."""

    @abstractmethod
    def targets(self, examples: Examples) -> Array:
        """(members, windows, ...)."""

    @classmethod
    @abstractmethod
    def forward(cls, do: Operations, weights: Weights, inputs: Tensor) -> Tensor:
        """Each member's inputs → its targets."""

    @classmethod
    def losses(cls, do: Operations, weights: Weights, inputs: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
        """What is minimised, and the mean squared error, which is reported and stopped on; each (members,)."""
        error = ((cls.forward(do, weights, inputs) - targets) ** 2).mean((1, 2))
        return error, error

    @classmethod
    def fit(cls, task: Task, report: Report) -> Arrays:
        from engine.forecast.published.training import train  # only the training process imports torch

        return train(cls(cls.first_weights(task, np.random.default_rng(task.seed))), task, report)


class ChannelNetworks(Network):
    """One member for each channel, putting out all steps at once: `ann`, `lstm` and `bnn`.

    Inputs and outputs are taken as changes from the newest value, which itself is fed as a level. That is a linear
    rewriting, but without it a network spends its precision on copying a slow drift.
    """

    recipe = Recipe(learning_rate=3e-3, batch=128, most_epochs=60, patience=20, cosine=True)

    @classmethod
    @abstractmethod
    def first_layers(cls, task: Task, random: np.random.Generator) -> Arrays: ...

    @classmethod
    def first_weights(cls, task: Task, random: np.random.Generator) -> Arrays:
        def size(values: Array) -> Array:
            return np.maximum(np.sqrt(np.square(values).mean(axis=1, keepdims=True)), 1e-3)

        past, continues = task.training.past, np.full((len(task.noise), 1, 1), float(task.continues))
        return cls.first_layers(task, random) | {
            f"{FIXED}continues": continues,
            f"{FIXED}input_size": size(_changes(past)),
            f"{FIXED}output_size": size(task.training.future - _anchor(past, continues)),
        }

    def inputs(self, past: Array) -> Array:
        return standardise(_changes(past), np.zeros(1), self.weights[f"{FIXED}input_size"]).astype(np.float32)

    def targets(self, examples: Examples) -> Array:
        anchor = _anchor(examples.past, self.weights[f"{FIXED}continues"])
        return (examples.future - anchor) / self.weights[f"{FIXED}output_size"]

    def predict(self, past: Array) -> Array:
        return self._restore(past, self.forward(NUMPY, self.weights, self.inputs(past)))

    def _restore(self, past: Array, outputs: Array) -> Array:
        return _anchor(past, self.weights[f"{FIXED}continues"]) + outputs * self.weights[f"{FIXED}output_size"]


def _changes(past: Array) -> Array:
    return np.concatenate([past[:, :, :-1] - past[:, :, -1:], past[:, :, -1:]], axis=2)


def _anchor(past: Array, continues: Array) -> Array:
    return past[:, :, -1] if continues.all() else np.zeros(1)
