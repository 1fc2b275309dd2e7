"""Walk an HDF5 file within limits, and never out of it."""

import math
from pathlib import Path
from typing import Any

import h5py

from engine.errors import InputError
from engine.records.raw import MAX_DEPTH, check_size, check_unpacked

MAX_ENTRIES = 20_000


def datasets(file: Any, path: Path) -> list[Any]:
    """Every dataset, once. No values are read."""
    found: list[Any] = []
    groups, seen, entries = [(file, 0)], {file.id}, 0
    while groups:
        group, depth = groups.pop(0)
        if depth > MAX_DEPTH:
            raise InputError(f"its groups are nested more than {MAX_DEPTH} deep")
        if (entries := entries + len(group)) > MAX_ENTRIES:
            raise InputError(f"it has more than {MAX_ENTRIES:,} groups and datasets; export fewer")
        for name in group:
            if not isinstance(group.get(name, getlink=True), h5py.HardLink):
                raise InputError(f"{name!r} is a link, and links are not followed; export the data itself")
            if (entry := group[name]).id in seen:
                continue
            seen.add(entry.id)
            if isinstance(entry, h5py.Group):
                groups.append((entry, depth + 1))
            elif isinstance(entry, h5py.Dataset):
                if entry.is_virtual or entry.external:
                    raise InputError(f"{name!r} is kept in another file, which is not followed; export the data itself")
                found.append(entry)
    sizes = [math.prod(dataset.shape or ()) for dataset in found]
    check_size(0, 0, sum(sizes))
    unpacked = sum(size * dataset.dtype.itemsize for size, dataset in zip(sizes, found, strict=True))
    check_unpacked(unpacked, path.stat().st_size)
    return found
