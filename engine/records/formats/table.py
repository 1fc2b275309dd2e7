"""A text table, perhaps gzipped: CSV, TSV, columns between blanks, and OpenFAST's text output."""

import gzip
import zlib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from engine.errors import InputError
from engine.records.cells import read_cells
from engine.records.header import MAX_LINE, find_header, opening_lines
from engine.records.names import time_rank
from engine.records.raw import RawTable
from engine.records.text import read_text


def read(path: Path, sheet: str | None) -> RawTable:
    data, remarks = read_text(path)
    table = parse_table(data)
    return replace(table, remarks=(*remarks, *table.remarks))


def names_a_motion(path: Path) -> bool:
    """In a header among its opening lines."""
    with suppress(InputError, OSError, EOFError, zlib.error):
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file:
            header = find_header(opening_lines(file.read(MAX_LINE).replace(b"\r", b"")))
        return header.is_known and any(time_rank(name) is not None for name, _ in header.names)
    return False


def parse_table(data: bytes) -> RawTable:
    header = find_header(opening_lines(data))
    table = read_cells(data, header.first_row, header.separator, header.names)
    return replace(table, remarks=(*header.remarks, *table.remarks))
