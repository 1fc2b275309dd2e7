"""One record under watch: its engine, its cursor and the operator's actions. No Qt; call it from the screen's thread."""

from dataclasses import dataclass

from console.playback import Playback
from engine.alarms.annunciator import Action, Alert, annunciate
from engine.alarms.catalogue import Priority
from engine.records.record import Record
from engine.runner import Runner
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


@dataclass(frozen=True)
class Scene:
    """What one refresh of the screen shows."""

    snapshot: Snapshot
    alerts: list[Alert]
    audible: Priority | None  # unless silenced
    silent_for_s: float


class Watch:
    def __init__(self, runner: Runner, record: Record, opens_at_s: float = 0.0) -> None:
        self.runner, self.record, self.site = runner, record, runner.site
        self.playback = Playback(record.duration_s)
        self._actions: list[tuple[float, Action]] = []
        self.seek(opens_at_s)
        self.playback.hurried = not opens_at_s

    @property
    def model_name(self) -> str:
        return self.runner.model

    def seek(self, time_s: float) -> None:
        """What the operator did later than this is undone, so that those alarms are announced afresh."""
        self.playback.seek(time_s)
        self._actions = [entry for entry in self._actions if entry[0] <= self.playback.cursor_s]
        self.act(Action.TAKE_OVER)

    def act(self, action: Action) -> None:
        self._actions.append((self.playback.cursor_s, action))

    def advance(self, elapsed_s: float) -> None:
        if self.runner.history is not None:
            self.playback.advance(elapsed_s, self.runner.history.end_s)
        self.runner.follow(self.playback.cursor_s)

    @property
    def caught_up(self) -> float:
        """How much of the way to the cursor the engine has come, 0 to 1."""
        history, cursor_s = self.runner.history, self.playback.cursor_s
        if history is None or history.end_s < 0 or cursor_s < history.start_s:
            return 0.0
        return 1.0 if cursor_s <= history.end_s else history.end_s / cursor_s

    def scene(self, span_s: float) -> Scene | None:
        """None while the engine has not reached the cursor."""
        history, now_s = self.runner.history, self.playback.cursor_s
        if history is None or self.caught_up < 1:
            return None
        snapshot = Snapshot(self.site, history, now_s, span_s)
        annunciator = annunciate(history.changes(now_s), self._actions, self.site.alarms.silence_s)
        alerts = annunciator.alerts()
        if alerts or not snapshot.status.learning or snapshot.status.stopped:
            self.playback.hurried = False
        return Scene(snapshot, alerts, annunciator.audible(), annunciator.silent_for(now_s))
