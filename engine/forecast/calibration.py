"""Scale bands by adaptive conformal inference, from forecasts whose time has come."""

import numpy as np

from engine.forecast.protocol import AHEAD_S, BAND_SIGMAS, STEPS
from engine.forecast.recent import RecentMean
from engine.samples import Array
from engine.state import Stateful

MISS_RATE = 0.046  # aimed at; a little under 5%, as the scale trails a rising sea
GAIN = 0.006  # change of the log scale for each miss
MEMORY = 600  # forecasts
SKILL_MEMORY = 1200
LEAST_HALF_WIDTH = 1e-3  # a constant channel's band, in its own unit


class Calibrator(Stateful):
    """A half-width is the model's own `shape`, times the recent error in units of that shape, times a conformal factor.

    Arrays are (forecasts, steps, channels); `due` (forecasts, steps) marks what has newly come true.
    """

    STATE = ("_relative_square", "_log_factor", "_moments")

    def __init__(self, channels: int) -> None:
        self._relative_square = RecentMean((channels,), MEMORY, youth=0.5)
        self._log_factor = np.full((STEPS, channels), np.log(BAND_SIGMAS))
        self._moments = RecentMean((channels, 3), SKILL_MEMORY, youth=0.5)  # squared error, truth, its square

    @property
    def scored(self) -> float:
        """How many forecasts have come true to their very end."""
        return float(self._relative_square.seen[-1, 0])

    @property
    def spread(self) -> Array:
        """Recent RMS error, (steps, channels)."""
        return np.sqrt(self._moments.value[..., 0])

    @property
    def skill(self) -> Array:
        square_error, mean, square = np.moveaxis(self._moments.value, -1, 0)
        return np.clip(1 - square_error / np.maximum(square - mean**2, 1e-9), -1, 1)

    def half_widths(self, shape: Array) -> Array:
        # Errors overlap, so the first few say little about the next, the more so far ahead.
        inexperience = np.sqrt(1 + (20 + 2 * AHEAD_S[:, None]) / np.maximum(self._relative_square.seen, 1))
        scale = np.exp(self._log_factor) * np.sqrt(self._relative_square.value) * inexperience
        return np.maximum(shape * scale, LEAST_HALF_WIDTH)

    def learn(self, errors: Array, truth: Array, shape: Array, half_widths: Array, due: Array) -> None:
        self._moments.add(np.stack([errors**2, truth, truth**2], axis=-1), due)
        self._relative_square.add(np.square(errors / shape), due)
        judged = due[..., None] & (half_widths > LEAST_HALF_WIDTH)  # not before a band was given, nor a constant's
        surprise = (((np.abs(errors) > half_widths) - MISS_RATE) * judged).sum(axis=0)
        self._log_factor = np.clip(self._log_factor + GAIN * surprise, np.log(1.5), np.log(5.0))
