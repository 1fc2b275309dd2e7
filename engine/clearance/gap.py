"""The gap between the hulls' flat sides, from both full poses."""

import numpy as np
from scipy.spatial.transform import Rotation

from engine.samples import Array
from engine.site import Site


def corner_gaps(site: Site, pair: Array) -> Array:
    """The gap at the aft bilge, aft deck, fore bilge and fore deck of the carrier's flat side: (n, 12) → (n, 4).

    Where a corner lies beyond the FLNG's flat side, the end of the overlap stands in for it. With no overlap it is
    the distance between the nearest ends. A row with a missing channel is NaN.
    """
    gaps = np.full((len(pair), 4), np.nan)
    whole = np.isfinite(pair).all(axis=1)
    if not whole.any():
        return gaps
    hull = site.carrier
    places = [(x, z) for x in hull.flat_side_x_m for z in (hull.keel_z_m, hull.deck_z_m)]
    corners = _side_in_flng_frame(site, pair[whole], places).reshape(-1, 2, 2, 3)  # row, end, height, xyz
    x, clear = corners[..., 0], site.side * corners[..., 1] - site.flng.beam_m / 2

    # Slide each corner along its edge until it faces the FLNG's flat side.
    aft, fore = site.flng.flat_side_x_m
    run = x[:, 1:] - x[:, :1]
    share = np.clip((x.clip(aft, fore) - x[:, :1]) / np.where(run == 0, 1e-9, run), 0, 1)
    x, clear = x[:, :1] + share * run, clear[:, :1] + share * (clear[:, 1:] - clear[:, :1])

    beyond = np.abs(x - x.clip(aft, fore))
    gaps[whole] = np.where(beyond > 1e-6, np.hypot(beyond, clear), clear).reshape(-1, 4)
    return gaps


def side_distances(site: Site, pair: Array, x_m: float, z_m: float) -> Array:
    """From one point on the carrier's side, square across to the FLNG's: (n, 12) → (n,)."""
    return site.side * _side_in_flng_frame(site, pair, [(x_m, z_m)])[:, 0, 1] - site.flng.beam_m / 2


def _side_in_flng_frame(site: Site, pair: Array, places: list[tuple[float, float]]) -> Array:
    """Points (x, z) on the carrier's inner side: (n, places, xyz)."""
    points = np.array([(x, -site.side * site.carrier.beam_m / 2, z) for x, z in places])
    flng, carrier = (Rotation.from_euler("ZYX", pair[:, k : k - 3 : -1], degrees=True).as_matrix() for k in (5, 11))
    between = pair[:, 6:9] - pair[:, :3] + site.carrier_at_rest
    return (between[:, None] + points @ carrier.transpose(0, 2, 1)) @ flng
