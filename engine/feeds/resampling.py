"""A record's values between its rows."""

import numpy as np

from engine.samples import Array, Samples, wrap_degrees

HOLE_PERIODS = 1.75  # rows further apart than this have a hole between them
ON_ROW_S = 1e-5


def between_rows(samples: Samples, period_s: float, time: Array) -> Array:
    """(times, channels): a cubic through the four nearest rows, a line beside a hole, and NaN in one."""
    before = np.searchsorted(samples.time, time + ON_ROW_S) - 1
    wanted = before[:, None] + np.arange(-1, 3)
    rows = wanted.clip(0, len(samples) - 1)
    knots, values = samples.time[rows], samples.values[rows].astype(float)  # (times, 4), (times, 4, channels)
    steps = np.diff(knots)
    is_joined = (steps > 0) & (steps < HOLE_PERIODS * period_s)
    knots = np.where(is_joined[:, 1:2], knots, knots[:, 1:2] + np.arange(-1.0, 3.0))
    for outer, inner, step in ((0, 1, 0), (3, 2, 2)):
        knots[:, outer] = np.where(is_joined[:, step], knots[:, outer], knots[:, inner] + outer - inner)
        values[~is_joined[:, step], outer] = np.nan
    values[~is_joined[:, 1], 2] = np.nan

    changes = values - values[:, 1:2]
    is_angle = np.array([name.endswith("_deg") for name in samples.channels])
    changes[..., is_angle] = wrap_degrees(changes[..., is_angle])
    cubic = np.zeros_like(changes[:, 0])
    for knot in (0, 2, 3):
        others = np.delete(knots, knot, axis=1)
        weight = np.prod((time[:, None] - others) / (knots[:, knot, None] - others), axis=1)
        cubic += weight[:, None] * changes[:, knot]
    since = (time - knots[:, 1])[:, None]
    line = since / (knots[:, 2] - knots[:, 1])[:, None] * changes[:, 2]
    return values[:, 1] + np.where(np.abs(since) <= ON_ROW_S, 0.0, np.where(np.isnan(cubic), line, cubic))
