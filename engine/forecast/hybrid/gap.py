"""The gap and its least value ahead, from the corners' forecast; blended with the gap's usual size."""

import numpy as np

from engine.forecast.hybrid.blend import Blend, trusted_at_first
from engine.forecast.recent import RecentMean, RunningLevel
from engine.samples import Array
from engine.state import Arrays, Stateful

BIAS_MEMORY = 1500  # forecasts


class GapForecast(Stateful):
    """Paths are (forecasts, steps, 2): the gap, and its least value up to each step."""

    STATE = ("_usual", "_dip", "_blend")

    def __init__(self) -> None:
        self._usual = RunningLevel(1)
        # The least of an uncertain path lies below the least of its mean: by this much, for each expert.
        self._dip = RecentMean((2,), BIAS_MEMORY, youth=0.5)
        trusted = np.repeat(trusted_at_first(32.0), 2, axis=1)
        self._blend = Blend(np.stack([trusted, 1 - trusted], axis=-1))

    def predict(self, from_corners: Array, past: Array) -> tuple[Array, Arrays]:
        """`past` holds the gap's block means, (forecasts, blocks, 1)."""
        experts = np.empty((*from_corners.shape, 2))
        experts[..., 0], experts[..., 1] = from_corners, self._usual.value(past)
        plain_least = experts[:, :, 1].copy()
        experts[:, :, 1] += self._dip.value
        return self._blend.mix(experts), {"gap_experts": experts, "plain_least": plain_least}

    def learn(self, made: Arrays, truth: Array, due: Array) -> None:
        self._blend.learn(made["gap_experts"], truth, due)
        self._dip.add(truth[..., 1:] - made["plain_least"], due)
        self._usual.add(truth[due[:, 0], 0, :1])
