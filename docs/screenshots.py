"""Make the manual's screenshots from the real window, on simulated data. It takes about two minutes.

xvfb-run -s "-screen 0 1920x1080x24" .venv/bin/python docs/screenshots.py
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QEventLoop, QTimer

from console.app import application
from console.window import MainWindow
from engine.site import load_site

GAPWATCH = sys.executable, "-m", "main"
WARNED_S, BREACHED_S = 1406.0, 1436.0  # in the built-in offloading


def wait(is_done: Callable[[], object] = lambda: True, then_s: float = 1.0) -> None:
    def spin(seconds: float) -> None:
        loop = QEventLoop()
        QTimer.singleShot(round(1000 * seconds), loop.quit)
        loop.exec()

    deadline = time.monotonic() + 300
    while not is_done():
        if time.monotonic() > deadline:
            raise SystemExit("The window did not get there")
        spin(0.1)
    spin(then_s)


def save(window: MainWindow, name: str) -> None:
    """With 256 colours, for a third of the size."""
    wait()
    path = Path(__file__).with_name(f"{name}.png")
    window.grab().save(str(path))
    Image.open(path).convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=2).save(path, optimize=True)


def offloading(window: MainWindow) -> None:
    window.opener.open_simulated()
    wait(lambda: window.scene)
    window.toggle_pause()
    window.seek(WARNED_S)
    wait(lambda: window.scene)
    save(window, "watch")

    window.resize(1440, 810)
    window.seek(BREACHED_S)
    window.choose(tab="Alarms")
    wait(lambda: window.scene)
    save(window, "alarms")


def basin(window: MainWindow, records: list[Path]) -> None:
    window.set_watch(None)
    window.choose(tab="Analysis", palette="day")
    analysis = window.pages["Analysis"]
    for path in records:
        analysis.records.add(path)
    analysis.views.choose("Power spectra")
    wait(lambda: len(analysis.records.shelf.ticked) == len(records) and analysis.page.canvas.frames)
    save(window, "analysis")


def commissioning(window: MainWindow, record: Path) -> None:
    window.choose(tab="Sensors and site", palette="dusk")
    window.live.start(None)
    with subprocess.Popen([*GAPWATCH, "emit", record, "--duration", "20"], stdout=subprocess.DEVNULL):
        wait(lambda: window.scene and window.scene.snapshot.nearest_corner, then_s=6)
        window.banner.acknowledge.click()
        save(window, "sensors")
        tab = window.pages["Sensors and site"]
        tab.turn_to("Site")
        wait(lambda: tab.pages["Site"].editor.bench)
        tab.pages["Site"].editor.bench.go_to(("carriers", 0))
        save(window, "site")


def main(folder: Path) -> None:
    records = [folder / f"{condition}.csv" for condition in ("DL25", "DL26", "DL27")]
    for path in records:
        subprocess.run([*GAPWATCH, "simulate", path.stem, "--hours", "1", "--out", path], check=True)
    application()
    window = MainWindow(load_site())
    window.resize(1920, 1080)
    window.show()
    offloading(window)
    basin(window, records)
    commissioning(window, records[0])
    window.shut()
    window.wait_for_engines()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["GAPWATCH_HOME"]:
        main(Path(os.environ["GAPWATCH_HOME"]))
