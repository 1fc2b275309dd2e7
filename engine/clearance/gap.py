"""The gap between the hulls' flat sides, from both full poses."""

import numpy as np

from engine.clearance.rotations import rotations
from engine.samples import Array
from engine.site import Site

ROWS_AT_ONCE = 2000  # so that the work stays in the processor's cache


def corner_gaps(site: Site, pair: Array) -> Array:
    """The gap at the aft bilge, aft deck, fore bilge and fore deck of the carrier's flat side: (n, 12) → (n, 4).

    Where a corner lies beyond the FLNG's flat side, the end of the overlap stands in for it. With no overlap it is
    the distance between the nearest ends. A row with a missing channel is NaN.
    """
    hull, (aft, fore) = site.carrier, site.flng.flat_side_x_m
    places = [(x, z) for x in hull.flat_side_x_m for z in (hull.keel_z_m, hull.deck_z_m)]
    x, clear = _side_in_flng_frame(site, pair, places).reshape(2, 2, 2, -1)  # each by end, height and row
    if ((x < aft) | (x > fore)).any():  # slide each corner along its edge until it faces the FLNG's flat side
        run = x[1:] - x[:1]
        share = np.clip((x.clip(aft, fore) - x[:1]) / np.where(run == 0, 1e-9, run), 0, 1)
        x, clear = x[:1] + share * run, clear[:1] + share * (clear[1:] - clear[:1])
        beyond = np.abs(x - x.clip(aft, fore))
        clear = np.where(beyond > 1e-6, np.hypot(beyond, clear), clear)
    return clear.reshape(4, -1).T.copy()


def side_distances(site: Site, pair: Array, x_m: float, z_m: float) -> Array:
    """From one point on the carrier's side, square across to the FLNG's: (n, 12) → (n,)."""
    return _side_in_flng_frame(site, pair, [(x_m, z_m)])[1, 0]


def _side_in_flng_frame(site: Site, pair: Array, places: list[tuple[float, float]]) -> Array:
    """How far along the FLNG, and off its side, points (x, z) on the carrier's inner side are: (2, places, n)."""
    points = np.array([(x, -site.side * site.carrier.beam_m / 2, z) for x, z in places])
    found = np.empty((2, len(places), len(pair)))
    for start in range(0, len(pair), ROWS_AT_ONCE):
        poses = pair[start : start + ROWS_AT_ONCE].T.astype(float)
        poses[:, ~np.isfinite(poses).all(axis=0)] = np.nan
        flng, carrier = rotations(poses)
        between = poses[6:9] - poses[:3] + np.array(site.carrier_at_rest)[:, None]
        found[..., start : start + ROWS_AT_ONCE] = np.einsum(
            "kin,kpn->ipn", flng[:, :2], points @ carrier + between[:, None]
        )
    found[1] = site.side * found[1] - site.flng.beam_m / 2
    return found
