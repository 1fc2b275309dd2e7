"""What a forecast says about the gap's limit: how likely, when and where. `docs/warnings.md` gives the method."""

from dataclasses import dataclass

import numpy as np

from engine.alarms.drift import Drift, DriftWatch
from engine.forecast.protocol import AHEAD_S, BAND_SIGMAS, RISK_DTYPE, STEPS, step_of
from engine.samples import GAP, GAP_ACCURACY, LEAST_GAP, Array, Samples
from engine.site import Site
from engine.state import Stateful

# The log odds of a breach within each horizon, as `benchmarks/alarms.py fit` prints them.
# Horizon in seconds; constant; weights of the least gap's margin, the nearest moment's margin and the roll's swing.
FITTED = np.array(
    [
        (1.6, -0.943, -1.250, -0.433, 0.648),
        (3.2, -0.555, -0.974, -0.695, 0.685),
        (4.8, -0.388, -0.795, -0.884, 0.750),
        (8.0, -0.255, -0.556, -1.123, 0.898),
        (16.0, -0.283, -0.385, -1.265, 1.245),
        (24.0, -0.349, -0.322, -1.243, 1.429),
        (32.0, -0.364, -0.319, -1.182, 1.467),
        (48.0, -0.352, -0.439, -1.006, 1.439),
        (80.0, -0.309, -0.500, -0.863, 1.458),
    ]
)
WEIGHTS = np.stack([np.interp(AHEAD_S, FITTED[:, 0], column) for column in FITTED.T[1:]], axis=1)  # (steps, 4)
DRIFT_AHEAD_S = 240.0
LEAST_CHANCE = 1e-4  # and no chance is nearer than this to 1
MOST_SWING = 1.5  # few fitting seas went beyond it
LEAST_SIGMA_M = 1e-3
LOGISTIC_PER_SIGMA = 1.7  # the logistic curve nearest to a Gaussian's

CHANNELS = (GAP, LEAST_GAP, "relative_yaw_deg", "relative_roll_deg")  # all that is read of a forecast


@dataclass(frozen=True)
class Margins:
    """From the limit up to a forecast, in its standard deviations. Each is (forecasts, steps)."""

    terms: Array  # (forecasts, steps, 4), in the order of `WEIGHTS`
    worst_step: Array  # the first expected breach up to each step, or else the step nearest to one
    least_sigma_m: Array
    worst_sigma_m: Array


def margins(site: Site, mean: Array, sigma: Array, present_m: Array) -> Margins:
    """`mean` and `sigma` are (forecasts, steps, `CHANNELS`)."""
    at_step = (mean[..., 0] - site.gap.limit_m) / sigma[..., 0]
    nearest = np.minimum.accumulate(at_step, axis=1)
    worst_step = np.zeros(at_step.shape, int)
    is_new_low = np.maximum(at_step[:, 1:], 0) < nearest[:, :-1]
    worst_step[:, 1:] = np.maximum.accumulate(is_new_low * np.arange(1, STEPS), axis=1)

    # Fenders at the waterline cushion sway and yaw, but not roll.
    half_height_m = site.carrier.depth_m / 2
    swing_m = half_height_m * np.radians(np.ptp(mean[:, : step_of(16.0) + 1, 3], axis=1)) / 2
    terms = np.ones((len(mean), STEPS, 4))
    terms[..., 1] = (_least(mean, present_m) - site.gap.limit_m) / sigma[..., 1]
    terms[..., 2] = nearest
    terms[..., 3] = np.minimum(swing_m / sigma[:, -1, 0], MOST_SWING)[:, None]
    return Margins(terms, worst_step, sigma[..., 1], sigma[np.arange(len(mean))[:, None], worst_step, 0])


class RiskWatch(Stateful):
    """A forecast that is not finite has a chance of NaN."""

    STATE = ("_drift",)

    def __init__(self, site: Site, channels: tuple[str, ...]) -> None:
        self._site, self._channels = site, channels
        self._drift = DriftWatch()

    def assess(self, samples: Samples, forecasts: Array) -> Array:
        """From screened samples and the forecasts made at them: one row of `RISK_DTYPE` for each."""
        self._drift.add(samples.time, samples.column(GAP))
        if not len(forecasts):
            return np.empty(0, RISK_DTYPE)
        now = samples[np.searchsorted(samples.time, forecasts["time"])]
        accuracy_m = np.nan_to_num(now.column(GAP_ACCURACY)) if GAP_ACCURACY in now.channels else np.zeros(len(now))
        columns = [self._channels.index(name) for name in CHANNELS]
        mean, band = (forecasts[field][..., columns].astype(float) for field in ("mean", "half_width"))
        known = (np.isfinite(mean) & np.isfinite(band)).all(axis=(1, 2))
        mean[~known] = band[~known] = np.nan
        # The fit knows the model's own errors. The sensors' share, which live bands include, is an offset to them all.
        variance = np.square(band / BAND_SIGMAS) - np.square(accuracy_m)[:, None, None]
        sigma = np.sqrt(np.maximum(variance, LEAST_SIGMA_M**2))
        risk = self._risk(mean, sigma, now.column(GAP), accuracy_m[:, None], self._drift.at(now.time))
        risk["time"] = forecasts["time"]
        return risk

    def _risk(self, mean: Array, sigma: Array, present_m: Array, accuracy_m: Array, drift: Drift) -> Array:
        site, limit_m = self._site, self._site.gap.limit_m
        found = margins(site, mean, sigma, present_m)
        per_metre = WEIGHTS[:, 1] / found.least_sigma_m + WEIGHTS[:, 2] / found.worst_sigma_m
        log_odds = (found.terms * WEIGHTS).sum(axis=-1) / np.hypot(1, per_metre * accuracy_m / LOGISTIC_PER_SIGMA)
        already = _chance_under(limit_m - present_m[:, None], np.hypot(sigma[:, :1, 1], accuracy_m))
        forecast = np.maximum(_logistic(log_odds), already)
        drifted = drift.weight[:, None] * _chance_under(limit_m - drift.gap_m, np.hypot(drift.sigma_m, accuracy_m))

        drifts = (drift.weight[:, None] >= 0.5) & (drifted > forecast)
        drift_step = np.minimum(np.maximum(drift.gap_m, limit_m).argmin(axis=1)[:, None], np.arange(STEPS))
        step = np.where(drifts, drift_step, found.worst_step)
        yaw, roll = site.side * mean[np.arange(len(mean)), np.where(drifts, 0, step).T, 2:].T

        risk = np.empty(len(mean), RISK_DTYPE)
        chance = np.maximum(forecast, drifted).clip(LEAST_CHANCE, 1 - LEAST_CHANCE)
        risk["chance"] = np.maximum.accumulate(chance, axis=1)
        least_m = np.minimum(_least(mean, present_m), np.where(drifts, drift.gap_m, np.inf))
        risk["least_m"] = np.minimum.accumulate(least_m, axis=1)
        risk["when_s"], risk["fore"], risk["deck"] = AHEAD_S[step], yaw < 0, roll > 0
        room_m, reach_m = drift.gap_m[:, 0] - limit_m, DRIFT_AHEAD_S * drift.closing_mps
        is_near = (drift.weight > 0) & (room_m < 2 * reach_m)
        risk["drift_mps"] = np.where(drifts.any(axis=1) | is_near, drift.closing_mps, 0.0)
        risk["drift_sure"] = (drift.weight == 1) & (room_m < reach_m)
        return risk


def _least(mean: Array, present_m: Array) -> Array:
    return np.minimum(np.minimum.accumulate(mean[..., 1], axis=1), present_m[:, None])


def _chance_under(depth_m: Array, sigma_m: Array) -> Array:
    return _logistic(LOGISTIC_PER_SIGMA * depth_m / np.maximum(sigma_m, LEAST_SIGMA_M))


def _logistic(log_odds: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)
