"""The intake under an operation's drafts and alignment, and the watch on the sensors themselves."""

import logging
import math
from collections.abc import Collection, Sequence

import numpy as np

from engine.alarms.upkeep import UpkeepAlarms
from engine.catalogue import Phase
from engine.history import Surroundings
from engine.intake.intake import Intake
from engine.intake.report import SensorReport
from engine.live.precedence import Precedence
from engine.readings import Packet
from engine.samples import Samples
from engine.site.operation import Alignment, Setting

log = logging.getLogger(__name__)

REVIEW_S = 0.5  # by the clock
NOTE_S = 10.0  # between notes of the weather


class Sensors:
    """Whatever the intake raises costs those samples and no more; if it goes on, `data_lost` tells of it."""

    def __init__(self, setting: Setting, datum: tuple[float, ...] | None, precedence: Precedence) -> None:
        self._precedence = precedence
        assert setting.epoch_s is not None
        self._setting, self._intake = setting, Intake(setting.site, setting.epoch_s, datum)
        self.channels = self._intake.channels
        self.alarms = UpkeepAlarms(setting.site)
        self.report: SensorReport | None = None
        self._noted = Surroundings()
        self._reviewed_s = self._noted_s = self._logged_s = self._newest_s = -math.inf
        self._rejections: dict[tuple[str, str], int] = {}  # as last logged
        self.change(setting)

    @property
    def simulated(self) -> bool:
        return self._intake.simulated

    @property
    def datum(self) -> tuple[float, ...] | None:
        return self._intake.datum

    def change(self, setting: Setting) -> None:
        def sensors(setting: Setting) -> tuple[object, ...]:
            site = setting.site
            return site.feeds, site.live, site.plausible, site.flng, site.carrier.model_dump(exclude={"hawsers"})

        if sensors(setting) != sensors(self._setting):
            assert setting.epoch_s is not None
            self._intake = Intake(setting.site, setting.epoch_s, self.datum)
        self._setting, operation = setting, setting.operation
        alignment = operation.alignment or Alignment()
        self._intake.set_drafts(operation.flng_draft_m, operation.carrier_draft_m)
        self._intake.set_alignment(alignment.across_m, alignment.yaw_deg)

    def samples(self, packets: list[Packet], clock_s: float) -> Samples:
        try:
            for packet in self._precedence.believed(packets, self._setting.site.feeds):
                self._intake.take(packet)
            samples = self._intake.samples(clock_s)
        except Exception:
            if clock_s > self._logged_s + 60:
                self._logged_s = clock_s
                log.exception("The intake failed")
            return Samples(self.channels, np.empty(0), np.empty((0, len(self.channels))))
        if len(samples):
            if samples.time[0] <= self._newest_s:  # a new intake may go over the old one's last moments
                samples = samples[samples.time > self._newest_s]
            self._newest_s = float(samples.time[-1]) if len(samples) else self._newest_s
        return samples

    def _follow(self, report: SensorReport) -> None:
        arriving = [feed for feed in report.feeds if not feed.silent]
        if any(feed.vessel for feed in arriving) and not any(feed.simulated for feed in arriving):
            self._intake.simulated = False
        for feed in report.feeds:
            for cause, count in feed.rejected.items():
                if count >= 10 * self._rejections.get((feed.name, cause), 0):  # at the first, the tenth …
                    self._rejections[feed.name, cause] = count
                    log.warning("%s: %d rejected: %s", feed.name, count, cause)

    def review(
        self, clock_s: float, shown: Collection[str], recording_fault: str, output_faults: Sequence[str]
    ) -> Surroundings | None:
        """Brings the alarms and the report up to date now and then. Returns what is worth a note."""
        if clock_s < self._reviewed_s + REVIEW_S:
            return None
        self._reviewed_s, site = clock_s, self._setting.site
        report = self.report = self._intake.report(clock_s)
        self._follow(report)
        absent = "carrier" if self._setting.operation.phase is Phase.NO_CARRIER else None
        ignored = ["Simulated traffic is arriving, and is ignored"] * (clock_s < self._precedence.ignored_s + NOTE_S)
        faults = "; ".join([*(fault.text for fault in report.faults if fault.vessel != absent), *ignored])
        error_m = report.range_error_m
        apart = None if error_m is None else abs(error_m) > site.live.range_tolerance_m
        self.alarms.watch(
            self._setting.time_s(clock_s),
            {
                "sensor_fault": None if faults and "data_lost" in shown else bool(faults),  # one alert is enough
                "range_mismatch": apart if any(feed.target_m for feed in site.feeds) else False,
                "recording_failed": bool(recording_fault),
                "output_failed": bool(output_faults),
            },
        )
        reasons = {
            "data_lost": faults if site.feeds else "The site has no feeds",
            "sensor_fault": faults,
            "range_mismatch": f"The range is {abs(error_m):.1f} m {'more' if error_m > 0 else 'less'} than computed"
            if apart and error_m
            else "",
            "recording_failed": recording_fault,
            "output_failed": "; ".join(output_faults),
        }
        feeds = [feed for feed in report.feeds if feed.vessel != absent]
        arriving = sum(not feed.silent for feed in feeds)
        weather = report.wind_mps, report.wind_from_deg, report.heading_deg
        now = Surroundings(*weather, len(feeds), arriving, {name: text for name, text in reasons.items() if text})
        if _news(now) == _news(self._noted) and clock_s < self._noted_s + NOTE_S:
            return None
        self._noted, self._noted_s = now, clock_s
        return now


def _news(surroundings: Surroundings) -> tuple[object, ...]:
    known = (value is None for value in (surroundings.wind_mps, surroundings.heading_deg))
    return surroundings.feeds, surroundings.feeds_arriving, sorted(surroundings.reasons), *known
