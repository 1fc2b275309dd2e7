"""Every alarm: its situation, its priority, and what it asks of the operator."""

from dataclasses import dataclass
from enum import IntEnum


class Priority(IntEnum):
    CAUTION = 1
    WARNING = 2
    ALARM = 3


@dataclass(frozen=True)
class Alarm:
    situation: str  # its stages show as one alert
    priority: Priority
    title: str
    advice: str


ALARMS = {
    "gap_caution": Alarm("gap", Priority.CAUTION, "Gap may pass its limit", "Watch the gap and stand by"),
    "gap_action": Alarm("gap", Priority.WARNING, "Gap likely to pass its limit", "Alert the mooring master"),
    "gap_breach": Alarm("gap", Priority.ALARM, "Gap past its limit", "Alert the mooring master and check the fenders"),
    "data_lost": Alarm("data", Priority.ALARM, "Motion data lost", "Keep watch by eye and check the sensors"),
}


@dataclass(frozen=True)
class Change:
    """An alarm's condition began or ended."""

    time: float
    alarm: str
    active: bool
