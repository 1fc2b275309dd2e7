"""The state of the feeds and sensors at one moment. None is unknown, or no longer current."""

from typing import NamedTuple

from pydantic import BaseModel, ConfigDict

VESSEL_TITLES = {"flng": "FLNG", "carrier": "Carrier"}


class Fault(NamedTuple):
    vessel: str  # "flng", "carrier", or "" if it is neither's
    text: str


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class FeedReport(_Frozen):
    name: str
    vessel: str = ""
    trouble: str = ""  # why it gives no readings, to follow its name: "is silent" …
    simulated: bool = False
    rate_hz: float | None = None  # of its most frequent kind of telegram; like the age, not scaled
    age_s: float | None = None  # of its newest good telegram
    good: int = 0
    rejected: dict[str, int] = {}  # by cause
    lines: tuple[str, ...] = ()  # the newest last
    values: tuple[tuple[str, str], ...] = ()  # such as ("Attitude", "port side up 1.25°, bow down 0.40°")
    notes: tuple[str, ...] = ()

    @property
    def silent(self) -> bool:
        return bool(self.trouble)


class InUse(_Frozen):
    """The sensor that one of a vessel's quantities comes from."""

    vessel: str
    quantity: str  # "position", "heading", "attitude" or "heave"
    sensor: str | None = None  # None while none works
    spare: bool = False


class SensorReport(_Frozen):
    feeds: tuple[FeedReport, ...] = ()
    faults: tuple[Fault, ...] = ()
    in_use: tuple[InUse, ...] = ()
    wind_mps: float | None = None
    wind_from_deg: float | None = None  # true
    heading_deg: float | None = None  # the FLNG's, true
    gap_accuracy_m: float | None = None  # one σ
    range_error_m: float | None = None  # measured, minus computed from the poses
    height_source: str = ""  # "GNSS", "drafts", "basin" or ""
