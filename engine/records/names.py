"""What a column's name says: its unit, and whether it is the time, the wave, or some body's motion."""

import re
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from engine.records.units import froude_power, unit_of
from engine.samples import DOFS

MAX_NAME = 200  # characters
FLNG_PREFIX, CARRIER_PREFIX = "flng_", "lngc_"
VESSELS = dict.fromkeys(("flng", "fpso", "fsru"), FLNG_PREFIX) | dict.fromkeys(("lngc", "carrier"), CARRIER_PREFIX)

_NAMED = {dof.partition("_")[0]: dof for dof in DOFS}
_BY_AXIS = dict(zip(("x", "y", "z", "rx", "ry", "rz"), DOFS, strict=True))
_FILLERS = {"ptfm", "platform", "motion", "motions", "pos", "position", "displacement", "angle", "cog", "in", "of"}
_NO_MOTIONS = re.compile(
    r"vel(ocity)?|speed|rate|acc(el(eration)?)?|s|mps|force|moment|load|std|sd|sigma|accuracy|error|rms|min|max|mean"
    r"|rel(ative)?|wind|current|wave|fender|quality|status|period|forecast|lf|wf|hf|amp(litude)?|down(wards?)?"
)
_TIMES = ("time", "t", "timestamp", "time stamp", "date time", "datetime", "elapsed", "utc", "epoch", "unix", "date")
_TIME_FILLERS = {"utc", "unix", "epoch", "elapsed", "model", "simulation", "local", "in"}
_WAVE = re.compile(r"(incident )?wave( ?1)?( elev(ation)?| probe)?|eta|(surface )?elevation")
_BRACKETS = re.compile(r"(.*?)[\s_,]*[(\[{]\s*([^\[\]{}]*?)\s*[)\]}]")
_PLAIN_SUFFIXES = {"m", "cm", "mm", "deg", "rad", "kn", "knm", "kpa", "mps", "hz", "kg", "rpm"}


class Motion(NamedTuple):
    body: str  # in lower-case words; empty if the name gives none
    dof: str
    by_axis: bool  # named X or Rx, and so most likely a position


def words(name: str) -> list[str]:
    """`FLNGSurge_1` is flng, surge, 1."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", name)
    return re.findall(r"[^\W\d_]+|\d+|°", spaced.casefold())


def bare_unit(text: str) -> str:
    match = _BRACKETS.fullmatch(text := text.strip()[:MAX_NAME])
    return match[2] if match and not match[1] else text


def split_unit(label: str) -> tuple[str, str]:
    """`Heave [cm]` is Heave in cm. `heave_cm` keeps its whole name."""
    label = " ".join(label.split())[:MAX_NAME]
    if (match := _BRACKETS.fullmatch(label)) and match[1] and not match[2].isdigit() and not vessel_of(match[2]):
        return match[1], match[2]
    stem, suffix = match.groups() if (match := re.fullmatch(r"(.+?)[\s_,/]+([^\s_,/]+)", label)) else ("", "")
    if unit := unit_of(suffix):
        fits = time_rank(stem) is not None if unit.kind == "time" else motion_of(stem) or is_wave(stem)
        if fits:
            return label, suffix
    return label, suffix if suffix.lower() in _PLAIN_SUFFIXES and not re.search(r"/\S+$", label) else ""


def _without_unit(name: str, *kinds: str) -> list[str]:
    found = words(name)
    return found[:-1] if len(found) > 1 and (unit := unit_of(found[-1])) and unit.kind in kinds else found


@lru_cache(4096)
def motion_of(name: str) -> Motion | None:
    found = _without_unit(name, "length", "angle")
    spoken = re.sub(r"\b(?:r|rot|rotation) ([xyz123])\b", _rotation, " ".join(found)).split()
    for table in (_NAMED, _BY_AXIS):
        if len(dofs := [word for word in spoken if word in table]) == 1:
            body = [word for word in spoken if word != dofs[0] and word not in _FILLERS]
            is_other = any(map(_NO_MOTIONS.fullmatch, body))
            return None if is_other else Motion(" ".join(body), table[dofs[0]], table is _BY_AXIS)
    return None


def _rotation(match: re.Match[str]) -> str:
    return "r" + match[1].translate(str.maketrans("123", "xyz"))


def vessel_of(body: str) -> str:
    """The prefix of its channels; empty if its name does not say which vessel it is."""
    found = {VESSELS[word] for word in words(body) if word in VESSELS}
    return found.pop() if len(found) == 1 else ""


def is_wave(name: str) -> bool:
    return bool(_WAVE.fullmatch(" ".join(_without_unit(name.rpartition(": ")[2], "length"))))


def time_rank(name: str) -> int | None:
    """The lower, the surer that it is the time. A group's name may stand before a colon."""
    if name.lower() == "time_s":
        return -1
    found = [word for word in _without_unit(name.rpartition(": ")[2], "time") if not word.isdigit()]
    spoken = " ".join([word for word in found if word not in _TIME_FILLERS] or found[:1])
    if spoken == "t" and re.search(r"\d", name.rpartition(": ")[2]):  # T1 is a tension, or a temperature
        return None
    return _TIMES.index(spoken) if spoken in _TIMES else len(_TIMES) if spoken in ("seconds", "sec") else None


def shared_groups(*names: str) -> int:
    """How many of the groups before their colons are the same for all."""
    levels = zip(*(name.split(": ")[:-1] for name in names), strict=False)
    return len(list(takewhile(lambda level: len(set(level)) == 1, levels)))


def are_units(cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell]
    return 2 * sum(cell[0] in "([" or froude_power(cell[:MAX_NAME]) is not None for cell in filled) > len(filled)
