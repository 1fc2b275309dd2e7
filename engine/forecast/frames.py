"""What `hybrid` models for one body and for a pair, and how the forecast channels follow from it."""

from functools import cache

import numpy as np
from scipy.special import erf

from engine.clearance.load_features import LoadFeatures
from engine.clearance.relative import carrier_pose
from engine.samples import CARRIER, CORNERS, FLNG, GAP, LEAST_GAP, PAIR, RELATIVE, Array
from engine.site import Site

_DRIFTING = ("surge_m", "sway_m", "yaw_deg")
_PAST_BLOCKS = (0, 5, 7, 10, 14, 19, 25, 32)  # the network sees the means between these
_FUTURE_STEPS = (0, 2, 5, 8, 11, 15, 20, 25, 31, 37, 44)


class BodyFrame:
    """Channels as they come. Index arrays point into `columns`, whose first ones are the forecast `channels`."""

    load_count = 0
    wave_driven: tuple[int, ...] = ()  # of `linear`: motions whose energy tells of the drift force

    def __init__(self, channels: tuple[str, ...]) -> None:
        self.sources = self.channels = self.columns = channels  # read from the samples; forecast; tracked
        self.linear = self.corrected = np.arange(len(channels))  # forecast by the linear models; by the network
        self.joint_inputs = len(channels)  # how many of `linear` feed the joint ridge
        self.wandering = np.array([name.endswith(_DRIFTING) for name in channels])  # of `linear`
        self.least: int | None = None

    def _find(self, *names: str) -> Array:
        return np.array([self.columns.index(name) for name in names])

    @property
    def planar(self) -> list[int]:
        """Where a surge, sway and yaw in fixed axes are in `linear`, if all three are."""
        names = [self.columns[column] for column in self.linear]
        found = (trio for trio in (_DRIFTING, [f"flng_{dof}" for dof in _DRIFTING]) if set(trio) <= set(names))
        return [names.index(name) for name in next(found, ())]

    def to_columns(self, sources: Array) -> Array:
        return sources

    def loads(self, signals: Array) -> Array:
        """What the mooring does at these values of `linear`: (rows, load_count)."""
        return signals[:, :0]

    def derive_gap(self, paths: Array, present: Array, spread: Array) -> None:
        """Fill in the gap's columns of `paths` (rows, steps, columns) from the linear ones."""

    def derive_poses(self, paths: Array) -> None:
        """Fill in the remaining motions of `paths`."""

    def network_inputs(self, past: Array, future: Array) -> Array:
        """From the block means and the linear forecast, each (rows, time, linear)."""
        centre = past.mean(axis=1, keepdims=True)
        liveliness = [np.log(past[:, :blocks].std(axis=1) + 1e-4) for blocks in (15, 25, None)]
        ahead = (future - centre)[:, [0, 2, 4, 9]].reshape(len(past), -1)
        return np.concatenate([*liveliness, past[:, 0] - centre[:, 0], ahead], axis=1)


class PairFrame(BodyFrame):
    """The carrier in the FLNG's frame, and the gap at the corners of its flat side.

    The four corners are kept as their mean, half of fore minus aft, and half of deck minus bilge. The gap is then
    mean − |skew| − |tilt|, whose expected value is known in closed form.
    """

    wave_driven = (2, 4, 6, 7, 8)
    _CORNER_PARTS = np.array([[1, -1, -1], [1, -1, 1], [1, 1, -1], [1, 1, 1]]) / 4

    def __init__(self, site: Site) -> None:
        self._site, self._loads = site, LoadFeatures(site)
        self.load_count = self._loads.count
        self.sources = (*PAIR, *RELATIVE, GAP, *CORNERS)
        self.channels = (*PAIR, *RELATIVE, GAP, LEAST_GAP)
        self.columns = (*self.channels, "mean", "skew", "tilt")
        drift = tuple(f"relative_{dof}" for dof in _DRIFTING)
        self.linear = self._find(*FLNG, *CARRIER[2:5], *drift, "mean", "skew", "tilt")
        self.joint_inputs = 12
        self.wandering = np.isin(self.linear, self._find(*(f"flng_{dof}" for dof in _DRIFTING)))
        self.corrected = self._find(*drift, GAP, LEAST_GAP)
        self._gap, self.least = self._find(GAP, LEAST_GAP)

    def to_columns(self, sources: Array) -> Array:
        parts = (sources[:, -4:, None] * self._CORNER_PARTS).sum(axis=1)
        return np.hstack([sources[:, :-4], sources[:, self._gap, None], parts])

    def loads(self, signals: Array) -> Array:
        return self._loads(signals[:, 9:12])

    def derive_gap(self, paths: Array, present: Array, spread: Array) -> None:
        gap = paths[..., -3] - _mean_magnitude(paths[..., -2:], spread[:, -2:]).sum(axis=-1)
        paths[..., self._gap] = gap
        paths[..., self.least] = np.minimum(np.minimum.accumulate(gap, axis=1), present[:, None, self._gap])

    def derive_poses(self, paths: Array) -> None:
        flng, carrier, relative = paths[..., :6], paths[..., 6:12], paths[..., 12:18]
        relative[..., 2:5] = carrier[..., 2:5] - flng[..., 2:5]
        carrier[...] = carrier_pose(self._site, flng, relative)

    def network_inputs(self, past: Array, future: Array) -> Array:
        series = (past, _PAST_BLOCKS), (future, _FUTURE_STEPS)
        slow = np.concatenate([_averaging(starts, part.shape[1]) @ part for part, starts in series], axis=1)
        surge, mean, skew = slow[..., 9], slow[..., -3], slow[..., -2]
        liveliness = np.log(np.diff(past[:, 5:, -3:], axis=1).std(axis=1) + 1e-4)
        return np.concatenate([mean - skew, mean + skew, surge[:, ::3], liveliness], axis=1)


@cache
def _averaging(starts: tuple[int, ...], length: int) -> Array:
    """The matrix that takes a series to its means from each start to the next."""
    members = np.add.reduceat(np.eye(length), starts)
    return members / members.sum(axis=1, keepdims=True)


def _mean_magnitude(mean: Array, sigma: Array) -> Array:
    """E|x| of a Gaussian."""
    z = mean / (np.sqrt(2) * np.maximum(sigma, 1e-9))
    return sigma * np.sqrt(2 / np.pi) * np.exp(-np.minimum(np.square(z), 100)) + mean * erf(z)
