"""The forecasting half of a live watch, on a thread of its own: a slow or failed model delays no measured alarm."""

import logging
import math
import threading
import time
from collections import deque
from collections.abc import Callable
from itertools import groupby

import numpy as np

from engine.forecast.protocol import ModelStatus
from engine.forecast.workers import Workers
from engine.live.memory import remember
from engine.live.recorder import Recorder
from engine.pipeline import Forecasting, Foreseen, Measured
from engine.samples import Samples

log = logging.getLogger(__name__)

GATHER_S = 0.05
REMEMBER_S = 3600.0  # the state is some 70 MB, and an hour is learned again in seconds
LAST_FIT_S = 2.0  # the wait for one at the end
RESTART_S = 30.0  # after a failure
MOST_WAITING = 60_000  # batches of samples: ten minutes at 100 Hz

Command = Callable[[Forecasting], object]
Maker = Callable[[], Forecasting]


class ModelThread:
    """`first` makes the model, when the first samples come; `afresh` makes another if that one fails.

    Only the thread holds those two, so that no cycle outlives it.
    """

    def __init__(self, first: Maker, afresh: Maker, workers: Workers, recorder: Recorder) -> None:
        self._workers, self._recorder = workers, recorder
        self.results: deque[Foreseen] = deque()
        self.statuses: deque[tuple[float, ModelStatus]] = deque()  # besides those in the results
        self.active: frozenset[str] | None = None  # its alarms that stand; unknown until it has a model
        self.reached_s = self.given_s = -math.inf
        self.closing = threading.Event()
        self._waiting: deque[Measured | Command] = deque(maxlen=MOST_WAITING)
        self._forecasting: Forecasting | None = None
        self._remembered_s, self._failed_s = math.inf, -math.inf
        self._thread = threading.Thread(target=self._run, args=(first, afresh), name="model", daemon=True)
        self._thread.start()

    def give(self, work: Measured | Command) -> None:
        """Samples, or something to do to the model between them."""
        self._waiting.append(work)
        if isinstance(work, Measured):
            self.given_s = float(work.samples.time[-1])

    def close(self) -> None:
        self.closing.set()
        self._thread.join(5)

    def _run(self, first: Maker, afresh: Maker) -> None:
        while not self.closing.wait(GATHER_S):
            if self._forecasting is None and not any(isinstance(work, Measured) for work in self._waiting.copy()):
                continue
            work = [self._waiting.popleft() for _ in range(len(self._waiting))]
            try:
                self._forecasting = self._forecasting or first()
                for _, run in groupby(work, lambda item: isinstance(item, Measured)):
                    self._do(self._forecasting, list(run), afresh)
            except Exception as error:
                log.exception("The live model failed")
                first, self._forecasting = afresh, None
                failed = ModelStatus(stopped=True, fault=f"{type(error).__name__}: {error}")
                self.statuses.append((self.reached_s, failed))
                self.closing.wait(RESTART_S)
        deadline = time.monotonic() + LAST_FIT_S
        while self._forecasting is not None and not self._workers.idle and time.monotonic() < deadline:
            time.sleep(GATHER_S)
        self._remember(0.0)

    def _do(self, forecasting: Forecasting, run: list[Measured | Command], afresh: Maker) -> None:
        for command in run:
            if not isinstance(command, Measured):
                command(forecasting)
        if parts := [part for part in run if isinstance(part, Measured)]:
            moments, values = (np.concatenate([getattr(p.samples, name) for p in parts]) for name in ("time", "values"))
            jumps = np.concatenate([part.jumps for part in parts])
            status = forecasting.status
            foreseen = forecasting.advance(Samples(parts[0].samples.channels, moments, values), jumps)
            now_s = float(moments[-1])
            if status.stopped != forecasting.status.stopped:
                self._failed_s = now_s
                log.error("The live model failed: %s", forecasting.status.fault)
            if len(foreseen.forecasts) or foreseen.statuses or foreseen.changes:
                self.results.append(foreseen)
            if forecasting.status.stopped and now_s > self._failed_s + RESTART_S:
                self._forecasting = afresh()
                self._forecasting.resume(forecasting.active)
            self.active, self.reached_s = frozenset(forecasting.active), now_s
            self._remember(REMEMBER_S)
        else:
            self.active = frozenset(forecasting.active)

    def _remember(self, interval_s: float) -> None:
        """Only between fits, as the state would wait for them."""
        forecasting = self._forecasting
        self._remembered_s = min(self._remembered_s, self.reached_s)  # at first, counted from the first samples
        due = self.reached_s >= self._remembered_s + interval_s
        if due and forecasting is not None and not forecasting.status.stopped and self._workers.idle:
            remember(forecasting, self.reached_s, self._recorder)
            self._remembered_s = self.reached_s
