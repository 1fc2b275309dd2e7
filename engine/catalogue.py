"""Every alarm: its situation, its priority, the phases in which it is on, and what it asks of the operator."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum


class Priority(IntEnum):
    CAUTION = 1
    WARNING = 2
    ALARM = 3


class Phase(StrEnum):
    NO_CARRIER = "no carrier"
    APPROACH = "approach"
    MOORED = "moored"
    ARMS_CONNECTED = "arms connected"
    DEPARTURE = "departure"


ALWAYS = frozenset(Phase)
WITH_CARRIER = ALWAYS - {Phase.NO_CARRIER}
ALONGSIDE = frozenset({Phase.MOORED, Phase.ARMS_CONNECTED})  # only then does a model learn and forecast
CONNECTED = frozenset({Phase.ARMS_CONNECTED})


@dataclass(frozen=True)
class Alarm:
    situation: str  # its stages show as one alert
    priority: Priority
    phases: frozenset[Phase]
    title: str
    advice: str  # unless the site has its own


CAUTION, WARNING, ALARM = Priority

# A situation's stages are listed lowest first. The names are stored in recordings, and never change.
ALARMS = {
    "gap_caution": Alarm("gap", CAUTION, ALONGSIDE, "Gap may pass its limit", "Watch the gap and stand by"),
    "gap_action": Alarm("gap", WARNING, ALONGSIDE, "Gap likely to pass its limit", "Alert the mooring master"),
    "gap_breach": Alarm(
        "gap", ALARM, WITH_CARRIER, "Gap past its limit", "Alert the mooring master and check the fenders"
    ),
    "data_lost": Alarm("data", ALARM, WITH_CARRIER, "Motion data lost", "Keep watch by eye and check the sensors"),
    "sensor_fault": Alarm("sensors", CAUTION, ALWAYS, "A sensor has failed", "See Sensors and site, and call the crew"),
    "range_mismatch": Alarm(
        "range", WARNING, ALONGSIDE, "Range sensor disagrees with the gap", "Measure the gap, and align it again"
    ),
    "forecast_degraded": Alarm(
        "forecast", CAUTION, ALONGSIDE, "Forecasts are unreliable", "Do not count on an early warning; watch the gap"
    ),
    "recording_failed": Alarm("recording", WARNING, ALWAYS, "Recording has stopped", "Free some room on the disk"),
    "output_failed": Alarm(
        "outputs", WARNING, ALWAYS, "An output to the plant has failed", "Tell the plant that it gets no values"
    ),
}


@dataclass(frozen=True)
class Change:
    """An alarm's condition began or ended."""

    time: float
    alarm: str
    active: bool
