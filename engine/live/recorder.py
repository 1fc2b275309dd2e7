"""The thread that writes a recording. Nothing waits for the disk."""

import logging
import math
import sqlite3
import threading
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path

from engine.readings import Packet
from engine.recorded import Datum, Event, Heading, stored_event
from engine.samples import Array
from engine.site.operation import Setting
from engine.storage.recording import Batch, RecordingWriter, StoredEvent

log = logging.getLogger(__name__)

COMMIT_S, RETRY_S = 0.4, 5.0
HUNG_S, LAST_TRY_S = 10.0, 10.0
MOST_HELD_BYTES = 100_000_000  # while the disk fails: over an hour of a pair at 10 Hz
OVERHEAD_BYTES = 200  # of memory, for each packet or array
DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Recorder:
    """Any thread may add. What cannot be written is held and tried again; past the limit, packets and rows are dropped,
    but never an event. A damaged file is left as it is, and `another_path` names the one to go on in."""

    def __init__(self, path: Path, another_path: Callable[[], Path]) -> None:
        self.path, self._another_path = path, another_path
        self._error, self._writing_since = "", math.inf
        self._batch, self._batch_bytes, self._lock = Batch(), 0, threading.Lock()
        self._held: deque[tuple[Batch, int]] = deque()  # with their sizes
        self._essentials: dict[type, StoredEvent] = {}  # what a file must begin with
        self._writer: RecordingWriter | None = None
        self._finishing, self._closing = False, threading.Event()
        self._thread = threading.Thread(target=self._run, name="recorder", daemon=True)
        self._thread.start()

    @property
    def fault(self) -> str:
        cause = "the disk does not answer" if time.monotonic() > self._writing_since + HUNG_S else self._error
        return cause and f"{cause} ({self.path.parent})"

    def add_packets(self, packets: list[Packet]) -> None:
        with self._lock:
            if self._batch_bytes < MOST_HELD_BYTES:
                self._batch.packets += packets
                self._batch_bytes += sum(len(packet.data) + OVERHEAD_BYTES for packet in packets)

    def add_event(self, time_s: float, event: Event) -> None:
        stored = stored_event(time_s, event)
        with self._lock:
            self._batch.events.append(stored)
            if isinstance(event, Heading | Setting | Datum):
                self._essentials[type(event)] = stored

    def add_rows(self, **rows_by_kind: Array) -> None:
        with self._lock:
            for kind, rows in rows_by_kind.items():
                if len(rows) and self._batch_bytes < MOST_HELD_BYTES:
                    self._batch.rows.setdefault(kind, []).append(rows)
                    self._batch_bytes += rows.nbytes + OVERHEAD_BYTES

    def add_state(self, name: str, time_s: float, data: bytes) -> None:
        with self._lock:
            self._batch.states[name] = time_s, data

    def finish(self) -> None:
        """Nothing more will be added. It ends once all is written, however long that takes."""
        self._finishing = True

    @property
    def is_finished(self) -> bool:
        return not self._thread.is_alive()

    def close(self) -> None:
        """One last try."""
        self._closing.set()
        self._thread.join(LAST_TRY_S)
        if self.fault:
            log.error("The end of %s is lost: %s", self.path.name, self.fault)

    def _run(self) -> None:
        closing = finishing = False
        while not closing and not (finishing and not self._error):
            closing, finishing = self._closing.wait(RETRY_S if self._error else COMMIT_S), self._finishing
            with self._lock:
                self._held.append((self._batch, self._batch_bytes))
                self._batch, self._batch_bytes = Batch(), 0
            try:
                self._write_held()
                self._error = ""
            except (sqlite3.Error, OSError) as error:
                self._error = str(getattr(error, "strerror", None) or error)
                if getattr(error, "sqlite_errorcode", 0) & 0xFF in DAMAGED:
                    log.error("%s is damaged: %s", self.path, error)
                    self._begin_again(self._another_path())
                self._shed()
            self._writing_since = math.inf
        if self._writer is not None:
            self._writer.close()

    def _write_held(self) -> None:
        self._writing_since = time.monotonic()
        if self._writer is not None and not self.path.exists():  # moved or deleted: what it gets now would be lost
            self._begin_again(self.path)
        self._writer = self._writer or RecordingWriter(self.path)
        while self._held:
            self._writer.write(self._held[0][0])
            self._held.popleft()
            self._writing_since = time.monotonic()

    def _begin_again(self, path: Path) -> None:
        if self._writer is not None:
            self._writer.close()
        self._writer, self.path = None, path
        with self._lock:
            self._held.appendleft((Batch(events=list(self._essentials.values())), 0))

    def _shed(self) -> None:
        self._held[-1][0].states.clear()  # the model can learn again from the samples
        while len(self._held) > 1 and sum(size for _, size in self._held) > MOST_HELD_BYTES:
            dropped, _ = self._held.popleft()
            self._held[0][0].events[:0] = dropped.events
