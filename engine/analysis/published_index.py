"""The FLNG study's index for the gap, set beside the true gap."""

from dataclasses import dataclass

import numpy as np

from engine.analysis.channels import CLEARANCE, Channel, Channels
from engine.analysis.tuning_rivals import published_index
from engine.samples import GAP, PAIR, RELATIVE
from engine.site import Site

INDEX = "published_index_m"


@dataclass(frozen=True)
class IndexComparison:
    index: Channel
    bias_m: float  # the index less the gap
    rms_error_m: float
    worst_excess_m: float  # the most room that it showed and that was not there
    missed_s: float  # the gap was past its limit, and the index was not
    false_s: float  # the other way round


def compare_index(channels: Channels, site: Site) -> IndexComparison | None:
    """None if the gap is never known."""
    if RELATIVE[0] not in channels or not len((gap := channels[GAP]).known[0]):
        return None
    index = published_index(site, np.array([channels[name].values for name in PAIR]).T)
    error, limit_m = index - gap.values, site.gap.limit_m
    return IndexComparison(
        index=Channel(INDEX, CLEARANCE, gap.unit, gap.time, index, gap.period_s, gap.scale_power),
        bias_m=float(np.nanmean(error)),
        rms_error_m=float(np.sqrt(np.nanmean(error**2))),
        worst_excess_m=float(np.nanmax(error)),
        missed_s=float(np.sum((gap.values < limit_m) & (index >= limit_m)) * gap.period_s),
        false_s=float(np.sum((gap.values >= limit_m) & (index < limit_m)) * gap.period_s),
    )
