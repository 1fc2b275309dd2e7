"""The menu commands that ask for a file."""

from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication

from console.views.file_dialogs import ask_file, ask_record, ask_scale
from engine.errors import InputError
from engine.live.workstation import Archive
from engine.storage.recording import SUFFIX

if TYPE_CHECKING:
    from console.window import MainWindow

MODEL_FILES, SITE_FILES = "Models (*.safetensors)", "Sites (*.toml)"
KEEPS_ITS_SITE = "A live watch keeps its site; change it under Sensors and site"


def open_record(window: "MainWindow") -> None:
    ask_record(window, window.opener.open_record)


def open_model_test(window: "MainWindow") -> None:
    ask_record(window, lambda path: ask_scale(window, partial(window.opener.open_record, path)))


def import_record(window: "MainWindow") -> None:
    ask_record(window, window.opener.import_record)


def open_recording(window: "MainWindow") -> None:
    session = window.live.session
    folder = (session.archive if session else Archive(window.site.name)).folder
    ask_file(window, "Open recording", f"Recordings (*{SUFFIX})", window.opener.open_record, start=folder)


def use_site(window: "MainWindow") -> None:
    def use(path: Path) -> None:
        try:
            window.show_notice(KEEPS_ITS_SITE if window.live.session else window.use_site(path))
        except InputError as error:
            window.show_notice(str(error))

    if window.live.session is not None:
        window.show_notice(KEEPS_ITS_SITE)
    else:
        ask_file(window, "The site for records and drills", SITE_FILES, use, start=window.site_path)


def start_live(window: "MainWindow") -> None:
    ask_file(window, "The site to watch", SITE_FILES, window.live.start, start=window.site_path)


def compare_with_file(window: "MainWindow") -> None:
    ask_file(window, "Open model", MODEL_FILES, lambda path: window.compare(str(path)))


def report(window: "MainWindow") -> None:
    from console.views.report_dialog import ReportDialog

    ReportDialog(window).show()


def diagnostics(window: "MainWindow") -> None:
    name = Path.home() / f"gapwatch-{datetime.now(UTC):%Y%m%d-%H%M}.zip"
    ask_file(window, "Save diagnostics", "Zip files (*.zip)", partial(save_diagnostics, window), "zip", name)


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
