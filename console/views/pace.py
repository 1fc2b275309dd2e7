"""When to draw again what moves by less than a pixel in a frame."""

import math

STILL_S = 0.28


class Pace:
    def __init__(self) -> None:
        self._look: object = None
        self._drawn_s = self._asked_s = math.nan

    def is_due(self, look: object, now_s: float) -> bool:
        """Every `STILL_S`; and at once if its `look` has changed, or if time has stopped or gone back."""
        has_stopped = now_s == self._asked_s and now_s != self._drawn_s
        self._asked_s = now_s
        if look == self._look and 0 <= now_s - self._drawn_s < STILL_S and not has_stopped:
            return False
        self._look, self._drawn_s = look, now_s
        return True
