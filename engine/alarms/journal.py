"""The alarms' changes and the operator's deeds in order of time, and the state that they lead to at any moment."""

import threading
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from operator import attrgetter, itemgetter

from engine.alarms.alerts import AlarmState
from engine.alarms.annunciator import Annunciator, Timeout
from engine.alarms.deeds import Action, Deed
from engine.catalogue import Change
from engine.site import Site

Event = Change | Deed
Entry = Event | Timeout

MOST_EVENTS = 200_000
CHECKPOINT_EVERY = 200  # events: the most that a seek has to go through again
RECENT_STATES = 4  # kept besides, for readers at slightly different times

_time = attrgetter("time")


def _order(event: Event) -> tuple[float, bool]:
    """A deed covers the changes at its own moment."""
    return event.time, isinstance(event, Deed)


def _is_lasting(event: Event) -> bool:
    return isinstance(event, Change) or event.action in (Action.NOTE, Action.SETTING)


class Journal:
    """Any thread may call. Past `most_events`, the oldest tenth is forgotten, but not the state that it led to."""

    def __init__(self, site: Site, most_events: int = MOST_EVENTS) -> None:
        self._site, self._most_events = site, most_events
        self._lock = threading.Lock()
        self._events: list[Event] = []
        self._forgotten_until_s = -float("inf")
        self._edits = 0
        # The annunciator after so many events: at every multiple of CHECKPOINT_EVERY, and where it was last asked for.
        self._checkpoints = [Annunciator(site.alarms)]
        self._recent: dict[int, Annunciator] = {}
        self._timeouts: list[tuple[int, Timeout]] = []  # each with the index of the event that it came before
        self._timeouts_known = 0  # for so many events

    @property
    def site(self) -> Site:
        return self._site

    @site.setter
    def site(self, site: Site) -> None:
        """Its times for silence, escalation and shelves apply to the whole journal, as they would after a restart."""
        with self._lock:
            if site.alarms != self._site.alarms:
                self._checkpoints[0].settings = site.alarms
                self._recent.clear()
                self._rework_from(0)
                self._edits += 1
            self._site = site

    def add(self, events: Iterable[Event]) -> None:
        """In any order. A change that is already here, as when a record is run again, is not added twice."""
        events = list(events)
        with self._lock:
            for event in events:
                if event.time >= self._forgotten_until_s:
                    self._insert(event)
            if len(self._events) > self._most_events:
                self._forget(len(self._events) - self._most_events * 9 // 10)

    def undo_deeds_after(self, time_s: float) -> None:
        """So that those alarms are announced afresh. Notes and settings stay: they change no alarm's state."""
        with self._lock:
            first = self._count(time_s)
            kept = [event for event in self._events[first:] if _is_lasting(event)]
            if first + len(kept) < len(self._events):
                self._events[first:] = kept
                self._rework_from(first)
                self._edits += 1

    def state(self, now_s: float) -> AlarmState:
        with self._lock:
            annunciator = self._after(self._count(now_s))
        annunciator.advance(now_s)
        return annunciator.state()

    def count(self, until_s: float) -> int:
        with self._lock:
            return self._count(until_s)

    def events(self, until_s: float) -> list[Event]:
        with self._lock:
            return self._events[: self._count(until_s)]

    def entries(self, until_s: float) -> list[Entry]:
        """The events, and the escalations and expiries that followed from them."""
        with self._lock:
            count = self._count(until_s)
            settled, latest = self._timeouts_until(count, until_s)
            entries: list[Entry] = [*map(itemgetter(1), self._timeouts[:settled]), *latest, *self._events[:count]]
        return sorted(entries, key=_time)

    def version(self, until_s: float) -> tuple[int, int, int]:
        """Cheap, and different whenever `entries` would be."""
        with self._lock:
            count = self._count(until_s)
            settled, latest = self._timeouts_until(count, until_s)
            return self._edits, count, settled + len(latest)

    def _count(self, until_s: float) -> int:
        return bisect_right(self._events, until_s, key=_time)

    def _timeouts_until(self, count: int, until_s: float) -> tuple[int, list[Timeout]]:
        """How many came before the last event, and those since."""
        latest = self._after(count).advance(until_s)
        return bisect_left(self._timeouts, count, key=itemgetter(0)), latest

    def _insert(self, event: Event) -> None:
        events, order = self._events, _order(event)
        if not events or _order(events[-1]) < order:
            events.append(event)
            return
        index = bisect_right(events, order, key=_order)
        if isinstance(event, Change):
            together = events[bisect_left(events, order, key=_order) : index]
            if [e for e in together if isinstance(e, Change) and e.alarm == event.alarm][-1:] == [event]:
                return
        events.insert(index, event)
        self._rework_from(index)

    def _rework_from(self, index: int) -> None:
        """Drop what was worked out from the events at this index and after."""
        del self._checkpoints[index // CHECKPOINT_EVERY + 1 :]
        self._recent = {count: annunciator for count, annunciator in self._recent.items() if count <= index}
        del self._timeouts[bisect_left(self._timeouts, index, key=itemgetter(0)) :]
        self._timeouts_known = min(self._timeouts_known, index)

    def _after(self, count: int) -> Annunciator:
        """An annunciator that has taken so many events, for the caller to keep."""
        checkpoint = min(count // CHECKPOINT_EVERY, len(self._checkpoints) - 1)
        known = {checkpoint * CHECKPOINT_EVERY: self._checkpoints[checkpoint], **self._recent}
        start = max(taken for taken in known if taken <= count)
        annunciator = known[start].copy()
        for index in range(start, count):
            timeouts = annunciator.take(self._events[index])
            if index == self._timeouts_known:
                self._timeouts += [(index, timeout) for timeout in timeouts]
                self._timeouts_known += 1
            if index + 1 == len(self._checkpoints) * CHECKPOINT_EVERY:
                self._checkpoints.append(annunciator.copy())
        if start < count:
            self._recent[count] = annunciator.copy()
            if len(self._recent) > RECENT_STATES:
                del self._recent[next(iter(self._recent))]
        return annunciator

    def _forget(self, count: int) -> None:
        self._checkpoints, self._recent = [self._after(count)], {}
        self._forgotten_until_s = self._events[count - 1].time
        del self._events[:count]
        first = bisect_left(self._timeouts, count, key=itemgetter(0))
        self._timeouts = [(index - count, timeout) for index, timeout in self._timeouts[first:]]
        self._timeouts_known -= count
        self._edits += 1
