"""The console's watch on itself: the condition of `forecast_degraded`."""

import numpy as np

from engine.alarms.latch import Conditions, Latch
from engine.alarms.scorecard import SUMMARY_EVERY_S, Scorecard
from engine.catalogue import Change
from engine.samples import GAP, Array, Samples, preceding
from engine.site import Site

LEAST_COVERAGE, SOUND_COVERAGE = 0.6, 0.8  # under the first raises; the second is needed to clear
MOST_GROWTH, SOUND_GROWTH = 1.6, 1.4  # likewise; for a pair only, as one body's few channels swell with each wave group
LEAST_GAP_SKILL, LEAST_BODY_SKILL = 0.0, -1.0  # a body that follows short waves has no skill to lose
YOUTH, LEAST_YOUNG_SKILL = 120, -5.0  # summaries, 16 minutes' worth; a model that learns as it goes starts badly
SKILL_DEADBAND = 0.1
TINY_SHARE = 0.1  # of the room between the gap at rest and its limit: errors under this need no skill
TINY_BODY_ERROR = 0.05  # metres or degrees
LONGEST_SILENCE_S = 120.0  # of valid samples with no forecast; after a hole a model needs up to 80 s
OFF_DELAY_S = 60.0


class SelfWatch(Conditions):
    """Raised when coverage or skill collapses, when errors leap, or when the model gives nothing usable."""

    STATE = ("latches", "_scorecard", "_checked", "_silent_s", "_last_s")

    def __init__(self, site: Site, channels: tuple[str, ...]) -> None:
        self._timeout_s = site.alarms.data_timeout_s
        self._latch = Latch("forecast_degraded", OFF_DELAY_S, SUMMARY_EVERY_S + site.alarms.forecast_timeout_s)
        super().__init__(self._latch)
        self._scorecard = Scorecard(channels, self._timeout_s)
        self._least_skill, self._tiny = LEAST_BODY_SKILL, TINY_BODY_ERROR
        self._has_gap = GAP in channels
        if self._has_gap:
            self._least_skill, self._tiny = LEAST_GAP_SKILL, TINY_SHARE * (site.gap.at_rest_m - site.gap.limit_m)
        self._checked = 0
        self._silent_s = self._last_s = -np.inf  # before its first forecast a model is learning, not silent

    def watch(self, samples: Samples, forecasts: Array, stopped: bool = False) -> list[Change]:
        """`stopped` says that the model is known to have failed."""
        if not len(samples):
            return []
        whole = _is_usable(forecasts)
        health = self._scorecard.add(samples, forecasts[whole])
        failed = np.concatenate([forecasts["time"][~whole], samples.time[self._silent(samples, forecasts) | stopped]])
        if not len(health) and not len(failed):
            return []
        raised, clear = self._judge(health)
        time, always = np.concatenate([health["time"], failed]), np.ones(len(failed), bool)
        order = np.argsort(time, kind="stable")
        return self._latch.update(time[order], np.append(raised, always)[order], np.append(clear, ~always)[order])

    def _judge(self, health: Array) -> tuple[Array, Array]:
        """Which rows raise the alarm, and which count towards clearing it."""
        coverage, skill, error = health["coverage"], health["skill"], health["error"]
        needed = np.where(self._checked + np.arange(len(health)) < YOUTH, LEAST_YOUNG_SKILL, self._least_skill)
        self._checked += len(health)
        growth = np.nan_to_num(health["growth"]) * self._has_gap
        raised = (coverage < LEAST_COVERAGE) | (growth > MOST_GROWTH) | ((skill < needed) & (error > self._tiny))
        will_do = (skill >= needed + SKILL_DEADBAND) | (error <= (1 - SKILL_DEADBAND) * self._tiny)
        return raised, (coverage >= SOUND_COVERAGE) & (growth <= SOUND_GROWTH) & will_do

    def _silent(self, samples: Samples, forecasts: Array) -> Array:
        """Which samples find the model silent for too long. Time without data does not count against it."""
        steps_s = samples.time - preceding(self._last_s, samples.time)
        valid = np.isfinite(samples.select(self._scorecard.names).values).all(axis=1) & (steps_s <= self._timeout_s)
        heard_s = np.where(valid, steps_s, 0.0).cumsum()
        origins = samples.time.searchsorted(forecasts["time"])
        since_s = np.concatenate([[-self._silent_s], heard_s[origins]])
        silent_s = heard_s - since_s[origins.searchsorted(np.arange(len(samples)), "right")]
        self._silent_s, self._last_s = float(silent_s[-1]), float(samples.time[-1])
        return silent_s > LONGEST_SILENCE_S + 1e-3


def _is_usable(forecasts: Array) -> Array:
    """Which forecasts are finite throughout, with a band."""
    band = forecasts["half_width"]
    return (np.isfinite(forecasts["mean"]) & np.isfinite(band) & (band > 0)).all(axis=(1, 2))
