"""A reading in words, so that a technician can check its sign against the ship."""

import math
from collections.abc import Callable

from engine.readings import Quantity, Reading


def _way(value: float, unit: str, positive: str, negative: str, digits: int = 2) -> str:
    return (positive if value >= 0 else negative).format(f"{abs(value):.{digits}f}{unit}")


def _signed(value: float, digits: int) -> str:
    return f"{value:z.{digits}f} m".replace("-", "−")


def _position(latitude: float, longitude: float) -> str:
    return f"{_way(latitude, '°', '{} N', '{} S', 7)}, {_way(longitude, '°', '{} E', '{} W', 7)}"


def _attitude(roll: float, pitch: float) -> str:
    heel = _way(roll, "°", "port side up {}", "starboard side up {}")
    return f"{heel}, {_way(pitch, '°', 'bow down {}', 'bow up {}')}"


def _off_the_bow(bearing: float, lead: str) -> str:
    if math.isnan(bearing):
        return ""
    return lead + _way(math.remainder(bearing, 360), "°", "{} to starboard of the bow", "{} to port of the bow", 0)


def _from_mean(height: float) -> str:
    return _way(height, " m", "{} above mean level", "{} below mean level")


_WORDS: dict[Quantity, Callable[..., str]] = {
    Quantity.POSITION: _position,
    Quantity.PLACE: lambda x, y: f"x {_signed(x, 4)}, y {_signed(y, 4)}",
    Quantity.HEIGHT: lambda height: f"{_signed(height, 2)} above the ellipsoid",
    Quantity.HEADING: lambda heading: f"{heading:06.2f}°",
    Quantity.ATTITUDE: _attitude,
    Quantity.HEAVE: _from_mean,
    Quantity.LEVEL: lambda level: f"z {_signed(level, 4)}",
    Quantity.WAVE: _from_mean,
    Quantity.WIND: lambda speed, bearing: f"{speed:.1f} m/s{_off_the_bow(bearing, ' from ')}",
    Quantity.RANGE: lambda distance, bearing: f"{distance:.2f} m{_off_the_bow(bearing, ', ')}",
}


def in_words(reading: Reading) -> str:
    """As the sensor sent it: not scaled, and with no lever arm or mounting taken out."""
    has_bearing = reading.quantity in (Quantity.WIND, Quantity.RANGE)
    if math.isnan(reading.values[0] if has_bearing else sum(reading.values)):
        return "invalid"
    unit = "°" if reading.quantity in (Quantity.HEADING, Quantity.ATTITUDE) else " m"
    doubts = [] if math.isnan(reading.accuracy) else [f"±{round(reading.accuracy, 3):g}{unit}"]
    doubts += ["reduced quality"] * reading.reduced
    return _WORDS[reading.quantity](*reading.values) + (f" ({', '.join(doubts)})" if doubts else "")
