"""The forecasters, by name or from a model file. Importing this loads numpy, but neither scipy, pandas nor torch."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import InputError
from engine.forecast.published.table import PUBLISHED

if TYPE_CHECKING:
    from engine.forecast.progress import Report
    from engine.forecast.protocol import Forecaster
    from engine.forecast.workers import Workers
    from engine.records.record import Record
    from engine.site import Site
    from engine.state import Arrays

HYBRID = "hybrid"
MODEL_NAMES: tuple[str, ...] = (HYBRID, *PUBLISHED)


def model_name(text: str) -> str:
    """The name as it is listed, from any letter case."""
    if text.lower() not in MODEL_NAMES:
        raise InputError(f"unknown model {text!r}; the models are: {', '.join(MODEL_NAMES)}")
    return text.lower()


def is_model_file(name_or_file: str) -> bool:
    """A listed name always means the model. A bare word that names no file is a misspelt model."""
    path = Path(name_or_file)
    looks_like_a_path = bool(path.suffix) or len(path.parts) > 1
    return name_or_file.lower() not in MODEL_NAMES and (looks_like_a_path or path.is_file())


def make_forecaster(
    name_or_file: str, site: Site, record: Record, workers: Workers, *, seed: int = 0, report: Report | None = None
) -> Forecaster:
    """A forecaster for this record. Blocks while a published model trains on the record's opening 70%."""
    from engine.forecast.published.fitting import train_on
    from engine.forecast.published.forecaster import PublishedForecaster

    if is_model_file(name_or_file):
        return open_forecaster(Path(name_or_file), site, record, workers)
    name = model_name(name_or_file)
    if name == HYBRID:
        return restore_forecaster(name, {}, site, record, workers)
    trained = train_on(name, site, record, workers, seed=seed, report=report)
    return PublishedForecaster(trained, site, record, test_only=trained.model.learns)


def open_forecaster(path: Path, site: Site, record: Record, workers: Workers) -> Forecaster:
    """A saved model, which forecasts from the record's start."""
    from engine.storage.model_file import load_model

    card, arrays = load_model(path)
    if card.model not in MODEL_NAMES:
        raise InputError(f"{path}: holds the model {card.model!r}, which this Gapwatch does not have")
    card.check_fits(path, site, record)
    try:
        return restore_forecaster(card.model, arrays, site, record, workers)
    except (LookupError, ValueError, TypeError) as error:
        raise InputError(f"{path}: its arrays are not those of this Gapwatch's {card.model}: {error}") from error


def seen_until_s(name_or_file: str, record: Record) -> float:
    """How far into this record a saved model was trained, going by the record's name. Forecasts there flatter it."""
    from engine.forecast.published.windows import Split
    from engine.storage.model_file import load_model

    card = load_model(Path(name_or_file))[0] if is_model_file(name_or_file) else None
    if card is None or card.record != record.name:
        return 0.0
    return record.duration_s if card.model == HYBRID else float(record.samples.time[Split.of(len(record.samples)).test])


def restore_forecaster(
    name: str, arrays: Arrays, site: Site, record: Record, workers: Workers, *, test_only: bool = False
) -> Forecaster:
    """From what a model has learned. `hybrid` goes on learning from the start, and with no arrays it starts cold."""
    from engine.forecast.hybrid.forecaster import Hybrid
    from engine.forecast.published.fitting import Trained
    from engine.forecast.published.forecaster import PublishedForecaster
    from engine.samples import motion_channels

    if name != HYBRID:
        trained = Trained.from_arrays(name, motion_channels(record.samples.channels), arrays)
        return PublishedForecaster(trained, site, record, test_only=test_only)
    hybrid = Hybrid(site, record.samples.channels, record.period_s(), workers)
    if arrays:
        hybrid.warm_start(arrays)
    return hybrid
