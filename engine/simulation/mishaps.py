"""What the drills make go wrong between the vessels. Units and axes are `Mooring`'s."""

from typing import Protocol

import numpy as np

from engine.clearance.mooring import Mooring
from engine.samples import Array, Samples
from engine.simulation.body import Load, moment_of
from engine.site import Site

Pose = tuple[float, float, float]  # the carrier's relative surge and sway in metres, and yaw in degrees


class Mishap(Protocol):
    def load(self, time_s: float, pose: Pose) -> Load:
        """On the carrier, besides its whole mooring's. The FLNG takes the opposite, so the pair's swing is kept."""


class SteadyDrift:
    """A squeeze that grows so that the carrier's place of balance closes on the FLNG at a steady speed."""

    def __init__(self, site: Site, start_s: float, speed_mps: float, distance_m: float) -> None:
        self._start_s, self._speed_mps = start_s, speed_mps
        self._closed_m = np.linspace(0, distance_m, 100)
        force, moment = _holding_load(site, -self._closed_m)
        self._loads = force - force[0], moment - moment[0]

    def load(self, time_s: float, pose: Pose) -> Load:
        closed_m = self._speed_mps * (time_s - self._start_s)
        force, moment = (np.interp(closed_m, self._closed_m, load) for load in self._loads)
        return complex(force), float(moment)


class PartedHawser:
    """The line that holds the carrier in most parts. All along, she is pulled off by a share of the lines' hold."""

    def __init__(self, site: Site, start_s: float, pull_share: float) -> None:
        self._start_s, self._mooring = start_s, Mooring(site)
        self._rest = complex(*site.carrier_at_rest[:2])
        force, moment = _holding_load(site, np.array(0.0))
        self._steady = pull_share * complex(force), pull_share * float(moment)
        self.line = int(np.argmax(np.abs(self._pulls((0.0, site.side * 1.0, 0.0)).imag).round()))  # from 0

    def load(self, time_s: float, pose: Pose) -> Load:
        force, moment = self._steady
        if time_s < self._start_s:
            return force, moment
        lost = complex(self._pulls(pose)[self.line])
        arm = complex(self._mooring.flng_fairleads[self.line]) - self._rest - complex(*pose[:2])
        return force - lost, moment - moment_of(lost, arm)

    def _pulls(self, pose: Pose) -> Array:
        return self._mooring.hawser_pulls(self._mooring.hawser_spans(*map(np.array, pose)))


def _holding_load(site: Site, opened_m: Array) -> tuple[Array, Array]:
    """What keeps the carrier parallel to the FLNG against her mooring, with the gap this much wider than at rest."""
    still = np.zeros_like(opened_m)
    force, moment = Mooring(site).load_on_carrier(still, site.side * opened_m, still)
    return -force, -moment


def change_drafts(pair: Samples, start_s: float, over_s: float, carrier_m: float, flng_m: float) -> None:
    """In place: each vessel settles this much deeper, evenly, as GNSS heights would show. Her dynamics stay."""
    progress = np.clip((pair.time - start_s) / over_s, 0, 1)
    pair.column("lngc_heave_m")[:] -= carrier_m * progress
    pair.column("flng_heave_m")[:] -= flng_m * progress
