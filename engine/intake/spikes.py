"""Hold back a reading that does not follow from those before it, until the next ones show what it was."""

import math
from typing import NamedTuple, Self

from engine.conditioning.jumps import CONFIRM_S
from engine.site.schema import Plausible

SIGMAS = 6.0
HEADING_SUDDEN_S, HEADING_ACCELERATION = 0.25, 0.1  # s, °/s²: a ship's rate of turn changes slowly


class Sample(NamedTuple):
    time_s: float
    values: tuple[float, ...]
    accuracy: float


class Allowance(NamedTuple):
    """How far a reading may lie from the last one, or from the line through the last two."""

    jitter: float
    rate: float
    top_rate: float  # of steady motion
    sudden_s: float = math.inf  # `rate` counts for no longer than this
    acceleration: float = 0.0

    @classmethod
    def of_channel(cls, limits: Plausible, is_angle: bool) -> Self:
        if is_angle:
            return cls(limits.angle_jitter_deg, limits.angle_rate_degps, limits.angle_rate_degps)
        return cls(limits.position_jitter_m, limits.position_rate_mps, limits.position_rate_mps)

    @classmethod
    def of_gap(cls, limits: Plausible, is_angle: bool, reach_m: float) -> Self:
        """For a quantity in which an error of one unit moves the gap by `reach_m`."""
        most = cls.of_channel(limits, is_angle)
        jitter, rate = min(limits.gap_jitter_m / reach_m, most.jitter), min(limits.gap_rate_mps / reach_m, most.rate)
        return cls(jitter, rate, most.rate)

    @classmethod
    def of_heading(cls, limits: Plausible, reach_m: float, corner_m: float) -> Self:
        """An error turns the hull about its antenna; a real turn about its middle, `corner_m` from the corners."""
        turning = cls.of_gap(limits, True, math.radians(corner_m)).rate
        steady = cls.of_gap(limits, True, reach_m)
        return steady._replace(rate=turning, sudden_s=HEADING_SUDDEN_S, acceleration=HEADING_ACCELERATION)


class SpikeGuard:
    def __init__(self, allowance: Allowance) -> None:
        self._allowance = allowance
        self._held: list[Sample] = []
        self.stepped = False  # by the readings last released

    def release(self, sample: Sample, recent: list[Sample], period_s: float) -> list[Sample]:
        """The readings that are now believed. `recent` is the last two that were, or empty after a long hole."""
        held, self.stepped = self._held, False
        if not recent:
            return self._begin(sample, period_s)
        if self.is_near(sample, recent[-1], period_s) or self._is_in_line(sample, recent, period_s):
            self._held = []
            return [sample]
        if len(held) == 1 and self._is_in_line(sample, [recent[-1], *held], period_s):  # a sudden, steady motion
            self._held = []
            return [*held, sample]
        if held and not (self.is_near(sample, held[-1], period_s) or self._is_in_line(sample, held, period_s)):
            held.clear()
        held.append(sample)
        if sample.time_s - held[0].time_s < 0.99 * CONFIRM_S:
            return []
        self._held, self.stepped = [], True
        return held

    def _begin(self, sample: Sample, period_s: float) -> list[Sample]:
        """The first reading may be the wild one, so it too waits for the next."""
        held, self._held = self._held, []
        if held and self.is_near(sample, held[-1], period_s):
            return [held[-1], sample]
        if self._is_in_line(sample, held, period_s):
            return [*held, sample]
        self._held = [*held[-1:], sample]
        return []

    def holds(self, time_s: float) -> bool:
        """Whether a reading of this moment, or a later one, is being held back."""
        return bool(self._held) and time_s <= self._held[-1].time_s + 1e-6

    def is_near(self, sample: Sample, other: Sample, period_s: float) -> bool:
        jitter, rate, _, sudden_s, acceleration = self._allowance
        moved = math.dist(sample.values, other.values)
        if moved <= jitter:
            return True
        elapsed = max(abs(sample.time_s - other.time_s), period_s)
        noise = max(jitter, SIGMAS * max(sample.accuracy, other.accuracy))
        return moved <= noise + rate * min(elapsed, sudden_s) + acceleration * elapsed**2

    def _is_in_line(self, sample: Sample, earlier: list[Sample], period_s: float) -> bool:
        if len(earlier) < 2:
            return False
        before, last = earlier[-2:]
        span_s = max(last.time_s - before.time_s, period_s / 2)
        if math.dist(before.values, last.values) > self._allowance.top_rate * span_s:
            return False
        ahead = blend(before.values, last.values, 1 + (sample.time_s - last.time_s) / span_s)
        return self.is_near(sample, last._replace(values=ahead), period_s)


def blend(first: tuple[float, ...], second: tuple[float, ...], share: float) -> tuple[float, ...]:
    return tuple([a + share * (b - a) for a, b in zip(first, second, strict=True)])
