"""Two models' recent errors side by side, from forecasts whose time has come."""

import numpy as np

from engine.forecast.protocol import step_of
from engine.history import History
from engine.samples import GAP, motion_channels, wrap_degrees

SPAN_S = 1200.0
LEAST_FORECASTS = 10


def running_errors(
    first: History, second: History, since_s: float, now_s: float, horizon_s: float
) -> dict[str, tuple[float, float]]:
    """Each model's RMS error by channel, at the same origins from `since_s` on. Empty until there are enough."""
    start_s = max(since_s, now_s - SPAN_S)
    made = [h.forecast_means(start_s, now_s - horizon_s, step_of(horizon_s)) for h in (first, second)]
    origins, *rows = np.intersect1d(made[0].time, made[1].time, return_indices=True)
    if len(origins) < LEAST_FORECASTS:
        return {}
    samples, errors = first.samples(origins[0], now_s), {}
    after = np.searchsorted(samples.time, origins + horizon_s).clip(1, len(samples) - 1)
    interval_s = samples.time[after] - samples.time[after - 1]
    share = (origins + horizon_s - samples.time[after - 1]) / interval_s
    for channel in (GAP,) * (GAP in first.channels) + motion_channels(first.channels):
        shortest = wrap_degrees if channel.endswith("yaw_deg") else np.asarray
        before, later = samples.column(channel)[[after - 1, after]]
        truth = before + share * shortest(later - before)
        known = np.isfinite(truth) & (interval_s <= 2) & (share <= 1 + 1e-6)
        if known.any():
            misses = (shortest(means.column(channel)[at] - truth)[known] for means, at in zip(made, rows, strict=True))
            ours, theirs = (float(np.sqrt(np.mean(np.square(miss)))) for miss in misses)
            errors[channel] = ours, theirs
    return errors
