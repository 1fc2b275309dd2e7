"""Set aside samples that no ship could have produced, until the next ones confirm them."""

from typing import Self

import numpy as np

from engine.samples import CORNERS, WAVE, Array, preceding, wrap_degrees
from engine.site.schema import Plausible
from engine.state import Stateful

CONFIRMATIONS, CONFIRM_S = 2, 0.3  # a jump is believed once this many more samples have agreed with it, for this long


class JumpGuard(Stateful):
    """Each column may move `rate` × elapsed time + `jitter` from its last believed value, and stay in its range."""

    STATE = ("_last_time", "_last_value", "_suspect_time", "_suspect_value", "_suspects", "_suspect_since")

    def __init__(self, rate: Array, jitter: Array, low: Array, high: Array, is_angle: Array) -> None:
        self._rate, self._jitter, self._low, self._high, self._is_angle = rate, jitter, low, high, is_angle
        self._last_time, self._last_value = np.full(len(rate), np.nan), np.full(len(rate), np.nan)
        self._suspect_time, self._suspect_value = np.full(len(rate), np.nan), np.full(len(rate), np.nan)
        self._suspects, self._suspect_since = np.zeros(len(rate), int), np.zeros(len(rate))

    @classmethod
    def for_channels(cls, channels: tuple[str, ...], limits: Plausible) -> Self:
        def allowance(name: str) -> tuple[float, ...]:
            if name in CORNERS:
                return limits.gap_rate_mps, limits.gap_jitter_m, *limits.gap_range_m
            if name.endswith("_deg"):
                bound = 1e6 if "yaw" in name else 90.0
                return limits.angle_rate_degps, limits.angle_jitter_deg, -bound, bound
            bound = limits.height_m if "heave" in name or name == WAVE else 1e8
            return limits.position_rate_mps, limits.position_jitter_m, -bound, bound

        rate, jitter, low, high = np.array([allowance(name) for name in channels]).T
        return cls(rate, jitter, low, high, np.array([name.endswith("_deg") for name in channels]))

    @classmethod
    def for_distance(cls, limits: Plausible) -> Self:
        """One column, between hulls that are under way."""
        rate, jitter, low, high = np.array([[limits.position_rate_mps, limits.gap_jitter_m, -np.inf, np.inf]]).T
        return cls(rate, jitter, low, high, np.array([False]))

    def check(self, time: Array, values: Array) -> tuple[Array, Array]:
        """The values with suspects blanked, and where a jump was confirmed; both (n, columns)."""
        values = np.where((self._low <= values) & (values <= self._high), values, np.nan)
        confirmed = np.zeros(values.shape, bool)
        if not len(time):
            return values, confirmed
        moments = time[:, None].repeat(values.shape[1], axis=1)
        elapsed, moved = moments - preceding(self._last_time, moments), values - preceding(self._last_value, values)
        too_far = self._too_far(slice(None), elapsed, moved)
        doubtful = (too_far | np.isnan(values)).any(axis=0) | (self._suspects > 0)
        self._last_time = np.where(doubtful, self._last_time, moments[-1])
        self._last_value = np.where(doubtful, self._last_value, values[-1])
        for column in doubtful.nonzero()[0].tolist():
            rows = np.flatnonzero(np.isfinite(values[:, column]))
            times = np.r_[self._last_time[column], time[rows]]
            series = np.r_[self._last_value[column], values[rows, column]]
            if self._suspects[column] or self._too_far(column, np.diff(times), np.diff(series)).any():
                for row in rows:
                    believed, confirmed[row, column] = self._judge(column, time[row], values[row, column])
                    if not believed:
                        values[row, column] = np.nan
            else:  # only holes
                self._last_time[column], self._last_value[column] = times[-1], series[-1]
        return values, confirmed

    def _too_far(self, column: int | slice, elapsed: Array, moved: Array) -> Array:
        """False where there is nothing to compare with, so that the first sample is believed."""
        distance = np.abs(np.where(self._is_angle[column], wrap_degrees(moved), moved))
        return distance > self._rate[column] * elapsed + self._jitter[column]

    def _judge(self, column: int, time: float, value: float) -> tuple[bool, bool]:
        """Whether one sample is believed, and whether it confirms a jump."""
        jumped = bool(self._too_far(column, time - self._last_time[column], value - self._last_value[column]))
        if jumped:
            differs = self._too_far(column, time - self._suspect_time[column], value - self._suspect_value[column])
            self._suspects[column] = 1 if differs else self._suspects[column] + 1
            self._suspect_time[column], self._suspect_value[column] = time, value
            if self._suspects[column] == 1:
                self._suspect_since[column] = time
            if self._suspects[column] <= CONFIRMATIONS or time < self._suspect_since[column] + CONFIRM_S:
                return False, False
        self._suspects[column], self._last_time[column], self._last_value[column] = 0, time, value
        return True, jumped
