"""The operations that the networks are written in, so that one forward pass serves numpy here and torch in training."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from engine.samples import Array
from engine.state import Arrays

Tensor = Any  # a numpy array when forecasting, a torch tensor when training
Weights = Mapping[str, Tensor]

NORM_EPSILON = 1e-5
LEAKY_SLOPE = 0.2


def first_linear(name: str, random: np.random.Generator, *shape: int) -> Arrays:
    """A layer's opening weights (..., inputs, outputs) and bias (..., 1, outputs), uniform within ±inputs^−½."""
    bound = shape[-2] ** -0.5
    bias_shape = (*shape[:-2], 1, shape[-1])
    return {name: random.uniform(-bound, bound, shape), f"{name}.bias": random.uniform(-bound, bound, bias_shape)}


class Operations:
    """In numpy. Whatever is joined, normalised or soft-maxed is so along its last axis."""

    def constant(self, values: Array) -> Tensor:
        return values.astype(np.float32)

    def join(self, first: Tensor, second: Tensor) -> Tensor:
        return np.concatenate([first, second], axis=-1)

    def linear(self, x: Tensor, weights: Weights, name: str) -> Tensor:
        return x @ weights[name] + weights[f"{name}.bias"]

    def gaussian_linear(self, x: Tensor, weights: Weights, name: str) -> tuple[Tensor, Tensor]:
        """A Bayesian layer's outputs and its KL divergence. Outside training the weights are their means."""
        return x @ weights[name][:, :-1] + weights[name][:, -1:], 0.0

    def dropout(self, x: Tensor, rate: float) -> Tensor:
        return x

    def relu(self, x: Tensor) -> Tensor:
        return np.maximum(x, 0)

    def leaky_relu(self, x: Tensor) -> Tensor:
        return np.maximum(x, LEAKY_SLOPE * x)

    def elu(self, x: Tensor) -> Tensor:
        return np.maximum(x, 0) + np.expm1(np.minimum(x, 0))

    def gelu(self, x: Tensor) -> Tensor:
        from scipy.special import ndtr  # here, so that listing the models stays quick

        return x * ndtr(x)

    def tanh(self, x: Tensor) -> Tensor:
        return np.tanh(x)

    def sigmoid(self, x: Tensor) -> Tensor:
        return (1 + np.tanh(x / 2)) / 2

    def exp(self, x: Tensor) -> Tensor:
        return np.exp(x)

    def softmax(self, x: Tensor) -> Tensor:
        powers = np.exp(x - x.max(axis=-1, keepdims=True))
        return powers / powers.sum(axis=-1, keepdims=True)

    def layer_norm(self, x: Tensor, gain: Tensor, shift: Tensor) -> Tensor:
        return (x - x.mean(axis=-1, keepdims=True)) / np.sqrt(
            x.var(axis=-1, keepdims=True) + NORM_EPSILON
        ) * gain + shift

    def attend(self, query: Tensor, key: Tensor, value: Tensor) -> Tensor:
        """Scaled dot-product attention; each is (windows, heads, time, width)."""
        return self.softmax(query @ key.swapaxes(-1, -2) * query.shape[-1] ** -0.5) @ value


NUMPY = Operations()
