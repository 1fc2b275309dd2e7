"""Step the vessels through the weather, and add their wave-frequency motion to their slow drift."""

import cmath

import numpy as np

from engine.samples import Array
from engine.simulation.body import Body, moment_of
from engine.simulation.mishaps import Mishap
from engine.simulation.restraints import TURRET_AHEAD_M, Coupling, turret_load, turret_offset
from engine.simulation.signals import STEP_S
from engine.simulation.vessels import BALLASTED_CARRIER, Vessel
from engine.simulation.wave_action import BEFORE, HOP, SEGMENT, WaveAction, segment_spectra
from engine.simulation.weather import Weather
from engine.site import Site

# A run has no poses in its first and last steps: the hulls need waves before and after them.
BLANK_START, BLANK_END = BEFORE, SEGMENT - BEFORE


class Fleet:
    """The FLNG, and the carrier if a site is given."""

    def __init__(self, flng: Vessel, weather: Weather, site: Site | None, mishap: Mishap | None = None) -> None:
        self._weather = weather
        if site is None:
            self._coupling = None
            self._rests = [0j]
            self._bodies = [Body(flng)]
            self._waves = [WaveAction(flng, weather)]
        else:
            carrier = BALLASTED_CARRIER
            self._coupling = Coupling(site, carrier, mishap)
            self._rests = [0j, self._coupling.rest]
            self._bodies = [Body(flng), Body(carrier, -site.side)]  # the lower, shallower carrier keeps no flow off
            self._waves = [
                WaveAction(flng, weather, carrier, site.side),
                WaveAction(carrier, weather, flng, -site.side),
            ]

    def run(self) -> Array:
        """Each vessel's pose in metres and degrees, with yaw not wrapped: (steps, 6 × vessels)."""
        steps = len(self._weather.wave_from_rad)
        tracks = np.zeros((steps, len(self._bodies), 2), complex)  # place and heading
        self._start_in_balance()
        for step in range(BLANK_START, steps - BLANK_END + 1, HOP):
            self._look_ahead(step)
            tracks[step : step + HOP] = self._drift(slice(step, step + HOP))

        poses = []
        for track, waves, rest in zip(tracks.transpose(1, 0, 2), self._waves, self._rests, strict=True):
            heading, motion = track[:, 1].real, waves.motion
            offset = track[:, 0] - rest + (motion[:, 0] + 1j * motion[:, 1]) * np.exp(1j * heading)
            poses += [offset.real, offset.imag, motion[:, 2], *np.degrees([*motion.T[3:5], heading + motion[:, 5]])]
        return np.column_stack(poses)

    def _look_ahead(self, step: int) -> None:
        spectra = segment_spectra(self._weather, step)
        # Both hulls are carried forward with the FLNG's swing: the carrier's own speed is mostly a passing bounce.
        flng, ahead_s = self._bodies[0], HOP * STEP_S
        turn = flng.turn_radps * ahead_s
        for body, waves in zip(self._bodies, self._waves, strict=True):
            place = flng.place + flng.velocity * ahead_s + (body.place - flng.place) * cmath.rect(1, turn)
            waves.add_window(step, spectra, place, body.heading_rad + turn)

    def _drift(self, hop: slice) -> list[list[tuple[complex, float]]]:
        """Each vessel's place and heading at the start of each step."""
        bodies, coupling = self._bodies, self._coupling
        winds, currents = self._weather.wind_mps[hop].tolist(), self._weather.current_mps[hop].tolist()
        drifts = zip(*(waves.drift[hop].tolist() for waves in self._waves), strict=True)
        motions = zip(*(waves.motion[hop].tolist() for waves in self._waves), strict=True)
        substeps = coupling.substeps if coupling else 1
        times, track = self._weather.time_s[hop].tolist(), []
        for time_s, wind, current, drift, motion in zip(times, winds, currents, drifts, motions, strict=True):
            track.append([(body.place, body.heading_rad) for body in bodies])
            free = [body.weather_load(wind, current, *stations) for body, stations in zip(bodies, drift, strict=True)]
            force, moment = turret_load(bodies[0])
            free[0] = free[0][0] + force, free[0][1] + moment
            for _ in range(substeps):
                held = coupling.loads(bodies[0], bodies[1], motion[0], motion[1], time_s) if coupling else ((0j, 0.0),)
                for body, (force, moment), (pull, twist) in zip(bodies, free, held, strict=True):
                    body.advance(force + pull, moment + twist, STEP_S / substeps)
        return track

    def _start_in_balance(self) -> None:
        """Swing the vessels, as one, to where the mean weather holds them."""
        drifts = [waves.mean_drift() for waves in self._waves]
        heading = 0.0
        _, opening_moment = self._mean_load(drifts, heading)
        for _ in range(720):
            force, moment = self._mean_load(drifts, heading)
            if moment * opening_moment <= 0:
                break
            heading += float(np.radians(0.5) * np.sign(opening_moment))
        for body in self._bodies:
            body.put(body.place + turret_offset(force), body.heading_rad)

    def _mean_load(self, drifts: list[complex], heading_rad: float) -> tuple[complex, float]:
        """Put the vessels at this heading about the turret; the force on them all, and its moment about the turret."""
        weather = self._weather
        total_force, total_moment = 0j, 0.0
        for body, rest, drift in zip(self._bodies, self._rests, drifts, strict=True):
            arm = (rest - TURRET_AHEAD_M) * cmath.rect(1, heading_rad)
            body.put(TURRET_AHEAD_M + arm, heading_rad)
            force, moment = body.weather_load(weather.mean_wind_mps, weather.mean_current_mps, drift, drift)
            total_force += force
            total_moment += moment + moment_of(force, arm)
        return total_force, total_moment
