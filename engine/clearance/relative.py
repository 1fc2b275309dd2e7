"""The carrier's pose relative to the FLNG, and back.

Surge, sway and yaw are taken in the level frame that turns with the FLNG's heading, so the pair's common swing about
the turret is no relative motion. Heave, roll and pitch are carrier minus FLNG. Poses are (..., 6), in metres and
degrees; points in the plane are complex numbers, x + iy.
"""

import numpy as np

from engine.samples import Array, wrap_degrees
from engine.site import Site


def heading(yaw_deg: Array) -> Array:
    """The complex number that turns a point by this yaw."""
    return np.exp(1j * np.radians(yaw_deg))


def relative_pose(site: Site, flng: Array, carrier: Array) -> Array:
    rest = complex(*site.carrier_at_rest[:2])
    relative = carrier - flng
    offset = (relative[..., 0] + 1j * relative[..., 1] + rest) * heading(-flng[..., 5]) - rest
    relative[..., 0], relative[..., 1], relative[..., 5] = offset.real, offset.imag, wrap_degrees(relative[..., 5])
    return relative


def carrier_pose(site: Site, flng: Array, relative: Array) -> Array:
    """The inverse of `relative_pose`."""
    rest = complex(*site.carrier_at_rest[:2])
    carrier = flng + relative
    offset = (relative[..., 0] + 1j * relative[..., 1] + rest) * heading(flng[..., 5]) - rest
    carrier[..., 0], carrier[..., 1] = flng[..., 0] + offset.real, flng[..., 1] + offset.imag
    return carrier
