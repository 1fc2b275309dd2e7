"""Find a text table's separator, its names and units, and where its rows begin."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from engine.errors import InputError
from engine.records.names import are_units, bare_unit, is_wave, motion_of, split_unit, time_rank
from engine.records.raw import check_size
from engine.records.units import unit_of

SEPARATORS = (",", ";", "\t", "|", None)  # None is any run of blanks
MAX_LINE = 100_000
MAX_TITLE_LINES = 200
MAX_ROWS_BETWEEN = 4  # of units or descriptions, between the names and the numbers
MAX_OPENING = 500_000  # bytes, in which the header must be
COMMENT = r" *#(?![A-Z/0]+[!A])"  # not a spreadsheet's #DIV/0! or #N/A
DATE_AND_TIME = r"(\d{1,4}[-/.]\d\d?[-/.]\d{1,4}) (\d\d?:\d)"
NUMBER = re.compile(r"[-+−]?(\d++([.,]\d*+)?|[.,]\d++)([eEdD][-+]?\d+)?|\d++[-/.:]\d++[-/.:]\d[-+:.,\dTZ AMPUC]*")


@dataclass(frozen=True)
class Header:
    separator: str | None
    names: list[tuple[str, str]]  # each with its unit
    first_row: int  # the number of lines above it
    is_known: bool = False  # it names a motion
    remarks: tuple[str, ...] = ()


def split_line(line: str, separator: str | None) -> list[str]:
    if separator is None:
        cells = re.findall(r'"[^"]*"|\([^()]*\)|\[[^][]*\]|\S+', re.sub(DATE_AND_TIME, r"\1T\2", line))
        return [cell.strip('"') for cell in cells]
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]


def opening_lines(data: bytes) -> list[str]:
    """Enough to hold the longest title, the header and some rows."""
    lines, start = list[str](), 0
    while start < min(len(data), MAX_OPENING) and len(lines) < MAX_TITLE_LINES + 50:
        end = data.find(b"\n", start) % (len(data) + 1)
        if end - start > MAX_LINE:
            raise InputError(f"line {len(lines) + 1} is longer than {MAX_LINE:,} characters")
        lines.append(data[start:end].decode(errors="replace"))
        start = end + 1
    return lines


def find_header(lines: list[str]) -> Header:
    """The line of names that best fits the rows under it. With none, the columns go by number."""
    best: tuple[tuple[float, ...], Header] | None = None
    for rank, header in _candidates(lines):
        if best is None or rank > best[0]:
            best = rank, header
    if best is None:
        return _unnamed(lines)
    check_size(len(best[1].names), 0)
    return best[1]


def _candidates(lines: list[str]) -> Iterator[tuple[tuple[float, ...], Header]]:
    @cache
    def cells(number: int, separator: str | None) -> list[str]:
        return split_line(lines[number], separator)

    filled = [
        n
        for n, line in enumerate(lines)
        if line.strip(' \t,;|"') and not re.match(rf"{COMMENT}|\s*%|[-= ]{{5,}}$", line)
    ]
    for number, line in enumerate(lines[: MAX_TITLE_LINES + 1]):
        is_sure = False
        for separator in SEPARATORS:
            if re.match(r"\s*[-+]?[\d.]+([,;|\s]|$)", line) or not line.strip():
                break
            below = [n for n in filled if n > number][: MAX_ROWS_BETWEEN + 1]
            first = next((n for n in below if _numbers(cells(n, separator))), None)
            if first is None and below:
                continue
            row = [] if first is None else cells(first, separator)
            between = [cells(n, separator) for n in below if first is not None and n < first]
            labels = _labels(re.sub(r"^\s*[#%]+ *", "", line), separator, len(row))
            units = next(filter(are_units, between), [])
            if judged := _judge(labels, units, row):
                names, fits, motions, has_time = judged
                is_direct = len(between) == bool(units)
                share = _numbers(row) / max(1, sum(map(bool, row)))
                header = Header(
                    separator, names, len(lines) if first is None else first, motions > 0, _clashes(labels, names)
                )
                yield (fits and motions > 0, motions > 0, fits, is_direct, share, motions + has_time, number), header
                is_sure |= fits and is_direct and motions > 0 and has_time
        if is_sure:
            return


def _judge(labels: list[str], units: list[str], row: list[str]) -> tuple[list[tuple[str, str]], bool, int, bool] | None:
    """Names with units, whether they fit the row, how many are motions, and whether one is the time."""
    if not any(labels) or are_units(labels) or (len(labels) == 1 and re.search(r"[,;|\t]", labels[0])):
        return None
    check_size(len(labels), 0)
    names = [split_unit(label) for label in labels]
    for place, unit in enumerate(units[: len(names)]):
        name, own = names[place]
        names[place] = name, (own or bare_unit(unit)) if bare_unit(unit) in ("", "-") else bare_unit(unit)
    motions = sum(bool(motion_of(name) or is_wave(name)) for name, _ in names)
    has_time = any(time_rank(name) is not None for name, _ in names)
    fits = _width(row) <= len(labels) and _width(labels) <= len(row)
    is_sure = bool(motions) and has_time
    if not is_sure and (_numbers(labels) or not fits or (len(labels) == 1 and not motions and not has_time)):
        return None
    return names, fits, motions, has_time


def _clashes(labels: list[str], names: list[tuple[str, str]]) -> tuple[str, ...]:
    stated = (
        (name, unit_of(split_unit(label)[1]), unit_of(unit)) for label, (name, unit) in zip(labels, names, strict=True)
    )
    return tuple(
        f"{name} is taken in {taken.name}, as the row of units says, though its name says {own.name}"
        for name, own, taken in stated
        if own and taken and own != taken
    )


def _labels(line: str, separator: str | None, width: int) -> list[str]:
    """Between blanks, a name may itself hold a blank: take the split that fits the rows."""
    if separator is not None:
        return split_line(line, separator)
    unit = r"[(\[][^)\]]{0,30}[)\]]"
    ways = (rf'"[^"]*"|[^\s"(\[]+(?: ?{unit})?', r"\S+(?: \S+)*", rf"\S[^(\[]{{0,60}}{unit}")
    splits = [[label.strip('"') for label in re.findall(way, line)] for way in ways]
    return next((labels for labels in splits if len(labels) == width), splits[0])


def _numbers(cells: list[str]) -> int:
    return sum(bool(NUMBER.fullmatch(cell)) for cell in cells)


def _width(cells: list[str]) -> int:
    return max((place + 1 for place, cell in enumerate(cells) if cell), default=0)


def _unnamed(lines: list[str]) -> Header:
    """The last of the opening lines may be cut, so the one before it is the pattern."""
    pattern = [line for line in lines if line.strip()][-2:][:1]
    for separator in (";", "\t", "|", None, ","):
        row = split_line("".join(pattern), separator)
        is_split = len(row) > 1 or separator == ","
        if is_split and _numbers(row) == sum(map(bool, row)) > 0 and not any(cell.endswith(",") for cell in row):
            check_size(len(row), 0)
            rows = (split_line(line, separator) for line in lines)
            first = next(n for n, cells in enumerate(rows) if _numbers(cells) == _numbers(row))
            return Header(separator, [("", "")] * _width(row), first)
    raise InputError(f"no table of numbers begins in its first {MAX_TITLE_LINES} lines")
