"""A site's keys in plain words. A key that is not listed here is named after itself."""

import re

from engine.site.base import KeyPath
from engine.site.keys import Key, key_at

UNITS = {  # by a key's ending, the longest first
    "_kn_per_m": "kN/m", "_degps": "°/s", "_mps": "m/s", "_deg": "°", "_pct": "%", "_kn": "kN", "_hz": "Hz",
    "_m": "m", "_s": "s",
}  # fmt: skip
NAMES = {
    "flng": "FLNG",
    "arms": "Loading arms",
    "plausible": "Plausibility",
    "live": "Live data",
    "x_m": "Place along the FLNG",
    "at_m": "Measuring point",
    "flng_x_m": "On the FLNG",
    "carrier_x_m": "On the carrier",
    "persist_s": "Persistence",
    "pre_alarm": "Pre-alarm",
    "flng_body": "FLNG body",
    "pashr_maker": "PASHR maker",
    "pashr_heave": "PASHR heave",
    "target_id": "Target number",
    "rate_hz": "Sample rate",
}
CHOICES = {
    "flng": "FLNG", "udp": "UDP", "tcp": "TCP client", "multicast": "Multicast (IEC 61162-450)", "nmea": "NMEA",
    "tss1": "TSS1", "em3000": "EM3000", "kmb": "KM binary", "mdl": "MDL", "high_first": "High word first",
    "low_first": "Low word first", ",": "Comma", ";": "Semicolon", "\t": "Tab", " ": "Space", "sbg": "SBG",
    "novatel": "NovAtel",
}  # fmt: skip
INTRODUCTIONS = {
    "site": "Everything is at full scale. Places run forward, to port and up from each vessel's centre of gravity.",
    "advice": "What each alarm tells the operator to do. Leave one empty for the advice shown in grey.",
    "plausible": "A sample that moves further than rate × time + jitter waits for the next ones to confirm it.",
    "carriers": "Each ship that may come alongside. A record is replayed with the first.",
    "sensors": "The first sensor that works is used, and the next takes over from it.",
    "feeds": "Each feed is one stream of telegrams from a sensor.",
    "motion_limits": "Each raises an alarm on one motion of one vessel, or on a relative motion.",
    "outputs": "The gap, its forecast and the alarms, for the plant's control system.",
}


def unit(key: Key) -> str:
    return next((unit for ending, unit in UNITS.items() if key.name.endswith(ending)), "")


def title(key: Key) -> str:
    stem = re.sub(f"({'|'.join(UNITS)})$", "", key.name)
    return key.title or NAMES.get(key.name) or stem.replace("_", " ").capitalize()


def singular(key: Key) -> str:
    return title(key).lower().removesuffix("s")


def choice(value: object) -> str:
    text = str(value)
    plain = re.sub(f"({'|'.join(UNITS)})$", lambda ending: f", {UNITS[ending[0]]}", text).replace("_", " ")
    owners = {"flng": "FLNG", "lngc": "Carrier", "rel": "Relative"}
    first, space, rest = plain.partition(" ")
    return CHOICES.get(text) or owners.get(first, first[:1].upper() + first[1:]) + space + rest


def parts(key: Key) -> tuple[str, ...]:
    """What each number of a pair or a triple is."""
    if key.count == 3:
        return ("roll", "pitch", "yaw") if unit(key) == "°" else ("forward", "to port", "up")
    return ("from", "to") if key.count == 2 else ("",) * (key.count or 0)


def fault(path: KeyPath, message: str, table: KeyPath) -> str:
    """The validator's message, with the keys of `table` called as the form calls them."""
    if message == "missing":
        return "Needed"
    if message.endswith(("valid number", "valid integer")):
        wanted = "a whole number" if message.endswith("integer") else "a number such as 2.8 or 2,8"
        which = f"Value {path[-1] + 1}: type" if isinstance(path[-1], int) else "Type"
        return f"{which} {wanted}, with no mark for thousands"
    titles = {key.name: f"“{title(key)}”" for key in key_at(table).keys if "_" in key.name}
    text = re.sub(r"\w+", lambda word: titles.get(word[0], word[0]), message.replace(" after validation", ""))
    return text[:1].upper() + text[1:]
