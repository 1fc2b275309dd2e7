"""Samples and clock ticks in, results out: synchronous and deterministic."""

import logging
from dataclasses import dataclass, replace

import numpy as np

from engine.alarms.catalogue import Change
from engine.alarms.conditions import ForecastAlarms, MeasuredAlarms
from engine.alarms.risk import assess_risk
from engine.forecast.protocol import RISK_DTYPE, Forecaster, ModelStatus, forecast_dtype
from engine.samples import GAP, Array, Samples, has_gap, has_two_vessels, motion_channels
from engine.screening import Screening
from engine.site import Site
from engine.state import Stateful

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Results:
    now_s: float  # everything up to this moment has been seen
    samples: Samples  # checked, with the derived channels
    forecasts: Array  # of `forecast_dtype`
    risk: Array  # of `RISK_DTYPE`, one for each forecast of a pair
    changes: list[Change]
    statuses: list[tuple[float, ModelStatus]]


class Pipeline(Stateful):
    """Conditioning → clearance → forecast → alarms. Call it from one thread."""

    STATE = ("_screening", "_measured_alarms", "_forecast_alarms", "forecaster")

    def __init__(self, site: Site, channels: tuple[str, ...], forecaster: Forecaster) -> None:
        self._site, self._inputs, self._has_gap = site, channels, has_gap(channels)
        self._screening = Screening(site, channels)
        self.channels = self._screening.channels
        self.forecaster = forecaster
        self.status = ModelStatus()
        self._measured_alarms, self._forecast_alarms = MeasuredAlarms(site), ForecastAlarms(site)

    def push(self, samples: Samples) -> Results:
        return self._advance(samples, float(samples.time[-1]))

    def tick(self, now_s: float) -> Results:
        """Time has passed with no sample."""
        return self._advance(Samples(self._inputs, np.empty(0), np.empty((0, len(self._inputs)))), now_s)

    def _advance(self, raw: Samples, now_s: float) -> Results:
        samples, jumps = self._screening.check(raw)
        needed = samples.select(motion_channels(self._inputs)).values
        gap_impossible = has_two_vessels(self._inputs) and not self._has_gap  # a channel that it needs never comes
        valid = np.isfinite(needed).all(axis=1) & (not gap_impossible)
        changes = self._measured_alarms.watch_data(samples.time[valid], now_s)
        if self._has_gap:
            changes += self._measured_alarms.watch_gap(samples.time, samples.column(GAP))

        forecasts, statuses = self._forecast(samples, jumps)
        risk = np.empty(0, RISK_DTYPE)
        if self._has_gap and len(forecasts):
            risk = assess_risk(self._site, forecasts, self.forecaster.channels)
            changes += self._forecast_alarms.watch_risk(risk)
        return Results(now_s, samples, forecasts, risk, sorted(changes, key=lambda change: change.time), statuses)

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
