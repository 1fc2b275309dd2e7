"""The journal, newest first: search it, add a note, export it, or go to a moment in it."""

import contextlib
import re
import threading
import weakref
from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QModelIndex, QTimer, Signal
from PySide6.QtWidgets import QLineEdit

from console import wording
from console.views.alert_symbol import symbol_of
from console.views.file_dialogs import ask_file
from console.views.rows import Cell, RowModel, RowTable
from console.views.widgets import Elided, Panel, button, column, label, row
from console.watch import Watch
from engine.alarms.deeds import Action
from engine.alarms.journal import Entry, Journal
from engine.errors import InputError
from engine.outputs.journal_table import Line, describe, is_listed, write_journal

if TYPE_CHECKING:
    from console.window import MainWindow

LONGEST_NOTE = 500
SEARCH_DELAY_MS = 200
TIME_TIP = "In UTC; or from the record's start, if it has no date"
_PART_OF_A_TIME = re.compile(r"\d*[-:][-:\d]*")


class JournalModel(RowModel):
    """New entries are added at the top, so that the reader's place and choice are kept."""

    def __init__(self) -> None:
        super().__init__({"Time": 165, "Event": 115, "Priority": 110, "Subject": 170, "Text": 0}, {"Time": TIME_TIP})
        self.utc: Callable[[float], datetime | None] = lambda time_s: None
        self.found: list[Entry] = []  # oldest first
        self._entries: list[Entry] = []
        self._words: list[str] = []
        self._source: tuple[Journal, int] | None = None  # with its count of edits
        self._version: tuple[int, ...] = ()

    @property
    def total(self) -> int:
        return len(self._entries)

    def size(self) -> int:
        return len(self.found)

    def entry(self, row: int) -> Entry:
        return self.found[-1 - row]

    def cells(self, row: int) -> Sequence[Cell]:
        entry = self.entry(row)
        event, subject, text, priority = describe(entry)
        rank = Cell(priority.name.title(), symbol_of(priority, active=event != "Cleared")) if priority else Cell("")
        return Cell(self._when(entry)), Cell(event), rank, Cell(subject), Cell(text)

    def follow(self, journal: Journal, now_s: float) -> None:
        version = journal.version(now_s)
        source = journal, version[0]
        if (source, version) == (self._source, self._version):
            return
        before, self._entries = self._entries, list(filter(is_listed, journal.entries(now_s)))
        if source != self._source or self._entries[: len(before)] != before:
            self._find_afresh()
        elif added := self._matching(self._entries[len(before) :]):
            self.beginInsertRows(QModelIndex(), 0, len(added) - 1)
            self.found += added
            self.endInsertRows()
        self._source, self._version = source, version

    def clear(self) -> None:
        if self._source is not None:
            self._source, self._entries = None, []
            self._find_afresh()

    def search(self, text: str) -> None:
        self._words = text.casefold().split()
        self._find_afresh()

    def _find_afresh(self) -> None:
        self.beginResetModel()
        self.found = self._matching(self._entries)
        self.endResetModel()

    def _matching(self, entries: list[Entry]) -> list[Entry]:
        """Those with every word. Times are slow to word, so only what looks like part of one is sought in them."""
        if not self._words:
            return list(entries)
        times = {word for word in self._words if _PART_OF_A_TIME.fullmatch(word)}
        lacking: dict[Line, set[str]] = {}
        found = []
        for entry in entries:
            line = describe(entry)
            if line not in lacking:
                text = " ".join([*line[:3], line.priority.name if line.priority else ""]).casefold()
                lacking[line] = {word for word in self._words if word not in text}
            rest = lacking[line]
            if not rest or (rest <= times and all(word in self._when(entry) for word in rest)):
                found.append(entry)
        return found

    def _when(self, entry: Entry) -> str:
        utc = self.utc(entry.time)
        return wording.clock(entry.time) if utc is None else utc.isoformat(" ", "seconds")[:19]


class JournalPanel(Panel):
    _exported = Signal(str)

    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self._window, self.model = window, JournalModel()
        self.table, self.count = RowTable(self.model, "Journal"), Elided("", 12, "muted")
        self.count.setToolTip("How many entries match the search, of all so far")
        self.table.activated.connect(lambda _: self._show_moment())
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True, maxLength=200)
        self.search.setToolTip("Entries with all these words. Part of a time works too, such as 14:05")
        self.search.setFixedWidth(220)
        typing = QTimer(self, singleShot=True, interval=SEARCH_DELAY_MS)
        typing.timeout.connect(lambda: self.model.search(self.search.text()))
        self.search.textChanged.connect(lambda _: typing.start())
        self.note = QLineEdit(placeholderText="Write a note for the journal", maxLength=LONGEST_NOTE)
        self.note.returnPressed.connect(self._add_note)
        self.add = button("Add note", self._add_note, "It is dated now, and cannot be changed")
        self.jump = button("Show that moment", self._show_moment, "Replay the chosen entry's moment")
        self.export = button("Export…", self._ask_to_export, "Save the entries listed as a CSV table")
        self._exported.connect(self._report)
        heading = row(label("Journal", bold=True), (self.count, 1), self.search, self.jump, self.export)
        self.setLayout(column(heading, (self.table, 1), row((self.note, 1), self.add), margins=(12, 8)))

    def refresh(self) -> None:
        watch, scene, model = self._window.watch, self._window.scene, self.model
        if watch is None:
            model.clear()
        elif scene is not None:
            model.utc = _weak_utc(watch)
            model.follow(watch.journal, scene.snapshot.now_s)
        matching = f"{model.size():,} of " if model.size() < model.total else ""
        parts = [f"{matching}{model.total:,} entries"] * (model.total > 1)
        parts += ["times in UTC"] * (model.total > 0 and model.utc(0.0) is not None)
        parts += ["simulated"] * (watch is not None and watch.simulated)
        self.count.setText(", ".join(parts))
        self.table.say_when_empty("Nothing matches" if model.total else "Nothing has happened yet")
        self.note.setEnabled(not (self._window.replay and self._window.replay.as_recorded))
        self.add.setEnabled(scene is not None and self.note.isEnabled() and bool(self.note.text().strip()))
        self.jump.setEnabled(self.table.chosen_row is not None)
        self.export.setEnabled(model.size() > 0)

    def export_to(self, path: Path) -> None:
        """On a thread of its own: a long journal takes seconds, and the banner must go on."""
        watch, entries = self._window.watch, list(self.model.found)
        if watch is None:
            return

        def write() -> None:
            try:
                write_journal(path, entries, watch.utc, watch.name, watch.simulated)
                outcome = f"Saved {len(entries):,} of the journal's entries as {path.name}"
            except InputError as error:
                outcome = str(error)
            with contextlib.suppress(RuntimeError):  # the window has gone meanwhile
                self._exported.emit(outcome)

        threading.Thread(target=write, name="export").start()

    def _report(self, outcome: str) -> None:
        self._window.show_notice(outcome)

    def _ask_to_export(self) -> None:
        ask_file(self._window, "Export the journal as", "Tables (*.csv)", self.export_to, save_suffix="csv")

    def _add_note(self) -> None:
        if self._window.scene is not None and (text := self.note.text().strip()):
            self.note.clear()
            self.note.clearFocus()  # or S and A would type letters, not silence and acknowledge
            self._window.act(Action.NOTE, text=text)

    def _show_moment(self) -> None:
        if (chosen := self.table.chosen_row) is not None:
            self._window.show_moment(self.model.entry(chosen).time)


def _weak_utc(watch: Watch) -> Callable[[float], datetime | None]:
    """While hidden, the journal must not keep an ended watch alive."""
    alive = weakref.ref(watch)
    return lambda time_s: known.utc(time_s) if (known := alive()) else None
