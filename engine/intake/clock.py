"""Put sensors' own times on the packets' clock. Seconds here are real ones, not scaled.

A telegram's lag is its arrival minus its own time. The least lag on any link is the offset between the clocks, and all
sensors that agree on UTC share it, so that neither jitter nor a slow link can misalign them.
"""

import math
from dataclasses import dataclass, field

from engine.telegrams.values import DAY_S

SAME_CLOCK_S = 2.0  # lags that differ by less are put down to the links
STEP_S = 0.4  # a sudden change of lag beyond this may be a step of the clock
JITTER_S = 0.2
CONFIRM_S = 0.15  # a step is believed once it has lasted this long
REORDER_S = 3.0  # no telegram is overtaken by more
SILENT_S = 10.0
DRIFT = 2e-4  # the most by which two clocks' rates differ
SLEW = 0.1  # the offset moves no faster, so that time always rises
SLACK_S = 0.01  # and it does not follow a smaller rise, so that even times stay even


@dataclass(eq=False)
class Timebase:
    """One offset, and the streams that share it."""

    offset_s: float
    slewed_s: float
    on_time_s: float  # when a member's telegram last came without delay
    members: list["StreamClock"] = field(default_factory=list)

    def follow(self, now_s: float, slew: float) -> None:
        if now_s <= self.slewed_s:
            return
        target = min(member.wanted_s for member in self.members if now_s - member.heard_s < SILENT_S)
        room, self.slewed_s = slew * (now_s - self.slewed_s), now_s
        if target < self.offset_s:
            self.offset_s = max(target, self.offset_s - room)
        elif target > self.offset_s + SLACK_S:
            self.offset_s = min(target, self.offset_s + room)


@dataclass
class Clocks:
    """All streams that tell UTC share one of these; a counter has its own."""

    slew: float = SLEW
    bases: list[Timebase] = field(default_factory=list)


class StreamClock:
    """For one kind of telegram on one feed."""

    def __init__(self, clocks: Clocks) -> None:
        self._bases, self._slew, self._base = clocks.bases, clocks.slew, Timebase(0.0, 0.0, 0.0)
        self.heard_s = self._newest_s = self._last_s = -math.inf
        self._least_s = math.nan  # of its lags
        self._link_s = 0.0  # how much slower than the fastest its link was, before its clock stepped
        self._suspect: tuple[float, float] | None = None  # the lag after what may be a step, and since when
        self._late_since_s = math.inf
        self.steps = 0

    @property
    def wanted_s(self) -> float:
        return self._least_s - self._link_s

    @property
    def apart_s(self) -> float:
        """How far its clock is ahead of the one that the other sensors share."""
        return self._bases[0].offset_s - self._base.offset_s

    def time(self, own_s: float, arrival_s: float, period_s: float) -> float:
        """When it was measured; NaN if that cannot be told yet."""
        usual_s = self._least_s if self._base.members else self._bases[0].offset_s if self._bases else 0.0
        own_s += DAY_S * round((arrival_s - own_s - usual_s) / DAY_S)  # the date is no evidence
        lag, advance, silence = arrival_s - own_s, own_s - self._newest_s, arrival_s - self.heard_s
        self.heard_s = arrival_s
        if abs(own_s - self._last_s) < 1e-6:  # a duplicate, a hung sensor, or a clock that went back by one period
            if self._suspect is None and lag - self._least_s > STEP_S:
                self._suspect = lag, arrival_s
            return math.nan
        self._last_s = own_s
        if silence > SILENT_S and not 0 < advance < SILENT_S:  # unless it is a backlog
            self._newest_s = own_s
            self._join(lag, -SAME_CLOCK_S, SAME_CLOCK_S)
        elif self._may_have_stepped(lag, advance, period_s):
            if self._suspect is None or abs(lag - self._suspect[0]) > JITTER_S:
                self._suspect = lag, arrival_s
            if arrival_s - self._suspect[1] < CONFIRM_S:
                overtaken = 0 < lag - self._least_s < REORDER_S
                return math.nan if overtaken else arrival_s - self._least_s + self._base.offset_s
            self._newest_s = own_s
            self._step(min(lag, self._suspect[0]))
        else:
            self._newest_s = max(self._newest_s, own_s)
            self._least_s = min(lag, self._least_s + DRIFT * silence)
            self._keep_up(lag)
        self._suspect = None
        self._base.follow(arrival_s, self._slew)
        return own_s + self._base.offset_s

    def _may_have_stepped(self, lag: float, advance: float, period_s: float) -> bool:
        """A change in the link's delay leaves the sequence of own times whole; a step breaks it."""
        excess = lag - self._least_s
        if abs(excess) < STEP_S:
            return False
        if self._suspect is not None and abs(lag - self._suspect[0]) <= JITTER_S:
            return True
        if excess < 0:
            return advance > period_s + JITTER_S
        return advance <= 0 or (advance > REORDER_S and self._late_since_s == math.inf)

    def _keep_up(self, lag: float) -> None:
        base, now_s = self._base, self.heard_s
        if lag - self._least_s < STEP_S:
            base.on_time_s, self._late_since_s = now_s, math.inf
            parted_s = 1.25 * SAME_CLOCK_S if len(base.members) > 1 else JITTER_S
            if not -parted_s < self.wanted_s - base.offset_s < 1.25 * SAME_CLOCK_S:
                self._join(self._least_s, -SAME_CLOCK_S, SAME_CLOCK_S)
            return
        self._late_since_s = min(self._late_since_s, now_s)
        if now_s - max(self._late_since_s, base.on_time_s) > SILENT_S:  # all are late alike: the arrivals' clock moved
            self._step(lag)

    def _step(self, lag: float) -> None:
        self.steps += 1
        link_s = max(self._least_s - self._base.offset_s, 0.0)
        self._join(lag, -JITTER_S, link_s + JITTER_S, link_s)

    def _join(self, lag: float, earliest_s: float, latest_s: float, link_s: float = 0.0) -> None:
        """Share the first offset that this lag is near enough to, or else start another."""
        if self._base.members:
            self._base.members.remove(self)
        self._bases[:] = [base for base in self._bases if base.members]
        self._least_s, self._link_s, self._late_since_s = lag, 0.0, math.inf
        base = next((base for base in self._bases if earliest_s <= lag - base.offset_s <= latest_s), None)
        if base is None:
            base, self._link_s = Timebase(lag - link_s, self.heard_s, self.heard_s), link_s
            self._bases.append(base)
        base.members.append(self)
        self._base = base
