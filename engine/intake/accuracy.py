"""One σ of the gap from the sensors' accuracies, and whether that is too coarse for a gap at all."""

import math

from engine.intake.failover import Member
from engine.intake.report import VESSEL_TITLES, Fault
from engine.intake.vessel import Pose, Vessel
from engine.site import Site

COARSEST_SHARE = 0.1  # of the distance between the hulls


class GapAccuracy:
    """Errors count as independent, and at the corner of the carrier's flat side that they move most."""

    def __init__(self, site: Site, flng: Vessel, carrier: Vessel) -> None:
        self._site, self._vessels = site, (flng, carrier)
        self._levers: dict[Member, tuple[float, float, float]] = {}
        self.sigma_m = math.nan
        self.faults: list[Fault] = []  # of the vessels whose position cannot be used

    def judge(self, flng: Pose, carrier: Pose) -> None:
        self.sigma_m, self.faults = math.nan, []
        if math.isnan(flng.place.real + carrier.place.real + flng.yaw + carrier.yaw + flng.roll + carrier.roll):
            return
        errors = [self._errors(vessel) for vessel in self._vessels]
        (place, aft, fore, roll), (other_place, other_aft, other_fore, other_roll) = errors
        by_heading = max(math.hypot(aft, other_aft), math.hypot(fore, other_fore))
        self.sigma_m = math.hypot(place, other_place, roll, other_roll, by_heading)
        if self.sigma_m <= self._site.live.coarsest_gap_m:
            return
        coarsest_m = max(self._site.live.coarsest_gap_m, COARSEST_SHARE * self._apart_m(flng, carrier))
        if self.sigma_m > coarsest_m:
            shares = [math.hypot(place, max(aft, fore), roll) for place, aft, fore, roll in errors]
            for vessel, share, own in zip(self._vessels, shares, errors, strict=True):
                if share >= min(max(shares), coarsest_m):
                    self.faults.append(_too_coarse(vessel, own))

    def _errors(self, vessel: Vessel) -> tuple[float, float, float, float]:
        """In metres of gap: by position, by heading at the aft and fore corners, and by roll."""
        member = vessel.position.used
        assert member is not None
        if member not in self._levers:
            self._levers[member] = vessel.levers_m(member.sensor)
        (aft, fore, upright), heading = self._levers[member], vessel.heading.accuracy
        return vessel.position.accuracy, aft * heading, fore * heading, upright * vessel.attitude.accuracy

    def _apart_m(self, flng: Pose, carrier: Pose) -> float:
        """No more than the distance between the hulls: the widest lane between their boxes, along or across either."""
        hulls, lanes = (self._site.flng, self._site.carrier), []
        for (own, hull), (other, other_hull) in (
            zip((flng, carrier), hulls, strict=True),
            zip((carrier, flng), hulls[::-1], strict=True),
        ):
            offset, turn = (other.place - own.place) / own.stance.turn, other.stance.turn / own.stance.turn
            along, across = abs(turn.real) / 2, abs(turn.imag) / 2
            lanes += [
                abs(offset.real) - hull.length_m / 2 - along * other_hull.length_m - across * other_hull.beam_m,
                abs(offset.imag) - hull.beam_m / 2 - across * other_hull.length_m - along * other_hull.beam_m,
            ]
        return max(lanes)


def _too_coarse(vessel: Vessel, errors: tuple[float, ...]) -> Fault:
    heading = f"heading too coarse (±{vessel.heading.accuracy:.2g}°)"
    position = f"position too coarse (±{float(f'{vessel.position.accuracy:.2g}'):g} m)"
    causes = position, heading, heading, f"attitude too coarse (±{vessel.attitude.accuracy:.2g}°)"
    return Fault(vessel.name, f"{VESSEL_TITLES[vessel.name]} {causes[errors.index(max(errors))]}")
