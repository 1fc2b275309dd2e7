"""Date each telegram of a feed: by its own time, by its cycle's, or by its arrival. Seconds are not scaled."""

import math
from dataclasses import dataclass

from engine.intake.clock import Clocks, StreamClock
from engine.readings import Telegram
from engine.telegrams.values import known

UNFLAGGED = frozenset({"HDT", "PRDID", "GLL"})  # they tell little or nothing of their own quality
LONGEST_FIRST_S = 2.5  # a longer interval between the first two telegrams is taken for a hole
SAME_CYCLE_S = 0.05  # this soon after a timed telegram, the first of a kind belongs to it
EARLY = 0.3  # of a cycle: a sentence may overtake its own timed telegram by this
MOST_CYCLES = 3  # that are counted on from the last timed telegram
ONCE = 1.6  # telegrams a cycle, on average; with more, a kind runs at a rate of its own


def eased_period(period_s: float, interval_s: float) -> float:
    """A running mean that a hole hardly moves. A period of zero is not yet known."""
    if not period_s:
        return min(interval_s, LONGEST_FIRST_S)
    return period_s + 0.1 * (min(interval_s, 3 * period_s + 0.05) - period_s)


@dataclass(eq=False, slots=True)
class Stream:
    """One kind of telegram on one feed."""

    flagged: bool
    period_s: float = 0.0
    arrived_s: float = -math.inf
    time_s: float = -math.inf
    raw: str = ""
    clock: StreamClock | None = None
    waiting: int = 0  # in the packet in hand
    in_cycle: int = 0
    per_cycle: float = 1.0

    def outranks(self, other: "Stream") -> bool:
        """Where both carry the same quantity of one sensor."""
        if self.flagged != other.flagged:
            return self.flagged
        return 0 < self.period_s < other.period_s / 2


class FeedTiming:
    def __init__(self, clocks: Clocks, delay_s: float = 0.0) -> None:
        self._clocks, self._delay_s = clocks, delay_s
        self.streams: dict[str, Stream] = {}  # by kind; only the few that have a parser get one
        self._cycle_s = self._opened_s = self._measured_s = -math.inf
        self._cycle_period_s = 0.0

    def date(self, telegrams: list[Telegram], received_s: float) -> list[tuple[Telegram, Stream, float]]:
        """The good telegrams of one packet that have readings, each with when it was measured."""
        arrival_s, dated = received_s - self._delay_s, []
        useful = [
            (telegram, self._stream(telegram.kind))
            for telegram in telegrams
            if telegram.readings or known(telegram.utc_s)
        ]
        for _, stream in useful:
            stream.waiting += 1
        for telegram, stream in useful:
            if arrival_s > stream.arrived_s > -math.inf:
                stream.period_s = eased_period(stream.period_s, (arrival_s - stream.arrived_s) / stream.waiting)
            stream.arrived_s = arrival_s
            stream.waiting -= 1
            if known(telegram.utc_s) or known(telegram.counter_s):
                time_s = self._by_own_time(telegram, stream)
            else:
                time_s = self._by_cycle(telegram, stream)
            if known(time_s) and telegram.readings:
                dated.append((telegram, stream, time_s))
        return dated

    def _stream(self, kind: str) -> Stream:
        if kind not in self.streams:
            self.streams[kind] = Stream(flagged=kind not in UNFLAGGED)
        return self.streams[kind]

    def _by_own_time(self, telegram: Telegram, stream: Stream) -> float:
        arrival_s, is_utc = stream.arrived_s, known(telegram.utc_s)
        if telegram.readings:
            self._measured_s = arrival_s
        elif arrival_s - self._measured_s < 3.0:  # a bare time, as in ZDA, counts only where no measurement has one
            return math.nan
        if stream.clock is None:
            stream.clock = StreamClock(self._clocks if is_utc else Clocks(self._clocks.slew))
        own_s = telegram.utc_s if is_utc else telegram.counter_s
        time_s = stream.clock.time(own_s, arrival_s, stream.period_s or math.inf)
        interval_s = time_s - self._cycle_s
        if interval_s > max(0.2 * self._cycle_period_s, 0.002):
            if interval_s < math.inf:
                self._cycle_period_s = eased_period(self._cycle_period_s, interval_s)
            self._open_cycle(time_s, arrival_s)
        return time_s

    def _open_cycle(self, time_s: float, arrival_s: float) -> None:
        self._cycle_s, self._opened_s = time_s, arrival_s
        for stream in self.streams.values():
            stream.per_cycle += 0.2 * (stream.in_cycle - stream.per_cycle)
            stream.in_cycle = 0

    def _by_cycle(self, telegram: Telegram, stream: Stream) -> float:
        arrival_s, period_s = stream.arrived_s, self._cycle_period_s
        after_s, first = arrival_s - self._opened_s, not stream.in_cycle
        if after_s <= max(MOST_CYCLES * period_s, 0.5):
            stream.in_cycle += first or telegram.raw != stream.raw
            stream.raw = telegram.raw
            if stream.per_cycle < ONCE and stream.in_cycle <= MOST_CYCLES:
                if first and (after_s < SAME_CYCLE_S or not period_s):
                    return self._cycle_s
                if period_s:
                    return min(self._cycle_s + math.floor(after_s / period_s + EARLY) * period_s, arrival_s)
        stream.time_s = max(arrival_s - stream.waiting * stream.period_s, stream.time_s + 1e-4)
        return stream.time_s
