"""One record under watch: its engines, its cursor and the operator's actions. No Qt; for the screen's thread."""

from dataclasses import dataclass
from pathlib import Path

from console.playback import Playback
from engine.alarms.annunciator import Alert, annunciate
from engine.alarms.deeds import Action, Deed
from engine.catalogue import Priority
from engine.records.record import Record
from engine.runner import Runner
from engine.running_score import running_errors
from engine.snapshot import Snapshot

HORIZONS_S = (8.0, 16.0, 32.0, 80.0)
SPANS_S = (120.0, 300.0, 900.0, 3600.0)


@dataclass
class Choices:
    """How the operator likes the screen; kept from one record to the next."""

    horizon_s: float = 32.0
    span_s: float = 120.0
    relative: bool = False  # the carrier's row shows its motion relative to the FLNG
    palette: str = "dusk"
    tab: str = "Watch"


@dataclass(frozen=True)
class Scene:
    """What one refresh of the screen shows."""

    snapshot: Snapshot  # of the model that drives the alarms
    beside: Snapshot | None  # of the other model, if two are compared
    alerts: list[Alert]
    audible: Priority | None  # unless silenced
    silent_for_s: float
    driven_by: str  # the model's name, when it is not the default


def model_label(runner: Runner) -> str:
    return Path(runner.model).name


class Watch:
    """`runner` is the default model's. A `rival` runs beside it on the same record, and may drive the alarms."""

    def __init__(self, runner: Runner, record: Record, opens_at_s: float = 0.0) -> None:
        self.runner, self.record, self.site = runner, record, runner.site
        self.rival: Runner | None = None
        self.driver = runner
        self.playback = Playback(record.duration_s)
        self._actions: list[Deed] = []
        self.seek(opens_at_s)
        self.playback.hurried = not opens_at_s

    @property
    def runners(self) -> list[Runner]:
        return [self.runner] if self.rival is None else [self.runner, self.rival]

    def compare(self, model: str) -> None:
        """With a model by name or file, or with none. The caller cancels the former rival."""
        self.let_rival_drive(False)
        self.rival = Runner(lambda: self.record, self.site, model) if model else None

    def let_rival_drive(self, drives: bool) -> None:
        driver = self.rival if drives and self.rival else self.runner
        if driver is not self.driver:  # what was acknowledged were the other model's alarms
            self.driver, self._actions = driver, [Deed(self.playback.cursor_s, Action.TAKE_OVER)]

    def seek(self, time_s: float) -> None:
        """What the operator did later than this is undone, so that those alarms are announced afresh."""
        self.playback.seek(time_s)
        self._actions = [entry for entry in self._actions if entry.time <= self.playback.cursor_s]
        self.act(Action.TAKE_OVER)

    def act(self, action: Action) -> None:
        self._actions.append(Deed(self.playback.cursor_s, action))

    def advance(self, elapsed_s: float) -> None:
        if self.driver.history is not None:
            self.playback.advance(elapsed_s, self.driver.history.end_s)
        for runner in self.runners:
            runner.follow(self.playback.cursor_s)

    def scene(self, span_s: float) -> Scene | None:
        """None while the engine has not reached the cursor."""
        history, now_s = self.driver.history, self.playback.cursor_s
        if history is None or self.driver.reached(now_s) < 1:
            return None
        snapshot, beside = Snapshot(self.site, history, now_s, span_s), None
        for other in self.runners:
            if other is not self.driver and other.history is not None and other.reached(now_s) == 1:
                beside = Snapshot(self.site, other.history, now_s, span_s=10.0)
        annunciator = annunciate(history.changes(now_s), self._actions, self.site)
        alerts = annunciator.alerts()
        if alerts or not snapshot.status.learning or snapshot.status.stopped:
            self.playback.hurried = False
        driven_by = "" if self.driver is self.runner else model_label(self.driver)
        return Scene(snapshot, beside, alerts, annunciator.audible(), annunciator.silent_for(now_s), driven_by)

    def errors(self, horizon_s: float) -> dict[str, tuple[float, float]]:
        """The default's and the rival's recent RMS error, by channel."""
        if self.rival is None or self.rival.history is None or self.runner.history is None:
            return {}
        now_s = self.playback.cursor_s
        return running_errors(self.runner.history, self.rival.history, self.rival.seen_until_s, now_s, horizon_s)
