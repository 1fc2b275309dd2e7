"""The conditions of `gap_breach` and `data_lost`."""

import numpy as np

from engine.alarms.latch import Conditions, Latch
from engine.catalogue import Change
from engine.samples import Array
from engine.site import Site

DATA_BACK_S = 3.0  # of unbroken samples, before data_lost clears


class MeasuredAlarms(Conditions):
    """They need no model, and work from the first sample."""

    STATE = ("latches", "_deadline_s")

    def __init__(self, site: Site, start_s: float = 0.0) -> None:
        self._site = site
        settings = site.alarms
        self._breach = Latch("gap_breach", settings.off_delay_s, settings.data_timeout_s)
        self._lost = Latch("data_lost", DATA_BACK_S, settings.data_timeout_s)
        super().__init__(self._breach, self._lost)
        self._deadline_s = start_s + settings.data_timeout_s  # for the next valid sample

    def watch_gap(self, time: Array, gap: Array) -> list[Change]:
        known, limit = np.isfinite(gap), self._site.gap.limit_m
        return self._breach.update(time[known], gap[known] < limit, gap[known] >= limit + self._site.alarms.deadband_m)

    def watch_data(self, valid_times: Array, now_s: float) -> list[Change]:
        """The loss is dated to the moment that the timeout ran out, whenever it is noticed."""
        deadlines = np.append(self._deadline_s, valid_times + self._site.alarms.data_timeout_s)
        missed = np.append(valid_times, now_s) > deadlines
        self._deadline_s = float(deadlines[-1])
        if not self._lost.active and not missed.any():
            return []
        before = np.flatnonzero(missed)
        time = np.insert(valid_times, before, deadlines[missed])
        lost = np.insert(np.zeros(len(valid_times), bool), before, True)
        return self._lost.update(time, lost, ~lost)
