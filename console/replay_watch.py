"""One record under watch: its engines, its cursor and the viewer's actions."""

from dataclasses import replace
from pathlib import Path

from console import wording
from console.playback import Playback
from console.watch import Scene, Watch
from engine.alarms.deeds import Action, Deed
from engine.catalogue import Priority
from engine.history import History
from engine.records.record import Record
from engine.runner import RecordingRunner, Runner
from engine.running_score import running_errors
from engine.snapshot import Snapshot


def model_label(runner: Runner) -> str:
    return Path(runner.model).name


class ReplayWatch(Watch):
    """`runner` is the default model's. A `rival` runs beside it on the same record, and may drive the alarms."""

    record: Record

    def __init__(self, runner: Runner, record: Record, opens_at_s: float = 0.0) -> None:
        self.runner, self.record, self.site = runner, record, runner.site
        self.name, self.simulated = record.name, record.simulated
        self.rival: Runner | None = None
        self.driver, self.journal = runner, runner.journal
        self.playback = Playback(runner.end_s)
        self.seek(opens_at_s)
        self.playback.hurried = not opens_at_s and not self.as_recorded

    @property
    def as_recorded(self) -> bool:
        """Whether the alarms and the deeds are those of a past watch."""
        return isinstance(self.driver, RecordingRunner)

    @property
    def runners(self) -> list[Runner]:
        return [self.runner] if self.rival is None else [self.runner, self.rival]

    @property
    def now_s(self) -> float:
        return self.playback.cursor_s

    @property
    def history(self) -> History | None:
        return self.runner.history if self.runner.reached(self.now_s) == 1 else None

    @property
    def error(self) -> str:
        return self.runner.error

    @property
    def mode(self) -> str:
        state = " · ENDED" if self.playback.ended else " · PAUSED" if self.playback.paused else ""
        return ("SIMULATED" + " REPLAY" * self.as_recorded if self.simulated else "REPLAY") + state

    def audible(self, scene: Scene | None) -> Priority | None:
        return scene.alarms.audible if scene and self.playback.running and not self.as_recorded else None

    def toggle_pause(self) -> None:
        playback = self.playback
        playback.paused, playback.hurried = playback.running, False
        if playback.ended:
            self.seek(0)

    def skip(self, seconds: float) -> None:
        self.seek(self.now_s + seconds)

    def compare(self, model: str) -> None:
        """With a model by name or file, or with none. The caller cancels the former rival."""
        self.let_rival_drive(False)
        record = self.record  # not `self`, which would be a cycle
        self.rival = Runner(lambda: record, self.site, model) if model else None

    def let_rival_drive(self, drives: bool) -> None:
        driver = self.rival if drives and self.rival else self.runner
        if driver is not self.driver:  # what was acknowledged were the other model's alarms
            self.driver, self.journal = driver, driver.journal
            self._take_over(undo_after_s=-1.0)

    def seek(self, time_s: float) -> None:
        """What the viewer did later than this is undone, so that those alarms are announced afresh."""
        self.playback.seek(time_s)
        self._take_over(undo_after_s=self.now_s)

    def _take_over(self, undo_after_s: float) -> None:
        if not self.as_recorded:
            self.journal.undo_deeds_after(undo_after_s)
            self.act(Action.TAKE_OVER)

    def act(self, action: Action, situation: str = "", text: str = "", for_s: float = 0.0) -> str:
        if self.as_recorded:
            return "A recording replays as its operator saw it, and cannot be changed"
        self.journal.add([Deed(self.now_s, action, situation, text, for_s)])
        return ""

    def advance(self, elapsed_s: float) -> None:
        self.playback.end_s = self.runner.end_s  # a recording may still be growing
        if self.driver.history is not None:
            self.playback.advance(elapsed_s, self.driver.history.end_s)
        for runner in self.runners:
            runner.follow(self.now_s)

    def scene(self, span_s: float) -> Scene | None:
        """None while the engine has not reached the cursor."""
        history, now_s = self.driver.history, self.now_s
        if history is None or self.driver.reached(now_s) < 1:
            return None
        scene, beside = Scene.of(history, now_s, span_s), None
        for other in self.runners:
            if other is not self.driver and other.history is not None and other.reached(now_s) == 1:
                beside = Snapshot(self.site, other.history, now_s, span_s=10.0)
        if not self.record.gap_settled:
            reasons = {"data_lost": "There is no gap until the import choices are settled (Ctrl+I)"}
            scene = replace(scene, surroundings=replace(scene.surroundings, reasons=reasons))
        status = scene.snapshot.status
        if scene.alarms.alerts or not status.learning or status.stopped:
            self.playback.hurried = False
        return replace(scene, beside=beside, driven_by="" if self.driver is self.runner else model_label(self.driver))

    def why_no_scene(self) -> str:
        return f"Working up to {wording.clock(self.now_s)}: {self.driver.reached(self.now_s):.0%}"

    def errors(self, horizon_s: float) -> dict[str, tuple[float, float]]:
        """The default's and the rival's recent RMS error, by channel."""
        if self.rival is None or self.rival.history is None or self.runner.history is None:
            return {}
        return running_errors(self.runner.history, self.rival.history, self.rival.seen_until_s, self.now_s, horizon_s)
