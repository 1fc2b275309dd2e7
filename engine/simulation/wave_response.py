"""A hull's response to a regular wave, in closed form.

The wave is exp(i(ωt + k(x cos β + y sin β))) in the vessel's axes, so it comes from the bearing β. Its pressure is
averaged over a box's length, beam and draft. Surge, sway and yaw follow the water so averaged; heave, roll and pitch
are damped oscillators that it drives.
"""

import numpy as np

from engine.samples import Array
from engine.simulation.sea import wavenumber
from engine.simulation.vessels import Vessel

BOX_LENGTH = 0.8  # of the length between perpendiculars
DECAY_ALONG_HULL = 0.6  # a short head wave's amplitude falls by exp(this) from the bow to amidships
PRESSURE_DEPTH = 0.7  # of the draft
HEAVE_DAMPING = 0.25  # share of critical
PITCH_DAMPING = 0.25
ROLL_EXCITATION = 0.9  # share of the wave's slope that acts
LEE_LOSS = 0.6  # share of a short beam wave's amplitude that the other hull keeps off


def reflection(vessel: Vessel, frequency_hz: Array) -> Array:
    """The share of a wave's amplitude that the hull throws back: none of a long wave, all of a short one."""
    return np.sqrt(1 - np.exp(-((wavenumber(frequency_hz) * np.sqrt(vessel.beam_m * vessel.draft_m)) ** 2)))


def shelter(neighbour: Vessel, side: float, frequency_hz: Array, bearing_rad: Array) -> Array:
    """The share of a wave's amplitude that gets past a hull to port (+1) or starboard (−1): (bearings, frequencies)."""
    behind = np.maximum(side * np.sin(bearing_rad), 0)[:, None]
    return 1 - LEE_LOSS * behind * reflection(neighbour, frequency_hz)


def response_per_metre(vessel: Vessel, frequency_hz: Array, bearing_rad: Array) -> Array:
    """Complex motion per metre of wave at the centre of gravity, in metres and radians: (bearings, frequencies, 6)."""
    k = wavenumber(frequency_hz)
    ahead, abeam = np.cos(bearing_rad)[:, None], np.sin(bearing_rad)[:, None]

    # An imaginary part of the wavenumber weakens the wave as it runs along the hull.
    half_length = BOX_LENGTH * vessel.length_m / 2
    k_along = ahead * (k - 1j * DECAY_ALONG_HULL * reflection(vessel, frequency_hz) ** 2 / half_length)
    level_along, tilt_along = _averages(k_along, half_length)
    level_across, tilt_across = _averages(k * abeam, vessel.beam_m / 2)

    at_bottom = np.exp(-k * PRESSURE_DEPTH * vessel.draft_m)
    over_side = -np.expm1(-k * vessel.draft_m) / (k * vessel.draft_m)
    heave = _oscillator(frequency_hz, vessel.heave_period_s, HEAVE_DAMPING)
    roll = ROLL_EXCITATION * _oscillator(frequency_hz, vessel.roll_period_s, vessel.roll_damping)
    pitch = _oscillator(frequency_hz, vessel.pitch_period_s, PITCH_DAMPING)
    return np.stack(
        [
            1j * ahead * over_side * level_along * level_across,
            1j * abeam * over_side * level_along * level_across,
            heave * at_bottom * level_along * level_across,
            roll * at_bottom * level_along * tilt_across,
            -pitch * at_bottom * tilt_along * level_across,  # positive pitch is bow down
            1j * abeam * over_side * tilt_along * level_across,
        ],
        axis=-1,
    )


def _averages(k: Array, half_span_m: float) -> tuple[Array, Array]:
    """The level and slope of the straight line that best fits exp(ikx) over ± `half_span_m`."""
    phase = k * half_span_m
    phase = np.where(np.abs(phase) < 1e-4, 1e-4, phase)
    level = np.sin(phase) / phase
    return level, 3j * k * (level - np.cos(phase)) / phase**2


def _oscillator(frequency_hz: Array, period_s: float, damping: float) -> Array:
    tuning = frequency_hz * period_s
    return 1 / (1 - tuning**2 + 2j * damping * tuning)
