"""The jobs that train and score. Each takes and gives packed bytes, so that it can run anywhere and be kept."""

from collections.abc import Iterator
from dataclasses import fields, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from engine.analysis.campaign.course import Course, has_course
from engine.analysis.campaign.store import pack, unpack
from engine.analysis.scoring import Trial, common_origins, run_trial
from engine.analysis.training import TRAINING_FRACTION, learn
from engine.errors import InputError
from engine.forecast.models import HYBRID, open_forecaster, restore_forecaster
from engine.forecast.progress import Report, part_of
from engine.forecast.published.fitting import Trained, train_on
from engine.forecast.workers import Workers
from engine.records.record import Record
from engine.samples import Array, Samples, motion_channels
from engine.site import Site
from engine.state import Arrays

Part = tuple[str, ...] | None  # some of a record's motions, or the whole record


def pack_record(record: Record) -> bytes:
    """All that a model sees of it."""
    samples = record.samples
    arrays = {"time": samples.time, "values": samples.values}
    return pack(arrays, name=record.name, channels=samples.channels, rate_hz=record.rate_hz)


def _record(packed: bytes, part: Part = None) -> Record:
    arrays, facts = unpack(packed)
    record = Record(facts["name"], Samples(tuple(facts["channels"]), **arrays), rate_hz=facts["rate_hz"])
    return replace(record, samples=record.samples.select(part)) if part else record


def _pack_trial(trial: Trial) -> bytes:
    return pack({field.name: getattr(trial, field.name) for field in fields(trial)[1:]}, channels=trial.channels)


def unpack_trial(packed: bytes) -> Trial:
    arrays, facts = unpack(packed)
    return Trial(tuple(facts["channels"]), **arrays)


def learn_and_try(
    inputs: list[bytes], site: Site, name: str, part: Part, seed: int, accuracy: float, workers: Workers, report: Report
) -> list[bytes]:
    """From a record: what the model learned, and its trial on that record unless it saw only a part."""
    record = _record(inputs[0], part)
    if name == HYBRID:
        arrays, trial = learn(name, site, record, workers, seed, accuracy, report)
        return [pack(arrays)] if part else [pack(arrays), _pack_trial(trial)]
    training, trying = part_of(report, 0, TRAINING_FRACTION), part_of(report, TRAINING_FRACTION, 1)
    learned = pack(train_on(name, site, record, workers, seed=seed, accuracy=accuracy, report=training).arrays())
    return [learned] if part else [learned, *map(_pack_trial, _trials(name, [learned], site, record, workers, trying))]


def try_saved(inputs: list[bytes], site: Site, given: str, workers: Workers, report: Report) -> list[bytes]:
    """From a record and the content of a model file: its trial."""
    record = _record(inputs[0])
    with TemporaryDirectory() as folder:
        (path := Path(folder) / "model").write_bytes(inputs[1])
        try:
            forecaster = open_forecaster(path, site, record, workers)
        except InputError as error:
            raise InputError(str(error).replace(str(path), given)) from error
    return [_pack_trial(run_trial(forecaster, site, record, workers, report))]


def try_others(
    inputs: list[bytes], site: Site, name: str, part: Part, origins: Array, workers: Workers, report: Report
) -> list[bytes]:
    """From a record and what a model learned from others: the scores of each."""
    record = _record(inputs[0], part)
    trials = _trials(name, inputs[1:], site, record, workers, report)
    tables = [trial.scores(common_origins(record.name, [origins, trial.time])) for trial in trials]
    return [pack({}, **{str(column): cells for column, cells in table.to_dict("list").items()}) for table in tables]


def _trials(
    name: str, learned: list[bytes], site: Site, record: Record, workers: Workers, report: Report
) -> Iterator[Trial]:
    steps = len(learned) + 1
    course = Course(site, record, part_of(report, 0, 1 / steps)) if name != HYBRID and has_course(record) else None
    for number, packed in enumerate(learned, 1):
        step = part_of(report, number / steps, (number + 1) / steps)
        arrays: Arrays = unpack(packed)[0]
        if course:
            yield course.trial(Trained.from_arrays(name, motion_channels(record.samples.channels), arrays), step)
        else:
            forecaster = restore_forecaster(name, arrays, site, record, workers, test_only=True)
            yield run_trial(forecaster, site, record, workers, step)
