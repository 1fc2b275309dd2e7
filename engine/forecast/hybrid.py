"""The default forecaster. It learns as it watches; `docs/methods.md` describes how."""

import numpy as np

from engine.forecast.frames import BodyFrame, PairFrame
from engine.forecast.learner import Learner
from engine.forecast.protocol import ModelStatus, forecast_dtype
from engine.forecast.workers import Workers
from engine.samples import WAVE, Array, Samples, has_gap, motion_channels
from engine.site import Site
from engine.state import Stateful


class Hybrid(Stateful):
    """With a wave channel a second learner uses it, and the first stands in whenever the wave is missing."""

    STATE = ("_learners",)

    def __init__(self, site: Site, channels: tuple[str, ...], period_s: float, workers: Workers) -> None:
        frame = PairFrame(site) if has_gap(channels) else BodyFrame(motion_channels(channels))
        self.channels = frame.channels
        self._learners = {"motion": Learner(frame, False, period_s, workers)}
        if WAVE in channels:
            self._learners["wave"] = Learner(frame, True, period_s, workers)

    def observe(self, samples: Samples, jumps: Array) -> tuple[Array, list[tuple[float, ModelStatus]]]:
        forecasts, statuses = self._run("motion", samples, jumps)
        if "wave" in self._learners:
            better, _ = self._run("wave", samples, jumps)
            _, here, there = np.intersect1d(forecasts["time"], better["time"], return_indices=True)
            forecasts[here] = better[there]
        return forecasts, statuses

    def _run(self, name: str, samples: Samples, jumps: Array) -> tuple[Array, list[tuple[float, ModelStatus]]]:
        batches, statuses = [np.empty(0, forecast_dtype(len(self.channels)))], []
        for time, status, forecasts in self._learners[name].observe(samples, jumps):
            statuses.append((time, status))
            if forecasts is not None:
                batches.append(forecasts)
        return np.concatenate(batches), statuses
