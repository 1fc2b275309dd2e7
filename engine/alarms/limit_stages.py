"""Which gauges, and which of their stages, each limit alarm is about."""

from dataclasses import dataclass

import numpy as np

from engine.alarms.gauges import ARMS, Gauge, Gauges
from engine.samples import Array

CLEAR_USE = 0.95  # a measured stage's deadband: it clears below this share of its limit


@dataclass(frozen=True)
class Stage:
    gauges: tuple[Gauge, ...]
    level: int = 0  # in `STAGES`; only the arms have more than one

    def bounds(self, gauges: Gauges) -> Array:
        """Those for which the site sets this stage."""
        bounds = gauges.of(*self.gauges)
        return bounds[np.isfinite(gauges.stages[bounds, self.level])]


_FENDERS, _HAWSERS, _MOTIONS = (Stage((gauge,)) for gauge in (Gauge.FENDERS, Gauge.HAWSERS, Gauge.MOTIONS))
_PRE_ALARM, _STOP_TRANSFER, _DISCONNECT = (Stage(ARMS, level) for level in range(3))

MEASURED = {
    "arms_pre_alarm": _PRE_ALARM,
    "arms_stop_transfer": _STOP_TRANSFER,
    "arms_disconnect": _DISCONNECT,
    "hawser_overload": _HAWSERS,
    "fender_overload": _FENDERS,
    "motion_breach": _MOTIONS,
}
MAY_PASS = {
    "arms_caution": _PRE_ALARM,
    "arms_stop_ahead": _STOP_TRANSFER,
    "arms_disconnect_ahead": _DISCONNECT,
    "hawser_caution": _HAWSERS,
    "fender_caution": _FENDERS,
    "motion_caution": _MOTIONS,
}
LIKELY_TO_PASS = {"hawser_action": _HAWSERS, "fender_action": _FENDERS, "motion_action": _MOTIONS}
STAGE_OF = MEASURED | MAY_PASS | LIKELY_TO_PASS


def measured_alarm(gauge: Gauge, level: int = 0) -> str:
    return next(name for name, stage in MEASURED.items() if gauge in stage.gauges and stage.level == level)
