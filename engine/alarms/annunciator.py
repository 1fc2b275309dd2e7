"""The alarm states of ISA-18.2: unacknowledged, acknowledged, returned unacknowledged, and shelved."""

import copy
import math
from dataclasses import dataclass, replace

from engine.alarms.alerts import AlarmState, Alert, Shelf
from engine.alarms.deeds import Action, Deed
from engine.catalogue import ALARMS, Change, Priority
from engine.site.alarms import Alarms

NEVER_SHELVED = frozenset({"gap_breach", "data_lost"})
STAGES = {  # by situation, lowest first
    situation: tuple(name for name, alarm in ALARMS.items() if alarm.situation == situation)
    for situation in dict.fromkeys(alarm.situation for alarm in ALARMS.values())
}


@dataclass(frozen=True)
class Escalation:
    time: float
    alarm: str


@dataclass(frozen=True)
class Expiry:
    """A shelf ran out."""

    time: float
    situation: str


Timeout = Escalation | Expiry


def shelf_covers(situation: str, shown: str | None) -> tuple[str, ...]:
    """Cautions, warnings, and the stages up to the one shown. An alarm worse than the operator saw breaks through."""
    stages = STAGES.get(situation, ())
    seen = stages[: stages.index(shown) + 1] if shown else ()
    return tuple(n for n in stages if n not in NEVER_SHELVED and (n in seen or ALARMS[n].priority < Priority.ALARM))


def _urgency(alert: Alert) -> tuple[float, ...]:
    return alert.active, alert.priority, not alert.acknowledged, alert.name in NEVER_SHELVED, alert.since_s


class Annunciator:
    """Give it changes and deeds in order of time. Those about alarms that it does not know change nothing."""

    def __init__(self, settings: Alarms) -> None:
        self.settings = settings
        self._now_s = self._silent_until_s = -math.inf
        self._active: frozenset[str] = frozenset()
        self._escalated: frozenset[str] = frozenset()
        self._rose_s: dict[str, float] = {}
        self._waiting: dict[str, float] = {}  # since when each unacknowledged alarm has been announced
        self._shelves: dict[str, Shelf] = {}

    def copy(self) -> "Annunciator":
        twin = copy.copy(self)
        twin._rose_s, twin._waiting, twin._shelves = dict(self._rose_s), dict(self._waiting), dict(self._shelves)
        return twin

    def take(self, event: Change | Deed) -> list[Timeout]:
        """Returns what ran out on the way to it."""
        timeouts = self.advance(event.time)
        if isinstance(event, Deed):
            self._act(event)
        elif event.alarm in ALARMS:
            self._apply(event)
        return timeouts

    def advance(self, now_s: float) -> list[Timeout]:
        timeouts = []
        while (timeout := self._next_timeout()) is not None and timeout.time <= now_s:
            self._now_s = timeout.time
            if isinstance(timeout, Expiry):
                self._unshelve(timeout.situation)
            else:
                self._escalated |= {timeout.alarm}
                self._silent_until_s = -math.inf
            timeouts.append(timeout)
        self._now_s = max(self._now_s, now_s)
        return timeouts

    def state(self) -> AlarmState:
        alerts = [alert for alert in map(self._alert, STAGES) if alert is not None]
        alerts.sort(key=_urgency, reverse=True)
        shelved = [
            replace(shelf, standing=next((name for name in reversed(shelf.stages) if name in self._active), None))
            for shelf in sorted(self._shelves.values(), key=lambda shelf: shelf.until_s)
        ]
        calling = (alert.priority for alert in alerts if alert.active and alert.name in self._waiting)
        loudest = max((priority for priority in calling if priority > Priority.CAUTION), default=None)
        silent_for_s = self._silent_until_s - self._now_s if loudest and self._silent_until_s > self._now_s else 0.0
        audible = None if silent_for_s else loudest
        return AlarmState(alerts, shelved, audible, silent_for_s, self._active, frozenset(self._waiting))

    def _apply(self, change: Change) -> None:
        name = change.alarm
        self._escalated -= {name}
        if change.active:
            self._active |= {name}
            self._rose_s[name] = change.time
            self._announce(name)
        else:
            self._active -= {name}

    def _announce(self, name: str) -> None:
        alarm = ALARMS[name]
        if self._is_shelved(name):
            return
        top = self._top(alarm.situation)
        if top == name or top in self._waiting:  # under an acknowledged stage, a lower one is no news
            self._waiting[name] = self._now_s
        if top == name and alarm.priority > Priority.CAUTION:
            self._silent_until_s = -math.inf  # silence covers only what was already sounding

    def _act(self, deed: Deed) -> None:
        match deed.action:
            case Action.SILENCE:
                self._silent_until_s = self._now_s + self.settings.silence_s
            case Action.ACKNOWLEDGE:
                self._settle(*(STAGES.get(deed.situation, ()) if deed.situation else self._waiting))
            case Action.TAKE_OVER:
                self._settle(*(self._waiting.keys() - self._active))
            case Action.SHELVE if deed.situation in STAGES and deed.for_s > 0:
                self._shelve(deed)
            case Action.UNSHELVE if deed.situation in self._shelves:
                self._unshelve(deed.situation)

    def _settle(self, *names: str) -> None:
        self._escalated -= set(names)
        for name in names:
            self._waiting.pop(name, None)

    def _shelve(self, deed: Deed) -> None:
        stages = STAGES[deed.situation][::-1]
        shown = next((n for among in (self._active, self._waiting) for n in stages if n in among), None)
        if covered := shelf_covers(deed.situation, shown):
            until_s = self._now_s + min(deed.for_s, self.settings.longest_shelf_s)
            self._shelves[deed.situation] = Shelf(deed.situation, covered, deed.text, deed.time, until_s)
            self._settle(*covered)

    def _unshelve(self, situation: str) -> None:
        for name in reversed(self._shelves.pop(situation).stages):
            if name in self._active:
                self._announce(name)

    def _next_timeout(self) -> Timeout | None:
        """A warning escalates only while it stands, and is the stage shown."""
        timeouts: list[Timeout] = [Expiry(shelf.until_s, shelf.situation) for shelf in self._shelves.values()]
        for name, since_s in self._waiting.items():
            alarm = ALARMS[name]
            if (
                alarm.priority is Priority.WARNING
                and name not in self._escalated
                and self._top(alarm.situation) == name
            ):
                timeouts.append(Escalation(max(since_s + self.settings.escalate_s, self._now_s), name))
        return min(timeouts, key=lambda timeout: timeout.time, default=None)

    def _is_shelved(self, name: str) -> bool:
        shelf = self._shelves.get(ALARMS[name].situation)
        return shelf is not None and name in shelf.stages

    def _top(self, situation: str) -> str | None:
        """The highest stage that stands and is not shelved."""
        return next((n for n in reversed(STAGES[situation]) if n in self._active and not self._is_shelved(n)), None)

    def _alert(self, situation: str) -> Alert | None:
        waiting = [name for name in STAGES[situation] if name in self._waiting]
        name = self._top(situation) or (waiting[-1] if waiting else None)
        if name is None:
            return None
        stages = STAGES[situation]
        missed = waiting[-1] if waiting and stages.index(waiting[-1]) > stages.index(name) else None
        return Alert(name, name in self._active, not waiting, self._rose_s[name], missed, name in self._escalated)
