"""`lstm`: the platform study's recurrent peer. One layer, and a linear output from its last state."""

import numpy as np

from engine.forecast.published.model import Task
from engine.forecast.published.network import ChannelNetworks
from engine.forecast.published.operations import Operations, Tensor, Weights, first_linear
from engine.state import Arrays

HIDDEN = 32
LONGEST_SEQUENCE = 20  # a longer window is read several samples a step
STRIDE = 5
GATES = ("input", "forget", "cell", "output")


def _samples_per_step(time: int) -> int:
    return STRIDE if time > LONGEST_SEQUENCE and time % STRIDE == 0 else 1


class LongShortTermMemory(ChannelNetworks):
    @classmethod
    def first_layers(cls, task: Task, random: np.random.Generator) -> Arrays:
        members, _, time, features = task.training.past.shape
        weights = first_linear("head", random, members, HIDDEN, task.training.future.shape[-1])
        for gate in GATES:
            weights |= first_linear(gate, random, members, _samples_per_step(time) * features + HIDDEN, HIDDEN)
        weights["forget.bias"] += 1  # it starts out remembering
        return weights

    @classmethod
    def forward(cls, do: Operations, weights: Weights, inputs: Tensor) -> Tensor:
        members, windows, time, features = inputs.shape
        stride = _samples_per_step(time)
        sequence = inputs.reshape(members, windows, time // stride, stride * features)
        state = memory = do.constant(np.zeros((members, windows, HIDDEN)))
        for step in range(time // stride):
            seen = do.join(sequence[:, :, step], state)
            admit, keep, news, show = (do.linear(seen, weights, gate) for gate in GATES)
            memory = do.sigmoid(keep) * memory + do.sigmoid(admit) * do.tanh(news)
            state = do.sigmoid(show) * do.tanh(memory)
        return do.linear(state, weights, "head")
