"""What every forecaster does around its model: pick origins on a grid of data time, score them, calibrate the bands."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from engine.conditioning.holes import HoleBridge, Stretch
from engine.forecast.calibration import Calibrator
from engine.forecast.frames import BodyFrame
from engine.forecast.protocol import AHEAD_S, STEP_S, ModelStatus, forecast_dtype
from engine.forecast.track import Track
from engine.samples import WAVE, Array, Samples, preceding
from engine.state import Arrays, Stateful, joined

# Within a round of forecasts nothing is learned, so they can be made together. Rounds are shorter at first.
ROUND, LATER_ROUND, EARLY_ROUNDS = 20, 30, 40
READY_AFTER_S = 120.0  # of forecasting unseen, by when every step ahead has errors to size its band

Batch = tuple[float, ModelStatus, Array | None]  # from this moment: the status, and forecasts unless it is too soon


class OnlineForecaster(Stateful, ABC):
    """A `Forecaster` once `_paths` is given. The track holds the frame's columns, then the wave if it is used."""

    STATE: ClassVar[tuple[str, ...]] = (
        "_bridge", "_track", "_calibrator", "_open", "_cell", "_since_s", "_scored_s", "_expected_s", "_count",
        "_rounds",
    )  # fmt: skip

    def __init__(self, frame: BodyFrame, look_back_s: float, period_s: float, with_wave: bool = False) -> None:
        self.channels = frame.channels
        self._frame, self._look_back_s = frame, look_back_s
        self._sources = frame.sources + (WAVE,) * with_wave
        # The first sample in each cell of the grid is an origin, so origins are at most 2 s apart.
        self._cell_s = max(1.0, min(STEP_S, np.floor(10 * (2 - period_s) + 1e-6) / 10))
        self._ready_rounds = int(np.ceil(READY_AFTER_S / (ROUND * self._cell_s)))
        self._bridge = HoleBridge(self._sources)
        self._track = Track(len(frame.columns) + with_wave)
        self._calibrator = Calibrator(len(frame.columns))
        self._open: Arrays = {}  # forecasts whose time has not wholly come
        self._newest: list[Arrays] = []  # more of them, not yet joined on
        self._cell = -np.inf
        self._since_s = 0.0  # when the unbroken track began
        self._scored_s, self._expected_s = -np.inf, np.inf
        self._count = self._rounds = 0

    @abstractmethod
    def _paths(self, time: Array, present: Array) -> Arrays:
        """From origins and their columns: "mean" and the band's "shape", each (origins, steps, columns).

        Anything else in the result, one row for each origin, comes back to `_improve`. Read the track only up to each
        origin: it runs on to the last of them.
        """

    def _improve(self, now_s: float, made: Arrays, truth: Array, due: Array) -> None:
        """Learn from open forecasts. `due` (forecasts, steps) marks where `truth` has newly become known."""

    def _status(self) -> ModelStatus:
        return ModelStatus(not self._ready, self._expected_s)

    @property
    def _ready(self) -> bool:
        return self._rounds >= self._ready_rounds and self._calibrator.scored > 0

    @property
    def next_origin_s(self) -> float:
        return (self._cell + 1) * self._cell_s - 1e-3

    def observe(self, samples: Samples, jumps: Array) -> tuple[Array, list[tuple[float, ModelStatus]]]:
        batches: list[Batch] = []
        for stretch in self._bridge.push(samples.select(self._sources), jumps):
            if not stretch.continues:
                self._start_track(float(stretch.time[0]))
                batches.append((self._since_s, self._status(), None))
            batches += self._follow(stretch)
        forecasts = [made for _, _, made in batches if made is not None]
        if len(forecasts) != 1:  # joining structured arrays is slow
            forecasts = [np.concatenate([np.empty(0, forecast_dtype(len(self.channels))), *forecasts])]
        return forecasts[0], [(time, status) for time, status, _ in batches]

    def _start_track(self, now_s: float) -> None:
        self._track.forget_before(np.inf)
        self._open, self._newest, self._since_s = {}, [], now_s
        unseen = max(0, (self._ready_rounds - self._rounds) * ROUND - self._count)
        unscored_s = 0 if self._calibrator.scored else AHEAD_S[-1] + ROUND * self._cell_s
        self._expected_s = now_s + self._look_back_s + max(unseen * self._cell_s, float(unscored_s))

    def _follow(self, stretch: Stretch) -> Iterator[Batch]:
        motions = len(self._frame.sources)
        columns = np.hstack([self._frame.to_columns(stretch.values[:, :motions]), stretch.values[:, motions:]])
        origins, taken = self._origins(stretch), 0
        while len(origins):
            size = ROUND if self._rounds < EARLY_ROUNDS else LATER_ROUND
            batch, origins = origins[: size - self._count], origins[size - self._count :]
            self._track.extend(stretch.time[taken : batch[-1] + 1], columns[taken : batch[-1] + 1])
            taken = batch[-1] + 1
            forecasts = self._predict(stretch.time[batch], columns[batch])
            yield float(stretch.time[batch[0]]), self._status(), forecasts if self._ready else None
            self._count = (self._count + len(batch)) % size
            if not self._count:
                self._learn()
        if taken < len(columns):
            self._track.extend(stretch.time[taken:], columns[taken:])

    def _origins(self, stretch: Stretch) -> Array:
        rows = np.flatnonzero(stretch.measured)
        cells = np.floor(stretch.time[rows] / self._cell_s + 1e-6)
        rows, self._cell = rows[cells > preceding(self._cell, cells)], float(cells[-1])
        return rows[stretch.time[rows] >= self._since_s + self._look_back_s]

    def _predict(self, time: Array, present: Array) -> Array:
        made = self._paths(time, present)
        half_width = self._calibrator.half_widths(made["shape"])
        made |= {"time": time, "half_width": half_width * self._ready}
        self._newest.append(made)

        shown = len(self.channels)
        forecasts = np.empty(len(time), forecast_dtype(shown))
        forecasts["time"], forecasts["mean"] = time, made["mean"][..., :shown]
        forecasts["half_width"] = half_width[..., :shown]
        forecasts["skill"] = self._calibrator.skill[:, :shown]
        return forecasts

    def _gather(self) -> None:
        self._open, self._newest = joined(self._open, *self._newest), []

    def state(self) -> Arrays:
        self._gather()
        return super().state()

    def _learn(self) -> None:
        self._gather()
        frame, made, now_s = self._frame, self._open, float(self._track.time[-1])
        moments, known_s = made["time"][:, None] + AHEAD_S, float(self._track.time[-2])
        due, self._scored_s = (moments > self._scored_s + 1e-6) & (moments <= known_s + 1e-6), known_s
        truth = self._track.at(moments)[..., : len(frame.columns)]
        if frame.least is not None:
            truth[..., frame.least] = self._track.least_until(made["time"], AHEAD_S, frame.least)

        self._improve(now_s, made, truth, due)
        self._calibrator.learn(truth - made["mean"], truth, made["shape"], made["half_width"], due)

        self._open = {key: values[due[:, -1].sum() :] for key, values in made.items()}
        self._track.forget_before(now_s - max(self._look_back_s, AHEAD_S[-1]) - 10)
        self._rounds += 1
