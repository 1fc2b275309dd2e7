"""The conditions that follow from the forecasts: `gap_caution`, `gap_action` and `forecast_degraded`."""

import numpy as np

from engine.alarms.latch import Conditions, Latch, Spell
from engine.alarms.risk import RiskWatch
from engine.alarms.self_watch import SelfWatch
from engine.catalogue import Change
from engine.forecast.protocol import RISK_DTYPE, step_of
from engine.samples import GAP, Array, Samples
from engine.site import Site
from engine.site.alarms import Alarms

CAUTION_HORIZON_S, ACTION_HORIZON_S = 32.0, 16.0
CLEAR_SHARE = 0.5  # a forecast alarm's deadband: the chance must fall below this share of what raised it


class GapRule(Conditions):
    """From the chance of a breach to `gap_caution` and `gap_action`. An unknown chance neither raises nor clears."""

    STATE = ("latches", "_likely")

    def __init__(self, settings: Alarms) -> None:
        self._settings = settings
        self._caution = Latch("gap_caution", settings.off_delay_s, settings.forecast_timeout_s)
        self._action = Latch("gap_action", settings.off_delay_s, settings.forecast_timeout_s)
        self._likely = Spell(settings.forecast_timeout_s)
        super().__init__(self._caution, self._action)

    def watch(self, risk: Array) -> list[Change]:
        settings, time = self._settings, risk["time"]
        far, near = (risk["chance"][:, step_of(horizon)] for horizon in (CAUTION_HORIZON_S, ACTION_HORIZON_S))
        persists = self._likely.lengths(time, far >= settings.action_chance) >= settings.persist_s
        act = (near >= settings.action_chance) | persists
        # In a slow drift the first breach is a single trough, whose chance stays low to the last.
        may = (far >= settings.caution_chance) | risk["drift_sure"]
        caution = self._caution.update(
            time, may, (far < CLEAR_SHARE * settings.caution_chance) & (risk["drift_mps"] == 0)
        )
        return caution + self._action.update(time, act, near < CLEAR_SHARE * settings.action_chance)


class ForecastAlarms(Conditions):
    """For a pair, all three; for one body, `forecast_degraded` alone."""

    STATE = ("_risk", "_rule", "_self_watch")

    def __init__(self, site: Site, channels: tuple[str, ...]) -> None:
        self._has_gap = GAP in channels
        self._risk, self._rule = RiskWatch(site, channels), GapRule(site.alarms)
        self._self_watch = SelfWatch(site, channels)
        super().__init__(*self._rule.latches.values(), *self._self_watch.latches.values())

    def watch(self, samples: Samples, forecasts: Array, stopped: bool = False) -> tuple[Array, list[Change]]:
        """From screened samples and the forecasts made at them: a pair's rows of `RISK_DTYPE`, and the changes.

        `stopped` says that the model is known to have failed.
        """
        risk = self._risk.assess(samples, forecasts) if self._has_gap else np.empty(0, RISK_DTYPE)
        changes = self._rule.watch(risk) if len(risk) else []
        return risk, changes + self._self_watch.watch(samples, forecasts, stopped)
