"""The main window: it reads the watch up to its cursor on a timer, and passes the operator's commands back."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from console import wording
from console.horn import Horn
from console.menus import TABS, add_menus
from console.theme import apply_palette
from console.views.banner import AlarmBanner
from console.views.comparison import ComparisonStrip
from console.views.figures import Chart
from console.views.models_tab import ModelsTab
from console.views.outlook_tab import OutlookTab
from console.views.status import StatusBar
from console.views.transport import Transport
from console.views.trend import Trend
from console.views.watch_screen import WatchScreen
from console.views.widgets import Panel, Segments, button, column, label, row
from console.watch import Choices, Scene, Watch
from engine.alarms.deeds import Action
from engine.feeds.offloading import OPENS_AT_S, simulated_offloading
from engine.job import Job
from engine.records.record import Record
from engine.runner import Runner
from engine.site import Site

FRAME_MS = 100


class MainWindow(QMainWindow):
    failed_to_open = Signal(str)

    def __init__(self, site: Site) -> None:
        super().__init__()
        self.site, self.choices, self.horn = site, Choices(), Horn()
        self.watch: Watch | None = None
        self.scene: Scene | None = None
        self._opening: tuple[Runner, float] | None = None  # replaces the watch only once its record has been read
        self._stopped: list[Job[Any]] = []
        self._reported = ""  # the last fault put in the notice
        self._refreshed_at = time.monotonic()
        apply_palette(self.choices.palette)

        self.banner, self.watch_screen = AlarmBanner(self.act), WatchScreen(lambda on: self.choose(relative=on))
        self.transport, self.status = Transport(self), StatusBar()
        self.notice = label()
        self.notice.setWordWrap(True)
        self._notice_bar = Panel(row((self.notice, 1), button("Close", self.show_notice), margins=(12, 4)), "notice")
        self.show_notice()
        self.comparison = ComparisonStrip(self.let_rival_drive, lambda: self.compare(""))
        watch_page = QWidget()
        watch_page.setLayout(column(self.comparison, (self.watch_screen, 1)))
        self.outlook, self.models, self._pages = OutlookTab(self), ModelsTab(self), QStackedWidget()
        for page in (watch_page, self.outlook, self.models):
            self._pages.addWidget(page)
        self.tabs = Segments("", {tab: tab for tab in TABS}, lambda tab: self.choose(tab=tab))
        self.menuBar().setCornerWidget(self.tabs)
        centre = QWidget()
        centre.setLayout(
            column(self.banner, self._notice_bar, (self._pages, 1), self.transport, self.status, margins=(8, 5))
        )
        centre.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setCentralWidget(centre)
        centre.setFocus()
        add_menus(self)
        self.setWindowTitle("Gapwatch")
        self.setAcceptDrops(True)
        self.setMinimumSize(1180, 660)

        self._timer = QTimer(self, interval=FRAME_MS)
        self._timer.timeout.connect(self._tick)
        self._timer.start()
        self.refresh()

    # Opening

    def open_record(self, path: Path, scale: float = 1.0) -> None:
        def read() -> Record:
            from engine.records.clean_table import read_record  # on the feed's thread: pandas is slow to import

            return read_record(path, scale)

        self._open(read, 0.0)

    def open_offloading(self) -> None:
        self._open(partial(simulated_offloading, self.site), OPENS_AT_S)

    def _open(self, open_record: Callable[[], Record], opens_at_s: float) -> None:
        if self._opening is not None:
            self._stop(self._opening[0])
        self._opening = Runner(open_record, self.site), opens_at_s
        self.show_notice("Opening…" if self.watch else "")

    def _finish_opening(self, runner: Runner, opens_at_s: float) -> None:
        if runner.record is not None:
            if self.watch is not None:
                self._stop(*self.watch.runners)
            self._opening, self.watch = None, Watch(runner, runner.record, opens_at_s)
            self.watch_screen.describe(self.site, runner.record.samples.channels)
            self.setWindowTitle(f"{runner.record.name}{' (simulated)' * runner.record.simulated} – Gapwatch")
            self.show_notice("; ".join(runner.record.notes()))
        elif runner.error:
            self._opening = None
            self.show_notice(runner.error)
            self.failed_to_open.emit(runner.error)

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

    def act(self, action: Action) -> None:
        if self.watch is not None and self.scene is not None:  # only what has been shown can be acknowledged
            self.watch.act(action)
            self.refresh()

    def choose(self, **choices: Any) -> None:
        vars(self.choices).update(choices)
        if "palette" in choices:
            apply_palette(self.choices.palette)
            plots: list[Trend | Chart] = [*self.findChildren(Trend), *self.findChildren(Chart)]
            for plot in plots:
                plot.restyle()
        self.refresh()

    def compare(self, model: str) -> None:
        """Draw a second model, by name or file; or none."""
        if self.watch is not None:
            self._stop(self.watch.rival)
            self.watch.compare(model)
            self.refresh()

    def let_rival_drive(self, drives: bool) -> None:
        if self.watch is not None:
            self.watch.let_rival_drive(drives)
            self.refresh()

    def seek(self, time_s: float) -> None:
        if self.watch is not None:
            self.watch.seek(time_s)
            self.refresh()

    def skip(self, seconds: float) -> None:
        if self.watch is not None:
            self.seek(self.watch.playback.cursor_s + seconds)

    def toggle_pause(self) -> None:
        if self.watch is not None:
            playback = self.watch.playback
            playback.paused, playback.hurried = playback.running, False
            if playback.ended:
                self.watch.seek(0)
            self.refresh()

    def set_speed(self, speed: float) -> None:
        if self.watch is not None:
            self.watch.playback.set_speed(speed)

    def step_speed(self, steps: int) -> None:
        if self.watch is not None:
            self.watch.playback.step_speed(steps)

    def show_notice(self, text: str = "") -> None:
        self.notice.setText(text)
        self._notice_bar.setVisible(bool(text))

    # The screen

    def _tick(self) -> None:
        before, self._refreshed_at = self._refreshed_at, time.monotonic()
        if self._opening is not None:
            self._finish_opening(*self._opening)
        if self.watch is not None:
            self.watch.advance(min(self._refreshed_at - before, 1.0))
            if self.watch.rival is not None and self.watch.rival.error:
                self.show_notice(self.watch.rival.error)
                self.compare("")
        self.refresh()

    def refresh(self) -> None:
        watch = self.watch
        self.scene = scene = watch.scene(self.choices.span_s) if watch else None
        sounds = watch is not None and watch.playback.running and scene is not None and not scene.silent_for_s
        self.horn.sound(scene.audible if scene and sounds else None)
        self.banner.refresh(scene, self._why_no_scene())
        self.tabs.show_choice(self.choices.tab)
        self._pages.setCurrentIndex(TABS.index(self.choices.tab))
        if self.choices.tab == "Watch":
            self.comparison.refresh(watch, scene, self.choices.horizon_s)
            self.watch_screen.refresh(scene, self.choices)
        else:
            (self.outlook if self.choices.tab == "Outlook" else self.models).refresh()
        self.transport.refresh(watch.playback if watch else None, self.choices)
        self.status.refresh(watch, scene, self.horn.unavailable)

        fault = (watch.runner.error if watch else "") or (wording.model_fault(scene.snapshot.status) if scene else "")
        if fault and fault != self._reported:
            self._reported = fault
            self.show_notice(fault)

    def _why_no_scene(self) -> str:
        if self.watch is None:
            return "Opening…" if self._opening else "Open a record (Ctrl+O), or drop one here"
        if self.watch.runner.error:
            return "The engine has stopped"
        cursor_s = self.watch.playback.cursor_s
        return f"Working up to {wording.clock(cursor_s)}: {self.watch.driver.reached(cursor_s):.0%}"

    def closeEvent(self, event: QCloseEvent) -> None:
        self._timer.stop()
        self.horn.close()
        self._stop(self._opening[0] if self._opening else None, *(self.watch.runners if self.watch else ()))
        self._stop(self.models.jobs.job, self.outlook.study.jobs.job, self.outlook.next_block.job)

    def wait_for_engines(self, timeout_s: float | None = None) -> None:
        """After closing."""
        for job in self._stopped:
            job.join(timeout_s)
