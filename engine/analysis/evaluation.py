"""Compare models and records by the published protocol."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from engine.analysis.scoring import Trial, common_origins, run_trial
from engine.analysis.training import learn
from engine.errors import InputError
from engine.forecast.models import is_model_file, model_name, open_forecaster, restore_forecaster
from engine.forecast.progress import Report, part_of
from engine.forecast.sensor import SENSOR_ACCURACY
from engine.forecast.workers import Workers
from engine.records.record import Record
from engine.samples import motion_channels
from engine.site import Site
from engine.storage.model_file import load_model

BASELINE = "persistence"
USUAL_MODELS = ("hybrid", "ar", "sl-nn", BASELINE)  # the quick ones
LABELS = ("record", "simulated", "trained_on", "model")


def with_baseline(models: Sequence[str]) -> list[str]:
    """Each model once, by its listed name or its file, and persistence."""
    return list(dict.fromkeys(name if is_model_file(name) else model_name(name) for name in (*models, BASELINE)))


def labelled(scores: pd.DataFrame, *labels: object) -> pd.DataFrame:
    """With the `LABELS` in front."""
    return pd.concat([pd.DataFrame(dict(zip(LABELS, labels, strict=True)), scores.index), scores], axis=1)


def evaluate(
    records: Sequence[Record],
    models: Sequence[str],
    site: Site,
    workers: Workers,
    *,
    cross: bool = False,
    seed: int = 0,
    accuracy: float = SENSOR_ACCURACY,
    report: Report | None = None,
) -> pd.DataFrame:
    """Score models, given by name or file, on each record's last 30%. Persistence is always among them. Blocks.

    With `cross`, what a model learned from each record is also scored on every other. On a record, all models are
    scored at the same origins. The columns: record, simulated, trained_on, model, channel, horizon_s, rmse, mae, skill,
    coverage, forecasts. `simulated` holds if the record, or the one trained on, is.
    """
    models = with_baseline(models)
    cards = {name: load_model(Path(name))[0] for name in models if is_model_file(name)}
    _check(records, cross)
    for name, card in cards.items():
        for record in records:
            card.check_fits(Path(name), site, record)

    trials: dict[str, list[tuple[tuple[object, ...], Trial]]] = {record.name: [] for record in records}

    def add(trial: Trial, tested: Record, model: str, source: str, simulated: bool) -> None:
        trials[tested.name].append(((tested.name, tested.simulated or simulated, source, model), trial))

    jobs = [(record, name) for record in records for name in models]
    for number, (record, name) in enumerate(jobs):
        job = part_of(report, number / len(jobs), (number + 1) / len(jobs), f"{Path(name).name} on {record.name}: ")
        if name in cards:
            trial = run_trial(open_forecaster(Path(name), site, record, workers), site, record, workers, job)
            add(trial, record, Path(name).name, cards[name].record, cards[name].simulated)
            continue
        others = [other for other in records if cross and other is not record and name != BASELINE]
        share = 1 / (1 + len(others))
        arrays, trial = learn(name, site, record, workers, seed, accuracy, part_of(job, 0, share))
        add(trial, record, name, record.name, record.simulated)
        for done, other in enumerate(others, 1):
            forecaster = restore_forecaster(name, arrays, site, other, workers, test_only=True)
            trial = run_trial(forecaster, site, other, workers, part_of(job, done * share, (done + 1) * share))
            add(trial, other, name, record.name, record.simulated)

    tables = []
    for record_name, tried in trials.items():
        origins = common_origins(record_name, (trial.time for _, trial in tried))
        tables += [labelled(trial.scores(origins), *labels) for labels, trial in tried]
    return pd.concat(tables, ignore_index=True)


def _check(records: Sequence[Record], cross: bool) -> None:
    """Before any long work."""
    names = [record.name for record in records]
    if len(records) < 1 + cross:
        raise InputError("a cross test needs at least two records" if cross else "no record is given")
    for record in records:
        record.period_s()
        if names.count(record.name) > 1:
            raise InputError(f"two records are named {record.name}; their scores could not be told apart")
        if cross and motion_channels(record.samples.channels) != motion_channels(records[0].samples.channels):
            raise InputError(f"a cross test needs the same channels, but {record.name} and {names[0]} differ")
