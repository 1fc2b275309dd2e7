"""Ten-minute blocks, and how many of them the outlook looks back on."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.analysis import BLOCK_S
from engine.errors import InputError
from engine.records.record import Record
from engine.samples import Array, Samples, motions_and_gap
from engine.screening import Screening
from engine.site import Site

STATISTICS = ("mean", "max", "min")
LEAST_FILL = 0.5  # the share of its samples that a block needs
MOST_BLOCKS = 200_000
STRETCH = 18  # blocks in three hours
QUANTILE, LEAST_CORRELATION = 0.8, 0.6


@dataclass(frozen=True)
class Blocks:
    """Block k runs from k × 600 s."""

    channels: tuple[str, ...]
    values: Array  # (blocks, channels, statistics); NaN where too much is missing. Yaw runs on through ±180°.

    def __len__(self) -> int:
        return len(self.values)


class BlockCollector:
    """Gathers samples as they come, keeping only each block's figures. Call it from one thread."""

    def __init__(self, channels: tuple[str, ...], period_s: float) -> None:
        """Of `channels` it takes the motions, and the gap if it is there."""
        self.channels = motions_and_gap(channels)
        self._period_s = period_s
        self._totals = np.empty((0, len(self.channels), 4))  # sum, max, min, count
        self._headings = {column: 0.0 for column, name in enumerate(self.channels) if name.endswith("yaw_deg")}

    def add(self, samples: Samples) -> None:
        if not len(samples):
            return
        values = samples.select(self.channels).values
        values[~np.isfinite(values)] = np.nan
        for column, last in self._headings.items():
            known = np.isfinite(values[:, column])
            headings = np.unwrap(np.r_[last, values[known, column]], period=360)
            values[known, column], self._headings[column] = headings[1:], headings[-1]
        block = ((samples.time + self._period_s / 2) // BLOCK_S).astype(int)
        grouped = pd.DataFrame(values).groupby(block).agg(["sum", "max", "min", "count"])
        rows, new = grouped.index.to_numpy(), grouped.to_numpy(float).reshape(len(grouped), -1, 4)
        empty = np.tile([0, np.nan, np.nan, 0], (max(0, rows[-1] + 1 - len(self._totals)), len(self.channels), 1))
        self._totals = np.concatenate([self._totals, empty])
        for figure, merge in enumerate((np.add, np.fmax, np.fmin, np.add)):
            self._totals[rows, :, figure] = merge(self._totals[rows, :, figure], new[..., figure])

    def blocks(self, now_s: float) -> Blocks:
        """Those that have ended by `now_s`. One that no sample has reached is missing."""
        totals = np.zeros((int(now_s // BLOCK_S), len(self.channels), 4))
        totals[: len(self._totals)] = self._totals[: len(totals)]
        values, count = totals[..., :3], totals[..., 3]
        values[..., 0] /= np.maximum(count, 1)
        values[count < LEAST_FILL * BLOCK_S / self._period_s] = np.nan
        return Blocks(self.channels, values)


def check_length(name: str, duration_s: float) -> None:
    if duration_s > MOST_BLOCKS * BLOCK_S:
        raise InputError(f"{name}: the outlook takes at most {MOST_BLOCKS:,} blocks; is time_s in seconds?")


def record_blocks(record: Record, site: Site) -> Blocks:
    """A row may come as seldom as once a block; its mean, maximum and minimum are then one value."""
    samples = record.samples
    period_s = float(np.median(np.diff(samples.time))) if len(samples) > 1 else np.inf
    if period_s > 1.05 * BLOCK_S:
        raise InputError(f"{record.name}: the outlook needs a row at least every ten minutes")
    check_length(record.name, record.duration_s)
    samples, _ = Screening(site, samples.channels).check(samples)
    collector = BlockCollector(samples.channels, period_s)
    collector.add(samples)
    return collector.blocks(record.duration_s + 1.5 * period_s)


def input_length(means: Array) -> int:
    """How many lags on end have an autocorrelation above 0.6 in the 80% quantile of three-hour stretches; at least 1.

    A stretch with a missing block, or with no change, does not count.
    """
    stretches = means[: len(means) // STRETCH * STRETCH].reshape(-1, STRETCH)
    centred = stretches - stretches.mean(axis=1, keepdims=True)
    centred = centred[np.square(centred).sum(axis=1) > 1e-12]
    if not len(centred):
        return 1
    products = np.array([(centred[:, lag:] * centred[:, : STRETCH - lag]).sum(axis=1) for lag in range(STRETCH)])
    correlated = np.quantile(products[1:] / products[0], QUANTILE, axis=1) > LEAST_CORRELATION
    return max(1, int(np.cumprod(correlated).sum()))


def block_windows(values: Array, lags: int) -> tuple[Array, Array]:
    """From one channel's (blocks, statistics): the blocks that follow `lags` whole ones, and those before each.

    The last may be the block after the final one. The windows are (windows, lags, statistics).
    """
    targets = np.arange(lags, len(values) + 1)
    past = values[targets[:, None] + np.arange(-lags, 0)]
    whole = np.isfinite(past).all(axis=(1, 2))
    return targets[whole], past[whole]


def conformal_scale(misfits: Array) -> Array:
    """What 95% of further misfits will stay within, by the rank rule; NaN from fewer than 19. Along the first axis."""
    rank = int(np.ceil(0.95 * (len(misfits) + 1) - 1e-9))
    return np.sort(misfits, axis=0)[rank - 1] if rank <= len(misfits) else np.full(misfits.shape[1:], np.nan)
