"""What arrives from sensors: packets of bytes, and the readings decoded from them."""

import math
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple


class Packet(NamedTuple):
    """One datagram, or one read from a stream."""

    feed: str  # its name in the site file
    sender: str  # "address:port"; empty on a stream
    received_s: float  # since 1970, by a clock that never steps
    data: bytes


class Quantity(StrEnum):
    """Each with its values, as measured (not scaled), in the engine's signs: x forward, y to port, z up."""

    POSITION = "position"  # latitude, longitude
    PLACE = "place"  # x, y in metres in a basin's own fixed axes
    HEIGHT = "height"  # metres above the ellipsoid, of the same point as the position
    HEADING = "heading"  # true, clockwise from north; in a basin's axes, minus the yaw
    ATTITUDE = "attitude"  # roll (port side up), pitch (bow down)
    HEAVE = "heave"  # up from the mean level: it averages to zero
    LEVEL = "level"  # z in metres in a basin's own fixed axes, of the same point as the place
    WAVE = "wave"  # elevation
    WIND = "wind"  # m/s, and degrees clockwise from the bow that it comes from
    RANGE = "range"  # metres to the target, and its bearing clockwise from the bow (NaN if not given)


class Reading(NamedTuple):
    quantity: Quantity
    values: tuple[float, ...]  # NaN when the sensor calls them invalid, or leaves them empty
    accuracy: float = math.nan  # one σ, if the sensor reports it, or a fix's quality implies it
    reduced: bool = False  # usable, but the sensor has its doubts
    vessel: str = ""  # "flng" or "carrier", where one feed carries both; else the feed's


@dataclass(slots=True)
class Telegram:
    """One sentence or binary record."""

    kind: str  # "GGA", "PSXN,23", "TSS1", "KMB" …
    raw: str  # to show: the line, or the bytes in hex
    readings: list[Reading] = field(default_factory=list)
    utc_s: float = math.nan  # its own time since 1970, if it has one; a time of day is dated by its arrival
    counter_s: float = math.nan  # or its time by a clock of the sensor's own, with any zero
    wrong_date: bool = False  # it states a date more than a day from its arrival's
    simulated: bool = False
    fault: str = ""  # why it was rejected: "checksum", "malformed", "too long" …
