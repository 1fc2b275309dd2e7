"""The names that a site file gives to the columns of a text feed, such as `-carrier_z_mm`."""

import math
import re
from typing import NamedTuple

SKIP = "skip"

_TIMES = {"s": 1.0, "ms": 1e-3, "us": 1e-6}
_LENGTHS = {"m": 1.0, "cm": 0.01, "mm": 0.001}
_ANGLES = {"deg": 1.0, "rad": math.degrees(1)}
UNITS = (
    dict.fromkeys(("time", "utc"), _TIMES)
    | dict.fromkeys(("x", "y", "z", "heave", "wave", "range"), _LENGTHS)
    | dict.fromkeys(("roll", "pitch", "yaw", "heading"), _ANGLES)
)
OF_NO_VESSEL = ("time", "utc", "wave", "range")


class Column(NamedTuple):
    vessel: str  # empty for the feed's own
    measure: str
    factor: float  # to the engine's unit and sign


def parse_column(name: str) -> Column | None:
    """None for a column that is skipped."""
    if name == SKIP:
        return None
    match = re.fullmatch(r"(-?)(?:(flng|carrier)_)?([a-z]+)(?:_([a-z]+))?", name)
    if match is None or match[3] not in UNITS:
        raise ValueError(
            f"{name!r} is no column; write {SKIP}, or one of {', '.join(UNITS)} and its unit, "
            "like wave_m or -carrier_z_mm"
        )
    minus, vessel, measure, unit = match.groups("")
    if unit not in UNITS[measure]:
        raise ValueError(f"{name!r} must end in its unit: _{', _'.join(UNITS[measure])}")
    if vessel and measure in OF_NO_VESSEL:
        raise ValueError(f"{name!r} belongs to no vessel; leave out {vessel}_")
    return Column(vessel, measure, UNITS[measure][unit] * (-1 if minus else 1))


def check_columns(names: list[str]) -> list[str]:
    given = [column[:2] for column in map(parse_column, names) if column]
    for vessel, measure in given:
        if given.count((vessel, measure)) > 1:
            raise ValueError(f"{measure} is named twice")
        for one, other in (("x", "y"), ("y", "x"), ("roll", "pitch"), ("pitch", "roll")):
            if measure == one and (vessel, other) not in given:
                raise ValueError(f"{one} needs {other} of the same vessel")
        if measure == "yaw" and (vessel, "heading") in given:
            raise ValueError("name either yaw or heading, not both")
    if names and all(measure in ("time", "utc") for _, measure in given):
        raise ValueError("none of them is a measurement")
    return names
