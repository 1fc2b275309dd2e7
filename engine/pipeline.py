"""Samples and clock ticks in, results out: synchronous and deterministic."""

import logging
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from engine.alarms.foreseen import ForecastAlarms
from engine.alarms.latch import Conditions
from engine.alarms.limits import LimitAlarms, LimitWarnings
from engine.alarms.measured import MeasuredAlarms
from engine.catalogue import Change
from engine.forecast.protocol import BAND_SIGMAS, Forecaster, ModelStatus, forecast_dtype
from engine.samples import GAP, GAP_ACCURACY, LEAST_GAP, Array, Samples, has_gap, has_two_vessels, motion_channels
from engine.screening import Screening
from engine.site import Site
from engine.state import Arrays, Stateful, joined

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Measured:
    now_s: float  # everything up to this moment has been seen
    samples: Samples  # checked, with the derived channels
    jumps: Array  # which of them follow a step in the data
    changes: list[Change]


@dataclass(frozen=True)
class Foreseen:
    forecasts: Array  # of `forecast_dtype`
    risk: Array  # of `RISK_DTYPE`, one for each forecast of a pair
    limits: Array  # of `LIMITS_DTYPE`, one for each forecast of a pair, or of one body with limits
    statuses: list[tuple[float, ModelStatus]]
    changes: list[Change]


@dataclass(frozen=True)
class Results(Measured, Foreseen):
    """Of both halves, with their changes in order of time."""


class Half(Stateful):
    """Each half of the pipeline watches the gap, and the other limits."""

    _alarms: Conditions
    _limits: Conditions

    @property
    def alarms(self) -> set[str]:
        """Those that it may raise."""
        return {*self._alarms.latches, *self._limits.latches}

    @property
    def active(self) -> set[str]:
        return self._alarms.active | self._limits.active

    def resume(self, active: Collection[str]) -> None:
        self._alarms.resume(active)
        self._limits.resume(active)


class Measuring(Half):
    """The half that needs no model: conditioning → clearance → measured alarms."""

    STATE = ("_screening", "_alarms", "_limits")
    _alarms: MeasuredAlarms
    _limits: LimitAlarms

    def __init__(self, site: Site, channels: tuple[str, ...], start_s: float = 0.0, alongside: bool = True) -> None:
        self._motions, self._has_gap = motion_channels(channels), has_gap(channels)
        self._gap_impossible = has_two_vessels(channels) and not self._has_gap  # a channel that it needs never comes
        self._screening = Screening(site, channels, alongside)
        self.channels = self._screening.channels
        self._alarms, self._limits = MeasuredAlarms(site, start_s), LimitAlarms(site, self.channels)

    def carry_on_from(self, before: "Measuring") -> None:
        """After a change of site or phase."""
        self._screening.carry_on_from(before._screening)

    def advance(self, raw: Samples, now_s: float) -> Measured:
        """With no samples it is a tick of the clock, which alone can raise `data_lost`."""
        samples, jumps = self._screening.check(raw)
        valid = np.isfinite(samples.values[:, : len(self._motions)]).all(axis=1) & (not self._gap_impossible)
        changes = self._alarms.watch_data(samples.time[valid], now_s)
        if self._has_gap:
            changes += self._alarms.watch_gap(samples.time, samples.column(GAP))
        return Measured(now_s, samples, jumps, changes + self._limits.watch(samples))


class Forecasting(Half):
    """The other half: forecast → risk → forecast alarms. Live, it has a thread of its own."""

    STATE = ("forecaster", "_alarms", "_limits", "_held")
    _alarms: ForecastAlarms
    _limits: LimitWarnings

    def __init__(self, site: Site, forecaster: Forecaster) -> None:
        self.forecaster, self.status = forecaster, ModelStatus()
        self._alarms, self._limits = ForecastAlarms(site, forecaster.channels), LimitWarnings(site, forecaster.channels)
        self._held: Arrays = {}  # samples that could bring no forecast: ten cost little more than one

    def change_site(self, site: Site) -> None:
        """Its limits change; what has been learned stays."""
        alarms, limits = ForecastAlarms(site, self.forecaster.channels), LimitWarnings(site, self.forecaster.channels)
        alarms.restore(self._alarms.state())
        limits.restore(self._limits.state())
        self._alarms, self._limits = alarms, limits

    def advance(self, samples: Samples, jumps: Array) -> Foreseen:
        gathered, jumps = self._gather(samples, jumps)
        forecasts, statuses = self._forecast(gathered, jumps)
        if GAP_ACCURACY in samples.channels and GAP in self.forecaster.channels and len(forecasts):
            self._widen(forecasts, samples)
        risk, changes = self._alarms.watch(samples, forecasts, self.status.stopped)
        limits, more_changes = self._limits.watch(gathered, forecasts)
        return Foreseen(forecasts, risk, limits, statuses, changes + more_changes)

    def _gather(self, samples: Samples, jumps: Array) -> tuple[Samples, Array]:
        """None until a forecast may be due or the data jumps; then all that came meanwhile."""
        held = self._held = joined(self._held, {"time": samples.time, "values": samples.values, "jumps": jumps})
        if not len(samples) or (samples.time[-1] < self.forecaster.next_origin_s and not held["jumps"].any()):
            return samples[:0], jumps[:0]
        self._held = {}
        return Samples(samples.channels, held["time"], held["values"]), held["jumps"]

    def _widen(self, forecasts: Array, samples: Samples) -> None:
        """The bands are calibrated on the measured gap, which may itself be off by the sensors' accuracy."""
        accuracy = samples.column(GAP_ACCURACY)[np.searchsorted(samples.time, forecasts["time"])]
        for name in (GAP, LEAST_GAP):
            band = forecasts["half_width"][..., self.forecaster.channels.index(name)]
            band[:] = np.hypot(band, BAND_SIGMAS * accuracy[:, None])

    def _forecast(self, samples: Samples, jumps: Array) -> tuple[Array, list[tuple[float, ModelStatus]]]:
        """A model that fails is stopped and reported; the measured alarms go on."""
        forecasts = np.empty(0, forecast_dtype(len(self.forecaster.channels)))
        reports: list[tuple[float, ModelStatus]] = []
        if len(samples) and not self.status.stopped:
            try:
                forecasts, reports = self.forecaster.observe(samples, jumps)
            except Exception as error:
                log.debug("The forecaster failed", exc_info=True)
                reports = [
                    (samples.time[0], replace(self.status, stopped=True, fault=f"{type(error).__name__}: {error}"))
                ]
        statuses = []
        for time, status in reports:
            if status != self.status:
                statuses.append((time, status))
                self.status = status
        return forecasts, statuses


class Pipeline(Stateful):
    """Both halves, one after the other. Call it from one thread."""

    STATE = ("_measuring", "_forecasting")

    def __init__(self, site: Site, channels: tuple[str, ...], forecaster: Forecaster) -> None:
        self.forecaster = forecaster
        self._measuring, self._forecasting = Measuring(site, channels), Forecasting(site, forecaster)
        self.channels = self._measuring.channels

    @property
    def status(self) -> ModelStatus:
        return self._forecasting.status

    def push(self, samples: Samples) -> Results:
        measured = self._measuring.advance(samples, float(samples.time[-1]))
        foreseen = self._forecasting.advance(measured.samples, measured.jumps)
        both = vars(measured) | vars(foreseen)
        both["changes"] = sorted(measured.changes + foreseen.changes, key=lambda change: change.time)
        return Results(**both)
