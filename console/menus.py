"""The menus, and with them every keyboard shortcut."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication

from console import file_commands as files
from console import wording
from console.theme import PALETTES
from console.views.dialogs import tell
from console.views.floating import PANELS
from console.watch import HORIZONS_S, SPANS_S
from engine.alarms.deeds import Action
from engine.catalogue import Phase
from engine.feeds.drills import DRILLS
from engine.forecast.models import HYBRID, MODEL_NAMES

if TYPE_CHECKING:
    from console.window import MainWindow

TABS = ("Watch", "Alarms", "Outlook", "Analysis", "Models", "Sensors and site")
MOVABLE = (*PANELS, *TABS[1:])
START_LIVE, STOP_LIVE = "Start a &live watch…", "S&top the live watch…"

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
            ("&Open record…", "Ctrl+O", partial(files.open_record, window)),
            ("Open &model test…", "Ctrl+Shift+O", partial(files.open_model_test, window)),
            ("&Import with choices…", "Ctrl+I", partial(files.import_record, window)),
            ("Open a re&cording…", "", partial(files.open_recording, window)),
            ("Use another &site…", "", partial(files.use_site, window)),
            ("&Report…", "Ctrl+R", partial(files.report, window)),
            None,
            (START_LIVE, "Ctrl+L", partial(files.start_live, window)),
            (STOP_LIVE, "", partial(live.ask_to_stop, then_close=False)),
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
            ("Simulated &offloading", "", window.opener.open_simulated),
            *((d.title, "", partial(window.opener.open_simulated, d.make, d.opens_at_s)) for d in DRILLS.values()),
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
            ("A &saved model…", "", partial(files.compare_with_file, window)),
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
            ("&Full screen", "F11", _toggle_full_screen),
        ],
        "&Window": [(f"{name} in its own window", "", partial(window.move_out, name)) for name in MOVABLE],
        "&Help": [
            ("&Manual", "F1", partial(_manual, window)),
            ("&Diagnostics…", "", partial(files.diagnostics, window)),
            ("&About Gapwatch", "", partial(_about, window)),
        ],
    }
    made, actions = {}, {}
    for title, entries in menus.items():
        menu = made[title] = window.menuBar().addMenu(title)
        for entry in entries:
            if entry is None:
                menu.addSeparator()
                continue
            text, keys, command = entry
            action = actions[text] = menu.addAction(text)
            action.setShortcuts([QKeySequence(key) for key in keys.split()])
            window.shortcuts += [action] * bool(keys)
            action.triggered.connect(lambda _=False, command=command: command())
            action.setAutoRepeat(text.startswith(("Back", "Forward")))  # a held key must not acknowledge the next alarm

    def show_those_for(is_live: bool) -> None:
        for title in ("&Operation", "&Replay", "&Compare"):
            made[title].menuAction().setVisible(is_live == (title == "&Operation"))
        actions[START_LIVE].setEnabled(not is_live)
        actions[STOP_LIVE].setEnabled(is_live)

    show_those_for(is_live=False)
    window.live_changed.connect(show_those_for)


def _next(options: Sequence[T], current: T) -> T:
    return options[(options.index(current) + 1) % len(options)]


def _toggle_full_screen() -> None:
    """Of whichever window has the keys. One that was maximised is so again afterwards."""
    if shown := QApplication.activeWindow():
        shown.setWindowState(shown.windowState() ^ Qt.WindowState.WindowFullScreen)


def _manual(window: "MainWindow") -> None:
    from console.views.manual import Manual

    manual = window.findChild(Manual) or Manual(window)
    manual.showNormal()
    manual.activateWindow()


def _about(window: "MainWindow") -> None:
    text = (
        "It advises. It is no certified safety system, and commands nothing. "
        "Its gap forecasts have been tested on simulated seas only."
    )
    tell(window, f"Gapwatch {version('gapwatch')}", text)
