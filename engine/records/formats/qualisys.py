"""Qualisys Track Manager's 6DOF export: with frame and time columns, or, as in 2010, without."""

import re
from pathlib import Path

import numpy as np

from engine.errors import InputError
from engine.records.cells import read_cells
from engine.records.header import NUMBER, opening_lines
from engine.records.poses import angles_of
from engine.records.raw import Column, RawTable
from engine.records.text import read_text
from engine.samples import DOFS, Array

PER_BODY = 16  # X, Y, Z, three angles, the residual, and the matrix column by column
NAMES = ("X", "Y", "Z", "Roll", "Pitch", "Yaw")


def read(path: Path, sheet: str | None) -> RawTable:
    data, remarks = read_text(path)
    rows = [line.split("\t") for line in opening_lines(data)]
    first = next((n for n, cells in enumerate(rows) if len(cells) >= PER_BODY and NUMBER.fullmatch(cells[0])), None)
    keys = {cells[0]: [cell.strip() for cell in cells[1:] if cell.strip()] for cells in rows[:first]}
    if not (bodies := keys.get("BODY_NAMES")):
        raise InputError("a Qualisys export with no rigid bodies; export 6D data")
    if first is None:
        raise InputError("there are no rows under the header")
    labels = [cell.strip() for cells in rows[:first] if "Rot[0]" in "".join(cells) for cell in cells]
    leading = [label for label in labels[:2] if label in ("Frame", "Time")]
    least = len(leading) + PER_BODY * len(bodies)
    width = min(max(len(rows[first]), least), least + len(bodies))
    table = read_cells(data, first, "\t", [("", "")] * width)
    for column in table.columns:
        if column.fault:
            raise InputError(column.fault)
    is_filled = np.isfinite(table.columns[0].values) | np.isfinite(table.columns[-PER_BODY].values)
    count = np.flatnonzero(is_filled).max(initial=0) + 1  # without empty lines at the end
    cells, lines = [column.values[:count] for column in table.columns], table.lines[:count]
    remarks += table.remarks
    may_be_spaced = width >= least + max(1, len(bodies) - 1)  # by an empty cell after each body
    is_spaced = may_be_spaced and bool(np.isnan(cells[len(leading) + PER_BODY]).all())
    columns = [Column("Time", "s", cells[leading.index("Time")])] if "Time" in leading else []
    rate_hz = _stated(keys, "FREQUENCY")
    time = (lines - lines[0]) / rate_hz if rate_hz and not columns else None
    for place, body in enumerate(bodies):
        own = cells[len(leading) + place * (PER_BODY + is_spaced) :]
        columns += body_columns(body, np.array(own[:3]), np.array(own[7:PER_BODY]), own[6], time, remarks)
    if count < (frames := _stated(keys, "NO_OF_FRAMES") or 0):
        remarks.append(f"the file is incomplete: it holds {count:,} of its {frames:,.0f} frames")
    return RawTable(tuple(columns), tuple(remarks), lines=lines)


def _stated(keys: dict[str, list[str]], key: str) -> float | None:
    text = "".join(keys.get(key, [])[:1]).replace(",", ".")
    return float(text) if re.fullmatch(r"\d+\.?\d*", text) else None


def body_columns(
    body: str, place_mm: Array, matrix: Array, residual: Array, time: Array | None, remarks: list[str]
) -> list[Column]:
    """Attitude comes from the matrix, as the file does not say how its own angles are defined. Frames run last."""
    lengths_squared = np.einsum("ij,ij->j", matrix, matrix)  # of a rotation's three columns: 1 each
    lost = (residual < 0) | ~(np.abs(lengths_squared - 3) < 0.05) | ~np.isfinite(place_mm).all(axis=0)
    pose = np.vstack([place_mm, angles_of(matrix.reshape(3, 3, -1).T)])
    pose[:, lost] = np.nan
    if lost.any():
        dropouts = int(lost[0] + (lost[1:] & ~lost[:-1]).sum())
        told = f"{dropouts:,} dropout" + "s" * (dropouts > 1)
        remarks.append(f"{body} is lost in {lost.sum():,} of {len(lost):,} frames, in {told}")
    return [
        Column(f"{body} {name}", unit, values, time, motion=(body, dof), is_position=True, from_matrix=True)
        for name, unit, values, dof in zip(NAMES, ["mm"] * 3 + ["deg"] * 3, pose, DOFS, strict=True)
    ]
