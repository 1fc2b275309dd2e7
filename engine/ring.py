"""The newest rows of something that arrives in order of time, in fixed memory."""

from collections.abc import Callable

import numpy as np
from numpy.typing import DTypeLike

from engine.samples import Array


class Ring:
    def __init__(self, capacity: int, dtype: DTypeLike, shape: tuple[int, ...] = ()) -> None:
        self._time, self._rows = np.empty(capacity), np.empty((capacity, *shape), dtype)
        self._written = 0

    @property
    def whole_from_s(self) -> float:
        """Nothing from this moment on has been overwritten."""
        capacity = len(self._time)
        return float(self._time[self._written % capacity]) if self._written > capacity else -np.inf

    def claim(self) -> None:
        """Take all its memory now, not as it fills."""
        self._time.fill(0)
        self._rows.view(np.uint8).fill(0)

    def extend(self, time: Array, rows: Array) -> None:
        capacity = len(self._time)
        slots = (self._written + np.arange(len(time))[-capacity:]) % capacity
        self._time[slots], self._rows[slots] = time[-capacity:], rows[-capacity:]
        self._written += len(time)

    def between(self, start_s: float, end_s: float, pick: Callable[[Array], Array] = np.asarray) -> tuple[Array, Array]:
        """A copy of the times from `start_s` to `end_s`, both included, and of what `pick` takes from their rows."""
        capacity = len(self._time)
        seam = self._written % capacity
        parts = []
        for first, last in ((seam, capacity if self._written >= capacity else seam), (0, seam)):
            time = self._time[first:last]
            parts.append(slice(first + np.searchsorted(time, start_s), first + np.searchsorted(time, end_s, "right")))
        return np.concatenate([self._time[p] for p in parts]), np.concatenate([pick(self._rows[p]) for p in parts])
