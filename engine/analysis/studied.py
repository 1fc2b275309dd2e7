"""A record with everything that the Analysis tab draws of it, worked out once on a worker thread."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.spatial import ConvexHull, QhullError

from engine.analysis.channels import CORNER, Channel, believed_channels
from engine.analysis.distributions import histogram
from engine.analysis.envelope import Envelope
from engine.analysis.extremes import extremes_of
from engine.analysis.published_index import compare_index
from engine.analysis.scoring import Trial, common_origins
from engine.analysis.spectra import spectra_of
from engine.analysis.statistics import channel_figures
from engine.analysis.training import learn
from engine.errors import InputError
from engine.forecast.progress import Report, part_of
from engine.forecast.protocol import HORIZONS_S
from engine.forecast.sensor import SENSOR_ACCURACY
from engine.forecast.workers import Workers
from engine.records.record import Record
from engine.samples import Array, motion_channels
from engine.site import Site

SCATTER_POINTS = 3000


class Studied:
    """By channel name. The forecasts and coupling weights are added on request."""

    def __init__(self, record: Record, site: Site) -> None:
        if len(record.samples) < 2:
            raise InputError(f"{record.name}: fewer than two rows are too few to analyse")
        self.record, self.site = record, site
        believed = believed_channels(record, site)
        self.channels = {name: channel for name, channel in believed.items() if channel.kind != CORNER}
        self.figures = {name: channel_figures(channel) for name, channel in self.channels.items()}
        self.spectra = spectra_of(self.channels.values())
        self.histograms = {name: histogram(channel) for name, channel in self.channels.items()}
        self.envelopes = {name: Envelope(channel) for name, channel in self.channels.items()}
        self.extremes, self.index = extremes_of(believed, site.gap.limit_m), compare_index(believed, site)
        self.index_envelope = Envelope(self.index.index) if self.index else None
        self.trials: dict[str, Trial] = {}  # by model
        self.coupling: tuple[pd.DataFrame, str] | None = None

    def scores(self, models: list[str]) -> pd.DataFrame | None:
        """Of those that have been run, from the origins that they share. None if none has."""
        trials = {name: self.trials[name] for name in models if name in self.trials}
        if not trials:
            return None
        origins = common_origins(self.record.name, (trial.time for trial in trials.values()))
        return pd.concat([trial.scores(origins).assign(model=name) for name, trial in trials.items()])

    def run_models(self, models: list[str], workers: Workers, report: Report) -> bool:
        """A job's work: those not yet run. Each one's trial is kept as it ends."""
        self.record.period_s()  # refuses a rate that cannot be forecast
        if not motion_channels(self.record.samples.channels):
            raise InputError(f"{self.record.name}: has no motion to forecast")
        waiting = [name for name in models if name not in self.trials]
        for done, name in enumerate(waiting):
            part = part_of(report, done / len(waiting), (done + 1) / len(waiting), f"{name}: ")
            self.trials[name] = learn(name, self.site, self.record, workers, 0, SENSOR_ACCURACY, part)[1]
        return True

    def forecast(self, model: str, channel: str, horizon_s: float) -> Envelope:
        """Each forecast at the time that it was for, on the same turn of yaw as the measurement."""
        trial, measured = self.trials[model], self.channels[channel]
        cell = slice(None), HORIZONS_S.index(horizon_s), trial.channels.index(channel)
        time, values = trial.time + horizon_s, trial.truth[cell] + trial.error[cell]
        if channel.endswith("yaw_deg"):
            values += 360 * np.round((np.interp(time, *measured.known) - trial.truth[cell]) / 360)
        period_s = float(np.median(np.diff(time)))
        return Envelope(Channel(channel, measured.kind, measured.unit, time, values, period_s, measured.scale_power))


@dataclass(frozen=True)
class Scatter:
    points: Array  # (n, 2), evenly thinned
    outline: Array  # (n, 2), closed, round every sample


def scatter(x: Channel, y: Channel) -> Scatter:
    points = np.c_[x.values, y.values][np.isfinite(x.values) & np.isfinite(y.values)]
    try:
        corners = ConvexHull(points).vertices
    except (QhullError, ValueError):  # they lie on a line, or there are none
        corners = np.empty(0, int)
    return Scatter(points[:: 1 + len(points) // SCATTER_POINTS], points[np.r_[corners, corners[:1]]])


def size_of(record: Record) -> int:
    """In values."""
    return record.samples.values.size + sum(len(signal.values) for signal in record.others)
