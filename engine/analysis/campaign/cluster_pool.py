"""Calls on a Dask cluster. All that a call needs travels with it, so the workers need none of our files."""

import logging
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from uuid import uuid4

from engine.analysis.campaign.calls import Call, Done, Fault, News, perform
from engine.analysis.campaign.store import code_version
from engine.errors import InputError
from engine.forecast.progress import CancelledWork, Progress
from engine.forecast.workers import POLL_S

CONNECT_S = 10.0
CHECK_S = 1.0  # how often we count the workers, and a job asks whether it is still wanted
DESERTED_S = 120.0  # a cluster may be without workers for so long


class ClusterPool:
    def __init__(self, address: str, most_jobs: int | None, notes: list[str]) -> None:
        """Each worker that is lost is added to `notes`."""
        try:
            import distributed
        except ImportError as error:
            raise InputError("--scheduler needs Dask, which only `pip install 'gapwatch[cluster]'` brings") from error
        self._address, self._most_jobs, self._run = address, most_jobs, f"gapwatch-{uuid4().hex}"
        self._futures: dict[int, Any] = {}
        self._threads: dict[str, int] = {}  # by worker
        self._notes, self._counted, self._manned = notes, -CHECK_S, time.monotonic()
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # what matters is told in one line
        try:
            self._client: Any = distributed.Client(address, timeout=CONNECT_S, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise InputError(f"{address}: no Dask scheduler answers there: {error}".splitlines()[0]) from error

    @property
    def has_room(self) -> bool:
        return len(self._futures) < (self._most_jobs or sum(self._threads.values()) + 1)

    def submit(self, ticket: int, call: Call) -> None:
        with self._connection(), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")  # data that is scattered dies with its worker
            self._futures[ticket] = self._client.submit(
                _perform, call, code_version(), self._run, key=f"gapwatch-{uuid4().hex}"
            )

    def poll(self) -> list[tuple[int, News]]:
        time.sleep(POLL_S)
        self._count_workers()
        finished = [ticket for ticket, future in self._futures.items() if future.status not in ("pending", "lost")]
        return [(ticket, _outcome(self._futures.pop(ticket))) for ticket in finished]

    def _count_workers(self) -> None:
        now = time.monotonic()
        if now > self._counted + CHECK_S:
            with self._connection():
                before, self._threads, self._counted = self._threads, self._client.nthreads(), now
            self._notes += [f"the cluster lost its worker {name}" for name in before if name not in self._threads]
            if self._threads:
                self._manned = now
            elif now > self._manned + DESERTED_S:
                raise InputError(f"{self._address}: the cluster has had no worker for {DESERTED_S:.0f} s")

    @contextmanager
    def _connection(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # Dask has no one kind for it
            raise InputError(f"{self._address}: the scheduler was lost; run the command again to resume") from error

    def close(self) -> None:
        from distributed import Event

        with suppress(Exception):  # the scheduler may be gone
            if self._futures and self._client.status == "running":
                Event(self._run, self._client).set()  # type: ignore[no-untyped-call]
            self._client.close(CONNECT_S)


def _outcome(future: Any) -> Done | Fault:
    from distributed import KilledWorker

    try:
        return future.result()
    except KilledWorker:
        return Fault("each worker that took it stopped, perhaps for lack of memory")
    except Exception as error:
        return Fault(f"the cluster failed to run it: {type(error).__name__}: {error}".splitlines()[0], died=True)


def _perform(call: Call, wanted_version: str, run: str) -> Done | Fault:
    """Runs on a worker."""
    from distributed import Event

    if code_version() != wanted_version:
        return Fault(f"a worker has Gapwatch {code_version()}, and this is {wanted_version}; install the same on all")
    asked = time.monotonic()

    def report(_: Progress) -> None:
        nonlocal asked
        if time.monotonic() > asked + CHECK_S:
            asked, stopped = time.monotonic(), False
            with suppress(Exception):  # a job does not fail because it could not ask
                stopped = Event(run).is_set()  # type: ignore[no-untyped-call]
            if stopped:
                raise CancelledWork("the campaign was stopped")

    return perform(call, report)
