"""The published protocol: the split in time, and windows of 50 samples, one for each 1.6 s."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from engine.conditioning.holes import HoleBridge
from engine.forecast.protocol import AHEAD_S, STEP_S, STEPS
from engine.forecast.track import Track
from engine.samples import Array, Samples

TRAINING_SHARE = 0.7
VALIDATION_SHARE = 0.15  # of the training part, at its end
LOOK_BACK = 50
BEHIND_S = STEP_S * np.arange(LOOK_BACK)[::-1]  # a window's points, before its origin
MOST_WINDOWS = 20_000  # a longer part is thinned evenly
ORIGINS_AT_ONCE = 500


@dataclass(frozen=True)
class Split:
    """The rows at which a record's validation and test parts begin."""

    validation: int
    test: int

    @classmethod
    def of(cls, rows: int) -> Self:
        test = int(TRAINING_SHARE * rows)
        return cls(int((1 - VALIDATION_SHARE) * test), test)


def look_back(track: Track, origins: Array) -> Array:
    """The window that ends at each origin, from no later sample: (origins, time, columns)."""
    moments = origins[:, None] - BEHIND_S
    before = track.time[np.searchsorted(track.time, origins) - 1][:, None]
    # After the last sample but one, a cubic would reach past the origin; a straight line does not.
    share = ((moments - before) / (origins[:, None] - before)).clip(min=0)[..., None]
    return (1 - share) * track.at(np.minimum(moments, before)) + share * track.at(origins[:, None])


def unbroken_tracks(samples: Samples, jumps: Array) -> Iterator[tuple[Track, Array]]:
    """Each run of the samples with no long hole or jump, and the times in it that were measured whole."""
    for stretch in HoleBridge(samples.channels).push(samples, jumps):
        track = Track(len(samples.channels))
        track.extend(stretch.time, stretch.values)
        yield track, stretch.time[stretch.measured]


def cut_windows(samples: Samples, jumps: Array) -> tuple[Array, Array]:
    """The past (windows, time, channels) and future (windows, steps, channels) of all that fit within `samples`."""
    runs = []
    for track, measured in unbroken_tracks(samples, jumps):
        origins = measured[np.diff(np.floor(measured / STEP_S + 1e-6), prepend=-np.inf) > 0]
        fits = (origins - BEHIND_S[0] >= track.time[0] - 1e-6) & (origins + AHEAD_S[-1] <= track.time[-1] + 1e-6)
        runs.append((track, origins[fits]))
    thinning = 1 + sum(len(origins) for _, origins in runs) // MOST_WINDOWS

    channels = len(samples.channels)
    past, future = [np.empty((0, LOOK_BACK, channels))], [np.empty((0, STEPS, channels))]
    for track, origins in runs:
        for start in range(0, len(origins), thinning * ORIGINS_AT_ONCE):
            some = origins[start : start + thinning * ORIGINS_AT_ONCE : thinning]
            past.append(look_back(track, some))
            future.append(track.at(some[:, None] + AHEAD_S))
    return np.concatenate(past), np.concatenate(future)
