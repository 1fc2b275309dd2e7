"""Where fits run: a thread for linear algebra, a spawned process for torch."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any, Self
from weakref import WeakSet

from threadpoolctl import threadpool_limits

from engine.errors import InputError
from engine.forecast.progress import CancelledWork, Progress, Report
from engine.state import Arrays, Stateful

FIT_TIMEOUT_S = 180.0
POLL_S = 0.05
UNWANTED = -1  # in place of the process's id: it was closed before it had started


@dataclass(frozen=True)
class _Line:
    """The training process's line to its parent."""

    progress: Connection  # takes (job number, Progress)
    wanted: Any  # the shared number of the job that is still waited for


_line: _Line  # set in the training process only
_not_waited_for: WeakSet[Future[Arrays]] = WeakSet()


class Workers:
    """Owns the fitting thread and the training process. `close` may be called from any thread."""

    def __init__(self, waited_for: bool = True) -> None:
        """Live, fits are not `waited_for`: a model goes on with its old fit until the new one is there."""
        self._waited_for = waited_for
        self._running: set[Future[Arrays]] = set()
        threadpool_limits(1, "blas")  # the same sums on any machine, and a core left for the screen
        self._thread = ThreadPoolExecutor(1, "fit")
        self._process: ProcessPoolExecutor | None = None
        self._process_id = multiprocessing.get_context("spawn").RawValue("q", 0)
        self._progress, sender = multiprocessing.Pipe(duplex=False)
        self._line, self._jobs = _Line(sender, multiprocessing.get_context("spawn").RawValue("q", 0)), 0
        self._lock = threading.Lock()
        self._closed = False

    def in_thread(self, job: Callable[..., Arrays], *arguments: Any) -> Future[Arrays]:
        return self._note(self._thread.submit(job, *arguments))

    @property
    def idle(self) -> bool:
        return not self._running

    def _note(self, future: Future[Arrays]) -> Future[Arrays]:
        self._running.add(future)
        future.add_done_callback(self._running.discard)
        if not self._waited_for:
            _not_waited_for.add(future)
        return future

    def in_process(self, job: Callable[..., Arrays], *arguments: Any) -> Future[Arrays]:
        """Start the process if there is none, or if the last one died."""
        with self._lock:
            self.check_open()
            if self._process is not None:
                with suppress(BrokenExecutor):
                    return self._note(self._process.submit(job, *arguments))
            self._process_id.value = 0
            context = multiprocessing.get_context("spawn")
            self._process = ProcessPoolExecutor(1, context, _enter, (self._process_id, self._line))
            return self._note(self._process.submit(job, *arguments))

    def run(self, job: Callable[..., Arrays], *arguments: Any, report: Report) -> Arrays:
        """Wait for `job(*arguments, report)` in the process. One thread at a time may call this.

        The job's progress is handed to `report` here, and repeated while it is silent. If `report` raises, the job is
        stopped when it next reports.
        """
        number = self._jobs = self._line.wanted.value = self._jobs + 1
        latest = Progress("Starting the training process", 0.0)
        try:
            future, done = self.in_process(_reporting, number, job, *arguments), False
            while not done:
                report(latest)
                done = not wait([future], POLL_S).not_done or future.cancelled()
                self.check_open()
                while self._progress.poll():
                    sent_by, progress = self._progress.recv()
                    if sent_by == number:
                        report(progress)
                        latest = Progress(progress.stage, progress.fraction)
        finally:
            self._line.wanted.value = 0
        try:
            return future.result()
        except BrokenExecutor as error:
            raise InputError("training failed: its process stopped, perhaps for lack of memory") from error
        except (ImportError, OSError, ArithmeticError, MemoryError) as error:
            raise InputError(f"training failed: {_one_line(error)}") from error

    def check_open(self) -> None:
        """Long work calls this now and then, so that `close` ends it."""
        if self._closed:
            raise CancelledWork("the workers are closed")

    def close(self) -> None:
        with self._lock:  # held to the end: two threads may close at once
            self._closed, self._line.wanted.value = True, 0
            process_id, self._process_id.value = self._process_id.value, UNWANTED
            if self._process is not None:
                for child in multiprocessing.active_children():
                    if child.pid == process_id:
                        child.terminate()  # nobody will read the fit that it is working on
                self._process.shutdown(cancel_futures=True)
            self._thread.shutdown(cancel_futures=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _reporting(number: int, job: Callable[..., Arrays], *arguments: Any) -> Arrays:
    """Runs in the training process. It passes on every epoch, and other progress only now and then."""
    sent = time.monotonic()

    def report(progress: Progress) -> None:
        nonlocal sent
        if _line.wanted.value != number:
            raise CancelledWork("nobody waits for this fit")
        if progress.epoch is not None or time.monotonic() > sent + 2 * POLL_S:
            _line.progress.send((number, progress))
            sent = time.monotonic()

    report(Progress("Starting the training process", 0.0))
    return job(*arguments, report)


def _one_line(error: Exception) -> str:
    return f"{type(error).__name__}: {error}".splitlines()[0]


def _enter(process_id: Any, line: _Line) -> None:
    """Runs first in the training process."""
    global _line
    if process_id.value == UNWANTED:
        os._exit(0)
    _line, process_id.value = line, os.getpid()
    serve_parent()


def serve_parent() -> None:
    """In a spawned process: leave Ctrl+C to its parent, and do not outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def follow_parent() -> None:
        parent = multiprocessing.parent_process()
        if parent is not None:
            parent.join()
            os._exit(0)

    threading.Thread(target=follow_parent, daemon=True).start()


class Deferred(Stateful):
    """A fit that is asked for at one moment of data time and takes effect at a later one, however long it took."""

    STATE = ("_due_s", "_result", "fault")

    def __init__(self) -> None:
        self._due_s = float("inf")
        self._future: Future[Arrays] | None = None
        self._result: Arrays = {}
        self.fault = ""  # why the last fit failed

    @property
    def busy(self) -> bool:
        return self._due_s != float("inf")

    def start(self, future: Future[Arrays], due_s: float) -> None:
        self._future, self._due_s = future, due_s

    def collect(self, now_s: float) -> Arrays:
        """The fit if it is due; except live, it is waited for. Empty otherwise, and if it failed."""
        future = self._future
        if now_s < self._due_s or (future is not None and future in _not_waited_for and not future.done()):
            return {}
        self._wait()
        result, self._result, self._due_s = self._result, {}, float("inf")
        return result

    def _wait(self) -> None:
        future, self._future = self._future, None
        if future is None:
            return
        try:
            self._result, self.fault = future.result(FIT_TIMEOUT_S), ""
        except BrokenExecutor:
            self.fault = "the training process stopped"
        except Exception as error:  # torch fails to load with OSError as well as ImportError
            self.fault = _one_line(error)

    def state(self) -> Arrays:
        self._wait()
        return super().state()
