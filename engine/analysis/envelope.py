"""A long series cut down to what a page or the pixels can show: its least and greatest in each bin of time."""

import numpy as np

from engine.analysis.channels import Channel
from engine.samples import Array

FAN = 8  # each level's blocks hold this many of the level below
WHOLE_PER_PIXEL = 3  # up to this many samples to a pixel are drawn as they are


class Bins:
    """Of equal length; the first and last also take what lies outside them. NaN where nothing is known."""

    def __init__(self, start_s: float, end_s: float, count: int) -> None:
        self.start_s, self.width_s = start_s, max(end_s - start_s, 1e-6) / count
        self.low, self.high = np.full((2, count), np.nan)

    def add(self, time: Array, low: Array, high: Array) -> None:
        """In order of time."""
        numbers = self.numbers(time)
        firsts = np.flatnonzero(np.diff(numbers, prepend=-1))
        filled = numbers[firsts]
        self.low[filled] = np.fmin(self.low[filled], np.fmin.reduceat(low, firsts))
        self.high[filled] = np.fmax(self.high[filled], np.fmax.reduceat(high, firsts))

    def numbers(self, time: Array) -> Array:
        return ((time - self.start_s) / self.width_s).clip(0, len(self.low) - 1).astype(int)

    def middles(self, numbers: Array) -> Array:
        return self.start_s + (numbers + 0.5) * self.width_s


class Envelope:
    """A pyramid of minima and maxima, so that a zoom's cost does not grow with the series' length.

    No peak is lost at any zoom, and no line crosses a hole that fills a pixel.
    """

    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self._levels = [(channel.values, channel.values)]
        while len(self._levels[-1][0]) > 1000:
            low, high = self._levels[-1]
            starts = np.arange(0, len(low), FAN)
            self._levels.append((np.fmin.reduceat(low, starts), np.fmax.reduceat(high, starts)))

    def points(self, start_s: float, end_s: float, pixels: int) -> tuple[Array, Array]:
        """A line through the stretch. NaN breaks it."""
        time, holes = self.channel.time, self.channel.holes
        first, end = int(np.searchsorted(time, start_s)), int(np.searchsorted(time, end_s, "right"))
        known, pixel_s = self.channel.known[0], (end_s - start_s) / pixels
        opens, closes = known[holes], known[holes + 1]
        in_view = (closes > start_s) & (opens < end_s)
        if end - first <= WHOLE_PER_PIXEL * pixels:
            rows = slice(max(first - 1, 0), end + 1)
            x, y, breaks = time[rows], self.channel.values[rows], opens[in_view]
        else:
            bins = Bins(start_s, end_s, pixels)
            x, y = self._reduced(first, end, bins)
            breaks = bins.middles((opens[in_view & (closes - opens > pixel_s)] - start_s) // pixel_s)
        places = np.searchsorted(x, breaks, "right")
        return np.insert(x, places, breaks), np.insert(y, places, np.nan)

    def _reduced(self, first: int, end: int, bins: Bins) -> tuple[Array, Array]:
        """Each pixel's middle twice, and its least and greatest. A block is at most half a pixel wide."""
        level = int(np.clip(np.log((end - first) / len(bins.low) / 2) // np.log(FAN), 0, len(self._levels) - 1))
        size = FAN**level
        blocks = slice(first // size, -(-end // size))
        begins_s = np.maximum(self.channel.time[::size][blocks], self.channel.time[first])
        bins.add(begins_s, *(values[blocks] for values in self._levels[level]))  # a block counts where it begins
        columns = np.flatnonzero(np.isfinite(bins.low))
        pairs = np.c_[bins.low[columns], bins.high[columns]]
        falls = np.gradient(pairs.sum(axis=1)) < 0 if len(pairs) > 1 else np.zeros(len(pairs), bool)
        pairs[falls] = pairs[falls, ::-1]  # so that a smooth line is not drawn as a saw
        return np.repeat(bins.middles(columns), 2), pairs.ravel()
