"""The rows of a text table as numbers. Rare damage is left out and told; anything more is a fault."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from engine.errors import InputError
from engine.records.dates import TIME_OF_DAY, seconds_of
from engine.records.header import COMMENT, DATE_AND_TIME, NUMBER, split_line
from engine.records.parsing import MISSING, line_at, parse_rows
from engine.records.raw import RARE, Column, RawTable, check_size, with_more
from engine.records.text import count_line_ends, without_cut_line
from engine.samples import Array

MAX_FOOTER_LINES = 10
OPENING = 100_000  # bytes, by which the decimal mark is known


def read_cells(data: bytes, first_row: int, separator: str | None, names: list[tuple[str, str]]) -> RawTable:
    start = 0
    for _ in range(first_row):
        start = min(data.find(b"\n", start) % (len(data) + 1) + 1, len(data))
    check_size(len(names), line_ends := count_line_ends(data, start))
    data, footer = _without_footer(data, start, separator)
    data, cut = without_cut_line(data, start, separator)
    opening = data[start : start + OPENING].decode(errors="replace")
    if data.find(b"#", start) >= 0:
        data, start = re.sub(f"(?m)^{COMMENT}.*".encode(), b"", data[start:]), 0
    if separator is None and re.search(DATE_AND_TIME, opening):
        data, start = re.sub(DATE_AND_TIME.encode(), rb"\1T\2", data[start:]), 0
    decimal, width = _decimal_mark(opening, separator), len(names)

    table = parse_rows(data, start, separator, decimal, width, line_ends + 1)
    lines = np.arange(len(table)) + first_row + 1
    remarks = footer + cut + _doubts(data, start, len(table), opening if decimal == "," else "")
    blank_lines = lines[_blank_rows(data, start, table)] if width > 1 else lines[:0]  # alone, a blank is an empty cell
    misfits = {"more": table[width].notna().to_numpy()}  # a separator at each line's end is harmless; a value is not
    short = _short_lines(data, start, table, separator)
    if separator and short.sum() > RARE * len(table):  # its writer leaves out empty cells at a line's end
        short[:] = False
    misfits["fewer"] = short
    for which, misfit in misfits.items():
        if count := int(misfit.sum()):
            fault = f"line {lines[np.argmax(misfit)]} has {which} cells than the header"
            if count > RARE * len(table):
                raise InputError(fault)
            remarks.append(with_more(f"{fault}, and is left out", count))
    if (damaged := np.any(list(misfits.values()), axis=0)).any():
        table, lines = table[~damaged], lines[~damaged]
    if not len(table):
        raise InputError("there are no rows under the header")
    columns = [
        _column(name or f"column {place + 1}", unit, table[place], lines, decimal, remarks)
        for place, (name, unit) in enumerate(names)
    ]
    return RawTable(tuple(columns), tuple(remarks), lines=lines, blank_lines=blank_lines)


def _decimal_mark(opening: str, separator: str | None) -> str:
    commas = len(re.findall(r'"[-+]?\d*+,\d++([eE][-+]?\d+)?"' if separator == "," else r",\d", opening))
    points = len(re.findall(r"\.(?<!\.\d\d\.)\d++(?!\.)", opening)) if commas else 0  # not those of a date
    return "," if commas > points else "."


def _doubts(data: bytes, start: int, rows: int, with_decimal_commas: str) -> list[str]:
    remarks = []
    if data.find(b'"', start) >= 0 and (taken := count_line_ends(data, start) + (data[-1:] != b"\n") - rows) > 0:
        remarks.append(f"text in quotes runs over a line's end; the lines that it takes in are no rows: {taken:,}")
    if with_decimal_commas and not re.search(r"\b0,|\d{4},|,(?!\d{3}\b)\d", with_decimal_commas):
        remarks.append("its commas are taken as decimal marks, though they could all mark thousands")
    return remarks


def _without_footer(data: bytes, start: int, separator: str | None) -> tuple[bytes, list[str]]:
    """Lines at the end that begin with words, where the rows begin with numbers."""

    def first_cell(at: int) -> str:
        return "".join(split_line(line_at(data, at), separator)[:1])

    end = kept = len(data)
    for _ in range(MAX_FOOTER_LINES if NUMBER.fullmatch(first_cell(start)) else 0):
        end = data.rfind(b"\n", start, max(start, end - 1)) + 1
        if end <= start or re.match(r"(?i)[-+−]?([.,]?\d|(nan?|n/a|inf|null|none)$)|-$", cell := first_cell(end)):
            break
        if cell:
            kept = end
        elif line_at(data, end).strip(" \t,;|"):
            break
    told = " ".join(re.sub(rb"#.*", b"", data[kept:]).decode(errors="replace").split())[:60]
    return data[:kept], [f"the text under the table is left out: {told!r}"] * bool(told)


def _short_lines(data: bytes, start: int, table: pd.DataFrame, separator: str | None) -> Array:
    """Shorter than the first row. Between blanks, than the header: nobody knows which cell is the missing one."""
    width = len(table.columns) - 1
    if separator:
        width = min(width, len(split_line(line_at(data, start), separator))) or width
    short = table[width - 1].isna().to_numpy(copy=True)
    if short.any():
        lines, mark = data[start:].split(b"\n"), separator.encode() if separator else None
        suspects = (lines[row] for row in np.flatnonzero(short))
        short[short] = [bool(line.strip(b" \t,;|")) and len(line.split(mark)) < width for line in suspects]
    return short


def _blank_rows(data: bytes, start: int, table: pd.DataFrame) -> list[int]:
    suspects = np.flatnonzero(table[0].isna().to_numpy()).tolist()
    lines = data[start:].split(b"\n") if suspects else []
    return [row for row in suspects if not lines[row].strip(b" ")]


def _column(name: str, unit: str, cells: "pd.Series[Any]", lines: Array, decimal: str, remarks: list[str]) -> Column:
    if cells.dtype.kind in "fiu":
        return Column(name, unit, cells.to_numpy(float))
    text = cells.astype("string").str.strip().replace(["", "NaN", "nan", *MISSING], None)
    if (values := seconds_of(text, remarks)) is not None:
        unit, kind = "s", "a time like the others"
    else:
        marks = {"−": "-", "D": "e", "d": "e", decimal: "."} | ({".": "?"} if decimal == "," else {})
        numbers = pd.to_numeric(text.str.translate(str.maketrans(marks)), errors="coerce")
        values, kind = numbers.to_numpy(float, na_value=np.nan), "a number"
    column = Column(name, unit, values, is_time_of_day=bool(TIME_OF_DAY.fullmatch("".join(text.dropna().iloc[:1]))))
    if not len(bad := np.flatnonzero(np.isnan(values) & text.notna().to_numpy())):
        return column
    fault = f"line {lines[bad[0]]}: {name} is {str(text.iloc[bad[0]])[:40]!r}, which is not {kind}"
    if len(bad) > RARE * len(values) or np.isnan(values).all():
        return replace(column, fault=fault)
    remarks.append(with_more(f"{fault}; it is taken as missing", len(bad)))
    return column
