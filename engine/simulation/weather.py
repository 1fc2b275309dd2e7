"""Waves, gusty wind and a meandering current over a whole run, in fixed axes.

Vectors in the plane are complex numbers, x + iy.
"""

from dataclasses import dataclass

import numpy as np

from engine.samples import Array
from engine.simulation.conditions import Condition, Veer
from engine.simulation.sea import Sea
from engine.simulation.signals import colour, unit_gain, white_noise

# Standard deviations along and across the flow, as shares of its speed
GUSTS = (0.12, 0.10)
MEANDERS = (0.06, 0.12)
GUST_TIME_S = 60.0
MEANDER_TIME_S = 120.0


@dataclass(frozen=True)
class Weather:
    time_s: Array  # (steps,) on the record's clock
    sea: Sea
    wave_from_rad: Array  # (steps,) the mean direction, from x towards y
    fan_rad: Array  # (trains,) each train's direction from the mean
    wind_mps: Array  # (steps,) complex velocity
    current_mps: Array  # (steps,) complex velocity
    mean_wind_mps: complex  # before any veer
    mean_current_mps: complex


def make_weather(condition: Condition, veer: Veer | None, side: float, time_s: Array, seed: int) -> Weather:
    """`side` is +1 with the carrier to port; −1 mirrors the whole weather."""
    sea_rng, wind_rng, current_rng = (np.random.default_rng([seed, stream]) for stream in (1, 2, 3))
    veer = veer or Veer(start_s=0.0, over_s=1.0)
    progress = np.sin(np.pi / 2 * np.clip((time_s - veer.start_s) / veer.over_s, 0, 1)) ** 2
    turn_rad = side * np.radians(veer.turn_deg) * progress

    sea = Sea(condition, sea_rng, 1 + (veer.hs_factor - 1) * progress)
    wind = -condition.wind_mps * np.exp(1j * side * np.radians(condition.wind_from_deg))
    current = -condition.current_mps * np.exp(1j * side * np.radians(condition.current_from_deg))
    gusts = colour(white_noise(wind_rng, len(time_s), 2), unit_gain(_gust_spectrum)) * GUSTS
    meanders = colour(white_noise(current_rng, len(time_s), 2), unit_gain(_meander_spectrum)) * MEANDERS
    return Weather(
        time_s=time_s,
        sea=sea,
        wave_from_rad=side * np.radians(condition.wave_from_deg) + turn_rad,
        fan_rad=side * sea.fan_rad,
        wind_mps=wind * np.exp(1j * turn_rad) * (1 + gusts[:, 0] + 1j * side * gusts[:, 1]),
        current_mps=current * (1 + meanders[:, 0] + 1j * side * meanders[:, 1]),
        mean_wind_mps=complex(wind),
        mean_current_mps=complex(current),
    )


def _gust_spectrum(frequency_hz: Array) -> Array:
    """Von Kármán's, without the eddies that are too small to load a whole hull."""
    return (1 + 70.8 * (frequency_hz * GUST_TIME_S) ** 2) ** (-5 / 6) / (1 + (frequency_hz / 0.05) ** 2)


def _meander_spectrum(frequency_hz: Array) -> Array:
    return (1 + (2 * np.pi * frequency_hz * MEANDER_TIME_S) ** 2) ** -2
