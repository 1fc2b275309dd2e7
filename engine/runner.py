"""The feed's thread, and the workers, around one pipeline."""

import threading
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from engine.alarms.journal import Journal
from engine.forecast.models import HYBRID, make_forecaster, seen_until_s
from engine.forecast.progress import Report
from engine.history import KEEP_S, History, Surroundings
from engine.job import Job
from engine.recorded import Recorded
from engine.records.record import Record
from engine.site import Site
from engine.site.operation import Operation, Setting

if TYPE_CHECKING:
    from engine.forecast.workers import Workers

CHUNK_S = 64.0
READ_S, FOLLOW_S = 600.0, 0.5  # of a recording at a time; and between looks at its end
BEFORE_S = 3 * 3600.0  # of a recording that is read before a far seek
MOST_ROWS = 1_000_000  # of a recording that are also held as a record
LEAD_SHARE = 0.7  # of the history that may lie ahead of the cursor


class Runner(Job[None]):
    """Opens a record and runs the engine over it, ahead of a cursor, until it is cancelled."""

    def __init__(
        self, open_record: Callable[[], Record], site: Site, model: str = HYBRID, keep_s: float = KEEP_S
    ) -> None:
        self.site, self.model = site, model
        self.journal = Journal(site)
        self.record: Record | None = None
        self.history: History | None = None
        self.end_s = 0.0  # of the record
        self.seen_until_s = 0.0  # a saved model may have been trained on this very record
        self.gives_way = False  # to other work: it then only just keeps ahead of the cursor
        self._open_record, self._keep_s = open_record, keep_s
        self._cursor_s = 0.0
        self._wake = threading.Condition()
        super().__init__(self._feed)

    def follow(self, cursor_s: float) -> None:
        with self._wake:
            self._cursor_s = cursor_s
            self._wake.notify()

    def cancel(self) -> None:
        with self._wake:
            super().cancel()
            self._wake.notify()

    def reached(self, cursor_s: float) -> float:
        """How much of the way to the cursor the engine has come, 0 to 1."""
        history = self.history
        if history is None or history.end_s < 0 or cursor_s < history.start_s:
            return 0.0
        return 1.0 if cursor_s <= history.end_s else history.end_s / cursor_s

    def _feed(self, workers: "Workers", report: Report) -> None:
        record = self._open_record()
        record.period_s()
        self.end_s, self.record = max(self.end_s, record.duration_s), record
        try:
            while not self.cancelled:
                self._play(record, workers, report)
        finally:
            if self.cancelled:
                self.history = None  # it is large, and a hidden tab may hold this runner for hours

    def _play(self, record: Record, workers: "Workers", report: Report) -> None:
        """From the first sample, until cancelled or until the cursor goes back beyond what the history holds."""
        # Imported here, on the feed's thread, so that the window is up before scipy is.
        from engine.feeds.replay import replay
        from engine.pipeline import Pipeline

        forecaster = make_forecaster(self.model, self.site, record, workers, report=report)
        self.seen_until_s = seen_until_s(self.model, record)
        pipeline = Pipeline(self.site, record.samples.channels, forecaster)
        setting = Setting(self.site, Operation.suggested(self.site), simulated=record.simulated)
        channels = pipeline.channels, forecaster.channels
        history = History(setting, self.journal, *channels, record.period_s(), self._keep_s)
        history.add_standing([(0.0, Surroundings(wind_mps=record.wind_mps))])
        self.history = history
        for samples in replay(record, CHUNK_S):
            if not self._wait_for_room(history):
                return
            history.add(pipeline.push(samples))
        self._rest(history)

    def _is_over(self, history: History) -> bool:
        return self.cancelled or self._cursor_s < history.start_s

    def _wait_for_room(self, history: History) -> bool:
        """False if this history is no longer wanted."""

        def has_room() -> bool:
            return history.end_s < self._cursor_s + (CHUNK_S if self.gives_way else LEAD_SHARE * history.sure_span_s)

        with self._wake:
            self._wake.wait_for(lambda: self._is_over(history) or has_room())
        return not self._is_over(history)

    def _rest(self, history: History, timeout_s: float | None = None) -> None:
        with self._wake:
            self._wake.wait_for(lambda: self._is_over(history), timeout_s)


class RecordingRunner(Runner):
    """Reads what a recording holds, and runs no model. It follows a recording that is still being written."""

    def __init__(self, path: Path, site: Site, keep_s: float = KEEP_S) -> None:
        """The recording's own site replaces `site` once it has been read."""
        self.path = path
        super().__init__(self._read_samples, site, keep_s=keep_s)

    def _read_samples(self) -> Record:
        with Recorded(self.path) as recorded:
            self.site, self.end_s = recorded.setting.site, recorded.end_s()
            most_s = MOST_ROWS / self.site.live.rate_hz
            record = recorded.record(most_s)
        remark = f"other models and the analyses see its first {most_s / 3600:.1f} h; the commands take it whole"
        return replace(record, remarks=(remark,) * (self.end_s > most_s))

    def _play(self, record: Record, workers: "Workers", report: Report) -> None:
        with Recorded(self.path) as recorded:
            start_s = self._cursor_s - BEFORE_S
            self.history = history = recorded.new_history(self.journal, start_s, self._keep_s)
            while self._wait_for_room(history) and self._cursor_s < max(history.end_s, start_s) + 2 * BEFORE_S:
                self.end_s = recorded.end_s()
                recorded.fill(history, min(self.end_s, max(history.end_s, start_s, 0) + READ_S))
                if history.end_s >= self.end_s:
                    self._rest(history, FOLLOW_S)
