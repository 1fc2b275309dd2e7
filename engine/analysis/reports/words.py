"""Numbers, times and names as a report prints them. The console names channels, scales and times the same way."""

import math
import re
import statistics
from collections.abc import Iterable, Sequence

UNKNOWN = "unknown"
NONE = "—"  # in a table: not known, or it does not apply
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Without control characters, marks that reorder text, or what is left of a file name that is not UTF-8."""
    return _UNPRINTABLE.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)


def unbroken(text: str) -> str:
    """No line may end between a number and its unit."""
    return re.sub(r"(?<=\d) (?=(m|s|min|h|kN|UTC)\b)|(?<=,) (?=°)", "\xa0", text)


def shortened(text: str, most: int) -> str:
    """Both ends are kept: files' names often differ only in their last letters."""
    return text if len(text) <= most else f"{text[: most // 2]}…{text[-((most - 1) // 2) :]}"


def fixed(value: float, digits: int = 2, unit: str = "", unknown: str = NONE) -> str:
    if not math.isfinite(value):
        return unknown
    text = f"{value:z,.{digits}f}" if abs(value) < 1e9 else f"{value:.2e}"
    return text.replace("-", "−") + (unit if unit in ("", "°", "%") else f" {unit}")


def significant(value: float, unit: str = "") -> str:
    """Three figures, and no finer than 0.0001."""
    size = math.floor(math.log10(abs(value))) if math.isfinite(value) and value else 0
    return fixed(value, min(max(2 - size, 0), 4), unit)


def percent(share: float, digits: int = 0, unknown: str = NONE) -> str:
    """Never rounded to nothing, or to exactly all."""
    step = 10.0**-digits
    if 0 < 100 * share < step / 2:
        return f"< {step:.{digits}f}%"
    if 100 - step / 2 <= 100 * share < 100 - 1e-9:
        return f"> {100 - step:.{digits}f}%"
    if 100 + 1e-9 < 100 * share <= 100 + step / 2:
        return f"{math.ceil(round(1000 * share / step, 6)) * step / 10:.{digits + 1}f}%"
    return fixed(100 * share, digits, "%", unknown)


def duration(seconds: float) -> str:
    if not math.isfinite(seconds):
        return NONE
    if 0 < seconds < 0.95:
        return "< 1 s"
    minutes, second = divmod(round(seconds), 60)
    if minutes < 2:
        return f"{round(seconds)} s"
    if minutes < 60:
        return f"{minutes} min" + f" {second} s" * bool(second)
    hours, minute = divmod(round(seconds / 60), 60)
    return f"{hours} h" + f" {minute} min" * bool(minute)


def clock(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02d}:{second:02d}"


def counted(number: int, thing: str, things: str = "") -> str:
    return f"{number:,} {thing if number == 1 else things or thing + 's'}"


def times(number: int) -> str:
    return {1: "once", 2: "twice"}.get(number, f"{number:,} times")


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def unit_of(channel: str) -> str:
    return "°" if channel.endswith("_deg") else "m"


def name_of(channel: str) -> str:
    return channel.rpartition("_")[0].replace("_", " ").replace("flng", "FLNG").replace("lngc", "carrier")


def title_of(channel: str) -> str:
    return f"{capital(name_of(channel))}, {unit_of(channel)}"


def scale_of(factor: float) -> str:
    return "full scale" if factor == 1 else f"1:{factor:g}"


def only_some(shown: int, count: int, which: str) -> str:
    """For the caption of a table that had to be cut."""
    return f" Only {shown} of the {count:,} are listed: {which}." * (shown < count)


def median(values: Iterable[float]) -> float:
    """Of those that are known."""
    known = [value for value in values if not math.isnan(value)]
    return statistics.median(known) if known else math.nan
