"""A steady closing of the gap that the forecaster has never seen, and so takes for a swing that will come back.

Straight lines are fitted to the last seconds of the gap. One counts only when it falls far faster than such lines have
lately risen: in any ordinary sea the gap opens as much as it closes.
"""

from dataclasses import dataclass

import numpy as np

from engine.forecast.protocol import AHEAD_S, STEP_S
from engine.forecast.recent import window_means
from engine.forecast.track import Track
from engine.samples import Array
from engine.state import Stateful

BLOCKS = np.array([4, 8, 16, 32, 96])  # of 1.6 s, in each line
REACH = 3.0  # a line is carried on for at most this many times its own length
MEMORY = 600  # forecasts, over which the usual slope is taken
YOUTH = 150  # forecasts; so few may hold no opening at all, and closing counts as usual too
UNUSUAL, UNHEARD_OF = 6.5, 8.5  # slopes over the usual one: a line begins to count, and counts in full
LEAST_USUAL_MPS = 1e-4
SLOPE_DOUBT = 0.3  # one σ, as a share of the slope
TROUGH, TROUGH_DOUBT = 1.4, 0.5  # how far under a line the waves take the gap, and one σ of that; in its scatters

_EDGES_S = STEP_S * np.arange(max(BLOCKS) + 1)
_CARRIED_S = np.minimum(AHEAD_S, REACH * STEP_S * BLOCKS[:, None])  # (lines, steps)
_DESIGN = np.c_[np.ones(max(BLOCKS)), _EDGES_S[1:] - STEP_S / 2]  # level now, and closing speed
_INSIDE = np.arange(max(BLOCKS)) < BLOCKS[:, None]  # (lines, blocks)
_FIT = np.linalg.pinv(_DESIGN * _INSIDE[..., None])  # (lines, 2, blocks)


@dataclass(frozen=True)
class Drift:
    """The steepest line that counts, at each forecast's origin."""

    weight: Array  # (forecasts,) 0 in an ordinary sea, up to 1
    closing_mps: Array  # (forecasts,)
    gap_m: Array  # (forecasts, steps) in the waves' troughs
    sigma_m: Array  # (forecasts, steps)


class DriftWatch(Stateful):
    STATE = ("_track", "_speeds")

    def __init__(self) -> None:
        self._track = Track(1)
        self._speeds = np.empty((0, len(BLOCKS)))

    def add(self, time: Array, gap: Array) -> None:
        if len(self._track.time):
            self._track.forget_before(self._track.time[-1] - _EDGES_S[-1] - 10)
        known = np.isfinite(gap)
        if known.any():
            self._track.extend(time[known], gap[known, None])

    def at(self, origins: Array) -> Drift:
        """For forecasts made at the samples that were last added."""
        past = self._track.block_means(origins, _EDGES_S, np.array([0]))[..., 0]
        lines = np.einsum("lpb,fb->flp", _FIT, past)
        speeds = lines[..., 1]
        weights = np.clip((speeds / self._usual(speeds) - UNUSUAL) / (UNHEARD_OF - UNUSUAL), 0, 1)
        each, which = np.arange(len(origins)), (weights * speeds).argmax(axis=1)
        level, closing = lines[each, which].T
        misfit = (past - level[:, None] - closing[:, None] * _DESIGN[:, 1]) * _INSIDE[which]
        scatter = np.sqrt(np.square(misfit).sum(axis=1) / (BLOCKS[which] - 2))
        fall = closing[:, None] * _CARRIED_S[which]
        troughs_m = (level - TROUGH * scatter)[:, None] - fall
        sigma_m = np.hypot(TROUGH_DOUBT * scatter[:, None], SLOPE_DOUBT * fall)
        return Drift(weights[each, which], closing, troughs_m, sigma_m)

    def _usual(self, speeds: Array) -> Array:
        young = len(self._speeds) + np.arange(len(speeds))[:, None] < YOUTH
        known = np.concatenate([self._speeds, np.where(young, np.abs(speeds), -2 * np.minimum(speeds, 0))])
        self._speeds = known[-MEMORY:]
        end = np.arange(len(known) - len(speeds), len(known)) + 1
        return np.maximum(window_means(known, np.maximum(end - MEMORY, 0), end), LEAST_USUAL_MPS)
