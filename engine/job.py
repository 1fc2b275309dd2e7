"""Long work on a thread of its own, with its own training process."""

import logging
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Generic, TypeVar

from engine.errors import InputError
from engine.forecast.progress import CancelledWork, Progress, Report

if TYPE_CHECKING:
    from engine.forecast.workers import Workers

log = logging.getLogger(__name__)
T = TypeVar("T")


class Job(Generic[T]):
    """Starts at once. Its attributes are set by its thread and may be read from any; only `join` blocks."""

    def __init__(self, work: Callable[["Workers", Report], T]) -> None:
        self.progress = Progress("Starting", 0.0)
        self.epochs: list[Progress] = []
        self.result: T | None = None
        self.error = ""
        self.failure: InputError | None = None
        self.cancelled = False
        self._workers: Workers | None = None
        self._threads = [threading.Thread(target=self._run, args=(work,), name="job", daemon=True)]
        self._threads[0].start()

    @property
    def is_alive(self) -> bool:
        return any(thread.is_alive() for thread in self._threads)

    def cancel(self) -> None:
        self.cancelled = True
        if self._workers is not None:  # the work may be waiting for a fit
            self._threads.append(threading.Thread(target=self._workers.close, name="close"))
            self._threads[-1].start()

    def join(self, timeout_s: float | None = None) -> None:
        for thread in self._threads:
            thread.join(timeout_s)

    def _report(self, progress: Progress) -> None:
        if self.cancelled:
            raise CancelledWork
        self.progress = progress
        if progress.epoch is not None:
            self.epochs.append(progress)

    def _run(self, work: Callable[["Workers", Report], T]) -> None:
        try:
            from engine.forecast.workers import Workers

            with Workers() as self._workers:
                self.result = work(self._workers, self._report)
        except InputError as error:
            self.failure, self.error = error, str(error)
        except Exception as error:
            if not self.cancelled:
                log.exception("A job failed")
                self.error = f"it failed unexpectedly: {type(error).__name__}: {error}"
