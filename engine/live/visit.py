"""One operation under live watch, with its one recording. The session's thread calls it, but for `note`."""

import logging
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from pathlib import Path

import numpy as np

from engine.alarms.deeds import Action, Deed
from engine.alarms.gauges import Gauges
from engine.alarms.journal import Journal
from engine.alarms.limit_stages import STAGE_OF
from engine.catalogue import ALARMS, Change
from engine.forecast.frames import PairFrame
from engine.forecast.hybrid.forecaster import Hybrid
from engine.forecast.workers import Workers
from engine.history import History, Standing
from engine.intake.intake import live_channels
from engine.live import memory
from engine.live.model_thread import ModelThread
from engine.live.precedence import Precedence
from engine.live.recorder import Recorder
from engine.live.sensors import Sensors
from engine.live.workstation import Archive
from engine.pipeline import Forecasting, Measured, Measuring
from engine.readings import Packet
from engine.recorded import Datum, Event, Heading, Recorded, sample_dtype, stored_samples
from engine.samples import GAP
from engine.screening import Screening
from engine.site import Site
from engine.site.operation import Setting

log = logging.getLogger(__name__)

RECALLED_S = 3600.0  # of the past that is on screen after a restart
START_S = 0.4  # by the clock, for the feeds to connect


@dataclass(frozen=True)
class Station:
    """What all of a watch's operations share."""

    archive: Archive
    workers: Workers
    clock: Callable[[], float]
    precedence: Precedence = field(default_factory=Precedence)


class Visit:
    def __init__(self, setting: Setting, station: Station, past: Recorded | None = None) -> None:
        """Begins a recording, or carries on with the `past` in one."""
        self.setting, self._station = setting, station
        self._datum = past.datum() if past else None
        self._has_had_data, self._whole_s = self._datum is not None, math.nan  # of the newest sample with a gap
        self.sensors = Sensors(setting, self._datum, station.precedence)
        channels = Screening(setting.site, self.sensors.channels).channels
        heading = Heading(channels, PairFrame(setting.site).channels, version("gapwatch"))
        self._sample_dtype, journal = sample_dtype(heading.channels), Journal(setting.site)
        self._resumed_s = past.end_s() if past else None
        if past is None or self._resumed_s is None:
            period_s = 1 / setting.site.live.rate_hz
            self.history = History(setting, journal, channels, heading.forecast_channels, period_s, is_live=True)
        else:
            self.history = past.new_history(journal, self._resumed_s - RECALLED_S, is_live=True)
            past.fill(self.history, self._resumed_s)
        self.shown = journal.state(math.inf).active  # the alarms that stand, and are on in this phase
        self.began_s = now_s = max(0.0, setting.time_s(station.clock()))
        self._measuring = self._new_measuring()
        self.sensors.alarms.resume(self.shown)
        self._after_a_step = False

        def new_path() -> Path:
            return station.archive.new_path(setting.operation.carrier, station.clock())

        self.recorder = Recorder(past.path if past else new_path(), new_path)
        self.note(now_s, heading, setting)
        self.model = ModelThread(self._first_model, self._new_model, station.workers, self.recorder)

    @property
    def path(self) -> Path:
        return self.recorder.path

    @property
    def is_real(self) -> bool:
        return self._has_had_data and not self.setting.simulated

    def take_over(self, ended: "Visit") -> None:
        """Its alarms stay as they were: unacknowledged, acknowledged or shelved."""
        state, now_s = ended.history.journal.state(ended.history.end_s), self.began_s
        self.note(
            now_s,
            *(Change(now_s, name, True) for name in ALARMS if name in state.active | state.unacknowledged),
            *(Change(now_s, name, False) for name in state.unacknowledged - state.active),
            *(Deed(now_s, Action.ACKNOWLEDGE, alert.alarm.situation) for alert in state.alerts if alert.acknowledged),
            *(
                Deed(now_s, Action.SHELVE, s.situation, s.reason, s.until_s - ended.history.end_s)
                for s in state.shelved
            ),
        )
        self.shown = state.active
        self._measuring.resume(self.shown)
        self.sensors.alarms.resume(self.shown)

    def _new_measuring(self) -> Measuring:
        since_s = float(np.fmax(self._whole_s, self.began_s + START_S * self.setting.site.scale**0.5))
        measuring = Measuring(self.setting.site, self.sensors.channels, since_s, self.setting.operation.alongside)
        measuring.resume(self.shown)
        self.without_limit = _without_limit(self.setting.site, measuring.channels)
        return measuring

    @property
    def age_s(self) -> float:
        return self.history.end_s - self._whole_s

    def note(self, time_s: float, *events: Event) -> None:
        """Into the history and the recording. Any thread may call."""
        self.history.add_standing((time_s, event) for event in events if isinstance(event, Standing))
        self.history.journal.add(event for event in events if isinstance(event, Change | Deed))
        for event in events:
            self.recorder.add_event(time_s, event)

    def remark(self, clock_s: float, *texts: str) -> None:
        now_s = self._now(clock_s)
        log.info("%s", "; ".join(texts))
        self.note(now_s, *(Deed(now_s, Action.SETTING, text=text) for text in texts))

    def _now(self, clock_s: float) -> float:
        """Later than all that has been shown, so that no acknowledgement covers what comes now."""
        return max(self.setting.time_s(clock_s), self.history.end_s + 1e-6)

    def step(self, packets: list[Packet], clock_s: float, output_faults: Sequence[str], earlier_fault: str) -> bool:
        """False if the traffic has turned from real to simulated or back, which belongs in another recording."""
        now_s = self._now(clock_s)
        self.recorder.add_packets(packets)
        raw = self.sensors.samples(packets, clock_s)
        if len(raw) and np.isfinite(raw.values[:, :12]).any():
            if self.sensors.simulated != self.setting.simulated:
                if self._has_had_data:
                    return False
                self.setting = replace(self.setting, simulated=self.sensors.simulated)
                self.note(self.history.end_s if self.history.end_s > 0 else now_s, self.setting)
            self._has_had_data = True
            if self._datum is None and (datum := self.sensors.datum):
                self._datum = datum
                self.note(now_s, Datum(datum))
        measured = self._measuring.advance(raw, now_s)
        if len(raw):
            self._pass_on(measured)
        risen = {change.alarm for change in measured.changes + self._collect() if change.active}
        try:
            if news := self.sensors.review(clock_s, self.shown, self.recorder.fault or earlier_fault, output_faults):
                self.note(now_s, news)
        finally:
            self._announce(now_s, risen)
            self.history.end_s = now_s
        return True

    def _pass_on(self, measured: Measured) -> None:
        samples = measured.samples
        self.history.add_samples(samples)
        self.recorder.add_rows(samples=stored_samples(samples, self._sample_dtype))
        whole = samples.time[np.isfinite(samples.column(GAP))]
        self._whole_s = float(whole[-1]) if len(whole) else self._whole_s
        if self.setting.operation.alongside and self._has_had_data:
            measured.jumps[0] |= self._after_a_step
            self._after_a_step = False
            self.model.give(measured)

    def _collect(self) -> list[Change]:
        changes = []
        while self.model.statuses:
            self.note(*self.model.statuses.popleft())
        while self.model.results:
            foreseen = self.model.results.popleft()
            forecasts = foreseen.forecasts.astype(self.history.row_types["forecasts"])
            rows = {"forecasts": forecasts, "risk": foreseen.risk, "limits": foreseen.limits}
            self.history.add_rows(**rows)
            self.recorder.add_rows(**rows)
            for time_s, status in foreseen.statuses:
                self.note(float(time_s), status)
            changes += foreseen.changes
        return changes

    def _foreseen(self) -> frozenset[str]:
        """The model's alarms that stand. After a restart they stay as they were until it is back."""
        if not self.setting.operation.alongside:
            return frozenset()
        if self.model.active is not None:
            return self.model.active
        return self.shown - self._measuring.alarms - self.sensors.alarms.latches.keys()

    def _announce(self, now_s: float, risen: set[str]) -> None:
        """A change is dated to when it became known, which is a little after its sample."""
        standing = risen | self._measuring.active | self.sensors.alarms.active | self._foreseen()
        shown = frozenset(name for name in standing if self.setting.operation.phase in ALARMS[name].phases)
        if changed := shown ^ self.shown:
            self.shown = shown
            self.note(now_s, *(Change(now_s, name, name in shown) for name in ALARMS if name in changed))

    def can_take(self, setting: Setting) -> bool:
        """Whether the recording and what has been learned still hold under that setting."""
        return _footing(setting) == _footing(self.setting)

    def change(self, setting: Setting, clock_s: float) -> None:
        before, self.setting = self.setting, setting
        self.history.journal.site = setting.site
        self.note(self._now(clock_s), setting)
        self.sensors.change(setting)
        self._after_a_step |= _geometry(setting) != _geometry(before)
        measuring = self._new_measuring()
        measuring.carry_on_from(self._measuring)
        self._measuring = measuring
        self.model.give(lambda forecasting: forecasting.change_site(setting.site))
        if not setting.operation.alongside:
            self.model.give(lambda forecasting: forecasting.resume(()))

    def end(self) -> None:
        """It may wait for the model. The recorder goes on until it has written everything."""
        self.model.close()
        self._collect()
        self.recorder.finish()

    # On the model's thread

    def _new_model(self) -> Forecasting:
        site = self.setting.site
        return Forecasting(site, Hybrid(site, self.sensors.channels, 1 / site.live.rate_hz, self._station.workers))

    def _first_model(self) -> Forecasting:
        def warm() -> Forecasting:
            earlier = (path for path in self._station.archive.newest_first() if path != self.path)
            return memory.warm_start(self._new_model, self.setting, earlier)

        recalled = None
        if self._resumed_s is not None:
            closing = self.model.closing
            recalled = memory.recall(warm, self.path, self.history, self._resumed_s, lambda: not closing.is_set())
        forecasting = recalled or warm()
        forecasting.resume(self.shown)
        self.model.statuses.append((self.history.end_s, forecasting.status))
        return forecasting


def _footing(setting: Setting) -> tuple[object, ...]:
    site = setting.site
    return site.name, site.scale, site.carrier_at_rest, live_channels(site)


def _geometry(setting: Setting) -> tuple[object, ...]:
    """A change in it moves the gap, and must not reach the model as a motion."""
    hulls = (hull.model_dump(exclude={"name", "hawsers"}) for hull in (setting.site.flng, setting.site.carrier))
    return setting.operation.alignment, *hulls


def _without_limit(site: Site, channels: tuple[str, ...]) -> frozenset[str]:
    """The alarms that this site gives no means to raise."""
    gauges = Gauges(site, channels)
    unset = {name for name, stage in STAGE_OF.items() if not len(stage.bounds(gauges))}
    return frozenset(unset if any(feed.target_m for feed in site.feeds) else {*unset, "range_mismatch"})
