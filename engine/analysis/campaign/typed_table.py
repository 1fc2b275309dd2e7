"""The cells of a small table that someone typed, as text."""

import csv
import io
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from python_calamine import CalamineError, CalamineWorkbook

from engine.errors import InputError
from engine.records.formats.workbook import sheet_rows

Rows = list[list[str]]
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
MOST_BYTES = 2_000_000
MOST_CELL = 1000  # characters


class Way(NamedTuple):
    rows: Rows
    shows_empty_cells: bool = True


def ways_to_read(path: Path) -> list[Way]:
    """Each sheet of a workbook; or the text, cut at each usual separator."""
    try:
        if path.stat().st_size > MOST_BYTES:
            raise InputError("a table of conditions may hold at most 2 MB")
        ways = _sheets(path) if path.suffix.lower() in WORKBOOKS else _cuts(path.read_text("utf-8-sig", "replace"))
    except OSError as error:
        raise InputError(f"cannot read the table of conditions: {error.strerror or error}") from error
    except CalamineError as error:
        raise InputError(f"not a workbook, or a damaged one: {error}") from error
    return [
        way._replace(rows=[[" ".join(cell[:MOST_CELL].split()) for cell in row] for row in way.rows]) for way in ways
    ]


def _sheets(path: Path) -> list[Way]:
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        sheets = [sheet_rows(book, name) for name in book.sheet_names]
    return [Way([[f"{c:.12g}" if isinstance(c, float) else str(c) for c in row] for row in rows]) for rows in sheets]


def _cuts(text: str) -> list[Way]:
    if "\0" in text:
        raise InputError("not a text table; save it as CSV in UTF-8, or as xlsx")
    ways = []
    for separator in ",;\t|":
        with suppress(csv.Error):
            ways.append(Way(list(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True))))
    lines = [re.sub(r"^# +", "#", line.strip()) for line in text.split("\n")]
    if not re.search(r"[;\t|]|,\D", text):  # blanks are the last resort: names and units hold them too
        ways += [Way([re.split(blanks, line) for line in lines], False) for blanks in (r"\s{2,}", r"\s+(?![(\[])")]
    return ways
