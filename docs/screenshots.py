"""Make the manual's screenshot from the built-in offloading.

xvfb-run -s "-screen 0 1920x1080x24" .venv/bin/python docs/screenshots.py
"""

import os
import tempfile
from pathlib import Path

from PySide6.QtCore import QTimer

from console.app import run_console
from console.window import MainWindow
from engine.site import load_site


def start(window: MainWindow) -> None:
    def save_at_the_warning() -> None:
        if window.scene is not None and any(alert.name == "gap_action" for alert in window.scene.alarms.alerts):
            window.grab().save(str(Path(__file__).with_name("watch.png")))
            window.close()
        window.in_replay(lambda replay: replay.playback.set_speed(5))

    window.opener.open_simulated()
    timer = QTimer(window, interval=100)
    timer.timeout.connect(save_at_the_warning)
    timer.start()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["GAPWATCH_HOME"]:  # the default palette, whatever was saved
        run_console(load_site(), None, start)
