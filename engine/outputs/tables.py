"""The forecast table and the alarm table."""

from collections.abc import Iterable
from typing import IO

import numpy as np

from engine.catalogue import Change
from engine.forecast.protocol import HORIZONS_S, step_of
from engine.samples import Array, motions_and_gap


class ForecastTable:
    """Each motion and the gap, at the five horizons."""

    def __init__(self, file: IO[str], channels: tuple[str, ...]) -> None:
        tabled = motions_and_gap(channels)
        self._file = file
        self._cells = np.ix_([step_of(horizon) for horizon in HORIZONS_S], [channels.index(name) for name in tabled])
        self._rows = "".join(f"@,{horizon:g},{name},%.4f,%.4f,%.4f\n" for horizon in HORIZONS_S for name in tabled)
        file.write("time_s,horizon_s,channel,mean,lower,upper\n")

    def write(self, forecasts: Array) -> None:
        mean, half = (forecasts[field][:, self._cells[0], self._cells[1]] for field in ("mean", "half_width"))
        for time, figures in zip(forecasts["time"], np.stack([mean, mean - half, mean + half], axis=-1), strict=True):
            self._file.write(self._rows.replace("@", _seconds(time)) % tuple(figures.ravel().tolist()))


class AlarmTable:
    def __init__(self, file: IO[str]) -> None:
        self._file = file
        file.write("time_s,alarm,active\n")

    def write(self, changes: Iterable[Change]) -> None:
        self._file.writelines(f"{_seconds(change.time)},{change.alarm},{change.active:d}\n" for change in changes)


def _seconds(time: float) -> str:
    return repr(round(float(time), 6))
