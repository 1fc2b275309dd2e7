"""The job that reads a file and describes it. It runs where the files are, and is never kept.

So whatever bears on a record's samples (its file, a still-water record, saved choices, the scale) bears on the key that
they are stored under, and through it on the key of every job that uses them.
"""

import hashlib
from dataclasses import replace
from pathlib import Path

import numpy as np

from engine.analysis.campaign.jobs import pack_record
from engine.analysis.campaign.outcome import Analysed
from engine.analysis.campaign.store import Store, key_of
from engine.analysis.channels import CORNER, Channel, believed_channels
from engine.analysis.distributions import histogram
from engine.analysis.extremes import extremes_of
from engine.analysis.spectra import spectra_of
from engine.analysis.statistics import statistics_table
from engine.forecast.progress import Report
from engine.forecast.published.windows import Split
from engine.forecast.workers import Workers
from engine.records.choices import ImportChoices
from engine.samples import motion_channels
from engine.site import Site, load_site
from engine.sources import open_record

EXCERPT_S = 600.0
MOST_POINTS = 2000


def survey(
    path: Path, label: str, site: Site | None, scale: float, choices: ImportChoices | None, store: Store,
    _workers: Workers, _report: Report,
) -> tuple[Analysed, str]:  # fmt: skip
    """With the key of its samples in the store. With no site it is the file's own, or else the reference site."""
    usual_site = site or load_site()
    record = open_record(path, usual_site, scale, choices)
    site = site or record.site or usual_site
    record.period_s()  # refuses a wrong scale before anything is made of it
    with path.open("rb") as file:
        sha256 = hashlib.file_digest(file, "sha256").hexdigest()
    packed = pack_record(replace(record, name=path.name))
    if store.find(key := key_of(packed)) is None:
        store.put(key, packed)

    channels = believed_channels(record, site)
    shown = {name: channel for name, channel in channels.items() if channel.kind != CORNER}
    start_s = float(record.samples.time[Split.of(len(record.samples)).test])
    analysed = Analysed(
        name=path.name,
        label=label,
        sha256=sha256,
        simulated=record.simulated,
        settled=record.gap_settled,
        notes=tuple(record.notes()),
        site=site,
        scale=record.scale,
        duration_s=record.duration_s,
        motions=motion_channels(record.samples.channels),
        statistics=statistics_table(channels.values()),
        spectra=spectra_of(channels.values()),
        histograms={name: found for name, channel in shown.items() if (found := histogram(channel))},
        extremes=extremes_of(channels, site.gap.limit_m),
        excerpt={name: _thinned(channel.between(start_s, start_s + EXCERPT_S)) for name, channel in shown.items()},
        overview={name: _thinned(channel) for name, channel in shown.items()},
    )
    return analysed, key


def _thinned(channel: Channel) -> Channel:
    step = 1 + len(channel.time) // MOST_POINTS
    time, values = np.array(channel.time[::step]), np.array(channel.values[::step])
    return replace(channel, time=time, values=values, period_s=channel.period_s * step)
