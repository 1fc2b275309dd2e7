"""Running averages over the forecasts whose time has come."""

import numpy as np

from engine.forecast.protocol import STEPS
from engine.samples import Array
from engine.state import Stateful


def due_total(values: Array, due: Array) -> Array:
    """Each step's sum of `values` (forecasts, steps, ...), taken as many times as `due` (forecasts, steps) says."""
    by_step = values.reshape(*due.shape, -1).swapaxes(0, 1)
    return (np.ascontiguousarray(due.T[:, None], float) @ by_step).reshape(values.shape[1:])


class RecentMean(Stateful):
    """An exponentially forgetting mean for each step ahead: (steps, ...).

    While it is young it remembers only `youth` of what it has seen, so that a learner's first errors fade quickly.
    """

    STATE = ("seen", "_weight", "_total")

    def __init__(self, shape: tuple[int, ...], memory: float, youth: float = 1.0) -> None:
        self._memory, self._youth = memory, youth  # in forecasts; a share
        self.seen = np.zeros((STEPS,) + (1,) * len(shape))
        self._weight = np.zeros_like(self.seen)
        self._total = np.zeros((STEPS, *shape))

    def add_total(self, total: Array, count: Array) -> None:
        """Add the sum of `count` (steps,) new values."""
        count = count.reshape(self.seen.shape)
        self.seen = self.seen + count
        keep = np.exp(-count / np.clip(self._youth * self.seen, 1.0, self._memory))
        self._weight, self._total = keep * self._weight + count, keep * self._total + total

    def add(self, values: Array, due: Array) -> None:
        self.add_total(due_total(values, due), due.sum(axis=0))

    @property
    def value(self) -> Array:
        return self._total / np.maximum(self._weight, 1e-9)


class RunningLevel(Stateful):
    """Each signal's mean since the watch began; after about an hour, older values fade."""

    STATE = ("_mean", "_count")
    MEMORY = 2000  # forecasts

    def __init__(self, signals: int) -> None:
        self._mean, self._count = np.zeros(signals), 0

    def value(self, past: Array) -> Array:
        """`past` (forecasts, blocks, signals) gives it its start."""
        if not self._count:
            self._mean, self._count = past[0].mean(axis=0), past.shape[1]
        return self._mean

    def add(self, values: Array) -> None:
        self._count = min(self._count + len(values), self.MEMORY)
        self._mean = self._mean + (values - self._mean).sum(axis=0) / self._count


def window_means(rows: Array, start: Array, end: Array) -> Array:
    """The mean of `rows[start:end]` for each start and end: (..., columns)."""
    sums = np.zeros((len(rows) + 1, rows.shape[1]))
    rows.cumsum(axis=0, out=sums[1:])
    return (sums[end] - sums[start]) / np.maximum(end - start, 1)[..., None]


def over_neighbours(width: float) -> Array:
    """A (steps, steps) matrix that averages each step with those within about `width` of it, in ratio."""
    position = np.log(np.arange(1, STEPS + 1))
    kernel = np.exp(-0.5 * ((position[:, None] - position) / width) ** 2)
    return kernel / kernel.sum(axis=1, keepdims=True)


def smooth(kernel: Array, by_step: Array) -> Array:
    return (kernel @ by_step.reshape(STEPS, -1)).reshape(by_step.shape)
