"""Choose among a vessel's sensors of one quantity, and carry their differences over so that a change is no step."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from engine.intake.geometry import Stance
from engine.intake.spikes import SIGMAS, blend
from engine.intake.track import LONGEST_WAIT_S, Track
from engine.site import Site
from engine.site.sensors import Sensor

Values = tuple[float, ...]
ToHull = Callable[["Member", Values, Stance], Values | None]

HAND_BACK_S = 10.0  # of unbroken good readings
COMPARE_EVERY_S = 0.25
MEMORY_S = 30.0  # of the learned differences, and of their fading
CARRIED_DOUBT = 0.1  # of a carried difference counts as inaccuracy


@dataclass(eq=False, slots=True)
class Member:
    sensor: Sensor
    rank: int  # in the site file
    track: Track
    reach_m: float  # how far one unit moves the gap
    offset: Values = ()  # added to its values, to make them the vessel's
    compared: int = 0
    compared_s: float = -math.inf
    fit_since_s: float = math.inf
    trusted: bool = False  # it has been the reference, so a difference that has come up since is its own fault

    @property
    def offset_size(self) -> float:
        return math.hypot(*self.offset)


class Failover:
    def __init__(self, site: Site, to_hull: ToHull, turn: float = math.inf) -> None:
        """`to_hull` takes out a sensor's place and mounting. Values that differ by `turn` are the same."""
        self._to_hull, self._turn = to_hull, turn
        self._coarse_m, self._tolerance_m = site.live.coarsest_gap_m / 2, site.plausible.gap_jitter_m
        self.members: list[Member] = []
        self.active: Member | None = None
        self.used: Member | None = None  # for the last value: another fills a hole in the active one's readings
        self.accuracy = math.nan
        self._past: deque[tuple[float, Values, Stance, Member]] = deque()
        self._fading, self._valued_s = False, -math.inf

    def add(self, member: Member) -> None:
        self.members = sorted([*self.members, member], key=lambda each: each.rank)
        self.active = self.active or member

    def reached(self, now_s: float) -> tuple[float, float]:
        """The time of the newest reading, and the sensor's period. Infinite if the next is not worth waiting for."""
        if len(self.members) > 1:
            self._choose(now_s)
        if self.active is None or now_s >= self.active.track.awaited_s:
            return math.inf, 0.0
        return self.active.track.newest_s, self.active.track.period_s

    def _choose(self, now_s: float) -> None:
        fit = [member for member in self.members if now_s < member.track.due_s]
        fit = [member for member in fit if now_s - member.track.stepped_s > LONGEST_WAIT_S] or fit
        finest = min([member.track.accuracy for member in fit], default=0.0)
        fit = [each for each in fit if each.track.accuracy <= max(2 * finest, self._coarse_m / each.reach_m)]
        for member in self.members:
            member.fit_since_s = min(member.fit_since_s, now_s) if member in fit else math.inf
        if not fit or fit[0] is self.active:
            return
        best = fit[0]
        welcome = not best.trusted or not self.disagrees(best)
        starting = not any(member.compared for member in self.members) and not best.trusted
        if self.active not in fit or starting or (welcome and now_s - best.fit_since_s > HAND_BACK_S):
            self.active, self._fading = best, welcome and best is self.members[0]

    def disagrees(self, member: Member) -> bool:
        return member.offset_size > max(self._tolerance_m / member.reach_m, SIGMAS * member.track.stated_accuracy)

    def value(self, time_s: float, stance: Stance) -> Values | None:
        """The vessel's, at a time that never falls from call to call."""
        member = self.active
        if member is None:
            return None
        sample = member.track.at(time_s)
        if sample is None:
            for member in self.members:
                if sample := member.track.at(time_s):
                    break
        if sample is None or (values := self._to_hull(member, sample.values, stance)) is None:
            return None
        self.used, self.accuracy = member, sample.accuracy
        if len(self.members) > 1:
            values = self._carry(member, time_s, values)
            if not self._past or time_s - self._past[-1][0] >= COMPARE_EVERY_S:
                self._past.append((time_s, values, stance, member))
                self._compare(time_s)
        return values

    def _carry(self, member: Member, time_s: float, values: Values) -> Values:
        elapsed_s, self._valued_s = time_s - self._valued_s, time_s
        member.trusted = member.trusted or bool(self._past and time_s - self._past[0][0] > 1.0)
        if not member.offset:
            return values
        if self._fading and member is self.active:
            member.offset = tuple([part * math.exp(-min(elapsed_s, 1.0) / MEMORY_S) for part in member.offset])
        self.accuracy = math.hypot(self.accuracy, CARRIED_DOUBT * member.offset_size)
        return tuple([value + part for value, part in zip(values, member.offset, strict=True)])

    def _compare(self, now_s: float) -> None:
        """Learn from a moment long enough ago for a slower sensor to have passed it."""
        while now_s - self._past[0][0] > 1.5:
            time_s, values, stance, used = self._past.popleft()
            for member in self.members:
                if member is not used and member is not self.active and self._is_fine(used, time_s):
                    sample = member.track.at(time_s) if self._is_fine(member, time_s) else None
                    if sample and (own := self._to_hull(member, sample.values, stance)):
                        apart = tuple([math.remainder(a - b, self._turn) for a, b in zip(values, own, strict=True)])
                        self._learn(member, used, time_s, apart)

    def _is_fine(self, member: Member, time_s: float) -> bool:
        sample = member.track.at(time_s)
        return sample is not None and not self.is_degraded(member, sample.accuracy) and time_s > member.track.stepped_s

    def is_degraded(self, member: Member, accuracy: float) -> bool:
        return accuracy > max(2 * member.track.stated_accuracy, self._coarse_m / member.reach_m)

    def _learn(self, member: Member, used: Member, time_s: float, apart: Values) -> None:
        if member.compared_s < max(member.track.stepped_s, time_s - HAND_BACK_S):
            member.compared = 0  # after a step or an absence, it may differ in another way
        member.compared_s = time_s
        resting = [each for each in (used, member) if -math.inf < each.track.stillness.changed_s < time_s]
        if len(resting) == 1 and member.compared > 4:  # while the other moves: it may be stuck
            noise = SIGMAS * max(used.track.stated_accuracy, member.track.stated_accuracy)
            stillness = resting[0].track.stillness
            stillness.frozen |= math.dist(apart, member.offset) > max(noise, 2 * stillness.digit)
            return
        member.compared += 1
        share = max(1 / member.compared, COMPARE_EVERY_S / MEMORY_S)
        member.offset = blend(member.offset or apart, apart, share)
