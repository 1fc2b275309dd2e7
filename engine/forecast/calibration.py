"""Scale bands by adaptive conformal inference, from forecasts whose time has come."""

from collections.abc import Mapping

import numpy as np

from engine.forecast.protocol import AHEAD_S, BAND_SIGMAS, STEPS
from engine.forecast.recent import RecentMean, due_total
from engine.samples import Array
from engine.state import Stateful

MISS_RATE = 0.044  # aimed at; a little under 5%, as misses come in runs
SLOW_GAIN, QUICK_GAIN = 0.001, 0.01  # change of the log factor for each miss: for good, and for a while
MEMORY, QUICK_MEMORY, WEATHER_MEMORY, SKILL_MEMORY = 800, 500, 80, 1200  # forecasts
WEATHER_STEPS = slice(2, 10)  # these come true soon, so they are the first to tell of a changing sea
LEAST_HALF_WIDTH = 1e-3  # a constant channel's band, in its own unit


class Calibrator(Stateful):
    """A half-width is the product of four things: the model's own `shape`; the usual error in units of that shape;
    how the last minutes' errors compare with the usual; and a conformal factor that grows with each miss.

    Arrays are (forecasts, steps, channels); `due` (forecasts, steps) marks what has newly come true.
    """

    STATE = ("_relative_square", "_weather", "_log_factor", "_surplus", "_moments")

    def __init__(self, channels: int) -> None:
        self._relative_square = RecentMean((channels,), MEMORY, youth=0.3)
        self._weather = np.ones(channels)  # recent squared error over the usual
        self._log_factor = np.full((STEPS, channels), np.log(BAND_SIGMAS))
        self._surplus = np.zeros((STEPS, channels))  # recent misses beyond those aimed at
        self._moments = RecentMean((channels, 3), SKILL_MEMORY, youth=0.5)  # squared error, truth, its square
        self._sum_up()

    def restore(self, state: Mapping[str, Array]) -> None:
        super().restore(state)
        self._sum_up()

    @property
    def scored(self) -> float:
        """How many forecasts have come true to their very end."""
        return float(self._relative_square.seen[-1, 0])

    def half_widths(self, shape: Array) -> Array:
        return np.maximum(shape * self._scale, LEAST_HALF_WIDTH)

    def _sum_up(self) -> None:
        """What holds until the next lesson, each (steps, channels)."""
        square_error, mean, square = np.moveaxis(self._moments.value, -1, 0)
        self.spread = np.sqrt(square_error)  # recent RMS error
        self.skill = np.clip(1 - square_error / np.maximum(square - mean**2, 1e-9), -1, 1).astype("f2")
        # Errors overlap, so the first few say little about the next, the more so far ahead.
        inexperience = np.sqrt(1 + (20 + 2 * AHEAD_S[:, None]) / np.maximum(self._relative_square.seen, 1))
        weather = self._weather**0.4 * self._weather.mean() ** 0.5  # all channels feel the same sea
        factor = np.exp(self._log_factor + QUICK_GAIN * self._surplus.clip(0, 100))
        self._scale: Array = factor * np.sqrt(self._relative_square.value * weather) * inexperience

    def learn(self, errors: Array, truth: Array, shape: Array, half_widths: Array, due: Array) -> None:
        totals = [due_total(values, due) for values in (errors**2, truth, truth**2)]
        self._moments.add_total(np.stack(totals, axis=-1), due.sum(axis=0))
        squares, usual = np.square(errors / shape), self._relative_square.value
        judged = due[..., None] & (half_widths > LEAST_HALF_WIDTH)  # not before a band was given, nor a constant's
        telling = judged[:, WEATHER_STEPS]
        ratios = np.minimum(squares[:, WEATHER_STEPS] / np.maximum(usual[WEATHER_STEPS], 1e-12), 16) * telling
        count = telling.sum(axis=(0, 1))
        share = -np.expm1(-count / (telling.shape[1] * WEATHER_MEMORY))
        self._weather = self._weather + share * (ratios.sum(axis=(0, 1)) / np.maximum(count, 1) - self._weather)
        self._relative_square.add(squares, due)

        surplus = (((np.abs(errors) > half_widths) - MISS_RATE) * judged).sum(axis=0)
        surplus *= np.minimum(1, 16 / AHEAD_S[:, None]) ** 0.2  # far ahead, one surprise makes a long run of misses
        self._log_factor = np.clip(self._log_factor + SLOW_GAIN * surplus, np.log(1.5), np.log(5.0))
        self._surplus = np.exp(-due.sum(axis=0)[:, None] / QUICK_MEMORY) * self._surplus + surplus
        self._sum_up()
