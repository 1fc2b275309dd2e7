"""The platform study's ten-minute forecast on a whole record: `bnn` beside `lstm`, `ann` and persistence."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from engine.analysis import BLOCK_S
from engine.analysis.outlook_blocks import (
    STATISTICS,
    block_windows,
    conformal_scale,
    input_length,
    record_blocks,
)
from engine.analysis.scoring import measures
from engine.errors import InputError
from engine.forecast.progress import Report, part_of
from engine.forecast.protocol import BAND_SIGMAS
from engine.forecast.published.fitting import fit_model
from engine.forecast.published.model import Examples, Model, Task
from engine.forecast.sensor import SENSOR_ACCURACY
from engine.forecast.workers import Workers
from engine.records.record import Record
from engine.samples import Array
from engine.site import Site

OUTLOOK_MODELS = ("bnn", "lstm", "ann", "persistence")
SHARES = (0.7, 0.8)  # where the validation and test parts begin
LEAST_WINDOWS = 19  # in each part: the fewest errors that can size a 95% band
BAND_MEMORY = 288  # blocks


@dataclass(frozen=True)
class OutlookStudy:
    """Both tables begin with record, simulated, channel, statistic and model."""

    blocks: int
    input_lengths: dict[str, int]  # by channel
    scores: pd.DataFrame  # input_blocks, rmse, mae, skill (R²), coverage, forecasts; own_coverage for `bnn`
    series: pd.DataFrame  # of the test part: time_s (the block's start), observed, mean, lower, upper
    skipped: tuple[str, ...]  # channels with too few whole blocks


class BlockLessons:
    """One channel's blocks, split 70/10/20 in time. Nothing is taken from the test part, and no window spans two."""

    def __init__(self, values: Array) -> None:
        edges = [0, *(int(share * len(values)) for share in SHARES), len(values)]
        means = values[: edges[1], 0]
        self.lags, known = input_length(means), means[np.isfinite(means)]
        self._centre = float(known.mean()) if len(known) else 0.0
        self._unit = float(known.std()) if len(known) and known.std() > 1e-6 else 1.0
        self.targets, self.truth, self.parts = [], [], []
        for start, end in pairwise(edges):
            targets, past = block_windows(values[start : end - 1] if end > start else values[:0], self.lags)
            whole = np.isfinite(values[start + targets]).all(axis=1)
            self.targets.append(start + targets[whole])
            self.truth.append(values[self.targets[-1]])
            self.parts.append(
                Examples(*((part[None] - self._centre) / self._unit for part in (past[whole], self.truth[-1])))
            )

    def task(self, accuracy: float, seed: int) -> Task:
        return Task(self.parts[0], self.parts[1], np.array([accuracy / self._unit]), seed)

    def forecast(self, model: Model, past: Array) -> tuple[Array, Array]:
        """From `Examples.past`: the mean and the band's shape in the channel's unit, each (windows, statistics)."""
        mean, shape = model.predict_band(past)
        return mean[0] * self._unit + self._centre, shape[0] * self._unit

    def in_scores(self, values: Array) -> Array:
        return (values - self._centre) / self._unit


def study_outlook(
    record: Record,
    site: Site,
    workers: Workers,
    *,
    models: Sequence[str] = OUTLOOK_MODELS,
    seed: int = 0,
    accuracy: float = SENSOR_ACCURACY,
    report: Report | None = None,
) -> OutlookStudy:
    """Blocks while the networks train, one for each channel. `accuracy` is the sensor's, for `bnn`'s likelihood."""
    blocks = record_blocks(record, site)
    lessons = {name: BlockLessons(blocks.values[:, column]) for column, name in enumerate(blocks.channels)}
    usable = {name: lesson for name, lesson in lessons.items() if min(map(len, lesson.parts)) >= LEAST_WINDOWS}
    if not usable:
        raise InputError(
            f"{record.name}: too short or too broken for the outlook: it has {len(blocks)} ten-minute blocks, "
            "and about 220 whole ones (37 hours) are needed"
        )
    jobs, scores, series = [(channel, name) for channel in usable for name in models], [], []
    for number, (channel, name) in enumerate(jobs):
        workers.check_open()
        job, lesson = (
            part_of(report, number / len(jobs), (number + 1) / len(jobs), f"{name} on {channel}: "),
            usable[channel],
        )
        model = fit_model(name, lesson.task(accuracy, seed), workers, job)
        mean, shape, half_width = _test(lesson, model)
        for column, statistic in enumerate(STATISTICS):
            labels = {"record": record.name, "simulated": record.simulated, "channel": channel}
            labels |= {"statistic": statistic, "model": name}
            truth, centre, half = lesson.truth[2][:, column], mean[:, column], half_width[:, column]
            own = np.mean(np.abs(centre - truth) <= BAND_SIGMAS * shape[:, column]) if name == "bnn" else np.nan
            scores.append(
                {**labels, "input_blocks": lesson.lags, **measures(truth, centre - truth, half), "own_coverage": own}
            )
            figures = {"observed": truth, "mean": centre, "lower": centre - half, "upper": centre + half}
            series.append(pd.DataFrame({**labels, "time_s": lesson.targets[2] * BLOCK_S, **figures}))
    lengths = {name: lesson.lags for name, lesson in usable.items()}
    skipped = tuple(name for name in lessons if name not in usable)
    return OutlookStudy(len(blocks), lengths, pd.DataFrame(scores), pd.concat(series, ignore_index=True), skipped)


def _test(lesson: BlockLessons, model: Model) -> tuple[Array, Array, Array]:
    """The test part's mean, shape and half-width. Each band is sized by earlier errors, from the validation part on."""
    mean, shape = lesson.forecast(model, np.concatenate([part.past for part in lesson.parts[1:]], axis=1))
    misfits, first = np.abs(mean - np.concatenate(lesson.truth[1:])) / shape, len(lesson.parts[1])
    scale = np.array([conformal_scale(misfits[max(0, now - BAND_MEMORY) : now]) for now in range(first, len(mean))])
    return mean[first:], shape[first:], shape[first:] * scale + 1e-9
