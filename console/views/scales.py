"""Axes that stand still, and curves cut down to what the pixels can show."""

import math

import numpy as np

from engine.samples import Array

SHRINK_AFTER_S = 30.0


class SteadyRange:
    """Round limits that widen at once, and narrow only when they have long been far too wide."""

    def __init__(self, least_span: float, divisions: int) -> None:
        self._least_span, self._divisions = least_span, divisions
        self.low, self.high, self.step = math.inf, -math.inf, 1.0
        self._snug_at_s = 0.0

    def fit(self, low: float, high: float, now_s: float) -> bool:
        """Whether the limits changed."""
        middle, half = (low + high) / 2, max(0.58 * (high - low), self._least_span / 2)
        holds = self.low <= low and high <= self.high
        if holds and 2 * half > 0.4 * (self.high - self.low):
            self._snug_at_s = now_s
        if holds and abs(now_s - self._snug_at_s) < SHRINK_AFTER_S:
            return False
        before = self.low, self.high
        self.step, self._snug_at_s = round_step(2 * half / self._divisions), now_s
        self.low = math.floor(2 * (middle - half) / self.step) * self.step / 2
        self.high = math.ceil(2 * (middle + half) / self.step) * self.step / 2
        return (self.low, self.high) != before

    def reset(self) -> None:
        self.low, self.high = math.inf, -math.inf

    def ticks(self) -> list[float]:
        first, last = math.ceil(self.low / self.step - 1e-6), math.floor(self.high / self.step + 1e-6)
        return [count * self.step for count in range(first, last + 1)]


def round_step(at_least: float) -> float:
    power = 10.0 ** math.floor(math.log10(at_least))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= at_least * (1 - 1e-9))


def drawable(time: Array, values: Array, now_s: float, pixel_s: float, hole_s: float) -> tuple[Array, Array, Array]:
    """Points at seconds from now, and which of them follow a hole. A dense curve keeps each pixel's extremes."""
    if not (known := np.isfinite(values)).all():
        time, values = time[known], values[known]
    is_hole = time[1:] - time[:-1] > hole_s
    if len(time) < 2 or len(time) < 3 * (time[-1] - time[0]) / pixel_s:
        return time, values, is_hole.nonzero()[0] + 1
    # Pixels are counted from the record's start, not from now, so that peaks do not shimmer as the curve moves.
    pixels = np.floor((time + now_s) / pixel_s)
    edges = np.concatenate([[0], (is_hole | (pixels[1:] != pixels[:-1])).nonzero()[0] + 1, [len(time)]])
    starts, ends = edges[:-1], edges[1:] - 1
    low, high = np.minimum.reduceat(values, starts), np.maximum.reduceat(values, starts)
    rising, (x, y) = values[ends] >= values[starts], np.empty((2, 2 * len(starts)))
    x[::2], x[1::2], y[::2], y[1::2] = (
        time[starts],
        time[ends],
        np.where(rising, low, high),
        np.where(rising, high, low),
    )
    return x, y, 2 * (is_hole[ends[:-1]].nonzero()[0] + 1)
