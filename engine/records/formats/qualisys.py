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
    rows = [[cell.strip() for cell in line.split("\t")] for line in opening_lines(data)]
    first = next((n for n, cells in enumerate(rows) if len(cells) >= PER_BODY and NUMBER.fullmatch(cells[0])), None)
    keys = {cells[0]: [cell for cell in cells[1:] if cell] for cells in rows[:first]}
    if not (bodies := keys.get("BODY_NAMES")):
        raise InputError("a Qualisys export with no rigid bodies; export 6D data")
    if first is None:
        raise InputError("there are no rows under the header")
    labels = [cell for cells in rows[:first] if "Rot[0]" in cells for cell in cells]
    leading = [label for label in labels[:2] if label in ("Frame", "Time")]
    width = len(leading) + (PER_BODY + 1) * len(bodies)
    table = read_cells(data, first, "\t", [("", "")] * width)
    for column in table.columns:
        if column.fault:
            raise InputError(column.fault)
    cells = np.column_stack([column.values for column in table.columns])
    count = np.flatnonzero(np.isfinite(cells).any(axis=1)).max(initial=0) + 1
    cells, lines, remarks = cells[:count], table.lines[:count], [*remarks, *table.remarks]
    is_spaced = np.isnan(cells[:, len(leading) + PER_BODY]).all()  # an empty cell follows each body
    columns = [Column("Time", "s", cells[:, leading.index("Time")])] if "Time" in leading else []
    rate_hz = _stated(keys, "FREQUENCY")
    time = (lines - lines[0]) / rate_hz if rate_hz and not columns else None
    for place, body in enumerate(bodies):
        own = cells[:, len(leading) + place * (PER_BODY + is_spaced) :]
        columns += body_columns(body, own[:, :3], own[:, 7:PER_BODY], own[:, 6], time, remarks)
    if len(cells) < (frames := _stated(keys, "NO_OF_FRAMES") or 0):
        remarks.append(f"the file is incomplete: it holds {len(cells):,} of its {frames:,.0f} frames")
    return RawTable(tuple(columns), tuple(remarks), lines=lines)


def _stated(keys: dict[str, list[str]], key: str) -> float | None:
    text = "".join(keys.get(key, [])[:1]).replace(",", ".")
    return float(text) if re.fullmatch(r"\d+\.?\d*", text) else None


def body_columns(
    body: str, place_mm: Array, matrix: Array, residual: Array, time: Array | None, remarks: list[str]
) -> list[Column]:
    """Attitude comes from the matrix, as the file does not say how its own angles are defined."""
    is_rotation = np.abs(np.linalg.det(np.nan_to_num(matrix).clip(-2, 2).reshape(-1, 3, 3)) - 1) < 0.01
    lost = (residual < 0) | ~is_rotation | ~np.isfinite(place_mm).all(axis=1) | ~np.isfinite(matrix).all(axis=1)
    pose = np.column_stack([place_mm, angles_of(matrix.reshape(-1, 3, 3).transpose(0, 2, 1)).T])
    pose[lost] = np.nan
    if lost.any():
        dropouts = int(lost[0] + (lost[1:] & ~lost[:-1]).sum())
        told = f"{dropouts:,} dropout" + "s" * (dropouts > 1)
        remarks.append(f"{body} is lost in {lost.sum():,} of {len(lost):,} frames, in {told}")
    return [
        Column(f"{body} {name}", unit, values, time, motion=(body, dof), is_position=True, from_matrix=True)
        for name, unit, values, dof in zip(NAMES, ["mm"] * 3 + ["deg"] * 3, pose.T, DOFS, strict=True)
    ]
