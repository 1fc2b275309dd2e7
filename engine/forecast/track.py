"""The last few minutes of unbroken motion, read at any moment between samples."""

import numpy as np

from engine.samples import Array, preceding
from engine.state import Stateful


class Track(Stateful):
    STATE = ("time", "_values", "_area")

    def __init__(self, columns: int) -> None:
        self.time = np.empty(0)
        self._values = np.empty((0, columns))
        self._area = np.empty((0, columns))  # running integral; a sample stands for the interval before it

    def extend(self, time: Array, values: Array) -> None:
        started = len(self.time) > 0
        areas = values * (time - preceding(self.time[-1] if started else time[0], time))[:, None]
        if started:
            areas[0] += self._area[-1]
        self.time = np.concatenate([self.time, time])
        self._values = np.concatenate([self._values, values])
        self._area = np.concatenate([self._area, areas.cumsum(axis=0)])

    def forget_before(self, moment: float) -> None:
        first = np.searchsorted(self.time, moment)
        self.time, self._values = self.time[first:], self._values[first:]
        self._area = self._area[first:] - self._area[first : first + 1]

    def block_means(self, origins: Array, edges_s: Array, columns: Array) -> Array:
        """Means between successive `edges_s` seconds before each origin, newest first: (origins, blocks, columns)."""
        moments = origins[:, None] - edges_s
        after = self.time[:-1].searchsorted(moments)
        overshoot = (self.time[after] - moments)[..., None]
        area = (self._area.take(after, axis=0) - self._values.take(after, axis=0) * overshoot).take(columns, axis=-1)
        return (area[:, :-1] - area[:, 1:]) / (edges_s[1:] - edges_s[:-1])[:, None]

    def at(self, moments: Array) -> Array:
        """Cubic (Catmull-Rom) values, (..., columns). Good up to the last sample but one."""
        position = np.interp(moments, self.time, np.arange(len(self.time)))
        row = position.astype(int)
        u = (position - row)[..., None]
        weights = np.concatenate(
            [((2 - u) * u - 1) * u, (3 * u - 5) * u * u + 2, ((4 - 3 * u) * u + 1) * u, (u - 1) * u * u], axis=-1
        )
        around = self._values.take(row[..., None] + np.arange(-1, 3), axis=0, mode="clip")
        return (weights[..., None, :] / 2 @ around)[..., 0, :]

    def least_until(self, origins: Array, ahead_s: Array, column: int) -> Array:
        """The least sample from each origin to each time ahead of it: (origins, steps)."""
        ends = np.searchsorted(self.time, origins[:, None] + ahead_s + 1e-6)
        edges = np.c_[np.searchsorted(self.time, origins), ends].clip(max=len(self.time) - 1)
        least = np.minimum.reduceat(self._values[:, column], edges.ravel()).reshape(edges.shape)[:, :-1]
        return np.minimum.accumulate(least, axis=1)
