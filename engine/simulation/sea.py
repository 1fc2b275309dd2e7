"""A random JONSWAP sea in deep water, as independent wave trains from a fan of directions."""

import numpy as np

from engine.samples import Array
from engine.simulation.conditions import Condition
from engine.simulation.signals import KERNEL_HZ, colour, unit_gain, white_noise
from engine.simulation.vessels import GRAVITY

LOWEST_HZ, HIGHEST_HZ = 0.02, 0.4
TRAINS = 9
PROBE_DISTANCE_M = 700.0


def wavenumber(frequency_hz: Array) -> Array:
    """In rad/m."""
    return (2 * np.pi * frequency_hz) ** 2 / GRAVITY


def jonswap(frequency_hz: Array, tp_s: float, gamma: float) -> Array:
    """The spectrum's shape, not scaled, fading out over the last 0.05 Hz below `HIGHEST_HZ`."""
    ratio = np.maximum(frequency_hz * tp_s, 0.2)
    width = np.where(ratio < 1, 0.07, 0.09)
    peak = gamma ** np.exp(-0.5 * ((ratio - 1) / width) ** 2)
    fade = np.sin(np.pi / 2 * np.clip((HIGHEST_HZ - frequency_hz) / 0.05, 0, 1)) ** 4
    return ratio**-5 * np.exp(-1.25 * ratio**-4) * peak * fade


class Sea:
    """The waves at the origin, which is the FLNG's centre of gravity at rest."""

    def __init__(self, condition: Condition, rng: np.random.Generator, hs_factor: Array) -> None:
        """`hs_factor` is (steps,), and sets the sea's length."""
        fan = np.linspace(-2.4, 2.4, TRAINS) if condition.spreading_deg else np.zeros(1)
        shares = np.exp(-0.5 * fan**2) / np.exp(-0.5 * fan**2).sum()
        self.fan_rad = np.radians(condition.spreading_deg) * fan  # (trains,) from the mean direction
        self.gain = condition.hs_m / 4 * unit_gain(lambda hz: jonswap(hz, condition.tp_s, condition.gamma))

        noise = white_noise(rng, len(hs_factor), len(fan))
        margin = (len(noise) - len(hs_factor)) // 2
        self._noise = noise * np.sqrt(shares) * np.pad(hs_factor, margin, mode="edge")[:, None]
        self.trains_m = colour(self._noise, self.gain)  # (steps, trains)

    def up_wave(self, distance_m: float) -> Array:
        """The elevation this far towards where the waves come from: (steps,)."""
        along_trains = distance_m * np.cos(self.fan_rad)
        return np.sum(
            [
                colour(self._noise[:, [train]], self.gain * np.exp(1j * wavenumber(KERNEL_HZ) * along))[:, 0]
                for train, along in enumerate(along_trains)
            ],
            axis=0,
        )
