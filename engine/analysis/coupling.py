"""MAC-Net's coupling weights: the attention that each row's channel gives each column's. A row sums to 1."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from engine.analysis.training import attention, train_model
from engine.errors import InputError
from engine.forecast.models import open_forecaster
from engine.forecast.progress import Report
from engine.forecast.workers import Workers
from engine.records.record import Record
from engine.samples import motion_channels
from engine.site import Site
from engine.storage.model_file import load_model

MAC_NET = "mac-net"


def saved_coupling(path: Path, record: Record, site: Site, workers: Workers) -> tuple[pd.DataFrame, str]:
    """A saved model's weights on this record, and a line on what it was trained on."""
    _check(record)
    card, arrays = load_model(path)
    open_forecaster(path, site, record, workers)  # it refuses a model that is damaged or does not fit
    weights = attention(card, arrays, site, record)
    if weights is None:
        raise InputError(f"{path}: holds {card.model}; only {MAC_NET} has coupling weights")
    return weights, f"{path.name}, trained on {card.record}{' (simulated)' * card.simulated}"


def trained_coupling(record: Record, site: Site, workers: Workers, report: Report) -> tuple[pd.DataFrame, str]:
    """The same for a model trained now. Blocks, for minutes."""
    _check(record)
    with TemporaryDirectory() as folder:
        weights = train_model(MAC_NET, site, record, Path(folder) / MAC_NET, workers, report=report).attention
    assert weights is not None
    return weights, "trained on this record with seed 0"


def _check(record: Record) -> None:
    if len(motion_channels(record.samples.channels)) < 2:
        raise InputError(f"{record.name}: coupling needs at least two motions")
