"""What the reader of each format gives: named columns as the file has them, and the limits that all obey."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from engine.errors import InputError
from engine.records.choices import Unsettled
from engine.records.names import split_unit
from engine.records.record import MAX_ROWS, listed
from engine.samples import Array

MAX_BYTES = 4_000_000_000  # unpacked
MAX_COLUMNS = 2000
MAX_VALUES = 15 * MAX_ROWS
MAX_DEPTH = 16  # of groups, or of structures
MAX_PACKING, ANY_PACKING_BYTES = 200, 64_000_000  # a file may unpack to this many times its size, and so much more
RARE = 0.01  # up to this share of the rows, a fault is damage; beyond it, the file is misunderstood


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    unit: str  # empty if the file states none
    values: Array  # NaN is missing
    time: Array | None = None  # seconds on the file's clock; None if that must come from a column or a rate
    fault: str = ""  # why it holds no numbers
    motion: tuple[str, str] | None = None  # its body and its entry of `DOFS`, if the format fixes them
    is_position: bool = False  # measured from an origin, not from rest
    from_matrix: bool = False  # so its angles are in the engine's order, whatever the file's
    is_time_of_day: bool = False  # another column may hold its date
    is_second: bool = False  # from the second of two files

    @property
    def label(self) -> str:
        """What choices and messages call it."""
        return f"2: {self.name}" if self.is_second else self.name


@dataclass(frozen=True)
class RawTable:
    columns: tuple[Column, ...]
    remarks: tuple[str, ...] = ()
    rate_hz: float | None = None  # if the file states it
    lines: Array = field(default_factory=lambda: np.empty(0, int))  # each row's line, if the file is text
    blank_lines: Array = field(default_factory=lambda: np.empty(0, int))  # those of them that are no row of cells
    sheets: tuple[str, ...] = ()  # of a workbook


def check_size(columns: int, rows: int, values: int | None = None) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"more than {MAX_COLUMNS:,} columns; export fewer")
    if rows > MAX_ROWS:
        raise InputError(f"more than {MAX_ROWS:,} rows; split the record")
    if (columns * rows if values is None else values) > MAX_VALUES:
        raise InputError(f"more than {MAX_VALUES:,} values; split the record, or export fewer columns")


def check_unpacked(size: int, packed: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"larger than {MAX_BYTES / 1e9:g} GB; split the record")
    if size > MAX_PACKING * packed + ANY_PACKING_BYTES:
        raise InputError(f"it unpacks to more than {MAX_PACKING} times its size, which no measurement does")


def with_more(remark: str, count: int) -> str:
    """For a remark on the first of `count` faults."""
    return remark + f", with {count - 1:,} more such" * (count > 1)


def even_time(start_s: float, step_s: float, count: int) -> Array:
    return start_s + step_s * np.arange(count)


def find_column(columns: Sequence[Column], name: str, flag: str) -> Column:
    """By its name, in any letter case, with or without its unit."""
    for wanted in (name.casefold(), split_unit(name)[0].casefold()):
        if len(found := [column for column in columns if column.label.casefold() == wanted]) == 1:
            return found[0]
        if found:
            raise InputError(f"two columns are named {name}")
    raise Unsettled(f"{flag}: no column is named {name!r}; there are {listed(column.label for column in columns)}")
