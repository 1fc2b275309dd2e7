"""The main window: it reads the watch up to its cursor on a timer, and passes the operator's commands back."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, ClassVar

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QWidget

from console import wording
from console.horn import Horn
from console.live_commands import UNSAVED_SITE, LiveCommands
from console.live_watch import LiveWatch
from console.logs import log_path
from console.menus import TABS, add_menus
from console.opener import Opener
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
from engine.job import Job
from engine.site import Site, load_site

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
        self.opener, self.live = Opener(self), LiveCommands(self)
        self.floating: dict[str, Floating] = {}
        self.shortcuts: list[QAction] = []
        self._retired: list[Job[Any]] = []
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

    # What it watches

    def another(self) -> "MainWindow":
        window = MainWindow(self.site, self.site_path, Choices(palette=self.choices.palette))
        window.resize(self.size() * 0.8)
        window.show()
        return window

    def use_site(self, path: Path | None) -> str:
        """For whatever is opened next. Returns a line to show."""
        self.site, self.site_path = load_site(path), path
        return f"{self.site.name} applies to the next record or drill. File → Start a live watch puts it to work"

    def set_watch(self, watch: Watch | None) -> None:
        if isinstance(self.watch, LiveWatch):
            self.watch.close()
        self.retire(*(self.replay.runners if self.replay else ()))
        self.watch, self.scene = watch, None
        self.live_changed.emit(isinstance(watch, LiveWatch))

    def retire(self, *jobs: Job[Any] | None) -> None:
        """Cancel them, and let go of those that have ended. They are waited for only at the very end."""
        self._retired = [job for job in self._retired if job.is_alive]
        for job in filter(None, jobs):
            job.cancel()
            self._retired.append(job)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        files = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if len(files) == 1:
            self.opener.open_record(files[0])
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
            self.retire(self.replay.rival)
        self.in_replay(lambda replay: replay.compare(model))

    def seek(self, time_s: float) -> None:
        self.in_replay(lambda replay: replay.seek(time_s))

    def toggle_pause(self) -> None:
        self.in_replay(ReplayWatch.toggle_pause)

    def show_moment(self, time_s: float) -> None:
        """In a replay: this one, or one of the live watch's recording."""
        if (session := self.live.session) is not None and session.visit is not None:
            self.opener.open_record(session.visit.path, at_s=time_s)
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
        self.retire()
        self.opener.finish_if_read()
        for runner in self.replay.runners if self.replay else ():
            runner.gives_way = self.opener.is_busy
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
            return "Opening…" if self.opener.is_busy else "Open a record (Ctrl+O), drop one here, or start a live watch"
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
        self.set_watch(None)
        self.opener.cancel()
        self.retire(*(bar.job for bar in self.findChildren(JobBar)))
        self.retire(self.pages["Outlook"].next_block.job if "Outlook" in self.pages.made else None)
        for floating in list(self.floating.values()):
            floating.close()
        self.pages["Watch"].refresh()  # so that it lets go of the history
        if self in self.all_open:
            self.all_open.remove(self)

    def shut(self) -> None:
        """Close with no question."""
        self._is_shut = True
        self.set_watch(None)
        self.close()

    def wait_for_engines(self, timeout_s: float | None = None) -> None:
        """After closing."""
        for job in self._retired:
            job.join(timeout_s)
