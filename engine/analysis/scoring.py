"""Run a forecaster through the pipeline, and score it on the record's last 30%."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from typing import Self

import numpy as np
import pandas as pd

from engine.analysis.watching import watch_through
from engine.errors import InputError
from engine.forecast.progress import Report
from engine.forecast.protocol import HORIZONS_S, Forecaster, step_of
from engine.forecast.published.windows import Split, unbroken_tracks
from engine.forecast.workers import Workers
from engine.records.record import Record
from engine.samples import Array, Samples, are_yaws, motions_and_gap, wrap_degrees
from engine.site import Site

LEAST_VARIANCE = 1e-12  # below it a channel is constant, and has no skill


def measures(truth: Array, error: Array, half_width: Array) -> dict[str, float]:
    """Of one series. Skill is Nash–Sutcliffe's, which is R²."""
    square, variance = float(np.mean(error**2)), float(truth.var())
    return {
        "rmse": square**0.5,
        "mae": float(np.abs(error).mean()),
        "skill": 1 - square / variance if variance > LEAST_VARIANCE else np.nan,
        "coverage": float(np.mean(np.abs(error) <= half_width)),
        "forecasts": len(error),
    }


@dataclass(frozen=True)
class Trial:
    """The test part's forecasts whose outcome is known. Arrays are (forecasts, horizons, channels)."""

    channels: tuple[str, ...]  # the motions, and the gap
    time: Array
    truth: Array
    error: Array
    half_width: Array

    @classmethod
    def of(
        cls, record_name: str, channels: tuple[str, ...], time: Array, truth: Array, mean: Array, half_width: Array
    ) -> Self:
        known = np.isfinite(truth).all(axis=(1, 2))
        if known.sum() < 2:
            raise InputError(
                f"{record_name}: too short or too broken to score: no forecast in its last 30% comes true in it"
            )
        error = np.where(are_yaws(channels), wrap_degrees(mean - truth), mean - truth)
        return cls(channels, time[known], truth[known], error[known], half_width[known])

    def scores(self, origins: Array | None = None) -> pd.DataFrame:
        """One row for each channel and horizon; from just these origins, if given."""
        rows = np.isin(self.time, self.time if origins is None else origins)
        arrays = self.truth[rows], self.error[rows], self.half_width[rows]
        return pd.DataFrame(
            {"channel": channel, "horizon_s": horizon, **measures(*(array[:, step, column] for array in arrays))}
            for column, channel in enumerate(self.channels)
            for step, horizon in enumerate(HORIZONS_S)
        )


def common_origins(record_name: str, times: Iterable[Array]) -> Array:
    """On a record, all models are scored at the same origins."""
    origins = reduce(np.intersect1d, times)
    if len(origins) < 2:
        raise InputError(f"{record_name}: too broken to score: the models have no forecasts in common")
    return origins


def run_trial(forecaster: Forecaster, site: Site, record: Record, workers: Workers, report: Report) -> Trial:
    channels = motions_and_gap(forecaster.channels)
    cells = np.ix_([step_of(h) for h in HORIZONS_S], [forecaster.channels.index(name) for name in channels])
    split = Split.of(len(record.samples)).test
    start_s, believed, made = record.samples.time[split], [], []
    for results in watch_through(record, site, forecaster, workers, report):
        forecasts = results.forecasts[results.forecasts["time"] >= start_s]
        believed.append(results.samples.select(channels).values[results.samples.time >= start_s])
        made.append((forecasts["time"], forecasts["mean"][:, *cells], forecasts["half_width"][:, *cells]))

    time, mean, half_width = (np.concatenate(parts) for parts in zip(*made, strict=True))
    truth = outcomes(Samples(channels, record.samples.time[split:], np.concatenate(believed)), time)
    return Trial.of(record.name, channels, time, truth, mean, half_width)


def outcomes(samples: Samples, origins: Array) -> Array:
    """What followed each origin; NaN if a long hole or the record's end came first."""
    truth = np.full((len(origins), len(HORIZONS_S), len(samples.channels)), np.nan)
    for track, _ in unbroken_tracks(samples, np.zeros(len(samples), bool)):
        within = (origins >= track.time[0]) & (origins + HORIZONS_S[-1] <= track.time[-1])
        truth[within] = track.at(origins[within, None] + HORIZONS_S)
    return truth
