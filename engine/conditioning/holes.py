"""Fill short holes once they have closed, and split the samples at long ones."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from engine.samples import Array, Samples, are_yaws
from engine.state import Stateful

LONGEST_BRIDGE_S = 5.0


@dataclass(frozen=True)
class Stretch:
    """Rows with no hole. The last is always one that was measured whole."""

    time: Array  # (n,)
    values: Array  # (n, channels); angles run on through ±180°
    measured: Array  # (n,) False where a cell was filled in
    continues: bool  # False when it does not join the stretch before


class HoleBridge(Stateful):
    """A row with an empty cell is held back until a whole row follows, so a filled value never uses the future."""

    STATE = ("_time", "_values", "_turns")

    def __init__(self, channels: tuple[str, ...]) -> None:
        self._yaws = np.flatnonzero(are_yaws(channels)).tolist()
        self._time, self._values = np.empty(0), np.empty((0, len(channels)))  # from the last whole row on
        self._turns = np.zeros(len(self._yaws))

    def push(self, samples: Samples, jumps: Array) -> Iterator[Stretch]:
        """`jumps` marks the rows that nothing earlier may be joined to."""
        for part, (start, end) in enumerate(pairwise([0, *np.flatnonzero(jumps), len(samples)])):
            if part:
                self._hold(slice(0))
            yield from self._bridge(samples[start:end])

    def _hold(self, rows: slice | Array) -> None:
        self._time, self._values = self._time[rows], self._values[rows]

    def _bridge(self, samples: Samples) -> Iterator[Stretch]:
        held = len(self._time)
        time = self._time = np.concatenate([self._time, samples.time])
        values = self._values = np.concatenate([self._values, samples.values])
        is_whole = np.isfinite(values).all(axis=1)
        whole = np.flatnonzero(is_whole)
        if not len(whole):
            self._hold(slice(0))
            return
        (breaks,) = np.nonzero(time[whole[1:]] - time[whole[:-1]] > LONGEST_BRIDGE_S)
        for first, end in pairwise([0, *breaks + 1, len(whole)]):
            continues = bool(held and whole[first] == 0)
            rows, new = slice(whole[first], whole[end - 1] + 1), slice(int(continues), None)
            if not continues:
                self._turns[:] = 0
            filled = self._fill(time[rows], values[rows].copy())
            if len(filled) > continues:
                yield Stretch(time[rows][new], filled[new], is_whole[rows][new], continues)
        self._hold((time >= time[whole[-1]]) & (time <= time[whole[-1]] + LONGEST_BRIDGE_S))

    def _fill(self, time: Array, values: Array) -> Array:
        for yaw, column in enumerate(self._yaws):
            known = np.isfinite(values[:, column])
            angle = values[known, column]
            if not self._turns[yaw] and angle.max() - angle.min() < 180:
                continue
            turns = self._turns[yaw] - np.cumsum(np.round(np.diff(angle, prepend=angle[0]) / 360))
            values[known, column], self._turns[yaw] = angle + 360 * turns, turns[-1]
        missing = np.isnan(values)
        for column in np.flatnonzero(missing.any(axis=0)).tolist():
            holes = missing[:, column]
            values[holes, column] = np.interp(time[holes], time[~holes], values[~holes, column])
        return values
