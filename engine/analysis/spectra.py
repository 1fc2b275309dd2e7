"""Power spectra by Welch's method: one-sided, in unit² per hertz, at full scale."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft

from engine.analysis.channels import CORNER, Channel, believed_channels
from engine.records.record import Record
from engine.samples import Array
from engine.site import Site

SEGMENT_S = 1200.0  # about; a few periods of a moored vessel's slow drift
LEAST_SEGMENT, SHORTEST_TRIED = 16, 64  # samples
LEAST_USED = 0.7  # segments are halved until they cover this share of the known samples
BRIDGE_S = 1.0  # a hole up to this long is bridged by a straight line
WAVE_BAND_HZ = (1 / 30, 1 / 3)  # below it is slow drift
UNRESOLVED_BINS = 2  # the window smears the mean and any trend over these
MOST_POINTS = 50_000_000
FIGURES = ("peak_period_s", "wave_peak_period_s", "low_share", "wave_share", "resolution_hz", "segments", "used")


@dataclass(frozen=True)
class Spectrum:
    """Empty, with NaN figures, if the channel has too few unbroken samples."""

    channel: str
    unit: str  # the channel's
    frequency_hz: Array
    density: Array  # unit²/Hz; its integral is the variance
    segments: int = 0
    used: float = 0.0  # the share of the channel's span that the segments cover

    @property
    def resolution_hz(self) -> float:
        return float(self.frequency_hz[1]) if self.segments else math.nan

    @property
    def variance(self) -> float:
        return float(self.density.sum() * self.resolution_hz)

    @property
    def peak_period_s(self) -> float:
        """NaN if the peak is slower than a segment can resolve."""
        return self._peak_period_s(0, math.inf)

    @property
    def wave_peak_period_s(self) -> float:
        """NaN if the wave band has no peak of its own, only the skirt of the slow drift."""
        return self._peak_period_s(*WAVE_BAND_HZ)

    @property
    def low_share(self) -> float:
        return self._share(0, WAVE_BAND_HZ[0])

    @property
    def wave_share(self) -> float:
        return self._share(*WAVE_BAND_HZ)

    def _share(self, low_hz: float, high_hz: float) -> float:
        """Of the variance. NaN unless the spectrum tells the two bands apart."""
        total = self.density.sum()
        if not total > 0 or not UNRESOLVED_BINS * self.resolution_hz <= WAVE_BAND_HZ[0] <= self.frequency_hz[-1]:
            return math.nan
        return float(self.density[slice(*np.searchsorted(self.frequency_hz, (low_hz, high_hz)))].sum() / total)

    def _peak_period_s(self, low_hz: float, high_hz: float) -> float:
        first, end = np.searchsorted(self.frequency_hz, (low_hz, high_hz))
        band = self.density[first:end]
        if len(band) < 3:
            return math.nan
        is_peak = (band[1:-1] > band[:-2]) & (band[1:-1] >= band[2:]) & (band[1:-1] > band[0])
        peak = first + 1 + int(np.argmax(np.where(is_peak, band[1:-1], 0)))
        return float(1 / self.frequency_hz[peak]) if is_peak.any() and peak >= UNRESOLVED_BINS else math.nan


def spectra(record: Record, site: Site) -> dict[str, Spectrum]:
    """By channel, for the channels that `describe` lists."""
    return spectra_of(believed_channels(record, site).values())


def spectra_of(channels: Iterable[Channel]) -> dict[str, Spectrum]:
    return {channel.name: spectrum(channel) for channel in channels if channel.kind != CORNER}


def spectra_table(found: Iterable[Spectrum]) -> pd.DataFrame:
    """One row for each: channel, unit and the `FIGURES`."""
    columns = ["channel", "unit", *FIGURES]
    return pd.DataFrame([[getattr(each, name) for name in columns] for each in found], columns=columns)


def spectrum(channel: Channel, segment_s: float = SEGMENT_S) -> Spectrum:
    """Hann windows that overlap by half, about the whole channel's mean. No segment spans a long hole."""
    nothing = Spectrum(channel.name, channel.unit, np.empty(0), np.empty(0))
    if len(channel.known[0]) < 2 * LEAST_SEGMENT:
        return nothing
    runs, period_s = _even_runs(channel), channel.period_s
    lengths = np.array([len(run) for run in runs], int)
    wanted = 2 ** round(math.log2(max(segment_s / period_s, SHORTEST_TRIED * 4)))
    size = max(LEAST_SEGMENT, min(wanted, 2 ** int(math.log2(max(lengths.sum() / 4, 1)))))
    while size > SHORTEST_TRIED and _covered(lengths, size) < LEAST_USED * lengths.sum():
        size //= 2
    if not _covered(lengths, size):
        return nothing

    values = channel.known[1]
    mean = values.mean() if np.ptp(values) else values[0]
    window = 0.5 - 0.5 * np.cos(2 * np.pi * np.arange(size) / size)
    power, count = np.zeros(size // 2 + 1), 0
    for run in runs:
        if len(run) >= size:
            parts = fft.rfft(sliding_window_view(run - mean, size)[:: size // 2] * window).view(float)
            power += np.einsum("ij,ij->j", parts, parts).reshape(-1, 2).sum(axis=1)
            count += len(parts)
    power[1:-1] *= 2
    density = power * period_s / (count * np.square(window).sum())
    used = min(1.0, _covered(lengths, size) * period_s / (channel.time[-1] - channel.time[0] + period_s))
    return Spectrum(channel.name, channel.unit, fft.rfftfreq(size, period_s), density, count, used)


def _covered(lengths: Array, size: int) -> int:
    return int((lengths[lengths >= size] // (size // 2)).sum()) * (size // 2)


def _even_runs(channel: Channel) -> list[Array]:
    """The stretches between long holes, each at even steps of time."""
    (time, values), period_s = channel.known, channel.period_s
    steps = np.diff(time)
    if steps.min() > 0.9 * period_s and steps.max() < 1.1 * period_s:
        return [values]
    cuts = np.flatnonzero(steps > max(BRIDGE_S, 0.5 * period_s) + period_s) + 1
    if np.delete(steps, cuts - 1).sum() > MOST_POINTS * period_s:
        return []
    return [
        np.interp(times[0] + period_s * np.arange(round((times[-1] - times[0]) / period_s) + 1), times, run)
        for times, run in zip(np.split(time, cuts), np.split(values, cuts), strict=True)
    ]
