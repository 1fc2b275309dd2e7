"""Where fits run: a thread for linear algebra, a spawned process for torch."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, Self

from threadpoolctl import threadpool_limits

from engine.state import Arrays, Stateful

FIT_TIMEOUT_S = 180.0


class Workers:
    """Owns the fitting thread and the training process. `close` may be called from any thread."""

    def __init__(self) -> None:
        threadpool_limits(1, "blas")  # the same sums on any machine, and a core left for the screen
        self._thread = ThreadPoolExecutor(1, "fit")
        self._process: ProcessPoolExecutor | None = None
        self._process_id = multiprocessing.get_context("spawn").RawValue("q", 0)
        self._lock = threading.Lock()
        self._closed = False

    def in_thread(self, job: Callable[..., Arrays], *arguments: Any) -> Future[Arrays]:
        return self._thread.submit(job, *arguments)

    def in_process(self, job: Callable[..., Arrays], *arguments: Any) -> Future[Arrays]:
        """Start the process if there is none, or if the last one died."""
        with self._lock:
            if self._closed:
                raise RuntimeError("the workers are closed")
            if self._process is not None:
                with suppress(BrokenExecutor):
                    return self._process.submit(job, *arguments)
            self._process_id.value = 0
            self._process = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _enter, (self._process_id,))
            return self._process.submit(job, *arguments)

    def close(self) -> None:
        with self._lock:
            self._closed = True
        if self._process is not None:
            for child in multiprocessing.active_children():
                if child.pid == self._process_id.value:
                    child.terminate()  # nobody will read the fit that it is working on
            self._process.shutdown(cancel_futures=True)
        self._thread.shutdown(cancel_futures=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _enter(process_id: Any) -> None:
    """Runs first in the training process: it leaves Ctrl+C to its parent, and does not outlive it."""
    process_id.value = os.getpid()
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
        """The fit if it is due, waiting for it if need be. Empty otherwise, and if it failed."""
        if now_s < self._due_s:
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
            self.fault = f"{type(error).__name__}: {error}".splitlines()[0]

    def state(self) -> Arrays:
        self._wait()
        return super().state()
