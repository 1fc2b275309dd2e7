"""OpenFAST's binary output. Its text output is an ordinary table."""

from pathlib import Path

import numpy as np

from engine.records.names import bare_unit
from engine.records.raw import Column, RawTable, check_size, even_time
from engine.samples import Array

WITH_TIME, UNPACKED, WITH_NAME_LENGTH = 1, 3, 4  # its kinds; 2 is packed, with an even time


def read(path: Path, sheet: str | None) -> RawTable:
    data, at = path.read_bytes(), 0

    def take(kind: str, count: int = 1) -> Array:
        nonlocal at
        values = np.frombuffer(data, kind, count, at)
        at += values.nbytes
        return values

    layout = take("<i2")[0]
    name_length = take("<u2")[0] if layout == WITH_NAME_LENGTH else 10
    count, rows = take("<u4", 2).tolist()
    check_size(count, rows)
    first, second = take("<f8", 2)
    gains, offsets = (1, 0) if layout == UNPACKED else take("<f4", 2 * count).astype(float).reshape(2, count)
    take("u1", int(take("<u4")[0]))  # the description
    labels = [text.decode(errors="replace").strip() for text in take(f"S{name_length}", 2 * (count + 1))]
    ticks = take("<i4", rows) if layout == WITH_TIME else None
    kind = np.dtype("<f8" if layout == UNPACKED else "<i2")
    whole = min(rows, (len(data) - at) // (count * kind.itemsize))
    with np.errstate(all="ignore"):
        time = even_time(first, second, whole) if ticks is None else (ticks[:whole] - second) / first
        values = (take(kind.str, whole * count).reshape(whole, count) - offsets) / gains
    columns = zip(labels[1 : count + 1], labels[count + 2 :], values.T, strict=True)
    cut = f"the file is incomplete: it holds {whole:,} of its {rows:,} rows"
    return RawTable(
        tuple(Column(name, bare_unit(unit), series, time) for name, unit, series in columns), (cut,) * (whole < rows)
    )
