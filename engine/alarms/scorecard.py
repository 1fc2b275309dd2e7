"""How forecasts have lately done, checked against the samples: a model's opinion of itself counts for nothing."""

import numpy as np

from engine.forecast.protocol import step_of
from engine.forecast.recent import window_means
from engine.samples import GAP, Array, Samples, are_yaws, motions_and_gap, preceding, wrap_degrees
from engine.state import Stateful

CHECKED_AT_S = 8.0  # the horizon that is checked: it comes true soon
SUMMARY_EVERY_S = 8.0
COVERAGE_SPAN_S, GROWTH_SPAN_S, SKILL_SPAN_S, MEMORY_S = 120.0, 180.0, 300.0, 780.0
LEAST_ERROR = 0.01  # metres or degrees; growth below this is no growth
WORST_ERROR = 1e3  # keeps one wild forecast from swamping the running sums

# How long ago each window starts, and ends: the coverage's, the skill's, and the two that growth compares.
_WINDOWS_S = np.array([(COVERAGE_SPAN_S, SKILL_SPAN_S, GROWTH_SPAN_S, MEMORY_S), (0, 0, 0, GROWTH_SPAN_S)])[..., None]

# A figure is NaN until about half of its span's forecasts have come true.
HEALTH_DTYPE = np.dtype(
    [
        ("time", "f8"),
        ("coverage", "f8"),  # the share inside their 95% bands, over all motions and the gap
        ("skill", "f8"),  # of the gap; for one body, the median of its motions'
        ("error", "f8"),  # RMS, likewise
        ("growth", "f8"),  # RMS errors over those of the ten minutes before, as a geometric mean over the channels
    ]
)


class Scorecard(Stateful):
    """Scores each forecast at the first sample after its time has come."""

    STATE = ("_open", "_scored", "_last")

    def __init__(self, channels: tuple[str, ...], longest_step_s: float) -> None:
        self.names, self._longest_step_s = motions_and_gap(channels), longest_step_s
        self._columns = [channels.index(name) for name in self.names]
        self._is_yaw = are_yaws(self.names)
        self._skilled = slice(-1, None) if GAP in channels else slice(None)
        self._open = np.empty((0, 1 + 2 * len(self.names)))  # when it is due; means; half-widths
        self._scored = np.empty((0, 2 + 3 * len(self.names)))  # time; coverage; error², truth, truth²
        self._last = np.full(1 + len(self.names), np.nan)  # the newest sample, its time first

    def add(self, samples: Samples, forecasts: Array) -> Array:
        """Rows of `HEALTH_DTYPE`, on a grid of data time, while forecasts come true."""
        if len(forecasts):
            said = (forecasts[field][:, step_of(CHECKED_AT_S), self._columns] for field in ("mean", "half_width"))
            self._open = np.concatenate([self._open, np.column_stack([forecasts["time"] + CHECKED_AT_S, *said])])
        known = np.concatenate([self._last[None], np.column_stack([samples.time, samples.select(self.names).values])])
        self._last = known[-1]
        count = self._open[:, 0].searchsorted(known[-1, 0] + 1e-6)
        if not count:
            return np.empty(0, HEALTH_DTYPE)
        due, self._open = self._open[:count], self._open[count:]
        after = 1 + np.searchsorted(samples.time + 1e-6, due[:, 0])
        return self._summarise(self._score(due, known[after - 1], known[after]))

    def _score(self, due: Array, before: Array, after: Array) -> Array:
        mean, half_width = due[:, 1 : 1 + len(self.names)], due[:, 1 + len(self.names) :]
        ends = np.array([before[:, 1:], after[:, 1:]]) - mean
        ends = np.where(self._is_yaw, wrap_degrees(ends), ends)
        step_s = after[:, :1] - before[:, :1]
        error = ends[1] + (ends[0] - ends[1]) * (after[:, :1] - due[:, :1]) / step_s
        coverage = (np.abs(error) <= half_width).sum(axis=1) / len(self.names)
        squares, truth = np.minimum(np.square(error), WORST_ERROR**2), after[:, 1:]
        rows = np.column_stack([after[:, 0], coverage, squares, truth, truth**2])
        return rows[np.isfinite(error).all(axis=1) & (step_s[:, 0] <= self._longest_step_s)]

    def _summarise(self, new: Array) -> Array:
        rows = np.concatenate([self._scored, new])
        cells = (rows[-len(new) - 1 :, 0] + 1e-3) // SUMMARY_EVERY_S
        time = new[(cells > preceding(-np.inf, cells))[len(cells) - len(new) :], 0]
        health, self._scored = np.empty(len(time), HEALTH_DTYPE), rows
        if not len(time):
            return health
        self._scored = rows[rows[:, 0].searchsorted(time[-1] - MEMORY_S, "right") :]

        start, end = rows[:, 0].searchsorted(time - _WINDOWS_S + 1e-3)
        enough = end - start >= (_WINDOWS_S[0] - _WINDOWS_S[1]) / 4  # forecasts are at most 2 s apart
        means = np.where(enough[..., None], window_means(rows[:, 1:], start, end), np.nan)
        _, for_skill, lately, earlier = means[..., 1:].reshape(len(means), len(time), 3, -1).swapaxes(1, 2)
        square_error, mean, square = for_skill[..., self._skilled]
        skill, typical = np.median([1 - square_error / np.maximum(square - mean**2, 1e-9), square_error], axis=2)
        growth = (lately[0] + LEAST_ERROR**2) / (earlier[0] + LEAST_ERROR**2)
        health["time"], health["coverage"] = time, means[0, :, 0]
        health["skill"], health["error"] = skill, np.sqrt(typical.clip(min=0))
        health["growth"] = np.exp(np.log(growth).mean(axis=1) / 2)
        return health
