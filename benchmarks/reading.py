"""Time the reading of a pair's record in each format: beside a bare pandas.read_csv, and with ten times the rows.

.venv/bin/python benchmarks/reading.py [FORMAT ...]
"""

import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

import h5py
import numpy as np
import openpyxl
import pandas as pd
from nptdms import ChannelObject, TdmsWriter
from scipy.io import savemat
from scipy.spatial.transform import Rotation

from engine.records.choices import ImportChoices
from engine.samples import PAIR
from engine.sources import open_record

ROWS, PERIOD_S = 90_000, 0.02
CHOICES = ImportChoices(scale=64, axes="forward-port-up", zeroed=True)


def clean(table: pd.DataFrame, path: Path) -> None:
    table.to_csv(path, index=False)


def basin(table: pd.DataFrame, path: Path) -> None:
    labels = [name.replace("_m", " (cm)").replace("_deg", " (deg)") for name in table]
    table.set_axis(labels, axis=1).to_csv(path, index=False, sep=";", decimal=",")


def qualisys(table: pd.DataFrame, path: Path) -> None:
    columns = [np.arange(len(table)) + 1, table["time_s"]]
    for pose in np.hsplit(table[list(PAIR)].to_numpy(), 2):
        matrix = Rotation.from_euler("ZYX", pose[:, :2:-1], degrees=True).inv().as_matrix().reshape(-1, 9)
        columns += [pose, np.ones(len(table)), matrix.round(5)]
    path.write_text("NO_OF_FRAMES\t0\nBODY_NAMES\tFLNG\tLNGC\nFrame\tTime\tRot[0]\n")
    pd.DataFrame(np.column_stack(columns)).to_csv(path, sep="\t", index=False, header=False, mode="a")


def workbook(table: pd.DataFrame, path: Path) -> None:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [list(table), *table.to_numpy().tolist()]:
        sheet.append(row)
    book.save(path)


def matlab(table: pd.DataFrame, path: Path) -> None:
    savemat(path, {name: table[name].to_numpy() for name in table}, do_compression=True)


def tdms(table: pd.DataFrame, path: Path) -> None:
    with TdmsWriter(str(path)) as writer:
        step = {"wf_increment": PERIOD_S}
        writer.write_segment([ChannelObject("Run", name, table[name].to_numpy(), step) for name in PAIR])


def hdf5(table: pd.DataFrame, path: Path) -> None:
    with h5py.File(path, "w") as file:
        for name in PAIR:
            file.create_dataset(name, data=table[name]).attrs.update(start=[0.0], delta=[PERIOD_S])


# Each format's writer, the file's name, and what pandas must be told to read it
FORMATS: dict[str, tuple[Callable[[pd.DataFrame, Path], None], str, dict | None]] = {
    "clean": (clean, "a.csv", {}),
    "gzipped": (clean, "a.csv.gz", {}),
    "basin": (basin, "b.csv", {"sep": ";", "decimal": ","}),
    "qualisys": (qualisys, "a.tsv", {"sep": "\t", "skiprows": 3, "header": None}),
    "matlab": (matlab, "a.mat", None),
    "tdms": (tdms, "a.tdms", None),
    "hdf5": (hdf5, "a.h5", None),
    "xlsx": (workbook, "a.xlsx", None),
}


def least_seconds(works: list[Callable[[], object]], repeats: int) -> list[float]:
    """CPU time. They take turns, so that a busy machine slows all alike."""
    times = np.empty((repeats, len(works)))
    for turn, place in np.ndindex(times.shape):
        begun = time.process_time()
        works[place]()
        times[turn, place] = time.process_time() - begun
    return times.min(axis=0).tolist()


def peak_megabytes(work: Callable[[], object]) -> float:
    """What Python and numpy allocate; a parser's own buffers are not seen."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def measure(name: str, rows: int, folder: Path) -> tuple[float, float, str]:
    write, file_name, bare = FORMATS[name]
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(rows, 12)).round(6), columns=PAIR)
    table.insert(0, "time_s", (np.arange(rows) * PERIOD_S).round(2))
    write(table, path := folder / file_name)
    read = partial(open_record, path, choices=CHOICES)
    assert read().samples.values.shape == (rows, 12)
    works = [read] if bare is None else [read, partial(pd.read_csv, path, **bare)]
    ours, *theirs = least_seconds(works, 7 if rows <= ROWS else 3)
    return ours, peak_megabytes(read), f"{ours / theirs[0]:.2f}" if theirs else "-"


def main(names: list[str]) -> None:
    print("format       rows  seconds    MB  × read_csv | ten times the rows: × time  × memory  × read_csv")
    for name in names:
        rows = ROWS // 10 if name == "xlsx" else ROWS  # writing the larger workbook would take minutes
        with tempfile.TemporaryDirectory() as folder:
            small, large = (measure(name, count, Path(folder)) for count in (rows, 10 * rows))
        print(
            f"{name:9} {rows:7,} {small[0]:8.3f} {small[1]:5.0f} {small[2]:>11} | "
            f"{large[0] / small[0]:26.1f} {large[1] / small[1]:9.1f} {large[2]:>11}",
            flush=True,
        )


if __name__ == "__main__":
    main(sys.argv[1:] or list(FORMATS))
