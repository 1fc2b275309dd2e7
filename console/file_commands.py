"""The menu commands that ask for a file."""

from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication, QInputDialog

from console.views.dialogs import ask_file, ask_record
from engine.errors import InputError
from engine.live.workstation import Archive
from engine.records.record import MAX_SCALE
from engine.storage.recording import SUFFIX

if TYPE_CHECKING:
    from console.window import MainWindow

MODEL_FILES, SITE_FILES = "Models (*.safetensors)", "Sites (*.toml)"


def open_record(window: "MainWindow", is_model_test: bool = False) -> None:
    path = ask_record(window)
    scale, accepted = 1.0, path is not None
    if accepted and is_model_test:
        scale, accepted = QInputDialog.getDouble(window, "Model test", "The model's scale is 1 to", 64, 1, MAX_SCALE, 2)
    if path is not None and accepted:
        window.open_record(path, scale)


def import_record(window: "MainWindow") -> None:
    if path := ask_record(window):
        window.import_record(path)


def open_recording(window: "MainWindow") -> None:
    session = window.live.session
    folder = (session.archive if session else Archive(window.site.name)).folder
    if path := ask_file(window, "Open recording", f"Recordings (*{SUFFIX})", folder=folder):
        window.open_record(path)


def use_site(window: "MainWindow") -> None:
    if window.live.session is not None:
        window.show_notice("A live watch keeps its site; change it under Sensors and site")
    elif path := ask_file(window, "The site for records and drills", SITE_FILES, folder=window.site_path):
        try:
            window.show_notice(window.use_site(path))
        except InputError as error:
            window.show_notice(str(error))


def start_live(window: "MainWindow") -> None:
    if path := ask_file(window, "The site to watch", SITE_FILES, folder=window.site_path):
        window.start_live(path)


def compare_with_file(window: "MainWindow") -> None:
    if path := ask_file(window, "Open model", MODEL_FILES):
        window.compare(str(path))


def report(window: "MainWindow") -> None:
    from console.views.report_dialog import ReportDialog

    ReportDialog(window).show()


def diagnostics(window: "MainWindow") -> None:
    name = Path.home() / f"gapwatch-{datetime.now(UTC):%Y%m%d-%H%M}.zip"
    if path := ask_file(window, "Save diagnostics", "Zip files (*.zip)", save_suffix="zip", folder=name):
        save_diagnostics(window, path)


def save_diagnostics(window: "MainWindow", path: Path) -> None:
    from engine.live import diagnostics

    screen = {
        "platform": QApplication.platformName(),
        "monitors": [(each.size().toTuple(), each.devicePixelRatio()) for each in QApplication.screens()],
        "sound": not window.horn.unavailable,
        "shown": {name: field.text() for name, field in {"mode": window.status.mode, **window.status.fields}.items()},
    }
    try:
        diagnostics.save_diagnostics(path, window.live.session, screen)
        window.show_notice(f"Saved {path}: the logs, the site, the sensors' state and the journal, and no recording")
    except InputError as error:
        window.show_notice(str(error))
