"""When rows fall: evenly, and so that the last is at the newest moment that the sensors have reached."""

import math

EARLY = 0.4  # of the sensors' period: a reading this much short of a whole row's interval gives its row
LONGEST_BACKLOG_S = 30.0


class RowTimes:
    def __init__(self, rate_hz: float) -> None:
        self._period_s = 1 / rate_hz
        self.measured_s = self._stamped_s = -math.inf  # of the last row
        self.soonest_s = math.inf  # no row falls before this, whatever the sensors' rate; first set to start them

    def until(self, reached_s: float, sensor_period_s: float, now_s: float) -> list[tuple[float, float]]:
        """Each new row's time by the sensors, and its stamp. They differ while the clocks' offset is settling."""
        times, period_s, stamp_s = [], self._period_s, min(reached_s, now_s)
        if self.measured_s == -math.inf:
            self.measured_s, self._stamped_s = self.soonest_s, min(self.soonest_s, now_s)
            times = [(self.measured_s, self._stamped_s)]
        span_s = min(reached_s - self.measured_s, LONGEST_BACKLOG_S)
        if span_s >= period_s - EARLY * min(sensor_period_s, period_s) and stamp_s >= self._stamped_s + 1e-3:
            count, stamp_span_s = max(round(span_s / period_s), 1), min(stamp_s - self._stamped_s, span_s)
            self.measured_s, self._stamped_s = reached_s, stamp_s
            backs = [number / count for number in range(count - 1, -1, -1)]
            times += [(reached_s - back * span_s, stamp_s - back * stamp_span_s) for back in backs]
        self.soonest_s = self.measured_s + (1 - EARLY) * period_s
        return times
