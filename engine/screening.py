"""Decide which samples are believed, and derive a pair's relative pose and gap from them."""

import numpy as np

from engine.clearance.gap import corner_gaps
from engine.clearance.relative import relative_pose
from engine.conditioning.frozen import FreezeGuard
from engine.conditioning.jumps import JumpGuard
from engine.samples import CORNERS, GAP, RELATIVE, Array, Samples, has_gap, motion_channels
from engine.site import Site
from engine.state import Stateful


class Screening(Stateful):
    """The watch, the training of a model and the outlook all see a record through this."""

    STATE = ("_freeze_guard", "_channel_guard", "_gap_guard")

    def __init__(self, site: Site, channels: tuple[str, ...]) -> None:
        self._site, self._inputs, self._has_gap = site, channels, has_gap(channels)
        self.channels = channels + (*RELATIVE, *CORNERS, GAP) * self._has_gap
        self._freeze_guard = FreezeGuard(channels, site.alarms.data_timeout_s)
        self._channel_guard = JumpGuard.for_channels(channels, site.plausible)
        self._gap_guard = JumpGuard.for_channels(CORNERS, site.plausible)

    def check(self, raw: Samples) -> tuple[Samples, Array]:
        """The believed samples with their derived channels, and which rows confirm a jump in a motion."""
        values, jumped = self._channel_guard.check(raw.time, self._freeze_guard.check(raw.time, raw.values))
        motions = len(motion_channels(self._inputs))
        jumps = np.asarray(jumped[:, :motions].any(axis=1))
        if self._has_gap:
            # From the unchecked poses, so that a jump waits once for its confirmation, not once in each guard.
            corners, jumped = self._gap_guard.check(raw.time, corner_gaps(self._site, raw.values[:, :motions]))
            jumps |= jumped.any(axis=1)
            whole = np.isfinite(values[:, :motions]).all(axis=1)
            values[whole & np.isnan(corners).any(axis=1), :motions] = np.nan  # some channel is wrong; which is unknown
            corners[~whole | np.isnan(corners).any(axis=1)] = np.nan
            relative = relative_pose(self._site, values[:, :6], values[:, 6:12])
            values = np.hstack([values, relative, corners, corners.min(axis=1, keepdims=True)])
        return Samples(self.channels, raw.time, values), jumps
