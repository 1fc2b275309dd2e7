"""Standard scores, by the training part's figures alone."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from engine.samples import Array, Samples, are_yaws, wrap_degrees

LEAST_DEVIATION = 1e-6  # below this, in its own unit, a channel is constant


@dataclass(frozen=True)
class Scaling:
    channels: tuple[str, ...]
    mean: Array  # (channels,)
    deviation: Array  # (channels,); 0 for a constant channel

    @classmethod
    def of(cls, samples: Samples) -> Self:
        """From the rows that are whole, of which there must be one."""
        values = samples.values[np.isfinite(samples.values).all(axis=1)]
        heading = np.angle(np.exp(1j * np.radians(values)).mean(axis=0), deg=True)
        values = np.where(are_yaws(samples.channels), heading + wrap_degrees(values - heading), values)
        deviation = values.std(axis=0)
        return cls(samples.channels, values.mean(axis=0), np.where(deviation < LEAST_DEVIATION, 0, deviation))

    @property
    def unit(self) -> Array:
        return np.where(self.deviation > 0, self.deviation, 1.0)

    def zero(self, past: Array) -> Array:
        """What scores 0 in each window (windows, time, channels): the mean, moved by whole turns to meet a heading."""
        offset = past[:, -1:] - self.mean
        return self.mean + np.where(are_yaws(self.channels), offset - wrap_degrees(offset), 0)

    def scores(self, values: Array, past: Array) -> Array:
        """`values` (windows, time, channels) → (channels, windows, time). A constant channel always scores 0."""
        return np.ascontiguousarray(((values - self.zero(past)) / self.unit * (self.deviation > 0)).transpose(2, 0, 1))

    def values(self, scores: Array, past: Array) -> Array:
        """The inverse of `scores`. Nothing was learned of a constant channel, so it keeps its newest value."""
        return np.where(self.deviation > 0, scores.transpose(1, 2, 0) * self.deviation + self.zero(past), past[:, -1:])
