"""What the engine tells the plant's control system, and what the plant may believe of it at any moment."""

import math
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from engine.catalogue import ALARMS, Phase

HORIZONS_S = (16, 32, 80)
STALL_S = 2.0

# The alarms that can be judged with no gap, and those that also need a forecast.
_WITHOUT_GAP = frozenset({"data_lost", "sensor_fault", "forecast_degraded", "recording_failed", "output_failed"})
_FORESEEN_ENDINGS = ("_caution", "_action", "_ahead")


@dataclass(frozen=True)
class PlantValues:
    """NaN is unknown."""

    gap_m: float = math.nan
    least_gap_m: Mapping[float, float] = field(default_factory=dict)  # by horizon; empty with no forecast
    chance: Mapping[float, float] = field(default_factory=dict)  # of passing the limit, 0 to 1, by horizon
    age_s: float = math.nan  # of the newest whole sample
    active: frozenset[str] = frozenset()
    unacknowledged: frozenset[str] = frozenset()
    phase: Phase = Phase.NO_CARRIER
    simulated: bool = False
    aligned: bool = False
    has_range: bool = False  # a range sensor is checking the gap
    without_limit: frozenset[str] = frozenset()  # alarms that never rise, since the site sets them no limit

    def least_gap_within(self, horizon_s: float) -> float:
        return self.least_gap_m.get(horizon_s, math.nan)

    def chance_within(self, horizon_s: float) -> float:
        return self.chance.get(horizon_s, math.nan)

    @property
    def has_gap(self) -> bool:
        return math.isfinite(self.gap_m)

    def has_forecast(self, horizon_s: float) -> bool:
        return math.isfinite(self.least_gap_within(horizon_s)) and math.isfinite(self.chance_within(horizon_s))

    @property
    def priority(self) -> int:
        """Of the highest active alarm, or 0."""
        return int(max((ALARMS[name].priority for name in self.active), default=0))

    def is_watched(self, alarm: str) -> bool:
        """Whether the alarm is on in this phase, and has what it needs to rise."""
        return self._is_on(alarm) and not self.is_blind(alarm)

    def is_blind(self, alarm: str) -> bool:
        """Whether the alarm is on in this phase, but cannot be judged."""
        if not self._is_on(alarm) or alarm in _WITHOUT_GAP:
            return False
        if alarm == "range_mismatch" and not self.has_range:
            return True
        return not self.has_gap or (alarm.endswith(_FORESEEN_ENDINGS) and not self.has_forecast(HORIZONS_S[0]))

    def _is_on(self, alarm: str) -> bool:
        return self.phase in ALARMS[alarm].phases and alarm not in self.without_limit


@dataclass(frozen=True)
class Bulletin:
    heartbeat: int  # how often the engine has published
    values: PlantValues | None  # None before it first does, and while it is stalled


class Board:
    """The engine's thread posts here, and the servers' threads read. One assignment passes it over, with no lock."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._posted = 0, -math.inf, PlantValues()

    def post(self, values: PlantValues) -> None:
        self._posted = self._posted[0] + 1, self._clock(), values

    def read(self) -> Bulletin:
        heartbeat, posted_at, values = self._posted
        since_s = self._clock() - posted_at
        if since_s > STALL_S:
            return Bulletin(heartbeat, None)
        if "data_lost" in values.active:
            values = replace(values, gap_m=math.nan, least_gap_m={}, chance={})
        return Bulletin(heartbeat, replace(values, age_s=values.age_s + since_s))
