"""Both vessels at one moment, as a row of samples."""

import math

from engine.intake.accuracy import GapAccuracy
from engine.intake.geometry import Datum, FixedAxes, Stance, turn_of
from engine.intake.ranges import RangeCheck
from engine.intake.slow_height import SlowHeight
from engine.intake.vessel import NOWHERE, Pose, Vessel
from engine.site import Site


class Pair:
    def __init__(self, site: Site, datum: Datum | None) -> None:
        self.flng, self.carrier = Vessel(site, "flng"), Vessel(site, "carrier")
        self.flng.axes = datum and FixedAxes(datum, site.scale)
        self.accuracy = GapAccuracy(site, self.flng, self.carrier)
        self.slow_height = SlowHeight(site, self.flng, self.carrier)
        self.ranges: dict[str, RangeCheck] = {}  # by feed
        self.alignment = (0.0, 0.0)  # across in metres, yaw in degrees
        self._rest, self._rest_up_m = complex(*site.carrier_at_rest[:2]), site.carrier_at_rest[2]
        self._flng_turn = 1 + 0j  # the last known
        self._is_alongside = False  # the carrier is known to lie within her beam of her place at rest

    def poses(self, time_s: float) -> list[float]:
        """The twelve motions. The accuracies and the range checks follow them."""
        flng = self.flng.pose(time_s)
        self.carrier.axes = self.flng.axes
        carrier = self._aligned(flng, self.carrier.pose(time_s))
        flng_heave, carrier_heave = self.slow_height.heaves(time_s, flng, carrier)
        self.accuracy.judge(flng, carrier)
        for fault in self.accuracy.faults:
            if fault.vessel == "flng":
                flng = flng._replace(place=NOWHERE)
            else:
                carrier = carrier._replace(place=NOWHERE)
        off_rest = (carrier.place - flng.place) / self._flng_turn - self._rest
        self._is_alongside = abs(off_rest) < self.carrier.hull.beam_m
        for check in self.ranges.values():
            check.compare(time_s, flng, carrier, self._rest_up_m + carrier_heave - flng_heave)
        place = carrier.place - self._rest
        return [
            flng.place.real, flng.place.imag, flng_heave, flng.roll, flng.pitch, flng.yaw,
            place.real, place.imag, carrier_heave, carrier.roll, carrier.pitch, carrier.yaw,
        ]  # fmt: skip

    def lacks_ranges(self, feed: str, now_s: float) -> bool:
        """Further off, a range sensor need not have found its target."""
        return self._is_alongside and not (feed in self.ranges and self.ranges[feed].has_ranges(now_s))

    def _aligned(self, flng: Pose, carrier: Pose) -> Pose:
        if not math.isnan(flng.yaw):
            self._flng_turn = flng.stance.turn
        across_m, yaw_deg = self.alignment
        if not (across_m or yaw_deg):
            return carrier
        yaw = math.remainder(carrier.yaw + yaw_deg, 360.0)
        stance = Stance(*carrier.stance[:4], turn_of(yaw))
        return carrier._replace(place=carrier.place + 1j * across_m * self._flng_turn, yaw=yaw, stance=stance)
