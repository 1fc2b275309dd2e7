"""The distance between the hulls wherever they lie, for a carrier that is coming or going."""

import numpy as np
import shapely

from engine.clearance.mooring import Mooring
from engine.clearance.outlines import deck_outline
from engine.samples import Array
from engine.site import Site


def outline_distance(site: Site, relative: Array) -> Array:
    """Between the decks' outlines seen from above, at each relative pose: (n, 6) → (n,). NaN if the pose is unknown."""
    distance = np.full(len(relative), np.nan)
    known = np.isfinite(relative).all(axis=1)
    surge, sway, *_, yaw = relative[known].T
    flng, carriers = deck_outline(site.flng), Mooring(site).place(deck_outline(site.carrier), surge, sway, yaw)
    fixed, moving = (shapely.polygons(np.stack([hull.real, hull.imag], axis=-1)) for hull in (flng, carriers))
    distance[known] = shapely.distance(fixed, moving)
    return distance
