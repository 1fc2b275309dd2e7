"""Score alarms against what then happened: any series, any limit, any alarms.

Intervals are (n, 2) arrays of start and end in seconds.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from engine.catalogue import Change
from engine.samples import Array

SMOOTH_S = 0.8  # the series is averaged over this long, so that sensor noise makes no breach
ONE_BREACH_S = 30.0  # dips less than this apart are one breach
ONE_ALERT_S = 1.0
NEAR_S = 32.0  # an alert this near to a breach is not false
LONG_ALERT_S = 120.0  # a longer alert is judged, and may count as false, once for each such stretch


@dataclass(frozen=True)
class AlarmScore:
    """An alert is either stage. A share or a rate with nothing to count it over is NaN."""

    onsets_s: Array  # when each breach began
    depths: Array  # how far past the limit it went, in the series' unit
    leads_s: Array  # how long an alert had stood as it began; NaN if none stood
    acted: Array  # whether the higher stage stood as it began
    hours: float  # that were judged
    alert_hours: float
    false_alerts: int
    false_actions: int

    def warned(self, lead_s: float) -> float:
        """The share of breaches with at least this lead."""
        return _ratio(int(np.sum(self.leads_s >= lead_s)), len(self.leads_s))

    def figures(self) -> dict[str, float]:
        """A breach with no alert counts as a lead of zero in the median."""
        breaches = len(self.onsets_s)
        return {
            "breaches": breaches,
            "warned_8s": self.warned(8),
            "warned_16s": self.warned(16),
            "median_lead_s": float(np.median(np.nan_to_num(self.leads_s))) if breaches else math.nan,
            "false_per_hour": _ratio(self.false_alerts, self.hours),
            "time_in_alarm": _ratio(self.alert_hours, self.hours),
            "action_at_onset": _ratio(self.acted.sum(), breaches),
            "action_false_per_hour": _ratio(self.false_actions, self.hours),
        }


class Breaches:
    """When a series was past its limit: under it, or with `above` over it. NaN is unknown, and is not judged."""

    def __init__(self, time: Array, values: Array, limit: float, *, above: bool = False, from_s: float = 0.0) -> None:
        period_s = float(np.median(np.diff(time)))
        depth = _smoothed(values - limit if above else limit - values, int(SMOOTH_S / period_s / 2 + 1e-3))
        judged = (time >= from_s) & np.isfinite(values)
        self._time, self._join_s = time[judged], max(ONE_ALERT_S, 1.5 * period_s)
        steps_s = np.diff(self._time)
        self.hours = float(steps_s[steps_s <= self._join_s].sum()) / 3600
        past = judged & (depth > 0)
        self.intervals = spells(time[past], ONE_BREACH_S)
        self._depths = np.maximum.reduceat(depth[past], np.searchsorted(time[past], self.intervals[:, 0]))

    def score(self, caution: Array, action: Array) -> AlarmScore:
        """From the intervals in which each stage stood. For an alarm of one stage, give the same twice."""
        time, onsets = self._time, self.intervals[:, 0]
        acting = _stands(action, time)
        alerting = acting | _stands(caution, time)
        alerts = spells(time[alerting], self._join_s)
        start, end = np.r_[[[np.nan, np.nan]], alerts][np.searchsorted(alerts[:, 0], onsets, "right")].T
        return AlarmScore(
            onsets_s=onsets,
            depths=self._depths,
            leads_s=np.where(onsets <= end, onsets - start, np.nan),
            acted=acting[np.searchsorted(time, onsets)],
            hours=self.hours,
            alert_hours=self.hours * float(alerting.sum()) / max(len(time), 1),
            false_alerts=self._count_false(alerts),
            false_actions=self._count_false(spells(time[acting], self._join_s)),
        )

    def _count_false(self, alerts: Array) -> int:
        pieces = [(at, min(at + LONG_ALERT_S, b)) for a, b in alerts for at in np.arange(a, b + 1e-6, LONG_ALERT_S)]
        start, end = np.reshape(pieces, (-1, 2)).T
        next_onset = np.r_[self.intervals[:, 0], np.inf][np.searchsorted(self.intervals[:, 1], start - NEAR_S)]
        return int(np.sum(next_onset > end + NEAR_S))


def alarm_intervals(changes: Iterable[Change], alarm: str) -> Array:
    """When one alarm stood, from changes in order of time. One that never cleared ends at infinity."""
    edges: list[float] = []
    for change in changes:
        if change.alarm == alarm and change.active != len(edges) % 2:
            edges.append(change.time)
    return np.reshape(edges + [math.inf] * (len(edges) % 2), (-1, 2))


def spells(moments: Array, join_s: float) -> Array:
    """The intervals that these moments make, when those no more than `join_s` apart are joined."""
    starts, ends = np.diff(moments, prepend=-np.inf) > join_s, np.diff(moments, append=np.inf) > join_s
    return np.c_[moments[starts], moments[ends]]


def pooled(scores: Sequence[AlarmScore]) -> AlarmScore:
    """Several records' scores as one."""
    return AlarmScore(
        onsets_s=np.concatenate([score.onsets_s for score in scores]),
        depths=np.concatenate([score.depths for score in scores]),
        leads_s=np.concatenate([score.leads_s for score in scores]),
        acted=np.concatenate([score.acted for score in scores]),
        hours=sum(score.hours for score in scores),
        alert_hours=sum(score.alert_hours for score in scores),
        false_alerts=sum(score.false_alerts for score in scores),
        false_actions=sum(score.false_actions for score in scores),
    )


def _stands(intervals: Array, time: Array) -> Array:
    """Intervals may overlap. An alarm table's times are rounded to a millisecond."""
    starts, ends = (np.searchsorted(time, edges - 1e-3, "right") for edges in intervals.T)
    steps = np.bincount(starts, minlength=len(time) + 1) - np.bincount(ends, minlength=len(time) + 1)
    return np.cumsum(steps[:-1]) > 0


def _smoothed(values: Array, reach: int) -> Array:
    """The mean of the known values within `reach` samples either side."""
    known, window = np.isfinite(values), np.ones(2 * reach + 1)
    total, count = (np.convolve(part, window)[reach:][: len(values)] for part in (np.where(known, values, 0), known))
    return total / np.maximum(count, 1)


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else math.nan
