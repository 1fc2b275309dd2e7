"""Train a model on a record, score it and save it."""

import json
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from engine.analysis.scoring import Trial, run_trial
from engine.forecast.hybrid.forecaster import Hybrid
from engine.forecast.models import HYBRID, model_name, restore_forecaster
from engine.forecast.progress import Report, part_of
from engine.forecast.published.fitting import Trained, make_task, train_on
from engine.forecast.published.mac_net import MacNet
from engine.forecast.sensor import SENSOR_ACCURACY
from engine.forecast.workers import Workers
from engine.records.output import output_bytes
from engine.records.record import Record
from engine.samples import motion_channels
from engine.site import Site
from engine.state import Arrays
from engine.storage.model_file import ModelCard, encode_model

TRAINING_FRACTION = 0.85  # of the progress; the rest is scoring
ATTENTION_WINDOWS = 500


@dataclass(frozen=True)
class TrainingResult:
    card: ModelCard
    scores: pd.DataFrame  # channel, horizon_s, rmse, mae, skill, coverage, forecasts
    attention: pd.DataFrame | None  # `mac-net` only: the weight that each row's channel gives each column's


def learn(
    name: str, site: Site, record: Record, workers: Workers, seed: int, accuracy: float, report: Report | None
) -> tuple[Arrays, Trial]:
    """What the model learned from the record, and how it did on the last 30%.

    A published model learns from the opening 70%; `hybrid` from all of it, as it goes.
    """
    if name == HYBRID:
        hybrid = Hybrid(site, record.samples.channels, record.period_s(), workers)
        trial = run_trial(hybrid, site, record, workers, part_of(report, 0, 1))
        return hybrid.learned(), trial
    training = part_of(report, 0, TRAINING_FRACTION)
    arrays = train_on(name, site, record, workers, seed=seed, accuracy=accuracy, report=training).arrays()
    forecaster = restore_forecaster(name, arrays, site, record, workers, test_only=True)
    return arrays, run_trial(forecaster, site, record, workers, part_of(report, TRAINING_FRACTION, 1))


def train_model(
    name: str,
    site: Site,
    record: Record,
    out: Path,
    workers: Workers,
    *,
    seed: int = 0,
    accuracy: float = SENSOR_ACCURACY,
    report: Report | None = None,
) -> TrainingResult:
    """Blocks. `out` is written whole or not at all. `accuracy` is the sensor's, and matters to `bnn` alone."""
    name, channels = model_name(name), motion_channels(record.samples.channels)
    with output_bytes(out) as file:
        arrays, trial = learn(name, site, record, workers, seed, accuracy, report)
        scores = trial.scores()
        card = ModelCard(
            model=name, channels=channels, rate_hz=1 / record.period_s(), site=site.name, carrier=site.carrier.name,
            side=site.carrier.side, record=record.name, scale=record.scale, simulated=record.simulated, seed=seed,
            scores=json.loads(scores.to_json(orient="records")),
        )  # fmt: skip
        file.write(encode_model(card, arrays))
    return TrainingResult(card, scores, attention(card, arrays, site, record))


def attention(card: ModelCard, arrays: Arrays, site: Site, record: Record) -> pd.DataFrame | None:
    """The first graph layer's, whose nodes are still one channel each, over the validation part."""
    model = None if card.model == HYBRID else Trained.from_arrays(card.model, card.channels, arrays).model
    if not isinstance(model, MacNet):
        return None
    windows = make_task(card.model, site, record)[0].validation
    weights = model.attention(windows[:: 1 + len(windows) // ATTENTION_WINDOWS].past)
    return pd.DataFrame(weights[0], list(card.channels), list(card.channels))
