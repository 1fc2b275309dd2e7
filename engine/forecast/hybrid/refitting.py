"""A least-squares model that is solved again every few minutes, on the fitting thread."""

from collections.abc import Callable
from typing import Any

import numpy as np

from engine.forecast.workers import Deferred, Workers
from engine.state import Arrays, Stateful, joined

REFIT_S = 300.0


class Refitting(Stateful):
    STATE = ("fit", "_next", "_waiting", "_asked_s")

    def __init__(self, solve: Callable[..., Arrays], workers: Workers, delay_s: float) -> None:
        """`solve` takes the last fit, the examples since, and any further arguments of `learn`.

        A fit takes effect `delay_s` after it is asked for: a replay forecasts on meanwhile.
        """
        self._solve, self._workers, self._delay_s = solve, workers, delay_s
        self.fit: Arrays = {}  # empty until the first has come
        self._next = Deferred()
        self._waiting: Arrays = {}
        self._asked_s = -np.inf

    @property
    def examples(self) -> float:
        return float(self.fit.get("count", 0.0))

    def learn(self, now_s: float, examples: Arrays, *arguments: Any) -> None:
        self.fit = self._next.collect(now_s) or self.fit
        if self._next.fault:
            raise RuntimeError(self._next.fault)
        if len(examples["x"]):
            self._waiting = joined(self._waiting, examples)
        # While every example counts, fits are more frequent and take effect sooner.
        interval_s, delay_s = min(REFIT_S, 25 + 0.4 * self.examples), self._delay_s * min(1, self.examples / 2000)
        if self._waiting and not self._next.busy and now_s >= self._asked_s + interval_s:
            self._next.start(self._workers.in_thread(self._solve, self.fit, self._waiting, *arguments), now_s + delay_s)
            self._waiting, self._asked_s = {}, now_s
