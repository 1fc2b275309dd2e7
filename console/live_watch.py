"""The live sensors under watch. The cursor is now."""

import threading

from console.watch import Scene, Watch
from engine.alarms.deeds import Action, Deed
from engine.alarms.journal import Journal
from engine.catalogue import Phase, Priority
from engine.history import History
from engine.live.session import Session


class LiveWatch(Watch):
    is_live = True

    def __init__(self, session: Session) -> None:
        self.session = session
        self.name, self.site, self.simulated, self.journal = "Live", session.site, False, Journal(session.site)
        self._history: History | None = None
        self._now_s = 0.0  # as last shown: only what has been shown can be acknowledged
        self._ended = threading.Event()
        threading.Thread(target=self._keep_awake, name="awake", daemon=True).start()

    @property
    def now_s(self) -> float:
        return self._now_s

    @property
    def history(self) -> History | None:
        return self._history

    @property
    def error(self) -> str:
        return self.session.error

    @property
    def mode(self) -> str:
        return "STALLED" if self.session.stalled else "SIMULATED" if self.simulated else "LIVE"

    def audible(self, scene: Scene | None) -> Priority | None:
        if self.session.stalled:
            return Priority.ALARM
        return self.journal.state(self._now_s).audible if self._history else None

    def advance(self, elapsed_s: float) -> None:
        visit = self.session.visit
        if visit is None or visit.history.end_s < 0 or self.session.stalled:
            self._history = None
            return
        self._history, self._now_s, self.journal = visit.history, visit.history.end_s, visit.history.journal
        self.site, self.simulated = visit.setting.site, visit.setting.simulated
        operation = visit.setting.operation
        carrier = operation.carrier + ", not confirmed" * (not operation.confirmed)
        self.name = "No carrier" if operation.phase is Phase.NO_CARRIER else carrier

    def scene(self, span_s: float) -> Scene | None:
        return None if self._history is None else Scene.of(self._history, self._now_s, span_s)

    def why_no_scene(self) -> str:
        if self.session.stalled or self._history is not None:
            return "The watch has stalled: keep watch by eye"
        return "Starting the live watch…"

    def act(self, action: Action, situation: str = "", text: str = "", for_s: float = 0.0) -> str:
        visit = self.session.visit
        if visit is not None and visit.history is self._history:
            visit.note(self._now_s, Deed(self._now_s, action, situation, text, for_s))
        return ""

    def close(self) -> None:
        self._ended.set()
        self.session.close()

    def _keep_awake(self) -> None:
        from wakepy import keep

        with keep.presenting(on_fail="pass") as mode:
            if not mode.active:
                self.session.remark("This desktop would not keep the display awake; switch its screen saver off")
            self._ended.wait()
