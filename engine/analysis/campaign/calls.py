"""What a pool of workers takes and gives, and how a call runs in one of them."""

import logging
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any, Protocol

from engine.errors import InputError
from engine.forecast.progress import CancelledWork, Progress, Report
from engine.forecast.workers import Workers
from engine.state import Arrays

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Call:
    """`function(*arguments, workers, report)`. Both can be pickled."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]


@dataclass(frozen=True)
class Done:
    value: Any


@dataclass(frozen=True)
class Fault:
    cause: str
    died: bool = False  # the worker did, so the call itself may be sound


News = Progress | Done | Fault


class Pool(Protocol):
    """Used from one thread."""

    @property
    def has_room(self) -> bool: ...

    def submit(self, ticket: int, call: Call) -> None: ...

    def poll(self) -> list[tuple[int, News]]:
        """Waits a moment at most."""


class WorkersInPlace(Workers):
    """A job has a process of its own already, so its networks train there. On a cluster it may start no other."""

    def in_process(self, job: Callable[..., Arrays], *arguments: Any) -> Future[Arrays]:
        return self.in_thread(job, *arguments)

    def run(self, job: Callable[..., Arrays], *arguments: Any, report: Report) -> Arrays:
        return job(*arguments, report)


def perform(call: Call, report: Report) -> Done | Fault:
    try:
        with WorkersInPlace() as workers:
            return Done(call.function(*call.arguments, workers, report))
    except InputError as error:
        return Fault(str(error))
    except CancelledWork:
        raise
    except Exception as error:
        log.debug("A job failed", exc_info=True)
        return Fault(f"it failed unexpectedly: {type(error).__name__}: {error}".splitlines()[0])
