"""Decide which samples are believed, and derive a pair's relative pose and gap from them."""

import numpy as np

from engine.clearance.distance import outline_distance
from engine.clearance.gap import corner_gaps
from engine.clearance.relative import relative_pose
from engine.conditioning.frozen import FreezeGuard
from engine.conditioning.jumps import JumpGuard
from engine.samples import ACCURACIES, CORNERS, GAP, RELATIVE, Array, Samples, has_gap, motion_channels
from engine.site import Site
from engine.state import Stateful


class Screening(Stateful):
    """The watch, the training of a model and the outlook all see a record through this."""

    STATE = ("_freeze_guard", "_channel_guard", "_gap_guard")

    def __init__(self, site: Site, channels: tuple[str, ...], alongside: bool = True) -> None:
        """While the carrier is not `alongside`, the gap is the distance between the hulls' outlines, however far."""
        self._site, self._has_gap, self._alongside = site, has_gap(channels), alongside
        self.channels = channels + (*RELATIVE, *CORNERS, GAP) * self._has_gap
        measured = tuple(name for name in channels if name not in ACCURACIES)
        self._motions, self._measured = len(motion_channels(channels)), len(measured)
        self._freeze_guard = FreezeGuard(measured, site.alarms.data_timeout_s)
        self._channel_guard = JumpGuard.for_channels(measured, site.plausible)
        self._gap_guard = JumpGuard.for_channels(CORNERS, site.plausible)
        if not alongside:
            self._gap_guard = JumpGuard.for_distance(site.plausible)

    def carry_on_from(self, before: "Screening") -> None:
        self._freeze_guard.restore(before._freeze_guard.state())
        self._channel_guard.restore(before._channel_guard.state())

    def check(self, raw: Samples) -> tuple[Samples, Array]:
        """The believed samples with their derived channels, and which rows confirm a jump in a motion."""
        if not len(raw):
            return Samples(self.channels, raw.time, np.empty((0, len(self.channels)))), np.empty(0, bool)
        motions, measured, accuracies = self._motions, raw.values[:, : self._measured], raw.values[:, self._measured :]
        values, jumped = self._channel_guard.check(raw.time, self._freeze_guard.check(raw.time, measured))
        jumps, derived = np.asarray(jumped[:, :motions].any(axis=1)), []
        if self._has_gap:
            # From the unchecked poses, so that a jump waits once for its confirmation, not once in each guard.
            corners = corner_gaps(self._site, measured[:, :motions])
            distances = corners if self._alongside else self._distance(measured, corners)[:, None]
            distances, jumped = self._gap_guard.check(raw.time, distances)
            jumps |= jumped.any(axis=1)
            whole, gap = np.isfinite(values[:, :motions]).all(axis=1), distances.min(axis=1, keepdims=True)
            values[whole & np.isnan(gap[:, 0]), :motions] = np.nan  # some channel is wrong; which is unknown
            unknown = ~whole | np.isnan(gap[:, 0])
            corners[unknown] = gap[unknown] = np.nan
            derived = [relative_pose(self._site, values[:, :6], values[:, 6:12]), corners, gap]
        return Samples(self.channels, raw.time, np.concatenate([values, accuracies, *derived], axis=1)), jumps

    def _distance(self, pair: Array, corners: Array) -> Array:
        """The corners count too, as they know of roll; but not when the carrier lies off the other side."""
        distance = outline_distance(self._site, relative_pose(self._site, pair[:, :6], pair[:, 6:12]))
        least = corners.min(axis=1)
        return np.where(least > -self._site.flng.beam_m / 2, np.minimum(distance, least), distance)
