"""The conditions of the alarms about a live watch's own parts: its sensors, its recording and its outputs."""

from collections.abc import Mapping

import numpy as np

from engine.alarms.latch import Conditions, Latch, Spell
from engine.site import Site

ON_DELAYS_S = {"sensor_fault": 10.0, "range_mismatch": 10.0, "recording_failed": 0.0, "output_failed": 5.0}
LONGEST_PAUSE_S = 30.0  # between looks


class UpkeepAlarms(Conditions):
    def __init__(self, site: Site) -> None:
        super().__init__(*(Latch(name, site.alarms.off_delay_s, LONGEST_PAUSE_S) for name in ON_DELAYS_S))
        self._spells = {name: Spell(LONGEST_PAUSE_S) for name in ON_DELAYS_S}

    def watch(self, now_s: float, faulty: Mapping[str, bool | None]) -> None:
        """By the alarm's name. None neither raises nor clears it."""
        time = np.array([now_s])
        for name, fault in faulty.items():
            lasted = self._spells[name].lengths(time, np.array([fault is True])) >= ON_DELAYS_S[name]
            self.latches[name].update(time, lasted, np.array([fault is False]))
