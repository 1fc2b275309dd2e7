"""The part of each heave that a motion sensor leaves out, as when cargo sinks the carrier."""

import math

from engine.intake.vessel import Pose, Vessel
from engine.site import Site

MEMORY_S = 60.0  # of the mean of the GNSS heights
HOLD_S = 300.0  # without them; the drafts change by about a centimetre meanwhile
COARSEST_M = 0.3
DRAFTS_ACCURACY_M = 0.15  # of the difference between two drafts as they are read
EASING_MPS = 0.02


class Mean:
    """Of all values at first, and then of about the last MEMORY_S."""

    def __init__(self) -> None:
        self.value, self.time_s, self._count = 0.0, -math.inf, 0

    def add(self, time_s: float, value: float) -> float:
        elapsed_s, self.time_s = time_s - self.time_s, time_s
        self._count = 1 if elapsed_s > HOLD_S else self._count + 1
        self.value += max(1 / self._count, min(elapsed_s, 1.0) / MEMORY_S) * (value - self.value)
        return self.value


class SlowHeight:
    """GNSS gives only the carrier's against the FLNG's, so that the tide drops out. The FLNG's own is by its draft."""

    def __init__(self, site: Site, flng: Vessel, carrier: Vessel) -> None:
        self._site, self._flng, self._carrier = site, flng, carrier
        self._rest_m = site.carrier_at_rest[2]
        self._by_gnss, self._gnss_accuracy_m, self._means = Mean(), math.nan, (Mean(), Mean())
        self._by_draft, self._has_drafts = (0.0, 0.0), False
        self._flng_m = self._between_m = 0.0
        self._flng_s = self._between_s = -math.inf  # when each was last part of a heave
        self.source, self.accuracy_m, self.is_absurd = "", math.nan, False

    def set_drafts(self, flng_m: float | None, carrier_m: float | None) -> None:
        flng_rise = 0.0 if flng_m is None else self._site.flng.draft_m - flng_m
        carrier_rise = 0.0 if carrier_m is None else self._site.carrier.draft_m - carrier_m
        self._by_draft, self._has_drafts = (flng_rise, carrier_rise - flng_rise), None not in (flng_m, carrier_m)

    def heaves(self, time_s: float, flng: Pose, carrier: Pose) -> tuple[float, float]:
        if self._flng.level.members and self._carrier.level.members:  # cameras see the whole height
            self.source, self.accuracy_m = "basin", math.hypot(self._flng.level.accuracy, self._carrier.level.accuracy)
            return flng.heave, carrier.heave - self._rest_m
        flng_m = self._wave_heave(time_s, self._flng, flng, self._means[0])
        carrier_m = self._wave_heave(time_s, self._carrier, carrier, self._means[1])
        between_m = (carrier.height - carrier_m) - (flng.height - flng_m) - self._rest_m
        accuracy_m = math.hypot(self._flng.height.accuracy, self._carrier.height.accuracy)
        if not math.isnan(between_m):  # no draft changes so much; but one receiver may leave out the geoid
            self.is_absurd = accuracy_m <= COARSEST_M and abs(between_m) > self._site.carrier.depth_m / 2
        if accuracy_m <= COARSEST_M and not math.isnan(between_m) and not self.is_absurd:
            self._by_gnss.add(time_s, between_m)
            self._gnss_accuracy_m = accuracy_m
        own_m, between_m = self._by_draft
        self.source, accuracy_m = ("drafts", DRAFTS_ACCURACY_M) if self._has_drafts else ("", math.nan)
        if time_s - self._by_gnss.time_s < HOLD_S:
            self.source, between_m, accuracy_m = "GNSS", self._by_gnss.value, self._gnss_accuracy_m
        if not math.isnan(flng_m):
            self._flng_m, self._flng_s = _eased(self._flng_m, own_m, time_s - self._flng_s), time_s
        if not math.isnan(carrier_m + flng_m):
            self._between_m, self._between_s = _eased(self._between_m, between_m, time_s - self._between_s), time_s
        self.accuracy_m = math.hypot(accuracy_m, between_m - self._between_m)
        return flng_m + self._flng_m, carrier_m + self._flng_m + self._between_m

    @staticmethod
    def _wave_heave(time_s: float, vessel: Vessel, pose: Pose, mean: Mean) -> float:
        if vessel.vertical is vessel.height and not math.isnan(pose.height):
            return pose.height - mean.add(time_s, pose.height)
        return pose.heave


def _eased(present: float, wanted: float, elapsed_s: float) -> float:
    room = EASING_MPS * max(elapsed_s, 0.0)
    return present + max(-room, min(wanted - present, room))
