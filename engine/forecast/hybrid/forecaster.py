"""`hybrid`: a linear forecast, and a Bayesian network on what that leaves."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from engine.forecast.frames import BodyFrame, PairFrame
from engine.forecast.hybrid.correction import Correction
from engine.forecast.hybrid.gap import GapForecast
from engine.forecast.hybrid.linear import MOTION_EDGES_S, WAVE_EDGES_S, LinearForecast
from engine.forecast.hybrid.sums import SUMS
from engine.forecast.online import OnlineForecaster
from engine.forecast.protocol import STEP_S, ModelStatus
from engine.forecast.workers import Workers
from engine.samples import GAP, LEAST_GAP, WAVE, Array, Samples, has_gap, motion_channels
from engine.site import Site
from engine.state import Arrays, Stateful

WARM_EXAMPLES = 1000  # what a saved model counts for, about half an hour
# Each fit's name in a model file, which must never change, and its place in a learner's state.
SAVED = {
    "joint": "_linear._joint._model.fit",
    "own": "_linear._own._model.fit",
    "rollout": "_linear._rollout._model.fit",
    "network": "_correction._posterior",
}


class Hybrid(Stateful):
    """With a wave channel a second learner uses it, and the first stands in whenever the wave is missing."""

    STATE = ("_learners",)

    def __init__(self, site: Site, channels: tuple[str, ...], period_s: float, workers: Workers) -> None:
        frame = PairFrame(site) if has_gap(channels) else BodyFrame(motion_channels(channels))
        self.channels = frame.channels
        self._learners = {"motion": Learner(frame, False, period_s, workers)}
        if WAVE in channels:
            self._learners["wave"] = Learner(frame, True, period_s, workers)

    @property
    def next_origin_s(self) -> float:
        return self._learners["motion"].next_origin_s

    def observe(self, samples: Samples, jumps: Array) -> tuple[Array, list[tuple[float, ModelStatus]]]:
        forecasts, statuses = self._learners["motion"].observe(samples, jumps)
        if "wave" in self._learners:
            better, _ = self._learners["wave"].observe(samples, jumps)
            _, here, there = np.intersect1d(forecasts["time"], better["time"], return_indices=True)
            forecasts[here] = better[there]
        return forecasts, statuses

    def learned(self) -> Arrays:
        """What carries over to the same carrier's next operation: the fitted models, not the bands or the blend."""
        state = self.state()
        return {
            name + key.removeprefix(place): value
            for name, place in self._saved_places().items()
            for key, value in state.items()
            if key.startswith(place)
        }

    def warm_start(self, learned: Mapping[str, Array]) -> None:
        """Call it before the first sample. Arrays that do not fit raise a `ValueError` or a `LookupError`."""
        state = self.state()
        for name, place in self._saved_places().items():
            fit = {key.removeprefix(name): value for key, value in learned.items() if key.startswith(name)}
            if "count" in fit:  # the old examples count for little, as the next sea will be another
                fit |= {key: fit[key] * min(1.0, WARM_EXAMPLES / fit["count"]) for key in SUMS}
            state |= {place + key: value for key, value in fit.items()}
        self.restore(state)
        for learner in self._learners.values():
            learner.try_out()
        self.restore(state)

    def _saved_places(self) -> dict[str, str]:
        return {
            f"{who}.{name}.": f"_learners.{who}.{place}." for who in self._learners for name, place in SAVED.items()
        }


class Learner(OnlineForecaster):
    STATE = (*OnlineForecaster.STATE, "_linear", "_gap", "_correction")

    def __init__(self, frame: BodyFrame, with_wave: bool, period_s: float, workers: Workers) -> None:
        super().__init__(frame, (WAVE_EDGES_S if with_wave else MOTION_EDGES_S)[-1], period_s, with_wave)
        self._with_wave = with_wave
        self._linear = LinearForecast(frame, with_wave, workers)
        self._gap = GapForecast()
        self._gap_columns = np.flatnonzero(np.isin(frame.columns, (GAP, LEAST_GAP)))  # none for one body
        self._correction = Correction(len(frame.corrected), workers)

    def try_out(self) -> None:
        """Forecast from made-up rest, so that fits of the wrong shape fail now. It spoils the state."""
        self._track.extend(
            np.array([0.0, self._look_back_s]), np.zeros((2, len(self._frame.columns) + self._with_wave))
        )
        self._paths(self._track.time[-1:], np.zeros((1, len(self._frame.columns))))

    def _status(self) -> ModelStatus:
        return replace(super()._status(), network=self._correction.status, fault=self._correction.fault)

    def _paths(self, time: Array, present: Array) -> Arrays:
        frame, gaps = self._frame, self._gap_columns
        means = self._track.block_means(time, MOTION_EDGES_S, np.concatenate([frame.linear, gaps[:1]]))
        past, past_gap = means[..., : len(frame.linear)], means[..., len(frame.linear) :]
        wave = np.empty((len(time), 0))
        if self._with_wave:
            wave = self._track.block_means(time, WAVE_EDGES_S, np.array([-1]))[..., 0]
        before = self._track.block_means(time - STEP_S, MOTION_EDGES_S[:6], frame.linear)
        linear, made = self._linear.predict(past, before, wave, present[:, frame.linear])
        mean = np.zeros((*linear.shape[:2], len(frame.columns)))
        mean[..., frame.linear] = linear
        frame.derive_gap(mean, present, self._calibrator.spread)
        if len(gaps):
            mean[..., gaps], for_later = self._gap.predict(mean[..., gaps], past_gap)
            made |= for_later

        made["inputs"], made["uncorrected"] = frame.network_inputs(past, linear), mean[..., frame.corrected]
        made["shift"], made["log_shape"] = self._correction.propose(made["inputs"])
        shape = np.ones_like(mean)
        shift, shape[..., frame.corrected] = self._correction.temper(made["shift"], made["log_shape"])
        mean[..., frame.corrected] += shift
        frame.derive_poses(mean)
        return made | {"mean": mean, "shape": shape}

    def _improve(self, now_s: float, made: Arrays, truth: Array, due: Array) -> None:
        done, residuals = due[:, -1], truth[..., self._frame.corrected] - made["uncorrected"]
        self._linear.learn(now_s, made, truth[..., self._frame.linear], due)
        if len(self._gap_columns):
            self._gap.learn(made, truth[..., self._gap_columns], due)
        self._correction.judge(residuals, made["shift"], made["log_shape"], due)
        self._correction.learn(now_s, made["inputs"][done], residuals[done])
