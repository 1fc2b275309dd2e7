"""What the operator and the plant are told about the alarms at one moment."""

from dataclasses import dataclass, field

from engine.catalogue import ALARMS, Alarm, Priority
from engine.site import Site


@dataclass(frozen=True)
class Alert:
    """One situation, at its highest stage."""

    name: str
    active: bool  # False: it has returned to normal, and awaits acknowledgement
    acknowledged: bool
    since_s: float  # when it last rose
    missed: str | None = None  # a higher stage that came and went unacknowledged
    escalated: bool = False  # a warning that nobody acknowledged in time

    @property
    def alarm(self) -> Alarm:
        return ALARMS[self.name]

    @property
    def priority(self) -> Priority:
        return Priority.ALARM if self.escalated else self.alarm.priority

    def advice(self, site: Site) -> str:
        return site.advice.get(self.name) or self.alarm.advice


@dataclass(frozen=True)
class Shelf:
    situation: str
    stages: tuple[str, ...]  # the alarms that it hides, lowest first
    reason: str
    since_s: float
    until_s: float
    standing: str | None = None  # the highest of them whose condition holds


@dataclass(frozen=True)
class AlarmState:
    alerts: list[Alert] = field(default_factory=list)  # the most urgent first, without what is shelved
    shelved: list[Shelf] = field(default_factory=list)  # the first to expire first
    audible: Priority | None = None  # what sounds now
    silent_for_s: float = 0.0  # until what was silenced sounds again
    active: frozenset[str] = frozenset()  # every condition that holds, shelved or not
    unacknowledged: frozenset[str] = frozenset()

    def alert_about(self, situation: str | None) -> Alert | None:
        return next((alert for alert in self.alerts if alert.alarm.situation == situation), None)
