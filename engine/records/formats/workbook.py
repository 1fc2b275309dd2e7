"""An xlsx workbook. A sheet is read as the text table that it would be saved as."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from python_calamine import CalamineWorkbook

from engine.errors import InputError
from engine.records.choices import Unsettled
from engine.records.formats.table import parse_table
from engine.records.header import MAX_TITLE_LINES, find_header, opening_lines
from engine.records.raw import RawTable, check_size, check_unpacked


def read(path: Path, sheet: str | None) -> RawTable:
    """With no sheet named, the first that names a motion."""
    _check_sizes(path)
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        names = tuple(book.sheet_names)
        if sheet is not None and sheet not in names:
            raise Unsettled(f"it has no sheet {sheet!r}; --sheet takes one of {', '.join(names)[:200]}")
        chosen = sheet or next((name for name in names if len(names) == 1 or _names_a_motion(book, name)), names[0])
        data = _as_text(sheet_rows(book, chosen))
    if not data.strip():
        raise InputError(f"the sheet {chosen!r} is empty")
    table = parse_table(data)
    which = [f"the sheet {chosen!r} is read; --sheet chooses another"] * (len(names) > 1 and sheet is None)
    return replace(table, remarks=(*which, *table.remarks), sheets=names)


def sheet_rows(book: CalamineWorkbook, name: str, most: int | None = None) -> Sequence[Sequence[object]]:
    return book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False, nrows=most)


def _check_sizes(path: Path) -> None:
    """Before the library lays a whole sheet out in memory, up to its furthest cell."""
    with zipfile.ZipFile(path) as archive:
        parts = archive.infolist()
        check_unpacked(sum(part.file_size for part in parts), path.stat().st_size)
        if not (sheets := [part for part in parts if part.filename.startswith("xl/worksheets/")]):
            raise InputError("a zip archive, but no xlsx workbook; unpack it, or save it as xlsx or CSV")
        for part in sheets:
            with archive.open(part) as file:
                if corner := re.search(rb'dimension ref="\w+:([A-Z]+)(\d+)"', file.read(4096)):
                    columns = sum((letter - ord("@")) * 26**place for place, letter in enumerate(corner[1][::-1]))
                    check_size(columns, int(corner[2]))


def _names_a_motion(book: CalamineWorkbook, name: str) -> bool:
    with suppress(InputError):
        return find_header(opening_lines(_as_text(sheet_rows(book, name, MAX_TITLE_LINES + 10)))).is_known
    return False


def _as_text(rows: Iterable[Iterable[object]]) -> bytes:
    """A line break in a cell of the titles or the header becomes a blank."""
    text, rows = io.StringIO(), iter(rows)
    writer = csv.writer(text, delimiter=";", lineterminator="\n")
    writer.writerows([" ".join(str(cell).split()) for cell in row] for row in islice(rows, MAX_TITLE_LINES))
    writer.writerows(rows)
    return text.getvalue().encode()
