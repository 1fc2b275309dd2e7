"""Time the real window beside plain pyqtgraph, on simulated data. It takes about four minutes.

xvfb-run -s "-screen 0 1920x1080x24" .venv/bin/python benchmarks/window.py
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from itertools import pairwise
from pathlib import Path

BARE = """
import pyqtgraph as pg, time
app, window = pg.mkQApp(), pg.PlotWidget()
window.resize(1920, 1080); window.show(); app.processEvents(); window.repaint(); print(time.time())
"""
OURS = """
import console.cli, os, time
from console.app import run_console
from engine.site import load_site
run_console(load_site(), None, lambda window: (window.repaint(), print(time.time(), flush=True), os._exit(0)))
"""


def first_frames():
    def seconds(code):
        begun = time.time()
        return float(subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout) - begun

    bare, ours = map(statistics.median, zip(*((seconds(BARE), seconds(OURS)) for _ in range(7)), strict=True))
    print(f"first frame: {ours:.2f} s; a bare pyqtgraph window {bare:.2f} s; {ours / bare:.2f} times")


def frame_ms(app, draw, count=60):
    times = []
    for _ in range(count + 10):
        begun = time.perf_counter()
        draw()
        app.processEvents()
        times.append(1000 * (time.perf_counter() - begun))
    return statistics.mean(times[10:])


def plain_pyqtgraph(app, window):
    """The same thirteen curves, forecasts and bands, with pyqtgraph's defaults. Fetching them is not timed."""
    import pyqtgraph as pg

    from engine.samples import GAP, PAIR
    from engine.snapshot import Snapshot

    grid, plots = pg.GraphicsLayoutWidget(), {}
    for index, channel in enumerate((GAP, *PAIR), -1):
        plot = grid.addPlot(0, 0, 1, 6) if channel == GAP else grid.addPlot(1 + index // 6, index % 6)
        plots[channel] = [plot.plot() for _ in range(4)]
        plot.addItem(pg.FillBetweenItem(*plots[channel][2:], brush=(80, 120, 200, 70)))
    watch, frames = window.watch, []
    for frame in range(70):
        snapshot = Snapshot(watch.site, watch.history, watch.now_s + 0.3 * frame, window.choices.span_s)
        frames.append({channel: (snapshot.past(channel), snapshot.path(channel)) for channel in plots})

    def draw():
        for channel, (past, path) in frames.pop().items():
            lines = (path.mean, path.mean - path.half_width, path.mean + path.half_width)
            for curve, points in zip(plots[channel], (past, *((path.ahead_s, line) for line in lines)), strict=True):
                curve.setData(*points)

    window.hide()
    grid.resize(1920, 1080)
    grid.show()
    milliseconds = frame_ms(app, draw)
    grid.close()
    window.show()
    return milliseconds


def longest_stall(app, title, start, is_done):
    from PySide6.QtCore import QEventLoop, Qt, QTimer

    beats, loop = [time.perf_counter()], QEventLoop()
    timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: (beats.append(time.perf_counter()), is_done() and loop.quit()))
    timer.start()
    start()
    loop.exec()
    longest = max(later - earlier for earlier, later in pairwise(beats))
    print(f"{title}: {beats[-1] - beats[0]:.1f} s; the window's longest stall {1000 * longest:.0f} ms")


def the_window(folder):
    from console.app import application, collect_garbage_on_a_timer
    from console.views.report_dialog import ReportDialog
    from console.window import MainWindow
    from engine.site import load_site

    short, long = folder / "4h.csv", folder / "12h.csv"
    for path, hours in ((short, 4), (long, 12.2)):
        line = [sys.executable, "-m", "main", "simulate", "DL26", "--hours", str(hours), "--out", path]
        subprocess.run(line, check=True, capture_output=True)
    app, window = application(), MainWindow(load_site())
    collect_garbage_on_a_timer(app)
    window.resize(1920, 1080)
    window.show()
    app.processEvents()

    def worked_through(path):
        runner = window.replay.runner if window.replay and window.watch.name == path.name else None
        return runner and runner.history and runner.history.end_s >= runner.end_s - 1

    def forecasting():
        return window.scene and window.scene.snapshot.has_forecast

    longest_stall(app, "the built-in offloading, to its first forecast", window.opener.open_simulated, forecasting)
    longest_stall(
        app, "4 h, on screen", lambda: window.opener.open_record(short), lambda: window.watch.name == short.name
    )
    longest_stall(app, "4 h, worked through", lambda: None, lambda: worked_through(short))
    models = window.pages["Models"]
    models.model.setCurrentText("sl-nn")
    train = partial(models.start_training, folder / "model.safetensors")
    longest_stall(app, "training sl-nn", train, lambda: not models.jobs.job.is_alive)
    dialog = ReportDialog(window, short)
    dialog.out.setText(str(folder / "report.pdf"))
    longest_stall(app, "a report", dialog.yes.click, (folder / "report.pdf").exists)
    dialog.close()

    window.opener.open_record(long, at_s=12.1 * 3600)
    longest_stall(app, "12 h, worked through", lambda: None, lambda: worked_through(long))
    window._timer.stop()

    def draw():
        window.watch.advance(0.3)  # far enough for every plot to be drawn again
        window.refresh()

    def ours(span_s):
        window.seek(12.1 * 3600)
        window.choose(span_s=span_s)
        return frame_ms(app, draw)

    rounds = [(ours(43200.0), ours(300.0), plain_pyqtgraph(app, window)) for _ in range(5)]  # a machine's pace drifts
    long_span, usual, plain = map(statistics.median, zip(*rounds, strict=True))
    print(f"a full refresh of 5 min: {usual:.1f} ms; of 12 h: {long_span:.1f} ms, {long_span / usual:.2f} times")
    print(f"plain pyqtgraph, 5 min: {plain:.1f} ms, {plain / usual:.1f} times ours")
    window.shut()
    window.wait_for_engines()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"GAPWATCH_HOME": scratch, "OPENBLAS_NUM_THREADS": "1"}
        first_frames()
        the_window(Path(scratch))
