"""Run a whole record through the pipeline, as fast as it goes."""

from collections.abc import Iterator

from engine.errors import InputError
from engine.feeds.replay import replay
from engine.forecast.progress import Progress, Report
from engine.forecast.protocol import Forecaster
from engine.forecast.workers import Workers
from engine.pipeline import Pipeline, Results
from engine.records.record import Record
from engine.site import Site

CHUNK_S = 320.0


def watch_through(
    record: Record, site: Site, forecaster: Forecaster, workers: Workers, report: Report
) -> Iterator[Results]:
    """Chunk by chunk. A model that fails ends it, where a watch would go on without forecasts."""
    pipeline = Pipeline(site, record.samples.channels, forecaster)
    for samples in replay(record, CHUNK_S):
        report(Progress("Forecasting", float(samples.time[0]) / record.duration_s))
        results = pipeline.push(samples)
        workers.check_open()  # closing them stops the model too
        if pipeline.status.stopped:
            raise InputError(f"{record.name}: the model failed at {samples.time[0]:.0f} s: {pipeline.status.fault}")
        yield results
