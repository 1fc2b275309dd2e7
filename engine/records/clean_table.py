"""Read a table that needs no choices."""

from pathlib import Path

from engine.records.choices import ImportChoices
from engine.records.importing import import_record
from engine.records.record import Record, check_scale


def read_record(path: Path, scale: float = 1.0) -> Record:
    check_scale(scale)
    return import_record(path, None, ImportChoices(scale=None if scale == 1 else scale))
