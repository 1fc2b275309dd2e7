"""Units as files write them, and how Froude scaling changes each."""

import math
import re
from typing import NamedTuple

UNITS = {
    "length": {"m": 1.0, "cm": 0.01, "mm": 0.001, "ft": 0.3048, "in": 0.0254},
    "angle": {"deg": 1.0, "rad": math.degrees(1), "mrad": math.degrees(1e-3)},
    "time": {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9, "min": 60.0, "h": 3600.0, "day": 86_400.0},
}
_SPELLINGS = {
    "m": r"met(er|re)s?", "cm": r"centimet(er|re)s?", "mm": r"millimet(er|re)s?", "ft": "feet|foot", "in": "inch(es)?",
    "deg": "degs?\\.?|degrees?|[°º˚\ufffd]",  # the last is what a degree sign reads as, if it was not saved in UTF-8
    "rad": "radians?", "s": r"secs?\.?|seconds?", "ms": "msecs?|milliseconds?", "us": "[µμ]s|usecs?|microseconds?",
    "min": "minutes?", "h": "hrs?|hours?", "day": "days",
}  # fmt: skip
_ANY_SPELLING = re.compile("|".join(f"(?P<{name}>{spelling})" for name, spelling in _SPELLINGS.items()))
_KIND_POWERS = {"length": 1.0, "angle": 0.0, "time": 0.5}
_OTHER_POWERS = (
    dict.fromkeys(("n", "kn", "mn", "kgf", "tf", "lbf", "kip", "kg", "t", "te", "tonne"), 3.0)
    | dict.fromkeys(("nm", "knm", "mnm", "j", "kj"), 4.0)
    | dict.fromkeys(("pa", "kpa", "mpa", "bar", "psi"), 1.0)
    | dict.fromkeys(("w", "kw", "mw"), 3.5)
    | dict.fromkeys(("hz", "rpm"), -0.5)
    | dict.fromkeys(("mps", "kt", "kts", "knot", "knots"), 0.5)
    | dict.fromkeys(("-", "1", "%"), 0.0)
)


class Unit(NamedTuple):
    name: str
    kind: str
    factor: float  # to metres, degrees or seconds


def unit_of(text: str) -> Unit | None:
    """Of a length, an angle or a time, in any letter case."""
    text = text.strip().lower()
    name = match.lastgroup or "" if (match := _ANY_SPELLING.fullmatch(text)) else text
    return next((Unit(name, kind, units[name]) for kind, units in UNITS.items() if name in units), None)


def froude_power(text: str) -> float | None:
    """The power of the scale by which a value in this unit grows, in the same water; None for an unknown unit."""
    text = text.strip().lower().translate(str.maketrans("²³", "23"))
    total = 0.0
    for place, part in enumerate(text.split("/")):
        for term in re.split(r"[\s*·.]+|(?<=[a-z])-(?=[a-z])", part.strip("() ")):
            match = re.fullmatch(r"([^\d^]+?|1)\^?(-?\d)?", term)
            if match is None:
                return None
            power = _KIND_POWERS[unit.kind] if (unit := unit_of(match[1])) else _OTHER_POWERS.get(match[1])
            if power is None:
                return None
            total += power * int(match[2] or 1) * (-1 if place else 1)
    return total


def kind_of(channel: str) -> str:
    return "length" if channel.endswith("_m") else "angle"
