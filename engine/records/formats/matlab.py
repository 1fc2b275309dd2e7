"""MATLAB files, v5 to v7.3: vectors, structures of them, a matrix with its names, and Qualisys's structure."""

import io
import re
import struct
import warnings
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from engine.errors import InputError
from engine.records.formats.qualisys import body_columns
from engine.records.names import bare_unit, split_unit
from engine.records.raw import MAX_DEPTH, Column, RawTable, check_size, check_unpacked, even_time

HEADER, COMPRESSED = 128, 15
RATE = re.compile(r"(?i)fs|(sample|sampling|frame)_?(rate|freq(uency)?)|rate(_hz)?")
NAMES, UNITS = re.compile(r"(?i)(chan(nel)?_?)?names|channels|labels"), re.compile(r"(?i)(chan(nel)?_?)?units?")


def read(path: Path, sheet: str | None) -> RawTable:
    remarks: list[str] = []
    with path.open("rb") as file:
        is_hdf5 = 2 in file.read(HEADER)[124:126]
    with warnings.catch_warnings(action="ignore"):  # of MATLAB's classes, which hold no plain numbers
        variables = _read_hdf5(path) if is_hdf5 else _read_v5(path.read_bytes(), remarks)
    variables = {name: value for name, value in variables.items() if not name.startswith(("__", "#"))}
    while len(variables) == 1 and isinstance(inner := next(iter(variables.values())), dict):
        variables = inner
    columns = tuple(_columns(variables, "", 0, remarks))
    if not columns:
        raise InputError("; ".join(["the MATLAB file holds no vector of numbers", *remarks]))
    lengths = [len(column.values) for column in columns]
    check_size(len(lengths), max(lengths), sum(lengths))
    return RawTable(columns, tuple(remarks), _rate(variables))


def _read_hdf5(path: Path) -> dict[str, Any]:
    import h5py
    from pymatreader import read_mat

    from engine.records.formats.hdf5 import datasets

    with h5py.File(path, "r") as file:
        datasets(file, path)
    return read_mat(path)


def _read_v5(data: bytes, remarks: list[str]) -> dict[str, Any]:
    """Each variable's tag gives its size: so the whole ones are found, and sized, before any is unpacked."""
    from scipy.io import loadmat

    tag = struct.Struct("<II" if data[126:HEADER] == b"IM" else ">II")
    end, unpacked = HEADER, 0
    while end + tag.size <= len(data):
        kind, size = tag.unpack_from(data, end)
        if end + tag.size + size > len(data):
            break
        opening = data[end + tag.size : end + tag.size + min(size, 1024)]
        unpacked += tag.unpack(zlib.decompressobj().decompress(opening, tag.size))[1] if kind == COMPRESSED else size
        check_unpacked(unpacked, len(data))
        end += tag.size + size
    if end < len(data):
        remarks.append("the file is cut short: its last variable, and any that followed, are lost")
    return loadmat(io.BytesIO(data[:end]), simplify_cells=True)


def _rate(fields: dict[str, Any]) -> float | None:
    numbers = {
        name: float(array) for name, value in fields.items() if (array := _numeric(value)).ndim == 0 and array > 0
    }
    rates = [value for name, value in numbers.items() if RATE.fullmatch(name)]
    return rates[0] if rates else 1 / numbers["dt"] if "dt" in numbers else None


def _numeric(value: Any) -> Any:
    """Empty, for anything but real numbers."""
    is_plain = isinstance(value, int | float | np.number | np.ndarray) and np.asarray(value).dtype.kind in "fiub"
    return np.asarray(value, float).squeeze() if is_plain else np.empty(0)


def _texts(fields: dict[str, Any], key: re.Pattern[str]) -> list[str]:
    value: Any = next((value for name, value in fields.items() if key.fullmatch(name)), [])
    entries = value if isinstance(value, list) else np.ravel(value) if isinstance(value, str | np.ndarray) else []
    return [entry.strip() if isinstance(entry, str) else "" for entry in entries]


def _columns(fields: dict[str, Any], prefix: str, depth: int, remarks: list[str]) -> Iterator[Column]:
    if depth > MAX_DEPTH:
        raise InputError(f"its structures are nested more than {MAX_DEPTH} deep")
    if isinstance(fields.get("RigidBodies"), dict):
        yield from _rigid_bodies(fields["RigidBodies"], _rate(fields), remarks)
        return
    names, units = _texts(fields, NAMES), _texts(fields, UNITS)
    by_name = next((value for key, value in fields.items() if UNITS.fullmatch(key) and isinstance(value, dict)), {})
    for key, value in fields.items():
        if isinstance(value, dict):
            inner = list(_columns(value, f"{prefix}{key}: ", depth + 1, remarks))
            if len(inner) == 1 and re.search(r"(?i): (data|values?)$", inner[0].name):  # one signal, with its unit
                inner = [replace(inner[0], name=prefix + key)]
            yield from inner
        elif (array := _numeric(value)).ndim == 1 and len(array) > 1 and not UNITS.fullmatch(key):
            name, unit = split_unit(prefix + key)
            stated = by_name.get(
                key, units[0] if len(units) == 1 and key.lower() in ("data", "value", "values") else ""
            )
            yield Column(name, bare_unit(stated) if isinstance(stated, str) and stated else unit, array)
        elif array.ndim == 2 and array.size:
            is_named = len(names) in array.shape
            series = array.T if array.shape[1] == (len(names) if is_named else min(array.shape)) else array
            check_size(*series.shape)
            for place, values in enumerate(series):
                name, unit = split_unit(prefix + (names[place] if is_named else f"{key} {place + 1}"))
                yield Column(name, (len(units) == len(series) and bare_unit(units[place])) or unit, values)


def _rigid_bodies(bodies: dict[str, Any], rate_hz: float | None, remarks: list[str]) -> Iterator[Column]:
    """Indexed by body, element and frame."""
    names = _texts(bodies, re.compile("Name"))
    places, matrices = (
        np.reshape(bodies[key], (len(names), size, -1)) for key, size in (("Positions", 3), ("Rotations", 9))
    )
    residuals = np.reshape(bodies.get("Residual", np.zeros(places[:, 0].shape)), (len(names), -1))
    time = even_time(0, 1 / rate_hz, places.shape[2]) if rate_hz else None
    for name, place, matrix, residual in zip(names, places, matrices, residuals, strict=True):
        yield from body_columns(name, place, matrix, residual, time, remarks)
