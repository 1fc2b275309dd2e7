"""Open a record, a recording or a drill. What a window watches is replaced only once the new one has been read."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from console.import_wording import in_words
from console.replay_watch import ReplayWatch
from engine.feeds.offloading import OPENS_AT_S, simulated_offloading
from engine.records.choices import ImportChoices, Unsettled
from engine.records.record import Record
from engine.runner import RecordingRunner, Runner
from engine.site import Site
from engine.sources import open_record
from engine.storage.recording import is_recording

if TYPE_CHECKING:
    from console.window import MainWindow


class Opener:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self._runner: Runner | None = None
        self._at_s = 0.0
        self._path, self._is_answered = Path(), False  # the file last asked for; whether by the import dialog

    @property
    def is_busy(self) -> bool:
        return self._runner is not None

    def open_record(
        self, path: Path, scale: float = 1.0, choices: ImportChoices | None = None, at_s: float = 0.0
    ) -> None:
        site = self._window.site
        if is_recording(path):
            self._begin(RecordingRunner(path, site), at_s)
        else:
            self._begin(Runner(partial(open_record, path, site, scale, choices), site), at_s)
            self._path, self._is_answered = path, False

    def import_record(self, path: Path) -> None:
        """Ask how the file is to be taken, and then open it."""
        from console.views.importing.dialog import ImportDialog

        def open_it(choices: ImportChoices) -> None:
            self.open_record(path, choices=choices)
            self._is_answered = True

        ImportDialog(self._window, path, self._window.site, open_it).show()

    def open_simulated(self, make: Callable[[Site], Record] = simulated_offloading, at_s: float = OPENS_AT_S) -> None:
        self._begin(Runner(partial(make, self._window.site), self._window.site), at_s)

    def cancel(self) -> None:
        self._window.retire(self._runner)
        self._runner = None

    def _begin(self, runner: Runner, at_s: float) -> None:
        self.cancel()
        self._runner, self._at_s = runner, at_s
        self._window.show_notice("Opening…" if self._window.watch else "")

    def finish_if_read(self) -> None:
        runner = self._runner
        if runner is not None and runner.record is not None:
            self._runner = None
            self._show(runner, runner.record)
        elif runner is not None and runner.error:
            self._runner = None
            self._show_failure(runner)

    def _show(self, runner: Runner, record: Record) -> None:
        window = self._window
        window.show_notice()
        if window.live.session is not None:  # nothing displaces a live watch
            window = window.another()
        window.set_watch(ReplayWatch(runner, record, self._at_s))
        window.show_notice(" ".join(map(in_words, record.notes())))
        if not (record.gap_settled or self._is_answered):
            window.toggle_pause()
            window.opener.import_record(self._path)

    def _show_failure(self, runner: Runner) -> None:
        if isinstance(runner.failure, Unsettled):
            self._window.show_notice(f"{self._path.name} needs import choices (Ctrl+I)")
            self.import_record(self._path)
        else:
            self._window.show_notice(runner.error)
            self._window.failed_to_open.emit(runner.error)
