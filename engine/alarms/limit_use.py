"""What a forecast says about the limits of fenders, hawsers, arms and single motions."""

import numpy as np

from engine.alarms.gauges import Gauge
from engine.site.limits import STAGES

USE_HORIZONS_S = (8.0, 16.0, 32.0, 80.0)
CAUTION_HORIZON, ACTION_HORIZON = USE_HORIZONS_S.index(32.0), USE_HORIZONS_S.index(16.0)

_EACH = (len(Gauge), len(USE_HORIZONS_S))

# One for each forecast of a pair, or of one body with limits.
# Every figure is about the whole stretch from the origin to a horizon, and is NaN where no limit is set.
# Use is an excursion as a share of its bound's first stage. Recordings store these rows.
LIMITS_DTYPE = np.dtype(
    [
        ("time", "f8"),
        ("use", "f2", (*_EACH, 3)),  # the expected peak of the gauge's worst bound, and the ends of its 95% band
        ("bound", "u1", _EACH),  # which that is, among the gauge's own
        ("part", "u1", _EACH),  # and which fender or hawser, counted from 0
        ("chance", "f2", (*_EACH, len(STAGES))),  # that any of the gauge's bounds passes each stage
        ("when_s", "f2", (len(Gauge), len(STAGES))),  # within the caution's horizon: when it passes, or is nearest to
        ("gap_band_m", "f2", len(USE_HORIZONS_S)),  # half of the least gap's 95% band
    ]
)
