"""A value that changes now and then, and what it was at any moment."""

from bisect import bisect_right
from typing import Generic, TypeVar

T = TypeVar("T")
MOST_CHANGES = 20_000


class Timeline(Generic[T]):
    """The oldest changes are forgotten; before the first that is left, that one stands."""

    def __init__(self, first: T) -> None:
        self._times, self._values = [-float("inf")], [first]

    def add(self, time_s: float, value: T) -> None:
        self._times.append(max(time_s, self._times[-1]))
        self._values.append(value)
        if len(self._times) > MOST_CHANGES:
            del self._times[: MOST_CHANGES // 10], self._values[: MOST_CHANGES // 10]

    def at(self, time_s: float) -> T:
        return self._values[max(0, bisect_right(self._times, time_s) - 1)]
