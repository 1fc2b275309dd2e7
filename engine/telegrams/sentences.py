"""The standard NMEA 0183 sentences. A parser gets the fields after the address, and fills in the telegram."""

import time
from datetime import UTC, datetime

from engine.readings import Quantity, Telegram
from engine.site.feeds import Feed
from engine.telegrams.values import (
    GOOD,
    INVALID,
    NAN,
    REDUCED,
    Context,
    Measured,
    dated,
    known,
    number,
    reading,
    set_time,
    within,
    written,
)

# One σ of position at an HDOP of 1 or less, by GGA quality. NaN leaves it to the site; other qualities are no fix
FIX_ACCURACY_M = {"1": 2.5, "2": 0.7, "3": 2.5, "4": NAN, "5": 0.4, "8": NAN, "9": 1.0}
UNSTATED_HDOP = 2.0
HEIGHT_TO_POSITION_ERROR = 2.0
WIND_UNITS_MPS = {"M": 1.0, "N": 1852 / 3600, "K": 1 / 3.6, "S": 0.44704}
HEADING_MODES = {"A": GOOD, "S": GOOD, "E": REDUCED}
SIMULATED_GEOID_M = 31.2


def time_of_day(text: str) -> float:
    if not text:
        return NAN
    if len(text) < 6 or not text[:6].isdigit() or text[6:7] not in ("", "."):
        raise ValueError(text)
    return within(int(text[:2]), 0, 23) * 3600 + within(int(text[2:4]), 0, 59) * 60 + within(float(text[4:]), 0, 61)


def write_time(utc_s: float) -> str:
    seconds, milliseconds = divmod(round(utc_s * 1000) % 86_400_000, 1000)
    return f"{seconds // 3600:02}{seconds // 60 % 60:02}{seconds % 60:02}.{milliseconds:03}"


def write_direction(degrees: float) -> str:
    return written(round(degrees, 4) % 360, 4)


def _degrees(text: str, side: str, sides: tuple[str, str]) -> float:
    if not text:
        return NAN
    whole, minutes = divmod(within(float(text), 0, 18000), 100)
    return (whole + within(minutes, 0, 60) / 60) * (1, -1)[sides.index(side)]


def _position(fields: list[str]) -> tuple[float, float]:
    latitude, north, longitude, east = fields
    return _degrees(latitude, north, ("N", "S")), _degrees(longitude, east, ("E", "W"))


def _write_degrees(value: float, width: int, sides: str) -> str:
    whole, part = divmod(round(abs(value) * 60e8), 60 * 10**8)
    return f"{whole:0{width}}{part / 1e8:011.8f},{sides[value < 0]}"


def gga(fields: list[str], telegram: Telegram, context: Context) -> None:
    clock, *place, fix, _, hdop, altitude, _, geoid = fields[:11]
    position = _position(place)
    quality = context.qualities.position if fix in FIX_ACCURACY_M and known(*position) else INVALID
    dilution = number(hdop)
    accuracy = FIX_ACCURACY_M.get(fix, NAN) * (max(dilution, 1.0) if dilution > 0 else UNSTATED_HDOP)
    height = number(altitude) + float(geoid or 0)
    telegram.utc_s = dated(time_of_day(clock), context.received_s)
    telegram.simulated = fix == "8"
    telegram.readings = [
        reading(Quantity.POSITION, position, quality, accuracy),
        reading(
            Quantity.HEIGHT, (height,), max(quality, context.qualities.height), accuracy * HEIGHT_TO_POSITION_ERROR
        ),
    ]


def write_gga(feed: Feed, seen: Measured) -> list[str]:
    if not known(seen.latitude, seen.longitude):
        return []
    position = f"{_write_degrees(seen.latitude, 2, 'NS')},{_write_degrees(seen.longitude, 3, 'EW')}"
    altitude = written(seen.height - SIMULATED_GEOID_M, 5)
    return [f"INGGA,{write_time(seen.utc)},{position},4,14,0.7,{altitude},M,{SIMULATED_GEOID_M},M,1.0,0001"]


def gll(fields: list[str], telegram: Telegram, context: Context) -> None:
    """It counts as a standalone fix with no HDOP, whatever its mode. Old receivers end it after the position."""
    position = _position(fields[:4])
    clock, status, mode = [*fields[4:], "", "", ""][:3]
    quality = INVALID if status == "V" or mode in ("E", "M", "N") else context.qualities.position
    telegram.utc_s = dated(time_of_day(clock), context.received_s)
    telegram.simulated = mode == "S"
    telegram.readings = [reading(Quantity.POSITION, position, quality, FIX_ACCURACY_M["1"] * UNSTATED_HDOP)]


def hdt(fields: list[str], telegram: Telegram, context: Context) -> None:
    heading, true = fields[:2]
    if true not in ("T", ""):
        raise ValueError(true)
    telegram.readings = [reading(Quantity.HEADING, (number(heading),), context.qualities.heading)]


def write_hdt(feed: Feed, seen: Measured) -> list[str]:
    return [f"INHDT,{write_direction(seen.heading)},T"] if known(seen.heading) else []


def ths(fields: list[str], telegram: Telegram, context: Context) -> None:
    heading, mode = fields[:2]
    quality = max(HEADING_MODES.get(mode, INVALID), context.qualities.heading)
    telegram.simulated = mode == "S"
    telegram.readings = [reading(Quantity.HEADING, (number(heading),), quality)]


def write_ths(feed: Feed, seen: Measured) -> list[str]:
    return [f"INTHS,{write_direction(seen.heading)},A"] if known(seen.heading) else []


def zda(fields: list[str], telegram: Telegram, context: Context) -> None:
    clock, day, month, year = fields[:4]
    of_day_s = time_of_day(clock)
    if day and month and year and known(of_day_s):
        midnight_s = datetime(int(year), int(month), int(day), tzinfo=UTC).timestamp()
        set_time(telegram, midnight_s + of_day_s, context.received_s)
    else:
        telegram.utc_s = dated(of_day_s, context.received_s)


def write_zda(feed: Feed, seen: Measured) -> list[str]:
    return [f"INZDA,{write_time(seen.utc)},{time.strftime('%d,%m,%Y', time.gmtime(seen.utc))},,"]


def mwv(fields: list[str], telegram: Telegram, context: Context) -> None:
    angle, _, speed, unit, status = fields[:5]
    if status == "A" and speed:
        telegram.readings = [reading(Quantity.WIND, (float(speed) * WIND_UNITS_MPS[unit], number(angle)))]
    else:
        telegram.readings = [reading(Quantity.WIND, (NAN, NAN))]


def write_mwv(feed: Feed, seen: Measured) -> list[str]:
    return [f"WIMWV,{write_direction(seen.wind_from)},R,{seen.wind:.3f},M,A"] if known(seen.wind) else []
