"""Tell a stuck quantity from one that merely rests on a digit."""

import math

LEAST_S = 1.5
LONGER = 6.0  # than any recent rest. At a smooth crest, a rest is at most five times the one before
MEMORY_S = 600.0  # of the rests
STRIDE = 10.0  # digits
STRIDES, LIVELY_S = 3, 20.0  # it must have made so many strides in this time before it stopped


class Stillness:
    __slots__ = ("_anchor", "_longest_s", "_strides_s", "_values", "changed_s", "digit", "frozen")

    def __init__(self) -> None:
        self._values: tuple[float, ...] = ()
        self._anchor: tuple[float, ...] = ()  # where its last stride ended
        self._strides_s = [-math.inf] * STRIDES
        self._longest_s = 0.0
        self.changed_s = -math.inf  # the first reading is no change
        self.digit = math.inf  # the least change seen
        self.frozen = False  # set by whoever has the evidence; the next change clears it

    def is_overdue(self, time_s: float, values: tuple[float, ...]) -> bool:
        """Take a reading, and tell whether a lively quantity has stood for much longer than is usual."""
        rest_s = time_s - self.changed_s
        if values == self._values:
            return rest_s > max(LEAST_S, LONGER * self._longest_s) and self.changed_s < self._strides_s[0] + LIVELY_S
        if self._values:
            step = math.dist(values, self._values)
            if rest_s < math.inf and (not self.frozen or step < 1.5 * self.digit):  # it was a rest after all
                self._longest_s = max(rest_s, self._longest_s * (1 - rest_s / MEMORY_S))
            self.changed_s, self.frozen = time_s, False
            if step < self.digit:
                self.digit = step
        if not self._anchor or math.dist(values, self._anchor) >= STRIDE * self.digit:
            self._anchor, self._strides_s = values, [*self._strides_s[1:], time_s]
        self._values = values
        return False

    def skip(self, hole_s: float) -> None:
        """A time with no readings is no rest."""
        self.changed_s += hole_s
