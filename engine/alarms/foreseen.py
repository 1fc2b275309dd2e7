"""The conditions of the gap's forecast alarms."""

import numpy as np

from engine.alarms.latch import Conditions, Latch, Spell
from engine.alarms.risk import assess_risk
from engine.catalogue import Change
from engine.forecast.protocol import RISK_DTYPE, step_of
from engine.samples import GAP, Array, Samples
from engine.site import Site

CAUTION_HORIZON_S, ACTION_HORIZON_S = 32.0, 16.0
CLEAR_SHARE = 0.5  # a forecast alarm's deadband: the chance must fall below this share of what raised it


class ForecastAlarms(Conditions):
    """`gap_caution` and `gap_action`."""

    STATE = ("latches", "_likely")

    def __init__(self, site: Site, channels: tuple[str, ...]) -> None:
        self._site, self._channels = site, channels
        self._settings = settings = site.alarms
        longest_pause_s = 2 + settings.data_timeout_s
        self._caution = Latch("gap_caution", settings.off_delay_s, longest_pause_s)
        self._action = Latch("gap_action", settings.off_delay_s, longest_pause_s)
        self._likely = Spell(longest_pause_s)
        super().__init__(self._caution, self._action)

    def watch(self, samples: Samples, forecasts: Array) -> tuple[Array, list[Change]]:
        """From screened samples and the forecasts made at them: one row of `RISK_DTYPE` for each, and the changes."""
        if GAP not in self._channels or not len(forecasts):
            return np.empty(0, RISK_DTYPE), []
        risk = assess_risk(self._site, forecasts, self._channels)
        return risk, self.watch_risk(risk)

    def watch_risk(self, risk: Array) -> list[Change]:
        settings, time = self._settings, risk["time"]
        far, near = (risk["chance"][:, step_of(horizon)] for horizon in (CAUTION_HORIZON_S, ACTION_HORIZON_S))
        persists = self._likely.lengths(time, far >= settings.action_chance) >= settings.persist_s
        act = (near >= settings.action_chance) | persists
        caution = self._caution.update(
            time, far >= settings.caution_chance, far < CLEAR_SHARE * settings.caution_chance
        )
        return caution + self._action.update(time, act, near < CLEAR_SHARE * settings.action_chance)
