"""The forecasters, by name or from a model file. Importing this loads neither scipy, pandas nor torch."""

from __future__ import annotations

from typing import TYPE_CHECKING

from engine.errors import InputError

if TYPE_CHECKING:
    from engine.forecast.progress import Report
    from engine.forecast.protocol import Forecaster
    from engine.forecast.workers import Workers
    from engine.records.record import Record
    from engine.site import Site

MODEL_NAMES: tuple[str, ...] = ("hybrid",)


def make_forecaster(
    name_or_file: str, site: Site, record: Record, workers: Workers, *, seed: int = 0, report: Report | None = None
) -> Forecaster:
    """A forecaster for this record. Blocks while a published model trains on the record's opening 70%."""
    from engine.forecast.hybrid.forecaster import Hybrid

    if name_or_file.lower() not in MODEL_NAMES:
        raise InputError(f"unknown model {name_or_file!r}; the models are: {', '.join(MODEL_NAMES)}")
    return Hybrid(site, record.samples.channels, record.period_s(), workers)
