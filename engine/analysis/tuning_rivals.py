"""The rules that the forecast alarms are set beside. Each gives the intervals in which its stages stood."""

import numpy as np

from engine.alarms.foreseen import ACTION_HORIZON_S, CAUTION_HORIZON_S
from engine.alarms.latch import Latch
from engine.analysis.alarm_scores import alarm_intervals
from engine.forecast.protocol import step_of
from engine.samples import Array, wrap_degrees
from engine.site import Site

CLOSE_SHARE = 0.2  # of the room between the gap at rest and its limit; the study does not say how close "close" is


def published_index(site: Site, pair: Array) -> Array:
    """The FLNG study's stand-in for the gap, from both poses (..., 12), signed so that opening in sway is positive."""
    opening_m = site.side * (pair[..., 7] - pair[..., 1])
    yaw_deg = site.side * wrap_degrees(pair[..., 5] - pair[..., 11])
    mean_length_m = (site.flng.length_m + site.carrier.length_m) / 2
    return site.gap.at_rest_m + opening_m + mean_length_m * np.sin(np.radians(yaw_deg))


def published_figures(paths: Array) -> Array:
    """What the published rule reads of forecasts (forecasts, steps): the 32 s value, and the least from 8 to 16 s."""
    near = paths[:, step_of(8.0) : step_of(ACTION_HORIZON_S) + 1].min(axis=1)
    return np.c_[paths[:, step_of(CAUTION_HORIZON_S)], near]


def published_rule(site: Site, time: Array, figures: Array) -> tuple[Array, Array]:
    """Caution: the 32 s forecast is close to the limit. Action: the 8 to 16 s forecast is past it."""
    limit_m = site.gap.limit_m
    close_m = limit_m + CLOSE_SHARE * (site.gap.at_rest_m - limit_m)
    return while_under(site, time, figures[:, 0], close_m), while_under(site, time, figures[:, 1], limit_m)


def while_under(site: Site, time: Array, values: Array, level_m: float) -> Array:
    """A plain threshold, with the site's deadband and off-delay."""
    settings, known = site.alarms, np.isfinite(values)
    latch = Latch("under", settings.off_delay_s, 2 + settings.data_timeout_s)
    changes = latch.update(time[known], values[known] < level_m, values[known] >= level_m + settings.deadband_m)
    return alarm_intervals(changes, latch.alarm)
