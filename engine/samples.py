"""Channel names, and the samples that every feed yields."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

DOFS = ("surge_m", "sway_m", "heave_m", "roll_deg", "pitch_deg", "yaw_deg")
FLNG = tuple(f"flng_{dof}" for dof in DOFS)
CARRIER = tuple(f"lngc_{dof}" for dof in DOFS)
PAIR = FLNG + CARRIER
WAVE = "wave_m"

# From live sensors only, after the wave. Each is one σ
GAP_ACCURACY = "gap_accuracy_m"
HEIGHT_ACCURACY = "height_accuracy_m"  # of the slow height in the heaves, from GNSS or drafts; NaN if it is unknown
ACCURACIES = (GAP_ACCURACY, HEIGHT_ACCURACY)

# Derived from a whole pair
RELATIVE = tuple(f"relative_{dof}" for dof in DOFS)
CORNERS = ("aft_bilge_gap_m", "aft_deck_gap_m", "fore_bilge_gap_m", "fore_deck_gap_m")
GAP = "gap_m"
LEAST_GAP = "least_gap_m"  # forecast only: the least gap from now to each horizon


@dataclass(frozen=True)
class Samples:
    """Rows of a clean table, at full scale. NaN is missing."""

    channels: tuple[str, ...]  # motions in the order above, then the wave, then anything derived
    time: Array  # (n,) seconds, rising
    values: Array  # (n, channels)

    def __len__(self) -> int:
        return len(self.time)

    def __getitem__(self, rows: slice | Array) -> Self:
        return type(self)(self.channels, self.time[rows], self.values[rows])

    def column(self, channel: str) -> Array:
        return self.values[:, self.channels.index(channel)]

    def select(self, channels: tuple[str, ...]) -> Self:
        return type(self)(channels, self.time, self.values[:, _columns(self.channels, channels)])


@lru_cache
def _columns(channels: tuple[str, ...], wanted: tuple[str, ...]) -> Array:
    return np.array([channels.index(name) for name in wanted], int)


def preceding(first: float | Array, rows: Array) -> Array:
    """What came before each row, given what came before the first."""
    return np.concatenate([np.asarray(first)[None], rows])[:-1]


def motion_channels(channels: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name for name in channels if name in DOFS or name in PAIR)


def motions_and_gap(channels: tuple[str, ...]) -> tuple[str, ...]:
    """The channels that are tabled and scored."""
    return motion_channels(channels) + (GAP,) * (GAP in channels)


def has_gap(channels: tuple[str, ...]) -> bool:
    """Whether both full poses are there, in this order. A record whose gap is not settled has the carrier first."""
    return motion_channels(channels) == PAIR


def has_two_vessels(channels: tuple[str, ...]) -> bool:
    return any(name in FLNG for name in channels) and any(name in CARRIER for name in channels)


def are_yaws(channels: Iterable[str]) -> Array:
    """Which of them run round through ±180°."""
    return np.array([name.endswith("yaw_deg") for name in channels], bool)


def wrap_degrees(angle: Array) -> Array:
    """The same direction within ±180°."""
    return angle - 360.0 * np.rint(angle / 360.0)
