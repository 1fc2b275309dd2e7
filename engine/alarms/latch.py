"""The parts that conditions are made of. Nothing clears for want of data: unknown is not safe."""

import math
from collections.abc import Collection
from typing import ClassVar

import numpy as np

from engine.catalogue import Change
from engine.samples import Array, preceding
from engine.state import Stateful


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
        starts = time - preceding(self._last_s, held_at) > self._longest_pause_s
        since = np.maximum.accumulate(np.where(starts, time, self._since_s))
        self._since_s, self._last_s = float(since[-1]), float(held_at[-1])
        return np.where(holds, time - since + 1e-6, -1.0)


class Latch(Stateful):
    """Rises at once; falls when it has been clear for the off-delay."""

    STATE = ("active", "_clear")

    def __init__(self, alarm: str, off_delay_s: float, longest_pause_s: float) -> None:
        self.alarm, self._off_delay_s = alarm, off_delay_s
        self.active = False
        self._clear = Spell(longest_pause_s)

    def update(self, time: Array, raised: Array, clear: Array) -> list[Change]:
        if not self.active and not raised.any():
            return []
        decided = raised | (self._clear.lengths(time, clear & ~raised) >= self._off_delay_s)
        time, states = time[decided], raised[decided]
        (turns,) = np.nonzero(states != preceding(self.active, states))
        self.active = bool(states[-1]) if len(states) else self.active
        return [Change(float(time[k]), self.alarm, bool(states[k])) for k in turns]


class Conditions(Stateful):
    """Some alarms' conditions, each ending in a latch. The state's shape does not depend on the site's limits."""

    STATE: ClassVar[tuple[str, ...]] = ("latches",)

    def __init__(self, *latches: Latch) -> None:
        self.latches = {latch.alarm: latch for latch in latches}

    @property
    def active(self) -> set[str]:
        return {name for name, latch in self.latches.items() if latch.active}

    def resume(self, active: Collection[str]) -> None:
        """Carry on from a watch in which these alarms stood."""
        for name, latch in self.latches.items():
            latch.active = name in active
