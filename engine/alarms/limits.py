"""The conditions of the fenders', hawsers', arms' and single motions' alarms."""

import numpy as np

from engine.alarms.foreseen import CLEAR_SHARE
from engine.alarms.gauges import Gauges
from engine.alarms.latch import Conditions, Latch
from engine.alarms.limit_forecast import LimitForecast
from engine.alarms.limit_stages import CLEAR_USE, LIKELY_TO_PASS, MAY_PASS, MEASURED, STAGE_OF
from engine.alarms.limit_use import ACTION_HORIZON, CAUTION_HORIZON, LIMITS_DTYPE
from engine.catalogue import Change
from engine.samples import Array, Samples, has_gap
from engine.site import Site


class LimitAlarms(Conditions):
    """The measured stages. They need no model, and work from the first sample."""

    def __init__(self, site: Site, channels: tuple[str, ...]) -> None:
        settings = site.alarms
        super().__init__(*(Latch(name, settings.off_delay_s, settings.data_timeout_s) for name in MEASURED))
        self._gauges = gauges = Gauges(site, channels)
        self._stages = {}  # each alarm's bounds, and their limits
        for name, stage in MEASURED.items():
            bounds = stage.bounds(gauges)
            self._stages[name] = bounds, gauges.stages[bounds, stage.level, None]

    def watch(self, samples: Samples) -> list[Change]:
        if not len(samples):
            return []
        excursions = self._gauges.excursions(samples.values)
        any_past = (excursions > self._gauges.limits[:, None]).any()
        changes = []
        for name, latch in self.latches.items():
            if any_past or latch.active:
                bounds, limits = self._stages[name]
                use = excursions[bounds] / limits
                raised, clear = (use > 1).any(axis=0), (use <= CLEAR_USE).all(axis=0)
                known = raised | ~np.isnan(use).any(axis=0)
                changes += latch.update(samples.time[known], raised[known], clear[known])
        return changes


class LimitWarnings(Conditions):
    """The forecast stages, at the same chances as the gap's. An unknown chance neither raises nor clears."""

    STATE = ("latches", "_forecast")

    def __init__(self, site: Site, channels: tuple[str, ...]) -> None:
        settings = site.alarms
        self._rules = dict.fromkeys(MAY_PASS, (CAUTION_HORIZON, settings.caution_chance))
        self._rules |= dict.fromkeys(LIKELY_TO_PASS, (ACTION_HORIZON, settings.action_chance))
        super().__init__(*(Latch(name, settings.off_delay_s, settings.forecast_timeout_s) for name in self._rules))
        self._forecast = LimitForecast(site, channels)
        gauges = self._forecast.gauges
        self._watched = {name: [gauges.bounds[k].gauge for k in STAGE_OF[name].bounds(gauges)] for name in self._rules}
        self._has_news = bool(gauges.bounds) or has_gap(channels)

    def watch(self, samples: Samples, forecasts: Array) -> tuple[Array, list[Change]]:
        """From screened samples and the forecasts made at them: rows of `LIMITS_DTYPE`, and the changes."""
        if not len(samples):
            return np.empty(0, LIMITS_DTYPE), []
        rows, changes = self._forecast.observe(samples, forecasts), []
        if len(rows):
            time, chances = rows["time"], rows["chance"].astype(float)
            likeliest = np.fmax.reduce(chances, axis=(0, 1, 3)).tolist()  # by horizon
            for name, (horizon, needed) in self._rules.items():
                if likeliest[horizon] < needed and not self.latches[name].active:
                    continue
                chance = chances[:, self._watched[name], horizon, STAGE_OF[name].level]
                highest, known = np.fmax.reduce(chance, axis=1, initial=0), ~np.isnan(chance.sum(axis=1))
                changes += self.latches[name].update(time, highest >= needed, known & (highest < CLEAR_SHARE * needed))
        return rows if self._has_news else rows[:0], changes
