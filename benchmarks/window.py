"""Time the real window from the start of its process: first frame, first forecast, stalls, and the cost of a frame.

xvfb-run -s "-screen 0 1920x1080x24" .venv/bin/python benchmarks/window.py [RECORD]
"""

import subprocess
import sys
import time
from pathlib import Path


def watch(started: float, record: str | None) -> None:
    import console.cli  # noqa: F401  (what the command imports)

    # isort: split
    import numpy as np
    from PySide6.QtCore import Qt, QTimer

    from console.app import run_console
    from console.window import MainWindow
    from engine.site import load_site

    marks: dict[str, float] = {}
    beats: list[float] = []

    def beat(window: MainWindow) -> None:
        beats.append(time.time())
        if window.scene is not None and window.scene.snapshot.has_forecast:
            marks.setdefault("first forecast", time.time())
        history = window.watch and window.watch.runner.history
        if "first forecast" in marks and history.end_s >= window.watch.record.duration_s and "idle" not in marks:
            marks["idle"] = time.time()
            report(window)

    def report(window: MainWindow) -> None:
        for name, moment in marks.items():
            print(f"{'whole record done' if name == 'idle' else name}: {moment - started:.1f} s")
        pauses = 1000 * np.diff(beats)
        longest, usual = pauses.max(), np.percentile(pauses, 99)
        print(f"event loop meanwhile: longest pause {longest:.0f} ms, 99th percentile {usual:.0f} ms")
        window.seek(window.watch.record.duration_s - 60)
        for span_s in (120.0, 3600.0):
            window.choose(span_s=span_s)
            begun = time.perf_counter()
            for _ in range(30):
                window.watch.advance(0.1)
                window.refresh()
                window.repaint()
            print(f"one frame, {span_s / 60:g} min span: {(time.perf_counter() - begun) / 30 * 1000:.0f} ms")
        window.close()

    def start(window: MainWindow) -> None:
        window.repaint()
        marks["first frame"] = time.time()
        window.open_record(Path(record)) if record else window.open_simulated()
        timer = QTimer(window, interval=5, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(lambda: beat(window))
        timer.start()

    run_console(load_site(), None, start)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--started"]:
        watch(float(sys.argv[2]), next(iter(sys.argv[3:]), None))
    else:
        subprocess.run([sys.executable, __file__, "--started", str(time.time()), *sys.argv[1:]], check=True)
