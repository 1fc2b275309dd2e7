"""Start Qt and run the window."""

import gc
import os
import signal
import sys
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

import resources
from console import preferences
from console.logs import start_logging
from console.theme import font
from console.window import MainWindow
from engine.errors import InputError
from engine.garbage import collect_due
from engine.site import Site

COLLECT_MS, SAVE_MS = 250, 30_000


def has_display() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))


def application() -> QApplication:
    app = QApplication.instance() or QApplication(["gapwatch"])
    assert isinstance(app, QApplication)
    app.setStyle("Fusion")
    app.setFont(font(13))
    app.setWindowIcon(QIcon(str(resources.path("icon.svg"))))
    QIcon.setThemeSearchPaths([":/icons"])  # searching the desktop's themes holds up the first file dialog for 0.4 s
    sys.setswitchinterval(2e-4)  # a frame takes the interpreter back hundreds of times; but each switch costs too
    return app


def collect_garbage_on_a_timer(app: QApplication) -> None:
    """Left to itself, the collector runs on any thread; and a Qt object that is freed on another can crash."""
    gc.disable()
    timer = QTimer(app, interval=COLLECT_MS)
    timer.timeout.connect(collect_due)
    timer.start()


def run_console(site: Site, site_path: Path | None, start: Callable[[MainWindow], None]) -> None:
    """If what `start` opens cannot be read, the command fails with the cause, unless it has no terminal to say so."""
    if not has_display():
        raise InputError("there is no display for the window; `forecast` and `live --headless` need none")
    app = application()
    collect_garbage_on_a_timer(app)
    window = MainWindow(site, site_path, preferences.saved_choices())
    window.failed_unexpectedly.connect(window.show_unexpected)
    start_logging(window.failed_unexpectedly.emit)
    faults: list[str] = []

    def give_up(cause: str) -> None:
        if window.watch is None and sys.__stderr__ is not None:
            faults.append(cause)
            window.close()

    def shut_all() -> None:
        for each in MainWindow.all_open[:]:
            each.shut()
            each.wait_for_engines(timeout_s=5)

    window.failed_to_open.connect(give_up)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: app.exit())
    preferences.show_as_saved(window)
    saver = QTimer(window, interval=SAVE_MS)  # a workstation is switched off more often than Gapwatch is closed
    for occasion in (saver.timeout, window.closing):
        occasion.connect(lambda: preferences.save(window) if window.isVisible() else None)
    saver.start()
    app.processEvents()
    try:
        start(window)
        app.exec()
    finally:
        shut_all()
    window.wait_for_engines(timeout_s=5)
    if faults:
        raise InputError(faults[0])
