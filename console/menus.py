"""The menus, and with them every keyboard shortcut."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QFileDialog, QInputDialog, QMessageBox, QWidget

from console import wording
from console.theme import PALETTES
from console.watch import HORIZONS_S, SPANS_S
from engine.alarms.deeds import Action
from engine.catalogue import Phase
from engine.feeds.drills import DRILLS
from engine.forecast.models import HYBRID, MODEL_NAMES
from engine.live.workstation import Archive
from engine.records.record import MAX_SCALE
from engine.storage.recording import SUFFIX

if TYPE_CHECKING:
    from console.window import MainWindow

MODEL_FILES = "Models (*.safetensors)"
TABS = ("Watch", "Alarms", "Outlook", "Models", "Sensors and site")

T = TypeVar("T")
Entry = tuple[str, str, Callable[[], object]] | None  # text, keys between spaces, what it does; or a separator


def add_menus(window: "MainWindow") -> None:
    def skip(seconds: float) -> Callable[[], None]:
        return partial(window.in_replay, lambda replay: replay.skip(seconds))

    def step_speed(steps: int) -> Callable[[], None]:
        return partial(window.in_replay, lambda replay: replay.playback.step_speed(steps))

    choices, choose, live = window.choices, window.choose, window.live
    horizons = {f"Horizon {wording.duration(horizon)}": horizon for horizon in HORIZONS_S}
    menus: dict[str, list[Entry]] = {
        "&File": [
            ("&Open record…", "Ctrl+O", partial(_open_record, window, False)),
            ("Open &model test…", "Ctrl+Shift+O", partial(_open_record, window, True)),
            ("Open a &recording…", "", partial(_open_recording, window)),
            None,
            ("Start a &live watch…", "Ctrl+L", partial(_start_live, window)),
            ("S&top the live watch…", "", partial(live.ask_to_stop, then_close=False)),
            ("Always open on this live site", "", live.commission),
            ("Always open on the simulation", "", live.end_commission),
            None,
            ("&Quit", "Ctrl+Q", window.close),
        ],
        "&Operation": [
            ("&New operation…", "", live.new_operation),
            ("&Drafts and mooring…", "", live.amend_operation),
            ("A&lign the gap…", "", live.align),
            None,
            *((phase.capitalize(), "", partial(live.choose_phase, phase)) for phase in Phase),
        ],
        "&Alarms": [
            ("&Acknowledge", "A", partial(window.act, Action.ACKNOWLEDGE)),
            ("&Silence", "S", partial(window.act, Action.SILENCE)),
        ],
        "&Drills": [
            ("Simulated &offloading", "", window.open_simulated),
            *((d.title, "", partial(window.open_simulated, d.make, d.opens_at_s)) for d in DRILLS.values()),
        ],
        "&Replay": [
            ("&Pause or play", "Space", window.toggle_pause),
            ("&Faster", "+ =", step_speed(1)),
            ("S&lower", "-", step_speed(-1)),
            None,
            ("Back 10 s", "Left", skip(-10)),
            ("Forward 10 s", "Right", skip(10)),
            ("Back 5 min", "PgUp", skip(-300)),
            ("Forward 5 min", "PgDown", skip(300)),
            ("To the &start", "Home", partial(window.seek, 0)),
            ("To the &end", "End", partial(window.seek, math.inf)),
        ],
        "&Compare": [
            *((name, "", partial(window.compare, name)) for name in MODEL_NAMES if name != HYBRID),
            ("A &saved model…", "", partial(_compare_with_file, window)),
            None,
            ("&None", "", partial(window.compare, "")),
        ],
        "&View": [
            *((tab, f"Ctrl+{key}", partial(choose, tab=tab)) for key, tab in enumerate(TABS, 1)),
            None,
            *((text, str(key), partial(choose, horizon_s=horizons[text])) for key, text in enumerate(horizons, 1)),
            None,
            ("Next &time span", "T", lambda: choose(span_s=_next(SPANS_S, choices.span_s))),
            ("Own or &relative motion", "R", lambda: choose(relative=not choices.relative)),
            ("Next &palette", "P", lambda: choose(palette=_next(list(PALETTES), choices.palette))),
            ("&Full screen", "F11", lambda: window.showNormal() if window.isFullScreen() else window.showFullScreen()),
        ],
        "&Help": [("&About Gapwatch", "", partial(_about, window))],
    }
    made = {}
    for title, entries in menus.items():
        menu = made[title] = window.menuBar().addMenu(title)
        for entry in entries:
            if entry is None:
                menu.addSeparator()
                continue
            text, keys, command = entry
            action = menu.addAction(text)
            action.setShortcuts([QKeySequence(key) for key in keys.split()])
            action.triggered.connect(lambda _=False, command=command: command())
            action.setAutoRepeat(text.startswith(("Back", "Forward")))  # a held key must not acknowledge the next alarm

    def show_those_for(is_live: bool) -> None:
        for title in ("&Operation", "&Replay", "&Compare"):
            made[title].menuAction().setVisible(is_live == (title == "&Operation"))

    show_those_for(is_live=False)
    window.live_changed.connect(show_those_for)


def _next(options: Sequence[T], current: T) -> T:
    return options[(options.index(current) + 1) % len(options)]


def ask_file(window: QWidget, title: str, kinds: str, save_suffix: str = "", folder: Path | None = None) -> Path | None:
    """Qt's own dialog: the system's would ignore the night palette."""
    dialog = QFileDialog(window, title, str(folder or ""), f"{kinds};;All files (*)")
    dialog.setOption(QFileDialog.Option.DontUseNativeDialog)
    dialog.setDefaultSuffix(save_suffix)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave if save_suffix else QFileDialog.AcceptMode.AcceptOpen)
    dialog.setFileMode(QFileDialog.FileMode.AnyFile if save_suffix else QFileDialog.FileMode.ExistingFile)
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return path


def ask_record(window: "MainWindow") -> Path | None:
    return ask_file(window, "Open record", "Tables, logs and recordings (*)")


def _open_record(window: "MainWindow", is_model_test: bool) -> None:
    path = ask_record(window)
    scale, accepted = 1.0, path is not None
    if accepted and is_model_test:
        scale, accepted = QInputDialog.getDouble(window, "Model test", "The model's scale is 1 to", 64, 1, MAX_SCALE, 2)
    if path is not None and accepted:
        window.open_record(path, scale)


def _open_recording(window: "MainWindow") -> None:
    session = window.live.session
    folder = (session.archive if session else Archive(window.site.name)).folder
    if path := ask_file(window, "Open recording", f"Recordings (*{SUFFIX})", folder=folder):
        window.open_record(path)


def _start_live(window: "MainWindow") -> None:
    if path := ask_file(window, "The site to watch", "Sites (*.toml)", folder=window.site_path):
        window.start_live(path)


def _compare_with_file(window: "MainWindow") -> None:
    if path := ask_file(window, "Open model", MODEL_FILES):
        window.compare(str(path))


def _about(window: "MainWindow") -> None:
    QMessageBox.about(
        window,
        "About Gapwatch",
        f"Gapwatch {version('gapwatch')}\n\nIt advises. It is no certified safety system, and commands nothing. "
        "Its gap forecasts have been tested on simulated seas only.",
    )
