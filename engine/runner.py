"""The feed's thread, and the workers, around one pipeline."""

import logging
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from engine.errors import InputError
from engine.history import KEEP_S, History
from engine.records.record import Record
from engine.site import Site

if TYPE_CHECKING:
    from engine.forecast.workers import Workers

log = logging.getLogger(__name__)

CHUNK_S = 64.0
LEAD_SHARE = 0.7  # of the history that may lie ahead of the cursor


class Runner:
    """Opens a record and runs the engine over it, ahead of a cursor. No method but `join` blocks its caller.

    `record`, `history` and `error` are set by the feed's thread, and may be read from any.
    """

    def __init__(
        self, open_record: Callable[[], Record], site: Site, model: str = "hybrid", keep_s: float = KEEP_S
    ) -> None:
        self.site, self.model = site, model
        self.record: Record | None = None
        self.history: History | None = None
        self.error = ""
        self._keep_s = keep_s
        self._cursor_s = 0.0
        self._stopping = False
        self._workers: Workers | None = None
        self._wake = threading.Condition()
        self._threads = [threading.Thread(target=self._run, args=(open_record,), name="feed", daemon=True)]
        self._threads[0].start()

    def follow(self, cursor_s: float) -> None:
        with self._wake:
            self._cursor_s = cursor_s
            self._wake.notify()

    def stop(self) -> None:
        with self._wake:
            self._stopping = True
            self._wake.notify()
        if self._workers is not None:  # the feed may be waiting for a fit
            self._threads.append(threading.Thread(target=self._workers.close, name="close"))
            self._threads[-1].start()

    @property
    def is_alive(self) -> bool:
        return any(thread.is_alive() for thread in self._threads)

    def join(self, timeout_s: float | None = None) -> None:
        for thread in self._threads:
            thread.join(timeout_s)

    def _run(self, open_record: Callable[[], Record]) -> None:
        try:
            record = open_record()
            record.period_s()
            self.record = record
            while not self._stopping:
                self._play(record)
        except InputError as error:
            self.error = str(error)
        except Exception as error:
            if not self._stopping:
                log.exception("The engine stopped")
                self.error = f"the engine stopped: {type(error).__name__}: {error}"

    def _play(self, record: Record) -> None:
        """From the first sample, until stopped or until the cursor goes back beyond what the history holds."""
        # Imported here, on the feed's thread, so that the window is up before scipy is.
        from engine.feeds.replay import replay
        from engine.forecast.models import make_forecaster
        from engine.forecast.workers import Workers
        from engine.pipeline import Pipeline

        with Workers() as self._workers:
            forecaster = make_forecaster(self.model, self.site, record, self._workers)
            pipeline = Pipeline(self.site, record.samples.channels, forecaster)
            self.history = history = History(pipeline.channels, forecaster.channels, record.period_s(), self._keep_s)

            def is_over() -> bool:
                return self._stopping or self._cursor_s < history.start_s

            for samples in replay(record, CHUNK_S):
                with self._wake:
                    self._wake.wait_for(
                        lambda: is_over() or history.end_s < self._cursor_s + LEAD_SHARE * history.sure_span_s
                    )
                if is_over():
                    return
                history.add(pipeline.push(samples))
        with self._wake:
            self._wake.wait_for(is_over)
