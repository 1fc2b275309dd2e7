"""The import dialog. Each change is tried on the file, off the screen's thread, and its outcome shown."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtWidgets import QBoxLayout, QWidget

from console import wording
from console.import_wording import in_words
from console.views.dialogs import Dialog
from console.views.figures import chooser
from console.views.importing.channels import Channels
from console.views.importing.data_view import DataView
from console.views.importing.fields import Draft, Pick
from console.views.importing.settings import TITLES, Settings
from console.views.rows import plain_tip
from console.views.widgets import column, paragraph, row
from engine.errors import InputError
from engine.job import Job
from engine.records.choices import ImportChoices, make_choices
from engine.records.saved_choices import choices_path, for_whole_folder, save_choices
from engine.site import Site
from engine.sources import choices_for

if TYPE_CHECKING:
    from engine.records.preview import Preview, Previewer

TICK_MS = 60
SAVING = FOR_FILE, FOR_FOLDER, NOT_SAVED = "Save for this file", "Save for the whole folder", "Do not save"


class ImportDialog(Dialog):
    def __init__(self, parent: QWidget, path: Path, site: Site, then: Callable[[ImportChoices], object]) -> None:
        self._path, self._site, self._open, self._unread = path, site, then, ""
        self._previewer: Previewer | None = None
        self._job: Job[Preview] | None = None
        self._is_stale, self.choices = True, ImportChoices()
        self.preview: Preview | None = None
        try:
            saved, where = choices_for(path)
        except InputError as error:
            saved, where, self._unread = ImportChoices(), None, f" The saved choices are not used: {error}."
        second = {"second_file": saved.second_of(path), "second_name": None}
        self.draft = Draft(saved.chosen() | second | {"standalone": True}, self._changed)

        self.settings, self.channels, self.data = Settings(self.draft, path, site), Channels(self.draft), DataView()
        self.status, self.notes = paragraph("Reading…", bold=True), paragraph(role="muted")
        self.status.setToolTip("What comes of reading the file with these choices")
        self.notes.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.notes.setFixedHeight(2 * self.notes.fontMetrics().lineSpacing() + 2)
        self.saving = chooser(SAVING, tip="Saved choices are found by themselves, here and on the command line")
        self.saving.setCurrentText(FOR_FOLDER if where == choices_path(path, for_folder=True) else FOR_FILE)
        body = row(self.settings, (column(self.channels, (self.data, 1)), 1), spacing=6)
        name = path.name if len(path.name) < 70 else f"{path.name[:66]}…"
        super().__init__(parent, f"Import {name}", body, "Open", self._finish)
        self._arrange()
        for pick in self.channels.findChildren(Pick):
            pick.textActivated.connect(self.data.select)
        self._timer = QTimer(self, interval=TICK_MS)
        self._timer.timeout.connect(self._tick)
        self._timer.start()
        self._changed()

    def _arrange(self) -> None:
        """The outcome and the saving share the buttons' row, to fit a small screen."""
        layout = self.layout()
        assert isinstance(layout, QBoxLayout)
        buttons = layout.children()[-1]
        assert isinstance(buttons, QBoxLayout)
        buttons.takeAt(0)
        buttons.insertWidget(0, self.saving)
        buttons.insertLayout(0, column(self.status, self.notes, spacing=0), 1)
        layout.setStretch(1, 1)
        layout.setSpacing(6)
        layout.setContentsMargins(14, 8, 14, 8)
        self.resize(QSize(1500, 860).boundedTo(self.screen().availableSize() - QSize(60, 70)))

    def done(self, result: int) -> None:
        """It lets go of the file: a dialog is in reference cycles, which may never be collected."""
        self._timer.stop()
        self._previewer = self._job = self.preview = None
        self.data.forget()
        super().done(result)

    def _changed(self) -> None:
        self._is_stale = True
        self.yes.setEnabled(False)
        self.fault.hide()

    @property
    def is_busy(self) -> bool:
        return self._is_stale or self._job is not None

    def _tick(self) -> None:
        """One trial at a time. One that a later change has overtaken is dropped."""
        if (job := self._job) is not None and not job.is_alive:
            self._job = None
            if job.result is None:
                self._say(job.error)
            elif not self._is_stale:
                self._show(job.result)
        if self._job is None and self._is_stale:
            self._is_stale = False
            try:
                self.choices = choices = make_choices(self.draft.values, TITLES)
            except InputError as error:
                self._say(str(error))
            else:
                self._job = Job(lambda workers, report: self._try(choices))

    def _try(self, choices: ImportChoices) -> Preview:
        """On the job's thread."""
        from engine.records.preview import Previewer

        self._previewer = self._previewer or Previewer(self._path, self._site)
        return self._previewer.preview(choices)

    def _show(self, preview: Preview) -> None:
        self.preview = preview
        for part in (self.settings, self.channels, self.data):
            part.show_preview(preview)
        if (record := preview.record) is None:
            self._say(preview.fault)
            return
        notes = record.notes()
        kind = "simulated rows" if record.simulated else "rows"
        size = f"{len(record.samples):,} {kind}, {wording.clock(record.duration_s)} long at full scale"
        self._say(notes.pop(0) if record.unsettled else f"Ready: {size}", notes)
        self.yes.setText("Open with no gap" if record.unsettled else "Open")
        self.yes.setEnabled(True)

    def _say(self, status: str, notes: Sequence[str] = ()) -> None:
        self.status.setText(in_words(status))
        self.notes.setText(" ".join(map(in_words, reversed(notes))) + self._unread)
        self.notes.setToolTip(plain_tip(self.notes.text()))  # there is room for two lines

    def _finish(self) -> None:
        own, saving = choices_path(self._path), self.saving.currentText()
        if saving == FOR_FOLDER:
            save_choices(for_whole_folder(self.choices, self._path), choices_path(self._path, for_folder=True))
        if saving == FOR_FILE or (saving == FOR_FOLDER and own.is_file()):  # or its older ones would still count
            save_choices(self.choices, own)
        self._open(self.choices)
