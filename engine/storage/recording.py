"""A recording: one SQLite file of packets, rows of numbers, events and saved state. `docs/live.md` has its tables.

It is written ahead of a log, so readers never hold the writer up. Every commit is then copied into the file itself.
"""

import json
import math
import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.lib.format import descr_to_dtype

from engine.errors import InputError
from engine.readings import Packet
from engine.samples import Array

FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"GAPW")
SUFFIX = ".sqlite"
ROWS_AT_ONCE = 2000  # blocks in one query: a long one would keep the log from being copied in

_SCHEMA = f"""
BEGIN;
CREATE TABLE IF NOT EXISTS packets (feed TEXT, sender TEXT, received_s REAL, data BLOB);
CREATE TABLE IF NOT EXISTS events (time_s REAL, kind TEXT, body TEXT);
CREATE TABLE IF NOT EXISTS layouts (id INTEGER PRIMARY KEY, fields TEXT UNIQUE);
CREATE TABLE IF NOT EXISTS blocks (kind TEXT, end_s REAL, layout INTEGER, data BLOB);
CREATE INDEX IF NOT EXISTS blocks_by_time ON blocks (kind, end_s);
CREATE TABLE IF NOT EXISTS states (name TEXT PRIMARY KEY, time_s REAL, data BLOB);
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""

StoredEvent = tuple[float, str, dict[str, Any]]  # time, kind, body


@dataclass
class Batch:
    """What one commit writes."""

    packets: list[Packet] = field(default_factory=list)
    events: list[StoredEvent] = field(default_factory=list)
    rows: dict[str, list[Array]] = field(default_factory=dict)  # by kind; structured, each with a "time"
    states: dict[str, tuple[float, bytes]] = field(default_factory=dict)


def _read_only(path: Path) -> sqlite3.Connection:
    address = re.sub("^file://(?!/)", "file:////", path.resolve().as_uri())  # SQLite's form of a Windows share
    return sqlite3.connect(f"{address}?mode=ro", uri=True, check_same_thread=False)


def is_recording(path: Path) -> bool:
    """By its name, or else as SQLite says. Opening it any other way would drop the locks of this process's writer."""
    with suppress(OSError, sqlite3.Error):
        if path.is_file():  # reading a pipe would use it up
            if path.suffix.lower() == SUFFIX:
                return True
            with closing(_read_only(path)) as database:
                return bool(database.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID)
    return False


class RecordingWriter:
    """For one thread. Raises `sqlite3.Error` or `OSError`, and then has written nothing of that batch."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._database = sqlite3.connect(path, timeout=1)
        try:
            self._database.executescript(_SCHEMA)
            self._database.executescript("PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 1;")
            self._database.execute("PRAGMA journal_size_limit = 4000000")
        except sqlite3.Error:
            self._database.close()
            raise

    def write(self, batch: Batch) -> None:
        with self._database as database:
            database.executemany("INSERT INTO packets VALUES (?, ?, ?, ?)", batch.packets)
            events = ((time_s, kind, json.dumps(body)) for time_s, kind, body in batch.events)
            database.executemany("INSERT INTO events VALUES (?, ?, ?)", events)
            for kind, parts in batch.rows.items():
                rows = np.concatenate(parts)
                layout = json.dumps(rows.dtype.descr)
                database.execute("INSERT OR IGNORE INTO layouts (fields) VALUES (?)", [layout])
                database.execute(
                    "INSERT INTO blocks SELECT ?, ?, id, ? FROM layouts WHERE fields = ?",
                    (kind, float(rows["time"][-1]), rows.tobytes(), layout),
                )
            states = ((name, *state) for name, state in batch.states.items())
            database.executemany("INSERT OR REPLACE INTO states VALUES (?, ?, ?)", states)

    def close(self) -> None:
        with suppress(sqlite3.Error):  # without a log it opens on read-only media too; a reader prevents the change
            self._database.executescript("PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE;")
        self._database.close()


class RecordingReader:
    """For one thread at a time. The file may be being written meanwhile."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._layouts: dict[int, np.dtype[np.void]] = {}
        with self.reading():
            self._database = _read_only(path)
        try:
            self._check_format()
        except InputError:
            self.close()
            raise

    def _check_format(self) -> None:
        owner, version = (self._ask(f"PRAGMA {name}")[0][0] for name in ("application_id", "user_version"))
        if owner != APPLICATION_ID:
            raise InputError(f"{self.path}: not a Gapwatch recording")
        if version > FORMAT_VERSION:
            raise InputError(f"{self.path}: format {version} needs a newer Gapwatch; this one reads {FORMAT_VERSION}")

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Whatever is wrong with the file's contents becomes one line."""
        try:
            yield
        except (sqlite3.Error, ValueError, TypeError, LookupError, RecursionError) as error:
            raise InputError(f"{self.path}: cannot read the recording: {str(error).splitlines()[0]}") from error

    def _ask(self, query: str, values: Sequence[Any] = ()) -> list[Any]:
        with self.reading():
            return self._database.execute(query, values).fetchall()

    def end_s(self) -> float:
        """The newest moment that it holds."""
        newest_block = "SELECT max(end_s) FROM blocks WHERE kind = 'samples'"
        newest_event = "SELECT max(time_s) FROM (SELECT time_s FROM events ORDER BY rowid DESC LIMIT 100)"
        with self.reading():
            return max(float(self._ask(query)[0][0] or 0) for query in (newest_block, newest_event))

    def events(self, skipped: int = 0, kind: str = "%") -> list[StoredEvent]:
        """In the order that they were written."""
        found = self._ask("SELECT * FROM events WHERE rowid > ? AND kind LIKE ? ORDER BY rowid", (skipped, kind))
        with self.reading():
            return [(float(time_s), kind, json.loads(body)) for time_s, kind, body in found]

    def rows(self, kind: str, dtype: np.dtype[np.void], after_s: float = -math.inf, until_s: float = math.inf) -> Array:
        """The rows in that time, field by field. A field that was not recorded is NaN, or zero if it cannot be."""
        parts, reached_s = [np.empty(0, dtype)], after_s
        query = "SELECT end_s, layout, data FROM blocks WHERE kind = ? AND end_s > ? ORDER BY end_s LIMIT ?"
        while reached_s < until_s and (blocks := self._ask(query, (kind, reached_s, self._wanted(until_s)))):
            with self.reading():
                for layout in dict.fromkeys(block[1] for block in blocks):
                    stored = b"".join(data for _, other, data in blocks if other == layout)
                    parts.append(_as(np.frombuffer(stored, self._layout(layout)), dtype))
            reached_s = blocks[-1][0]
        rows = np.concatenate(parts)
        return rows[(rows["time"] > after_s) & (rows["time"] <= until_s)]

    @staticmethod
    def _wanted(until_s: float) -> int:
        return ROWS_AT_ONCE if until_s == math.inf else ROWS_AT_ONCE // 10

    def _layout(self, number: int) -> np.dtype[np.void]:
        if number not in self._layouts:
            fields = json.loads(self._ask("SELECT fields FROM layouts WHERE id = ?", [number])[0][0])
            self._layouts[number] = descr_to_dtype([tuple(field) for field in fields])
        return self._layouts[number]

    def state(self, name: str) -> tuple[float, bytes] | None:
        return next(iter(self._ask("SELECT time_s, data FROM states WHERE name = ?", [name])), None)

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _as(stored: Array, dtype: np.dtype[np.void]) -> Array:
    rows = np.zeros(len(stored), dtype)
    for name in dtype.names or ():
        if name in (stored.dtype.names or ()):
            rows[name] = stored[name]
        elif dtype[name].base.kind == "f":
            rows[name] = np.nan
    return rows
