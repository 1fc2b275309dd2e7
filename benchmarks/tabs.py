"""Time the first visit to every tab, page and Analysis view, on a short and a long simulated record.

xvfb-run -s "-screen 0 1920x1080x24" .venv/bin/python benchmarks/tabs.py [--cpu] [HOURS...]

Each record gets a process of its own, so that nothing is imported or built beforehand. With --cpu, stalls and
refreshes are in the processor time of the screen's thread, which a busy machine disturbs less.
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

CLOCK = time.thread_time if "--cpu" in sys.argv else time.perf_counter


def wait(start, is_done):
    """The seconds until it is done and drawn, and the longest stall meanwhile."""
    from PySide6.QtCore import QEventLoop, Qt, QTimer

    begun, beats, done, loop = time.perf_counter(), [CLOCK()], [], QEventLoop()

    def beat():
        beats.append(CLOCK())
        if len(done) == 3:  # by now it is painted
            loop.quit()
        elif done or is_done():
            done.append(time.perf_counter())

    timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(beat)
    timer.start()
    start()
    loop.exec()
    timer.stop()
    return done[-1] - begun, max(later - earlier for earlier, later in pairwise(beats))


def steady_refresh(app, window):
    """Of the whole window, while the replay plays."""
    costs = []
    for _ in range(15):
        begun = CLOCK()
        window.watch.advance(0.1)
        window.refresh()
        app.processEvents()
        costs.append(CLOCK() - begun)
    return statistics.median(costs)


def visits(window):
    """Each is a name, the click, and whether its content is there."""
    pages = window.pages

    def tab(name, is_there=lambda page: True):
        click = window.tabs.buttons[name].click
        return name, click, lambda: name in pages.made and is_there(pages[name])

    def inner(outer, name, is_there=lambda page: True):
        split = pages[outer]
        return (
            f"→ {name}",
            partial(split.turn_to, name),
            lambda: name in split.pages.made and is_there(split.pages[name]),
        )

    yield tab("Alarms", lambda split: split.pages.made)
    yield inner("Alarms", "Tuning")
    tuning = pages["Alarms"].pages["Tuning"]
    yield "→ Tuning: score the open record", tuning.score_open.click, lambda: tuning.tuning
    yield tab("Outlook", lambda outlook: outlook.next_block.table.rowCount())
    yield tab("Analysis", lambda analysis: analysis.page.canvas.frames)

    from console.views.analysis.catalogue import VIEWS

    analysis = pages["Analysis"]
    for title in list(VIEWS)[1:]:
        yield f"→ {title}", partial(analysis.views.choose, title), lambda: True
        if title == "RMSE against horizon":
            yield f"→ {title}: run", analysis.controls.run.click, lambda: analysis.page.canvas.frames
    yield tab("Models")
    yield tab("Sensors and site", lambda split: split.pages.made)
    yield inner("Sensors and site", "Site", lambda page: page.editor.bench)
    bench = pages["Sensors and site"].pages["Site"].editor.bench
    for path in (("carriers", 0), ("alarms",), ("advice",), ("feeds", 0)):
        yield f"→ Site: {bench.sections.titles[path]}", partial(bench.go_to, path), lambda: True
    yield tab("Watch")


def time_the_tabs(path):
    from console.app import application, collect_garbage_on_a_timer
    from console.window import MainWindow
    from engine.site import load_site

    app, window = application(), MainWindow(load_site())
    collect_garbage_on_a_timer(app)
    window.resize(1920, 1080)
    window.show()

    def is_worked_through():
        runner = window.replay and window.replay.runner
        return runner and runner.history and runner.history.end_s >= runner.end_s - 1

    wait(partial(window.opener.open_record, path), is_worked_through)
    window.seek(window.replay.runner.end_s - 300)
    print("| Page | Content after, s | Longest stall, ms | A steady refresh, ms |\n|---|---|---|---|")
    for name, click, is_there in visits(window):
        seconds, stall = wait(click, is_there)
        print(f"| {name} | {seconds:.2f} | {1000 * stall:.0f} | {1000 * steady_refresh(app, window):.1f} |", flush=True)
    window.shut()
    window.wait_for_engines()


def main(arguments):
    if arguments and Path(arguments[0]).is_file():
        time_the_tabs(Path(arguments[0]))
        return
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["GAPWATCH_HOME"], path = scratch, Path(scratch) / "sea.csv"
        for hours in arguments or ("0.34", "4"):
            line = [sys.executable, "-m", "main", "simulate", "DL26", "--hours", hours, "--out", path]
            subprocess.run(line, check=True, capture_output=True)
            print(f"\n{hours} simulated hours:\n", flush=True)
            subprocess.run([sys.executable, __file__, path, *sys.argv[1:]], check=True)


if __name__ == "__main__":
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    main([each for each in sys.argv[1:] if each != "--cpu"])
