"""Train a published model on a record's opening 70%."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from engine.errors import InputError
from engine.forecast.progress import Progress, Report, part_of
from engine.forecast.protocol import AHEAD_S, STEPS
from engine.forecast.published.model import Examples, Model, Task
from engine.forecast.published.scaling import Scaling
from engine.forecast.published.table import PUBLISHED
from engine.forecast.published.windows import BEHIND_S, LOOK_BACK, Split, cut_windows
from engine.forecast.sensor import SENSOR_ACCURACY
from engine.forecast.workers import Workers
from engine.records.record import Record
from engine.samples import Array, motion_channels
from engine.screening import Screening
from engine.site import Site
from engine.state import Arrays

LEAST_TRAINING_WINDOWS = 100
LEAST_VALIDATION_WINDOWS = 5


@dataclass(frozen=True)
class Trained:
    """A model with its scaling, so that it works in metres and degrees."""

    model: Model
    scaling: Scaling

    def paths(self, past: Array) -> tuple[Array, Array]:
        """(windows, time, channels) → the mean and the band's shape, each (windows, steps, channels)."""
        mean, shape = self.model.predict_band(self.scaling.scores(past, past)[..., None])
        return self.scaling.values(mean, past), shape.transpose(1, 2, 0)

    def arrays(self) -> Arrays:
        return self.model.weights | {"scaling.mean": self.scaling.mean, "scaling.deviation": self.scaling.deviation}

    @classmethod
    def from_arrays(cls, name: str, channels: tuple[str, ...], arrays: Arrays) -> Self:
        weights = dict(arrays)
        scaling = Scaling(channels, weights.pop("scaling.mean"), weights.pop("scaling.deviation"))
        trained = cls(PUBLISHED[name](weights), scaling)
        mean, _ = trained.paths(np.zeros((1, LOOK_BACK, len(channels))))  # so that wrong arrays fail now
        if mean.shape != (1, STEPS, len(channels)) or not np.isfinite(mean).all():
            raise ValueError("they give no whole forecast")
        return trained


def fit_model(name: str, task: Task, workers: Workers, report: Report | None = None) -> Model:
    """A network trains in the workers' process, and any other model here."""
    kind, report = PUBLISHED[name], part_of(report, 0, 1)
    return kind(workers.run(kind.fit, task, report=report) if kind.is_network else kind.fit(task, report))


def train_on(
    name: str,
    site: Site,
    record: Record,
    workers: Workers,
    *,
    seed: int = 0,
    accuracy: float = SENSOR_ACCURACY,
    report: Report | None = None,
) -> Trained:
    """A network's windows are cut in the workers' process: handing them over would stall every thread here."""
    work, report = partial(_train, name, site, replace(record, others=()), seed, accuracy), part_of(report, 0, 1)
    arrays = workers.run(work, report=report) if PUBLISHED[name].is_network else work(report)
    return Trained.from_arrays(name, motion_channels(record.samples.channels), arrays)


def _train(name: str, site: Site, record: Record, seed: int, accuracy: float, report: Report) -> Arrays:
    report(Progress("Cutting windows", 0))
    kind, (task, scaling) = PUBLISHED[name], make_task(name, site, record, seed, accuracy)
    return Trained(kind(kind.fit(task, report)), scaling).arrays()


def make_task(
    name: str, site: Site, record: Record, seed: int = 0, accuracy: float = SENSOR_ACCURACY
) -> tuple[Task, Scaling]:
    """Each part is cut into windows by itself, so no window has a sample of another part."""
    record.period_s()  # refuses a rate that cannot be forecast
    channels, kind = motion_channels(record.samples.channels), PUBLISHED[name]
    if not kind.learns:
        none = Examples(np.empty((len(channels), 0, LOOK_BACK, 1)), np.empty((len(channels), 0, STEPS)))
        return Task(none, none, np.ones(len(channels))), Scaling(channels, *np.outer([0.0, 1.0], [1] * len(channels)))

    split = Split.of(len(record.samples))
    believed, jumps = Screening(site, channels).check(record.samples[: split.test].select(channels))
    samples = believed.select(channels)
    boundary = split.validation if kind.is_network else split.test
    training, validation = (
        cut_windows(samples[rows], jumps[rows]) for rows in (slice(boundary), slice(boundary, None))
    )
    for part, (past, _), least in (
        ("training", training, LEAST_TRAINING_WINDOWS),
        ("validation", validation, LEAST_VALIDATION_WINDOWS * kind.is_network),
    ):
        if len(past) < least:
            raise InputError(
                f"{record.name}: too short or too broken to train {name}: its {part} part holds {len(past)} unbroken "
                f"windows of {BEHIND_S[0] + AHEAD_S[-1]:.0f} s, and must hold {least}; "
                f"about {27 if kind.is_network else 8} minutes of whole rows are needed"
            )

    scaling = Scaling.of(samples)
    parts = [
        Examples(scaling.scores(past, past)[..., None], scaling.scores(future, past))
        for past, future in (training, validation)
    ]
    return Task(parts[0], parts[1], accuracy / scaling.unit, seed), scaling
