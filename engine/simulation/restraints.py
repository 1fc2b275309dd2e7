"""What holds the vessels: the turret, and the fenders and hawsers between them. Units and axes are `body.py`'s."""

import math

import numpy as np

from engine.clearance.mooring import Mooring
from engine.errors import InputError
from engine.simulation.body import Body, Load, moment_of
from engine.simulation.mishaps import Mishap
from engine.simulation.signals import STEP_S
from engine.simulation.vessels import Vessel
from engine.site import Site

TURRET_AHEAD_M = 130.0  # of the FLNG's centre of gravity
TURRET_STIFFNESS_KN_PER_M = 55.0
TURRET_HARDENING_M = 120.0  # the offset at which the lines pull twice as hard as a linear spring

# The water between the hulls and the fenders' own losses: the carrier's relative speed falls by e in these times.
RELATIVE_SURGE_DECAY_S = 80.0
RELATIVE_SWAY_DECAY_S = 60.0
RELATIVE_YAW_DECAY_S = 60.0
MOST_SUBSTEPS = 20


def turret_load(flng: Body) -> Load:
    arm = TURRET_AHEAD_M * flng.bow
    offset = flng.place + arm - TURRET_AHEAD_M
    force = -TURRET_STIFFNESS_KN_PER_M * (1 + (abs(offset) / TURRET_HARDENING_M) ** 2) * offset
    return force, moment_of(force, arm)


def turret_offset(force: complex) -> complex:
    """How far a steady force moves the turret."""
    stretch = np.roots([TURRET_HARDENING_M**-2, 0, 1, -abs(force) / TURRET_STIFFNESS_KN_PER_M]).real.max()
    return complex(stretch * force / abs(force)) if force else 0j


class Coupling:
    def __init__(self, site: Site, carrier: Vessel, mishap: Mishap | None = None) -> None:
        self.rest = complex(*site.carrier_at_rest[:2])  # the carrier's place in the FLNG's axes
        self.substeps = _stable_substeps(site, carrier)
        self._mooring, self._mishap = Mooring(site), mishap
        self._surge_damping = carrier.surge_mass_t / RELATIVE_SURGE_DECAY_S
        self._sway_damping = carrier.sway_mass_t / RELATIVE_SWAY_DECAY_S
        self._yaw_damping = carrier.yaw_inertia_tm2 / RELATIVE_YAW_DECAY_S

    def loads(
        self, flng: Body, carrier: Body, flng_waves: list[float], carrier_waves: list[float], time_s: float = 0.0
    ) -> tuple[Load, Load]:
        """On the FLNG and on the carrier, whose wave-frequency motions (`WaveAction.motion`) the mooring feels too."""
        into_flng = flng.bow.conjugate()
        between = carrier.place - flng.place
        shaken = between + complex(*carrier_waves[:2]) * carrier.bow - complex(*flng_waves[:2]) * flng.bow
        offset = shaken * into_flng * complex(1, -flng_waves[5]) - self.rest
        yaw_deg = math.degrees(carrier.heading_rad + carrier_waves[5] - flng.heading_rad - flng_waves[5])
        pull, twist = self._mooring.load_on_carrier(np.array(offset.real), np.array(offset.imag), np.array(yaw_deg))
        if self._mishap is not None:
            more_pull, more_twist = self._mishap.load(time_s, (offset.real, offset.imag, yaw_deg))
            pull, twist = pull + more_pull, twist + more_twist

        speed = (carrier.velocity - flng.velocity - 1j * flng.turn_radps * between) * into_flng
        force = (complex(pull) - complex(self._surge_damping * speed.real, self._sway_damping * speed.imag)) * flng.bow
        moment = float(twist) - self._yaw_damping * (carrier.turn_radps - flng.turn_radps)
        return (-force, -moment - moment_of(force, between)), (force, moment)


def _stable_substeps(site: Site, carrier: Vessel) -> int:
    """Enough that the carrier's fastest bounce on this site's mooring turns by at most a radian in each."""
    fenders, hawsers = site.fenders, site.carrier.hawsers
    slopes = np.diff([0, *fenders.reaction_pct]) / np.diff([0, *fenders.compression_pct])
    fender_kn_per_m = slopes.max() * fenders.rated_reaction_kn / fenders.diameter_m
    springs = [(fender_kn_per_m, x - site.carrier.along_m) for x in fenders.x_m]
    springs += [(hawsers.stiffness_kn_per_m, line.carrier_x_m) for line in hawsers.lines]
    fastest_radps = math.sqrt(sum(k * (1 / carrier.surge_mass_t + x**2 / carrier.yaw_inertia_tm2) for k, x in springs))
    if fastest_radps * STEP_S > MOST_SUBSTEPS:
        raise InputError(f"{site.name}: its fenders or hawsers are too stiff to simulate")
    return math.ceil(fastest_radps * STEP_S)
