"""Forecast an excursion's peak up to each horizon, and learn its size and spread from the peaks that then came.

A peak is higher than the mean path's, since any error upward raises it. How much higher, and how uncertain, depends
mostly on the headroom: how far the path's peak rises when one σ is added all along it. That is small when a sure crest
is near, and large when the peak may come at any time. Both are fitted to it by least squares, in units of the path's σ.
"""

from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from engine.alarms.limit_use import USE_HORIZONS_S
from engine.conditioning.holes import LONGEST_BRIDGE_S
from engine.forecast.protocol import step_of
from engine.samples import Array
from engine.state import Stateful

ROUND = 50  # forecasts; nothing is learned within one, so chunk size changes nothing
MEMORY, PRIOR_WEIGHT = 2500, 300  # forecasts
PRIOR = np.array([[0.45, 0.3], [-0.9, 0.6]])  # the peak's excess and its log spread: constant, and per headroom
MISS_RATE, BAND_GAIN = 0.02, 0.004  # aimed at beyond each end of the band; how far a miss moves that end, in log
GUMBEL_BAND = np.array([-1.468, 2.416])  # the central 95% of a Gumbel variable, in σ from its mean
LONGEST_PAUSE_S = LONGEST_BRIDGE_S + 2  # between forecasts; a peak that spans a longer one is not known

_ENDS = np.array([step_of(horizon) + 1 for horizon in USE_HORIZONS_S])
_STARTS = np.r_[0, _ENDS[:-1]]
_HORIZONS = len(USE_HORIZONS_S)


class Peaks(NamedTuple):
    """Each is (bounds, forecasts, horizons)."""

    mean: Array
    below: Array  # from the mean to the ends of the 95% band
    above: Array

    def chance_above(self, level: Array) -> Array:
        """By Gumbel's law for extremes, stretched on each side of the mean to agree with the band."""
        margin = level - self.mean
        sigmas = margin * np.where(margin > 0, GUMBEL_BAND[1] / self.above, -GUMBEL_BAND[0] / self.below)
        return -np.expm1(-np.exp(-(sigmas * np.pi / np.sqrt(6) + np.euler_gamma).clip(-5, 50)))


def up_to_horizons(paths: Array, join: np.ufunc = np.maximum) -> Array:
    """(..., steps) → (..., horizons)."""
    return join.accumulate(join.reduceat(paths, _STARTS, axis=-1), axis=-1)


class PeakForecast(Stateful):
    """`keys` tell the bounds apart, so that each takes up its own state again after a change of site."""

    _BY_BOUND = ("_sums", "_fit", "_stretch", "_open")
    STATE = ("_keys", "_time", "_count", *_BY_BOUND)

    def __init__(self, keys: list[int]) -> None:
        self._keys, self._count = np.array(keys, np.int64), 0
        self._sums = np.zeros((len(keys), _HORIZONS, 2, 4))  # normal equations: inputs × (inputs, both targets)
        self._fit = np.zeros((len(keys), _HORIZONS, 2, 2))  # their solution, to be added to the prior
        self._stretch = np.zeros((len(keys), _HORIZONS, 2))  # log of each end of the band over Gumbel's
        self._time = np.empty(0)  # of the forecasts whose time has not wholly come, and for each of them:
        self._open = np.empty((len(keys), 0, 2 + 3 * _HORIZONS))  # the peak before it, the present, and its inputs

    def restore(self, state: Mapping[str, Array]) -> None:
        """A bound that the state does not know starts afresh."""
        self._time, self._count = state["_time"].copy(), int(state["_count"])
        self._sums[:] = self._fit[:] = self._stretch[:] = 0
        self._open = np.full((len(self._keys), *state["_open"].shape[1:]), np.nan)
        here, there = np.nonzero(self._keys[:, None] == state["_keys"])
        for name in self._BY_BOUND:
            getattr(self, name)[here] = state[name][there]

    def observe(self, time: Array, since_last: Array, present: Array, paths: Array, sigmas: Array) -> Peaks:
        """Each excursion's measured peak since the forecast before, and its value now: (bounds, forecasts).

        Then its forecast path and that path's rough σ: (bounds, forecasts, steps).
        """
        base, raised = (np.maximum(up_to_horizons(path), present[..., None]) for path in (paths, paths + sigmas))
        scale = np.sqrt(up_to_horizons(np.square(sigmas), np.add) / _ENDS) + 1e-9
        rows = np.dstack([since_last, present, base, scale, (raised - base) / scale])
        made = []
        for start, end in pairwise([0, *range(ROUND - self._count, len(time), ROUND), len(time)]):
            self._time = np.concatenate([self._time, time[start:end]])
            self._open = np.concatenate([self._open, rows[:, start:end]], axis=1)
            made.append(self._peaks(rows[:, start:end]))
            self._count = (self._count + end - start) % ROUND
            if not self._count:
                self._learn()
        return Peaks(*np.concatenate(made, axis=2))

    def _fitted(self, headroom: Array) -> tuple[Array, Array]:
        """The peak's excess over the path's, and its spread, both in the path's σ."""
        (excess, log_spread), (more_excess, more_spread) = (PRIOR.T + self._fit).transpose(2, 3, 0, 1)[..., None, :]
        return excess + more_excess * headroom, np.exp((log_spread + more_spread * headroom).clip(-2, 2))

    def _band(self) -> Array:
        """From the mean to each end, in spreads: (2, bounds, 1, horizons)."""
        return (np.abs(GUMBEL_BAND) * np.exp(self._stretch)).transpose(2, 0, 1)[:, :, None]

    def _peaks(self, rows: Array) -> Array:
        base, scale, headroom = _inputs(rows)
        excess, spread = self._fitted(headroom)
        return np.concatenate([[base + scale * excess], scale * spread * self._band()])

    def _learn(self) -> None:
        time, rows = self._time, self._open
        count = np.searchsorted(time, time[-1] - USE_HORIZONS_S[-1] + 1e-6)
        self._time, self._open = time[count:], rows[:, count:]
        if not count:
            return
        base, scale, headroom = _inputs(rows[:, :count])
        truth = (_peaks_after(time, rows[..., 0], rows[:, :count, 1]) - base) / scale
        known = np.isfinite(truth + headroom)
        truth, headroom = np.where(known, truth, 0).clip(-20, 20), np.where(known, headroom, 0)
        excess, spread = self._fitted(headroom)
        errors, (below, above) = (truth - excess) / spread, self._band()

        # One Newton step takes the log spread to where the mean absolute error is a Gaussian's.
        log_spread = np.log(spread) + np.minimum(np.abs(errors) / np.sqrt(2 / np.pi), 6) - 1
        inputs = np.stack([known, headroom], axis=-1)
        terms = np.concatenate([inputs, np.stack([truth, log_spread], axis=-1) - inputs @ PRIOR.T], axis=-1)
        self._sums = np.exp(-count / MEMORY) * self._sums + inputs.transpose(0, 2, 3, 1) @ terms.swapaxes(1, 2)
        self._fit = np.linalg.solve(self._sums[..., :2] + PRIOR_WEIGHT * np.eye(2), self._sums[..., 2:])
        surplus = (np.stack([errors < -below, errors > above], axis=-1) - MISS_RATE) * known[..., None]
        self._stretch = (self._stretch + BAND_GAIN * surplus.sum(axis=1)).clip(-0.5, 1)


def _inputs(rows: Array) -> Array:
    """Of open forecasts: the path's peak, its σ and the headroom, each (bounds, forecasts, horizons)."""
    return rows[..., 2:].reshape(*rows.shape[:2], 3, _HORIZONS).transpose(2, 0, 1, 3)


def _peaks_after(time: Array, since_last: Array, present: Array) -> Array:
    """What followed the first few forecasts, those of `present`: (bounds, those, horizons). NaN across a pause."""
    first = np.arange(present.shape[1])[:, None]
    last = np.searchsorted(time, time[first] + np.array(USE_HORIZONS_S) + 0.5).clip(max=len(time)) - 1
    pauses = np.cumsum(np.diff(time, append=time[-1]) > LONGEST_PAUSE_S)
    following = since_last[:, (first + np.arange((last - first).max() + 1)).clip(max=len(time) - 1)]
    following[..., 0] = present
    peaks = np.maximum.accumulate(following, axis=-1)[:, first, last - first]
    return np.where(pauses[last] == np.r_[0, pauses][first], peaks, np.nan)
