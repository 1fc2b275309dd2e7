"""Time the analyses and the Analysis tab, and measure how far the three-hour least gap can be trusted.

    .venv/bin/pip install --no-deps --target /tmp/qats qats==5.5.0       # the peer; it needs nothing that is not here
    PYTHONPATH=/tmp/qats xvfb-run -s "-screen 0 1920x1080x24" .venv/bin/python benchmarks/analysis.py [PART ...]

The parts are `folder`, `screen` and `tail`; all three if none is named. `--cpu` times by the processor's clock,
which is fairer on a busy machine.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from engine.analysis.channels import Channel, believed_channels
from engine.analysis.extremes import extremes_of, gap_extremes
from engine.analysis.spectra import spectra_of
from engine.analysis.statistics import statistics_table
from engine.records.clean_table import write_clean_table
from engine.records.record import Record
from engine.samples import CORNERS, GAP, Samples
from engine.simulation.conditions import CONDITIONS
from engine.simulation.simulator import simulate
from engine.site import load_site
from engine.sources import open_record, record_files

SITE = load_site()
ROWS, PERIOD_S, SEGMENT = 90_000, 0.16, 8192
REPEATS, FRAMES = 3, 60
clock = time.process_time if "--cpu" in sys.argv else time.perf_counter


def write(path: Path, samples: Samples) -> Path:
    with path.open("w") as file:
        write_clean_table(file, samples)
    return path


def timed(work: Callable[..., object], *arguments: object) -> tuple[float, object]:
    begun = clock()
    result = work(*arguments)
    return clock() - begun, result


def folder(scratch: Path) -> None:
    """The 15 conditions. Gapwatch also screens the samples and derives a pair's relative motions, gap and extremes."""
    try:
        from qats import TsDB
        from qats.app.funcs import calculate_psd, calculate_stats
    except ImportError:
        sys.exit(f"qats is not installed:\n{__doc__}")
    for name, condition in CONDITIONS.items():
        write(scratch / f"{name}.csv", simulate(condition, duration_s=ROWS * PERIOD_S, seed=0))

    def ours(record: Record) -> dict[str, float]:
        channels = believed_channels(record, SITE)
        spectra_of(channels.values())
        extremes_of(channels, SITE.gap.limit_m)
        return dict(statistics_table(channels.values()).set_index("channel")["std"])

    def as_its_window_does(series: dict) -> dict[str, float]:
        calculate_psd(series, None, None, SEGMENT, False)
        return {name: found["std"] for name, found in calculate_stats(series, None, None).items()}

    def by_its_plain_calls(series: dict) -> dict[str, float]:
        for each in series.values():
            each.psd(nperseg=SEGMENT)
        return {name: each.stats()["std"] for name, each in series.items()}

    def read_by_qats(path: Path) -> dict:
        return TsDB.fromfile(str(path)).getm(names="*", fullkey=False, store=False)

    peers = {
        "Gapwatch": (open_record, ours),
        "qats, as its window calls it": (read_by_qats, as_its_window_does),
        "qats, by stats() and psd()": (read_by_qats, by_its_plain_calls),
    }
    paths = record_files(scratch)
    seconds, deviations = np.zeros((len(peers), REPEATS, 2)), {}
    for repeat in range(REPEATS):
        for path in paths:
            for place, (name, (read, analyse)) in enumerate(peers.items()):
                reading_s, data = timed(read, path)
                working_s, deviations[name] = timed(analyse, data)
                seconds[place, repeat] += reading_s, working_s
            mine, *theirs = deviations.values()
            assert all(np.isclose(mine[name], std, 1e-4) for found in theirs for name, std in found.items()), path
    best = seconds.min(axis=1)
    print(f"Statistics and spectra of {len(paths)} records of {ROWS:,} rows, best of {REPEATS}")
    for name, (reading_s, working_s) in zip(peers, best, strict=True):
        ratio = (reading_s + working_s) / best[0].sum()
        print(
            f"  {name:30} reading {reading_s:5.2f} s, analysis {working_s:5.2f} s; {ratio:.1f} times Gapwatch's total"
        )


def screen(scratch: Path) -> None:
    """A pair's twelve time histories in a 1920×1080 window, with the libraries already loaded."""
    from PySide6.QtCore import QEventLoop, QPoint, Qt
    from PySide6.QtGui import QWheelEvent

    from console.app import application
    from console.views.analysis.tab import AnalysisTab
    from console.window import MainWindow

    app, window = application(), MainWindow(SITE)
    window.resize(1920, 1080)
    window.show()
    window.choose(tab="Analysis")
    tab: AnalysisTab = window.pages["Analysis"]
    canvas, pair = tab.page.canvas, simulate(CONDITIONS["DL26"], duration_s=ROWS * PERIOD_S, seed=0)

    def open_and_draw(path: Path) -> None:
        tab.records.remove([*tab.records.shelf.entries])
        tab.records.add(path)
        while not canvas.frames:
            app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    def turn_wheel(notches: float) -> None:
        at, keys = canvas.frames[0].box.center(), (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
        turn = QPoint(), QPoint(0, round(120 * notches))
        app.sendEvent(canvas, QWheelEvent(at, at, *turn, *keys, Qt.ScrollPhase.NoScrollPhase, False))
        canvas.repaint()

    open_and_draw(write(scratch / "warm.csv", pair[:2000]))
    for copies in (1, 10):  # forwards and backwards in turn, so that the joins are no jumps
        values = np.concatenate([pair.values[:: (-1) ** copy] for copy in range(copies)])
        path = write(scratch / "pair.csv", Samples(pair.channels, PERIOD_S * np.arange(len(values)), values))
        opening_s = np.median([timed(open_and_draw, path)[0] for _ in range(REPEATS)])
        frames_ms = [1000 * timed(turn_wheel, way)[0] for way in np.repeat([0.8, -0.8], FRAMES // 2)]
        print(
            f"{len(values):,} rows: on screen in {opening_s:.2f} s; "
            f"a zoom frame takes {np.median(frames_ms):.0f} ms, and at most {max(frames_ms):.0f} ms"
        )
    window.shut()
    window.wait_for_engines()


def tail(_: Path) -> None:
    """Each three hours' estimate, against the level that 63% of all the stretches went under."""
    rows, random = round(3 * 3600 / PERIOD_S), np.random.default_rng(7)
    hz = np.fft.rfftfreq(100 * rows, PERIOD_S)
    waves = np.exp(-(((hz - 0.08) / 0.015) ** 2))

    def gaussian(density: np.ndarray) -> list:
        series = np.fft.irfft(density**0.5 * (random.normal(size=len(hz)) + 1j * random.normal(size=len(hz))))
        gaps, time_s = 4.5 + 0.4 * series.reshape(-1, rows) / series.std(), PERIOD_S * np.arange(rows)
        channels = (Channel(GAP, "gap", "m", time_s, gap, PERIOD_S, 1) for gap in gaps)
        return [extremes_of(dict.fromkeys((GAP, *CORNERS), channel), 3.0) for channel in channels]

    def simulated(name: str) -> list:
        runs = (simulate(CONDITIONS[name], duration_s=3 * 3600, seed=seed) for seed in range(12))
        return [gap_extremes(Record(name, samples), SITE) for samples in runs]

    seas = {"Gaussian, waves alone": gaussian(waves)}
    seas["Gaussian, mostly slow drift"] = gaussian(waves + 40 * np.exp(-(((hz - 0.01) / 0.003) ** 2)))
    for name, found in (seas | {name: simulated(name) for name in ("DL25", "DL26", "DL27")}).items():
        truth = np.quantile([each.least_m for each in found], 1 - 1 / np.e)
        estimate, low, high = np.array([(e.tail.most_probable_m, *e.tail.interval_m) for e in found if e.tail]).T
        print(
            f"{name}: {len(estimate)} of {len(found)} fitted; truth {truth:.2f} m, mean error "
            f"{estimate.mean() - truth:+.2f} m, spread {estimate.std():.2f} m, "
            f"interval holds it {np.mean((low < truth) & (truth < high)):.0%}"
        )


if __name__ == "__main__":
    parts = {"folder": folder, "screen": screen, "tail": tail}
    for part in [name for name in sys.argv[1:] if name != "--cpu"] or parts:
        with TemporaryDirectory() as scratch:
            parts[part](Path(scratch))
