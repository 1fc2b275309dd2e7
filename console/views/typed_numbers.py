"""Numbers as people type them. What is not clearly a number stays text, which the site's checks then refuse."""

import re

_NUMBER = re.compile(r"[+-]?(\d{1,15}([.,]\d*)?|[.,]\d+)(e[+-]?\d{1,2})?", re.ASCII | re.IGNORECASE)
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


def read_number(text: str, whole: bool) -> float | str:
    plain = text.strip().replace("−", "-")
    if not _NUMBER.fullmatch(plain) or _MAYBE_THOUSANDS.fullmatch(plain):
        return text.strip()
    if whole:
        return int(plain) if plain.lstrip("+-").isdigit() else plain
    return float(plain.replace(",", "."))


def read_numbers(text: str, whole: bool) -> list[float | str]:
    """Apart by spaces or semicolons. A comma parts them too, unless it can be a decimal one."""
    words = re.split(r"[\s;,]+" if whole else r"(?:[\s;]|,(?!\d))+", text)
    return [read_number(word, whole) for word in words if word]


def show_number(value: object) -> str:
    return "" if value is None else str(value).removesuffix(".0") if isinstance(value, float) else str(value)
