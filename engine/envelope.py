"""Hours of samples as each channel's extremes in bins of time, so that any span costs the same to draw."""

import math
from collections.abc import Callable

import numpy as np

from engine.samples import Array, Samples, are_yaws, wrap_degrees

BINS = 900  # in a span: more than a plot has pixels for it


class Envelope:
    """For one span. Whole bins are kept from one call to the next, so only new samples are read."""

    def __init__(self, span_s: float, channels: tuple[str, ...]) -> None:
        self.bin_s, self._channels = span_s / BINS, channels
        self._yaws = are_yaws(channels)
        self._first = self._next = 0  # the bins that have been gone through
        self._bins, self._extremes = np.empty(0), np.empty((0, 2, len(channels)), "f4")

    def until(self, now_s: float, settled_s: float, read: Callable[[float, float], Samples]) -> Samples:
        """Two rows for each bin that has samples: its least and greatest. No more can come before `settled_s`."""
        first, whole = math.floor(now_s / self.bin_s) - BINS + 1, math.floor(min(now_s, settled_s) / self.bin_s)
        if not self._first <= first <= self._next:
            self._next = first
        self._first, self._next = first, max(first, min(self._next, whole))
        kept = (self._bins >= first) & (self._bins < self._next)
        bins, extremes = self._reduce(read(self._next * self.bin_s, now_s))
        bins, extremes = np.concatenate([self._bins[kept], bins]), np.concatenate([self._extremes[kept], extremes])
        self._bins, self._extremes, self._next = bins, extremes, max(first, whole)
        time = np.minimum((bins[:, None] + (0.25, 0.75)) * self.bin_s, now_s)
        return Samples(self._channels, time.ravel(), extremes.reshape(-1, len(self._channels)))

    def _reduce(self, samples: Samples) -> tuple[Array, Array]:
        bins, values = np.floor(samples.time / self.bin_s), samples.values
        if not len(bins):
            return bins, self._extremes[:0]
        starts = np.flatnonzero(np.diff(bins, prepend=-np.inf))
        near = np.fmax.reduceat(values[:, self._yaws], starts).repeat(np.diff(starts, append=len(bins)), axis=0)
        values[:, self._yaws] = near + wrap_degrees(values[:, self._yaws] - near)  # within a bin, on through ±180°
        return bins[starts], np.stack([np.fmin.reduceat(values, starts), np.fmax.reduceat(values, starts)], axis=1)
