"""One feed's packets to dated telegrams, and the account of them that a technician needs. Seconds are not scaled."""

import math
from collections import Counter, deque

from engine.intake.clock import Clocks
from engine.intake.report import VESSEL_TITLES, FeedReport
from engine.intake.timing import FeedTiming, Stream
from engine.intake.words import in_words
from engine.readings import Packet, Quantity, Reading, Telegram
from engine.site.feeds import Feed
from engine.telegrams.decoder import Decoder
from engine.telegrams.values import SHOWN

LINES = 40
SILENT_S = 2.5  # or three of its periods


class Reception:
    def __init__(self, feed: Feed, clocks: Clocks) -> None:
        self.feed, self._decoder, self._timing = feed, Decoder(feed), FeedTiming(clocks, feed.delay_s)
        self.good = 0
        self.rejected: Counter[str] = Counter()
        self._tail: deque[Telegram] = deque(maxlen=LINES)
        self._latest: dict[tuple[str, Quantity], tuple[Reading, float]] = {}
        self._heard_s = self._good_s = self._read_s = -math.inf
        self._wrong_date = self.simulated = False

    def take(self, packet: Packet) -> list[tuple[Telegram, Stream, float]]:
        telegrams, received_s = self._decoder.decode(packet), packet.received_s
        self._tail.extend(telegrams)
        for telegram in telegrams:
            self._heard_s = received_s
            if telegram.fault:
                self.rejected[telegram.fault] += 1
                continue
            self.good += 1
            self._good_s = received_s
            self._wrong_date |= telegram.wrong_date
            for reading in telegram.readings:
                self._latest[reading.vessel, reading.quantity] = reading, received_s
                self._read_s, self.simulated = received_s, telegram.simulated
        return self._timing.date(telegrams, received_s)

    def notes(self) -> tuple[str, ...]:
        notes = ["Its date is wrong; only its time of day is used"] if self._wrong_date else []
        clocks = [stream.clock for stream in self._timing.streams.values() if stream.clock]
        if steps := max((clock.steps for clock in clocks), default=0):
            notes.append(f"Its clock has stepped {'once' if steps == 1 else f'{steps} times'}")
        if apart_s := next((clock.apart_s for clock in clocks if clock.apart_s), 0.0):
            notes.append(f"Its clock is {abs(apart_s):.1f} s {'ahead of' if apart_s > 0 else 'behind'} other sensors'")
        if self._decoder.ignored:
            notes.append(f"{self._decoder.ignored:,} sentences from other sources were ignored")
        return tuple(notes)

    def trouble(self, now_s: float) -> str:
        """Why it gives no readings, to follow its name; empty if it does."""
        since_s = now_s - self._patience_s()
        if self._read_s > since_s:
            return ""
        if self._heard_s <= since_s:
            return "is silent"
        return "sends no measurement" if self._good_s > since_s else "sends only faulty telegrams"

    def _patience_s(self) -> float:
        return max(SILENT_S, 3 * (self._period_s() or 0.0))

    def _period_s(self) -> float | None:
        streams = [stream for stream in self._timing.streams.values() if stream.period_s]
        newest_s = max((stream.arrived_s for stream in streams), default=0.0)
        return min((stream.period_s for stream in streams if newest_s - stream.arrived_s < SILENT_S), default=None)

    def report(self, now_s: float) -> FeedReport:
        trouble, period_s, since_s = self.trouble(now_s), self._period_s(), now_s - self._patience_s()
        values = [
            (f"{VESSEL_TITLES[vessel]} {quantity}" if vessel else quantity.capitalize(), in_words(reading))
            for (vessel, quantity), (reading, received_s) in self._latest.items()
            if received_s > since_s
        ]
        return FeedReport(
            name=self.feed.name,
            vessel=self.feed.vessel or "",
            trouble=trouble,
            simulated=self.simulated,
            rate_hz=1 / period_s if period_s and not trouble else None,
            age_s=max(now_s - self._good_s, 0.0) if self.good else None,
            good=self.good,
            rejected=dict(self.rejected),
            lines=tuple(
                telegram.raw[:SHOWN] + f"  ← {telegram.fault}" * bool(telegram.fault) for telegram in self._tail
            ),
            values=tuple(values),
            notes=self.notes(),
        )
