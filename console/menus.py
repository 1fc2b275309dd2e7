"""The menus, and with them every keyboard shortcut."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QFileDialog, QInputDialog, QMessageBox

from console import wording
from console.theme import PALETTES
from console.watch import HORIZONS_S, SPANS_S
from engine.alarms.deeds import Action
from engine.forecast.models import HYBRID, MODEL_NAMES
from engine.records.record import MAX_SCALE

if TYPE_CHECKING:
    from console.window import MainWindow

MODEL_FILES = "Models (*.safetensors)"
TABS = ("Watch", "Outlook", "Models")

T = TypeVar("T")
Entry = tuple[str, str, Callable[[], object]] | None  # text, keys between spaces, what it does; or a separator


def add_menus(window: "MainWindow") -> None:
    choices, choose = window.choices, window.choose
    horizons = {f"Horizon {wording.duration(horizon)}": horizon for horizon in HORIZONS_S}
    menus: dict[str, list[Entry]] = {
        "&File": [
            ("&Open record…", "Ctrl+O", partial(_open_record, window, False)),
            ("Open &model test…", "Ctrl+Shift+O", partial(_open_record, window, True)),
            ("&Simulated offloading", "", window.open_offloading),
            None,
            ("&Quit", "Ctrl+Q", window.close),
        ],
        "&Alarms": [
            ("&Acknowledge", "A", partial(window.act, Action.ACKNOWLEDGE)),
            ("&Silence", "S", partial(window.act, Action.SILENCE)),
        ],
        "&Replay": [
            ("&Pause or play", "Space", window.toggle_pause),
            ("&Faster", "+ =", partial(window.step_speed, 1)),
            ("S&lower", "-", partial(window.step_speed, -1)),
            None,
            ("Back 10 s", "Left", partial(window.skip, -10)),
            ("Forward 10 s", "Right", partial(window.skip, 10)),
            ("Back 5 min", "PgUp", partial(window.skip, -300)),
            ("Forward 5 min", "PgDown", partial(window.skip, 300)),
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
    for title, entries in menus.items():
        menu = window.menuBar().addMenu(title)
        for entry in entries:
            if entry is None:
                menu.addSeparator()
                continue
            text, keys, command = entry
            action = menu.addAction(text)
            action.setShortcuts([QKeySequence(key) for key in keys.split()])
            action.triggered.connect(lambda _=False, command=command: command())
            action.setAutoRepeat(text.startswith(("Back", "Forward")))  # a held key must not acknowledge the next alarm


def _next(options: Sequence[T], current: T) -> T:
    return options[(options.index(current) + 1) % len(options)]


def ask_file(window: "MainWindow", title: str, kinds: str, save_suffix: str = "") -> Path | None:
    """Qt's own dialog: the system's would ignore the night palette."""
    dialog = QFileDialog(window, title, "", f"{kinds};;All files (*)")
    dialog.setOption(QFileDialog.Option.DontUseNativeDialog)
    dialog.setDefaultSuffix(save_suffix)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave if save_suffix else QFileDialog.AcceptMode.AcceptOpen)
    dialog.setFileMode(QFileDialog.FileMode.AnyFile if save_suffix else QFileDialog.FileMode.ExistingFile)
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return path


def ask_record(window: "MainWindow") -> Path | None:
    return ask_file(window, "Open record", "Tables (*.csv *.gz *.tsv *.txt)")


def _open_record(window: "MainWindow", is_model_test: bool) -> None:
    path = ask_record(window)
    scale, accepted = 1.0, path is not None
    if accepted and is_model_test:
        scale, accepted = QInputDialog.getDouble(window, "Model test", "The model's scale is 1 to", 64, 1, MAX_SCALE, 2)
    if path is not None and accepted:
        window.open_record(path, scale)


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
