"""All that an operation's report is written from, and how its moments are told."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from engine.analysis.reports import style, words
from engine.analysis.reports.operation import spans
from engine.analysis.reports.operation.accuracy import Accuracy
from engine.analysis.reports.operation.course import Course, Stretches
from engine.analysis.reports.operation.risings import WARNED_BY, Rising, find_risings
from engine.analysis.reports.operation.tally import Tally
from engine.catalogue import WITH_CARRIER
from engine.forecast.progress import Progress, Report
from engine.samples import Array

TICKS_S = np.array([1, 2, 5, 10, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200, 86400])
DAY_S, MOST_TICKS = 86400, 7
MOST_ROWS = 150  # of a table of events
NO_DATA, OFF = "#dcdfe4", "#b1b6bf"


@dataclass(frozen=True)
class Findings:
    course: Course
    tally: Tally
    accuracy: Accuracy
    risings: list[Rising]
    lost: Array  # the spans with a carrier and the watch running, in which a motion was unknown beyond the timeout

    @classmethod
    def of(cls, course: Course, stretches: Stretches, report: Report) -> Self:
        tally, accuracy, reached_s = Tally(course), Accuracy(course), course.start_s
        for samples, forecasts in stretches:
            tally.add(samples)
            accuracy.add(samples, forecasts)
            reached_s = samples.time.max(initial=reached_s)
            share = (reached_s - course.start_s) / max(course.end_s - course.start_s, 1)
            report(Progress("Reading the recording" if course.recorded_by else "Forecasting", share))
        accuracy.score_until(np.inf)
        lost = spans.without(course.watched(WITH_CARRIER), tally.known["all"])
        lost = lost[np.diff(lost)[:, 0] > course.last.site.alarms.data_timeout_s]
        return cls(course, tally, accuracy, find_risings(course), lost)

    @property
    def passings(self) -> list[Rising]:
        """Of a measured limit."""
        return [rising for rising in self.risings if rising.alarm in WARNED_BY]

    def stood_s(self, rising: Rising) -> float:
        stood = np.array([[rising.time_s, min(rising.end_s, self.course.end_s)]])
        return spans.total(spans.without(stood, self.course.off) if len(self.course.off) else stood)

    @property
    def clock(self) -> str:
        """What a table's times are."""
        return "UTC" if self.course.recorded_by else "h:min:s"

    def moment(self, time_s: float) -> str:
        if np.isnan(time_s):
            return words.NONE
        course = self.course
        first, utc, last = (course.setting(each).utc(each) for each in (course.start_s, time_s, course.end_s))
        if first is None or utc is None or last is None:
            return words.clock(time_s)
        return f"{utc:%m-%d %H:%M:%S}" if first.date() != last.date() else f"{utc:%H:%M:%S}"

    def at(self, time_s: float) -> str:
        """For a sentence."""
        utc = self.course.setting(time_s).utc(time_s)
        return f"{self.moment(time_s)} into the record" if utc is None else f"{utc:%Y-%m-%d %H:%M:%S} UTC"

    def time_panels(
        self,
        count: int,
        panel_in: float,
        keys: Mapping[str, Artist],
        columns: int = 1,
        margins_in: tuple[float, float, float] = (0.56, 0.22, 0.1),
    ) -> tuple[Figure, Sequence[Axes]]:
        """Over the whole watch, shaded where nothing is known."""
        shaded = {"Data lost": (self.lost, NO_DATA), "Watch off": (self.course.off, OFF)}
        keys = {**keys, **{name: style.area_key(colour) for name, (found, colour) in shaded.items() if len(found)}}
        label, ticks, names = self._ticks(MOST_TICKS // columns + 1)
        figure, panels = style.panels(
            count, columns, panel_in, self.course.simulated, x_label=label, keys=keys, margins_in=margins_in,
            shared_x=True,
        )  # fmt: skip
        for axes in panels:
            axes.set_xticks(ticks, names)
            axes.margins(y=0.1)
            axes.set_xlim(self.course.start_s, max(self.course.end_s, self.course.start_s + 1))
            for found, colour in shaded.values():
                self.bars(axes, found, (0, 1), colour, transform=axes.get_xaxis_transform(), zorder=0.6)
        return figure, panels

    def bars(self, axes: Axes, found: Array, height: tuple[float, float], colour: str, **look: Any) -> None:
        """A short one is still seen, and those too near to tell apart are drawn as one."""
        if len(found):
            found = spans.joined(found, (self.course.end_s - self.course.start_s) / 2000)
            ranges, limits = [(start, end - start) for start, end in found], axes.dataLim.frozen()
            axes.broken_barh(ranges, height, color=colour, linewidth=0.5, **look)
            axes.dataLim.set(limits)

    def _ticks(self, most: int) -> tuple[str, Array, list[str]]:
        course = self.course
        setting = course.settings[0][1]
        offset_s, pace = (setting.epoch_s or 0), 1 if setting.epoch_s is None else setting.site.scale**0.5
        first, last = (offset_s + time_s / pace for time_s in (course.start_s, course.end_s))
        wanted_s = (last - first) / most
        step_s = TICKS_S[np.searchsorted(TICKS_S, wanted_s)] if wanted_s <= DAY_S else DAY_S * (wanted_s // DAY_S + 1)
        ticks = (np.arange(np.ceil(first / step_s), last / step_s + 1e-9) * step_s - offset_s) * pace
        if setting.epoch_s is None:
            unit, size = ("h", 3600) if step_s >= 3600 else ("min", 60) if step_s >= 60 else ("s", 1)
            return f"Time, {unit}", ticks, [f"{tick / size:g}" for tick in ticks]
        form = "%m-%d" if step_s >= DAY_S else "%m-%d %H:%M" if last - first > DAY_S else "%H:%M"
        ticks = ticks[ticks < course.end_s - 0.02 * (course.end_s - course.start_s)]  # or its label would be cut
        return "Time, UTC", ticks, [format(setting.utc(tick + 1e-3), form + ":%S" * int(step_s < 60)) for tick in ticks]
