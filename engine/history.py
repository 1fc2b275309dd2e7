"""What the pipeline has produced, by time. The feed's thread adds to it; any thread may read."""

import threading
from bisect import bisect_right
from collections import deque
from typing import TYPE_CHECKING

import numpy as np

from engine.alarms.limit_use import LIMITS_DTYPE
from engine.catalogue import Change
from engine.forecast.protocol import RISK_DTYPE, STEP_S, ModelStatus, forecast_dtype
from engine.ring import Ring
from engine.samples import Array, Samples

if TYPE_CHECKING:
    from engine.pipeline import Results

KEEP_S = 13 * 3600.0
MOST_SAMPLES = 2_000_000  # 5.5 hours at 100 Hz
MOST_EVENTS = 20_000


class History:
    """Its memory is bounded: past `keep_s`, the oldest samples and forecasts are overwritten."""

    def __init__(
        self, channels: tuple[str, ...], forecast_channels: tuple[str, ...], period_s: float, keep_s: float = KEEP_S
    ) -> None:
        self.channels, self.forecast_channels = channels, forecast_channels
        self.end_s = -np.inf
        forecasts = int(keep_s / STEP_S)
        self._samples = Ring(min(int(keep_s / period_s), MOST_SAMPLES), "f4", (len(channels),))
        self._forecasts = Ring(forecasts, forecast_dtype(len(forecast_channels), mean="f4"))
        self._risk = Ring(forecasts, RISK_DTYPE)
        self._limits = Ring(forecasts, LIMITS_DTYPE)
        self._changes: deque[Change] = deque(maxlen=MOST_EVENTS)
        self._statuses: deque[tuple[float, ModelStatus]] = deque(maxlen=MOST_EVENTS)
        self._lock = threading.Lock()
        self.sure_span_s = min(forecasts * 1.0, MOST_SAMPLES * period_s)  # held at any rate; origins may be 1 s apart

    @property
    def start_s(self) -> float:
        with self._lock:
            return max(self._samples.whole_from_s, self._forecasts.whole_from_s)

    def add(self, results: "Results") -> None:
        with self._lock:
            self._samples.extend(results.samples.time, results.samples.values)
            self._forecasts.extend(results.forecasts["time"], results.forecasts)
            self._risk.extend(results.risk["time"], results.risk)
            self._limits.extend(results.limits["time"], results.limits)
            self._changes += results.changes
            self._statuses += results.statuses
            self.end_s = results.now_s

    def samples(self, start_s: float, end_s: float) -> Samples:
        with self._lock:
            return Samples(self.channels, *self._samples.between(start_s, end_s))

    def forecasts(self, start_s: float, end_s: float) -> Array:
        with self._lock:
            return self._forecasts.between(start_s, end_s)[1]

    def forecast_means(self, start_s: float, end_s: float, step: int) -> Samples:
        """What each forecast made in that time said about one step ahead, by its origin."""
        with self._lock:
            made = self._forecasts.between(start_s, end_s, lambda rows: rows["mean"][:, step])
        return Samples(self.forecast_channels, *made)

    def risk(self, start_s: float, end_s: float) -> Array:
        with self._lock:
            return self._risk.between(start_s, end_s)[1]

    def limits(self, start_s: float, end_s: float) -> Array:
        with self._lock:
            return self._limits.between(start_s, end_s)[1]

    def changes(self, end_s: float) -> list[Change]:
        with self._lock:
            return [change for change in self._changes if change.time <= end_s]

    def status(self, now_s: float) -> ModelStatus:
        with self._lock:
            known = bisect_right(self._statuses, now_s, key=lambda entry: entry[0])
            return self._statuses[known - 1][1] if known else ModelStatus()
