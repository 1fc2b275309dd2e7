"""A long series cut down to what the pixels can show, at a cost that does not grow with its length."""

import numpy as np

from engine.analysis.channels import Channel
from engine.samples import Array

FAN = 8  # each level's blocks hold this many of the level below
WHOLE_PER_PIXEL = 3  # up to this many samples to a pixel are drawn as they are


class Envelope:
    """A pyramid of minima and maxima. No peak is lost at any zoom, and no line crosses a hole that fills a pixel."""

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
            columns, y = self._reduced(first, end, start_s + pixel_s * np.arange(pixels + 1))
            hole_columns = (opens[in_view & (closes - opens > pixel_s)] - start_s) // pixel_s
            x, breaks = (start_s + (each + 0.5) * pixel_s for each in (columns, hole_columns))
        places = np.searchsorted(x, breaks, "right")
        return np.insert(x, places, breaks), np.insert(y, places, np.nan)

    def _reduced(self, first: int, end: int, edges_s: Array) -> tuple[Array, Array]:
        """Each pixel's number twice, and its least and greatest. A block is at most half a pixel wide."""
        level = int(np.clip(np.log((end - first) / len(edges_s) / 2) // np.log(FAN), 0, len(self._levels) - 1))
        size = FAN**level
        blocks = slice(first // size, -(-end // size))
        low, high = (values[blocks] for values in self._levels[level])
        begins_s = np.maximum(self.channel.time[::size][blocks], self.channel.time[first])
        bounds = np.searchsorted(begins_s, edges_s)  # a block counts where it begins
        bounds[0], bounds[-1] = 0, len(low)
        columns = np.flatnonzero(np.diff(bounds))
        pairs = np.c_[np.fmin.reduceat(low, bounds[columns]), np.fmax.reduceat(high, bounds[columns])]
        falls = np.gradient(pairs.sum(axis=1)) < 0 if len(pairs) > 1 else np.zeros(len(pairs), bool)
        pairs[falls] = pairs[falls, ::-1]  # so that a smooth line is not drawn as a saw
        return np.repeat(columns, 2), pairs.ravel()
