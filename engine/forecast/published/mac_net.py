"""`mac-net`: a transformer encoder over time, graph attention between channels, and a head for each channel."""

import numpy as np

from engine.forecast.published.model import Examples, Task
from engine.forecast.published.network import Network, Recipe
from engine.forecast.published.operations import NUMPY, Operations, Tensor, Weights, first_linear
from engine.samples import Array
from engine.state import Arrays

WIDTH, HEADS, GRAPH_WIDTH = 64, 4, 32
DROPOUT = 0.1
NO_EDGE = -1e9  # a score that the soft-max turns into no weight


class MacNet(Network):
    """It has a single member, which sees all channels."""

    recipe = Recipe(learning_rate=5e-4, batch=32, most_epochs=60, patience=30, weight_decay=0.01, cosine=True)

    @classmethod
    def first_weights(cls, task: Task, random: np.random.Generator) -> Arrays:
        channels, _, outputs = task.training.future.shape
        weights = {"log_sigma": np.zeros(channels)}
        layers = {
            "embed": (channels, WIDTH),
            **dict.fromkeys(("query", "key", "value", "attended"), (WIDTH, WIDTH)),
            "widen": (WIDTH, 4 * WIDTH),
            "narrow": (4 * WIDTH, WIDTH),
            "head": (channels, WIDTH, WIDTH),
            "output": (channels, WIDTH, outputs),
        }
        for name, shape in layers.items():
            weights |= first_linear(name, random, *shape)
        for layer, (before, after) in enumerate([(WIDTH, GRAPH_WIDTH), (GRAPH_WIDTH, WIDTH)]):
            weights[f"graph{layer}"] = random.normal(0, (2 / (before + after)) ** 0.5, (before, after))
            weights[f"graph{layer}.score"] = random.normal(0, after**-0.5, (2, after))
            weights |= {f"norm{layer}.gain": np.ones(WIDTH), f"norm{layer}.shift": np.zeros(WIDTH)}
        return {name: values[None] for name, values in weights.items()}

    def inputs(self, past: Array) -> Array:
        return past.transpose(3, 1, 2, 0).astype(np.float32)  # (1, windows, time, channels)

    def targets(self, examples: Examples) -> Array:
        return examples.future.swapaxes(0, 1)[None]  # (1, windows, channels, outputs)

    @classmethod
    def forward(cls, do: Operations, weights: Weights, inputs: Tensor) -> Tensor:
        return _run(do, weights, inputs)[0]

    @classmethod
    def losses(cls, do: Operations, weights: Weights, inputs: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
        """Σ over channels of MSE / (2σ²) + ln σ."""
        errors, log_sigma = ((cls.forward(do, weights, inputs) - targets) ** 2).mean((1, 3)), weights["log_sigma"]
        return (errors * do.exp(-2 * log_sigma) / 2 + log_sigma).sum(1), errors.mean(1)

    def predict(self, past: Array) -> Array:
        return self.forward(NUMPY, self.weights, self.inputs(past))[0].swapaxes(0, 1)

    def attention(self, past: Array) -> Array:
        """The mean weight that each channel gives each other: (graph layers, receiving channel, sending channel)."""
        return np.array(_run(NUMPY, self.weights, self.inputs(past))[1]).mean(axis=1)


def graph_attention(do: Operations, nodes: Tensor, projection: Tensor, score: Tensor) -> tuple[Tensor, Tensor]:
    """One layer over the complete graph without self-loops: the new nodes, and the weights (windows, to, from).

    `nodes` is (windows, channels, width). `score` is the learned vector's two halves: the receiver's and the sender's.
    """
    projected, channels = nodes @ projection, nodes.shape[1]
    halves = projected @ score.swapaxes(0, 1)
    scores = do.leaky_relu(halves[..., :1] + halves[..., 1:].swapaxes(1, 2))
    weights = do.softmax(scores + do.constant(NO_EDGE * np.eye(channels))) * (channels > 1)  # a lone node has no edge
    return do.elu(weights @ projected), weights


def position_codes(time: int) -> Array:
    angles = np.arange(time)[:, None] / 10_000 ** (np.arange(0, WIDTH, 2) / WIDTH)
    return np.stack([np.sin(angles), np.cos(angles)], axis=-1).reshape(time, WIDTH)


def channel_masks(channels: int) -> Array:
    """Disjoint, near-equal slices of the width: (channels, width)."""
    return np.arange(WIDTH) * channels // WIDTH == np.arange(channels)[:, None]


def _run(do: Operations, of_members: Weights, inputs: Tensor) -> tuple[Tensor, list[Tensor]]:
    weights = {name: values.squeeze(0) for name, values in of_members.items()}
    first = _encode(do, weights, inputs[0]).mean(1)[:, None] * do.constant(channel_masks(inputs.shape[-1]))
    nodes, attention = first, []
    for layer in range(2):
        nodes, edges = graph_attention(do, nodes, weights[f"graph{layer}"], weights[f"graph{layer}.score"])
        attention.append(edges)
    nodes = (nodes + first).swapaxes(0, 1)
    decoded = do.gelu(do.linear(nodes, weights, "head")) + nodes
    return do.linear(decoded, weights, "output").swapaxes(0, 1)[None], attention


def _encode(do: Operations, weights: Weights, window: Tensor) -> Tensor:
    """One transformer encoder layer: (windows, time, channels) → (windows, time, width)."""
    windows, time, _ = window.shape

    def by_head(name: str) -> Tensor:
        return do.linear(x, weights, name).reshape(windows, time, HEADS, WIDTH // HEADS).swapaxes(1, 2)

    def add_and_norm(part: Tensor, name: str) -> Tensor:
        return do.layer_norm(x + do.dropout(part, DROPOUT), weights[f"{name}.gain"], weights[f"{name}.shift"])

    x = do.linear(window, weights, "embed") + do.constant(position_codes(time))
    attended = do.attend(by_head("query"), by_head("key"), by_head("value")).swapaxes(1, 2).reshape(x.shape)
    x = add_and_norm(do.linear(attended, weights, "attended"), "norm0")
    return add_and_norm(do.linear(do.gelu(do.linear(x, weights, "widen")), weights, "narrow"), "norm1")
