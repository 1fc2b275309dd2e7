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
    "arms_caution": Alarm("arms", CAUTION, CONNECTED, "Arms may reach pre-alarm", "Watch the arms and stand by"),
    "arms_pre_alarm": Alarm("arms", WARNING, CONNECTED, "Arms past pre-alarm", "Alert the loading master"),
    "arms_stop_ahead": Alarm(
        "arms", WARNING, CONNECTED, "Arms may reach stop transfer", "Alert the loading master; prepare to stop"
    ),
    "arms_disconnect_ahead": Alarm(
        "arms", WARNING, CONNECTED, "Arms may reach disconnect", "Alert the loading master; clear the manifold"
    ),
    "arms_stop_transfer": Alarm(
        "arms", ALARM, CONNECTED, "Arms past stop transfer", "Check that the transfer has stopped; clear the manifold"
    ),
    "arms_disconnect": Alarm(
        "arms", ALARM, CONNECTED, "Arms past disconnect", "Check that the arms have released; keep the manifold clear"
    ),
    "hawser_caution": Alarm("hawsers", CAUTION, ALONGSIDE, "A hawser may pass its limit", "Watch the lines"),
    "hawser_action": Alarm(
        "hawsers", WARNING, ALONGSIDE, "A hawser is likely to pass its limit", "Keep the crew clear of the lines"
    ),
    "hawser_overload": Alarm(
        "hawsers", ALARM, ALONGSIDE, "A hawser is past its limit", "Clear the mooring decks; alert the mooring master"
    ),
    "fender_caution": Alarm("fenders", CAUTION, ALONGSIDE, "A fender may pass its limit", "Watch the fenders"),
    "fender_action": Alarm(
        "fenders", WARNING, ALONGSIDE, "A fender is likely to pass its limit", "Alert the mooring master"
    ),
    "fender_overload": Alarm(
        "fenders", ALARM, WITH_CARRIER, "A fender is past its limit", "Alert the mooring master and inspect the fender"
    ),
    "motion_caution": Alarm("motions", CAUTION, ALONGSIDE, "A motion may pass its limit", "Watch it and stand by"),
    "motion_action": Alarm(
        "motions", WARNING, ALONGSIDE, "A motion is likely to pass its limit", "Alert the mooring master"
    ),
    "motion_breach": Alarm("motions", ALARM, ALONGSIDE, "A motion is past its limit", "Alert the mooring master"),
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
