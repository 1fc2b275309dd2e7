"""Check the poses against range sensors, which owe nothing to GNSS or a compass."""

import math
import statistics
from collections import deque

from engine.intake.vessel import Pose

SMOOTHING_S = 8.0
LEAST_RANGES = 3  # a median of fewer is no defence against a wild one
MOST = 1000
LONGEST_STEP_S = 1.1  # between the rows that a range is compared with


class RangeCheck:
    """One sensor's slant range to its target on the other vessel."""

    def __init__(self, vessel: str, at_m: list[float], target_m: list[float]) -> None:
        self._on_flng, self._on_carrier = (at_m, target_m) if vessel == "flng" else (target_m, at_m)
        self._measured: deque[tuple[float, float]] = deque(maxlen=MOST)
        self._computed: deque[tuple[float, float]] = deque(maxlen=300)  # a range may come seconds after its row
        self._errors: deque[tuple[float, float]] = deque(maxlen=MOST)
        self._valid_s = deque([-math.inf], maxlen=LEAST_RANGES)

    def measure(self, time_s: float, range_m: float) -> None:
        if not math.isnan(range_m):
            self._measured.append((time_s, range_m))
            self._valid_s.append(time_s)

    def has_ranges(self, now_s: float) -> bool:
        """Enough for a check."""
        return now_s - self._valid_s[0] < SMOOTHING_S

    def compare(self, time_s: float, flng: Pose, carrier: Pose, above_m: float) -> None:
        """With each row; `above_m` is the carrier's centre of gravity over the FLNG's."""
        level = carrier.place + carrier.stance.level(self._on_carrier) - flng.place - flng.stance.level(self._on_flng)
        up = above_m + carrier.stance.up(self._on_carrier) - flng.stance.up(self._on_flng)
        self._computed.append((time_s, math.hypot(level.real, level.imag, up)))
        while self._measured and self._measured[0][0] <= time_s:
            measured_s, range_m = self._measured.popleft()
            if not math.isnan(error_m := range_m - self._computed_at(measured_s)):
                self._errors.append((measured_s, error_m))

    def _computed_at(self, time_s: float) -> float:
        after_s, after_m = self._computed[-1]
        for before_s, before_m in reversed(self._computed):
            if before_s < time_s:
                share = (time_s - before_s) / (after_s - before_s)
                return before_m + share * (after_m - before_m) if after_s - before_s < LONGEST_STEP_S else math.nan
            after_s, after_m = before_s, before_m
        return math.nan

    def error_m(self, now_s: float) -> float | None:
        recent = [error_m for time_s, error_m in self._errors if now_s - time_s < SMOOTHING_S]
        return statistics.median(recent) if len(recent) >= LEAST_RANGES else None
