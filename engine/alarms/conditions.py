"""When each alarm's condition begins and ends. Nothing clears for want of data: unknown is not safe."""

import math

import numpy as np

from engine.alarms.catalogue import Change
from engine.forecast.protocol import step_of
from engine.samples import Array
from engine.site import Site
from engine.state import Stateful

CAUTION_HORIZON_S, ACTION_HORIZON_S = 32.0, 16.0
CLEAR_SHARE = 0.5  # a forecast alarm's deadband: the chance must fall below this share of what raised it
DATA_BACK_S = 3.0  # of unbroken samples, before data_lost clears


class Spell(Stateful):
    """How long something has held without a break."""

    STATE = ("_since_s", "_last_s")

    def __init__(self, longest_pause_s: float) -> None:
        self._longest_pause_s = longest_pause_s
        self._since_s = self._last_s = -math.inf

    def lengths(self, time: Array, holds: Array) -> Array:
        """At each moment, in seconds; negative where it does not hold."""
        if not len(time):
            return np.empty(0)
        held_at = np.where(holds, time, -np.inf)
        starts = time - np.r_[self._last_s, held_at[:-1]] > self._longest_pause_s
        since = np.maximum.accumulate(np.r_[self._since_s, np.where(starts, time, -np.inf)])[1:]
        self._since_s, self._last_s = float(since[-1]), float(held_at[-1])
        return np.where(holds, time - since + 1e-6, -1.0)


class Latch(Stateful):
    """Rises at once; falls when it has been clear for the off-delay."""

    STATE = ("active", "_clear")

    def __init__(self, alarm: str, off_delay_s: float, longest_pause_s: float) -> None:
        self._alarm, self._off_delay_s = alarm, off_delay_s
        self.active = False
        self._clear = Spell(longest_pause_s)

    def update(self, time: Array, raised: Array, clear: Array) -> list[Change]:
        if not self.active and not raised.any():
            return []
        decided = raised | (self._clear.lengths(time, clear & ~raised) >= self._off_delay_s)
        time, states = time[decided], np.r_[self.active, raised[decided]]
        self.active = bool(states[-1])
        return [Change(float(time[k]), self._alarm, bool(states[k + 1])) for k in np.flatnonzero(np.diff(states))]


class MeasuredAlarms(Stateful):
    """`gap_breach` and `data_lost`, which need no model."""

    STATE = ("_breach", "_lost", "_deadline_s")

    def __init__(self, site: Site) -> None:
        self._site = site
        settings = site.alarms
        self._breach = Latch("gap_breach", settings.off_delay_s, settings.data_timeout_s)
        self._lost = Latch("data_lost", DATA_BACK_S, settings.data_timeout_s)
        self._deadline_s = settings.data_timeout_s  # for the next valid sample

    def watch_gap(self, time: Array, gap: Array) -> list[Change]:
        known, limit = np.isfinite(gap), self._site.gap.limit_m
        return self._breach.update(time[known], gap[known] < limit, gap[known] >= limit + self._site.alarms.deadband_m)

    def watch_data(self, valid_times: Array, now_s: float) -> list[Change]:
        """The loss is dated to the moment that the timeout ran out, whenever it is noticed."""
        deadlines = np.append(self._deadline_s, valid_times + self._site.alarms.data_timeout_s)
        missed = np.append(valid_times, now_s) > deadlines
        self._deadline_s = float(deadlines[-1])
        if not self._lost.active and not missed.any():
            return []
        before = np.flatnonzero(missed)
        time = np.insert(valid_times, before, deadlines[missed])
        lost = np.insert(np.zeros(len(valid_times), bool), before, True)
        return self._lost.update(time, lost, ~lost)


class ForecastAlarms(Stateful):
    """`gap_caution` and `gap_action`."""

    STATE = ("_caution", "_action", "_likely")

    def __init__(self, site: Site) -> None:
        self._settings = settings = site.alarms
        longest_pause_s = 2 + settings.data_timeout_s
        self._caution = Latch("gap_caution", settings.off_delay_s, longest_pause_s)
        self._action = Latch("gap_action", settings.off_delay_s, longest_pause_s)
        self._likely = Spell(longest_pause_s)

    def watch_risk(self, risk: Array) -> list[Change]:
        settings, time = self._settings, risk["time"]
        far, near = (risk["chance"][:, step_of(horizon)] for horizon in (CAUTION_HORIZON_S, ACTION_HORIZON_S))
        persists = self._likely.lengths(time, far >= settings.action_chance) >= settings.persist_s
        act = (near >= settings.action_chance) | persists
        caution = self._caution.update(
            time, far >= settings.caution_chance, far < CLEAR_SHARE * settings.caution_chance
        )
        return caution + self._action.update(time, act, near < CLEAR_SHARE * settings.action_chance)
