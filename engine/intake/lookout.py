"""Where sensors are faster than the rows, look between the rows, so that a breach does not wait for the next."""

import math

import numpy as np

from engine.clearance.gap import corner_gaps
from engine.intake.pair import Pair
from engine.site import Site


class Lookout:
    def __init__(self, site: Site, pair: Pair) -> None:
        self._site, self._pair = site, pair
        self._next_s, self._breached = -math.inf, False

    def sees_breach(self, time_s: float) -> bool:
        """Whether one has begun. It looks again only when the gap could have reached its limit."""
        if time_s <= self._next_s:
            return False
        site, was_breached = self._site, self._breached
        room_m = float(corner_gaps(site, np.array([self._pair.poses(time_s)])).min()) - site.gap.limit_m
        self._breached, wait_s = room_m < 0, 1 / site.live.rate_hz
        if room_m >= 0:
            wait_s = min(max(room_m - site.plausible.gap_jitter_m, 0.0) / site.plausible.gap_rate_mps, 1.0)
        self._next_s = time_s + wait_s
        return self._breached and not was_breached
