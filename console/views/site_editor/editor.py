"""The site editor's tab: opening, locking and saving, around the panes that edit."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from console.file_commands import SITE_FILES
from console.views.file_dialogs import ask_file
from console.views.site_editor import saving
from console.views.site_editor.sections import FAULT_MARK
from console.views.site_editor.workbench import Workbench
from console.views.widgets import Elided, button, column, label, paragraph, row
from engine.errors import InputError
from engine.site import Site
from engine.site.changes import describe_changes
from engine.site.draft import Draft
from engine.site.reader import read_site_text

IDLE_LOCK_MINUTES = 5


class SiteEditor(QWidget):
    """`apply` gets each saved text and its path, and returns "" or a line to show. Panes are built when first shown."""

    def __init__(self, apply: Callable[[str, Path | None], str]) -> None:
        super().__init__()
        self._apply = apply
        self._draft: Draft | None = None
        self._path: Path | None = None
        self._saved_text = ""
        self._applied: tuple[Site, Path | None] | None = None  # what the rest of the program is using
        self._watching = self._unlocked = False
        self.bench: Workbench | None = None
        self.idle = QTimer(self, singleShot=True, interval=IDLE_LOCK_MINUTES * 60_000)
        self.idle.timeout.connect(self._lock)

        self._file, self.state = Elided("", 13, bold=True), label("", 12, "muted")
        self.message = paragraph("", 13, "accent")
        self.faults = button("", self._show_fault, "Go to the first thing to put right")
        self.lock = button("", self._toggle_lock, "During a watch, the site is locked against a slip of the hand")
        self.undo = button("Undo", lambda: self.bench.undo() if self.bench else None, "Take back the last change")
        self.open_other = button("Open…", self._open_other, "Edit another site file")
        self.save_as = button("Save as…", partial(self._save, True), "Save under another name, and use it")
        self.save = button("Save", partial(self._save, False), "Save the file, and use it")
        buttons = self.faults, self.lock, self.undo, self.open_other, self.save_as, self.save
        self._layout = column(row((self._file, 1), self.state, *buttons, margins=(4, 0)), self.message)
        self.setLayout(self._layout)
        self._show()

    def open(self, text: str, path: Path | None) -> None:
        """The site that is in use, in place of any edits. With no path, it is the built-in reference site."""
        if draft := self._load(text, path):
            self._applied = draft.site, path
            self._show()

    def follow(self, text: str, path: Path | None, site: Site) -> None:
        """Another site has come into use. Edits that are not saved stay."""
        if self.has_unsaved_changes:
            self._applied = site, path
            self._show()
        elif self._applied != (site, path) or self._path != path:
            self.open(text, path)

    def set_watching(self, watching: bool) -> None:
        if watching != self._watching:
            self._watching = watching
            self.message.clear()  # it may say how to start the watch
            self._lock()

    @property
    def has_unsaved_changes(self) -> bool:
        return self._draft is not None and self._draft.text != self._saved_text

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def _load(self, text: str, path: Path | None) -> Draft | None:
        text = text.removeprefix("\ufeff").replace("\r\n", "\n")
        try:
            self._draft = Draft(text, str(path or "reference site"))
        except InputError as error:
            self._show(str(error))
            return None
        self._path, self._saved_text = path, text
        if self.bench:
            self.bench.question.withdraw()
            self.bench.edit(self._draft)
        self._show("")
        return self._draft

    def _open_other(self, discarding: bool = False) -> None:
        if self.has_unsaved_changes and not discarding:
            then = partial(self._open_other, True)
            self._ask("Open another site?", "The changes that you have not saved will be lost.", "Open…", then)
        else:
            self._ask_path("Open site", self._open_file, "")

    def _open_file(self, path: Path) -> None:
        try:
            self._load(read_site_text(path), path)
        except InputError as error:
            self._show(str(error))

    def _save(self, renaming: bool) -> None:
        if renaming or self._path is None:
            if self._is_sound():
                self._ask_path("Save site as", self._save_to, "toml")
        else:
            self._save_to(self._path)

    def _is_sound(self) -> bool:
        assert self._draft
        if self._draft.faults:
            self._show_fault()
            self._show("Not saved: first put right what is marked.")
        return not self._draft.faults

    def _save_to(self, path: Path) -> None:
        assert self._draft and self._applied
        if not self._is_sound():
            return
        if self._watching:
            changes = describe_changes(self._applied[0], self._draft.site) or ["No value changes."]
            text = f"They will be written to {path}, and to the journal."
            self._ask("Save these changes during the watch?", text, "Save", partial(self._check_disk, path), changes)
        else:
            self._check_disk(path)

    def _check_disk(self, path: Path) -> None:
        if self._path and path.resolve() == self._path.resolve() and saving.has_changed(path, self._saved_text):
            spare = saving.spare_name(path)
            text = f"Something else has changed {path} since it was opened. That version can be kept as {spare.name}."
            self._ask("The file has changed on disk", text, "Keep it, and save", partial(self._write, path, spare))
        else:
            self._write(path, None)

    def _write(self, path: Path, spare: Path | None) -> None:
        assert self._draft
        text = self._draft.text
        try:
            saving.write_site(path, text, spare)
        except InputError as error:
            self._show(f"Not saved: {error}")
            return
        self._path, self._saved_text, self._applied = path, text, (self._draft.site, path)
        self._lock()
        kept = f"The other version is in {spare.name}." if spare else ""
        self._show(" ".join(filter(None, ("Saved.", kept, self._apply(text, path)))))

    def _toggle_lock(self) -> None:
        if self._unlocked:
            self._lock()
            return
        text = (
            "Its limits and alarms are in use. Nothing changes until you save, and each change is then journalled. "
            f"It locks again after saving, or after {IDLE_LOCK_MINUTES} idle minutes."
        )
        self._ask("Unlock the site during the watch?", text, "Unlock", self._unlock)

    def _unlock(self) -> None:
        self._unlocked = True
        self._note_use()

    def _lock(self) -> None:
        """Edits stay, unsaved."""
        self._unlocked = False
        self.idle.stop()
        if self.bench:
            self.bench.question.withdraw()
        self._show()

    def _note_use(self) -> None:
        if self._unlocked:
            self.idle.start()
        self._show("")

    def _show_fault(self) -> None:
        assert self.bench and self._draft
        self.bench.go_to(self._draft.faults[0][0], focus=True)

    def _ask(self, heading: str, text: str, yes: str, then: Callable[[], object], lines: Sequence[str] = ()) -> None:
        assert self.bench
        self.bench.question.ask(heading, text, yes, then, lines)
        self._note_use()
        self.bench.question.no.setFocus()

    def _ask_path(self, title: str, then: Callable[[Path], None], save_suffix: str) -> None:
        """It may lock while the dialog is open."""
        ask_file(self, title, SITE_FILES, lambda path: None if self._is_locked else then(path), save_suffix, self._path)

    @property
    def _is_locked(self) -> bool:
        return self._watching and not self._unlocked

    def _show(self, message: str | None = None) -> None:
        draft = self._draft
        if self.bench is None and draft and self.isVisible():
            self.bench = Workbench(draft)
            self.bench.used.connect(self._note_use)
            self.bench.refused.connect(self._show)
            self.bench.question.answered.connect(self._show)
            self._layout.addWidget(self.bench, 1)
        if self.bench:
            self.bench.set_locked(self._is_locked)
        if message is not None:
            self.message.setText(message)
        self.message.setVisible(bool(self.message.text()))
        is_free = self.bench is not None and not self.bench.question.is_open
        may_change, faults = is_free and not self._is_locked, len(draft.faults) if draft else 0
        is_in_use = draft is None or self._applied == (draft.site, self._path)
        self._file.setText(str(self._path or "The built-in reference site: save it under a name of your own"))
        states = {
            "Locked during the watch": self._is_locked,
            "Not saved": self.has_unsaved_changes,
            "Not in use until saved": not (self.has_unsaved_changes or is_in_use),
        }
        self.state.setText("  ·  ".join(state for state, holds in states.items() if holds))
        self.faults.setText(f"{FAULT_MARK} {faults} to put right")
        self.faults.setVisible(faults > 0)
        self.lock.setText("Lock" if self._unlocked else "Unlock…")
        self.lock.setVisible(self._watching)
        for widget, enabled in {
            self.faults: is_free,
            self.lock: is_free,
            self.undo: may_change and draft is not None and draft.can_undo,
            self.open_other: may_change,
            self.save_as: may_change,
            self.save: may_change and (self.has_unsaved_changes or not is_in_use),
        }.items():
            widget.setEnabled(enabled)
