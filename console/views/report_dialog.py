"""Write a report from the window: choose its source, models, format and destination."""

import re
from dataclasses import replace
from functools import partial
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QStandardPaths, QTimer, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QWidget

from console import wording
from console.views.dialogs import Dialog
from console.views.figures import JobBar
from console.views.file_dialogs import FileDialog, Mode, ask_file
from console.views.widgets import Segments, button, column, paragraph, row
from engine.analysis.reports.background import write_apart
from engine.analysis.reports.order import Order
from engine.errors import InputError
from engine.forecast.models import HYBRID, MODEL_NAMES
from engine.runner import RecordingRunner
from engine.storage.recording import SUFFIX, is_recording

if TYPE_CHECKING:
    from console.window import MainWindow

FORMATS = {".html": "HTML", ".pdf": "PDF"}
REPORT_SUFFIX = re.compile(r"\.(pdf|html?)$", re.IGNORECASE)
KINDS = {  # of source: its usual model, and what the dialog says of it
    "recording": (HYBRID, "An operation as it was watched, up to its newest moment, with the model that ran then."),
    "record": (HYBRID, "An operation: the record is run through the engine with one model."),
    "folder": ("ar", "A campaign of the folder's tests. Persistence is always scored. All but ar are slow."),
    "": ("", "Choose a recording or a record for an operation, or a folder of tests for a campaign."),
}


class ReportDialog(Dialog):
    def __init__(self, window: "MainWindow", source: Path | None = None, scale: float = 1.0) -> None:
        self._window, self._order, self._kind = window, Order(Path()), ""
        self._suggested, self._to_replace, self.written = "", Path(), Path()
        self.source, self.about = QLineEdit(readOnly=True, placeholderText="None chosen"), paragraph(role="muted")
        self.models = {name: QCheckBox(name) for name in MODEL_NAMES if name != "persistence"}
        for name, box in self.models.items():
            box.clicked.connect(partial(self._choose_model, name))
        self.formats, self.out = Segments("", FORMATS, self._choose_format), QLineEdit()
        self.out.textChanged.connect(self._show_format)
        self.out.setAccessibleName("Save as")
        self.source.setAccessibleName("Source")
        file = button("File…", partial(self._ask, "A recording or a record", Mode.ExistingFile))
        folder = button("Folder…", partial(self._ask, "A folder of tests", Mode.Directory))
        browse = button("Browse…", self._ask_where)

        form = QFormLayout()
        form.setContentsMargins(0, 0, 0, 0)
        form.setSpacing(10)
        form.addRow("Source", row((self.source, 1), file, folder))
        form.addRow("Models", row(*self.models.values(), 1, spacing=14))
        form.addRow("Format", row(self.formats, 1))
        form.addRow("Save as", row((self.out, 1), browse))
        self._choices = QWidget()
        self._choices.setLayout(form)
        self._choices.setMinimumWidth(600)
        self.jobs, self.outcome = JobBar(), paragraph(bold=True)
        self.open_it = button("Open the report", self._open_report)
        body = column(self.about, self._choices, self.jobs, row((self.outcome, 1), self.open_it), 1, spacing=12)
        super().__init__(window, "Write a report", body, "Write", self._start)
        self.no.setText("Close")
        self.jobs.cancel.setText("Stop")
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._follow)
        self._show_running(False)
        self.choose_source(source or self._watched_path(), scale)

    def _watched_path(self) -> Path | None:
        session, replay = self._window.live.session, self._window.replay
        if session is not None and session.visit is not None:
            return session.visit.path
        return replay.runner.path if replay and isinstance(replay.runner, RecordingRunner) else None

    def choose_source(self, path: Path | None, scale: float = 1.0) -> None:
        """With no path, the record that the window has open."""
        window, name = self._window, ""
        if path is not None:
            # By its name first: opening a recording that this process is writing would release its lock.
            is_recorded = path.suffix == SUFFIX or is_recording(path)
            self._kind, name = "folder" if path.is_dir() else "recording" if is_recorded else "record", str(path)
            site_path = None if self._kind == "recording" else window.site_path
            self._order = Order(
                Path(), (path,), site=window.site if site_path else None, site_path=site_path, scale=scale
            )
        elif window.replay is not None:
            self._kind, name = "record", window.replay.name
            self._order = Order(Path(), record=window.replay.record, site=window.replay.site)
        usual, about = KINDS[self._kind]
        self.source.setText(name)
        self.about.setText(about + f" It is read as a model test at {wording.scale(scale)}." * (scale != 1))
        for model, box in self.models.items():
            box.setChecked(model == usual)
            box.setEnabled(self._kind in ("record", "folder"))
        if self.out.text() == self._suggested:
            self._suggested = str(_free_name(Path(name).name, self._suffix()))
            self.out.setText(self._suggested)

    def _choose_model(self, chosen: str) -> None:
        for name, box in self.models.items() if self._kind == "record" else ():
            box.setChecked(name == chosen)

    def _suffix(self) -> str:
        return ".pdf" if self.out.text().strip().lower().endswith(".pdf") else ".html"

    def _show_format(self) -> None:
        self.formats.show_choice(self._suffix())

    def _choose_format(self, suffix: str) -> None:
        text = REPORT_SUFFIX.sub("", self.out.text().strip()) + suffix
        self._suggested = text if self.out.text() == self._suggested else self._suggested
        self.out.setText(text)

    def _ask(self, title: str, mode: Mode) -> None:
        FileDialog(self, title, mode, lambda paths: self.choose_source(paths[0])).show()

    def _ask_where(self) -> None:
        def take(path: Path) -> None:
            self.out.setText(str(path))

        dialog = ask_file(self, "Save the report as", "", take, self._suffix(), Path(self.out.text()))
        dialog.asks_to_replace = False  # Write does

    def _start(self) -> None:
        self.fault.hide()
        self._show_running(False)
        models, typed = tuple(name for name, box in self.models.items() if box.isChecked()), self.out.text().strip()
        if not self._kind or not models or not typed:
            raise InputError(f"Choose a {'source' if not self._kind else 'file to save' if models else 'model'} first")
        try:
            out = Path(typed if REPORT_SUFFIX.search(typed) else typed + self._suffix()).expanduser()
            is_there = out.exists()
        except (OSError, RuntimeError) as error:
            raise InputError(f"That name cannot be used: {getattr(error, 'strerror', error)}") from error
        if is_there and out != self._to_replace:
            self._to_replace = out
            raise InputError(f"{out.name} is there already. Press Write again to replace it")
        self.written, self._to_replace = out.absolute(), Path()
        self.jobs.start(partial(write_apart, replace(self._order, out=self.written, models=models)))
        self._show_running(True)
        self._timer.start()

    def _show_running(self, running: bool, outcome: str = "", is_written: bool = False) -> None:
        self._choices.setEnabled(not running)
        self.yes.setEnabled(not running)
        self.no.setText("Stop and close" if running else "Close")
        self.jobs.setVisible(running)
        self.outcome.setText(outcome)
        self.outcome.setVisible(bool(outcome))
        self.open_it.setVisible(is_written)

    def _follow(self) -> None:
        if (job := self.jobs.collect()) is None:
            return
        self._timer.stop()
        if job.result is None:
            self._show_running(False, "Stopped; nothing was written" if job.cancelled else f"Not written: {job.error}")
            return
        left_out = f" Some of the work failed, as the report says: {job.result[0][:300]}" if job.result else ""
        self._show_running(False, f"{self.written.name} is written.{left_out}", is_written=True)
        self.open_it.setFocus()

    def _open_report(self) -> None:
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(self.written)):
            self.outcome.setText(f"No program here opens it. It is at {self.written}")

    def accept(self) -> None:
        """It stays, to show the progress."""

    def reject(self) -> None:
        if self.jobs.job is not None:
            self.jobs.job.cancel()
        super().reject()


def _free_name(source: str, suffix: str) -> Path:
    documents = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation))
    folder = documents if documents.is_dir() else Path.home()
    stem = re.sub(r"[^\w -]+", " ", re.sub(r"(\.\w{1,6})+$", "", source)).strip()[:60]
    names = (f"{stem} report{number}{suffix}".strip() for number in chain([""], (f" {n}" for n in count(2))))
    return next(folder / name for name in names if not (folder / name).exists())
