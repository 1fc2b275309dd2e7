"""Notice a sensor that has hung and repeats its last reading."""

import numpy as np

from engine.samples import CARRIER, DOFS, FLNG, Array
from engine.state import Stateful

LEAST_CHANNELS = 3  # fewer could stand still together by chance
TOGETHER_S = 1.0


class FreezeGuard(Stateful):
    """A vessel is frozen when all its channels stopped changing together, and have not changed for `timeout_s`.

    Channels that were already still, as in a calm with a coarse sensor, are no sign of it.
    """

    STATE = ("_last_value", "_changed_s")

    def __init__(self, channels: tuple[str, ...], timeout_s: float) -> None:
        vessels = (np.flatnonzero(np.isin(channels, names)) for names in (FLNG, CARRIER, DOFS))
        self._vessels = [columns for columns in vessels if len(columns) >= LEAST_CHANNELS]
        self._timeout_s = timeout_s
        self._last_value, self._changed_s = np.full(len(channels), np.nan), np.full(len(channels), -np.inf)

    def check(self, time: Array, values: Array) -> Array:
        """The values, with a frozen vessel's blanked."""
        rows = np.concatenate([self._last_value[None], values])
        if (empty := np.isnan(rows)).any():  # an empty cell is no change, and hides none
            newest = np.maximum.accumulate(np.where(empty, 0, np.arange(len(rows))[:, None]))
            rows = np.take_along_axis(rows, newest, axis=0)
        changed = (rows[1:] < rows[:-1]) | (rows[1:] > rows[:-1])
        changed_s = np.maximum.accumulate(np.where(changed, time[:, None], self._changed_s))
        self._last_value, self._changed_s = rows[-1], changed_s[-1]
        if changed.all():
            return values
        values = values.copy()
        for columns in self._vessels:
            first, last = changed_s[:, columns].min(axis=1), changed_s[:, columns].max(axis=1)
            frozen = np.isfinite(first) & (last <= first + TOGETHER_S) & (time > last + self._timeout_s)
            values[frozen.nonzero()[0][:, None], columns] = np.nan
        return values
