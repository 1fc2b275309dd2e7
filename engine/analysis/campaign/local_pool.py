"""Calls on this machine's cores. Each process has a pipe of its own, so that one's death costs no other its work."""

import multiprocessing
import os
import signal
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess

from engine.analysis.campaign.calls import Call, Fault, News, perform
from engine.forecast.progress import Progress
from engine.forecast.workers import POLL_S, serve_parent
from engine.garbage import collect_seldom

MOST_PROCESSES = 60  # Windows waits on no more


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass
class _Lane:
    process: BaseProcess
    ticket: int | None = None


class LocalPool:
    """Processes are started as they are needed."""

    def __init__(self, size: int | None = None) -> None:
        self._size = min(size or usable_cores(), MOST_PROCESSES)
        self._lanes: dict[Connection, _Lane] = {}
        self._unsent: dict[Connection, Call] = {}  # until its process is up: a long send would wait for that

    @property
    def has_room(self) -> bool:
        return sum(lane.ticket is not None for lane in self._lanes.values()) < self._size

    def submit(self, ticket: int, call: Call) -> None:
        pipe = next((pipe for pipe, lane in self._lanes.items() if lane.ticket is None), None)
        if pipe is None:
            pipe = self._start()
            self._unsent[pipe] = call
        else:
            _send(pipe, call)
        self._lanes[pipe].ticket = ticket

    def _start(self) -> Connection:
        ours, theirs = multiprocessing.Pipe()
        process = multiprocessing.get_context("spawn").Process(target=_serve, args=(theirs,), name="campaign")
        with theirs, _ctrl_c_held():
            process.start()
            self._lanes[ours] = _Lane(process)
        return ours

    def poll(self) -> list[tuple[int, News]]:
        heard = []
        ready = wait(list(self._lanes), POLL_S)
        for pipe, lane in [(pipe, lane) for pipe, lane in self._lanes.items() if pipe in ready]:
            try:
                news = pipe.recv()
            except (EOFError, OSError):
                news = Fault(f"its process stopped ({self._end(pipe)}), perhaps for lack of memory", died=True)
            if news is None:
                _send(pipe, self._unsent.pop(pipe))
            elif lane.ticket is not None:
                heard.append((lane.ticket, news))
                lane.ticket = lane.ticket if isinstance(news, Progress) else None
        return heard

    def _end(self, pipe: Connection) -> str:
        process = self._lanes.pop(pipe).process
        self._unsent.pop(pipe, None)
        process.kill()
        process.join()
        pipe.close()
        code = process.exitcode or 0
        return f"exit code {code}" if code >= 0 else signal.strsignal(-code) or f"signal {-code}"

    def close(self) -> None:
        for pipe in list(self._lanes):
            self._end(pipe)


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """A process that starts meanwhile inherits this, and so prints no traceback for a Ctrl+C while it loads."""
    with ExitStack() as stack:
        if hasattr(signal, "pthread_sigmask"):
            resource_tracker.ensure_running()  # its own start would lift the hold
            held = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, held)
        yield


def _send(pipe: Connection, message: object) -> None:
    with suppress(OSError):  # the other end is gone, which reading will show
        pipe.send(message)


def _serve(pipe: Connection) -> None:
    """Runs in each process."""
    serve_parent()
    collect_seldom()
    sent = time.monotonic()

    def report(progress: Progress) -> None:
        nonlocal sent
        if progress.epoch is not None or time.monotonic() > sent + 4 * POLL_S:
            _send(pipe, progress)
            sent = time.monotonic()

    _send(pipe, None)
    with suppress(EOFError, OSError):
        while True:
            _send(pipe, perform(pipe.recv(), report))
