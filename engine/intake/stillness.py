"""Tell a stuck quantity from one that merely rests on a digit."""

import math

LEAST_S = 1.5
LONGER = 6.0  # than any recent rest. At a smooth crest, a rest is at most five times the one before
LEAST_CHANGES = 10
MEMORY_S = 600.0


class Stillness:
    __slots__ = ("_changes", "_longest_s", "_values", "changed_s", "digit", "frozen")

    def __init__(self) -> None:
        self._values: tuple[float, ...] = ()
        self._changes, self._longest_s = 0, 0.0
        self.changed_s = -math.inf  # the first reading is no change
        self.digit = math.inf  # the least change seen
        self.frozen = False  # set by whoever has the evidence; the next change clears it

    def is_overdue(self, time_s: float, values: tuple[float, ...]) -> bool:
        """Take a reading, and tell whether it has stood for much longer than is usual."""
        rest_s = time_s - self.changed_s
        if values == self._values:
            return self._changes >= LEAST_CHANGES and rest_s > max(LEAST_S, LONGER * self._longest_s)
        if self._values:
            step = math.dist(values, self._values)
            if self._changes and (not self.frozen or step < 1.5 * self.digit):  # it was a rest after all
                self._longest_s = max(rest_s, self._longest_s * (1 - min(rest_s / MEMORY_S, 1.0)))
            self._changes += 1
            self.changed_s, self.digit, self.frozen = time_s, min(step, self.digit), False
        self._values = values
        return False

    def skip(self, hole_s: float) -> None:
        """A time with no readings is no rest."""
        self.changed_s += hole_s
