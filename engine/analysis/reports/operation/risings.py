"""Each time that an alarm rose: how long it stood, what warning came before it, and how it was answered."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from engine.alarms.annunciator import Annunciator, Escalation, Timeout
from engine.alarms.deeds import Action, Deed
from engine.alarms.limit_stages import MEASURED, STAGE_OF
from engine.analysis.alarm_scores import NEAR_S, ONE_ALERT_S, alarm_intervals
from engine.analysis.reports.operation import spans
from engine.analysis.reports.operation.course import Course
from engine.catalogue import ALARMS, Change
from engine.samples import Array

# Each measured limit's alarm, and the forecast stages that warn of it
WARNED_BY = {"gap_breach": ("gap_caution", "gap_action")} | {
    name: tuple(other for other in STAGE_OF if other not in MEASURED and STAGE_OF[other] == stage)
    for name, stage in MEASURED.items()
}


@dataclass
class Rising:
    alarm: str
    time_s: float
    end_s: float = math.inf  # if it still stood at the end
    announced_s: float = math.nan  # never, if it was shelved or a higher stage had been acknowledged
    answered_s: float = math.nan
    answer: Action | None = None
    escalated: bool = False
    shelved: bool = False  # as it rose
    lead_s: float = math.nan  # for a limit passed: how long a forecast stage had stood by then

    @property
    def response_s(self) -> float:
        """From its announcement to its acknowledgement."""
        return self.answered_s - self.announced_s if self.answer is Action.ACKNOWLEDGE else math.nan


def find_risings(course: Course) -> list[Rising]:
    """By putting the events through the annunciator again, with the last settings, as the journal does."""
    annunciator, risings = Annunciator(course.last.site.alarms), []
    standing: dict[str, Rising] = {}
    waiting: dict[str, list[Rising]] = {}

    def follow(time_s: float, timeouts: Iterable[Timeout], deed: Deed | None = None) -> None:
        for timeout in timeouts:
            time_s = timeout.time
            if isinstance(timeout, Escalation):
                standing[timeout.alarm].escalated = True
        calling = annunciator.state().unacknowledged
        if deed is not None:
            for name in waiting.keys() - calling:
                for rising in waiting.pop(name):
                    rising.answer, rising.answered_s = deed.action, time_s
        for rising in standing.values():
            if rising.alarm in calling and math.isnan(rising.announced_s):
                rising.announced_s = time_s
                waiting.setdefault(rising.alarm, []).append(rising)

    for event in course.events:
        if timeouts := annunciator.advance(event.time):
            follow(event.time, timeouts)
        annunciator.take(event)
        if isinstance(event, Change) and event.alarm in ALARMS:
            if not event.active and event.alarm in standing:
                standing.pop(event.alarm).end_s = event.time
            elif event.active and event.alarm not in standing:
                shelved = any(event.alarm in shelf.stages for shelf in annunciator.state().shelved)
                standing[event.alarm] = Rising(event.alarm, event.time, shelved=shelved)
                risings.append(standing[event.alarm])
        follow(event.time, (), event if isinstance(event, Deed) else None)
    follow(course.end_s, annunciator.advance(course.end_s))

    warnings = {name: standing_spans(course, stages) for name, stages in WARNED_BY.items()}
    for rising in risings:
        if len(warned := warnings.get(rising.alarm, np.empty((0, 2)))):
            start_s, end_s = warned[max(int(np.searchsorted(warned[:, 0], rising.time_s)) - 1, 0)]
            rising.lead_s = rising.time_s - start_s if start_s < rising.time_s <= end_s else math.nan
    return risings


def standing_spans(course: Course, alarms: Iterable[str]) -> Array:
    """When any of them stood, with the watch running."""
    changes = [event for event in course.events if isinstance(event, Change)]
    stood = np.concatenate([alarm_intervals(changes, name) for name in alarms]).clip(max=course.end_s)
    return spans.without(spans.joined(stood, ONE_ALERT_S), course.off)


def unfulfilled(course: Course, measured: str) -> tuple[int, int]:
    """How many of a limit's forecast alerts had no passing of it within `NEAR_S`, and how many there were."""
    alerts, passed = standing_spans(course, WARNED_BY[measured]), standing_spans(course, [measured])
    next_start = np.r_[passed[:, 0], np.inf][np.searchsorted(passed[:, 1], alerts[:, 0] - NEAR_S)]
    return int(np.sum(next_start > alerts[:, 1] + NEAR_S)), len(alerts)
