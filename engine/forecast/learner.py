"""`hybrid` for one set of inputs: it forecasts on a grid of data time, and learns from what then happens."""

from collections.abc import Iterator

import numpy as np

from engine.conditioning.holes import HoleBridge, Stretch
from engine.forecast.calibration import Calibrator
from engine.forecast.correction import Correction
from engine.forecast.frames import BodyFrame
from engine.forecast.linear import MOTION_EDGES_S, WAVE_EDGES_S, LinearForecast
from engine.forecast.protocol import AHEAD_S, STEP_S, ModelStatus, forecast_dtype
from engine.forecast.track import Track
from engine.forecast.workers import Workers
from engine.samples import WAVE, Array, Samples
from engine.state import Arrays, Stateful

ROUND = 20  # forecasts between two rounds of learning; within a round nothing changes, so they can be made together
READY_AFTER_S = 120.0  # of forecasting unseen, by when every step ahead has errors to size its band


class Learner(Stateful):
    STATE = ("_bridge", "_track", "_linear", "_correction", "_calibrator", "_open", "_cell", "_since_s", "_scored_s",
             "_expected_s", "_count", "_rounds")  # fmt: skip

    def __init__(self, frame: BodyFrame, with_wave: bool, period_s: float, workers: Workers) -> None:
        self._frame, self._with_wave = frame, with_wave
        self._sources = frame.sources + (WAVE,) * with_wave
        self._look_back_s = (WAVE_EDGES_S if with_wave else MOTION_EDGES_S)[-1]
        # The first sample in each cell of the grid is an origin, so origins are at most 2 s apart.
        self._cell_s = max(1.0, min(STEP_S, np.floor(10 * (2 - period_s) + 1e-6) / 10))
        self._ready_rounds = int(np.ceil(READY_AFTER_S / (ROUND * self._cell_s)))
        self._bridge = HoleBridge(self._sources)
        self._track = Track(len(frame.columns) + with_wave)
        self._linear = LinearForecast(frame, with_wave, workers)
        self._correction = Correction(len(frame.corrected), workers)
        self._calibrator = Calibrator(len(frame.columns))
        self._open: Arrays = {}  # forecasts whose time has not wholly come
        self._cell = -np.inf
        self._since_s = 0.0  # when the unbroken track began
        self._scored_s, self._expected_s = -np.inf, np.inf
        self._count = self._rounds = 0

    def observe(self, samples: Samples, jumps: Array) -> Iterator[tuple[float, ModelStatus, Array | None]]:
        """Each batch of forecasts (None while it is too soon), with the status from its first moment on."""
        for stretch in self._bridge.push(samples.select(self._sources), jumps):
            if not stretch.continues:
                self._track.forget_before(np.inf)
                self._open, self._since_s = {}, float(stretch.time[0])
                unseen = max(0, (self._ready_rounds - self._rounds) * ROUND - self._count)
                self._expected_s = self._since_s + self._look_back_s + unseen * self._cell_s
                yield self._since_s, self._status(), None
            yield from self._follow(stretch)

    def _follow(self, stretch: Stretch) -> Iterator[tuple[float, ModelStatus, Array | None]]:
        motions = len(self._frame.sources)
        columns = np.c_[self._frame.to_columns(stretch.values[:, :motions]), stretch.values[:, motions:]]
        origins, taken = self._origins(stretch), 0
        while len(origins):
            batch, origins = np.split(origins, [ROUND - self._count])
            self._track.extend(stretch.time[taken : batch[-1] + 1], columns[taken : batch[-1] + 1])
            taken = batch[-1] + 1
            forecasts = self._predict(stretch.time[batch], columns[batch])
            yield float(stretch.time[batch[0]]), self._status(), forecasts if self._ready else None
            self._count = (self._count + len(batch)) % ROUND
            if not self._count:
                self._learn()
        if taken < len(columns):
            self._track.extend(stretch.time[taken:], columns[taken:])

    def _origins(self, stretch: Stretch) -> Array:
        rows = np.flatnonzero(stretch.measured)
        cells = np.floor(stretch.time[rows] / self._cell_s + 1e-6)
        rows, self._cell = rows[np.diff(cells, prepend=self._cell) > 0], float(cells[-1])
        return rows[stretch.time[rows] >= self._since_s + self._look_back_s]

    @property
    def _ready(self) -> bool:
        return self._rounds >= self._ready_rounds and self._calibrator.scored > 0

    def _status(self) -> ModelStatus:
        return ModelStatus(not self._ready, self._expected_s, self._correction.status, fault=self._correction.fault)

    def _predict(self, time: Array, present: Array) -> Array:
        frame = self._frame
        past = self._track.block_means(time, MOTION_EDGES_S, frame.linear)
        wave = np.empty((len(time), 0))
        if self._with_wave:
            wave = self._track.block_means(time, WAVE_EDGES_S, np.array([-1]))[..., 0]
        linear, made = self._linear.predict(past, wave)
        mean = np.zeros((*linear.shape[:2], len(frame.columns)))
        mean[..., frame.linear] = linear
        frame.derive_gap(mean, present, self._calibrator.spread)

        inputs, uncorrected = frame.network_inputs(past, linear), mean[..., frame.corrected]
        proposed_shift, log_shape = self._correction.propose(inputs)
        shape = np.ones_like(mean)
        shift, shape[..., frame.corrected] = self._correction.temper(proposed_shift, log_shape)
        mean[..., frame.corrected] += shift
        frame.derive_poses(mean)
        half_width = self._calibrator.half_widths(shape)

        made |= {"time": time, "inputs": inputs, "uncorrected": uncorrected, "shift": proposed_shift}
        made |= {"log_shape": log_shape, "mean": mean, "shape": shape, "half_width": half_width * self._ready}
        self._open = {key: np.concatenate([self._open[key], new]) if self._open else new for key, new in made.items()}

        shown = len(frame.channels)
        forecasts = np.empty(len(time), forecast_dtype(shown))
        forecasts["time"], forecasts["mean"] = time, mean[..., :shown]
        forecasts["below"] = forecasts["above"] = half_width[..., :shown]
        forecasts["skill"] = self._calibrator.skill[:, :shown]
        return forecasts

    def _learn(self) -> None:
        frame, made, now_s = self._frame, self._open, float(self._track.time[-1])
        moments, known_s = made["time"][:, None] + AHEAD_S, float(self._track.time[-2])
        due, self._scored_s = (moments > self._scored_s + 1e-6) & (moments <= known_s + 1e-6), known_s
        truth = self._track.at(moments)[..., : len(frame.columns)]
        if frame.least is not None:
            truth[..., frame.least] = self._track.least_until(made["time"], AHEAD_S, frame.least)

        done, residuals = due[:, -1], truth[..., frame.corrected] - made["uncorrected"]
        self._linear.learn(now_s, made, truth[..., frame.linear], due)
        self._correction.judge(residuals, made["shift"], made["log_shape"], due)
        self._correction.learn(now_s, made["inputs"][done], residuals[done])
        self._calibrator.learn(truth - made["mean"], truth, made["shape"], made["half_width"], due)

        self._open = {key: values[~done] for key, values in made.items()}
        self._track.forget_before(now_s - max(self._look_back_s, AHEAD_S[-1]) - 10)
        self._rounds += 1
