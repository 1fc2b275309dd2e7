"""Each channel's statistics. A figure that the data cannot give is NaN."""

import math
from collections.abc import Iterable

import numpy as np
import pandas as pd

from engine.analysis.channels import CORNER, Channel, believed_channels
from engine.records.record import Record
from engine.samples import Array
from engine.site import Site

DEADBAND = 0.1  # σ either side of the mean that a crossing must clear, so that noise makes no cycles
LEAST_CYCLES = 3
IN_UNIT = ("mean", "std", "min", "max", "significant", "highest_third")  # the figures that have the channel's unit
FIGURES = ("count", "missing", "wild", *IN_UNIT, "cycles", "zero_crossing_s", "skewness", "kurtosis")


def describe(record: Record, site: Site) -> pd.DataFrame:
    """One row for each channel, at full scale: channel, kind, unit, and the `FIGURES` of `channel_figures`."""
    return statistics_table(believed_channels(record, site).values())


def statistics_table(channels: Iterable[Channel]) -> pd.DataFrame:
    rows = [
        {"channel": channel.name, "kind": channel.kind, "unit": channel.unit, **channel_figures(channel)}
        for channel in channels
        if channel.kind != CORNER
    ]
    return pd.DataFrame(rows, columns=["channel", "kind", "unit", *FIGURES])


def channel_figures(channel: Channel) -> dict[str, float]:
    """`missing` is the share of the span with no believed sample: empty cells, absent rows and the `wild` count.

    `significant` is the amplitude 2σ, and `highest_third` the mean of the highest third of the cycles' half heights.
    `kurtosis` is 3 for a Gaussian.
    """
    time, values = channel.known
    figures = dict.fromkeys(FIGURES, math.nan) | {"count": len(values), "wild": channel.wild, "cycles": 0}
    if len(channel.time) > 1:
        expected = round((channel.time[-1] - channel.time[0]) / channel.period_s) + 1
        figures["missing"] = 1 - len(values) / max(expected, len(channel.time))
    if not len(values):
        return figures
    low, high, mean = float(values.min()), float(values.max()), float(values.mean())
    figures |= {"mean": mean, "min": low, "max": high}
    if low == high:
        return figures | ({"std": 0.0, "significant": 0.0} if len(values) > 1 else {})

    scores = (values - mean) / (high - low)  # so that no power overflows
    squares = scores * scores
    variance = float(squares.mean())
    std = variance**0.5 * (high - low)
    figures |= {
        "std": std,
        "significant": 2 * std,
        "skewness": float(np.einsum("i,i", squares, scores)) / len(values) / variance**1.5,
        "kurtosis": float(np.einsum("i,i", squares, squares)) / len(values) / variance**2,
    }
    edges, whole = cycles(channel, mean, std)
    figures["cycles"] = int(whole.sum())
    if figures["cycles"] >= LEAST_CYCLES:
        heights = (np.maximum.reduceat(values, edges) - np.minimum.reduceat(values, edges))[:-1][whole]
        figures["highest_third"] = float(np.sort(heights)[-round(len(heights) / 3) :].mean() / 2)
        figures["zero_crossing_s"] = float(np.diff(time[edges])[whole].mean())
    return figures


def cycles(channel: Channel, mean: float, std: float) -> tuple[Array, Array]:
    """The up-crossings of the mean, as places in `channel.known`; and whether each cycle between two has no hole."""
    values = channel.known[1]
    side = (values > mean + DEADBAND * std).view(np.int8) - (values < mean - DEADBAND * std).view(np.int8)
    entries = np.r_[0, np.flatnonzero(side[1:] != side[:-1]) + 1]
    entries = entries[side[entries] != 0]
    edges = entries[1:][np.diff(side[entries]) > 0]
    # A hole just before a crossing hides when it came, and so spoils the cycles on both sides.
    return edges, np.searchsorted(channel.holes, edges[:-1] - 1) == np.searchsorted(channel.holes, edges[1:])
