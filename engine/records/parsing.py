"""The lines under a text table's header as cells: by pandas, the quickest way that fits them."""

import io
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from engine.errors import InputError
from engine.records.header import MAX_LINE, split_line

MISSING = ["-", "--", "NAN", "Nan", "#DIV/0!", "#VALUE!", "#NUM!"]  # besides an empty cell, NaN, N/A and the like
NUMBERS_ALONE = {"dtype": float, "keep_default_na": False, "na_values": ["", "NaN", "nan"]}
ANY_CELLS = {"low_memory": False, "skipinitialspace": True, "na_values": MISSING}
PART_CELLS = 300_000  # parsed at a time


def parse_rows(
    data: bytes, start: int, separator: str | None, decimal: str, width: int, most_rows: int
) -> pd.DataFrame:
    """Cells by column number, with one column to spare, and a row for every line."""

    def parse(**more: Any) -> Any:
        stream = io.BytesIO(data)
        stream.seek(start)
        return pd.read_csv(
            stream, sep=separator or r"\s+", decimal=decimal, names=range(width + 1),
            skip_blank_lines=False, encoding_errors="replace", **more,
        )  # fmt: skip

    first_row = split_line(line_at(data, start), separator)
    try:
        if len(first_row) <= width + 1:  # or pandas would take the surplus as an index
            with suppress(ValueError):  # the quick way
                parts = parse(**NUMBERS_ALONE, low_memory=False, chunksize=PART_CELLS // (width + 1))
                return _gathered(parts, most_rows, width + 1)
            with suppress(pd.errors.ParserError):
                return parse(**ANY_CELLS)
        return parse(**ANY_CELLS, usecols=range(width + 1), index_col=False)  # it accepts lines that are longer still
    except ValueError as error:
        raise InputError("a quote is not closed" if "EOF" in str(error) else "its lines are no table") from error


def _gathered(parts: Iterable[pd.DataFrame], most_rows: int, width: int) -> pd.DataFrame:
    """Each part's memory serves the next. Left to itself, pandas holds all the parts and then copies them."""
    columns, rows = np.empty((width, most_rows)), 0
    for part in parts:
        for column, (_, cells) in zip(columns, part.items(), strict=True):
            column[rows : rows + len(part)] = cells.to_numpy()
        rows += len(part)
    return pd.DataFrame(columns[:, :rows].T, copy=False)


def line_at(data: bytes, at: int) -> str:
    return data[at : at + MAX_LINE].partition(b"\n")[0].decode(errors="replace")
