"""A series of any length in fixed memory: its extremes in each bin of time, and overall."""

import math
from typing import NamedTuple, Self

import numpy as np

from engine.samples import Array

BINS = 900  # about two for each printed point of a page's width
HOLE_S = 2.5  # samples further apart are not joined


class Extreme(NamedTuple):
    value: float = math.nan
    time_s: float = math.nan


class Envelope:
    """Give it samples in order of time. NaN is unknown."""

    def __init__(self, start_s: float, end_s: float, bins: int = BINS) -> None:
        self._start_s, self._width_s = start_s, max(end_s - start_s, 1e-6) / bins
        self._low, self._high = np.full((2, bins), np.nan)
        self.least, self.most = Extreme(), Extreme()
        self.count, self.mean, self._squares = 0, math.nan, 0.0

    @classmethod
    def of(cls, time: Array, values: Array, bins: int = BINS) -> Self:
        envelope = cls(float(time[0]), float(time[-1]), bins)
        envelope.add(time, values)
        return envelope

    @property
    def std(self) -> float:
        return math.sqrt(self._squares / self.count) if self.count > 1 else math.nan

    def add(self, time: Array, values: Array) -> None:
        known = np.isfinite(values)
        time, values = time[known], values[known].astype(float)
        if not len(values):
            return
        bins = self._bin(time)
        firsts = np.flatnonzero(np.diff(bins, prepend=-1))
        self._low[bins[firsts]] = np.fmin(self._low[bins[firsts]], np.minimum.reduceat(values, firsts))
        self._high[bins[firsts]] = np.fmax(self._high[bins[firsts]], np.maximum.reduceat(values, firsts))
        if not values.min() >= self.least.value:
            self.least = Extreme(float(values.min()), float(time[values.argmin()]))
        if not values.max() <= self.most.value:
            self.most = Extreme(float(values.max()), float(time[values.argmax()]))

        before = self.mean if self.count else float(values.mean())
        shift, share = float(values.mean()) - before, len(values) / (self.count + len(values))
        self._squares += float(values.var()) * len(values) + shift**2 * self.count * share
        self.count, self.mean = self.count + len(values), before + shift * share

    def least_between(self, start_s: float, end_s: float) -> float:
        """Of the whole bins that this time touches."""
        first, last = self._bin(np.array([start_s, end_s]))
        return float(np.fmin.reduce(self._low[first : last + 1]))

    def bins(self) -> tuple[Array, Array, Array]:
        """Their middles, least and most; without those that are empty only because the samples are further apart."""
        filled = np.flatnonzero(np.isfinite(self._low))
        holes = filled[:-1][np.diff(filled) > 1 + HOLE_S / self._width_s] + 1
        kept = np.union1d(filled, holes)
        return self._start_s + (kept + 0.5) * self._width_s, self._low[kept], self._high[kept]

    def _bin(self, time: Array) -> Array:
        return ((time - self._start_s) / self._width_s).clip(0, len(self._low) - 1).astype(int)
