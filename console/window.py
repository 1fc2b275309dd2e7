"""The main window: it reads the watch up to its cursor on a timer, and passes the operator's commands back."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QWidget

from console import wording
from console.horn import Horn
from console.import_wording import in_words
from console.live_commands import UNSAVED_SITE, LiveCommands
from console.live_watch import LiveWatch
from console.logs import log_path
from console.menus import TABS, add_menus
from console.replay_watch import ReplayWatch
from console.theme import apply_palette
from console.views.banner import AlarmBanner
from console.views.dialogs import question, tell
from console.views.floating import Floating
from console.views.keys import KeyUmpire
from console.views.pages import Pages
from console.views.status import StatusBar
from console.views.tabs import tab_makers
from console.views.transport import Transport
from console.views.widgets import Panel, Segments, button, column, label, row
from console.watch import Choices, Scene, Watch
from engine.alarms.deeds import Action
from engine.catalogue import Priority
from engine.errors import InputError
from engine.feeds.offloading import OPENS_AT_S, simulated_offloading
from engine.job import Job
from engine.live.session import Session
from engine.live.workstation import Commission
from engine.records.choices import ImportChoices, Unsettled
from engine.records.record import Record
from engine.runner import RecordingRunner, Runner
from engine.site import Site, load_site
from engine.sources import open_record
from engine.storage.recording import is_recording

FRAME_MS = 100


class MainWindow(QMainWindow):
    failed_to_open = Signal(str)
    failed_unexpectedly = Signal(str)
    closing = Signal()
    live_changed = Signal(bool)
    all_open: ClassVar[list["MainWindow"]] = []

    def __init__(self, site: Site, site_path: Path | None = None, choices: Choices | None = None) -> None:
        super().__init__()
        self.site, self.site_path, self.choices, self.horn = site, site_path, choices or Choices(), Horn()
        self.watch: Watch | None = None
        self.scene: Scene | None = None
        self.live = LiveCommands(self)
        self.floating: dict[str, Floating] = {}
        self.shortcuts: list[QAction] = []
        self._opening: tuple[Runner, float] | None = None  # replaces the watch only once its record has been read
        self._importing, self._is_answered = Path(), False  # the file last asked for; whether by the import dialog
        self._stopped: list[Job[Any]] = []
        self._reported = ""  # the last fault put in the notice
        self._is_shut = False
        self._refreshed_at = time.monotonic()
        if not self.all_open:
            apply_palette(self.choices.palette)

        self.banner, self.transport, self.status = AlarmBanner(self.act), Transport(self), StatusBar()
        self.notice = label()
        self.notice.setWordWrap(True)
        self._notice_bar = Panel(row((self.notice, 1), button("Close", self.show_notice), margins=(12, 4)), "notice")
        self.show_notice()
        self.pages = Pages(tab_makers(self))
        self.watch_screen, self.comparison = self.pages["Watch"].screens["alongside"], self.pages["Watch"].comparison
        self.tabs = Segments("", {tab: tab for tab in TABS}, lambda tab: self.choose(tab=tab))
        self.menuBar().setCornerWidget(self.tabs)
        centre = QWidget()
        centre.setLayout(
            column(self.banner, self._notice_bar, (self.pages, 1), self.transport, self.status, margins=(8, 5))
        )
        self.setCentralWidget(centre)
        KeyUmpire(self, centre)
        add_menus(self)
        self.setAcceptDrops(True)
        self.setMinimumSize(1180, 660)

        self._timer = QTimer(self, interval=FRAME_MS)
        self._timer.timeout.connect(self._tick)
        self._timer.start()
        self.all_open.append(self)
        self.refresh()

    @property
    def replay(self) -> ReplayWatch | None:
        return self.watch if isinstance(self.watch, ReplayWatch) else None

    # Opening

    def open_record(
        self, path: Path, scale: float = 1.0, choices: ImportChoices | None = None, at_s: float = 0.0
    ) -> None:
        if is_recording(path):
            self._open(RecordingRunner(path, self.site), at_s)
        else:
            self._open(Runner(partial(open_record, path, self.site, scale, choices), self.site), at_s)
            self._importing, self._is_answered = path, False

    def import_record(self, path: Path) -> None:
        """Ask how the file is to be taken, and then open it."""
        from console.views.importing.dialog import ImportDialog

        def open_it(choices: ImportChoices) -> None:
            self.open_record(path, choices=choices)
            self._is_answered = True

        ImportDialog(self, path, self.site, open_it).show()

    def open_simulated(self, make: Callable[[Site], Record] = simulated_offloading, at_s: float = OPENS_AT_S) -> None:
        self._open(Runner(partial(make, self.site), self.site), at_s)

    def _open(self, runner: Runner, opens_at_s: float) -> None:
        if self._opening is not None:
            self._stop(self._opening[0])
        self._opening = runner, opens_at_s
        self.show_notice("Opening…" if self.watch else "")

    def _finish_opening(self, runner: Runner, opens_at_s: float) -> None:
        if runner.record is not None:
            self._opening, window = None, self
            self.show_notice()
            if self.live.session is not None:  # nothing displaces a live watch
                window = MainWindow(self.site, self.site_path, Choices(palette=self.choices.palette))
                window.resize(self.size() * 0.8)
                window.show()
            window._set_watch(ReplayWatch(runner, runner.record, opens_at_s))
            window.show_notice(" ".join(map(in_words, runner.record.notes())))
            if not (runner.record.gap_settled or self._is_answered):
                window.toggle_pause()
                window.import_record(self._importing)
        elif runner.error:
            self._opening = None
            if isinstance(runner.failure, Unsettled):
                self.show_notice(f"{self._importing.name} needs import choices (Ctrl+I)")
                self.import_record(self._importing)
            else:
                self.show_notice(runner.error)
                self.failed_to_open.emit(runner.error)

    def start_live(self, site_path: Path | None) -> None:
        try:
            if any(window.live.session for window in self.all_open):
                raise InputError("A live watch is running; stop it first")
            commission = Commission.load()
            is_its_own = commission is not None and site_path is not None and commission.site == site_path.resolve()
            self.watch_live(Session(site_path, commission.recordings if commission and is_its_own else None))
        except InputError as error:
            self.show_notice(str(error))

    def watch_live(self, session: Session) -> None:
        self._stop(self._opening[0] if self._opening else None)
        self._opening = None
        self._set_watch(LiveWatch(session))
        self.show_notice()

    def stop_live(self) -> None:
        self._set_watch(None)

    def use_site(self, path: Path | None) -> str:
        """For whatever is opened next. Returns a line to show."""
        self.site, self.site_path = load_site(path), path
        return f"{self.site.name} applies to the next record or drill. File → Start a live watch puts it to work"

    def _set_watch(self, watch: Watch | None) -> None:
        if isinstance(self.watch, LiveWatch):
            self.watch.close()
        self._stop(*(self.replay.runners if self.replay else ()))
        self.watch, self.scene = watch, None
        self.live_changed.emit(isinstance(watch, LiveWatch))

    def _stop(self, *jobs: Job[Any] | None) -> None:
        self._stopped = [job for job in self._stopped if job.is_alive]
        for job in filter(None, jobs):
            job.cancel()
            self._stopped.append(job)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        files = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if len(files) == 1:
            self.open_record(files[0])
        else:
            self.show_notice("Drop one record at a time")

    # The operator's commands

    def act(self, action: Action, situation: str = "", text: str = "", for_s: float = 0.0) -> None:
        if self.watch is not None and self.scene is not None:  # only what has been shown can be acknowledged
            if refusal := self.watch.act(action, situation, text, for_s):
                self.show_notice(refusal)
            self.refresh()

    def choose(self, **choices: Any) -> None:
        vars(self.choices).update(choices)
        if "palette" in choices:  # it is the whole application's
            apply_palette(self.choices.palette)
            for window in self.all_open:
                window.choices.palette = self.choices.palette
        self.refresh()

    def move_out(self, name: str) -> Floating:
        """Move a tab or a panel into a window of its own."""
        floating = self.floating.get(name) or Floating(self, name)
        floating.show()
        floating.activateWindow()
        return floating

    def in_replay(self, command: Callable[[ReplayWatch], object]) -> None:
        if self.replay is not None:
            command(self.replay)
            self.refresh()

    def compare(self, model: str) -> None:
        """Draw a second model, by name or file; or none."""
        if self.replay is not None:
            self._stop(self.replay.rival)
        self.in_replay(lambda replay: replay.compare(model))

    def seek(self, time_s: float) -> None:
        self.in_replay(lambda replay: replay.seek(time_s))

    def toggle_pause(self) -> None:
        self.in_replay(ReplayWatch.toggle_pause)

    def show_moment(self, time_s: float) -> None:
        """In a replay: this one, or one of the live watch's recording."""
        if (session := self.live.session) is not None and session.visit is not None:
            self.open_record(session.visit.path, at_s=time_s)
        else:
            self.seek(time_s)
            self.choose(tab="Watch")

    def show_notice(self, text: str = "") -> None:
        self.notice.setText(text)
        self._notice_bar.setVisible(bool(text))

    def show_unexpected(self, error: str) -> None:
        tell(self, "An unexpected error", f"{error[:500]}\n\nThe watch goes on. The details are in {log_path()}")

    # The screen

    def _tick(self) -> None:
        before, self._refreshed_at = self._refreshed_at, time.monotonic()
        if self._opening is not None:
            self._finish_opening(*self._opening)
        if self.watch is not None:
            self.watch.advance(min(self._refreshed_at - before, 1.0))
        if self.replay is not None and self.replay.rival is not None and self.replay.rival.error:
            self.show_notice(self.replay.rival.error)
            self.compare("")
        if (session := self.live.session) is not None:
            self.site, self.site_path = session.site, session.site_path
            while session.notices:
                self.show_notice(session.notices.popleft())
        self.refresh()

    def refresh(self) -> None:
        """Each part is renewed whatever becomes of the others, the last of these first."""
        watch, self.scene = self.watch, None
        with ExitStack() as parts:
            parts.callback(self._refresh_pages)
            parts.callback(lambda: self.status.refresh(watch, self.scene, self.horn.unavailable))
            parts.callback(lambda: self.banner.refresh(self.scene, self._why_no_scene()))
            parts.callback(lambda: self._sound(watch.audible(self.scene) if watch else None))
            self.scene = watch.scene(self.choices.span_s) if watch else None

    def _refresh_pages(self) -> None:
        watch, scene = self.watch, self.scene
        self.setWindowTitle(f"{watch.name}{' (simulated)' * watch.simulated} – Gapwatch" if watch else "Gapwatch")
        self.tabs.show_choice(self.choices.tab)
        self.pages.turn_to(self.choices.tab).refresh()
        for tab in {floating.tab for floating in self.floating.values()} - {self.choices.tab}:
            self.pages[tab].refresh()
        for floating in self.floating.values():
            floating.refresh()
        self.transport.refresh()

        fault = (watch.error if watch else "") or (wording.model_fault(scene.snapshot.status) if scene else "")
        if fault and fault != self._reported:
            self._reported = fault
            self.show_notice(fault)

    def _sound(self, priority: Priority | None) -> None:
        """Beside a live watch, a replay is mute: every sound in a control room is real."""
        if self.live.session is None:
            priority = None if any(window.live.session for window in self.all_open) else priority
        elif priority is not None and self.horn.sounding is None and not self.isActiveWindow():
            self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
            self.raise_()
            QApplication.alert(self)
        self.horn.sound(priority)

    def _why_no_scene(self) -> str:
        if self.watch is None:
            return "Opening…" if self._opening else "Open a record (Ctrl+O), drop one here, or start a live watch"
        return "The engine has stopped" if self.watch.error else self.watch.why_no_scene()

    @property
    def would_lose_edits(self) -> bool:
        tab = self.pages.made.get("Sensors and site")
        return tab is not None and "Site" in tab.pages.made and tab.pages["Site"].editor.has_unsaved_changes

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.live.session is not None:
            event.ignore()
            self.live.ask_to_stop(then_close=True)
            return
        if self.would_lose_edits and not self._is_shut:
            event.ignore()
            question(self, "Close without saving?", UNSAVED_SITE, "Close", self.shut).show()
            return
        from console.views.figures import JobBar

        self.closing.emit()
        self._timer.stop()
        self.horn.close()
        self._set_watch(None)
        self._stop(self._opening[0] if self._opening else None, *(bar.job for bar in self.findChildren(JobBar)))
        self._stop(self.pages["Outlook"].next_block.job if "Outlook" in self.pages.made else None)
        for floating in list(self.floating.values()):
            floating.close()
        if self in self.all_open:
            self.all_open.remove(self)

    def shut(self) -> None:
        """Close with no question."""
        self._is_shut = True
        self._set_watch(None)
        self.close()

    def wait_for_engines(self, timeout_s: float | None = None) -> None:
        """After closing."""
        for job in self._stopped:
            job.join(timeout_s)
