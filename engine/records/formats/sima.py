"""SIMA's HDF5 export: a dataset for each signal, with its start and step. Plain vectors in HDF5 are read too."""

import re
from functools import cache
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from engine.errors import InputError
from engine.records.formats.hdf5 import datasets
from engine.records.names import shared_groups, split_unit
from engine.records.raw import Column, RawTable, check_size, even_time
from engine.records.units import unit_of
from engine.samples import DOFS

TOTAL_MOTION = re.compile(r"([XYZ])[GL](translation|rotation)Totalmotion")


def read(path: Path, sheet: str | None) -> RawTable:
    clock = cache(even_time)  # so that signals on one clock share it
    with h5py.File(path, "r") as file:
        series = [
            each for each in datasets(file, path) if each.ndim == 1 and len(each) > 1 and each.dtype.kind in "fiu"
        ]
        series = [each for each in series if "delta" in each.attrs] or series
        if not series:
            raise InputError("the HDF5 file holds no time series")
        check_size(len(series), max(map(len, series)), sum(map(len, series)))
        paths = [each.name.strip("/").split("/") for each in series]
        shared = shared_groups(*map(": ".join, paths))
        columns = []
        for each, parts in zip(series, paths, strict=True):
            name, unit = split_unit(": ".join(parts[shared:]))
            time = motion = None
            if (step := _attribute(each, "delta")) is not None:
                if (in_seconds := unit_of(_attribute(each, "xunit") or "s")) is None or in_seconds.kind != "time":
                    continue  # a spectrum
                time = clock((_attribute(each, "start") or 0) * in_seconds.factor, step * in_seconds.factor, len(each))
            if match := TOTAL_MOTION.fullmatch(parts[-1]):
                body = [part for part in parts[min(shared, max(0, len(parts) - 3)) : -2] if part != "Dynamic"]
                motion = ": ".join(body), DOFS["XYZ".index(match[1]) + 3 * (match[2] == "rotation")]
            unit = str(_attribute(each, "yunit") or _attribute(each, "unit") or _attribute(each, "units") or unit)
            columns.append(
                Column(name, unit, np.asarray(each[()], float), time, motion=motion, is_position=bool(motion))
            )
    return RawTable(tuple(columns))


def _attribute(dataset: Any, name: str) -> Any:
    """SIMA writes each as an array of one, and text as bytes."""
    value = next(iter(np.ravel(dataset.attrs.get(name, [])).tolist()), None)
    return value.decode(errors="replace") if isinstance(value, bytes) else value
