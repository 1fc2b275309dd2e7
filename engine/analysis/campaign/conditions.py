"""The table of test conditions, as people type it. Its values label the results; nothing is computed from them."""

import math
import re
import unicodedata
from pathlib import Path

import pandas as pd

from engine.analysis.campaign.typed_table import Rows, Way, ways_to_read
from engine.errors import InputError

TEST, FILE = "test", "file"
_DEGREES, _SPEED = r"deg(ree)?s?\.?|[°\ufffd]", r"m ?/ ?s(ec)?|mps|m ?s-1"
_DIRECTION = "(dir(ection)?|heading|angle|from)"
# The column: its title, its usual names (in lower case, between single blanks), and the unit that it must have
KNOWN: dict[str, tuple[str, str, str | None]] = {
    FILE: ("File", r"(data |record )?file( ?name)?|record", None),
    TEST: ("Test", r"(test|(load ?)?case|condition|run)s?( ?(id|name|n[or]|number|case|condition))?|name|id|no", None),
    "description": ("Description", r"description|title", None),
    "loading": ("Loading", r"(flng )?(loading|load(ing)? (condition|state))", None),
    "hs_m": ("Hs, m", r"h ?s|h ?m0|h ?sig|h 1 3|(sig(nificant)? )?wave height( hs)?", r"m|met(er|re)s?"),
    "tp_s": ("Tp, s", r"t ?p|(spectral |wave )?peak (wave )?period( tp)?", r"s|secs?|seconds?"),
    "gamma": ("γ", r"gamma|γ|peak enhancement( factor)?", "-"),
    "wave_from_deg": ("Waves from, °", rf"(waves? ?)?{_DIRECTION}", _DEGREES),
    "wind_mps": ("Wind, m/s", r"wind( ?(speed|velocity))?|[uv] ?w(ind)?|u10", _SPEED),
    "wind_from_deg": ("Wind from, °", rf"wind ?{_DIRECTION}", _DEGREES),
    "current_mps": ("Current, m/s", r"current( ?(speed|velocity))?|[uv] ?c(urrent)?", _SPEED),
    "current_from_deg": ("Current from, °", rf"current ?{_DIRECTION}", _DEGREES),
}  # fmt: skip
MOST_TITLE_ROWS = 50
NOTHING = re.compile(r"[-–—/]*|n/?a|#n/a|nan|none|null", re.IGNORECASE)
NUMBER = re.compile(r"([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)\s*(.*)")
UNIT = re.compile(r"[(\[].*[)\]]|-|[cm]?m|ft|s|sec|deg|rad|°|m/s|kn|kts?|knots")


def title_of(column: str) -> str:
    return KNOWN[column][0] if column in KNOWN else column


def read_conditions(path: Path) -> pd.DataFrame:
    """A row for each test: `test`, those of `KNOWN` that it has, and any others as text under their own names."""
    try:
        found = [(*_header(way.rows), way) for way in ways_to_read(path)]
        rank, line, way = max(found, key=lambda each: each[0], default=((0, 0), 0, Way([])))
        if not rank[0]:
            raise InputError("no header with a column such as Test, File, Hs or Tp")
        return _table(way, line)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text.replace("˚", "°").replace("º", "°")).lower()


def _known(header: str) -> str | None:
    """A column in another unit is not the known one, and keeps its own name."""
    text = _plain(header).lstrip("# ")
    for column, (_, names, unit) in KNOWN.items():
        name = re.sub(rf"[ _,/(\[]+({unit or '-'})[)\]]?$", "", text)
        if re.fullmatch(names, re.sub(r"[\W_]+", " ", name).strip()):
            return column
    return None


def _header(rows: Rows) -> tuple[tuple[int, int], int]:
    """The row that names the most known columns, and then the most columns: that rank, and its place."""
    ranks = [(len({*map(_known, row)} - {None}), sum(map(bool, row))) for row in rows[:MOST_TITLE_ROWS]]
    return (max(ranks), ranks.index(max(ranks))) if ranks else ((0, 0), 0)


def _table(way: Way, line: int) -> pd.DataFrame:
    rows, header = way.rows, way.rows[line]
    body = {
        number: row + [""] * (len(header) - len(row))
        for number, row in enumerate(rows[line + 1 :], line + 2)
        if any(row) and row != header and not re.match(r"#(?!\d)", row[0])
    }
    for number, row in body.items():
        if any(row[len(header) :]):
            raise InputError(f"line {number} has more cells than the header; quote any cell that holds the separator")
        if not way.shows_empty_cells and not all(row):
            raise InputError(f"line {number} has fewer cells than the header; write - for an empty one")
    if body and all(UNIT.fullmatch(_plain(cell)) for cell in body[min(body)] if cell):
        units = [unit.strip("()[]-") for unit in body.pop(min(body))]
        header = [
            f"{name} ({unit})" if unit and not name.endswith((")", "]")) else name
            for name, unit in zip(header, units, strict=False)
        ]

    columns: dict[str, dict[int, str]] = {}
    for place, typed in enumerate(header):
        cells, known = {number: row[place] for number, row in body.items()}, _known(typed)
        name = known if known and known not in columns else typed or f"Column {place + 1}"
        if name in columns:
            raise InputError(f"two columns are named {typed}")
        if typed or any(cells.values()):
            columns[name] = cells
    if TEST not in columns:
        first = next(iter(columns))
        if FILE not in columns and first in KNOWN:
            raise InputError("no column names the tests; add one called Test or File")
        columns[TEST] = columns[FILE] if FILE in columns else columns.pop(first)
    lines = _lines_of_tests(columns)
    order = [TEST, *(name for name in KNOWN if name in columns and name != TEST)]
    order += [name for name in columns if name not in KNOWN]
    return pd.DataFrame({name: [_value(name, columns[name][line], line) for line in lines] for name in order})


def _lines_of_tests(columns: dict[str, dict[int, str]]) -> list[int]:
    seen: dict[str, int] = {}
    for line, test in columns[TEST].items():
        name = columns.get(FILE, {}).get(line) or test
        if not name and any(cells[line] for column, cells in columns.items() if column in KNOWN):
            raise InputError(f"line {line} names no test")
        if name and seen.setdefault(name.casefold(), line) != line:
            raise InputError(f"lines {seen[name.casefold()]} and {line} are both for {name[:80]}")
    if not seen:
        raise InputError("there are no tests under the header")
    return list(seen.values())


def _value(column: str, cell: str, line: int) -> str | float:
    unit = KNOWN[column][2] if column in KNOWN else None
    if unit is None:
        return cell
    if NOTHING.fullmatch(cell):
        return math.nan
    number = NUMBER.fullmatch(_plain(cell).replace("−", "-").replace(",", "."))
    if not number or (number[2] and not re.fullmatch(unit, number[2])) or not math.isfinite(float(number[1])):
        raise InputError(f"line {line}: {title_of(column)} is {cell[:40]!r}, which is not a number in that unit")
    return float(number[1])
