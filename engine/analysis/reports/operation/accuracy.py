"""A watch's forecasts scored against what then happened, beside persistence, from running sums."""

import numpy as np

from engine.analysis.alarm_scores import spells
from engine.analysis.reports.operation import spans
from engine.analysis.reports.operation.course import Course
from engine.conditioning.holes import LONGEST_BRIDGE_S
from engine.forecast.protocol import HORIZONS_S, step_of
from engine.forecast.published.windows import unbroken_tracks
from engine.samples import Array, Samples, are_yaws, motions_and_gap, wrap_degrees

AHEAD_S = np.array(HORIZONS_S)
MARGIN_S = 3 * LONGEST_BRIDGE_S  # of samples kept either side, so that where a stretch ends changes nothing
UNBROKEN_S = 4.0  # forecasts are at most 2 s apart


class Accuracy:
    """Its figures are (horizons, channels), and NaN with nothing to score."""

    def __init__(self, course: Course) -> None:
        self.channels = channels = motions_and_gap(course.forecast_channels)
        self._steps = [step_of(horizon_s) for horizon_s in HORIZONS_S]
        self._columns = [course.forecast_channels.index(name) for name in channels]
        self._is_yaw = are_yaws(channels)
        self._samples = Samples(channels, np.empty(0), np.empty((0, len(channels))))
        self._origins, self._said = np.empty(0), np.empty((0, 2, len(AHEAD_S), len(channels)))  # means, half-widths
        self._sums = np.zeros((4, len(AHEAD_S), len(channels)))
        self.made, self.available = 0, np.empty((0, 2))

    def add(self, samples: Samples, forecasts: Array) -> None:
        kept, origins = self._samples, forecasts["time"]
        time = np.r_[kept.time, samples.time]
        self._samples = Samples(self.channels, time, np.r_[kept.values, samples.select(self.channels).values])
        said = np.stack([forecasts[field][:, self._steps][..., self._columns] for field in ("mean", "half_width")], 1)
        self._origins, self._said = np.r_[self._origins, origins], np.r_[self._said, said]
        self.made += len(origins)
        self.available = spans.joined(np.r_[self.available, spells(origins, UNBROKEN_S)], UNBROKEN_S)
        if len(time):
            self.score_until(time[-1] - AHEAD_S[-1] - MARGIN_S)

    def score_until(self, until_s: float) -> None:
        """The forecasts made before then. A horizon is left out if a long hole, or the end, came first."""
        due = self._origins < until_s
        origins, said, samples = self._origins[due], self._said[due], self._samples
        for track, _ in unbroken_tracks(samples, np.zeros(len(samples), bool)):
            rows = (origins >= track.time[0]) & (origins < track.time[-1])
            moments, (mean, half_width) = origins[rows, None] + AHEAD_S, said[rows].swapaxes(0, 1)
            truth = track.at(moments)
            error, change = (self._shortest(each - truth) for each in (mean, track.at(origins[rows, None])))
            scored = (moments <= track.time[-1])[..., None] & np.isfinite(error)
            terms = np.ones_like(error), error**2, change**2, np.abs(error) <= half_width
            self._sums += np.where(scored, terms, 0).sum(axis=1)
        self._origins, self._said = self._origins[~due], self._said[~due]
        self._samples = samples[samples.time >= until_s - MARGIN_S]

    def _shortest(self, difference: Array) -> Array:
        return np.where(self._is_yaw, wrap_degrees(difference), difference)

    def _mean(self, term: int) -> Array:
        return self._sums[term] / np.where(self.scored, self.scored, np.nan)

    @property
    def scored(self) -> Array:
        return self._sums[0].astype(int)

    @property
    def rmse(self) -> Array:
        return np.sqrt(self._mean(1))

    @property
    def persistence_rmse(self) -> Array:
        return np.sqrt(self._mean(2))

    @property
    def coverage(self) -> Array:
        return self._mean(3)
