"""`ann`: the platform study's plain network. It has the layers of `bnn`, with ordinary weights."""

import numpy as np

from engine.forecast.published.model import Task, flat
from engine.forecast.published.network import ChannelNetworks
from engine.forecast.published.operations import Operations, Tensor, Weights, first_linear
from engine.state import Arrays

HIDDEN = 48


def layer_sizes(task: Task) -> tuple[int, int, int]:
    _, _, time, features = task.training.past.shape
    return time * features, HIDDEN, task.training.future.shape[-1]


class PlainNetwork(ChannelNetworks):
    @classmethod
    def first_layers(cls, task: Task, random: np.random.Generator) -> Arrays:
        members, (inputs, hidden, outputs) = len(task.noise), layer_sizes(task)
        return first_linear("hidden", random, members, inputs, hidden) | first_linear(
            "output", random, members, hidden, outputs
        )

    @classmethod
    def forward(cls, do: Operations, weights: Weights, inputs: Tensor) -> Tensor:
        return do.linear(do.tanh(do.linear(flat(inputs), weights, "hidden")), weights, "output")
