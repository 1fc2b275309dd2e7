"""A file, or one for each vessel, as timed columns with the motions among them found."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from engine.errors import InputError
from engine.records.choices import ImportChoices
from engine.records.formats import read_raw
from engine.records.mapping import Found, assign
from engine.records.raw import Column, RawTable
from engine.records.timing import timed_columns

Reader = Callable[[Path, str | None], RawTable]
MAX_REMARKS = 8  # for each file


@dataclass(frozen=True)
class Source:
    paths: list[Path]
    columns: list[Column]
    found: Found
    remarks: list[str]


@contextmanager
def faults_of(path: Path) -> Iterator[None]:
    try:
        with np.errstate(over="ignore", invalid="ignore"):  # what overflows is taken as missing
            yield
    except InputError as error:
        raise type(error)(f"{path}: {error}") from error


def file_paths(path: Path, choices: ImportChoices) -> list[Path]:
    second = choices.second_of(path)
    if second and second.resolve() == path.resolve():
        raise InputError(f"{path}: named both as the record and as the second file")
    return [path, second] if second else [path]


def read_source(path: Path, choices: ImportChoices, read: Reader = read_raw) -> Source:
    paths, files = file_paths(path, choices), []
    remarks: list[str] = []
    for place, each in enumerate(paths):
        table = read(each, choices.sheet)
        own = list(table.remarks)
        if choices.sheet and not table.sheets:
            own.append("--sheet is not used, as the file is no workbook")
        with faults_of(each):
            columns = timed_columns(table, choices, own)
        own[MAX_REMARKS:] = [f"and {len(own) - MAX_REMARKS} more such remarks"] * (len(own) > MAX_REMARKS)
        remarks += [f"{each.name}: {remark}" if place else remark for remark in own]
        files.append(_as_second(columns, choices.second_delay_s or 0.0) if place else columns)
    with faults_of(path):
        found = assign(files, paths, choices)
    return Source(paths, [column for file in files for column in file], found, remarks)


def _as_second(columns: list[Column], delay_s: float) -> list[Column]:
    clocks = {id(column.time): column.time for column in columns}
    delayed = {key: time + delay_s for key, time in clocks.items() if time is not None}
    return [replace(column, is_second=True, time=delayed.get(id(column.time))) for column in columns]
