"""A channel's histogram, and the Gaussian of the same mean and variance."""

from dataclasses import dataclass

import numpy as np

from engine.analysis.channels import Channel
from engine.samples import Array

MOST_BINS = 40


@dataclass(frozen=True)
class Histogram:
    edges: Array  # (bins + 1,) in the channel's unit
    density: Array  # (bins,) per unit; its integral is 1
    mean: float
    std: float

    def gaussian(self, values: Array) -> Array:
        return np.exp(-0.5 * ((values - self.mean) / self.std) ** 2) / (self.std * np.sqrt(2 * np.pi))


def histogram(channel: Channel) -> Histogram | None:
    """None for a channel that never varies."""
    values = channel.known[1]
    if len(values) < 2 or np.ptp(values) <= 1e-9 * np.abs(values).max():
        return None
    bins = min(MOST_BINS, max(5, round(2 * len(values) ** (1 / 3))))
    density, edges = np.histogram(values, _edges(values, bins), density=True)
    return Histogram(edges, density, float(values.mean()), float(values.std()))


def _edges(values: Array, bins: int) -> Array:
    """Whole steps of a coarse sensor to each bin, or the histogram would be a comb."""
    low, high = values.min(), values.max()
    steps = np.diff(np.unique(values[:: 1 + len(values) // 5000]))
    step = steps.min() if len(steps) else high - low
    width = step * np.ceil((high - low + step) / bins / step)
    return low - step / 2 + width * np.arange(np.ceil((high - low + step / 2) / width) + 1)
