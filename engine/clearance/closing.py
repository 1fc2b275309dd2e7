"""How fast a distance shrinks."""

import numpy as np

from engine.samples import Array

OVER_S = 10.0  # about a wave period, so that roll drops out


def closing_speed(before_now_s: Array, distance: Array) -> float:
    """In m/s, by a straight line through the last seconds. NaN without half of them."""
    recent = (before_now_s >= -OVER_S) & np.isfinite(distance)
    if not recent.any() or np.ptp(before_now_s[recent]) < OVER_S / 2:
        return np.nan
    return -float(np.polyfit(before_now_s[recent], distance[recent], 1)[0])
