"""Start Qt and run the window."""

import os
import signal
import sys
from collections.abc import Callable

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

import resources
from console.theme import font
from console.window import MainWindow
from engine.errors import InputError
from engine.site import Site


def has_display() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))


def application() -> QApplication:
    app = QApplication.instance() or QApplication(["gapwatch"])
    assert isinstance(app, QApplication)
    app.setStyle("Fusion")
    app.setFont(font(13))
    app.setWindowIcon(QIcon(str(resources.path("icon.svg"))))
    sys.setswitchinterval(5e-5)  # a frame takes the interpreter back from the feed hundreds of times
    return app


def run_console(site: Site, start: Callable[[MainWindow], None]) -> None:
    """If what `start` opens cannot be read, the command fails with the cause, unless it has no terminal to say so."""
    if not has_display():
        raise InputError("there is no display for the window; `gapwatch forecast` needs none")
    app = application()
    window = MainWindow(site)
    faults: list[str] = []

    def give_up(cause: str) -> None:
        if window.watch is None and sys.stderr is not None:
            faults.append(cause)
            window.close()

    window.failed_to_open.connect(give_up)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: app.quit())
    window.setGeometry(app.primaryScreen().availableGeometry())
    window.showMaximized()
    app.processEvents()
    start(window)
    app.exec()
    window.close()
    window.wait_for_engines(timeout_s=5)
    if faults:
        raise InputError(faults[0])
