"""What the formats share: their rejections, and values as checked readings."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import reduce
from operator import xor
from typing import NamedTuple

from engine.readings import Quantity, Reading, Telegram
from engine.site.feeds import Feed

NAN = math.nan
DAY_S = 86400.0
GOOD, REDUCED, INVALID = 0, 1, 2
SHOWN = 200  # characters of a rejected telegram


class Rejected(ValueError):
    """Its message becomes the telegram's fault. Any other ValueError means "malformed"."""


class Qualities(NamedTuple):
    position: int = GOOD
    height: int = GOOD  # and heave
    heading: int = GOOD
    attitude: int = GOOD


@dataclass(slots=True)
class Context:
    """What a feed's earlier telegrams, and the arrival of this one, tell a parser."""

    feed: Feed
    received_s: float = NAN
    qualities: Qualities = field(default_factory=Qualities)
    targets: set[int] = field(default_factory=set)
    group: tuple[str, str] = ("", "")  # the last TAG group, and its source
    ignored: int = 0


class Measured(NamedTuple):
    """What one sensor sees at one moment, in the units and signs of `Quantity`. NaN is not known."""

    utc: float = NAN
    time: float = NAN  # by its own counter
    latitude: float = NAN
    longitude: float = NAN
    height: float = NAN
    x: float = NAN
    y: float = NAN
    z: float = NAN
    roll: float = NAN
    pitch: float = NAN
    yaw: float = NAN
    heading: float = NAN
    heave: float = NAN
    wave: float = NAN
    wind: float = NAN
    wind_from: float = NAN
    range: float = NAN
    bearing: float = NAN


Seen = Mapping[str, Measured]  # by vessel; under "" what the feed's own sensor sees
LineParser = Callable[[bytes, Context], list[Telegram]]


def checksum(data: bytes) -> int:
    return reduce(xor, data, 0)


def number(text: str) -> float:
    return float(text) if text else NAN


def within(value: float, low: float, high: float) -> float:
    """NaN passes: it is unknown, not wrong."""
    if value < low or value > high:
        raise Rejected("out of range")
    return value


def reported(*sigmas: float) -> float:
    """The worst of those that are given. Sensors write 0 or −1 for an accuracy that they do not know."""
    return max((sigma for sigma in sigmas if sigma > 0), default=NAN)


def reading(quantity: Quantity, values: tuple[float, ...], quality: int = GOOD, accuracy: float = NAN) -> Reading:
    if quality >= INVALID:
        return Reading(quantity, (NAN,) * len(values))
    for value, (low, high) in zip(values, _LIMITS[quantity], strict=True):
        within(value, low, high)
    return Reading(quantity, values, accuracy, quality == REDUCED)


_FAR = (-1e7, 1e7)
_LIMITS = {
    Quantity.POSITION: ((-90, 90), (-180, 180)),
    Quantity.PLACE: (_FAR, _FAR),
    Quantity.HEIGHT: ((-1e4, 1e4),),
    Quantity.HEADING: ((0, 360),),
    Quantity.ATTITUDE: ((-180, 180), (-90, 90)),
    Quantity.HEAVE: ((-100, 100),),
    Quantity.LEVEL: (_FAR,),
    Quantity.WAVE: ((-100, 100),),
    Quantity.WIND: ((0, 150), (0, 360)),
    Quantity.RANGE: ((0, 1e5), (0, 360)),
}


def basin_heading(yaw: float) -> float:
    return -yaw % 360.0


def dated(of_day_s: float, received_s: float) -> float:
    """The moment with this time of day that is within 12 hours of the arrival."""
    if math.isnan(of_day_s):
        return NAN
    return of_day_s + DAY_S * round((received_s - of_day_s) / DAY_S)


def set_time(telegram: Telegram, stated_s: float, received_s: float) -> None:
    """A receiver whose week count rolled over still has the right time of day."""
    telegram.wrong_date = abs(stated_s - received_s) > DAY_S
    telegram.utc_s = dated(stated_s % DAY_S, received_s)


def is_wanted_target(target: int, context: Context) -> bool:
    if context.feed.target_id is not None:
        return target == context.feed.target_id
    if len(context.targets) < 2:
        context.targets.add(target)
    if len(context.targets) > 1:
        raise Rejected("several targets: set target_id")
    return True


def reject(telegram: Telegram, error: Exception) -> None:
    telegram.readings, telegram.utc_s, telegram.counter_s, telegram.wrong_date = [], NAN, NAN, False
    telegram.raw = printable(telegram.raw)
    telegram.fault = str(error) if isinstance(error, Rejected) else "malformed"


def printable(text: str) -> str:
    return text[:SHOWN].encode("unicode_escape").decode().replace("\\\\", "\\")[:SHOWN]


PARSE_ERRORS = (ValueError, LookupError, ArithmeticError)


def one_a_line(kind: str, parse: Callable[[Telegram, Context], None]) -> LineParser:
    """For a format whose every line is one telegram, which `parse` fills in from its `raw`."""

    def parse_line(line: bytes, context: Context) -> list[Telegram]:
        telegram = Telegram(kind, line.decode("latin-1"))
        try:
            parse(telegram, context)
        except PARSE_ERRORS as error:
            reject(telegram, error)
        return [telegram]

    return parse_line


def written(value: float, digits: int) -> str:
    """An empty field for what is not known."""
    return "" if math.isnan(value) else f"{value:.{digits}f}"


def known(*values: float) -> bool:
    return not math.isnan(sum(values))
