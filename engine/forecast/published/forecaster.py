"""A published model behind the `Forecaster` protocol, with calibrated bands."""

from dataclasses import replace

import numpy as np

from engine.clearance.gap import corner_gaps
from engine.clearance.relative import relative_pose
from engine.forecast.frames import BodyFrame
from engine.forecast.online import OnlineForecaster
from engine.forecast.protocol import AHEAD_S, ModelStatus
from engine.forecast.published.fitting import Trained
from engine.forecast.published.windows import BEHIND_S, Split, look_back
from engine.records.record import Record
from engine.samples import GAP, LEAST_GAP, PAIR, RELATIVE, Array, Samples, has_gap
from engine.site import Site
from engine.state import Arrays

LOOK_BACK_S = 80.0
LEAST_REHEARSAL_S = 3 * AHEAD_S[-1] + BEHIND_S[0]  # for a window, and errors at every step ahead


class GeometryFrame(BodyFrame):
    """Both vessels' own channels, followed by what geometry makes of them."""

    def __init__(self) -> None:
        super().__init__((*PAIR, *RELATIVE, GAP, LEAST_GAP))
        self.sources = self.channels[:-1]
        self.least = self.columns.index(LEAST_GAP)

    def to_columns(self, sources: Array) -> Array:
        return np.c_[sources, sources[:, -1]]


class PublishedForecaster(OnlineForecaster):
    """With `test_only` it forecasts just the record's test part, having rehearsed unseen on the validation part."""

    def __init__(self, trained: Trained, site: Site, record: Record, *, test_only: bool) -> None:
        self._motions = trained.scaling.channels
        frame = GeometryFrame() if has_gap(self._motions) else BodyFrame(self._motions)
        super().__init__(frame, LOOK_BACK_S, record.period_s())
        self._trained, self._site = trained, site
        self._rehearse_s = self._start_s = -np.inf
        if test_only:
            split, time = Split.of(len(record.samples)), record.samples.time
            self._start_s = float(time[split.test])
            self._rehearse_s = min(float(time[split.validation]), self._start_s - LEAST_REHEARSAL_S)

    def observe(self, samples: Samples, jumps: Array) -> tuple[Array, list[tuple[float, ModelStatus]]]:
        heard = samples.time >= self._rehearse_s
        forecasts, statuses = super().observe(samples[heard], jumps[heard])
        forecasts = forecasts[forecasts["time"] >= self._start_s]
        # The operator is told when forecasts are given, and nothing of the rehearsal.
        told = [(float(time), ModelStatus(True, self._start_s)) for time in samples.time[:1] if time < self._start_s]
        statuses = [(time, status) for time, status in statuses if time >= self._start_s]
        if len(forecasts) and (not statuses or forecasts["time"][0] < statuses[0][0]):
            told.append((float(forecasts["time"][0]), ModelStatus(False, self._start_s)))
        return forecasts, told + statuses

    def _status(self) -> ModelStatus:
        return replace(super()._status(), expected_s=max(self._expected_s, self._start_s))

    def _paths(self, time: Array, present: Array) -> Arrays:
        motions = len(self._motions)
        mean, own_shape = self._trained.paths(look_back(self._track, time)[..., :motions])
        if has_gap(self._motions):
            gap = corner_gaps(self._site, mean.reshape(-1, motions)).min(axis=1).reshape(*mean.shape[:2], 1)
            least = np.minimum(np.minimum.accumulate(gap, axis=1), present[:, None, -1:])
            mean = np.concatenate([mean, relative_pose(self._site, mean[..., :6], mean[..., 6:]), gap, least], axis=-1)
        shape = np.ones_like(mean)
        shape[..., :motions] = own_shape
        return {"mean": mean, "shape": shape}
