"""The gap's statistics and extremes: the least, the breaches, and the least to expect in three hours."""

import math
from dataclasses import dataclass

import numpy as np

from engine.analysis.alarm_scores import Breaches
from engine.analysis.channels import Channel, Channels, believed_channels
from engine.analysis.statistics import cycles
from engine.records.record import Record
from engine.samples import CORNERS, GAP, Array
from engine.site import Site

STORM_S = 3 * 3600.0
LEAST_MINIMA = 15  # in the tail
TAIL_SIGMAS = 1.2  # a Gaussian gap's median minimum lies about this far down; ripples and noise make shallower ones
SHAPES = np.geomspace(0.5, 16, 121)  # the Weibull shapes that are tried
RESAMPLES, BLOCKS = 400, 20
ASSUMPTIONS = (
    "A Weibull tail is fitted to the deeper minima, one from each cycle of the gap about its mean. The most probable "
    "least gap is the level that it passes once in three hours; about 63% of such stretches go lower. The interval is "
    "the fit's own, nominally 95%, and tends to be too narrow. Both assume a steady sea, and fenders and "
    "lines that go on acting as in the record."
)


@dataclass(frozen=True)
class Tail:
    """A Weibull distribution of the minima's depth under the mean gap, fitted to those under `threshold_m`."""

    mean_m: float
    threshold_m: float
    shape: float  # 2 is Rayleigh's, which a Gaussian gap would have
    scale_m: float
    per_hour: float  # minima under the threshold
    most_probable_m: float  # the least gap in three hours
    interval_m: tuple[float, float]  # 95%, of that estimate

    def rate_per_hour(self, gap_m: Array) -> Array:
        """How often a minimum is under these gaps, which must be under the threshold."""
        start, depth = (self.mean_m - self.threshold_m) / self.scale_m, (self.mean_m - gap_m) / self.scale_m
        return self.per_hour * np.exp(start**self.shape - depth**self.shape)


@dataclass(frozen=True)
class GapExtremes:
    """Everything is about the time in which the gap is known."""

    limit_m: float
    hours: float
    mean_m: float
    std_m: float
    least_m: float
    least_at_s: float
    least_where: str  # such as "aft deck"
    breaches: Array  # (n, 2) start and end, counted as the alarms are scored
    past_limit_s: float
    minima_m: Array  # one for each whole cycle, in order of time
    tail: Tail | None  # None with too few deep minima

    @property
    def outdoes_tail(self) -> bool:
        """In under three hours it went lower than the estimate for three, which is then likely too wide."""
        return self.tail is not None and self.hours * 3600 < STORM_S and self.least_m < self.tail.most_probable_m

    def observed_rates(self) -> tuple[Array, Array]:
        """The minima from the least up, and how often in an hour one was that low. Past the 50th they are thinned."""
        count = len(self.minima_m)
        ranks = np.unique(np.geomspace(1, count, 2 + int(55 * math.log(count))).round()) if count else np.empty(0)
        return np.sort(self.minima_m)[ranks.astype(int) - 1], ranks / self.hours

    def figures(self) -> dict[str, float | str]:
        """One row of a table."""
        names = ("limit_m", "hours", "mean_m", "std_m", "least_m", "least_at_s", "least_where", "past_limit_s")
        tail = self.tail
        fitted = (tail.most_probable_m, *tail.interval_m, tail.shape) if tail else (math.nan,) * 4
        return {
            **{name: getattr(self, name) for name in names},
            "breaches": len(self.breaches),
            "minima": len(self.minima_m),
            **dict(zip(("least_3h_m", "least_3h_low_m", "least_3h_high_m", "tail_shape"), fitted, strict=True)),
        }


def gap_extremes(record: Record, site: Site) -> GapExtremes | None:
    """None if the record has no gap, or it is never known."""
    return extremes_of(believed_channels(record, site), site.gap.limit_m)


def extremes_of(channels: Channels, limit_m: float) -> GapExtremes | None:
    gap = channels.get(GAP)
    if gap is None or CORNERS[0] not in channels or len(gap.known[0]) < 2:
        return None
    values, row = gap.known[1], int(np.nanargmin(gap.values))
    mean_m, std_m, hours = float(values.mean()), float(values.std()), len(values) * gap.period_s / 3600
    corner = min(CORNERS, key=lambda name: channels[name].values[row])
    minima, cycles_s = _minima(gap, mean_m, std_m)
    return GapExtremes(
        limit_m=limit_m,
        hours=hours,
        mean_m=mean_m,
        std_m=std_m,
        least_m=float(gap.values[row]),
        least_at_s=float(gap.time[row]),
        least_where=corner.removesuffix("_gap_m").replace("_", " "),
        breaches=Breaches(gap.time, gap.values, limit_m).intervals,
        past_limit_s=float(np.sum(values < limit_m) * gap.period_s),
        minima_m=minima,
        tail=fit_tail(minima, mean_m, std_m, cycles_s),
    )


def fit_tail(minima_m: Array, mean_m: float, std_m: float, duration_s: float) -> Tail | None:
    """By maximum likelihood, from minima in order of time. The same minima give the same interval."""
    if len(minima_m) < LEAST_MINIMA:
        return None
    depths = mean_m - minima_m
    start = max(float(np.median(depths)), TAIL_SIGMAS * std_m)
    deep = np.flatnonzero(depths > start)
    if len(deep) < LEAST_MINIMA or depths.max() < 1.01 * start:  # a regular wave has no tail
        return None

    # The likelihood needs only sums, so each resample is a weighted sum of its blocks'. The first is the record itself.
    logs = np.log(depths[deep] / start)
    terms = np.c_[np.ones(len(deep)), logs, np.expm1(logs[:, None] * SHAPES)]
    by_block = np.zeros((BLOCKS, terms.shape[1]))
    np.add.at(by_block, deep * BLOCKS // len(depths), terms)
    draws = np.random.default_rng(0).multinomial(BLOCKS, np.full(BLOCKS, 1 / BLOCKS), RESAMPLES)
    sums = np.vstack([np.ones(BLOCKS), draws]) @ by_block
    sums = sums[sums[:, 0] > 0]
    count, log_sum, spreads = sums[:, :1], sums[:, 1:2], sums[:, 2:] / sums[:, :1]
    best = np.argmax(count * np.log(SHAPES / spreads) + SHAPES * log_sum, axis=1)
    shape, spread = SHAPES[best], spreads[np.arange(len(best)), best]  # spread is (scale / start) ** shape

    in_a_storm = np.maximum(count[:, 0] * STORM_S / duration_s, 1)
    least_m = mean_m - start * (1 + spread * np.log(in_a_storm)) ** (1 / shape)
    low, high = np.quantile(least_m[1:], (0.025, 0.975))
    return Tail(
        mean_m=mean_m,
        threshold_m=mean_m - start,
        shape=float(shape[0]),
        scale_m=float(start * spread[0] ** (1 / shape[0])),
        per_hour=len(deep) * 3600 / duration_s,
        most_probable_m=float(least_m[0]),
        interval_m=(float(low), float(high)),
    )


def _minima(gap: Channel, mean_m: float, std_m: float) -> tuple[Array, float]:
    """Of the whole cycles, and how long those lasted."""
    (time, values), (edges, whole) = gap.known, cycles(gap, mean_m, std_m)
    if not whole.any():
        return np.empty(0), 0.0
    return np.minimum.reduceat(values, edges)[:-1][whole], float(np.diff(time[edges])[whole].sum())
