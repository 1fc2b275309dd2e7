"""Read a clean table: delimited text, perhaps gzipped, whose columns have the engine's own names."""

import csv
import gzip
import re
import zlib
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd

from engine.errors import InputError
from engine.records.provenance import is_simulated
from engine.records.record import MAX_ROWS, Record, check_scale, froude_scaled
from engine.samples import DOFS, PAIR, WAVE, Array, Samples, motion_channels

TIME = "time_s"
SEPARATORS = ",;\t|"
MAX_LINE = 100_000  # characters, up to the header
MAX_TITLE_LINES = 200


def read_record(path: Path, scale: float = 1.0) -> Record:
    check_scale(scale)
    try:
        opener = gzip.open if path.suffix.lower() == ".gz" else open
        with opener(path, "rt", encoding="utf-8-sig", errors="replace") as file:
            samples, unused = _read_table(file)
        simulated = is_simulated(path)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{path}: not a whole gzip file: {error}") from error
    except OSError as error:
        raise InputError(f"{path}: cannot read the file: {error.strerror}") from error
    return Record(path.name, froude_scaled(samples, scale), scale, simulated, unused=unused)


def _read_table(file: IO[str]) -> tuple[Samples, tuple[str, ...]]:
    names, separator, header_line = _find_header(file)
    channels = _channels(names)
    table = _read_cells(file, names, separator, header_line)
    time, *columns = (_numbers(table[names.index(name)], name, table.attrs["decimal"]) for name in (TIME, *channels))
    values = np.column_stack(columns)

    kept = ~np.isnan(time) | ~np.isnan(values).all(axis=1)
    if not kept.any():
        raise InputError("there are no rows under the header")
    time, values = time[kept], values[kept]
    _check_time(time, table.index.to_numpy()[kept])

    filled = np.isfinite(values).any(axis=0)
    channels = tuple(name for name, used in zip(channels, filled, strict=True) if used)
    if not motion_channels(channels):
        raise InputError("no usable channel: every motion column is empty")
    if not np.isfinite(values[:, filled][:, : len(motion_channels(channels))]).all(axis=1).any():
        raise InputError("no row has every motion; put all sensors on the same rows")
    unused = tuple(name for name in names if name and name not in (TIME, *channels))
    return Samples(channels, time - time[0], values[:, filled]), unused


def _find_header(file: IO[str]) -> tuple[list[str], str, int]:
    """The first line with a `time_s` cell; titles and comments may stand above it."""
    blank = True
    for number in range(1, MAX_TITLE_LINES + 1):
        line = file.readline(MAX_LINE)
        if "\0" in line:
            raise InputError("not a text table; save it as CSV in UTF-8")
        blank = blank and not line.strip()
        for separator in SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            names = [cell.strip().lower() for cell in cells]
            if TIME in names and (len(names) > 1 or separator == SEPARATORS[-1]):
                return names, separator, number
    if blank:
        raise InputError("the file is empty")
    raise InputError(f"no header with a {TIME} column, between commas, semicolons, tabs or bars")


def _channels(names: list[str]) -> tuple[str, ...]:
    for name in (TIME, *PAIR, *DOFS, WAVE):
        if names.count(name) > 1:
            raise InputError(f"two columns are named {name}")
    channels = tuple(name for name in (*PAIR, *DOFS, WAVE) if name in names)
    motions = motion_channels(channels)
    if not motions:
        raise InputError("no usable channel: no column has a name such as heave_m, flng_roll_deg or lngc_sway_m")
    if motions[0] in PAIR and motions[-1] in DOFS:
        raise InputError(f"{motions[-1]} names no vessel, but {motions[0]} does; give all motions a prefix, or none")
    return channels


def _read_cells(file: IO[str], names: list[str], separator: str, header_line: int) -> pd.DataFrame:
    """Cells by column number and line number, with the decimal mark in `attrs`."""
    start = file.tell()
    opening = file.read(MAX_LINE)
    file.seek(start)
    comma_number = r'"[-+]?\d*,\d+([eE][-+]?\d+)?"' if separator == "," else r"\d,\d"
    decimal = "," if len(re.findall(comma_number, opening)) > len(re.findall(r"\d\.\d", opening)) else "."
    spare = len(names)  # a separator at each line's end is harmless; a value there is not
    try:
        table = pd.read_csv(
            file, sep=separator, decimal=decimal, names=range(spare + 1), nrows=MAX_ROWS + 1,
            skipinitialspace=True, skip_blank_lines=False, na_values=["-", "NAN"], low_memory=False,
        )  # fmt: skip
    except pd.errors.ParserError as error:
        line = re.search(r"line (\d+), saw", str(error))
        cause = f"line {int(line[1]) + header_line} has more cells than the header" if line else "a quote is not closed"
        raise InputError(cause) from error
    if len(table) > MAX_ROWS:
        raise InputError(f"more than {MAX_ROWS:,} rows; split the record")
    if not isinstance(table.index, pd.RangeIndex):  # pandas took the first line's surplus cells as an index
        raise InputError(f"line {header_line + 1} has more cells than the header")
    table.index += header_line + 1
    if (overfull := table[spare].first_valid_index()) is not None:
        raise InputError(f"line {overfull!s} has more cells than the header")
    table.attrs["decimal"] = decimal
    return table


def _numbers(cells: "pd.Series[float]", name: str, decimal: str) -> Array:
    if cells.dtype.kind in "fiu":
        return cells.to_numpy(float)
    text = cells.astype("string").str.strip().replace("", None)
    plain = text.str.translate(str.maketrans({"−": "-", decimal: "."} | ({".": "?"} if decimal == "," else {})))
    numbers = pd.to_numeric(plain, errors="coerce")
    if (line := text[numbers.isna()].first_valid_index()) is not None:
        raise InputError(f"line {line!s}: {name} is {str(text.to_dict()[line])[:40]!r}, which is not a number")
    return numbers.to_numpy(float, na_value=np.nan)


def _check_time(time: Array, lines: Array) -> None:
    if not np.isfinite(time).all():
        raise InputError(f"line {lines[np.argmin(np.isfinite(time))]} has motions but no {TIME}")
    for row in np.flatnonzero(np.diff(time) <= 0)[:1]:
        fault = "stands still" if time[row + 1] == time[row] else "runs backwards"
        raise InputError(f"line {lines[row + 1]}: time {fault}, from {time[row]:.12g} s to {time[row + 1]:.12g} s")
