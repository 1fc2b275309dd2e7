"""What both full poses do to the fenders, the hawsers and the loading arms. Estimates from geometry alone."""

from typing import NamedTuple

import numpy as np

from engine.clearance.rotations import PRECISIONS, rotations
from engine.samples import Array
from engine.site import Site


class Strains(NamedTuple):
    """Each is (parts, poses). The first two go on below zero, so that they also tell how far off a load is."""

    compression_m: Array  # −inf for a fender that the carrier's flat side does not cover
    tension_kn: Array
    travel_m: Array  # the manifold's from its place at rest, in the FLNG's frame: along, across (opening), up


class Fittings:
    """Fenders lie on the FLNG's waterline, and hawsers run straight from deck edge to deck edge."""

    def __init__(self, site: Site) -> None:
        flng, carrier, fenders, side = site.flng, site.carrier, site.fenders, site.side
        self._site, rest = site, np.array(site.carrier_at_rest)
        flng_y, carrier_y = side * flng.beam_m / 2, -side * carrier.beam_m / 2
        lines = carrier.hawsers.lines
        feet = np.array([(x, flng_y, -flng.cog_above_water_m) for x in fenders.x_m])
        # The lines' ends, and then the manifold and its place at rest
        carrier_x = [*(line.carrier_x_m for line in lines), carrier.manifold_x_m]
        on_carrier = np.array([(x, carrier_y, carrier.deck_z_m) for x in carrier_x])
        at_rest = on_carrier + rest
        on_flng = np.array([*((line.flng_x_m, flng_y, flng.deck_z_m) for line in lines), at_rest[-1]])
        lengths, opening = np.linalg.norm(at_rest - on_flng, axis=1)[:-1, None], np.array([[1], [side], [1]])
        geometry = rest[:, None], on_carrier, on_flng.T[..., None], lengths, feet, opening
        self._geometry = {kind: [part.astype(kind) for part in geometry] for kind in PRECISIONS}
        aft, fore = carrier.flat_side_x_m
        self._middle, self._reach = (aft + fore) / 2, (fore - aft + fenders.length_m) / 2

    def strains(self, pair: Array) -> Strains:
        """From (12, poses), in their precision. A pose with a missing channel gives NaN."""
        site, hawsers = self._site, self._site.carrier.hawsers
        rest, on_carrier, on_flng, rest_lengths, fenders, opening = self._geometry[pair.dtype]
        flng, carrier = rotations(pair)
        between = pair[6:9] - pair[:3] + rest
        turn = np.einsum("kin,kjn->ijn", flng, carrier)  # from the carrier's axes to the FLNG's

        spans = on_carrier @ turn + (np.einsum("kin,kn->in", flng, between)[:, None] - on_flng)
        lengths = np.sqrt(np.einsum("iln,iln->ln", spans[:, :-1], spans[:, :-1]))
        tension = hawsers.pretension_kn + hawsers.stiffness_kn_per_m * (lengths - rest_lengths)

        x, y = fenders @ turn.swapaxes(0, 1)[:2] - np.einsum("kin,kn->in", carrier[:, :2], between)[:, None]
        from_centre_line = -site.side * y  # each fender's foot, in the carrier's frame
        compression = site.fenders.diameter_m + site.carrier.beam_m / 2 - from_centre_line
        compression[(np.abs(x - self._middle) > self._reach) | (from_centre_line < 0)] = -np.inf
        return Strains(compression, tension, spans[:, -1] * opening)
