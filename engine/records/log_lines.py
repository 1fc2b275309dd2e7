"""The files of a timestamped log, as entries in order of arrival."""

import gzip
import io
import re
import struct
import zlib
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, NamedTuple, cast

from engine.errors import InputError
from engine.telegrams import kmb
from engine.telegrams.framing import LONGEST_LINE
from engine.telegrams.mark import MARK

OPENING = 16_384  # bytes, by which a log is known
MOST_FILES = 1000
BACKWARDS_S = 2.0  # a stamp may be this much before the last, as when several threads write one log

_ISO = rb"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)?"
_LINE = re.compile(rb"(?:\xef\xbb\xbf)?(?:([^$]{1,320}?)[ \t,]+)??(?:(%s)|(\d{9,10}(?:\.\d+)?))" % _ISO
                   + rb"(?:[ \t,]*(?=[$!:\\])|[ \t])(.*)")  # fmt: skip
_TELEGRAM = re.compile(rb"(\\.*\\)?\$\w{4,10},|:[0-9A-Fa-f]{6} ")


class Entry(NamedTuple):
    received_s: float
    name: str  # of the instrument, if the line gives one
    data: bytes  # a line without its end, or a binary record
    is_binary: bool = False


def _open(path: Path) -> IO[bytes]:
    return cast(IO[bytes], gzip.open(path)) if path.suffix.lower() == ".gz" else path.open("rb")


def _opening(path: Path) -> bytes:
    try:
        with _open(path) as file:
            return file.read(OPENING)
    except (OSError, EOFError, zlib.error):
        return b""


def _is_binary(opening: bytes) -> bool:
    return kmb.START in opening[: kmb.USUAL_SIZE + len(MARK)] and b"\0" in opening


def is_log_file(path: Path, any_payload: bool = False) -> bool:
    """Most of its opening lines have a stamp, and some a telegram or a name. A table has a header instead."""
    opening = _opening(path)
    if _is_binary(opening):
        return True
    lines = list(islice(filter(bytes.strip, opening.splitlines()), 50))
    stamped = list(filter(None, map(_LINE.match, lines)))
    if 2 * len(stamped) < len(lines) or b"time_s" in opening.lower():
        return False
    return any(any_payload or _TELEGRAM.match(line[4]) or (line[1] and line[2]) for line in stamped)


def log_files(folder: Path) -> list[Path]:
    files = sorted(islice(filter(Path.is_file, folder.iterdir()), MOST_FILES + 1))
    if len(files) > MOST_FILES:
        raise InputError(f"{folder}: a folder of logs may hold at most {MOST_FILES:,} files")
    return [path for path in files if is_log_file(path, any_payload=True)]


def entries(path: Path, rejected: Counter[str]) -> Iterator[Entry]:
    try:
        with _open(path) as file:
            yield from _records(file) if _is_binary(_opening(path)) else _lines(file, path, rejected)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{path}: not a whole gzip file: {error}") from error
    except OSError as error:
        raise InputError(f"{path}: cannot read the file: {error.strerror}") from error


def _lines(file: IO[bytes], path: Path, rejected: Counter[str]) -> Iterator[Entry]:
    newest_s = 0.0
    text = io.TextIOWrapper(file, "latin-1")  # for its line ends; the bytes stay as they are
    for number, line in enumerate(iter(partial(text.readline, 2 * LONGEST_LINE), ""), 1):
        match = _LINE.match(line.encode("latin-1").strip())
        stamp_s = match and _seconds(match[2], match[3])
        if not match or not stamp_s:
            rejected["no time stamp"] += bool(line.strip())
        elif stamp_s < newest_s - BACKWARDS_S:
            raise InputError(f"{path}: line {number}: time runs backwards by {newest_s - stamp_s:.1f} s; split the log")
        else:
            newest_s = max(newest_s, stamp_s)
            yield Entry(newest_s, (match[1] or b"").decode(errors="replace"), match[4])


def _seconds(iso: bytes | None, unix: bytes) -> float | None:
    if iso is None:
        return float(unix)
    try:
        moment = datetime.fromisoformat(iso.decode())
    except ValueError:
        return None
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()


def _records(file: IO[bytes]) -> Iterator[Entry]:
    """A bare KM binary file has no stamps, so each record arrives at its own time."""
    rest, received_s = b"", 0.0
    while True:
        block = file.read(OPENING)
        rest += block
        while (end := rest.find(kmb.START, 1)) > 0 or (rest and (not block or len(rest) > OPENING)):
            record, rest = (rest[:end], rest[end:]) if end > 0 else (rest, b"")
            if record.startswith(kmb.START) and len(record) >= kmb.RECORD.size:
                seconds, nanoseconds = struct.unpack_from("<II", record, 8)
                received_s = seconds + nanoseconds / 1e9
            elif record == MARK and not received_s:  # it has no time; the next record's mark tells the same
                continue
            yield Entry(received_s, "", record, is_binary=True)
        if not block:
            return
