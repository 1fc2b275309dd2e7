"""One sensor's recent believed readings of one quantity, at full scale and in engine time."""

import math
from bisect import bisect_left
from collections.abc import Callable
from typing import NamedTuple

import pymap3d

from engine.intake.spikes import Allowance, Sample, SpikeGuard, blend
from engine.intake.stillness import Stillness
from engine.intake.timing import Stream, eased_period
from engine.readings import Quantity, Reading

ANGLES = (Quantity.HEADING, Quantity.ATTITUDE)
LONGEST_WAIT_S = 2.4  # for a late reading; a 1 Hz sensor may lose one telegram
SECOND_READING_S = 1.3  # the wait for the one that confirms the first
KEPT = 3000  # readings, at the least
SAME_TIME_S = 1e-5
REDUCED_FACTOR = 2.0  # times the stated accuracy, where a sensor has doubts and gives no figure
_BOUNDS = {Quantity.POSITION: 180.0, Quantity.HEADING: 360.0, Quantity.ATTITUDE: 60.0}


class Checks(NamedTuple):
    allowance: Allowance
    stated_accuracy: float
    height_m: float  # no heave or wave is greater
    scale: float = 1.0


class Track:
    """A position is kept as earth-centred x, y, z, and a heading runs on through north, so both interpolate."""

    def __init__(self, quantity: Quantity, checks: Checks, others: list["Track"]) -> None:
        """It joins `others`, the tracks of the same vessel."""
        self.quantity, self.stated_accuracy, self._others = quantity, checks.stated_accuracy, others
        others.append(self)
        self._scale = 1.0 if quantity in ANGLES else checks.scale
        waves = quantity in (Quantity.HEAVE, Quantity.WAVE)
        self._bound = checks.height_m / checks.scale if waves else _BOUNDS.get(quantity, 1e5)
        self._guard, self.stillness = SpikeGuard(checks.allowance), Stillness()
        self.samples: list[Sample] = []
        self.on_forget: Callable[[list[Sample]], None] = lambda _: None  # is given the readings no longer kept
        self._source: Stream | None = None
        self._heard_s = self._valid_s = self.newest_s = self.stepped_s = -math.inf
        self.due_s = self.awaited_s = -math.inf  # until then a spare does not take over; until then rows wait
        self.period_s, self.accuracy, self._heading = 0.0, checks.stated_accuracy, 0.0
        self._refusal = ""

    def add(self, reading: Reading, source: Stream, time_s: float, now_s: float) -> None:
        if source is not self._source:
            patience_s = min(2.2 * (self.period_s or 1.0) + 0.1, 1.6)  # within which the usual source is heard again
            if self._source and not source.outranks(self._source) and now_s - self._heard_s < patience_s:
                return
            self._source = source
        self._heard_s = now_s
        values = self._convert(reading.values)
        if values is None:
            return
        accuracy = self.stated_accuracy * (REDUCED_FACTOR if reading.reduced and math.isnan(reading.accuracy) else 1.0)
        if reading.accuracy * self._scale > accuracy:
            accuracy = reading.accuracy * self._scale
        sample = Sample(time_s, values, accuracy)
        if time_s <= self.newest_s + SAME_TIME_S:
            self._insert(sample)
        elif not self._guard.holds(time_s) and not self._is_frozen(sample):
            recent = self.samples[-2:] if time_s - self.newest_s <= LONGEST_WAIT_S else []
            if believed := self._guard.release(sample, recent, self.period_s):
                self._append(believed, now_s)
            elif recent:
                self._refusal = "jumping"
            elif self.awaited_s == -math.inf and not self.samples:
                self.awaited_s = now_s + SECOND_READING_S

    def _convert(self, values: tuple[float, ...]) -> tuple[float, ...] | None:
        for value in values:
            if not abs(value) <= self._bound:
                self._refusal = "invalid" if math.isnan(value) else "out of range"
                return None
        if self.quantity is Quantity.HEADING:
            last = self.samples[-1].values[0] if self.samples else self._heading
            self._heading = values[0] + 360.0 * round((last - values[0]) / 360.0)
            return (self._heading,)
        if self.quantity is Quantity.POSITION:
            if abs(values[0]) > 90 or values == (0.0, 0.0):
                self._refusal = "out of range"
                return None
            values = tuple(map(float, pymap3d.geodetic2ecef(*values, 0.0)))
        return values if self._scale == 1 else tuple([value * self._scale for value in values])

    def _is_frozen(self, sample: Sample) -> bool:
        stillness, hole_s, self._valid_s = self.stillness, sample.time_s - self._valid_s, sample.time_s
        if LONGEST_WAIT_S < hole_s < math.inf:
            stillness.skip(hole_s)
        if stillness.is_overdue(sample.time_s, sample.values) and not stillness.frozen:
            # Where there are others, they must show the vessel moving, or else have stopped at the same moment.
            after = [track.stillness.changed_s - stillness.changed_s for track in self._others]
            stillness.frozen = len(after) == 1 or max(after) > 1.0 or sum(abs(apart) <= 1.0 for apart in after) > 3
        if stillness.frozen:
            self._refusal, self.due_s, self.awaited_s = "frozen", -math.inf, -math.inf
        return stillness.frozen

    def _append(self, believed: list[Sample], now_s: float) -> None:
        samples = self.samples
        for sample in believed:
            if samples and sample.time_s - self.newest_s <= LONGEST_WAIT_S:
                self.period_s = eased_period(self.period_s, sample.time_s - self.newest_s)
            samples.append(sample)
            self.newest_s = sample.time_s
        self.accuracy, self._refusal, period_s = sample.accuracy, "", self.period_s
        self.awaited_s = min(now_s + max(3.5 * period_s, 1.0), self.newest_s + LONGEST_WAIT_S)
        self.due_s = min(now_s + max(min(2.5 * period_s, period_s + 0.5), 0.2), self.awaited_s)
        if self._guard.stepped:
            self.stepped_s = now_s
        if len(samples) > 2 * KEPT:
            self.on_forget(samples[:KEPT])
            del samples[:KEPT]

    def _insert(self, sample: Sample) -> None:
        """One that was overtaken fills its hole; a duplicate finds none."""
        place = bisect_left(self.samples, (sample.time_s,))
        if 0 < place < len(self.samples):
            neighbours = self.samples[place - 1 : place + 1]
            if all(
                abs(sample.time_s - other.time_s) > self.period_s / 2
                and self._guard.is_near(sample, other, self.period_s)
                for other in neighbours
            ):
                self.samples.insert(place, sample)

    def _bridge_s(self) -> float:
        """The longest hole that is interpolated: two lost telegrams, or more of a fast sensor's."""
        return min(max(3.5 * self.period_s, 0.45), LONGEST_WAIT_S)

    def at(self, time_s: float) -> Sample | None:
        """Interpolated; None in a hole, and beyond the newest reading."""
        samples = self.samples
        if time_s >= self.newest_s - SAME_TIME_S:
            return samples[-1] if time_s <= self.newest_s + SAME_TIME_S else None
        place = bisect_left(samples, (time_s - SAME_TIME_S,))
        after = samples[place]
        if after.time_s <= time_s + SAME_TIME_S:
            return after
        before = samples[place - 1]
        span_s = after.time_s - before.time_s
        if not place or span_s > self._bridge_s():
            return None
        values = blend(before.values, after.values, (time_s - before.time_s) / span_s)
        return Sample(time_s, values, max(before.accuracy, after.accuracy))

    def continued(self, time_s: float) -> Sample | None:
        """As `at`, but the last two readings' line runs on until the next is overdue: for what no row waits for."""
        ahead_s = time_s - self.newest_s
        if not SAME_TIME_S < ahead_s < min(max(2 * self.period_s, 0.3), LONGEST_WAIT_S):
            return self.at(time_s)
        before, last = self.samples[-2:]
        share = 1 + ahead_s / max(last.time_s - before.time_s, self.period_s)
        return Sample(time_s, blend(before.values, last.values, share), last.accuracy)

    def trouble(self, now_s: float) -> str:
        """Why it cannot be used, in a word or two; empty if it can."""
        if now_s < self.awaited_s:
            return ""
        if now_s - self._heard_s > self._bridge_s():
            return "missing"
        return self._refusal or ("late" if now_s - self.newest_s > LONGEST_WAIT_S and self.samples else "missing")
