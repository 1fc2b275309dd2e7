"""Score many published models on one record, with the pipeline's numbers and a fraction of its work.

A published model's weights change nothing of where the origins lie, what the windows hold, or when each forecast comes
true. So the real forecaster runs over the record once, and that course is noted. Each model then forecasts all the
windows at once, and only the calibration of its bands is run round by round.
"""

import numpy as np

from engine.analysis.scoring import Trial, outcomes
from engine.clearance.gap import corner_gaps
from engine.clearance.relative import relative_pose
from engine.feeds.replay import replay
from engine.forecast.calibration import WEATHER_STEPS, Calibrator
from engine.forecast.progress import Progress, Report
from engine.forecast.protocol import HORIZONS_S, STEPS, step_of
from engine.forecast.published.fitting import Trained
from engine.forecast.published.forecaster import PublishedForecaster
from engine.forecast.published.persistence import Persistence
from engine.forecast.published.scaling import Scaling
from engine.forecast.published.windows import LOOK_BACK, Split, look_back
from engine.records.record import Record
from engine.samples import GAP_ACCURACY, Array, Samples, has_gap, motion_channels, motions_and_gap
from engine.screening import Screening
from engine.site import Site
from engine.state import Arrays

LONGEST_S = 12 * 3600.0  # a pair's course then takes about 300 MB
CHUNK_S, WINDOWS_AT_ONCE = 1600.0, 120
SCORED = np.array([step_of(horizon) for horizon in HORIZONS_S])
NEEDED = np.union1d(np.arange(WEATHER_STEPS.stop), SCORED)  # no other step bears on a scored band


def has_course(record: Record) -> bool:
    """The pipeline is left to score a very long record, and one whose bands it widens by the sensors' accuracy."""
    return record.duration_s <= LONGEST_S and GAP_ACCURACY not in record.samples.channels


class _Scout(PublishedForecaster):
    """Forecasts nothing, and notes what it is asked and told."""

    def __init__(self, site: Site, record: Record) -> None:
        motions = motion_channels(record.samples.channels)
        nothing = Trained(Persistence({}), Scaling(motions, np.empty(0), np.empty(0)))
        super().__init__(nothing, site, record, test_only=True)
        self.asked: list[tuple[Array, Array, Array, Array, Array]] = []  # time, window, present, round, ready
        self.told: list[tuple[Array, Array, Array]] = []  # for each round: origins, truth and due at the needed steps

    def _paths(self, time: Array, present: Array) -> Arrays:
        past = look_back(self._track, time)[..., : len(self._motions)].copy()
        self.asked.append((time, past, present, np.full(len(time), self._rounds), np.full(len(time), self._ready)))
        flat = np.ones((len(time), STEPS, len(self.channels)))
        return {"mean": flat, "shape": flat}

    def _improve(self, now_s: float, made: Arrays, truth: Array, due: Array) -> None:
        self.told.append((made["time"], truth[:, NEEDED], due[:, NEEDED]))


class Course:
    def __init__(self, site: Site, record: Record, report: Report) -> None:
        self._site, self._name = site, record.name
        screening, scout = Screening(site, record.samples.channels), _Scout(site, record)
        self._columns, self._channels = scout.channels, motions_and_gap(scout.channels)
        split = Split.of(len(record.samples)).test
        believed, shown = [], []
        for raw in replay(record, CHUNK_S):
            report(Progress("Forecasting", float(raw.time[0]) / record.duration_s))
            samples, jumps = screening.check(raw)
            shown.append(scout.observe(samples, jumps)[0]["time"].copy())
            believed.append(samples.select(self._channels).values)
        origins, windows = np.concatenate(shown), np.empty((0, LOOK_BACK, 0))
        tested = Samples(self._channels, record.samples.time, np.concatenate(believed))[split:]
        self._outcomes = outcomes(tested, origins)
        if not len(origins):
            Trial.of(record.name, self._channels, origins, self._outcomes, windows, windows)  # refuses it
        self._time, self._past, self._present, rounds, self._ready = map(np.concatenate, zip(*scout.asked, strict=True))
        self._shown = np.searchsorted(self._time, origins)
        self._edges = np.searchsorted(rounds, np.arange(len(scout.told) + 2))  # of the origins made in each round
        self._lessons = [self._lesson(*told) for told in scout.told]

    def _lesson(self, time: Array, truth: Array, due: Array) -> tuple[Array, Array, Array]:
        """Just the forecasts that come true in a round, step by step: their rows, the truth, and which are real."""
        order = np.argsort(~due, axis=0, kind="stable")[: due.sum(axis=0).max()]
        steps = np.arange(len(NEEDED))
        return np.searchsorted(self._time, time)[order], truth[order, steps], due[order, steps]

    def trial(self, trained: Trained, report: Report) -> Trial:
        """What `run_trial` gives for a `PublishedForecaster` that is `test_only`."""
        parts = []
        for start in range(0, len(self._time), WINDOWS_AT_ONCE):
            report(Progress("Forecasting", start / len(self._time)))
            parts.append(self._paths(trained, slice(start, start + WINDOWS_AT_ONCE)))
        mean, shape = map(np.concatenate, zip(*parts, strict=True))
        half_width = self._half_widths(mean, shape).astype(np.float32)
        columns = np.array([self._columns.index(name) for name in self._channels])
        cells = np.ix_(self._shown, np.searchsorted(NEEDED, SCORED), columns)
        time = self._time[self._shown]
        return Trial.of(self._name, self._channels, time, self._outcomes, mean[cells], half_width[cells])

    def _paths(self, trained: Trained, rows: slice) -> tuple[Array, Array]:
        mean, own_shape = (paths[:, NEEDED] for paths in trained.paths(self._past[rows]))
        if has_gap(self._columns):
            gap = corner_gaps(self._site, np.concatenate(mean)).min(axis=1).reshape(len(mean), -1, 1)
            least = np.minimum.accumulate(np.hstack([self._present[rows, None, -1:], gap]), axis=1)[:, 1:]
            mean = np.dstack([mean, relative_pose(self._site, *np.dsplit(mean, 2)), gap, least])
        return mean, np.dstack([own_shape, np.ones_like(mean[..., own_shape.shape[-1] :])])

    def _half_widths(self, mean: Array, shape: Array) -> Array:
        calibrator, half_width, steps = Calibrator(mean.shape[-1]), np.zeros_like(mean), np.arange(len(NEEDED))
        for number, (start, end) in enumerate(zip(self._edges, self._edges[1:], strict=False)):
            scaled = calibrator.half_widths(_all_steps(shape[start:end], 1))
            half_width[start:end] = scaled[:, NEEDED] * self._ready[start:end, None, None]
            for rows, truth, due in self._lessons[number : number + 1]:
                errors, widths = truth - mean[rows, steps], half_width[rows, steps]
                calibrator.learn(
                    _all_steps(errors), _all_steps(truth), _all_steps(shape[rows, steps], 1), _all_steps(widths),
                    _all_steps(due),
                )  # fmt: skip
        return half_width


def _all_steps(needed: Array, fill: int = 0) -> Array:
    padded = np.full((len(needed), STEPS, *needed.shape[2:]), fill, needed.dtype)
    padded[:, NEEDED] = needed
    return padded
