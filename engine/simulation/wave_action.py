"""What the sea does to one vessel as it drifts and turns: wave-frequency motion, and the drift that drives it.

The response depends on the vessel's place and heading, which depend on the response. So it is worked out a short
window ahead, for the pose expected in the middle of that window, and successive windows are cross-faded.
"""

import numpy as np

from engine.samples import Array
from engine.simulation.sea import HIGHEST_HZ, LOWEST_HZ, wavenumber
from engine.simulation.signals import KERNEL_HZ, STEP_S
from engine.simulation.vessels import Vessel
from engine.simulation.wave_response import reflection, response_per_metre, shelter
from engine.simulation.weather import Weather

# In steps. A window of two hops is cut from a segment long enough for the hull's memory of earlier waves.
HOP = 32
SEGMENT = 512
BEFORE = 288  # from a segment's start to its window's
DRIFT_STATIONS = np.array([0.25, -0.25])  # fore and aft, as shares of the length

_ALL_HZ = np.fft.rfftfreq(SEGMENT, STEP_S)
_BAND = slice(*np.searchsorted(_ALL_HZ, [LOWEST_HZ, HIGHEST_HZ]))
_HZ = _ALL_HZ[_BAND]
_WAVENUMBER = wavenumber(_HZ)
_FROM_EDGE = np.minimum(np.arange(SEGMENT), SEGMENT - np.arange(SEGMENT))
_TAPER = np.sin(np.pi / 2 * np.minimum(_FROM_EDGE / 48, 1)) ** 2
_FADE = np.sin(np.pi * np.arange(2 * HOP) / (2 * HOP)) ** 2


def segment_spectra(weather: Weather, step: int) -> Array:
    """Each train's complex amplitudes around the window that starts at `step`: (trains, frequencies)."""
    segment = weather.sea.trains_m[step - BEFORE : step - BEFORE + SEGMENT]
    return np.fft.rfft(segment.T * _TAPER)[:, _BAND]


class WaveAction:
    def __init__(self, vessel: Vessel, weather: Weather, neighbour: Vessel | None = None, side: float = 0.0) -> None:
        """`neighbour` shelters this vessel from port (`side` +1) or starboard (−1)."""
        self._vessel, self._weather = vessel, weather
        bearings = np.radians(np.arange(360))
        exposure = shelter(neighbour or vessel, side, _HZ, bearings)
        self._response = response_per_metre(vessel, _HZ, bearings) * exposure[..., None]  # by whole degree
        self._reflection = reflection(vessel, _HZ) * exposure

        steps = len(weather.wave_from_rad)
        self.motion = np.zeros((steps, 6))  # in the vessel's axes; metres and radians
        # At each station, the reflected waves' squared envelope in m², as a vector towards where they come from
        self.drift = np.zeros((steps, len(DRIFT_STATIONS)), complex)

    def mean_drift(self) -> complex:
        """What `drift` averages to in the opening weather, without shelter."""
        weather = self._weather
        reflected_variance = np.fft.irfft((weather.sea.gain * reflection(self._vessel, KERNEL_HZ)) ** 2)[0]
        return complex(2 * reflected_variance * np.exp(1j * weather.wave_from_rad[0]))

    def add_window(self, step: int, spectra: Array, place: complex, heading_rad: float) -> None:
        """Make `motion` and `drift` final for the hop that starts at `step`."""
        window = slice(step, step + 2 * HOP)
        directions = self._weather.wave_from_rad[step + HOP] + self._weather.fan_rad  # (trains,)
        bearings = directions - heading_rad
        degree = np.rint(np.degrees(bearings)).astype(int) % 360
        towards_waves = np.exp(1j * directions)
        waves = spectra * np.exp(1j * np.outer((place / towards_waves).real, _WAVENUMBER))

        motion = _analytic_window(np.einsum("tf,tfd->df", waves, self._response[degree])).real
        self.motion[window] += (_FADE * motion).T

        # Newman's approximation: each two waves push at their difference frequency, along their mean direction.
        stations = np.outer(DRIFT_STATIONS * self._vessel.length_m, np.cos(bearings))[..., None]
        reflected = _analytic_window(waves * self._reflection[degree] * np.exp(1j * stations * _WAVENUMBER))
        beats = (reflected * reflected.sum(axis=1, keepdims=True).conj()).real  # (stations, trains, steps)
        self.drift[window] += (_FADE * np.einsum("stn,t->sn", beats, towards_waves)).T


def _analytic_window(spectra: Array) -> Array:
    """The complex signals whose real parts have these spectra: (..., frequencies) → (..., 2 × HOP)."""
    padded = np.zeros((*spectra.shape[:-1], SEGMENT), complex)
    padded[..., _BAND] = 2 * spectra
    return np.fft.ifft(padded)[..., BEFORE : BEFORE + 2 * HOP]
