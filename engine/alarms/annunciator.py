"""The alarm states of ISA-18.2: unacknowledged, acknowledged, and returned but unacknowledged."""

import heapq
import math
from dataclasses import dataclass

import numpy as np

from engine.alarms.deeds import Action, Deed
from engine.catalogue import ALARMS, Alarm, Change, Priority
from engine.site import Site
from engine.state import Stateful

_NAMES = list(ALARMS)


@dataclass(frozen=True)
class Alert:
    """One situation, at its highest stage."""

    name: str
    active: bool  # False: it has returned to normal, and awaits acknowledgement
    acknowledged: bool
    since_s: float  # when it last rose
    missed: str | None = None  # a higher stage that came and went unacknowledged

    @property
    def alarm(self) -> Alarm:
        return ALARMS[self.name]


class Annunciator(Stateful):
    """Give it changes and operator actions in order of time."""

    STATE = ("_active", "_unacknowledged", "_since_s", "_silent_until_s")

    def __init__(self, silence_s: float) -> None:
        self._silence_s = silence_s
        self._active, self._unacknowledged = np.zeros(len(ALARMS), bool), np.zeros(len(ALARMS), bool)
        self._since_s = np.zeros(len(ALARMS))
        self._silent_until_s = -math.inf

    def apply(self, change: Change) -> None:
        index, alarm = _NAMES.index(change.alarm), ALARMS[change.alarm]
        self._active[index] = change.active
        if not change.active:
            return
        self._since_s[index] = change.time
        top = next(k for k in self._stages(alarm.situation) if self._active[k])
        if top == index:
            self._unacknowledged[index] = True
            if alarm.priority > Priority.CAUTION:
                self._silent_until_s = -math.inf  # silence covers only what was already sounding
        else:  # a lower stage is no news under a higher one
            self._unacknowledged[index] = self._unacknowledged[top]

    def act(self, deed: Deed) -> None:
        now_s, action = deed.time, deed.action
        if action is Action.SILENCE:
            self._silent_until_s = now_s + self._silence_s
        elif action in (Action.ACKNOWLEDGE, Action.TAKE_OVER):
            self._unacknowledged &= self._active & (action is Action.TAKE_OVER)

    def silent_for(self, now_s: float) -> float:
        return max(0.0, self._silent_until_s - now_s)

    def alerts(self) -> list[Alert]:
        """The most urgent first."""
        alerts = []
        for situation in dict.fromkeys(alarm.situation for alarm in ALARMS.values()):
            stages = [k for k in self._stages(situation) if self._active[k] or self._unacknowledged[k]]
            if stages:
                top = next((k for k in stages if self._active[k]), stages[0])
                missed = _NAMES[stages[0]] if stages[0] != top else None
                acknowledged = not self._unacknowledged[stages].any()
                alerts.append(Alert(_NAMES[top], bool(self._active[top]), acknowledged, self._since_s[top], missed))
        return sorted(alerts, key=lambda a: (a.active, a.alarm.priority, not a.acknowledged, a.since_s), reverse=True)

    def audible(self) -> Priority | None:
        """What sounds unless silenced: the highest active, unacknowledged alarm or warning. A caution is silent."""
        waiting = (ALARMS[_NAMES[k]].priority for k in np.flatnonzero(self._active & self._unacknowledged))
        return max((priority for priority in waiting if priority > Priority.CAUTION), default=None)

    @staticmethod
    def _stages(situation: str) -> list[int]:
        """Highest first."""
        stages = (k for k, alarm in enumerate(ALARMS.values()) if alarm.situation == situation)
        return sorted(stages, key=lambda k: -ALARMS[_NAMES[k]].priority)


def annunciate(changes: list[Change], deeds: list[Deed], site: Site) -> Annunciator:
    """The state after these changes and deeds. A deed covers the changes at its own moment."""
    annunciator = Annunciator(site.alarms.silence_s)
    events: list[Change | Deed] = [*changes]
    for event in heapq.merge(events, deeds, key=lambda event: event.time):
        if isinstance(event, Change):
            annunciator.apply(event)
        else:
            annunciator.act(event)
    return annunciator
