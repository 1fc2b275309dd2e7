"""A series of any length in fixed memory: its extremes in each bin of time and overall, its mean and its spread."""

import math
from typing import NamedTuple

import numpy as np

from engine.analysis.envelope import Bins
from engine.samples import Array

BINS = 900  # about two for each printed point of a page's width
HOLE_S = 2.5  # samples further apart are not joined


class Extreme(NamedTuple):
    value: float = math.nan
    time_s: float = math.nan


class Trace:
    """Give it samples in order of time. NaN is unknown."""

    def __init__(self, start_s: float, end_s: float, bins: int = BINS) -> None:
        self._bins = Bins(start_s, end_s, bins)
        self.least, self.most = Extreme(), Extreme()
        self.count, self.mean, self._squares = 0, math.nan, 0.0

    @property
    def std(self) -> float:
        return math.sqrt(self._squares / self.count) if self.count > 1 else math.nan

    def add(self, time: Array, values: Array) -> None:
        known = np.isfinite(values)
        time, values = time[known], values[known].astype(float)
        if not len(values):
            return
        self._bins.add(time, values, values)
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
        first, last = self._bins.numbers(np.array([start_s, end_s]))
        return float(np.fmin.reduce(self._bins.low[first : last + 1]))

    def bins(self) -> tuple[Array, Array, Array]:
        """Their middles, least and most; without those that are empty only because the samples are further apart."""
        filled = np.flatnonzero(np.isfinite(self._bins.low))
        holes = filled[:-1][np.diff(filled) > 1 + HOLE_S / self._bins.width_s] + 1
        kept = np.union1d(filled, holes)
        return self._bins.middles(kept), self._bins.low[kept], self._bins.high[kept]
