"""Notes beside a clean table say what its fixed columns have no room for: that it is simulated, or has no gap yet."""

import hashlib
from pathlib import Path

from engine.errors import InputError
from engine.records.output import output_file

MAX_NOTE = 10_000


def _fingerprint(record: Path) -> str:
    with record.open("rb") as file:
        return "SHA-256 " + hashlib.file_digest(file, "sha256").hexdigest()


def _write_note(record: Path, kind: str, description: str) -> None:
    with output_file(record.with_name(f"{record.name}.{kind}.txt")) as note:
        note.write(f"{record.name} is {kind}: {description}\n{_fingerprint(record)}\n")


def _read_note(record: Path, kind: str) -> str:
    """Empty if there is none, or if the record has since been replaced by another of the same name."""
    path = record.with_name(f"{record.name}.{kind}.txt")
    try:
        if not path.is_file():
            return ""
        with path.open(encoding="utf-8", errors="replace") as file:
            note = file.read(MAX_NOTE)
        return note if _fingerprint(record) in note else ""
    except OSError as error:
        raise InputError(f"{path}: cannot read the file: {error.strerror}") from error


def mark_simulated(record: Path, description: str) -> None:
    _write_note(record, "simulated", description)


def is_simulated(record: Path) -> bool:
    return bool(_read_note(record, "simulated"))


def mark_unsettled(record: Path, needs: tuple[str, ...]) -> None:
    """With no needs, an older note is removed: settling may change no number, and so not the fingerprint."""
    if needs:
        _write_note(record, "unsettled", f"it gives no gap until you settle {'; '.join(needs)}")
    elif unsettled_note(record):
        record.with_name(f"{record.name}.unsettled.txt").unlink()


def unsettled_note(record: Path) -> str:
    return _read_note(record, "unsettled")
