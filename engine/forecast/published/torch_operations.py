"""The networks' operations in torch, with the randomness of training."""

import torch
from torch.nn import functional

from engine.forecast.bnn_training import sample_layer
from engine.forecast.published.operations import LEAKY_SLOPE, NORM_EPSILON, Operations, Tensor, Weights
from engine.samples import Array

MASK_SPARE = 2**20  # how many places a dropout mask can be cut from


class TorchOperations(Operations):
    """With no generator nothing is dropped or drawn, as when validating."""

    def __init__(self, random: torch.Generator | None = None) -> None:
        self._random = random
        self._masks: dict[tuple[float, int], torch.Tensor] = {}

    def constant(self, values: Array) -> Tensor:
        return torch.tensor(values, dtype=torch.float32)

    def join(self, first: Tensor, second: Tensor) -> Tensor:
        return torch.cat([first, second], dim=-1)

    def linear(self, x: Tensor, weights: Weights, name: str) -> Tensor:
        matrix, bias = weights[name], weights[f"{name}.bias"]
        return torch.baddbmm(bias, x, matrix) if matrix.ndim == 3 else functional.linear(x, matrix.T, bias.squeeze(0))

    def gaussian_linear(self, x: Tensor, weights: Weights, name: str) -> tuple[Tensor, Tensor]:
        if self._random is None:
            return super().gaussian_linear(x, weights, name)
        return sample_layer(weights[name], weights[f"{name}.rho"], x, self._random)

    def dropout(self, x: Tensor, rate: float) -> Tensor:
        """Cuts each mask from one long draw, at a random place: fresh draws cost as much as a layer."""
        if self._random is None:
            return x
        size = x.numel()
        if (rate, size) not in self._masks:
            self._masks[rate, size] = (torch.rand(size + MASK_SPARE, generator=self._random) >= rate) / (1 - rate)
        start = int(torch.randint(MASK_SPARE, (), generator=self._random))
        return x * self._masks[rate, size][start : start + size].view(x.shape)

    def relu(self, x: Tensor) -> Tensor:
        return x.relu_()

    def leaky_relu(self, x: Tensor) -> Tensor:
        return functional.leaky_relu(x, LEAKY_SLOPE)

    def elu(self, x: Tensor) -> Tensor:
        return functional.elu(x)

    def gelu(self, x: Tensor) -> Tensor:
        return functional.gelu(x)

    def tanh(self, x: Tensor) -> Tensor:
        return x.tanh()

    def sigmoid(self, x: Tensor) -> Tensor:
        return x.sigmoid()

    def exp(self, x: Tensor) -> Tensor:
        return x.exp()

    def softmax(self, x: Tensor) -> Tensor:
        return x.softmax(-1)

    def layer_norm(self, x: Tensor, gain: Tensor, shift: Tensor) -> Tensor:
        return functional.layer_norm(x, gain.shape, gain, shift, NORM_EPSILON)

    def attend(self, query: Tensor, key: Tensor, value: Tensor) -> Tensor:
        return functional.scaled_dot_product_attention(query, key, value)
