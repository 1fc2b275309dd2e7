"""A live watch on one site: the feeds, the outputs, and the thread that takes one operation after another."""

import logging
import math
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING

from engine.catalogue import Phase
from engine.errors import InputError
from engine.garbage import pass_over_libraries
from engine.live.workstation import Archive, SiteLock
from engine.outputs.plant import PlantOutputs
from engine.readings import Packet
from engine.site.operation import Operation, Setting
from engine.site.reader import parse_site, read_site_text

if TYPE_CHECKING:
    from engine.feeds.listener import Link, Listener
    from engine.live.visit import Visit
    from engine.live.visits import Visits

log = logging.getLogger(__name__)

TICK_S = 0.05
PUBLISH_S = 0.1
STALL_S, RETELL_S = 2.5, 60.0
MOST_WAITING = 200_000  # packets: some minutes of the busiest site

Command = Callable[["Visits"], object]


def steady_clock() -> Callable[[], float]:
    """UTC as it was at this moment, and running on from there whatever is done to the computer's clock."""
    offset_s = time.time() - time.perf_counter()
    return lambda: offset_s + time.perf_counter()


class Session:
    """Starts at once, and carries on with the site's last operation. Its methods are for one other thread."""

    def __init__(
        self,
        site_path: Path | None,
        recordings: Path | None = None,
        carrier: str | None = None,
        phase: Phase | None = None,
        clock: Callable[[], float] | None = None,
    ) -> None:
        """Naming another `carrier` begins a new operation."""
        self.site_path, self.recordings, self.clock = site_path, recordings, clock or steady_clock()
        self.site_text = read_site_text(site_path)
        self.site = parse_site(self.site_text, str(site_path))
        suggested = Setting(self.site, Operation.suggested(self.site, carrier), self.site_text)
        self._lock = SiteLock(self.site.name)
        self.archive = Archive(self.site.name, recordings)
        self.notices: deque[str] = deque(maxlen=20)  # for the operator
        self.error = ""
        self._visits: Visits | None = None
        self._listener: Listener | None = None
        self._outputs = self._start_outputs()
        self._inbox: SimpleQueue[Packet | Command] = SimpleQueue()
        self._closing, self._restarting = threading.Event(), threading.Lock()
        self._stepped_at, self._published_s, self._told_at = math.inf, -math.inf, -math.inf
        arguments = suggested, carrier is not None, phase
        self._thread = threading.Thread(target=self._run, args=arguments, name="live", daemon=True)
        self._thread.start()

    @property
    def visit(self) -> "Visit | None":
        return None if self._visits is None else self._visits.current

    @property
    def stalled(self) -> bool:
        return bool(self.error) or time.monotonic() > self._stepped_at + STALL_S

    def links(self) -> Mapping[str, "Link"]:
        return {} if self._listener is None else self._listener.links()

    def deliver(self, packet: Packet) -> None:
        if self._inbox.qsize() < MOST_WAITING:
            self._inbox.put(packet)

    def amend(self, **changes: object) -> None:
        """The operation's phase, drafts, alignment …"""
        self._inbox.put(lambda visits: visits.amend(self.clock(), changes))

    def begin(self, operation: Operation) -> None:
        """A new operation, in a new recording."""
        self._inbox.put(lambda visits: visits.begin(self.clock(), operation))

    def remark(self, text: str) -> None:
        """For the journal."""
        self._inbox.put(lambda visits: visits.current.remark(self.clock(), text))

    def change_site(self, text: str, path: Path | None) -> None:
        before, site = self.site, parse_site(text, str(path))
        if site.name != before.name:
            raise InputError(f"the live watch stays on {before.name}; stop it, and start one on {site.name}")
        with self._restarting:
            self.site, self.site_text, self.site_path = site, text, path
            self._inbox.put(lambda visits: visits.change_site(self.clock(), site, text))
            if site.feeds != before.feeds and self._listener is not None:
                self._listener.close()
                self._listen()
            if site.outputs != before.outputs:
                self._outputs.close()
                self._outputs = self._start_outputs()

    def close(self) -> None:
        self._closing.set()
        self._thread.join()
        self._listener = None  # it holds this session: a cycle would keep the history for good
        self._outputs.close()
        self._lock.release()

    def _start_outputs(self) -> PlantOutputs:
        return PlantOutputs(self.site.outputs, self.site_path.parent if self.site_path else None)

    def _listen(self) -> None:
        from engine.feeds.listener import Listener

        self._listener = Listener(self.site.feeds, self.deliver, self.clock)

    def _run(self, suggested: Setting, carrier_named: bool, phase: Phase | None) -> None:
        try:
            # Imported here, so that the window is up before scipy is.
            from engine.forecast.workers import Workers
            from engine.live.visit import Station
            from engine.live.visits import Visits

            with Workers(waited_for=False) as workers:
                visits = Visits(suggested, Station(self.archive, workers, self.clock), self.notices.append)
                try:
                    visits.open(carrier_named, phase)
                    with self._restarting:
                        self._listen()
                    self._visits, self._stepped_at = visits, time.monotonic()
                    while not self._closing.is_set():
                        self._step(visits)
                finally:
                    if self._listener is not None:
                        self._listener.close()
                    visits.close()
        except Exception as error:
            log.exception("The live watch failed")
            self.error = f"The live watch has stopped: {type(error).__name__}: {error}"

    @contextmanager
    def _guarded(self, what: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.notices.append(f"{what} was refused: {error}")
        except Exception as error:
            if time.monotonic() > self._told_at + RETELL_S:
                self._told_at = time.monotonic()
                log.exception("%s failed", what)
                self.notices.append(f"{what} failed unexpectedly: {type(error).__name__}: {error}")

    def _step(self, visits: "Visits") -> None:
        work = []
        with suppress(Empty):
            work.append(self._inbox.get(timeout=TICK_S))
        work += [self._inbox.get() for _ in range(self._inbox.qsize())]
        clock_s, shown = self.clock(), visits.current.shown
        with self._guarded("The watch"):  # if it keeps failing, it shows as stalled
            visits.step([item for item in work if isinstance(item, Packet)], clock_s, self._outputs.faults())
            self._stepped_at = time.monotonic()
            due = clock_s >= self._published_s + PUBLISH_S or shown != visits.current.shown
            if due and (self.site.outputs.modbus or self.site.outputs.opcua) and visits.current.history.end_s >= 0:
                self._published_s = clock_s
                self._outputs.publish(visits.plant_values())
        for command in work:
            if not isinstance(command, Packet):
                with self._guarded("The change"):
                    command(visits)
        pass_over_libraries()
