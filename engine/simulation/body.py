"""One hull drifting in the plane, and the weather's loads on it.

Vectors are complex numbers, x + iy, in fixed axes unless named otherwise. Forces are in kN, and moments in kN·m about
the centre of gravity. Everything is a Python scalar: this runs once a step, where numpy would be slower.
"""

import cmath
from dataclasses import dataclass

from engine.simulation.vessels import AIR_DENSITY, GRAVITY, WATER_DENSITY, Vessel
from engine.simulation.wave_action import DRIFT_STATIONS

Load = tuple[complex, float]  # force and moment


def moment_of(force: complex, arm: complex) -> float:
    return (arm.conjugate() * force).imag


@dataclass(frozen=True)
class Drag:
    """Coefficients of the load from a steady flow."""

    along: float  # on the frontal area
    lift: float  # across, on the side area, by the product of the flow's two components
    across: float  # on the side area, by the square of the cross flow
    lift_lever: float  # how far up-stream of amidships the lift acts, as a share of the length


WIND = Drag(along=0.9, lift=0.5, across=0.9, lift_lever=0.15)
CURRENT = Drag(along=0.25, lift=0.3, across=0.6, lift_lever=0.48)
DRIFT_ALONG = 1.0  # shares of the force on a wall as wide as the beam, or as long as the hull
DRIFT_ACROSS = 0.6
DRIFT_UP_WAVE = 0.5  # how much more of a glancing wave's side force the up-wave station takes
SURGE_DECAY_S = 1500.0  # in still water, a speed falls by a factor e in this time
SWAY_DECAY_S = 1200.0
YAW_DECAY_S = 1200.0
LEE_FLOW = 0.5  # share of the side load that is left behind the other hull


class Body:
    def __init__(self, vessel: Vessel, sheltered_side: float = 0.0) -> None:
        """`sheltered_side` is +1 with another hull to port, −1 to starboard."""
        self.vessel = vessel
        self.place = self.velocity = 0j
        self.heading_rad = self.turn_radps = 0.0
        self.bow = 1 + 0j  # the unit vector ahead
        self._sheltered_side = sheltered_side
        self._masses = vessel.surge_mass_t, vessel.sway_mass_t, vessel.yaw_inertia_tm2
        self._station_m = float(DRIFT_STATIONS[0]) * vessel.length_m
        self._in_air = AIR_DENSITY / 2 * vessel.front_windage_m2, AIR_DENSITY / 2 * vessel.side_windage_m2
        per_metre = WATER_DENSITY / 2 * vessel.draft_m
        self._in_water = per_metre * vessel.beam_m, per_metre * vessel.length_m

    def put(self, place: complex, heading_rad: float) -> None:
        self.place, self.heading_rad, self.bow = place, heading_rad, cmath.rect(1, heading_rad)

    def weather_load(self, wind: complex, current: complex, drift_fore: complex, drift_aft: complex) -> Load:
        """From the flows' velocities and `WaveAction.drift`, with the water's damping."""
        into_hull = self.bow.conjugate()
        air_force, air_moment = self._flow_load((wind - self.velocity) * into_hull, WIND, *self._in_air)
        water_force, water_moment = self._flow_load((current - self.velocity) * into_hull, CURRENT, *self._in_water)
        wave_force, wave_moment = self._drift_load(drift_fore * into_hull, drift_aft * into_hull)

        surge_mass, sway_mass, inertia = self._masses
        speed = self.velocity * into_hull
        damping = complex(surge_mass * speed.real / SURGE_DECAY_S, sway_mass * speed.imag / SWAY_DECAY_S)
        cross_flow = self._in_water[1] * CURRENT.across * self.vessel.length_m**3 / 32 * abs(self.turn_radps)
        turn_damping = (inertia / YAW_DECAY_S + cross_flow) * self.turn_radps
        force = air_force + water_force + wave_force - damping
        return force * self.bow, air_moment + water_moment + wave_moment - turn_damping

    def advance(self, force: complex, moment: float, step_s: float) -> None:
        """Semi-implicit Euler, which adds no energy to an oscillation."""
        surge_mass, sway_mass, inertia = self._masses
        in_hull = force * self.bow.conjugate()
        self.velocity += complex(in_hull.real / surge_mass, in_hull.imag / sway_mass) * self.bow * step_s
        self.turn_radps += moment / inertia * step_s
        self.put(self.place + self.velocity * step_s, self.heading_rad + self.turn_radps * step_s)

    def _flow_load(self, flow: complex, drag: Drag, front: float, side: float) -> Load:
        """In the hull's axes. `front` and `side` are areas times half the fluid's density."""
        along, across = flow.real, flow.imag
        if across * self._sheltered_side < 0:
            side *= LEE_FLOW
        lift = side * drag.lift * across
        force = complex(
            front * drag.along * abs(flow) * along, lift * abs(along) + side * drag.across * abs(across) * across
        )
        return force, -lift * along * drag.lift_lever * self.vessel.length_m

    def _drift_load(self, fore: complex, aft: complex) -> Load:
        """In the hull's axes. Each station carries half the hull."""
        both = fore + aft
        if not both:
            return 0j, 0.0
        pressure = -WATER_DENSITY * GRAVITY / 4
        up_wave = DRIFT_UP_WAVE * both.real / abs(both)
        across = pressure * DRIFT_ACROSS * self.vessel.length_m
        on_fore, on_aft = across * fore.imag * (1 + up_wave), across * aft.imag * (1 - up_wave)
        force = complex(pressure * DRIFT_ALONG * self.vessel.beam_m * both.real, on_fore + on_aft)
        return force, (on_fore - on_aft) * self._station_m
