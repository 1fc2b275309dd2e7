"""A note beside a simulated record says that it is one; the table's columns are fixed, and have no room for it."""

import hashlib
from pathlib import Path

from engine.records.output import output_file


def _note_path(record: Path) -> Path:
    return record.with_name(f"{record.name}.simulated.txt")


def _fingerprint(record: Path) -> str:
    with record.open("rb") as file:
        return "SHA-256 " + hashlib.file_digest(file, "sha256").hexdigest()


def mark_simulated(record: Path, description: str) -> None:
    with output_file(_note_path(record)) as note:
        note.write(f"{record.name} is simulated: {description}\n{_fingerprint(record)}\n")


def is_simulated(record: Path) -> bool:
    """False if the record has since been replaced by another of the same name."""
    note = _note_path(record)
    return note.is_file() and _fingerprint(record) in note.read_text(encoding="utf-8", errors="replace")
