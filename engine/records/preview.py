"""What a file holds, and what some choices make of it: everything that the import dialog shows."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from engine.clearance.gap import corner_gaps
from engine.errors import InputError
from engine.records.choices import ImportChoices
from engine.records.formats import read_raw
from engine.records.importing import make_record
from engine.records.mapping import Found, find_bodies
from engine.records.raw import Column
from engine.records.record import Record
from engine.records.source import file_paths, read_source
from engine.samples import PAIR, Array, has_gap
from engine.site import Site


@dataclass
class Preview:
    columns: list[Column] = field(default_factory=list)  # as the files have them
    sheets: tuple[str, ...] = ()
    bodies: list[str] = field(default_factory=list)
    found: Found = field(default_factory=dict)
    record: Record | None = None
    gap: Array | None = None  # on the record's time
    fault: str = ""  # why there is no record


class Previewer:
    """It reads each file once. Call it from one thread at a time."""

    def __init__(self, path: Path, site: Site) -> None:
        self._path, self._site, self._read = path, site, lru_cache(4)(read_raw)

    def preview(self, choices: ImportChoices) -> Preview:
        """As far as the choices allow."""
        preview = Preview()
        try:
            for place, path in enumerate(file_paths(self._path, choices)):
                table = self._read(path, choices.sheet)
                preview.columns += [replace(column, is_second=bool(place)) for column in table.columns]
                preview.sheets = preview.sheets or table.sheets
                with suppress(InputError):  # it is met again below
                    preview.bodies += [body for body in find_bodies(table.columns) if body]
            source = read_source(self._path, choices, self._read)
            preview.found = source.found
            preview.record = record = make_record(source, self._site, choices, self._read)
        except InputError as error:
            preview.fault = str(error).removeprefix(f"{self._path}: ")
            return preview
        if has_gap(record.samples.channels):
            preview.gap = corner_gaps(self._site, record.samples.values[:, : len(PAIR)]).min(axis=1)
        return preview
