"""Find the offsets that make the computed gap agree with distances measured by tape or laser."""

from dataclasses import dataclass

import numpy as np

from engine.clearance.gap import side_distances
from engine.errors import InputError
from engine.samples import PAIR, Samples
from engine.site import Site
from engine.site.operation import Alignment

LEAST_SPAN = 0.25  # of the flat side, between the two places
MOST_ACROSS_M, MOST_YAW_DEG = 3.0, 3.0  # more is a wrong entry, not a small misalignment


@dataclass(frozen=True)
class Sighting:
    x_m: float  # along the carrier
    computed_m: float
    measured_m: float


def computed_distance(site: Site, samples: Samples, x_m: float, at_deck: bool) -> float:
    """The mean over these samples, from the carrier's side at its deck or its waterline. NaN if none is whole."""
    pair = samples.select(PAIR).values.astype(float)
    pair = pair[np.isfinite(pair).all(axis=1)]
    z_m = site.carrier.deck_z_m if at_deck else -site.carrier.cog_above_water_m
    return float(side_distances(site, pair, x_m, z_m).mean()) if len(pair) else np.nan


def align(site: Site, before: Alignment | None, fore: Sighting, aft: Sighting) -> Alignment:
    """The sightings were made under the alignment `before`."""
    least_span_m = LEAST_SPAN * np.ptp(site.carrier.flat_side_x_m)
    if fore.x_m - aft.x_m < least_span_m:
        raise InputError(f"The fore place must be at least {least_span_m:.0f} m ahead of the aft one")
    fore_m, aft_m = (site.side * (sighting.measured_m - sighting.computed_m) for sighting in (fore, aft))
    slope, before = (fore_m - aft_m) / (fore.x_m - aft.x_m), before or Alignment()
    across_m, yaw_deg = before.across_m + fore_m - slope * fore.x_m, before.yaw_deg + np.degrees(np.arctan(slope))
    if abs(across_m) > MOST_ACROSS_M or abs(yaw_deg) > MOST_YAW_DEG:
        raise InputError(
            f"That would move the carrier by {abs(across_m):.1f} m and {abs(yaw_deg):.1f}°. "
            "Check the distances, and the sensors' places in the site"
        )
    return Alignment(across_m=float(across_m), yaw_deg=float(yaw_deg))
