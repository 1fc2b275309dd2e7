"""The feed's thread, and the workers, around one pipeline."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from engine.forecast.models import HYBRID, make_forecaster, seen_until_s
from engine.forecast.progress import Report
from engine.history import KEEP_S, History
from engine.job import Job
from engine.records.record import Record
from engine.site import Site

if TYPE_CHECKING:
    from engine.forecast.workers import Workers

CHUNK_S = 64.0
LEAD_SHARE = 0.7  # of the history that may lie ahead of the cursor


class Runner(Job[None]):
    """Opens a record and runs the engine over it, ahead of a cursor, until it is cancelled."""

    def __init__(
        self, open_record: Callable[[], Record], site: Site, model: str = HYBRID, keep_s: float = KEEP_S
    ) -> None:
        self.site, self.model = site, model
        self.record: Record | None = None
        self.history: History | None = None
        self.seen_until_s = 0.0  # a saved model may have been trained on this very record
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
        self.record = record
        while not self.cancelled:
            self._play(record, workers, report)

    def _play(self, record: Record, workers: "Workers", report: Report) -> None:
        """From the first sample, until cancelled or until the cursor goes back beyond what the history holds."""
        # Imported here, on the feed's thread, so that the window is up before scipy is.
        from engine.feeds.replay import replay
        from engine.pipeline import Pipeline

        forecaster = make_forecaster(self.model, self.site, record, workers, report=report)
        self.seen_until_s = seen_until_s(self.model, record)
        pipeline = Pipeline(self.site, record.samples.channels, forecaster)
        self.history = history = History(pipeline.channels, forecaster.channels, record.period_s(), self._keep_s)

        def is_over() -> bool:
            return self.cancelled or self._cursor_s < history.start_s

        def has_room() -> bool:
            return history.end_s < self._cursor_s + LEAD_SHARE * history.sure_span_s

        for samples in replay(record, CHUNK_S):
            with self._wake:
                self._wake.wait_for(lambda: is_over() or has_room())
            if is_over():
                return
            history.add(pipeline.push(samples))
        with self._wake:
            self._wake.wait_for(is_over)
