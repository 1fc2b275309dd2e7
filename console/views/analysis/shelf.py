"""The records that the tab holds, and their opening on a worker thread. No Qt."""

from __future__ import annotations

import logging
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from console.views.plots.colours import MOST_OVERLAID
from engine.errors import InputError
from engine.forecast.progress import Progress, Report
from engine.records.choices import ImportChoices, Unsettled
from engine.records.record import Record
from engine.samples import RELATIVE
from engine.site import Site
from engine.sources import open_record, record_files

if TYPE_CHECKING:
    from engine.analysis.loadings import Loading
    from engine.analysis.studied import Scatter, Studied

log = logging.getLogger(__name__)
MOST_RECORDS = 100
MOST_VALUES = 60_000_000  # in all records
SCATTERED = (RELATIVE[0], RELATIVE[1]), (RELATIVE[5], RELATIVE[1])  # sway against surge, and against yaw


@dataclass(eq=False)
class Entry:
    """The worker sets `studied` or `fault`; the rest is the screen's."""

    name: str  # unique on the shelf
    path: Path | None  # None for the window's own record
    read: Callable[[], tuple[Record, Site]]
    wants_tick: bool = True
    colour: int | None = None  # it has one while it is ticked
    studied: Studied | None = None
    scatters: dict[tuple[str, str], Scatter] = field(default_factory=dict)  # by `SCATTERED`, if it has those
    fault: str = ""
    needs_choices: bool = False
    loading: Loading | None = None  # from its folder's table of conditions

    @property
    def title(self) -> str:
        return self.name + " (simulated)" * bool(self.studied and self.studied.record.simulated)


@dataclass(eq=False)
class Folder:
    path: Path
    site: Site
    scale: float
    found: dict[Path, Loading | None] | None = None  # set by the worker


@dataclass
class Shelf:
    entries: list[Entry] = field(default_factory=list)
    folders: list[Folder] = field(default_factory=list)  # whose records are not yet entries
    source: Path | None = None  # the folder or record last added
    source_scale: float = 1.0  # and the scale that it was added at
    opened: deque[Entry] = field(default_factory=deque)  # by the worker, and not yet taken by the screen
    notices: deque[str] = field(default_factory=lambda: deque(maxlen=3))

    @property
    def waiting(self) -> list[Entry]:
        return [entry for entry in self.entries[:] if entry.studied is None and not entry.fault]

    @property
    def ready(self) -> list[Entry]:
        return [entry for entry in self.entries[:] if entry.studied is not None]

    @property
    def ticked(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.colour is not None]

    def follow(self, record: Record | None, site: Site) -> None:
        """The window's record comes first, in place of its last one."""
        self.entries = [entry for entry in self.entries if entry.path is not None]
        if record is not None:
            self.entries.insert(0, Entry(self._free_name(record.name), None, lambda: (record, site)))

    def add(self, path: Path, site: Site, scale: float = 1.0, choices: ImportChoices | None = None) -> None:
        """A file or a folder. A file that is here already is read again."""
        if path.is_dir():
            self.folders.append(Folder(path, site, scale))
        else:
            self._put(Entry(path.name, path, partial(_read, path, site, scale, choices)))
        self.source, self.source_scale = path, scale

    def take_folders(self) -> bool:
        """Whether any had been listed. A folder's first record is ticked, in place of the window's."""
        listed = [folder for folder in self.folders if folder.found is not None]
        for folder in listed:
            self.folders.remove(folder)
            for entry in self.entries:
                if folder.found and entry.path is None:
                    entry.colour, entry.wants_tick = None, False
            for place, (path, loading) in enumerate((folder.found or {}).items()):
                read = partial(_read, path, folder.site, folder.scale, None)
                self._put(Entry(path.name, path, read, wants_tick=not place, loading=loading))
        return bool(listed)

    def _put(self, entry: Entry) -> None:
        if old := next((each for each in self.entries if each.path == entry.path), None):
            entry.name, entry.loading = old.name, entry.loading or old.loading
            entry.wants_tick |= old.colour is not None
            self.entries[self.entries.index(old)] = entry
        elif len(self.entries) < MOST_RECORDS:
            entry.name = self._free_name(entry.name)
            self.entries.append(entry)
        else:
            self.notices.append(f"The Analysis tab holds at most {MOST_RECORDS} records; the rest are left out")

    def retry_beside(self, path: Path) -> None:
        """Choices may have been saved for its whole folder, and those that asked for none then have another scale."""
        for old in self.entries[:]:
            if old.path is not None and old.path.parent == path.parent:
                self._put(Entry(old.name, old.path, old.read, wants_tick=False))

    def forget_waiting(self) -> None:
        waiting = self.waiting
        self.entries, self.folders = [entry for entry in self.entries if entry not in waiting], []

    def tick(self, entry: Entry, on: bool) -> bool:
        """False if there is no colour left for it. The others keep theirs."""
        entry.colour = None
        free = set(range(MOST_OVERLAID)) - {each.colour for each in self.entries}
        if on and free:
            entry.colour = min(free)
        return bool(free) or not on

    def open_waiting(self, _: object, report: Report) -> bool:
        """A job's work. One bad file does not stop the others."""
        for folder in self.folders[:]:
            folder.found = self._list(folder.path) if folder.found is None else folder.found
        done = 0
        while waiting := self.waiting:
            report(Progress(f"Reading {waiting[0].name}", done / (done + len(waiting))))
            self._open(waiting[0])
            self.opened.append(waiting[0])
            done += 1
        return True

    def _list(self, folder: Path) -> dict[Path, Loading | None]:
        """A faulty table of conditions does not keep the records out."""
        from engine.analysis.loadings import folder_loadings

        try:
            found, notes = folder_loadings(folder)
        except InputError as error:
            self.notices.append(str(error))
            with suppress(InputError):
                return dict.fromkeys(record_files(folder))
            return {}
        self.notices.extend(notes)
        return {**found}

    def _open(self, entry: Entry) -> None:
        from engine.analysis.studied import Studied, scatter, size_of

        try:
            record, site = entry.read()
            if size_of(record) + sum(size_of(each.studied.record) for each in self.ready if each.studied) > MOST_VALUES:
                raise InputError(f"{entry.name}: the Analysis tab holds at most {MOST_VALUES:,} values in all")
            studied = Studied(record, site)
            has = studied.channels
            entry.scatters = {(x, y): scatter(has[x], has[y]) for x, y in SCATTERED if x in has}
            entry.needs_choices, entry.studied = not record.gap_settled, studied
        except InputError as error:
            entry.needs_choices, entry.fault = isinstance(error, Unsettled), str(error)
        except Exception as error:
            log.exception("A record could not be analysed")
            entry.fault = f"{entry.name}: it failed unexpectedly: {type(error).__name__}: {error}"

    def _free_name(self, name: str) -> str:
        taken = {entry.name for entry in self.entries}
        names = (name, *(f"{name} ({number})" for number in range(2, len(taken) + 2)))
        return next(each for each in names if each not in taken)


def _read(path: Path, site: Site, scale: float, choices: ImportChoices | None) -> tuple[Record, Site]:
    record = open_record(path, site, scale, choices)
    return record, record.site or site
