"""The records: add files and folders, tick those to overlay, and settle how a file is read."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from console.views.analysis.controls import menu_button
from console.views.analysis.lists import RecordList
from console.views.analysis.shelf import Entry, Shelf
from console.views.figures import JobBar
from console.views.file_dialogs import FileDialog, Mode, ask_scale
from console.views.plots.colours import MOST_OVERLAID
from console.views.widgets import column, label, row
from engine.records.choices import ImportChoices
from engine.records.record import Record

if TYPE_CHECKING:
    from console.window import MainWindow

TO_SETTLE = "A record marked “to settle” needs import choices: double-click it in the list"


class RecordsPanel(QWidget):
    def __init__(self, window: "MainWindow", changed: Callable[[], object]) -> None:
        super().__init__()
        self._window, self._changed, self.shelf = window, changed, Shelf()
        self._followed: Record | None = None
        self.list, self.jobs = RecordList(self.tick), JobBar(self.shelf.notices.append)
        adding = {
            "Files…": partial(self._ask, folder=False, model=False),
            "A folder…": partial(self._ask, folder=True, model=False),
            "Files, at a scale…": partial(self._ask, folder=False, model=True),
            "A folder, at a scale…": partial(self._ask, folder=True, model=True),
        }
        editing = {
            "Import choices…": lambda: self.settle(self.list.chosen),
            "Show only this one": lambda: self.tick_only(self.list.chosen),
            "Remove": lambda: self.remove([self.list.chosen]),
            "Remove all": lambda: self.remove([*self.shelf.entries]),
        }
        add = menu_button("Add", "Add files or a folder; or drop them on this tab", adding)
        self.more = menu_button("⋯", "For the record that is chosen in the list", editing)
        self.more.setAccessibleName("More")
        self.more.menu().aboutToShow.connect(self._enable_editing)
        self.list.itemDoubleClicked.connect(lambda _: self._activate(self.list.chosen))
        self._count = label("", 12, "muted", tip="How many are ticked")
        heading = row(label("Records", bold=True), self._count, 1, add, self.more, spacing=4, margins=(4, 0))
        self.setLayout(column(heading, (self.list, 1), self.jobs, spacing=4))
        self.jobs.hide()

    def add(self, path: Path, scale: float = 1.0, choices: ImportChoices | None = None) -> None:
        self.shelf.add(path, self._window.site, scale, choices)
        self.refresh()
        self._changed()

    def show_entries(self) -> None:
        entries = self.shelf.entries
        self.list.show_entries(entries)
        self._count.setText(f"{len(self.shelf.ticked)}/{len(entries)}" * (len(entries) > 1))

    def tick(self, entry: Entry, on: bool) -> None:
        if not self.shelf.tick(entry, on):
            self._window.show_notice(f"At most {MOST_OVERLAID} records can be overlaid; untick one first")
        self._changed()

    def tick_only(self, entry: Entry | None) -> None:
        for each in self.shelf.entries:
            each.colour = 0 if each is entry else None
        self._changed()

    def remove(self, entries: list[Entry | None]) -> None:
        self.shelf.entries = [entry for entry in self.shelf.entries if entry not in entries]
        self._changed()

    def settle(self, entry: Entry | None) -> None:
        if entry is not None and entry.path is not None:
            from console.views.importing.dialog import FOR_FOLDER, ImportDialog

            dialog = ImportDialog(self._window, entry.path, self._window.site, partial(self._read_again, entry.path))
            if entry.needs_choices and entry.path.parent == self.shelf.source:
                dialog.saving.setCurrentText(FOR_FOLDER)
            dialog.show()

    def _read_again(self, path: Path, choices: ImportChoices) -> None:
        if self._window.notice.text() == TO_SETTLE:
            self._window.show_notice()
        source = self.shelf.source, self.shelf.source_scale
        self.shelf.retry_beside(path)
        self.add(path, choices=choices)
        self.shelf.source, self.shelf.source_scale = source  # a report is still of the folder

    def refresh(self) -> None:
        shelf, watch = self.shelf, self._window.watch
        record = watch.record if watch else None
        if changed := record is not self._followed:
            self._followed = record
            shelf.follow(record, watch.site if watch else self._window.site)
        if (ended := self.jobs.collect()) and ended.result is None:
            shelf.forget_waiting()
            changed = True
        changed |= shelf.take_folders()
        while shelf.opened:
            entry, changed = shelf.opened.popleft(), True
            if entry.needs_choices and (entry.fault or entry.wants_tick):
                shelf.notices.append(TO_SETTLE)
            elif entry.fault:
                shelf.notices.append(entry.fault)
            if entry.studied is not None and entry.wants_tick and entry in shelf.entries:
                shelf.tick(entry, True)
        if self.jobs.job is None and (shelf.waiting or shelf.folders):
            self.jobs.start(shelf.open_waiting)
        self.jobs.setVisible(self.jobs.job is not None)
        if shelf.notices:
            self._window.show_notice(
                "; ".join(dict.fromkeys(shelf.notices.popleft() for _ in range(len(shelf.notices))))
            )
        if changed:
            self._changed()

    def _activate(self, entry: Entry | None) -> None:
        if entry is not None and (entry.needs_choices or entry.fault):
            self.settle(entry)
        elif entry is not None and entry.studied is not None:
            self.tick_only(entry)

    def _enable_editing(self) -> None:
        entry = self.list.chosen
        possible = entry and entry.path, entry and entry.studied, entry, self.shelf.entries
        for action, reason in zip(self.more.menu().actions(), possible, strict=True):
            action.setEnabled(bool(reason))

    def _ask(self, folder: bool, model: bool) -> None:
        def add_all(paths: list[Path], scale: float = 1.0) -> None:
            for path in paths:
                self.add(path, scale)

        def take(paths: list[Path]) -> None:
            if model:
                ask_scale(self, partial(add_all, paths))
            else:
                add_all(paths)

        title, mode = ("Add a folder", Mode.Directory) if folder else ("Add records", Mode.ExistingFiles)
        FileDialog(self, title, mode, take, start=self.shelf.source.parent if self.shelf.source else None).show()
