"""What a forecast says about the gap's limit: how likely, when and where."""

import numpy as np
from scipy.special import ndtr

from engine.forecast.protocol import AHEAD_S, BAND_SIGMAS, RISK_DTYPE, STEPS
from engine.samples import GAP, LEAST_GAP, Array
from engine.site import Site


def assess_risk(site: Site, forecasts: Array, channels: tuple[str, ...]) -> Array:
    gap, least = (channels.index(name) for name in (GAP, LEAST_GAP))
    least_m = np.minimum.accumulate(forecasts["mean"][..., least], axis=1)
    # From the limit up to each forecast, in standard deviations: (forecasts, steps).
    margin = (forecasts["mean"][..., gap] - site.gap.limit_m) * BAND_SIGMAS / forecasts["half_width"][..., gap]
    least_margin = (least_m - site.gap.limit_m) * BAND_SIGMAS / forecasts["half_width"][..., least]

    nearness = margin.clip(min=0)
    is_new_low = np.diff(np.minimum.accumulate(nearness, axis=1), axis=1, prepend=np.inf) < 0
    worst_step = np.maximum.accumulate(np.where(is_new_low, np.arange(STEPS), 0), axis=1)
    relative_yaw = forecasts["mean"][..., channels.index("relative_yaw_deg")]

    risk = np.empty(len(forecasts), RISK_DTYPE)
    risk["time"] = forecasts["time"]
    # A breach at some moment is at least as likely as one at any given moment.
    risk["chance"] = np.maximum.accumulate(ndtr(-np.minimum(least_margin, margin)), axis=1)
    risk["least_m"] = least_m
    risk["when_s"] = AHEAD_S[worst_step]
    risk["fore"] = site.side * np.take_along_axis(relative_yaw, worst_step, axis=1) < 0
    return risk
