"""When rows fall: evenly, and so that the last is at the newest moment that the sensors have reached."""

import math

EARLY = 0.4  # of the sensors' period: a reading this much short of a whole row's interval gives its row
LONGEST_BACKLOG_S = 30.0
LEAST_STEP_S = 1e-3


class RowTimes:
    def __init__(self, rate_hz: float) -> None:
        self.period_s = 1 / rate_hz
        self.first_s = math.inf  # to be set before any row falls
        self.measured_s = self._stamped_s = -math.inf  # of the last row

    def is_due(self, reached_s: float, sensor_period_s: float) -> bool:
        return reached_s - self.measured_s >= self.period_s - EARLY * min(sensor_period_s, self.period_s)

    def until(self, reached_s: float, now_s: float) -> list[tuple[float, float]]:
        """Each new row's time by the sensors, and its stamp. They differ while the clocks' offset is settling."""
        if self.measured_s == -math.inf:
            self.measured_s, self._stamped_s = self.first_s, min(self.first_s, now_s)
            first = [(self.measured_s, self._stamped_s)]
            return first + self.until(reached_s, now_s) if self.is_due(reached_s, self.period_s) else first
        span_s, stamp_s = min(reached_s - self.measured_s, LONGEST_BACKLOG_S), min(reached_s, now_s)
        if stamp_s < self._stamped_s + LEAST_STEP_S:
            return []
        count, stamp_span_s = max(round(span_s / self.period_s), 1), min(stamp_s - self._stamped_s, span_s)
        self.measured_s, self._stamped_s = reached_s, stamp_s
        backs = [number / count for number in range(count - 1, -1, -1)]
        return [(reached_s - back * span_s, stamp_s - back * stamp_span_s) for back in backs]
