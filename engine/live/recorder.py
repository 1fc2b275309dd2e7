"""The thread that writes a recording. Nothing waits for the disk."""

import sqlite3
import threading
from collections import deque
from pathlib import Path

from engine.readings import Packet
from engine.recorded import Datum, Event, Heading, stored_event
from engine.samples import Array
from engine.site.operation import Setting
from engine.storage.recording import Batch, RecordingWriter, StoredEvent

COMMIT_S, RETRY_S = 0.4, 5.0
MOST_HELD_BYTES = 100_000_000  # while the disk fails: over an hour and a half of a pair at 10 Hz
PACKET_OVERHEAD = 200  # bytes of memory


class Recorder:
    """Any thread may add. What cannot be written is held and tried again; past the limit, the oldest of it is dropped,
    but never an event."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.fault = ""
        self._batch, self._lock = Batch(), threading.Lock()
        self._held: deque[tuple[Batch, int]] = deque()  # with their sizes
        self._essentials: dict[type, StoredEvent] = {}  # what a file must begin with
        self._writer: RecordingWriter | None = None
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="recorder", daemon=True)
        self._thread.start()

    def add_packets(self, packets: list[Packet]) -> None:
        with self._lock:
            self._batch.packets += packets

    def add_event(self, time_s: float, event: Event) -> None:
        stored = stored_event(time_s, event)
        with self._lock:
            self._batch.events.append(stored)
            if isinstance(event, Heading | Setting | Datum):
                self._essentials[type(event)] = stored

    def add_rows(self, **rows_by_kind: Array) -> None:
        with self._lock:
            for kind, rows in rows_by_kind.items():
                if len(rows):
                    self._batch.rows.setdefault(kind, []).append(rows)

    def add_state(self, name: str, time_s: float, data: bytes) -> None:
        with self._lock:
            self._batch.states[name] = time_s, data

    def close(self) -> None:
        self._closing.set()
        self._thread.join()

    def _run(self) -> None:
        closing = False
        while not closing:
            closing = self._closing.wait(RETRY_S if self.fault else COMMIT_S)
            with self._lock:
                batch, self._batch = self._batch, Batch()
            self._held.append((batch, _size(batch)))
            try:
                self._write_held()
                self.fault = ""
            except (sqlite3.Error, OSError) as error:
                self.fault = f"{getattr(error, 'strerror', None) or error} ({self.path.parent})"
                self._shed()
        if self._writer is not None:
            self._writer.close()

    def _write_held(self) -> None:
        if self._writer is not None and not self.path.exists():  # moved or deleted: what it gets now would be lost
            self._writer.close()
            self._writer = None
            with self._lock:
                self._held.appendleft((Batch(events=list(self._essentials.values())), 0))
        self._writer = self._writer or RecordingWriter(self.path)
        while self._held:
            self._writer.write(self._held[0][0])
            self._held.popleft()

    def _shed(self) -> None:
        newest, _ = self._held[-1]
        newest.states.clear()  # the model can learn again from the samples
        self._held[-1] = newest, _size(newest)
        while len(self._held) > 1 and sum(size for _, size in self._held) > MOST_HELD_BYTES:
            dropped, _ = self._held.popleft()
            self._held[0][0].events[:0] = dropped.events


def _size(batch: Batch) -> int:
    rows = sum(part.nbytes + PACKET_OVERHEAD for parts in batch.rows.values() for part in parts)
    return rows + sum(len(packet.data) + PACKET_OVERHEAD for packet in batch.packets)
