"""What a window watches, and what it shows of it at one refresh. No Qt; for the screen's thread."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from datetime import datetime

from console import wording
from engine.alarms.alerts import AlarmState
from engine.alarms.deeds import Action
from engine.alarms.journal import Journal
from engine.catalogue import Priority
from engine.history import History, Surroundings
from engine.records.record import Record
from engine.site import Site
from engine.site.operation import Operation, Setting
from engine.snapshot import Snapshot

HORIZONS_S = (8.0, 16.0, 32.0, 80.0)
SPANS_S = (120.0, 300.0, 900.0, 3600.0, 43200.0)


@dataclass
class Choices:
    """Kept from one record to the next."""

    horizon_s: float = 32.0
    span_s: float = 120.0
    relative: bool = False  # the carrier's row shows its motion relative to the FLNG
    palette: str = "dusk"
    tab: str = "Watch"


@dataclass(frozen=True)
class Scene:
    snapshot: Snapshot  # of the model that drives the alarms
    alarms: AlarmState
    setting: Setting
    surroundings: Surroundings
    beside: Snapshot | None = None  # of the other model, if two are compared
    driven_by: str = ""  # the model's name, when it is not the default

    @classmethod
    def of(cls, history: History, now_s: float, span_s: float) -> "Scene":
        setting = history.setting(now_s)
        snapshot = Snapshot(setting.site, history, now_s, span_s)
        return cls(snapshot, history.journal.state(now_s), setting, history.surroundings(now_s))

    @property
    def operation(self) -> Operation:
        return self.setting.operation

    @property
    def reasons(self) -> dict[str, str]:
        return self.surroundings.reasons

    def moment(self, time_s: float) -> str:
        utc = self.setting.utc(time_s)
        return wording.clock(time_s) if utc is None else f"{utc:%H:%M:%S} UTC"


class Watch(ABC):
    """A replay, or the live sensors."""

    is_live = False
    record: Record | None = None
    name: str
    site: Site
    simulated: bool
    journal: Journal

    @property
    @abstractmethod
    def now_s(self) -> float: ...

    @property
    @abstractmethod
    def history(self) -> History | None:
        """The default model's, once it reaches now."""

    @property
    @abstractmethod
    def error(self) -> str:
        """Why the engine has stopped."""

    @property
    @abstractmethod
    def mode(self) -> str:
        """LIVE, REPLAY or SIMULATED, and whether it is running."""

    @abstractmethod
    def audible(self, scene: Scene | None) -> Priority | None: ...

    @abstractmethod
    def advance(self, elapsed_s: float) -> None: ...

    @abstractmethod
    def scene(self, span_s: float) -> Scene | None: ...

    @abstractmethod
    def why_no_scene(self) -> str: ...

    @abstractmethod
    def act(self, action: Action, situation: str = "", text: str = "", for_s: float = 0.0) -> str:
        """Returns why it was not done, if it was not."""

    def utc(self, time_s: float) -> datetime | None:
        history = self.history
        return None if history is None else history.setting(time_s).utc(time_s)
