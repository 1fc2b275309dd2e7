"""What is kept of a watch's samples as they pass: traces, extremes, and when each channel was known."""

from collections import defaultdict
from collections.abc import Hashable

import numpy as np

from engine.alarms.gauges import ARMS, Gauge, in_service
from engine.analysis.alarm_scores import spells
from engine.analysis.reports.operation import spans
from engine.analysis.reports.operation.course import Course
from engine.analysis.reports.trace import Trace
from engine.catalogue import ALARMS, ALONGSIDE, WITH_CARRIER
from engine.clearance.fittings import Fittings
from engine.samples import (
    CORNERS,
    GAP,
    HEIGHT_ACCURACY,
    PAIR,
    RELATIVE,
    Array,
    Samples,
    has_gap,
    motion_channels,
)
from engine.site.operation import Setting

DISTANCE = "distance"  # between the hulls, in approach and departure
MOST_FINE_BINS = 500_000
COUNTED_IN = {  # a load counts in the phases in which its alarm is on
    Gauge.FENDERS: ALARMS["fender_overload"].phases,
    Gauge.HAWSERS: ALARMS["hawser_overload"].phases,
    **dict.fromkeys(ARMS, ALARMS["arms_pre_alarm"].phases),
}


class Tally:
    """`series` goes by a channel's name, by a `Gauge` for its worst part, or by a gauge and a part counted from 0."""

    def __init__(self, course: Course) -> None:
        self._course, self.motions = course, motion_channels(course.channels)
        self.is_pair = has_gap(course.channels)
        self.series: dict[Hashable, Trace] = defaultdict(lambda: Trace(course.start_s, course.end_s))
        seconds = int(np.clip(course.end_s - course.start_s, 1, MOST_FINE_BINS))
        self.gap = Trace(course.start_s, course.end_s, seconds)  # in every phase with a carrier
        self.least_where = ""
        self.known = dict.fromkeys(("all", "height", "past limit", *self.motions), np.empty((0, 2)))  # spans
        self._last_s = -np.inf

    def add(self, samples: Samples) -> None:
        starts = [time_s for time_s, _ in self._course.settings[1:]]
        for rows in np.split(np.arange(len(samples)), np.searchsorted(samples.time, starts)):
            if len(rows):
                self._add_under(self._course.setting(samples.time[rows[0]]), samples[rows])

    def _add_under(self, setting: Setting, samples: Samples) -> None:
        time, phase, timeout_s = samples.time, setting.operation.phase, setting.site.alarms.data_timeout_s
        valid = np.isfinite(samples.select(self.motions).values)
        for name, is_known in zip(("all", *self.motions), (valid.all(axis=1), *valid.T), strict=True):
            self._note(name, spells(time[is_known], timeout_s), timeout_s)
        if phase in ALONGSIDE:
            for name in (*self.motions, *(*RELATIVE, GAP) * self.is_pair):
                self.series[name].add(time, samples.column(name))
        if self.is_pair and phase in WITH_CARRIER:
            self._add_gap(setting, samples)
            self._add_loads(setting, samples)

    def _note(self, name: str, more: Array, within_s: float) -> None:
        self.known[name] = spans.joined(np.r_[self.known[name], more], within_s)

    def _add_gap(self, setting: Setting, samples: Samples) -> None:
        time, gap, before = samples.time, samples.column(GAP), self.gap.least
        self.gap.add(time, gap)
        if self.gap.least is not before:
            row = int(np.nanargmin(gap))
            corners = samples.select(CORNERS).values[row]
            corner = CORNERS[int(corners.argmin())].removesuffix("_gap_m").replace("_", " ")
            self.least_where = f"at the {corner}" if abs(corners.min() - gap[row]) < 0.01 else "between the outlines"
        if not setting.operation.alongside:
            self.series[DISTANCE].add(time, gap)
        steps = np.c_[np.r_[self._last_s, time[:-1]], time]  # a sample stands for the step before it
        is_past = (gap < setting.site.gap.limit_m) & (np.diff(steps)[:, 0] <= setting.site.alarms.data_timeout_s)
        self._note("past limit", steps[is_past], 0.0)
        self._last_s = time[-1]

    def _add_loads(self, setting: Setting, samples: Samples) -> None:
        site, time = setting.site, samples.time
        compression, tension, travel = Fittings(site).strains(np.ascontiguousarray(samples.select(PAIR).values.T))
        if HEIGHT_ACCURACY in samples.channels:
            travel[-1, np.isnan(samples.column(HEIGHT_ACCURACY))] = np.nan
        self._note("height", spells(time[np.isfinite(travel[-1])], 2.0), site.alarms.data_timeout_s)
        loads = (Gauge.FENDERS, compression, site.fenders), (Gauge.HAWSERS, tension, site.carrier.hawsers)
        for gauge, strain, fitted in loads:
            parts = list(in_service(len(strain), fitted.out_of_service))
            if parts and setting.operation.phase in COUNTED_IN[gauge]:
                borne = strain.clip(min=0)
                self.series[gauge].add(time, borne[parts].max(axis=0))
                for part in parts:
                    self.series[gauge, part].add(time, borne[part])
        for gauge, way in zip(ARMS, travel, strict=True):
            if setting.operation.phase in COUNTED_IN[gauge]:
                self.series[gauge].add(time, way)
