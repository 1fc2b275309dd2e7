"""How a watch went, in one form for a recording and a record. Its samples and forecasts pass by once, in stretches."""

from bisect import bisect_right
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import numpy as np

from engine.alarms.deeds import Action, Deed
from engine.alarms.journal import Event
from engine.analysis.reports.operation import spans
from engine.catalogue import Phase
from engine.errors import InputError
from engine.feeds.replay import replay
from engine.forecast.protocol import Forecaster, ModelStatus, forecast_dtype
from engine.pipeline import Pipeline
from engine.recorded import LAST_WORDS, Recorded
from engine.records.record import Record
from engine.samples import Array, Samples
from engine.site import Site
from engine.site.operation import Operation, Setting

STRETCH_S = 300.0
SAMPLES_LAG_S = 3.0  # by the clock: a watch's first samples may be dated a little before its start
LONGEST_DAYS = 400

Stretches = Iterator[tuple[Samples, Array]]  # believed samples, and the forecasts made in the same time


@dataclass
class Course:
    """A record's events and statuses are whole only once its stretches have passed."""

    settings: list[tuple[float, Setting]]
    channels: tuple[str, ...]
    forecast_channels: tuple[str, ...]
    start_s: float
    end_s: float
    recorded_by: str = ""  # the version that began a recording; empty for a record
    is_open: bool = False  # a recording that is still being written, or was cut off
    off: Array = field(default_factory=lambda: np.empty((0, 2)))  # when the watch was not running
    events: list[Event] = field(default_factory=list)
    statuses: list[ModelStatus] = field(default_factory=list)

    @property
    def last(self) -> Setting:
        return self.settings[-1][1]

    @property
    def simulated(self) -> bool:
        return self.last.simulated

    def setting(self, time_s: float) -> Setting:
        return self.settings[max(bisect_right(self.settings, time_s, key=itemgetter(0)) - 1, 0)][1]

    def periods(self) -> list[tuple[float, float, Setting]]:
        """Each setting, from when and until when it held."""
        starts = [self.start_s, *(time_s for time_s, _ in self.settings[1:])]
        return [(a, b, each) for a, b, (_, each) in zip(starts, [*starts[1:], self.end_s], self.settings, strict=True)]

    def phases(self) -> list[tuple[float, float, Phase]]:
        lasting = (period for period in self.periods() if period[1] > period[0])
        runs = ((list(run), phase) for phase, run in groupby(lasting, lambda period: period[2].operation.phase))
        return [(run[0][0], run[-1][1], phase) for run, phase in runs]

    def watched(self, phases: Collection[Phase]) -> Array:
        """The spans in those phases with the watch running."""
        return spans.without(spans.joined([(a, b) for a, b, phase in self.phases() if phase in phases]), self.off)


def run_through(record: Record, site: Site, forecaster: Forecaster) -> tuple[Course, Stretches]:
    pipeline = Pipeline(site, record.samples.channels, forecaster)
    setting = Setting(site, Operation.suggested(site), simulated=record.simulated)
    course = Course([(0.0, setting)], pipeline.channels, forecaster.channels, 0.0, record.duration_s)

    def stretches() -> Stretches:
        for samples in replay(record, STRETCH_S):
            results = pipeline.push(samples)
            course.events += results.changes
            course.statuses += [status for _, status in results.statuses]
            yield results.samples, results.forecasts

    return course, stretches()


class PastWatch(Recorded):
    """A recording up to the moment that it was opened, however it grows meanwhile."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._end_s = self.end_s()

    def course(self) -> Course:
        with self.reading():
            times = [float(time_s) for (time_s,) in self._ask("SELECT time_s FROM events WHERE kind = 'setting'")]
            settings = sorted(zip(times, self.settings, strict=False), key=itemgetter(0))
            events = [event for kind in ("alarm", "deed") for event in self._all(kind) if event.time <= self._end_s]
            events.sort(key=lambda event: (event.time, isinstance(event, Deed)))
            start_s, off = settings[0][0], self._off()
        if not 0 <= self._end_s - start_s <= LONGEST_DAYS * 86400:
            raise InputError(f"{self.path}: a report covers at most {LONGEST_DAYS} days, and this recording is longer")
        remarks = [event.text for event in events if isinstance(event, Deed) and event.action is Action.SETTING]
        is_open, heading = not remarks or not remarks[-1].endswith(LAST_WORDS), self.heading
        channels = heading.channels, heading.forecast_channels
        return Course(
            settings, *channels, start_s, self._end_s, heading.version, is_open, off, events, self._all("model")
        )

    def _off(self) -> Array:
        """Each start of the watch writes a heading. It was off from the last thing before that."""
        query = """
            SELECT max(
                (SELECT max(time_s) FROM events WHERE rowid < start.rowid AND time_s < start.time_s),
                (SELECT coalesce(max(end_s), 0) FROM blocks WHERE kind = 'samples' AND end_s < start.time_s - ?)
            ), time_s FROM events AS start WHERE kind = 'heading' AND time_s <= ?"""
        lag_s = SAMPLES_LAG_S * self.setting.site.scale**0.5
        return spans.joined([span for span in self._ask(query, [lag_s, self._end_s]) if span[0] is not None])

    def stretches(self, course: Course) -> Stretches:
        dtype, after_s = forecast_dtype(len(course.forecast_channels), mean="f4"), -np.inf
        for start_s, end_s in spans.without(np.array([[course.start_s, course.end_s]]), course.off):
            for until_s in (*np.arange(start_s + STRETCH_S, end_s, STRETCH_S), end_s):
                yield self.samples(course.channels, after_s, until_s), self.rows("forecasts", dtype, after_s, until_s)
                after_s = until_s
